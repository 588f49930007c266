//! Nested intervals, from which calibration picks one.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

/// A prediction and its bounds, with `lower <= prediction <= upper`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The best single guess.
    pub prediction: f64,
    /// The lower bound, which belongs to the interval.
    pub lower: f64,
    /// The upper bound, which belongs to the interval.
    pub upper: f64,
}

impl Interval {
    /// Whether the interval holds a value.
    pub fn contains(&self, value: f64) -> bool {
        self.lower <= value && value <= self.upper
    }

    /// The distance between the bounds.
    pub fn width(&self) -> f64 {
        self.upper - self.lower
    }
}

/// An interval that widens with the nonconformity score that it admits.
///
/// A *rung* is the interval at a whole score: rung `i` at score `i`. Between rungs, and beyond the
/// outer ones, the bounds move in straight lines. The absolute error, CQR's score and their scaled
/// forms are all ladders of two rungs.
#[derive(Debug, Clone, PartialEq)]
pub struct Ladder {
    prediction: f64,
    /// The lower bounds negated, and the upper bounds, so that both rise.
    reach: [ArrayVec<f64, { Self::MAX_RUNGS }>; 2],
}

impl Ladder {
    /// The most rungs that a ladder keeps. A fixed limit spares each question an allocation.
    pub const MAX_RUNGS: usize = 17;

    /// A ladder of `[lower, upper]` rungs, each widened to hold the one before.
    pub fn new(prediction: f64, first: [f64; 2], rest: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let mut reach = [ArrayVec::new(), ArrayVec::new()];
        let mut outer = [-first[0], first[1]];
        for [lower, upper] in [first].into_iter().chain(rest).take(Self::MAX_RUNGS) {
            // A NaN must survive, so that a broken model cannot pass for a sure one.
            let widest = |old: f64, new: f64| if old > new { old } else { new };
            outer = [widest(outer[0], -lower), widest(outer[1], upper)];
            reach[0].push(outer[0]);
            reach[1].push(outer[1]);
        }
        Self { prediction, reach }
    }

    /// The prediction at score 0, with arms that are `below` and `above` long at score 1.
    pub fn around(prediction: f64, below: f64, above: f64) -> Self {
        Self::new(prediction, [prediction; 2], [[prediction - below, prediction + above]])
    }

    /// `[lower, upper]` at score 0, with both ends moving out by `step` for each unit of score.
    pub fn widening(prediction: f64, [lower, upper]: [f64; 2], step: f64) -> Self {
        Self::new(prediction, [lower, upper], [[lower - step, upper + step]])
    }

    /// The best single guess, which no grid has rounded.
    pub fn prediction(&self) -> f64 {
        self.prediction
    }

    /// Whether every number in the ladder is finite.
    pub fn is_finite(&self) -> bool {
        self.prediction.is_finite() && self.reach.iter().flatten().all(|end| end.is_finite())
    }

    /// The lowest score whose interval holds `value`.
    pub fn score(&self, value: f64) -> f64 {
        self.score_range([value; 2])
    }

    /// The lowest score whose interval holds all of `[lower, upper]`.
    pub(crate) fn score_range(&self, [lower, upper]: [f64; 2]) -> f64 {
        score_reaching(&self.reach[0], -lower).max(score_reaching(&self.reach[1], upper))
    }

    /// The interval at a score. Where the bounds cross, it is the prediction alone.
    pub fn interval(&self, score: f64) -> Interval {
        let (lower, upper) = (0.0 - end_at(&self.reach[0], score), end_at(&self.reach[1], score));
        if lower <= upper {
            Interval { prediction: self.prediction.clamp(lower, upper), lower, upper }
        } else {
            Interval { prediction: self.prediction, lower: self.prediction, upper: self.prediction }
        }
    }
}

/// The ends of the straight piece that starts at a rung, and that rung.
fn piece(ends: &[f64], rung: usize) -> (f64, f64, f64) {
    let rung = rung.min(ends.len().saturating_sub(2));
    (ends[rung], ends[(rung + 1).min(ends.len() - 1)], rung as f64)
}

/// The lowest score at which rising `ends` reach `value`: the inverse of [`end_at`].
pub(crate) fn score_reaching(ends: &[f64], value: f64) -> f64 {
    let (from, to, rung) = piece(ends, ends.partition_point(|&end| end < value).saturating_sub(1));
    if to > from {
        rung + (value - from) / (to - from)
    } else if value <= from {
        f64::NEG_INFINITY
    } else {
        f64::INFINITY
    }
}

/// Interpolates rising `ends` linearly at a score, and extrapolates beyond them.
pub(crate) fn end_at(ends: &[f64], score: f64) -> f64 {
    if score == f64::INFINITY {
        return score;
    }
    let (from, to, rung) = piece(ends, score as usize);
    if to == from || score == rung {
        return from;
    }
    let end = from + (score - rung) * (to - from);
    if score == f64::NEG_INFINITY {
        return end;
    }
    // A value whose own score ties with this one must not fall outside by rounding.
    end + 2.0 * f64::EPSILON * (end.abs() + (1.0 + score.abs()) * (to - from))
}
