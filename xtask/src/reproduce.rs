//! Runs the paper's protocol.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use edgecp::{METHODS, WeightedGraph};
use edgecp_cli::Display;
use edgecp_eval::{Trial, figure, percent};
use edgecp_graph::Split;
use edgecp_latent::study::{self, Expansion};
use edgecp_method::{Alpha, Fold, Folds, Method, Settings};
use edgecp_store::Destination;

use crate::cache::{self, Cache};
use crate::exhibits::{self, BOUNDS, NORMS, score_name};
use crate::results::{Inputs, Measured, Results, Run};
use crate::{datasets, fetch};

#[derive(Debug, clap::Parser)]
pub struct Flags {
    /// The datasets [default: hs-pi, cond-mat, astro-ph and bzr-md, as far as they are here]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    datasets: Vec<String>,
    /// The methods; naming any also skips the side studies and the informed inputs [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    methods: Vec<String>,
    /// The number of seeds [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: Option<u64>,
    /// The share of intervals that may miss
    #[arg(long, value_name = "A", default_value_t = crate::paper::ALPHA, allow_negative_numbers = true)]
    alpha: f64,
    /// Where to write results.csv, report.html and the finished runs
    #[arg(long, value_name = "DIR", default_value = "results")]
    pub out: PathBuf,
    /// Default to cond-mat and one seed
    #[arg(long)]
    quick: bool,
    /// First download the datasets that are absent
    #[arg(long)]
    fetch: bool,
    /// The folder with BZR_MD.zip and HS-PI.tsv [default: datasets/downloads]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
}

pub fn run(flags: &Flags) -> Result<()> {
    let results = measure(flags)?;
    let mut files = vec![
        ("results.csv", results.csv(true)?),
        ("studies.csv", results.csv(false)?),
        ("report.html", exhibits::report(&results).to_html().into_bytes()),
    ];
    if let Some(informed) = &results.informed {
        files.push(("informed.csv", informed.csv(true)?));
    }
    for (name, content) in files {
        let path = flags.out.join(name);
        Destination::replace(&path, content)
            .with_context(|| format!("cannot write to {}", path.display()))?;
    }
    let summary = exhibits::summary(&results);
    let out = flags.out.display();
    Ok(writeln!(io::stdout(), "\n{summary}\nWrote {out}/results.csv and {out}/report.html.")?)
}

pub fn measure(flags: &Flags) -> Result<Results> {
    let quick = ["cond-mat".to_owned()];
    let datasets = datasets::chosen(if flags.quick && flags.datasets.is_empty() {
        &quick
    } else {
        &flags.datasets
    })?;
    let named = flags
        .methods
        .iter()
        .map(|name| Ok(edgecp::method(name)?.name))
        .collect::<Result<Vec<_>>>()?;
    let methods = METHODS.iter().filter(|method| named.is_empty() || named.contains(&method.name));
    let mut results = Results {
        alpha: Alpha::new(flags.alpha)?,
        seeds: flags.seeds.unwrap_or(if flags.quick { 1 } else { 5 }),
        methods: methods.copied().collect(),
        datasets: Vec::new(),
        absent: Vec::new(),
        inputs: Inputs::Paper,
        informed: None,
    };
    let mut informed = Results {
        methods: METHODS
            .iter()
            .filter(|method| method.name != edgecp_context::CONTEXT.name)
            .copied()
            .collect(),
        inputs: Inputs::Informed,
        ..results.clone()
    };
    let cache = Cache::open(&flags.out)?;
    let data_dir = flags.data_dir.as_deref();
    if flags.fetch {
        fetch::missing(&datasets, data_dir)?;
    }
    if let Some(folder) = data_dir {
        ensure!(folder.is_dir(), "--data-dir {} is not a folder", folder.display());
    }
    let loaded =
        datasets.iter().map(|dataset| dataset.load(data_dir)).collect::<Result<Vec<_>>>()?;
    let display = Display::start();
    for (dataset, data) in datasets.into_iter().zip(loaded) {
        let Some(data) = data else {
            results.absent.push(dataset.name);
            continue;
        };
        let measure = |results: &Results| {
            let mut measured = Measured::new(&dataset.name, &data);
            for seed in 0..results.seeds {
                let settings =
                    Settings { alpha: results.alpha, seed, progress: display.listener() };
                let label = format!(
                    "{}, {}, seed {} of {}",
                    dataset.name,
                    results.inputs,
                    seed + 1,
                    results.seeds
                );
                let round = Round::new(&data, settings, results.inputs, &cache, &display, label)?;
                for method in &results.methods {
                    measured.runs.push(round.method(method)?);
                }
                if named.is_empty() && results.inputs == Inputs::Paper {
                    let (runs, expansion) = round.studies()?;
                    measured.runs.extend(runs);
                    measured.expansions.push(expansion);
                }
            }
            anyhow::Ok(measured)
        };
        results.datasets.push(measure(&results)?);
        if named.is_empty() {
            informed.datasets.push(measure(&informed)?);
        }
    }
    results.informed = (!informed.datasets.is_empty()).then(|| informed.into());
    Ok(results)
}

