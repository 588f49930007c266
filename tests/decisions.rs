//! Means, quantiles, chances and selection.

use edgecp::{Decided, Decisions, Error, Model, Options, Pairs};
use edgecp_synthetic::Shape;

use crate::every_fifth;

/// Applies `check` to the decisions about a graph's blanks, and to their true weights.
fn decide<T>(
    shape: Shape,
    edges: usize,
    seed: u64,
    decisions: &Decisions,
    check: impl Fn(&Decided, &[f64]) -> T,
) -> T {
    let graph = shape.generate(edges, seed);
    let model = Model::fit(
        &graph.with_blanks(every_fifth).unwrap(),
        &Options::default().decisions(decisions.clone()),
    )
    .unwrap();
    check(&model.decide(true, &Pairs::default()).unwrap(), &graph.truth(every_fifth))
}

fn share(flags: impl ExactSizeIterator<Item = bool>) -> f64 {
    let count = flags.len() as f64;
    flags.filter(|&flag| flag).count() as f64 / count
}

#[test]
fn means_add_up_where_medians_fall_short_and_are_not_rounded() {
    decide(Shape::Star, 10_000, 1, &Decisions::default(), |decided, truth| {
        let total: f64 = truth.iter().sum();
        let sum =
            |of: fn(&edgecp::Answer) -> f64| decided.answers.iter().map(of).sum::<f64>() / total;
        let [means, medians] = [sum(|answer| answer.mean), sum(|answer| answer.prediction)];
        assert!((means - 1.0).abs() < 0.04 && medians < 0.9, "{means}, {medians}");
    });
    decide(Shape::Ratings, 3000, 1, &Decisions::default(), |decided, _| {
        assert!(decided.answers.iter().all(|answer| answer.prediction.fract() == 0.0));
        assert!(share(decided.answers.iter().map(|answer| answer.mean.fract() != 0.0)) > 0.99);
    });
}

#[test]
fn quantiles_are_calibrated_and_never_cross_also_with_ties() {
    let decisions = Decisions::default().quantiles(&[0.05, 0.3, 0.5, 0.9]).unwrap();
    for shape in [Shape::PowerLaw, Shape::Ratings] {
        decide(shape, 20_000, 2, &decisions, |decided, truth| {
            for (wanted, values) in &decided.quantiles {
                let cases = || truth.iter().zip(values);
                let [below, up_to] =
                    [share(cases().map(|(a, b)| a < b)), share(cases().map(|(a, b)| a <= b))];
                assert!(
                    below < wanted + 0.03 && up_to > wanted - 0.03,
                    "{shape:?} at {wanted}: {below}, {up_to}"
                );
            }
            assert!(
                (0..truth.len()).all(|row| decided
                    .quantiles
                    .iter()
                    .map(|(_, values)| values[row])
                    .is_sorted())
            );
        });
    }
}

#[test]
fn chances_are_calibrated_and_a_selection_keeps_its_rate() {
    let cases = [(Shape::Complete, [Some(1.5), None]), (Shape::Ratings, [None, Some(4.0)])];
    for (shape, threshold) in cases {
        let decisions = Decisions::new(&[], threshold, Some(0.1)).unwrap();
        let trial = |seed| {
            decide(shape, 5000, seed, &decisions, |decided, truth| {
                let ((threshold, chances), selected) =
                    decided.chances.as_ref().zip(decided.selected.as_ref()).unwrap();
                let passes = || truth.iter().map(|&weight| threshold.admits(weight));
                let wrong: Vec<_> = passes()
                    .zip(selected)
                    .filter(|&(_, &is_selected)| is_selected)
                    .map(|(passes, _)| !passes)
                    .collect();
                let bias = chances.iter().sum::<f64>() / truth.len() as f64 - share(passes());
                assert!(wrong.len() > 50, "{shape:?}: {}", wrong.len());
                [share(wrong.into_iter()), bias]
            })
        };
        let trials: Vec<_> = (0..6).map(trial).collect();
        let [rate, bias] =
            [0, 1].map(|figure| trials.iter().map(|trial| trial[figure]).sum::<f64>() / 6.0);
        // One trial's bias has a deviation of 0.023 by sampling alone.
        assert!(bias.abs() < 0.025, "{shape:?}: {bias}");
        assert!((0.06..0.125).contains(&rate), "{shape:?}: {rate}");
    }
}

#[test]
fn nothing_is_selected_beyond_every_weight() {
    let decisions = Decisions::new(&[], [Some(5.0), None], Some(0.1)).unwrap();
    decide(Shape::Ratings, 3000, 0, &decisions, |decided, _| {
        assert!(!decided.selected.as_ref().unwrap().contains(&true));
        assert!(decided.chances.as_ref().unwrap().1.iter().all(|&chance| chance < 0.01));
    });
}

#[test]
fn a_saved_model_decides_as_the_fitted_one_does_also_for_new_nodes() {
    let decisions = Decisions::new(&[0.1, 0.9], [Some(2.0), None], Some(0.2)).unwrap();
    let data = Shape::PowerLaw.generate(2000, 3).with_blanks(every_fifth).unwrap();
    let pairs: Pairs = [("1", "stranger"), ("2", "190")].into_iter().collect();
    for method in ["context", "no-model"] {
        let model = Model::fit(
            &data,
            &Options::default().method(method).unwrap().decisions(decisions.clone()),
        )
        .unwrap();
        let loaded = Model::from_bytes(&model.to_bytes().unwrap())
            .unwrap()
            .with_decisions(decisions.clone())
            .unwrap();
        let decided = model.decide(true, &pairs).unwrap();
        assert!(
            decided == loaded.decide(true, &pairs).unwrap()
                && decided.quantiles[1].1.len() == decided.answers.len()
        );
    }
}

#[test]
fn a_method_without_a_distribution_is_refused_before_it_trains() {
    let data = Shape::Star.generate(100, 0).with_blanks(every_fifth).unwrap();
    let options = Options::default()
        .method("cqr")
        .unwrap()
        .decisions(Decisions::default().above(1.0).unwrap());
    let options = options.progress(edgecp::Progress::new(|stage, _, _| panic!("{stage}")));
    assert!(matches!(Model::fit(&data, &options), Err(Error::NoDistribution("cqr"))));
}
