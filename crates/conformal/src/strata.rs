//! Calibration within thirds of the cases by size, so that easy cases cannot cover for hard ones.
//!
//! The cuts are order statistics of the calibration sizes. Seen together with a new case, they
//! split all n + 1 cases by rank, which treats them all alike. So each third is calibrated exactly,
//! and a new case falls in it with a known chance. The thirds' alphas average to α.

use serde::{Deserialize, Serialize};

use crate::{Alpha, weighted_quantile};

/// Thirds are calibrated apart only from this many cases in all. With fewer, three noisy thresholds
/// would cost more width than they save. It does not go by α, so that intervals are nested.
const LEAST_CASES: f64 = 1200.0;
/// Where sizes tie so much that a third has fewer than one case in this many, there are no thirds.
const THIRD_ONE_IN: usize = 20;
/// What the middle and the top third may miss, as multiples of α. A miss saves more width the
/// larger the case, and the bottom third makes up for it. They must not fall towards the top,
/// since tied sizes go to the lower third.
const ALLOWANCES: [f64; 2] = [1.05, 1.2];

/// One calibration case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scored {
    /// Its score.
    pub score: f64,
    /// How hard it looks without its true value, such as its interval's width. Cases that all
    /// have one size are calibrated together.
    pub size: f64,
    /// How much it counts: the odds of a case like it being asked about.
    pub importance: f64,
}

/// A calibrated threshold on the score for each size of case.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Strata {
    /// The greatest sizes in the bottom and the middle third.
    cuts: [f64; 2],
    thresholds: [f64; 3],
}

impl Strata {
    /// One threshold for every size.
    pub fn uniform(threshold: f64) -> Self {
        Self { cuts: [f64::INFINITY; 2], thresholds: [threshold; 3] }
    }

    /// Calibrates the cases: in thirds if there are enough, and else together. A new case counts as
    /// much as one drawn by importance does on average.
    pub fn new(cases: &[Scored], alpha: Alpha) -> Self {
        let enough = effective_count(cases) >= LEAST_CASES;
        let thirds = enough.then(|| Self::in_thirds(cases, alpha)).flatten();
        thirds.unwrap_or_else(|| Self::uniform(conformal_quantile(cases, alpha)))
    }

    /// Calibrates in thirds however few the cases are, unless sizes tie so much that a third is
    /// left with too few.
    pub fn in_thirds(cases: &[Scored], alpha: Alpha) -> Option<Self> {
        let mut sorted = cases.to_vec();
        sorted.sort_by(|a, b| a.size.total_cmp(&b.size));
        // A new case takes one more place, and the two cuts stand for the places between thirds.
        let count = sorted.len();
        let third = (sorted.len() + 1) / 3;
        let places = [count.checked_sub(2 * third)?, count - third];
        let cuts = [sorted.get(places[0])?.size, sorted.get(places[1])?.size];
        let mut members = [Vec::new(), Vec::new(), Vec::new()];
        for (place, case) in sorted.iter().enumerate() {
            let tied_below = place > 0 && sorted[place - 1].size == case.size;
            if tied_below || !places.contains(&place) {
                members[cuts.partition_point(|&cut| cut < case.size)].push(*case);
            }
        }
        if members.iter().any(|third| third.len() * THIRD_ONE_IN < count) {
            return None;
        }
        // Near α = 1 there is less room for a third to miss more than the others.
        let [middle, top] = ALLOWANCES
            .map(|times| alpha.get() + (times - 1.0) * alpha.get().min(1.0 - alpha.get()));
        let share = third as f64 / (count + 1) as f64;
        let bottom = (alpha.get() - share * (middle + top)) / (1.0 - 2.0 * share);
        let mut thresholds = [0.0; 3];
        for (stratum, allowed) in [bottom, middle, top].into_iter().enumerate() {
            let own = Alpha::new(allowed).map(|alpha| conformal_quantile(&members[stratum], alpha));
            let bounded = own.ok().filter(|&own| own < f64::INFINITY);
            thresholds[stratum] = bounded.unwrap_or_else(|| last_resort(cases, alpha));
        }
        Some(Self { cuts, thresholds })
    }

    /// The same, with no threshold below `least`.
    pub fn at_least(self, least: f64) -> Self {
        Self { thresholds: self.thresholds.map(|threshold| threshold.max(least)), ..self }
    }

    /// The threshold for a case of this size.
    pub fn threshold(&self, size: f64) -> f64 {
        self.thresholds[self.cuts.partition_point(|&cut| cut < size)]
    }

    /// Whether every threshold gives a finite interval.
    pub fn is_bounded(&self) -> bool {
        self.thresholds.iter().all(|&threshold| threshold < f64::INFINITY)
    }
}

/// How many cases of equal importance would tell as much.
pub fn effective_count(cases: &[Scored]) -> f64 {
    cases.iter().map(|case| case.importance).sum::<f64>() / typical_importance(cases)
}

fn typical_importance(cases: &[Scored]) -> f64 {
    mean_importance(cases.iter().map(|case| case.importance))
}

/// The mean importance of a case that is drawn by importance.
pub(crate) fn mean_importance(importances: impl Iterator<Item = f64> + Clone) -> f64 {
    importances.clone().map(|weight| weight * weight).sum::<f64>() / importances.sum::<f64>()
}

/// The threshold for a part of the cases that is too small for `alpha`: the largest score of them all,
/// if they all are enough. No larger alpha gives that part a higher one.
pub(crate) fn last_resort(cases: &[Scored], alpha: Alpha) -> f64 {
    cases.iter().map(|case| case.score).fold(conformal_quantile(cases, alpha), f64::max)
}

/// The one threshold for all of the cases.
pub fn conformal_quantile(cases: &[Scored], alpha: Alpha) -> f64 {
    let scores: Vec<_> = cases.iter().map(|case| (case.score, case.importance)).collect();
    weighted_quantile(&scores, typical_importance(cases), alpha)
}
