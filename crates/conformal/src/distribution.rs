//! One case's predicted distribution, before calibration.

use crate::Ruler;
use crate::ladder::{end_at, score_reaching};

/// The share of a distribution below each of its knots. They are closest in the tails, where bounds lie.
pub const SHARES: [f64; 33] = [
    0.0, 0.002, 0.005, 0.01, 0.02, 0.035, 0.05, 0.07, 0.095, 0.125, 0.16, 0.2, 0.25, 0.3, 0.36,
    0.43, 0.5, 0.57, 0.64, 0.7, 0.75, 0.8, 0.84, 0.875, 0.905, 0.93, 0.95, 0.965, 0.98, 0.99,
    0.995, 0.998, 1.0,
];
const LAST: usize = SHARES.len() - 1;
const MEDIAN: usize = LAST / 2;
/// A tail begins at this knot from its end. The knots further out rest on too few cases to rank by.
const TAIL: usize = 4;
/// A tail falls by this power of the distance, as Student's t with so many degrees of freedom does.
const TAIL_POWER: f64 = 6.0;
/// It falls over at least this distance, however sure its centre is. A near miss of a sure guess is no outlier.
const LEAST_SCALE: f64 = 1.0;

/// A distribution by its quantiles at the [`SHARES`], with straight lines between them.
///
/// ```
/// use edgecp_conformal::{Distribution, Ruler, SHARES};
///
/// let uniform = Distribution::new(SHARES.map(|share| 10.0 * share), Ruler::new(|share| 10.0 * share, f64::INFINITY));
/// assert!((uniform.mean() - 5.0).abs() < 1e-9 && (uniform.chance_above(8.0) - 0.2).abs() < 1e-9);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Distribution {
    knots: [f64; SHARES.len()],
    mean: f64,
    ruler: Ruler,
}

impl Distribution {
    /// Takes the quantiles, in ascending order.
    pub fn new(knots: [f64; SHARES.len()], ruler: Ruler) -> Self {
        let piece = |at: usize| (SHARES[at + 1] - SHARES[at]) * knots[at].midpoint(knots[at + 1]);
        let mean = (0..LAST).map(piece).sum::<f64>().max(knots[0]).min(knots[LAST]);
        Self { knots, mean, ruler }
    }

    /// The same with a mean that is known better than the quantiles give it.
    pub fn with_mean(self, mean: f64) -> Self {
        Self { mean, ..self }
    }

    /// The expected value.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The least and the greatest quantile.
    pub fn ends(&self) -> [f64; 2] {
        [self.knots[0], self.knots[LAST]]
    }

    /// The lowest *place* at which [`value_at`](Self::value_at) reaches a value. Knot `i` is at place `i`.
    pub fn place_of(&self, value: f64) -> f64 {
        score_reaching(&self.knots, value)
    }

    /// The value at a place, which may lie beyond the knots.
    pub fn value_at(&self, place: f64) -> f64 {
        end_at(&self.knots, place)
    }

    /// The chance of a greater value. It keeps falling beyond the last knot, so that far values can be ranked.
    pub fn chance_above(&self, value: f64) -> f64 {
        if value < self.knots[MEDIAN] {
            return 1.0 - self.outer_chance(value, 0);
        }
        self.outer_chance(value, 1)
    }

    /// The logarithm of the odds of a greater value, which is exact in both tails.
    pub fn log_odds_above(&self, value: f64) -> f64 {
        let side = usize::from(value >= self.knots[MEDIAN]);
        let chance = self.outer_chance(value, side).max(f64::MIN_POSITIVE);
        let log_odds = (chance / (1.0 - chance)).ln();
        if side == 1 { log_odds } else { -log_odds }
    }

    /// The chance of a value at least so far out, on either side. Values within `margin` count as equal.
    pub fn chance_so_far_out(&self, value: f64, margin: f64) -> f64 {
        let median = self.knots[MEDIAN];
        if (value - median).abs() <= margin {
            return 1.0;
        }
        let nearer = if value > median { (value - margin).next_down() } else { value + margin };
        (2.0 * self.outer_chance(nearer, usize::from(value > median))).min(1.0)
    }

    /// The chance of no more than a value below the median (`side` 0), or of more than one above it (1).
    fn outer_chance(&self, value: f64, side: usize) -> f64 {
        let start = self.knots[[TAIL, LAST - TAIL][side]];
        let is_in_tail = if side == 0 { value < start } else { value >= start };
        if is_in_tail {
            let scale = self.ruler.distance(start, self.knots[MEDIAN]) + LEAST_SCALE;
            let distance = self.ruler.distance(value, start);
            return SHARES[TAIL] * (1.0 + distance / scale).powf(-TAIL_POWER);
        }
        let piece = self.knots.partition_point(|&knot| knot <= value).clamp(1, LAST) - 1;
        let part = (value - self.knots[piece]) / (self.knots[piece + 1] - self.knots[piece]);
        let below = SHARES[piece] + part * (SHARES[piece + 1] - SHARES[piece]);
        if side == 0 { below } else { 1.0 - below }
    }
}
