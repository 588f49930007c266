//! Columns that were computed from the known weights, and honest ones.

use std::collections::HashMap;

use edgecp::{Guarantee, Model, Options, evaluate};
use edgecp_graph::generator;
use edgecp_synthetic::{Shape, Synthetic};
use rand::RngExt;

use crate::{coverage, every_fifth, graph_of};

/// A graph with a further column, and every fifth weight blank.
fn with_column(graph: &Synthetic, mut value: impl FnMut(usize) -> f64) -> edgecp::WeightedGraph {
    let line = |(row, &(source, target, weight)): (usize, &(u32, u32, f64))| {
        let weight = if every_fifth(row) { String::new() } else { weight.to_string() };
        format!("{source},{target},{weight},{:.3}\n", value(row))
    };
    let lines: String = graph.rows.iter().enumerate().map(line).collect();
    graph_of(&format!("source,target,weight,mine\n{lines}"), None)
}

/// For each row, the sum and the number of its source's weights among the rows that `count`.
fn totals(graph: &Synthetic, counts: fn(usize) -> bool) -> impl Fn(usize) -> [f64; 2] {
    let mut totals: HashMap<u32, [f64; 2]> = HashMap::new();
    for (_, &(source, _, weight)) in graph.rows.iter().enumerate().filter(|&(row, _)| counts(row)) {
        let [sum, count] = totals.entry(source).or_default();
        *sum += weight;
        *count += 1.0;
    }
    move |row| totals.get(&graph.rows[row].0).copied().unwrap_or([1.0; 2])
}

#[test]
fn a_column_that_gives_weights_away_is_left_out_and_named() {
    let graph = Shape::PowerLaw.generate(10_000, 1);
    let known = totals(&graph, |row| !every_fifth(row));
    let mut random = generator(0, "noise");
    // A forest gives a known row mostly its own weight, and a blank one a weak guess.
    let fitted = |row: usize| {
        let own = if every_fifth(row) { 1.0 } else { graph.rows[row].2 };
        own.powf(0.7) * random.random_range(0.8..1.25)
    };
    for data in [
        with_column(&graph, |row| known(row)[0] / known(row)[1]),
        with_column(&graph, |row| known(row)[0]),
        with_column(&graph, fitted),
    ] {
        let model = Model::fit(&data, &Options::default()).unwrap();
        let answers = model.predict_blanks().unwrap();
        assert!(model.left_out() == ["mine"] && model.caveats()[0].contains("out of fold"));
        assert!(answers.iter().all(|answer| answer.guarantee == Guarantee::Exact));
        assert!(coverage(&answers, &graph.truth(every_fifth)) > 0.875);
        let evaluation = evaluate(&data, &["no-model"], None, &Options::default()).unwrap();
        assert!(evaluation.caveats.iter().any(|caveat| caveat.contains("\"mine\"")));
    }
}

#[test]
fn an_honest_column_is_kept() {
    for seed in 0..10 {
        let graph = Shape::PowerLaw.generate(4000, seed);
        let (all, known) = (totals(&graph, |_| true), totals(&graph, |row| !every_fifth(row)));
        let mut random = generator(seed, "noise");
        let last_year = |row: usize| graph.rows[row].2 * random.random_range(0.8..1.25);
        let out_of_fold = |row: usize| {
            let own = if every_fifth(row) { [0.0; 2] } else { [graph.rows[row].2, 1.0] };
            (known(row)[0] - own[0] + 1.0) / (known(row)[1] - own[1] + 1.0)
        };
        for data in [
            with_column(&graph, last_year),
            with_column(&graph, out_of_fold),
            with_column(&graph, |row| all(row)[0]),
        ] {
            let model = Model::fit(&data, &Options::default().method("no-model").unwrap()).unwrap();
            assert!(model.left_out().is_empty(), "seed {seed}");
        }
    }
}
