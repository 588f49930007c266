//! How good intervals are.

use edgecp_method::{Alpha, Interval};
use serde::{Deserialize, Serialize};

/// Widths that differ by this share of the bounds' size differ only by rounding.
const ROUNDING: f64 = 1e-12;
/// The bins of size-stratified coverage, as in MAPIE.
const BINS: usize = 3;

/// The scores of a set of intervals. Without any, the means are NaN.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    /// The share that hold the truth, ends included.
    pub coverage: f64,
    /// Their mean width.
    pub width: f64,
    /// Their median width.
    pub median_width: f64,
    /// The lowest coverage among three bins by width, unless all widths are equal.
    pub ssc: Option<f64>,
    /// The mean of the width plus 2/α times the miss.
    pub winkler: f64,
    /// The predictions' mean absolute error.
    pub mae: f64,
}

impl Metrics {
    /// Scores each interval against the truth in the same place.
    pub fn new(intervals: &[Interval], truth: &[f64], alpha: Alpha) -> Self {
        let cases = intervals.iter().zip(truth);
        let mean = |of: &dyn Fn(&Interval, f64) -> f64| {
            cases.clone().map(|(interval, &truth)| of(interval, truth)).sum::<f64>()
                / cases.len() as f64
        };
        let miss = |interval: &Interval, truth: f64| {
            (interval.lower - truth).max(truth - interval.upper).max(0.0)
        };
        let mut widths: Vec<_> = intervals.iter().map(Interval::width).collect();
        widths.sort_unstable_by(f64::total_cmp);
        let width_at = |rank: usize| widths.get(rank).copied().unwrap_or(f64::NAN);
        Self {
            coverage: mean(&|interval, truth| interval.contains(truth).into()),
            width: mean(&|interval, _| interval.width()),
            median_width: width_at(widths.len().saturating_sub(1) / 2)
                .midpoint(width_at(widths.len() / 2)),
            ssc: size_stratified_coverage(intervals, truth, BINS),
            winkler: mean(&|interval, truth| {
                interval.width() + 2.0 / alpha.get() * miss(interval, truth)
            }),
            mae: mean(&|interval, truth| (interval.prediction - truth).abs()),
        }
    }
}

/// The lowest coverage among equal-count bins by width. It is undefined where the widths differ
/// only by rounding.
pub fn size_stratified_coverage(intervals: &[Interval], truth: &[f64], bins: usize) -> Option<f64> {
    let widths: Vec<_> = intervals.iter().map(Interval::width).collect();
    let size = intervals.iter().map(|one| one.lower.abs().max(one.upper.abs())).fold(0.0, f64::max);
    if widths.iter().all(|width| (width - widths[0]).abs() <= ROUNDING * size) {
        return None;
    }
    coverage_by(&widths, intervals, truth, bins).into_iter().reduce(f64::min)
}

/// The coverage in equal-count bins by a key, of which the first n mod `bins` have one more.
pub(crate) fn coverage_by(
    keys: &[f64],
    intervals: &[Interval],
    truth: &[f64],
    bins: usize,
) -> Vec<f64> {
    let covered = intervals.iter().zip(truth).map(|(interval, &truth)| interval.contains(truth));
    let mut cases: Vec<_> = keys.iter().zip(covered).collect();
    cases.sort_by(|a, b| a.0.total_cmp(b.0));
    let start = |bin: usize| bin * (cases.len() / bins) + bin.min(cases.len() % bins);
    let members =
        (0..bins).map(|bin| &cases[start(bin)..start(bin + 1)]).filter(|bin| !bin.is_empty());
    members
        .map(|bin| bin.iter().filter(|(_, covered)| *covered).count() as f64 / bin.len() as f64)
        .collect()
}
