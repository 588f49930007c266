//! Conformal p-values, and selection at a false discovery rate.
//!
//! With outliers as the discoveries this is Bates et al. (2023), and with values above a threshold it is Jin and
//! Candès (2023).

use crate::Alpha;
use crate::strata::mean_importance;

/// Calibration scores, of which high ones are unusual.
///
/// ```
/// use edgecp_conformal::Reference;
///
/// let reference = Reference::new((1..=9).map(|score| (f64::from(score), 1.0)).collect());
/// assert_eq!([reference.p_value(9.5), reference.p_value(9.0)], [0.1, 0.2]);
/// ```
#[derive(Debug, Clone)]
pub struct Reference {
    /// The scores from the highest, each with the importance of it and all before it.
    scores: Vec<(f64, f64)>,
    /// The importance of a new case.
    own: f64,
}

impl Reference {
    /// Takes `(score, importance)` pairs. To select cases above a threshold, give those that are above it the
    /// score −∞, since they are no false discoveries.
    pub fn new(mut scores: Vec<(f64, f64)>) -> Self {
        let own = mean_importance(scores.iter().map(|&(_, importance)| importance));
        scores.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut total = 0.0;
        for (_, importance) in &mut scores {
            total += *importance;
            *importance = total;
        }
        Self { scores, own }
    }

    /// The share of the cases, with the new one, that score at least as high. Ties count against it.
    pub fn p_value(&self, score: f64) -> f64 {
        let mass = |count: usize| count.checked_sub(1).map_or(0.0, |last| self.scores[last].1);
        let higher =
            self.scores.partition_point(|&(other, _)| other >= score || (other + score).is_nan());
        ((self.own + mass(higher)) / (self.own + mass(self.scores.len()))).min(1.0)
    }
}

/// Benjamini and Hochberg's rule: which cases to select, so that at most a share `rate` of them are expected to be
/// false discoveries.
///
/// ```
/// use edgecp_conformal::{Alpha, benjamini_hochberg};
///
/// assert_eq!(benjamini_hochberg(&[0.04, 0.9, 0.05], Alpha::new(0.1)?), [true, false, true]);
/// # Ok::<(), edgecp_conformal::InvalidAlpha>(())
/// ```
pub fn benjamini_hochberg(p_values: &[f64], rate: Alpha) -> Vec<bool> {
    let mut sorted: Vec<_> = p_values.iter().copied().filter(|&p| p <= rate.get()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let passes = |&(rank, &p): &(usize, &f64)| {
        p * p_values.len() as f64 <= rate.allowance((rank + 1) as f64)
    };
    let largest = sorted.iter().enumerate().rfind(passes).map_or(f64::NEG_INFINITY, |(_, &p)| p);
    p_values.iter().map(|&p| p <= largest).collect()
}
