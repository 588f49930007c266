//! A pair's own series, and its reverse's.

use arrayvec::ArrayVec;
use edgecp_method::Period;

use super::around::Around;
use super::history::Point;
use super::{Moment, TimeDescriber};
use crate::describe::Rows;
use crate::description::Describe;

/// The rows on each side that are looked at. Further ones have next to no say in any mean.
const LOOKED_AT: usize = 32;
/// How much each row counts of the next nearer one, in a quick, a middling and a slow mean.
const DECAYS: [f32; 3] = [0.45, 0.75, 0.93];
/// The same in the slope of a trend.
const SLOPE_DECAY: f32 = 0.85;
/// The rows in a median and a range, and in the recent volatility.
const FEW: usize = 5;
/// A trend is carried on for no more than so many periods, since trends fade.
const LONGEST_TREND: f32 = 6.0;
/// Volatility is seen down to this share of the typical step.
const LEAST_VOLATILITY: f32 = 0.05;
/// The periods within which a pair's rows are counted, where it does not have one in each.
const BUSY_PERIODS: [f32; 2] = [3.0, 12.0];

/// The rows on one side of a question, from the nearest, with their distances from it.
pub(super) struct Side(pub ArrayVec<(f32, Point), LOOKED_AT>);

impl Side {
    /// The points up to the first position, and those from the second.
    pub fn both(points: &[Point], at: f32, [until, from]: [f32; 2]) -> [Self; 2] {
        let earlier = &points[..points.partition_point(|point| point.at <= until)];
        let later = &points[points.partition_point(|point| point.at < from)..];
        let with_distance = |point: &Point| ((point.at - at).abs(), *point);
        [
            Self(earlier.iter().rev().take(LOOKED_AT).map(with_distance).collect()),
            Self(later.iter().take(LOOKED_AT).map(with_distance).collect()),
        ]
    }

    fn values(&self) -> impl Iterator<Item = f32> + Clone {
        self.0.iter().map(|(_, point)| point.scaled)
    }

    /// The distance and the scaled weight of the nearest row, or NaN.
    fn nearest(&self) -> (f32, f32) {
        self.0.first().map_or((f32::NAN, f32::NAN), |(distance, point)| (*distance, point.scaled))
    }

    /// The weighted sum of the values, and their mass.
    fn decayed(&self, decay: f32) -> [f32; 2] {
        self.0.iter().rev().fold([0.0; 2], |[sum, mass], (_, point)| {
            [decay * sum + point.scaled, decay * mass + 1.0]
        })
    }

    /// The sum and the number of the steps between its nearest `count` rows.
    fn steps(&self, count: usize) -> [f32; 2] {
        let steps = self.values().zip(self.values().skip(1)).take(count);
        steps.fold([0.0; 2], |[sum, count], (a, b)| [sum + (a - b).abs(), count + 1.0])
    }

    /// The rise for each period towards the question, by weighted least squares.
    fn slope(&self) -> f32 {
        let (nearest, first) = self.nearest();
        let [mut mass, mut x, mut y, mut xx, mut xy] = [0.0; 5];
        let mut weight = 1.0;
        for &(distance, point) in &self.0 {
            let (along, rise) = (nearest - distance, point.scaled - first);
            mass += weight;
            x += weight * along;
            y += weight * rise;
            xx += weight * along * along;
            xy += weight * along * rise;
            weight *= SLOPE_DECAY;
        }
        // The one damps the slope of a few rows.
        if self.0.is_empty() { 0.0 } else { (xy - x * y / mass) / (xx - x * x / mass + 1.0) }
    }
}

/// The weighted mean of both sides, or NaN.
fn mean(sides: &[Side; 2], decay: f32) -> f32 {
    let [[a, a_mass], [b, b_mass]] = sides.each_ref().map(|side| side.decayed(decay));
    (a + b) / (a_mass + b_mass)
}

