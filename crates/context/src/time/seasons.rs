//! Seasons: which lengths the series repeat at, and what a pair did at the same point of other ones.

use std::f64::consts::TAU;

use edgecp_graph::Buckets;

use super::around::Around;
use super::history::Point;
use super::own::Side;
use super::totals::Totals;
use super::{Moment, TimeDescriber};
use crate::describe::Rows;
use crate::description::Describe;

/// The longest season that is looked for, which is a year of days.
const LONGEST: usize = 370;
/// Seasons are looked for in about so many rows, and a length needs so many pairs of rows that far apart.
const SAMPLE: usize = 30_000;
const LEAST_COMPARED: f32 = 100.0;
/// Rows a season apart must differ by this share less than those from half a season apart, and by so many
/// standard errors more.
const LEAST_DIP: f32 = 0.05;
const STANDARD_ERRORS: f32 = 4.0;
/// The shortest season is taken that has this share of the deepest dip, since its multiples dip too.
const SHORTEST_SHARE: f32 = 0.5;
/// A multiple of it is a second season if its rows differ by this share less again, as a week's do from a day's.
const SECOND_DIP: f32 = 0.03;
/// The other seasons that are looked at on each side, and the nearest rows that say how this one compares.
const SEASONS: i32 = 6;
const NEAREST: usize = 3;
/// A day, a week and a year in seconds. A history must span so many of any cycle for its phase to be a feature.
const CYCLES: [f64; 3] = [86_400.0, 604_800.0, 31_557_600.0];
const LEAST_CYCLES: f64 = 8.0;

/// The lengths of up to two seasons, or zero. They are the distances at which a pair's rows are most alike.
pub(super) fn find_seasons(points: &Buckets<Point>) -> [u32; 2] {
    let (differences, counts): (Vec<_>, Vec<_>) =
        differences_by_distance(points).into_iter().unzip();
    let dip = |length: usize| {
        let shorter = mean(differences[length / 2..length].iter().copied());
        1.0 - differences[length] / shorter - STANDARD_ERRORS / counts[length].sqrt()
    };
    let dips: Vec<_> = (0..differences.len()).map(dip).collect();
    let deepest = dips.iter().copied().fold(0.0, f32::max);
    let is_season = |&length: &usize| {
        let is_lowest =
            !differences.get(length + 1).is_some_and(|&next| next < differences[length]);
        is_lowest && dips[length] >= LEAST_DIP.max(SHORTEST_SHARE * deepest)
    };
    let Some(first) = (2..differences.len()).find(is_season) else {
        return [0; 2];
    };
    let multiples = (2 * first..differences.len()).step_by(first);
    let closer =
        multiples.filter(|&length| differences[length] < (1.0 - SECOND_DIP) * differences[first]);
    let least = closer.clone().map(|length| differences[length]).fold(f32::INFINITY, f32::min);
    let second =
        closer.into_iter().find(|&length| differences[length] <= (1.0 + SECOND_DIP) * least);
    [first, second.unwrap_or(0)].map(|length| length as u32)
}

/// The mean absolute difference between a pair's rows at each whole distance, or NaN where few are compared,
/// and how many are.
fn differences_by_distance(points: &Buckets<Point>) -> Vec<(f32, f32)> {
    let series = || (0..points.key_count()).map(|edge| points.get(edge));
    let count: usize = series().map(<[_]>::len).sum();
    let last = series().filter_map(<[_]>::last).map(|point| point.at).fold(0.0, f32::max);
    // A longer distance would be judged by a few periods at either end.
    let longest = LONGEST.min((0.6 * last) as usize);
    let mut totals = vec![[0.0; 2]; longest + 1];
    let starts = series().flat_map(|own| (0..own.len()).map(move |start| &own[start..]));
    for rest in starts.step_by(count / SAMPLE + 1) {
        for later in &rest[1..] {
            let Some([sum, count]) = totals.get_mut((later.at - rest[0].at) as usize) else {
                break;
            };
            *sum += (later.scaled - rest[0].scaled).abs();
            *count += 1.0;
        }
    }
    totals
        .into_iter()
        .map(|[sum, count]| (if count >= LEAST_COMPARED { sum / count } else { f32::NAN }, count))
        .collect()
}

