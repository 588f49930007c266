//! Calibration within groups of similar cases.

use crate::{Alpha, weighted_quantile};

/// A group is calibrated alone only if this many of its cases are expected to miss.
const MISSES_PER_GROUP: f64 = 5.0;

/// One calibration case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scored {
    /// Its score.
    pub score: f64,
    /// Its group. Groups with neighbouring numbers are the most alike.
    pub group: usize,
    /// How much it counts: the odds of a case like it being asked about.
    pub importance: f64,
}

/// The conformal quantile of each of the groups `0..groups`.
///
/// A group that is too small for `alpha` takes in its neighbours, the higher one first, until it
/// is large enough. The new case counts as much as a case drawn by importance does on average.
pub fn group_quantiles(cases: &[Scored], groups: usize, alpha: Alpha) -> Vec<f64> {
    let level = |group: usize| {
        let (mut low, mut high) = (group, group);
        loop {
            let members = cases
                .iter()
                .filter(|case| (low..=high).contains(&case.group));
            let scores: Vec<_> = members.map(|case| (case.score, case.importance)).collect();
            let total: f64 = scores.iter().map(|(_, weight)| weight).sum();
            let own = scores
                .iter()
                .map(|(_, weight)| weight * weight)
                .sum::<f64>()
                / total;
            if total / own * alpha.get() >= MISSES_PER_GROUP || (low, high) == (0, groups - 1) {
                return weighted_quantile(&scores, own, alpha);
            }
            if high < groups - 1 {
                high += 1
            } else {
                low -= 1
            }
        }
    };
    (0..groups).map(level).collect()
}

/// Cuts a range of values into bins of about equal count. Equal values share a bin.
#[derive(Debug, Clone)]
pub struct Bins(Vec<f64>);

impl Bins {
    /// At most `count` bins for these values, and one more for NaN.
    pub fn new(values: impl IntoIterator<Item = f64>, count: usize) -> Self {
        let mut values: Vec<_> = values.into_iter().filter(|value| !value.is_nan()).collect();
        values.sort_unstable_by(f64::total_cmp);
        let tops = (1..count).filter_map(|bin| values.get(bin * values.len() / count));
        let mut tops: Vec<_> = tops.copied().collect();
        tops.dedup();
        Self(tops)
    }

    /// The number of bins.
    pub fn count(&self) -> usize {
        self.0.len() + 2
    }

    /// The bin of a value.
    pub fn of(&self, value: f64) -> usize {
        if value.is_nan() {
            self.0.len() + 1
        } else {
            self.0.partition_point(|&top| top < value)
        }
    }
}
