//! Bounds that keep to the values' own steps.

use serde::{Deserialize, Serialize};

use crate::{Interval, Ladder};

/// 10²² is the last power of ten that a float holds exactly.
const MOST_DECIMALS: u32 = 22;
/// Multiples stay below this, so that a float holds each of them and its neighbours exactly.
const MOST_UNITS: f64 = 1e14;

/// The multiples of a decimal step, such as whole numbers, half stars or cents.
///
/// Rounding an interval inwards to the grid loses no value on it. A value off the grid is scored
/// by its two neighbours on it, so the guarantee holds for such values too.
///
/// ```
/// use edgecp_conformal::{Grid, Ladder};
///
/// let grid = Grid::of(&[1.0, 3.5, 5.0]);
/// let interval = grid.interval(&Ladder::around(3.1, 1.0, 1.0), 1.0);
/// assert_eq!([interval.lower, interval.upper], [2.5, 4.0]);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// The step is `units / per_one`, and both are whole. Without units every number is on it.
    units: f64,
    per_one: f64,
}

impl Grid {
    /// The coarsest grid that holds all the values. The default grid holds every number.
    pub fn of(values: &[f64]) -> Self {
        let fit = |per_one: f64| {
            let units =
                values.iter().try_fold(0, |divisor: u64, value| {
                    let units = (value.abs() * per_one).round();
                    let exact = units < MOST_UNITS && units / per_one == value.abs();
                    exact.then(|| {
                        if divisor == 1 { 1 } else { num_integer::gcd(divisor, units as u64) }
                    })
                })?;
            Some(Self { units: units.max(1) as f64, per_one })
        };
        (0..=MOST_DECIMALS)
            .find_map(|decimals| fit(10u128.pow(decimals) as f64))
            .unwrap_or_default()
    }

    /// The grid whose step is the fraction `[units, per_one]`, if both are whole and not negative.
    pub fn from_fraction([units, per_one]: [f64; 2]) -> Option<Self> {
        let is_whole = |part: f64| part >= 0.0 && part.fract() == 0.0;
        let is_sound = is_whole(units) && is_whole(per_one) && (units == 0.0 || per_one > 0.0);
        is_sound.then_some(Self { units, per_one })
    }

    /// The step as a fraction of whole numbers, of which the first is zero without a step.
    pub fn fraction(&self) -> [f64; 2] {
        [self.units, self.per_one]
    }

    /// The grid's nearest value.
    pub fn round(&self, value: f64) -> f64 {
        self.shifted(value, 0.0)
    }

    /// The distance between neighbours, or zero.
    pub fn step(&self) -> f64 {
        if self.units > 0.0 { self.units / self.per_one } else { 0.0 }
    }

    /// The lowest score at which [`interval`](Self::interval) holds `value`.
    pub fn score(&self, ladder: &Ladder, value: f64) -> f64 {
        ladder.score_range([self.floor(value), self.ceil(value)])
    }

    /// The ladder's interval, rounded inwards. If that leaves nothing, it is the grid's nearest
    /// value to the prediction.
    pub fn interval(&self, ladder: &Ladder, score: f64) -> Interval {
        let Interval { prediction, lower, upper } = ladder.interval(score);
        let (lower, upper) = (self.ceil(lower), self.floor(upper));
        let prediction = self.round(prediction);
        if lower <= upper {
            Interval { prediction: prediction.clamp(lower, upper), lower, upper }
        } else {
            Interval { prediction, lower: prediction, upper: prediction }
        }
    }

    /// The grid's value that is `steps` above the one nearest to `value`.
    fn shifted(&self, value: f64, steps: f64) -> f64 {
        let units = value * self.per_one;
        if self.units > 0.0 && units.abs() < 10.0 * MOST_UNITS {
            ((units / self.units).round() + steps) * self.units / self.per_one
        } else {
            value
        }
    }

    /// The grid's greatest value that is no more than this one.
    pub fn floor(&self, value: f64) -> f64 {
        let nearest = self.round(value);
        if nearest <= value { nearest } else { self.shifted(value, -1.0) }
    }

    /// The grid's least value that is no less than this one.
    pub fn ceil(&self, value: f64) -> f64 {
        0.0 - self.floor(-value)
    }
}
