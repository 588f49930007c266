//! The scale on which weights are modelled.

use edgecp_conformal::Ruler;
use edgecp_linalg::exp;
use edgecp_method::{Arrays, Error, Range};
use edgecp_train::Scale;

/// Enough weights to know the quantiles below, without sorting them all.
const SAMPLE: usize = 100_000;
/// The shares between which "nearly all" sizes lie. A few outliers cannot move them.
const BULK: [f64; 2] = [0.02, 0.98];
/// The share at which the tail is judged: far out, but short of single outliers.
const TAIL: f64 = 0.999;
/// Weights are heavy-tailed if the tail is this many times the typical one. Lighter tails lose
/// more by a curved scale, on which sums and differences are no longer simple, than they gain.
const HEAVY: f64 = 8.0;
/// Even one weight this many times the typical one would squash the rest on a straight scale.
const FARTHEST_STRAIGHT: f64 = 100.0;
/// Keeps a tail of exactly [`HEAVY`] on one side, whatever unit the weights are in.
const ROUNDING: f64 = 1e-9;
/// On a curved scale an error counts by this power of its weight. At 0 the large weights, which
/// make most of the width, would be neglected, and at 1 a few of them would drown the rest.
const EMPHASIS_POWER: f32 = 0.5;
/// A weight this many times beyond nearly all others, such as a code for "no data", is modelled as
/// if it lay there. It would otherwise swamp the loss and every sum that it is in.
const OUTLIER: f64 = 1e4;

/// Over time, weights may leave their range by this many spans, or come this many times nearer to zero.
const GROWTH: f64 = 10.0;
/// But not at an end on which this share of them sits.
const FIRM_SHARE: f64 = 0.002;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Curve {
    Straight,
    Log,
    /// Like the logarithm far from zero, for heavy tails with zeros or both signs.
    Asinh,
}

const CURVES: [Curve; 3] = [Curve::Straight, Curve::Log, Curve::Asinh];

/// weight ↦ (curve(weight / unit) − centre) / spread, which gives the *scaled weight*.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Transform {
    curve: Curve,
    /// The typical size of a weight. A *relative weight* is a weight in this unit.
    unit: f64,
    scale: Scale,
    /// The least and the greatest relative weight in training, short of outliers.
    limits: [f64; 2],
    scaled_limits: [f32; 2],
}

impl Transform {
    pub fn new(weights: &[f64], range: &Range) -> Self {
        let sample = || weights.iter().step_by(weights.len() / SAMPLE + 1);
        let mut sizes: Vec<_> =
            sample().map(|weight| weight.abs()).filter(|&size| size > 0.0).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let size = |share: f64| sizes.get((share * sizes.len() as f64) as usize).copied();
        let unit = size(0.5).unwrap_or(1.0);
        let [small, large] = BULK.map(|share| size(share).unwrap_or(1.0));
        let bounded = |weight: f64| weight.clamp(-OUTLIER * large, OUTLIER * large) / unit;
        let mut limits = [0.0, 1.0].map(|share| bounded(range.quantile(share)));
        if limits[0] > 0.0 {
            limits[0] = limits[0].max(small / OUTLIER / unit);
        }
        let heavy = size(TAIL).is_some_and(|top| top > HEAVY * unit * (1.0 + ROUNDING));
        let far_reaching = limits[0].abs().max(limits[1]) > FARTHEST_STRAIGHT;
        let curve = match (heavy || far_reaching, limits[0] > 0.0) {
            (false, _) => Curve::Straight,
            (true, true) => Curve::Log,
            (true, false) => Curve::Asinh,
        };
        let unscaled =
            Self { curve, unit, scale: Scale::IDENTITY, limits, scaled_limits: [0.0; 2] };
        let bent: Vec<_> = sample().map(|weight| unscaled.bend(weight / unit)).collect();
        unscaled.with_scale(Scale::of(&bent))
    }

    /// The same scale with room for weights that grow or shrink past those of training. A limit on which
    /// many weights sit, as on the end of a scale of ratings, stays.
    pub fn opened(self, range: &Range) -> Self {
        let [mut least, mut most] = self.limits;
        let room = GROWTH * (most - least);
        if range.quantile(1.0 - FIRM_SHARE) < range.quantile(1.0) {
            most = if most <= 0.0 { (most + room).min(most / GROWTH) } else { most + room };
        }
        if range.quantile(FIRM_SHARE) > range.quantile(0.0) {
            least = if least >= 0.0 { (least - room).max(least / GROWTH) } else { least - room };
        }
        Self { limits: [least, most], ..self }.with_scale(self.scale)
    }

    /// What measures distances in the tails of a distribution as this scale does.
    pub fn ruler(&self, range: &Range) -> Ruler {
        let straight_within = match self.curve {
            Curve::Straight => f64::INFINITY,
            Curve::Log => self.limits()[0],
            Curve::Asinh => self.unit,
        };
        Ruler::new(|share| range.quantile(share), straight_within)
    }

