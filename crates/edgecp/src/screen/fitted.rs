//! The user's predictions, held against the default model's own estimates.
//!
//! A prediction that was fitted to its row has moved towards that row's weight. So it lies at another distance
//! from an independent estimate than the questions' predictions do. This takes a fit, and sees far more than
//! the tests that any column gets.

use std::ops::Range;

use edgecp_context::CONTEXT;
use edgecp_graph::{Questions, WeightedGraph};
use edgecp_method::{Calibrated, Interval};
use edgecp_read::Pairs;

use super::LEAST_QUESTIONS;
use super::statistics::{mean, standard_errors_apart};
use crate::{Error, Options, Tense, asking, tense};

/// A difference of this many standard errors comes by chance in one of 2,000 tests.
const STANDARD_ERRORS: f64 = 3.5;
/// How much further the known rows' predictions may lie, as a share of the questions' mean squared distance or of the
/// weights' own. Predictions made out of fold reach 0.15, since each fold's model is a little worse.
const HONEST_CHANGES: Range<f64> = -0.08..0.25;

/// Refuses predictions that were fitted to the known rows, unless a split says which those are. `pairs` count only
/// if there are no blanks.
pub(crate) fn refuse_fitted(
    data: &WeightedGraph,
    pairs: &Pairs,
    options: &Options,
) -> Result<(), Error> {
    let graph = data.graph();
    match graph.prediction_column().filter(|_| graph.split().is_none()) {
        Some(column) if are_fitted(data, column, pairs, options)? => {
            Err(Error::FittedPredictions(graph.edge_attributes()[column].name().into()))
        }
        _ => Ok(()),
    }
}

fn are_fitted(
    data: &WeightedGraph,
    column: usize,
    pairs: &Pairs,
    options: &Options,
) -> Result<bool, Error> {
    let seen = tense::seen_by(&[CONTEXT], data)?;
    let blanks: Vec<_> = data.blanks().iter().map(|blank| blank.edge).collect();
    let ask = |seen: &WeightedGraph| match blanks.is_empty() {
        true => asking::questions(seen.graph(), pairs, &[]),
        false => asking::about_observations(data.graph(), &blanks, seen.graph()),
    };
    let with_predictions = ask(&seen);
    let with_predictions = with_predictions.to_vec();
    let Some(tense) =
        with_predictions.get(with_predictions.len() / 2).map(|own| Tense::of(own.time, &seen))
    else {
        return Ok(false);
    };
    let is_compared = |&at: &usize| {
        let question = &with_predictions[at];
        Tense::of(question.time, &seen) == tense && !question.attributes[column].is_nan()
    };
    let compared: Vec<_> = (0..with_predictions.len()).filter(is_compared).collect();
    if compared.len().min(data.known_edges().len()) < LEAST_QUESTIONS {
        return Ok(false);
    }

    let predictions = &seen.graph().edge_attributes()[column];
    let mut bare = seen.clone();
    bare.drop_edge_attributes(&[predictions.name().into()]);
    let folds =
        Options::default().progress(options.settings().progress).folds(&bare, &[CONTEXT], tense)?;
    let model = CONTEXT.fit(&folds)?;

    let held_out = folds.calibration();
    let expected = intervals(&model, &Questions::about_edges(bare.graph(), &held_out.edges))?;
    let of_weights = squared_distances(expected.iter().zip(held_out.weights.iter().copied()));
    let known = held_out.edges.iter().map(|&edge| predictions.values()[edge as usize]);
    let of_known = squared_distances(expected.iter().zip(known));
    let expected = intervals(&model, &ask(&bare))?;
    let of_asked = squared_distances(
        compared.iter().map(|&at| (&expected[at], with_predictions[at].attributes[column])),
    );

    let change = (mean(&of_known) - mean(&of_asked)) / mean(&of_weights).max(mean(&of_asked));
    let errors = standard_errors_apart(&[&of_known[..], &of_asked].concat(), of_known.len());
    Ok(!HONEST_CHANGES.contains(&change) && errors.abs() > STANDARD_ERRORS)
}

fn intervals(model: &Calibrated, questions: &Questions) -> Result<Vec<Interval>, Error> {
    Ok(model.intervals(&questions.to_vec(), Default::default())?)
}

/// How far each value lies from its interval's prediction, in arms of that interval. None counts for more than one
/// arm, so that a few wild values decide nothing.
fn squared_distances<'a>(cases: impl Iterator<Item = (&'a Interval, f64)>) -> Vec<f64> {
    let distance = |(interval, value): (&Interval, f64)| {
        let bound = if value > interval.prediction { interval.upper } else { interval.lower };
        // On a grid an arm may have no length.
        let arm = (bound - interval.prediction).abs().max(interval.width() / 8.0);
        ((value - interval.prediction) / arm).powi(2).min(1.0)
    };
    cases.filter(|(_, value)| !value.is_nan()).map(distance).collect()
}
