//! From times to a count of periods.

use super::axis::{Axis, DAY};

/// A time this near to a whole period is on it. Summer time moves a day's start by a twenty-fourth.
const TOLERANCE: f64 = 0.05;
/// Whole steps are periods if a pair's rows are typically no more than so many apart,
const MOST_STEPS_APART: f64 = 2.0;
/// or if a time has so many rows on average. A counter of events has neither.
const LEAST_ROWS_AT_A_TIME: usize = 8;
/// But they are not where fewer than one step in so many has a row, as with seconds.
const MOST_STEPS_FOR_A_TIME: f64 = 20.0;
/// Where pairs do not repeat, the span is cut into so many periods. It never has more than the second.
const USUAL_PERIODS: f64 = 100.0;
const MOST_PERIODS: f64 = 100_000.0;
/// Units in which a period of dates is put in words, with their seconds.
const UNITS: [(&str, f64); 7] = [
    ("year", 365.25 * DAY),
    ("month", 365.25 / 12.0 * DAY),
    ("week", 7.0 * DAY),
    ("day", DAY),
    ("hour", 3600.0),
    ("minute", 60.0),
    ("second", 1.0),
];

/// Gives each time a *position*: the number of periods since the first time.
///
/// Regular times, such as weeks or months with some missing, have whole positions. For other times a
/// period is the usual distance between two rows of one pair, or else a hundredth of the span.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Clock {
    axis: Axis,
    /// The first time's place on the axis, and the length of a period there.
    origin: f64,
    period: f64,
    is_regular: bool,
}

impl Clock {
    /// The clock of `rows` rows with these distinct, ascending `times`. `repeats` are a sample of the
    /// times of two successive rows of one pair, and are empty unless most rows have such a neighbour.
    pub(super) fn new(times: &[f64], are_dates: bool, rows: usize, repeats: &[[f64; 2]]) -> Self {
        let axis = Axis::of(times, are_dates);
        let places: Vec<_> = times.iter().map(|&time| axis.place(time)).collect();
        let origin = places.first().copied().unwrap_or(0.0);
        let span = places.last().map_or(0.0, |last| last - origin);
        let steps: Vec<_> =
            places.array_windows().map(|[earlier, later]| later - earlier).collect();
        let least_step = steps.iter().copied().reduce(f64::min);
        let apart = median(
            repeats
                .iter()
                .map(|&[earlier, later]| axis.place(later) - axis.place(earlier))
                .collect(),
        );

        let is_period = |&step: &f64| {
            let is_whole = |place: &f64| is_nearly_whole((place - origin) / step);
            let is_busy = rows >= LEAST_ROWS_AT_A_TIME * times.len()
                || apart.is_some_and(|apart| apart <= MOST_STEPS_APART * step);
            is_busy
                && span / step <= MOST_STEPS_FOR_A_TIME * times.len() as f64
                && places.iter().all(is_whole)
        };
        if let Some(period) = [median(steps), least_step].into_iter().flatten().find(is_period) {
            return Self { axis, origin, period: period.max(axis.finest()), is_regular: true };
        }
        let mut period = apart.unwrap_or(span / USUAL_PERIODS).max(span / MOST_PERIODS);
        if axis.finest() > 0.0 {
            period = (period / axis.finest()).ceil() * axis.finest();
        } else if places.iter().all(|place| place.fract() == 0.0) {
            period = period.ceil();
        }
        Self { axis, origin, period: if period > 0.0 { period } else { 1.0 }, is_regular: false }
    }

    /// Whether every time of the graph has a whole position.
    pub fn is_regular(&self) -> bool {
        self.is_regular
    }

    /// The periods from the first time to this one. It is NaN for a time that the calendar lacks.
    pub fn position(&self, time: f64) -> f64 {
        let position = (self.axis.place(time) - self.origin) / self.period;
        if self.is_regular && is_nearly_whole(position) { position.round() } else { position }
    }

    /// The time that is some periods after another, or NaN if the calendar ends before it.
    pub fn after(&self, time: f64, periods: f64) -> f64 {
        let later = self.axis.time(self.axis.place(time) + periods * self.period);
        // Tenths do not add up exactly, and no time should end in such rounding.
        if later.fract() == 0.0 { later } else { format!("{later:.12e}").parse().unwrap_or(later) }
    }

    /// The seconds in a period, if the times are a calendar's.
    pub fn seconds(&self) -> Option<f64> {
        self.axis.seconds().map(|seconds| seconds * self.period)
    }

    /// A period's length in words, such as `1 week` or `5`.
    pub fn period_in_words(&self) -> String {
        let rounded = |number: f64| format!("{number:.2e}").parse().unwrap_or(number);
        let Some(seconds) = self.seconds() else {
            return rounded(self.period).to_string();
        };
        let fits = |&&(_, unit): &&(&str, f64)| {
            seconds >= unit && (!self.is_regular || is_nearly_whole(seconds / unit))
        };
        let (name, unit) = UNITS.iter().find(fits).unwrap_or(&UNITS[UNITS.len() - 1]);
        let count = rounded(seconds / unit);
        format!("{count} {name}{}", if count == 1.0 { "" } else { "s" })
    }
}

fn is_nearly_whole(number: f64) -> bool {
    (number - number.round()).abs() <= TOLERANCE
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