    /// Scales a user's prediction, which may lie beyond the limits.
    pub fn scaled_guess(&self, weight: f64) -> f32 {
        self.extrapolated(weight / self.unit)
    }

    /// The least and the greatest weight that it tells apart.
    pub fn limits(&self) -> [f64; 2] {
        self.limits.map(|limit| self.unit * limit)
    }

    pub fn put(&self, arrays: &mut Arrays) {
        let Self { curve, unit, scale, limits: [least, most], .. } = *self;
        arrays.put_choice("transform.curve", curve, &CURVES);
        arrays.put("transform", [unit, scale.centre, scale.spread, least, most]);
    }

    pub fn take(arrays: &mut Arrays) -> Result<Self, Error> {
        let curve = arrays.take_choice("transform.curve", &CURVES)?;
        let [unit, centre, spread, least, most] = arrays.take_fixed("transform")?;
        let unscaled = Self {
            curve,
            unit,
            scale: Scale::IDENTITY,
            limits: [least, most],
            scaled_limits: [0.0; 2],
        };
        Ok(unscaled.with_scale(Scale { centre, spread }))
    }

    /// The curve at a relative weight, which is first brought within the limits.
    fn bend(&self, relative: f64) -> f64 {
        let [least, most] = self.limits;
        let relative = if relative < least {
            least
        } else if relative > most {
            most
        } else {
            relative
        };
        match self.curve {
            Curve::Straight => relative,
            Curve::Log => relative.ln(),
            Curve::Asinh => relative.asinh(),
        }
    }

    /// Scales a weight.
    pub fn scaled(&self, weight: f64) -> f32 {
        self.scaled_from_relative(weight / self.unit)
    }

    /// Scales the nearest relative weight within the limits. NaN stays NaN.
    pub fn scaled_from_relative(&self, relative: f64) -> f32 {
        self.scale.shrink(self.bend(relative))
    }

    /// The inverse of [`scaled`](Self::scaled).
    pub fn weight(&self, scaled: f32) -> f64 {
        self.unit * self.exact_relative(scaled)
    }

    /// The relative weight at a scaled weight.
    pub fn exact_relative(&self, scaled: f32) -> f64 {
        let bent = self.scale.restore(scaled);
        match self.curve {
            Curve::Straight => bent,
            Curve::Log => bent.exp(),
            Curve::Asinh => bent.sinh(),
        }
    }

    /// Scales a relative weight that may lie above the limits, or below them on a straight scale.
    pub fn extrapolated(&self, relative: f64) -> f32 {
        let [least, most] = self.limits;
        let reach = FARTHEST_STRAIGHT * (most - least);
        let least = if self.curve == Curve::Straight { least - reach } else { least };
        Self { limits: [least, most + reach], ..*self }.scaled_from_relative(relative)
    }

    /// The relative weight at a scaled weight, quickly and to a few digits.
    #[inline(always)]
    pub fn relative(&self, scaled: f32) -> f32 {
        let bent = self.scale.restore(scaled) as f32;
        match self.curve {
            Curve::Straight => bent,
            Curve::Log => exp(bent),
            Curve::Asinh => (exp(bent) - exp(-bent)) / 2.0,
        }
    }

    /// The nearest scaled weight within the limits.
    #[inline(always)]
    pub fn limited(&self, scaled: f32) -> f32 {
        scaled.max(self.scaled_limits[0]).min(self.scaled_limits[1])
    }

    /// Like [`limited`](Self::limited), but NaN stays NaN.
    pub fn limited_or_missing(&self, scaled: f32) -> f32 {
        if scaled.is_nan() { scaled } else { self.limited(scaled) }
    }

    fn with_scale(self, scale: Scale) -> Self {
        let scaled_limits = self.limits.map(|limit| scale.shrink(self.bend(limit)));
        Self { scale, scaled_limits, ..self }
    }

    /// Whether no training weight is negative.
    pub fn is_nonnegative(&self) -> bool {
        self.limits[0] >= 0.0
    }

    /// The scale on which errors are measured in training.
    pub fn emphasis(&self) -> Emphasis {
        let power = if self.curve == Curve::Straight { 0.0 } else { EMPHASIS_POWER };
        let slope = power * self.scale.spread as f32;
        let offset = power * self.scale.centre as f32;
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
    /// Where a scaled weight lies on the scale of the loss, and that scale's slope there.
    #[inline(always)]
    pub fn at(self, scaled: f32) -> (f32, f32) {
        if self.slope == 0.0 {
            return (scaled, 1.0);
        }
        let exponent = self.slope * scaled + self.offset;
        let up = exp(exponent);
        let down = if self.mirrored { exp(-exponent) } else { 0.0 };
        ((up - down) / self.slope, up + down)
    }
}
