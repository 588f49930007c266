//! Dates as numbers and as text.

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};

pub(crate) const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// The seconds from the start of 1970 to a date and time.
pub fn seconds_since_1970(date: DateTime) -> f64 {
    date.duration_since(EPOCH).as_secs_f64()
}

/// The inverse of [`seconds_since_1970`] to the microsecond, unless the calendar ends before that.
pub fn date_at(seconds: f64) -> Option<DateTime> {
    let microseconds = Some((seconds * 1e6).round()).filter(|count| count.is_finite())?;
    EPOCH.checked_add(SignedDuration::from_micros(microseconds as i64)).ok()
}

/// The ISO form, without the time if that is midnight.
pub(crate) fn iso(date: DateTime) -> String {
    if date.time() == Time::midnight() { date.date().to_string() } else { date.to_string() }
}
