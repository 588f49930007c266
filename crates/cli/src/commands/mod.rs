//! The commands, and what they share.

mod audit;
mod evaluate;
mod fit;
mod predict;

use std::path::Path;

use anyhow::Result;
use edgecp::{AskedRows, Model, Summary, WeightedGraph};

use crate::files::open;
use crate::flags::{Command, Reading};
use crate::{Display, summary};

pub fn run(command: Command) -> Result<()> {
    let display = Display::start();
    match command {
        Command::Predict(flags) => predict::run(&flags, display),
        Command::Evaluate(flags) => evaluate::run(&flags, display),
        Command::Audit(flags) => audit::run(&flags, display),
        Command::Fit(flags) => fit::run(&flags, &display),
    }
}

fn read(
    edges: &Path,
    reading: &Reading,
    keeps_rows: bool,
    display: &Display,
) -> Result<(WeightedGraph, Summary, AskedRows)> {
    display.listener().report("reading", 0, 1);
    let nodes = reading.nodes.as_deref().map(open).transpose()?;
    let (edges, options) = (open(edges)?, reading.options());
    let (data, summary, rows) = if keeps_rows {
        edgecp::read_edges_and_rows(edges, nodes, &options)?
    } else {
        let (data, summary) = edgecp::read_edges(edges, nodes, &options)?;
        (data, summary, AskedRows::default())
    };
    display.note(summary::of_reading(&data, &summary).join("\n"));
    Ok((data, summary, rows))
}

fn load(path: &Path, alpha: Option<f64>, display: &Display) -> Result<Model> {
    let model = Model::load_with_progress(path, display.listener())?;
    if model.was_refitted() {
        display.note(edgecp::REFITTED);
    }
    Ok(alpha.into_iter().try_fold(model, Model::with_alpha)?)
}

/// The permissions that all of some inputs have.
fn shared_permissions(all: [Option<u32>; 2]) -> Option<u32> {
    all.into_iter().flatten().reduce(|a, b| a & b)
}
