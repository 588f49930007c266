//! Timing each job through the command, the library and Python.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use edgecp::{Decisions, Model, Options, Pairs, ReadOptions, Source, WeightedGraph};
use edgecp_cli::note;
use edgecp_eval::{Cell, Table};

use super::{EDGES, command, inputs, rounded};

/// One job in the words of each front end. The library is given the folder of the inputs.
struct Job {
    name: &'static str,
    command: &'static str,
    library: fn(&Path) -> Result<()>,
    python: &'static str,
}

/// In this order, so that a model is saved before it is asked.
const JOBS: [Job; 11] = [
    Job {
        name: "blanks",
        command: "predict edges.csv",
        library: |folder| answer(&edgecp::read(folder.join(EDGES))?, Options::default()),
        python: "edgecp.predict(edges)",
    },
    Job {
        name: "quantiles and a selection",
        command: "predict edges.csv --quantiles 0.1,0.9 --above 2 --fdr 0.1",
        library: |folder| {
            let decisions = Decisions::default().quantiles(&[0.1, 0.9])?.above(2.0)?.fdr(0.1)?;
            answer(&edgecp::read(folder.join(EDGES))?, Options::default().decisions(decisions))
        },
        python: "edgecp.predict(edges, quantiles=[0.1, 0.9], above=2, fdr=0.1)",
    },
    Job {
        name: "an audit",
        command: "audit edges.csv",
        library: |folder| {
            Ok(edgecp::audit(&edgecp::read(folder.join(EDGES))?, &Options::default()).map(drop)?)
        },
        python: "edgecp.audit(edges)",
    },
    Job {
        name: "an evaluation",
        command: "evaluate edges.csv",
        library: |folder| {
            Ok(edgecp::evaluate(
                &edgecp::read(folder.join(EDGES))?,
                &[""; 0],
                None,
                &Options::default(),
            )
            .map(drop)?)
        },
        python: "edgecp.evaluate(edges)",
    },
    Job {
        name: "Edge-CP",
        command: "predict edges.csv --method edge-cp",
        library: |folder| {
            answer(&edgecp::read(folder.join(EDGES))?, Options::default().method("edge-cp")?)
        },
        python: "edgecp.predict(edges, method='edge-cp')",
    },
    Job {
        name: "your own predictions",
        command: "predict own.csv --prediction guess",
        library: |folder| {
            let data =
                read(folder, "own.csv", None, |options| options.prediction = Some("guess".into()))?;
            answer(&data, Options::default())
        },
        python: "edgecp.predict(own, prediction='guess')",
    },
    Job {
        name: "a matrix",
        command: "predict matrix.csv --matrix",
        library: |folder| {
            answer(
                &read(folder, "matrix.csv", None, |options| options.matrix = true)?,
                Options::default(),
            )
        },
        python: "edgecp.complete(matrix)",
    },
    Job {
        name: "1,000 node columns, on up to 20,000 edges",
        command: "predict wide.csv --nodes nodes.csv",
        library: |folder| {
            answer(&read(folder, "wide.csv", Some("nodes.csv"), |_| ())?, Options::default())
        },
        python: "edgecp.predict(wide, nodes=nodes)",
    },
    Job {
        name: "forecasts",
        command: "predict series.csv --ahead 4",
        library: |folder| {
            let data = edgecp::read(folder.join("series.csv"))?;
            let (pairs, _) = edgecp::next_periods(&data, 4)?;
            Ok(Model::fit_for(&data, &pairs, &Options::default())?.predict(&pairs).map(drop)?)
        },
        python: "edgecp.predict(series, ahead=4)",
    },
    Job {
        name: "fitting and saving",
        command: "fit edges.csv --save model.edgecp",
        library: |folder| {
            Ok(Model::fit(&edgecp::read(folder.join(EDGES))?, &Options::default())?
                .save(folder.join("model.edgecp"))?)
        },
        python: "edgecp.fit(edges).save('model.edgecp')",
    },
    Job {
        name: "loading, and as many new pairs",
        command: "predict --model model.edgecp --pairs pairs.csv",
        library: |folder| {
            let model = Model::load(folder.join("model.edgecp"))?;
            let pairs = model.read_pairs(
                &Source::from_path(folder.join("pairs.csv"))?,
                &ReadOptions::default(),
            )?;
            Ok(model.predict(&pairs).map(drop)?)
        },
        python: "edgecp.load('model.edgecp').predict(pairs)",
    },
];

/// Python's users hold their tables already, so reading those is not timed.
const PYTHON_SETUP: &str = "
import time, warnings, edgecp, numpy, pandas
warnings.simplefilter('ignore', edgecp.Caveat)
edges, own, wide, nodes, series, pairs = (pandas.read_csv(f'{name}.csv') for name in 'edges own wide nodes series pairs'.split())
matrix = pandas.read_csv('matrix.csv', header=None).to_numpy()
start = time.perf_counter()
";

fn read(
    folder: &Path,
    edges: &str,
    nodes: Option<&str>,
    set: fn(&mut ReadOptions),
) -> Result<WeightedGraph> {
    let mut options = ReadOptions::default();
    set(&mut options);
    let open = |name| Source::from_path(folder.join(name));
    Ok(edgecp::read_edges(open(edges)?, nodes.map(open).transpose()?, &options)?.0)
}

fn answer(data: &WeightedGraph, options: Options) -> Result<()> {
    Ok(Model::fit(data, &options)?.decide(true, &Pairs::default()).map(drop)?)
}

fn in_python(python: &Path, call: &str, folder: &Path) -> Result<f64> {
    let program = format!("{PYTHON_SETUP}{call}\nprint(time.perf_counter() - start)");
    let output = Command::new(python).args(["-c", &program]).current_dir(folder).output()?;
    serde_json::from_slice(&output.stdout)
        .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// A row for each job, with a group of columns for each of two `sizes`.
pub fn table(
    binary: &Path,
    python: Option<&Path>,
    sizes: [usize; 2],
    folder: &Path,
) -> Result<Table> {
    let mut head = vec!["Job".to_owned()];
    let mut rows: Vec<Vec<Cell>> = JOBS.iter().map(|job| vec![job.name.into()]).collect();
    for size in sizes {
        inputs::write(folder, size)?;
        head.extend([
            format!("{size} rows: command"),
            "peak MB".into(),
            "library".into(),
            "Python".into(),
        ]);
        for (job, row) in JOBS.iter().zip(&mut rows) {
            note(format_args!("{}, {size} rows", job.name));
            let [seconds, bytes] =
                command::time(binary, &job.command.split(' ').collect::<Vec<_>>(), folder)?;
            let start = Instant::now();
            (job.library)(folder)?;
            row.extend([seconds, bytes / 1e6, start.elapsed().as_secs_f64()].map(rounded));
            let seconds = python.map(|python| in_python(python, job.python, folder)).transpose()?;
            row.push(seconds.map_or("–".into(), rounded));
        }
    }
    Ok(Table::new(head.iter().map(String::as_str), 1, rows))
}
