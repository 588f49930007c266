//! Tests of the whole product through its libraries.

mod attributes;
mod blanks;
mod cancel;
mod guarantee;
mod saved;
mod sources;
mod weights;

use std::path::{Path, PathBuf};

use edgecp::{Answer, Model, Options};
use edgecp_synthetic::Synthetic;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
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
