//! The scale on which weights are modelled.

use edgecp_linalg::exp;
use edgecp_method::Range;
use edgecp_train::Scale;
use serde::{Deserialize, Serialize};

/// Weights are heavy-tailed if one in a thousand is this many times the typical one.
const HEAVY: f64 = 8.0;
/// A weight this many times beyond nearly all others, such as a code for "no data", is modelled as if
/// it lay there. It would otherwise swamp the loss and every sum that it is in.
const OUTLIER: f64 = 1e4;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Curve {
    Straight,
    Log,
    /// Like the logarithm far from zero, for heavy tails with zeros or both signs.
    Asinh,
}

/// weight ↦ (curve(weight / unit) − centre) / spread, called a *level* of weight here.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Transform {
    curve: Curve,
    /// The typical size of a weight. An *amount* is a weight in this unit.
    unit: f64,
    scale: Scale,
    /// The least and the greatest training amount, short of outliers.
    limits: [f64; 2],
}

impl Transform {
    pub fn new(weights: &[f64], range: &Range) -> Self {
        let sample = || weights.iter().step_by(weights.len() / 100_000 + 1);
        let mut sizes: Vec<_> =
            sample().map(|weight| weight.abs()).filter(|&size| size > 0.0).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let size = |share: f64| sizes.get((share * sizes.len() as f64) as usize).copied();
        let unit = size(0.5).unwrap_or(1.0);
        let [small, large] = [0.02, 0.98].map(|share| size(share).unwrap_or(1.0));
        let bounded = |weight: f64| weight.clamp(-OUTLIER * large, OUTLIER * large) / unit;
        let mut limits = [0.0, 1.0].map(|share| bounded(range.quantile(share)));
        if limits[0] > 0.0 {
            limits[0] = limits[0].max(small / OUTLIER / unit);
        }
        let heavy = size(0.999).is_some_and(|top| top > HEAVY * unit * (1.0 + 1e-9));
        let curve = match (heavy || limits[0].abs().max(limits[1]) > 100.0, limits[0] > 0.0) {
            (false, _) => Curve::Straight,
            (true, true) => Curve::Log,
            (true, false) => Curve::Asinh,
        };
        let unscaled = Self { curve, unit, scale: Scale::IDENTITY, limits };
        let bent: Vec<_> = sample().map(|weight| unscaled.bend(weight / unit)).collect();
        Self { scale: Scale::of(&bent), ..unscaled }
    }

    fn bend(&self, amount: f64) -> f64 {
        let [least, most] = self.limits;
        let amount = if amount < least {
            least
        } else if amount > most {
            most
        } else {
            amount
        };
        match self.curve {
            Curve::Straight => amount,
            Curve::Log => amount.ln(),
            Curve::Asinh => amount.asinh(),
        }
    }

    /// The level of a weight.
    pub fn level(&self, weight: f64) -> f32 {
        self.level_of_amount(weight / self.unit)
    }

    /// The level of the nearest amount within the limits. NaN stays NaN.
    pub fn level_of_amount(&self, amount: f64) -> f32 {
        self.scale.shrink(self.bend(amount))
    }

    /// The weight at a level.
    pub fn weight(&self, level: f32) -> f64 {
        let bent = self.scale.restore(level);
        self.unit
            * match self.curve {
                Curve::Straight => bent,
                Curve::Log => bent.exp(),
                Curve::Asinh => bent.sinh(),
            }
    }

    /// The amount at a level, quickly and to a few digits.
    #[inline(always)]
    pub fn amount(&self, level: f32) -> f32 {
        let bent = self.scale.restore(level) as f32;
        match self.curve {
            Curve::Straight => bent,
            Curve::Log => exp(bent),
            Curve::Asinh => (exp(bent) - exp(-bent)) / 2.0,
        }
    }

    /// Whether no training weight is negative.
    pub fn is_nonnegative(&self) -> bool {
        self.limits[0] >= 0.0
    }

    /// The scale on which errors are measured in training.
    pub fn emphasis(&self) -> Emphasis {
        let power = if self.curve == Curve::Straight { 0.0 } else { 0.5 };
        let (slope, offset) = (power * self.scale.spread as f32, power * self.scale.centre as f32);
        Emphasis { slope, offset, mirrored: self.curve == Curve::Asinh }
    }
}

/// Width is paid for in weights, not in their logarithms, so on a curved scale an error counts by a
/// power of the weight at which it is made. That is still a pinball loss, on another scale, and so
/// has the same quantiles as its minimum.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Emphasis {
    pub slope: f32,
    pub offset: f32,
    pub mirrored: bool,
}

impl Emphasis {
    /// Where a level lies on the scale of the loss, and that scale's slope there.
    #[inline(always)]
    pub fn at(self, level: f32) -> (f32, f32) {
        if self.slope == 0.0 {
            return (level, 1.0);
        }
        let exponent = self.slope * level + self.offset;
        let (up, down) = (exp(exponent), if self.mirrored { exp(-exponent) } else { 0.0 });
        ((up - down) / self.slope, up + down)
    }
}