impl TimeDescriber {
    /// Returns the pair's usual scaled weight at the time, which is the first anchor and is never missing.
    pub(super) fn describe_own(&self, moment: &Moment, around: &Around, rows: &mut Rows) -> f32 {
        let sides = Side::both(self.history.of(moment.edges[0]), moment.at, moment.own);
        let [quick, middling, slow] = DECAYS.map(|decay| mean(&sides, decay));
        let level = if middling.is_nan() { around.level() } else { middling };
        rows.anchor(level);
        rows.anchor(quick);
        rows.anchor(slow);

        let mut nearest: ArrayVec<f32, { 2 * FEW }> =
            sides.iter().flat_map(|side| side.values().take(FEW)).collect();
        nearest.sort_unstable_by(f32::total_cmp);
        let ranked = |rank: usize| nearest.get(rank).copied().unwrap_or(f32::NAN);
        let last = nearest.len().saturating_sub(1);
        rows.anchor(ranked(last / 2).midpoint(ranked(nearest.len() / 2)));
        rows.anchor(ranked(0));
        rows.anchor(ranked(last));

        let floor = LEAST_VOLATILITY * self.history.habits.step;
        for count in [2, FEW, LOOKED_AT] {
            let [[a, a_count], [b, b_count]] = sides.each_ref().map(|side| side.steps(count));
            rows.feature(((a + b) / (a_count + b_count) + floor).ln());
        }
        let all = || sides.iter().flat_map(Side::values);
        let count = all().count() as f32;
        // A larger count would only tell a forecast how late in the history it is.
        rows.count(count.min(FEW as f32));
        rows.feature(
            (all().map(|value| (value - slow).abs()).sum::<f32>() / (count - 1.0) + floor).ln(),
        );
        rows.feature(all().filter(|&value| value == sides[0].nearest().1).count() as f32 / count);

        for side in &sides[..if self.is_forecast() { 1 } else { 2 }] {
            self.describe_side(side, moment, rows);
        }
        let (before, earlier) = sides[0].nearest();
        if self.is_forecast() {
            let lead = before.min(LONGEST_TREND);
            rows.anchor(self.transform.limited_or_missing(earlier + lead * sides[0].slope()));
            rows.anchor(sides[0].values().nth(1).unwrap_or(f32::NAN));
        } else {
            let (after, later) = sides[1].nearest();
            rows.anchor((earlier * after + later * before) / (before + after));
            rows.feature(((earlier - later).abs() + floor).ln());
        }
        level
    }

    fn describe_side(&self, side: &Side, moment: &Moment, rows: &mut Rows) {
        let (distance, nearest) = side.nearest();
        let blind = moment.cutoff.map_or(0.0, |cutoff| moment.at - cutoff);
        rows.anchor(nearest);
        rows.count(distance - blind);
        rows.feature((side.slope() / self.history.habits.step).asinh());
        for periods in BUSY_PERIODS {
            rows.count(side.0.partition_point(|&(distance, _)| distance - blind <= periods) as f32);
        }
    }

    /// `level` is the pair's own usual scaled weight.
    pub(super) fn describe_reverse(&self, moment: &Moment, level: f32, rows: &mut Rows) {
        let view = moment.view;
        let is_hidden = view.has_new_end() || (view.hides_reverse && !self.has_repeats());
        let points = self.history.of(moment.edges[1].filter(|_| !is_hidden));
        let is_blacked_out = view.hides_reverse || view.blackout.period != Period::Seen;
        let seen = match moment.cutoff {
            Some(cutoff) => [cutoff, f32::INFINITY],
            None if is_blacked_out => moment.unseen_around(),
            None => [moment.at, moment.at.next_up()],
        };
        let mut sides = Side::both(points, moment.at, seen);
        let is_later = sides[0].0.is_empty() || sides[1].nearest().0 < sides[0].nearest().0;
        let (distance, nearest) = sides[usize::from(is_later)].nearest();
        sides[usize::from(is_later)].0.pop_at(0);
        let change = nearest - mean(&sides, DECAYS[1]);
        let blind = moment.cutoff.map_or(0.0, |cutoff| moment.at - cutoff);
        rows.anchor(nearest);
        rows.anchor(level + change);
        rows.feature(f32::from(nearest.is_nan()));
        rows.feature(((distance - blind) * self.history.ticks_in_period + 1.0).ln());
        rows.feature(mean(&sides, DECAYS[1]) - level);
        rows.feature(self.in_steps(change));
    }

    /// A change in units of the typical step, on a scale that keeps large ones in bounds.
    pub(super) fn in_steps(&self, change: f32) -> f32 {
        (change / self.history.habits.step).asinh()
    }
}

impl Moment {
    /// The positions between which other pairs' rows are hidden, where a blackout hides those: as far as the
    /// pair's own are, or else in its period.
    pub(super) fn unseen_around(&self) -> [f32; 2] {
        let reach = |own: f32| {
            Some((own - self.at).abs()).filter(|reach| reach.is_finite()).unwrap_or(0.0).max(0.5)
        };
        [self.at - reach(self.own[0]), self.at + reach(self.own[1])]
    }
}
