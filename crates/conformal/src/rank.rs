//! The finite-sample rank ⌈(n + 1)(1 − α)⌉, and the quantiles that it defines.

use serde::{Deserialize, Serialize};

use crate::strata::mean_importance;

/// The share of intervals that may miss, strictly between 0 and 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Alpha(f64);

/// A value that is no [`Alpha`].
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error("alpha must lie strictly between 0 and 1 (0.1 gives 90% intervals), but it is {0}")]
pub struct InvalidAlpha(pub f64);

impl Alpha {
    /// Checks the value.
    pub fn new(alpha: f64) -> Result<Self, InvalidAlpha> {
        if alpha > 0.0 && alpha < 1.0 { Ok(Self(alpha)) } else { Err(InvalidAlpha(alpha)) }
    }

    /// The value.
    pub fn get(self) -> f64 {
        self.0
    }

    /// The lesser of it and its complement, without the rounding that 1 − 0.9 has.
    pub fn tail(self) -> Self {
        let complement = ((1.0 - self.0) * 1e15).round().max(1.0) / 1e15;
        Self(self.0.min(complement))
    }

    /// The rank, from 1, of the conformal quantile among `n` scores. It may be `n + 1`.
    ///
    /// ```
    /// assert_eq!(edgecp_conformal::Alpha::new(0.45).unwrap().rank(99), 55);
    /// ```
    pub fn rank(self, n: usize) -> usize {
        n + 1 - (self.allowance(n as f64 + 1.0) as usize).min(n)
    }

    /// The fewest scores that give a finite quantile.
    pub fn scores_needed(self) -> usize {
        (self.allowance(1.0).recip().ceil() as usize).saturating_sub(1).max(1)
    }

    /// How much of `mass` may lie above the quantile. The nudge undoes the rounding of a decimal
    /// alpha, which would put a product that is whole just below it.
    pub(crate) fn allowance(self, mass: f64) -> f64 {
        mass * self.0 * (1.0 + 4.0 * f64::EPSILON)
    }
}

impl Default for Alpha {
    /// 0.1, for 90% intervals.
    fn default() -> Self {
        Self(0.1)
    }
}

impl TryFrom<f64> for Alpha {
    type Error = InvalidAlpha;

    fn try_from(alpha: f64) -> Result<Self, InvalidAlpha> {
        Self::new(alpha)
    }
}

impl From<Alpha> for f64 {
    fn from(alpha: Alpha) -> f64 {
        alpha.0
    }
}

/// The score of rank [`Alpha::rank`], or infinity if there are too few. NaN counts as infinite.
pub fn quantile(scores: &[f64], alpha: Alpha) -> f64 {
    let rank = alpha.rank(scores.len());
    if rank > scores.len() {
        return f64::INFINITY;
    }
    let mut scores: Vec<_> = scores.iter().map(|score| score.min(f64::INFINITY)).collect();
    *scores.select_nth_unstable_by(rank - 1, f64::total_cmp).1
}

/// The conformal quantile of `(score, importance)` pairs, for a new case of importance `own`
/// (Tibshirani et al. 2019). With every importance 1 it is [`quantile`].
pub fn weighted_quantile(scores: &[(f64, f64)], own: f64, alpha: Alpha) -> f64 {
    let mut scores: Vec<_> = scores.iter().map(|&(s, w)| (s.min(f64::INFINITY), w)).collect();
    scores.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let allowed = alpha.allowance(own + scores.iter().map(|(_, weight)| weight).sum::<f64>());
    let mut threshold = f64::INFINITY;
    let mut above = own;
    for (score, weight) in scores {
        if above > allowed {
            break;
        }
        threshold = score;
        above += weight;
    }
    threshold
}

/// The score below which a new case's lies with the chance `share`, from `(score, importance)` pairs. From a
/// half up it is an upper bound, which holds with at least that chance, and below that a lower bound. It never falls
/// as the share rises, and is infinite if the scores are too few.
pub fn one_sided_bound(scores: &[(f64, f64)], share: Alpha) -> f64 {
    let own = mean_importance(scores.iter().map(|&(_, importance)| importance));
    if share.0 >= 0.5 {
        return weighted_quantile(scores, own, share.tail());
    }
    let mirrored: Vec<_> = scores.iter().map(|&(score, importance)| (-score, importance)).collect();
    -weighted_quantile(&mirrored, own, share)
}
