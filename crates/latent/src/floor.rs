//! The shortest arm that a scaled band may have.
//!
//! Where the decoder is flat, a band's arms are near zero although its errors are not. Scaling all
//! arms until those few reach their weights would blow up the rest.

use edgecp_conformal::{Alpha, Ladder, quantile};
use edgecp_models::Scale;

/// The floor in the decoder's units, however short the arms are. It keeps every score finite.
const LEAST: f64 = 0.01;
/// The floors that are tried, as shares of the mean arm. Much higher ones would just be Vanilla.
const SHARES: [f64; 8] = [0.0, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 1.4];

/// A prediction and the lengths of its arms, in the decoder's units.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Arms {
    pub centre: f32,
    pub lengths: [f64; 2],
}

impl Arms {
    pub fn ladder(self, floor: f64, scale: Scale) -> Ladder {
        let [below, above] = self.lengths.map(|length| scale.spread * length.max(floor));
        Ladder::around(scale.restore(self.centre), below, above)
    }
}

/// The floor with which the arms, once scaled to cover 1 − α of the validation `weights`, are
/// shortest.
pub(crate) fn choose(arms: &[Arms], weights: &[f64], scale: Scale, alpha: Alpha) -> f64 {
    let total = |floor: f64| {
        arms.iter().flat_map(|arms| arms.lengths).map(|arm| arm.max(floor)).sum::<f64>()
    };
    let mean = total(0.0) / (2 * arms.len()) as f64;
    let width = |floor: f64| {
        let score = |(arms, &weight): (&Arms, &f64)| arms.ladder(floor, scale).score(weight);
        total(floor) * quantile(&arms.iter().zip(weights).map(score).collect::<Vec<_>>(), alpha)
    };
    // From the top, so that the safest floor is taken where the fold is too small to tell.
    let floors = SHARES.iter().rev().map(|share| (share * mean).max(LEAST));
    floors
        .map(|floor| (floor, width(floor)))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(LEAST, |best| best.0)
}
