//! Times the command and the library on generated graphs.

mod command;
mod features;
mod inputs;
mod kernels;
mod library;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use edgecp::Kind;
use edgecp_cli::note;
use edgecp_eval::{Cell, Table, figure};
use edgecp_store::Destination;
use edgecp_synthetic::{Shape, Synthetic};

pub use command::measure;

use crate::{docs, in_project};

const MARKS: [&str; 2] = ["<!-- cargo xtask bench: start -->", "<!-- cargo xtask bench: end -->"];
const EDGES: &str = "edges.csv";
const MILLION: usize = 1_000_000;

#[derive(Debug, clap::Args)]
pub struct Flags {
    /// Use graphs a twentieth of the size, and leave docs/performance.md as it is
    #[arg(long)]
    quick: bool,
    /// A Python with edgecp and pandas installed; without it, Python is not timed
    #[arg(long, value_name = "PROGRAM")]
    python: Option<PathBuf>,
}

/// A generated graph, and its file with every fifth weight blank.
struct Case {
    name: &'static str,
    graph: Synthetic,
    file: PathBuf,
}

fn is_blank(row: usize) -> bool {
    row.is_multiple_of(5)
}

impl Case {
    fn new(name: &'static str, shape: Shape, edges: usize, folder: &Path) -> Result<Self> {
        note(format_args!("{name}, {edges} edges"));
        let (graph, file) = (shape.generate(edges, 1), folder.join(EDGES));
        graph.write_csv(BufWriter::new(File::create(&file)?), is_blank)?;
        Ok(Self { name, graph, file })
    }

    fn labels(&self) -> Vec<Cell> {
        vec![self.name.into(), self.graph.rows.len().to_string().into()]
    }

    fn kind_flag(&self) -> Option<String> {
        (self.graph.kind != Kind::Undirected).then(|| format!("--{}", self.graph.kind))
    }
}

pub fn run(flags: &Flags) -> Result<()> {
    let (binary, folder) = (command::build()?, tempfile::tempdir()?);
    let sized = |edges: usize| {
        if flags.quick { (edges / 20).max(2000) } else { edges }
    };
    let (mut commands, mut stages, mut extras) = (Vec::new(), Vec::new(), Vec::new());
    for (name, shape, edges) in [
        ("power law", Shape::PowerLaw, 2000),
        ("power law", Shape::PowerLaw, MILLION / 10),
        ("power law", Shape::PowerLaw, MILLION),
        ("power law", Shape::PowerLaw, 10 * MILLION),
        ("grid", Shape::Grid, MILLION),
        ("ratings", Shape::Ratings, MILLION),
        ("complete", Shape::Complete, 1_999_000),
        ("star", Shape::Star, MILLION),
    ] {
        let case = Case::new(name, shape, sized(edges), folder.path())?;
        commands.push(command::row(&binary, &case, &[])?);
        stages.push(library::stages(&case)?);
        if (shape, edges) == (Shape::PowerLaw, MILLION) {
            commands.push(command::row(&binary, &case, &["--threads", "1"])?);
            commands.push(command::row(&binary, &case, &["--method", "edge-cp"])?);
            extras.push(("A saved model of the power-law graph", library::saved_model(&case)?));
            extras.push(("What training less costs on that graph", library::savings(&case)?));
        }
    }
    let mut tables = vec![
        ("`edgecp predict`, whole process", Table::new(command::HEAD, 1, commands)),
        ("The library, stage by stage, in seconds", Table::new(library::head(), 1, stages)),
    ];
    let python = flags.python.as_deref().map(std::path::absolute).transpose()?;
    let jobs =
        features::table(&binary, python.as_deref(), [2000, sized(MILLION / 4)], folder.path())?;
    tables.push(("Each job through each front end, in seconds", jobs));
    tables.extend(extras);
    tables.push(("Dense kernels, on one core", kernels::table()));
    let sections =
        tables.iter().map(|(title, table)| format!("### {title}\n\n{}\n\n", table.to_markdown()));
    let text = format!("Measured on {}.\n\n{}", docs::machine(), sections.collect::<String>());
    if !flags.quick {
        rewrite_page(&text)?;
    }
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn rewrite_page(tables: &str) -> Result<()> {
    let path = in_project("docs/performance.md");
    let page = fs::read_to_string(&path)?;
    let parts = page
        .split_once(MARKS[0])
        .and_then(|(before, rest)| Some((before, rest.split_once(MARKS[1])?.1)));
    let (before, after) =
        parts.context("docs/performance.md has lost the marks around its tables")?;
    Ok(Destination::replace(&path, format!("{before}{}\n\n{tables}{}{after}", MARKS[0], MARKS[1]))?)
}

/// A measurement to three digits, which is more than it repeats to.
fn rounded(value: f64) -> Cell {
    match value {
        ..10.0 => format!("{value:.2}"),
        ..100.0 => format!("{value:.1}"),
        _ => format!("{value:.0}"),
    }
    .into()
}

fn quality(metrics: &edgecp_eval::Metrics) -> [Cell; 2] {
    [format!("{:.4}", metrics.coverage).into(), figure(metrics.width).into()]
}
