//! Predictions from the other attributes, by a model that has learned the known rows by heart.
//!
//! Where rows share their attributes, as a road's two directions do, such a model gives a question its
//! twin's weight, and the questions look much like the known rows. Only rows without a known twin tell:
//! a question's value then follows the weights of the nearest rows, and a known row's follows its own.

use std::collections::HashMap;

use edgecp_graph::{Question, Questions, WeightedGraph};

use super::statistics::{correlation, every_few, mean, ranks, residuals, standard_errors_apart};

/// In a larger graph the search for the nearest rows would take long, and `relation` has enough rows.
const MOST_KNOWN: usize = 30_000;
/// Predictions follow the weights at least this closely, and their median lies among the middle ones.
const LEAST_CORRELATION: f64 = 0.6;
const MIDDLE: std::ops::Range<f64> = 0.2..0.8;
/// The rows with a twin that show a column to follow from the others, and the questions without one.
const LEAST_ROWS: usize = 30;
/// A smooth function of the others, such as a formula, leaves less than this share of its variance.
const LEAST_ROUGHNESS: f64 = 0.15;
/// The nearest rows whose weights are averaged. A forest's prediction rests on about so few.
const NEAREST: usize = 2;
/// Such a column says nothing that the others do not, so little evidence is enough to leave it out.
const STANDARD_ERRORS: f64 = 1.3;
const LEAST_RATIO: f64 = 1.1;

/// Whether the edge attribute at a position is such a prediction from the `others`.
pub(super) fn is_learned_by_heart(
    data: &WeightedGraph,
    column: usize,
    others: &[usize],
    asked: &[Question],
) -> bool {
    let edges = data.known_edges();
    let is_numeric = data.graph().edge_attributes()[column].categories().is_none();
    if !is_numeric || others.is_empty() || edges.len() > MOST_KNOWN {
        return false;
    }
    let known = Questions::about_edges(data.graph(), &edges);
    let rows = [known.to_vec(), every_few(asked)].concat();
    let of_column =
        |column: usize| rows.iter().map(|row| row.attributes[column]).collect::<Vec<_>>();
    let values = of_column(column);
    let weights: Vec<_> = edges.iter().map(|&edge| data.weights()[edge as usize]).collect();
    if !is_like_predictions(&values[..edges.len()], &weights) {
        return false;
    }
    let key = |row: &Question| {
        others.iter().map(|&other| row.attributes[other].to_bits()).collect::<Vec<_>>()
    };
    let mut twins: HashMap<_, Vec<usize>> = HashMap::new();
    rows[..edges.len()]
        .iter()
        .enumerate()
        .for_each(|(at, row)| twins.entry(key(row)).or_default().push(at));
    let agree =
        twins.values().all(|twins| twins.iter().all(|&row| values[row] == values[twins[0]]));
    if !agree || edges.len() - twins.len() < LEAST_ROWS {
        return false;
    }

    let inputs: Vec<_> = others.iter().map(|&other| ranks(of_column(other))).collect();
    let (values, weights) = (ranks(values), ranks(weights));
    let squares = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>();
    if squares(&residuals(&values, &inputs.iter().collect::<Vec<_>>()))
        < LEAST_ROUGHNESS * squares(&values)
    {
        return false;
    }
    let residual = |&row: &usize| {
        let distance = |other: usize| {
            inputs.iter().map(|input| (input[row] - input[other]).powi(2)).sum::<f64>()
        };
        let mut nearest: Vec<_> = (0..edges.len())
            .filter(|&other| other != row)
            .map(|other| (distance(other), weights[other]))
            .collect();
        nearest.select_nth_unstable_by(NEAREST, |a, b| a.0.total_cmp(&b.0));
        (values[row]
            - nearest[..NEAREST].iter().map(|(_, weight)| weight).sum::<f64>() / NEAREST as f64)
            .abs()
    };
    let is_alone =
        |&row: &usize| twins.get(&key(&rows[row])).is_none_or(|twins| twins[..] == [row]);
    let [in_known, in_asked] = [0..edges.len(), edges.len()..rows.len()].map(|sample| {
        every_few(&sample.filter(is_alone).collect::<Vec<_>>())
            .iter()
            .map(residual)
            .collect::<Vec<_>>()
    });
    in_asked.len() >= LEAST_ROWS
        && mean(&in_known) > LEAST_RATIO * mean(&in_asked)
        && standard_errors_apart(&ranks([&in_known[..], &in_asked].concat()), in_known.len())
            > STANDARD_ERRORS
}

/// Whether a column's values follow the weights, and lie on their scale.
fn is_like_predictions(values: &[f64], weights: &[f64]) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let Some(median) = sorted.get(sorted.len() / 2) else {
        return false;
    };
    let share_below =
        weights.iter().filter(|&weight| weight < median).count() as f64 / weights.len() as f64;
    MIDDLE.contains(&share_below)
        && correlation(&ranks(values.to_vec()), &ranks(weights.to_vec())) > LEAST_CORRELATION
}
