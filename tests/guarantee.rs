//! What every method promises: coverage, no leaks, and the same numbers every time.

use edgecp::{METHODS, WeightedGraph};
use edgecp_eval::Trial;
use edgecp_graph::Split;
use edgecp_method::{Alpha, Coverage, Fold, Folds, Interval, Settings};
use edgecp_synthetic::Shape;
use rayon::prelude::*;

use crate::{coverage, every_fifth, fit, mean_width};

/// Every method's intervals for the test fold.
fn all_intervals(data: &WeightedGraph, split: &Split) -> Vec<Vec<Interval>> {
    let folds = Folds::new(data, split, Settings::default()).unwrap();
    METHODS
        .iter()
        .map(|method| {
            method.fit(&folds).unwrap().edge_intervals(&split.test, Alpha::default()).unwrap()
        })
        .collect()
}

/// The same graph with other weights on some edges.
fn reweighted(data: &WeightedGraph, edges: &[u32]) -> WeightedGraph {
    let graph = data.graph();
    let row = |(edge, (&[u, v], &weight)): (u32, (&[u32; 2], &f64))| {
        (
            graph.id(u),
            graph.id(v),
            Some(if edges.contains(&edge) { 7.0 - 1e3 * weight } else { weight }),
        )
    };
    WeightedGraph::from_edges(
        graph.kind(),
        (0..).zip(graph.ends().iter().zip(data.weights())).map(row),
    )
    .unwrap()
}

/// Held-out weights that reach message passing make a model look better than it is.
#[test]
fn no_test_weight_changes_an_interval_and_no_calibration_weight_a_model() {
    for shape in [Shape::PowerLaw, Shape::Grid] {
        let data = shape.generate(500, 0).with_blanks(|_| false).unwrap();
        let split = Split::paper(&data.known_edges(), 0);
        assert_eq!(
            all_intervals(&data, &split),
            all_intervals(&reweighted(&data, &split.test), &split)
        );

        let questions = edgecp_graph::Questions::about_edges(data.graph(), &split.test);
        let ladders = |data: &WeightedGraph| {
            let folds = Folds::new(data, &split, Settings::default()).unwrap();
            let untuned =
                METHODS.iter().filter(|method| method.tuning == edgecp_method::Tuning::None);
            let forecast = |model: edgecp_method::Calibrated| {
                model.forecaster().forecast(&questions.to_vec(), Alpha::default())
            };
            untuned.map(|method| forecast(method.fit(&folds).unwrap()).unwrap()).collect::<Vec<_>>()
        };
        assert_eq!(ladders(&data), ladders(&reweighted(&data, &split.calibration)));
    }
}

/// Half of the calibration fold shapes these methods' ladders, so only the other half may score them.
#[test]
fn the_tuning_half_changes_the_ladders_and_the_scoring_half_does_not() {
    let data = Shape::PowerLaw.generate(500, 0).with_blanks(|_| false).unwrap();
    let split = Split::paper(&data.known_edges(), 0);
    let questions = edgecp_graph::Questions::about_edges(data.graph(), &split.test);
    let settings = Settings::default();
    let [tuning, scoring] = Fold::new(&data, &split.calibration).unwrap().halves(settings.seed);
    for name in ["edge-cp", "cf-gnn"] {
        let after_changing = |edges: &[u32]| {
            let folds = Folds::new(&reweighted(&data, edges), &split, settings.clone()).unwrap();
            let model = edgecp::method(name).unwrap().fit(&folds).unwrap();
            let ladders = model.forecaster().forecast(&questions.to_vec(), settings.alpha).unwrap();
            (ladders, model.edge_intervals(&split.test, settings.alpha).unwrap())
        };
        let (ladders, intervals) = after_changing(&[]);
        let (rescored_ladders, rescored_intervals) = after_changing(&scoring.edges);
        assert!(ladders == rescored_ladders, "{name} has seen the scoring half");
        assert!(intervals != rescored_intervals, "{name} ignores the scoring half");
        assert!(ladders != after_changing(&tuning.edges).0, "{name} ignores the tuning half");
    }
}

/// Sums whose order goes by the threads' timing make two runs with one seed differ.
#[test]
fn one_seed_gives_the_same_numbers_on_any_number_of_threads() {
    let data = Shape::PowerLaw.generate(3000, 0).with_blanks(|_| false).unwrap();
    let split = Split::paper(&data.known_edges(), 0);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| all_intervals(&data, &split))
    };
    assert_eq!(on(1), on(2));
}

