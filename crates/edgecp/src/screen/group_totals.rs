//! Columns that hold the mean or the sum of the known weights in a group of rows, such as a node's.
//!
//! Such a value includes each known row's own weight, and no question's. The rows of a group are found
//! by their equal values.

use std::collections::HashMap;

use edgecp_conformal::Grid;
use edgecp_graph::{Question, WeightedGraph};

/// A large graph is judged by the groups of about this many edges.
const SAMPLE: usize = 200_000;
/// A value matches if it is within this share of what an honest one would be off by, which happens by
/// chance in one group of twelve.
const TOLERANCE: f64 = 0.1;
/// Rounding may widen that to this share, at which a third of honest values would match.
const MOST_TOLERANCE: f64 = 0.4;
/// This many groups must be judged, and this share of them must match.
const LEAST_GROUPS: usize = 8;
const LEAST_SHARE: f64 = 0.7;

#[derive(Default)]
struct Group {
    weights: Vec<f64>,
    questions: usize,
}

/// Whether the edge attribute at a position holds such totals.
pub(super) fn holds_them(data: &WeightedGraph, column: usize, asked: &[Question]) -> bool {
    let attribute = &data.graph().edge_attributes()[column];
    if attribute.categories().is_some() {
        return false;
    }
    let one_in = (data.weights().len() / SAMPLE + 1) as u64;
    let is_sampled = |value: f64| {
        (value.to_bits().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40).is_multiple_of(one_in)
    };
    let mut groups: HashMap<u64, Group> = HashMap::new();
    for (&value, &weight) in attribute.values().iter().zip(data.weights()) {
        if !(value + weight).is_nan() && is_sampled(value) {
            groups.entry(value.to_bits()).or_default().weights.push(weight);
        }
    }
    for question in asked {
        groups
            .entry(question.attributes[column].to_bits())
            .and_modify(|group| group.questions += 1);
    }
    // A total over the questions too is honest, and differs only in the groups that have one.
    let is_mixed = |group: &Group| group.questions > 0 && group.weights.len() > 1;
    if groups.values().filter(|group| is_mixed(group)).count() >= LEAST_GROUPS {
        groups.retain(|_, group| is_mixed(group));
    }
    let values: Vec<_> = groups.keys().map(|&bits| f64::from_bits(bits)).collect();
    let rounding = Grid::of(&values).step() / 2.0;
    [false, true].into_iter().any(|as_sum| {
        let verdicts = groups
            .iter()
            .filter_map(|(&bits, group)| group.matches(f64::from_bits(bits), rounding, as_sum));
        let (matches, others): (Vec<bool>, Vec<bool>) = verdicts.partition(|&matches| matches);
        matches.len() >= LEAST_GROUPS
            && matches.len() as f64 >= LEAST_SHARE * (matches.len() + others.len()) as f64
    })
}

impl Group {
    /// Whether a value is the weights' mean or sum, unless an honest value could hardly be told from it.
    fn matches(&self, value: f64, rounding: f64, as_sum: bool) -> Option<bool> {
        let count = self.weights.len() as f64;
        let mean = self.weights.iter().sum::<f64>() / count;
        let variance =
            self.weights.iter().map(|weight| (weight - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let unseen_share = match self.questions as f64 {
            0.0 => 1.0,
            questions => questions / (questions + count),
        };
        let honest_error = (unseen_share * variance / count).sqrt();
        let unit = if as_sum { count } else { 1.0 };
        let tolerance = (TOLERANCE * honest_error).max(rounding / unit);
        (tolerance < MOST_TOLERANCE * honest_error)
            .then(|| (value / unit - mean).abs() <= tolerance)
    }
}