impl TimeDescriber {
    /// `level` is the pair's usual scaled weight.
    pub(super) fn describe_seasons(
        &self,
        moment: &Moment,
        around: &Around,
        level: f32,
        rows: &mut Rows,
    ) {
        for length in self.history.habits.seasons.into_iter().filter(|&length| length > 0) {
            self.describe_season(moment, around, level, length as f32, rows);
            self.describe_phase(moment, length.into(), rows);
        }
        if let Some(seconds) = self.clock.seconds().filter(|_| self.has_repeats()) {
            let is_resolved = |&length: &f64| !self.clock.is_regular() || length >= 2.0;
            for length in CYCLES.map(|cycle| cycle / seconds).into_iter().filter(is_resolved) {
                self.describe_phase(moment, length, rows);
            }
        }
    }

    /// The place in a cycle of so many periods.
    fn describe_phase(&self, moment: &Moment, length: f64, rows: &mut Rows) {
        if f64::from(self.history.end) >= LEAST_CYCLES * length {
            let (sine, cosine) = (TAU * f64::from(moment.at) / length).sin_cos();
            rows.features([sine as f32, cosine as f32]);
        }
    }

    fn describe_season(
        &self,
        moment: &Moment,
        around: &Around,
        level: f32,
        length: f32,
        rows: &mut Rows,
    ) {
        let points = self.history.of(moment.edges[0]);
        let is_seen = |at: f32| at <= moment.own[0] || at >= moment.own[1];
        let value = |at: f32| {
            let found = points
                .binary_search_by(|point| point.at.total_cmp(&at))
                .ok()
                .filter(|_| is_seen(at));
            found.map(|found| points[found].scaled)
        };
        // A far forecast looks back by as many seasons as it takes to reach the known rows.
        let first =
            moment.cutoff.map_or(1.0, |cutoff| ((moment.at - cutoff) / length).ceil().max(1.0));
        let sides = if self.is_forecast() { &[-1.0][..] } else { &[-1.0, 1.0] };
        let shifts = || {
            (0..SEASONS).flat_map(|more| {
                sides.iter().map(move |side| side * (first + more as f32) * length)
            })
        };
        let alike = |at: f32| shifts().filter_map(move |shift| value(at + shift));

        let usual = mean(alike(moment.at));
        let [before, after] = Side::both(points, moment.at, moment.own);
        let nearest = || {
            before
                .0
                .iter()
                .take(NEAREST)
                .chain(after.0.iter().take(NEAREST))
                .map(|(_, point)| point)
        };
        let excess = mean(nearest().map(|point| point.scaled - mean(alike(point.at))));
        let last_season = -first * length;
        let growth =
            mean(nearest().filter_map(|point| Some(point.scaled - value(point.at + last_season)?)));
        rows.anchor(usual);
        rows.anchor(usual + excess);
        rows.anchor(value(moment.at + last_season).map_or(f32::NAN, |then| then + growth));
        rows.feature(
            alike(moment.at).next().map_or(f32::NAN, |nearest| self.in_steps(nearest - usual)),
        );
        rows.feature(self.in_steps(mean(alike(moment.at).map(|value| (value - usual).abs()))));

        let pooled = [&around.along[0], &around.along[1], &around.whole].map(|others| {
            let ticks = shifts().map(|shift| self.tick(moment.at + shift));
            ticks
                .fold(Totals::default(), |totals, tick| totals + others.within(tick..=tick))
                .mean_change()
        });
        rows.features(pooled.map(|change| self.in_steps(change)));
        rows.anchor(level + pooled[0] + pooled[1] - pooled[2]);
    }
}

/// The mean of the values that are not NaN, or else NaN.
fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let present = values.filter(|value| !value.is_nan());
    let (sum, count) = present.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