/// At α = 0.25, a calibration fold of 3 covers 3/4 and one of 6 covers 6/7. A rank that is one too
/// low would give 1/2 and 5/7, and one too high no finite bound at all.
#[test]
fn coverage_over_many_splits_with_tiny_calibration_folds() {
    const SPLITS: u64 = 150;
    let data = Shape::PowerLaw.generate(70, 0).with_blanks(|_| false).unwrap();
    let methods = ["context", "edge-cp", "edge-cp-fast", "vanilla", "cqr"]
        .map(|name| edgecp::method(name).unwrap());
    let of_split = |seed: u64| {
        let split = Split::random(&data.known_edges(), 6, 30, seed);
        let settings = Settings { alpha: Alpha::new(0.25).unwrap(), seed, ..Settings::default() };
        let folds = Folds::new(&data, &split, settings).unwrap();
        let test = Fold::new(&data, &split.test).unwrap();
        methods.map(|method| {
            Trial::run(|folds| method.fit(folds), &folds, &test).unwrap().metrics.coverage
        })
    };
    let coverages: Vec<_> = (0..SPLITS).into_par_iter().map(of_split).collect();
    for (index, method) in methods.iter().enumerate() {
        let mean = coverages.iter().map(|all| all[index]).sum::<f64>() / SPLITS as f64;
        let expected = if method.name == "edge-cp" { 3.0 / 4.0 } else { 6.0 / 7.0 };
        assert!((mean - expected).abs() < 0.055, "{}: {mean}", method.name);
    }
}

#[test]
fn every_guaranteed_method_covers_on_every_kind_of_graph() {
    for shape in [Shape::Grid, Shape::Ratings, Shape::Complete] {
        let data = shape.generate(4000, 1).with_blanks(|_| false).unwrap();
        let split = Split::paper(&data.known_edges(), 1);
        let folds = Folds::new(&data, &split, Settings::default()).unwrap();
        let test = Fold::new(&data, &split.test).unwrap();
        for method in METHODS.iter().filter(|method| method.coverage == Coverage::Guaranteed) {
            let coverage =
                Trial::run(|folds| method.fit(folds), &folds, &test).unwrap().metrics.coverage;
            assert!(coverage > 0.855, "{} on {shape:?}: {coverage}", method.name);
        }
    }
}

#[test]
fn the_default_learns_from_the_neighbours() {
    for (shape, most) in [
        (Shape::PowerLaw, 0.65),
        (Shape::Grid, 0.4),
        (Shape::Ratings, 0.85),
        (Shape::Complete, 0.35),
    ] {
        let graph = shape.generate(6000, 2);
        let [model, plain] = ["context", "no-model"].map(|method| fit(&graph, method));
        let answers = model.predict_blanks().unwrap();
        let ratio = mean_width(&answers) / mean_width(&plain.predict_blanks().unwrap());
        assert!(
            ratio < most && coverage(&answers, &graph.truth(every_fifth)) > 0.865,
            "{shape:?}: {ratio}"
        );
    }
}

/// Its line graph would have ten billion arcs.
#[test]
fn a_star_with_a_hundred_thousand_leaves_trains_on_its_line_graph() {
    let graph = Shape::Star.generate(100_000, 0);
    assert!(
        coverage(&fit(&graph, "cqr").predict_blanks().unwrap(), &graph.truth(every_fifth)) > 0.885
    );
}

/// A matrix of calibration by test rows would take 180 GB.
#[test]
fn a_large_calibration_fold_serves_as_many_questions() {
    let data = Shape::Star.generate(310_000, 0).with_blanks(|_| false).unwrap();
    let split = Split::random(&data.known_edges(), 150_000, 150_000, 0);
    let folds = Folds::new(&data, &split, Settings::default()).unwrap();
    let test = Fold::new(&data, &split.test).unwrap();
    let trial = Trial::run(|folds| METHODS[0].fit(folds), &folds, &test).unwrap();
    assert!((trial.metrics.coverage - 0.9).abs() < 0.004, "{:?}", trial.metrics);
    assert!(trial.metrics.ssc.is_none_or(|ssc| ssc > 0.865), "{:?}", trial.metrics);
}
