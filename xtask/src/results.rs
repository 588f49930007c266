//! What a reproduction measured.

use std::fmt;

use anyhow::Result;
use edgecp::WeightedGraph;
use edgecp_eval::{Metrics, Spread, Trial};
use edgecp_latent::study::Expansion;
use edgecp_method::{Alpha, Method};
use serde::{Deserialize, Serialize};

/// One method, or one variant in a side study, on one split.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    pub name: String,
    pub seed: u64,
    pub metrics: Metrics,
    pub seconds: f64,
    pub calibration_size: usize,
}

impl Run {
    pub fn new(name: impl Into<String>, seed: u64, trial: &Trial) -> Self {
        let calibration_size = trial.model.calibration_size();
        Self {
            name: name.into(),
            seed,
            metrics: trial.metrics,
            seconds: trial.seconds,
            calibration_size,
        }
    }
}

/// A dataset and its runs.
#[derive(Debug, Clone)]
pub struct Measured {
    pub name: String,
    pub nodes: usize,
    pub edges: usize,
    pub weights: [f64; 2],
    /// The sizes of the validation and test folds.
    pub validation_size: usize,
    pub test_size: usize,
    pub runs: Vec<Run>,
    pub expansions: Vec<Expansion>,
}

impl Measured {
    pub fn new(name: &str, data: &WeightedGraph) -> Self {
        let extreme = |pick| data.weights().iter().copied().fold(f64::NAN, pick);
        let split = edgecp_graph::Split::paper(&data.known_edges(), 0);
        Self {
            name: name.into(),
            nodes: data.graph().node_count(),
            edges: data.graph().edge_count(),
            weights: [extreme(f64::min as fn(f64, f64) -> f64), extreme(f64::max)],
            validation_size: split.validation.len(),
            test_size: split.test.len(),
            runs: Vec::new(),
            expansions: Vec::new(),
        }
    }

    pub fn runs_of(&self, name: &str) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(move |run| run.name == name)
    }

    /// A figure over the seeds on which it is defined.
    pub fn spread(&self, name: &str, figure: Figure) -> Option<Spread> {
        Spread::of(self.runs_of(name).filter_map(|run| figure.of(&run.metrics)))
    }
}

/// The figures that the paper reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Figure {
    Coverage,
    Width,
    Ssc,
}

impl Figure {
    /// The value, with coverages in percent.
    pub fn of(self, metrics: &Metrics) -> Option<f64> {
        match self {
            Self::Coverage => Some(100.0 * metrics.coverage),
            Self::Width => Some(metrics.width),
            Self::Ssc => metrics.ssc.map(|ssc| 100.0 * ssc),
        }
    }

    pub fn text(self, spread: Spread) -> String {
        spread.text(1.0, if self == Self::Width && spread.mean < 1.0 { 3 } else { 2 })
    }
}

/// What the networks are told about each node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Inputs {
    Paper,
    Informed,
}

impl fmt::Display for Inputs {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if *self == Self::Paper { "random inputs" } else { "informed inputs" })
    }
}

#[derive(Debug, Clone)]
pub struct Results {
    pub alpha: Alpha,
    pub seeds: u64,
    pub methods: Vec<Method>,
    pub datasets: Vec<Measured>,
    /// The datasets that were asked for but are not downloaded.
    pub absent: Vec<String>,
    pub inputs: Inputs,
    /// The same splits with informed inputs, if those were run.
    pub informed: Option<Box<Results>>,
}

impl Results {
    /// A row for each run of a method, or else for each run of a side study.
    pub fn csv(&self, of_methods: bool) -> Result<Vec<u8>> {
        let mut out = csv::Writer::from_writer(Vec::new());
        out.write_record(
            "dataset,method,seed,coverage,width,ssc,winkler,seconds,median_width,mae".split(','),
        )?;
        for dataset in &self.datasets {
            let wanted = |run: &&Run| {
                self.methods.iter().any(|method| method.name == run.name) == of_methods
            };
            for Run { name, seed, metrics: m, seconds, .. } in dataset.runs.iter().filter(wanted) {
                let seconds = format!("{seconds:.3}");
                out.serialize((
                    &dataset.name,
                    name,
                    seed,
                    m.coverage,
                    m.width,
                    m.ssc,
                    m.winkler,
                    seconds,
                    m.median_width,
                    m.mae,
                ))?;
            }
        }
        Ok(out.into_inner()?)
    }
}
