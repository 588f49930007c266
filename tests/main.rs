//! Tests of the whole product through its libraries.

mod attributes;
mod audit;
mod cancel;
mod decisions;
mod giveaways;
mod guarantee;
mod own_model;
mod pairs;
mod patterns;
mod saved;
mod sources;
mod time;
mod weights;
mod width;

use std::path::{Path, PathBuf};

use edgecp::{Answer, Model, Options, ReadOptions, Source, WeightedGraph, read_edges};
use edgecp_synthetic::Synthetic;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// True for a random fifth of the keys.
fn is_drawn(key: u64) -> bool {
    rand::RngExt::random_bool(&mut edgecp_graph::generator(key, "drawn"), 0.2)
}

fn every_fifth(row: usize) -> bool {
    row.is_multiple_of(5)
}

/// A model of a graph in which every fifth weight is blank.
fn fit(graph: &Synthetic, method: &str) -> Model {
    Model::fit(
        &graph.with_blanks(every_fifth).unwrap(),
        &Options::default().method(method).unwrap(),
    )
    .unwrap()
}

/// `[lower, prediction, upper]` of each answer, which must be finite and in that order.
fn bounds(answers: &[Answer]) -> Vec<[f64; 3]> {
    let bounds: Vec<_> =
        answers.iter().map(|answer| [answer.lower, answer.prediction, answer.upper]).collect();
    assert!(bounds.iter().all(|row| row.is_sorted() && (row[2] - row[0]).is_finite()));
    bounds
}

fn coverage(answers: &[Answer], truth: &[f64]) -> f64 {
    assert_eq!(answers.len(), truth.len());
    let covered = bounds(answers)
        .into_iter()
        .zip(truth)
        .filter(|([lower, _, upper], truth)| (lower..=upper).contains(truth));
    covered.count() as f64 / truth.len() as f64
}

fn mean_width(answers: &[Answer]) -> f64 {
    answers.iter().map(|answer| answer.upper - answer.lower).sum::<f64>() / answers.len() as f64
}

fn source(text: &str) -> Source {
    Source::from_reader("test", text.as_bytes()).unwrap()
}

fn graph_of(edges: &str, nodes: Option<&str>) -> WeightedGraph {
    read_edges(source(edges), nodes.map(source), &ReadOptions::default()).unwrap().0
}

/// The true weights of one of the cases' answers.
fn truth_of(case: &str) -> Vec<f64> {
    let text = std::fs::read_to_string(fixture(&format!("cases/{case}.truth.csv"))).unwrap();
    text.lines().skip(1).map(|line| line.parse().unwrap()).collect()
}

/// Checks the mean of some seeds' coverages, tightly enough that 85% fails.
#[track_caller]
fn assert_covers(what: &str, seeds: u64, coverage: impl Fn(u64) -> f64) {
    let mean = (0..seeds).map(coverage).sum::<f64>() / seeds as f64;
    assert!((0.875..0.96).contains(&mean), "{what}: {mean}");
}