/// One split of one dataset. Its methods share their trained models through `folds`.
struct Round<'a> {
    folds: Folds,
    test: Fold,
    /// The data and the settings, for the cache.
    key: String,
    label: String,
    cache: &'a Cache,
    display: &'a Display,
}

impl<'a> Round<'a> {
    fn new(
        data: &WeightedGraph,
        settings: Settings,
        inputs: Inputs,
        cache: &'a Cache,
        display: &'a Display,
        label: String,
    ) -> Result<Self> {
        let key =
            format!("{} {:?} {} {inputs}", cache::of_data(data), settings.alpha, settings.seed);
        let split = Split::paper(&data.known_edges(), settings.seed);
        let folds = Folds::new(data, &split, settings)?;
        Ok(Self {
            folds: if inputs == Inputs::Informed {
                folds.informed_by(edgecp_context::inform)
            } else {
                folds
            },
            test: Fold::new(data, &split.test)?,
            key,
            label,
            cache,
            display,
        })
    }

    fn run(
        &self,
        name: &str,
        fit: impl FnOnce(&Folds) -> Result<edgecp_method::Calibrated, edgecp_method::Error>,
    ) -> Result<Run> {
        let trial = Trial::run(fit, &self.folds, &self.test)
            .with_context(|| format!("{}: {name}", self.label))?;
        Ok(Run::new(name, self.folds.training().settings.seed, &trial))
    }

    fn method(&self, method: &Method) -> Result<Run> {
        let key = format!("{} {}", self.key, method.name);
        let (run, cached) =
            self.cache.get_or(&key, || self.run(method.name, |folds| method.fit(folds)))?;
        let time = if cached { "cached".into() } else { format!("{:.1} s", run.seconds) };
        let coverage = percent(run.metrics.coverage);
        let width = figure(run.metrics.width);
        self.display.note(format_args!(
            "{}: {} covers {coverage} at width {width} ({time})",
            self.label, run.name
        ));
        Ok(run)
    }

    fn studies(&self) -> Result<(Vec<Run>, Expansion)> {
        let compute = || {
            self.display
                .note(format_args!("{}: scores, bounds and the expansion condition", self.label));
            let mut runs = Vec::new();
            for (norm, _) in NORMS {
                for (score, model) in study::scores(&self.folds, norm)? {
                    runs.push(self.run(&score_name(norm, score), |_| Ok(model))?);
                }
            }
            for (propagation, name) in BOUNDS {
                runs.push(self.run(name, |folds| study::with_propagation(folds, propagation))?);
            }
            Ok((runs, study::expansion(&self.folds)?))
        };
        Ok(self.cache.get_or(&format!("{} studies", self.key), compute)?.0)
    }
}
