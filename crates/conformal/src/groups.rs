//! Calibration within groups of similar cases.

use crate::strata::{effective_count, last_resort};
use crate::{Alpha, Scored, Strata};

/// A group is calibrated alone only if this many of its cases are expected to miss. With fewer its
/// threshold rests on one or two extreme scores, and with more, unlike groups would be merged.
const MISSES_PER_GROUP: f64 = 5.0;

/// Calibrates each group of cases by itself. Neighbouring groups should be the most alike: one that
/// is too small for the `usual` alpha takes in its neighbours, the later ones first, until it is large
/// enough. With one `usual` alpha, no threshold falls as `alpha` does.
pub fn calibrate_groups<const N: usize>(
    groups: &[Vec<Scored>; N],
    usual: Alpha,
    alpha: Alpha,
) -> [Strata; N] {
    std::array::from_fn(|group| {
        let (mut low, mut high) = (group, group);
        let mut cases = groups[group].clone();
        let is_enough = |cases: &[Scored]| effective_count(cases) * usual.get() >= MISSES_PER_GROUP;
        while !is_enough(&cases) && (low, high) != (0, N - 1) {
            if high < N - 1 {
                high += 1
            } else {
                low -= 1
            }
            cases = groups[low..=high].concat();
        }
        let own = Some(Strata::new(&cases, alpha)).filter(Strata::is_bounded);
        own.unwrap_or_else(|| Strata::uniform(last_resort(&groups.concat(), alpha)))
    })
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
        if value.is_nan() { self.0.len() + 1 } else { self.0.partition_point(|&top| top < value) }
    }
}
