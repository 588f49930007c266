//! Dates and times, in ISO form and as people write them.

use edgecp_table::{DateTime, Texts, seconds_since_1970};
use jiff::Timestamp;
use jiff::civil::{Date, ISOWeekDate, Time, Weekday, date};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;
use rayon::prelude::*;

use super::Spelling;
use crate::DateOrder;

/// Dates whose order is clear. `_` stands for the cell's own separator.
const CLEAR: [&str; 8] = [
    "%Y_%m_%d",
    "%d_%B_%Y",
    "%d_%b_%Y",
    "%d_%b_%y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%B %d %Y",
    "%b %d %Y",
];
const DAY_FIRST: [&str; 2] = ["%d_%m_%Y", "%d_%m_%y"];
const MONTH_FIRST: [&str; 2] = ["%m_%d_%Y", "%m_%d_%y"];
/// A month stands for its first day.
const MONTHS: [&str; 4] = ["%Y_%m", "%m_%Y", "%B_%Y", "%b_%Y"];
/// With another year, `1234/05` is more likely a code than a month.
const MONTH_YEARS: std::ops::Range<i16> = 1800..2200;
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];

/// No date is shorter than `1:30`, or longer than one with nanoseconds and a zone's name.
const LENGTHS: std::ops::RangeInclusive<usize> = 4..=80;

/// Whether a cell is a date in either order.
pub(super) fn is_date(cell: &str) -> bool {
    [DateOrder::DayFirst, DateOrder::MonthFirst].iter().any(|&order| parse(cell, order).is_some())
}

/// Why a column is not one of dates. Each holds the position of a cell.
pub(super) enum NotDates {
    Stray(usize),
    Ambiguous(usize),
}

impl Spelling<'_> {
    /// Each cell's seconds since 1970, or NaN for a blank, in the one order of day and month that suits them all.
    pub(super) fn dates(&self, cells: &Texts) -> Result<Vec<f64>, NotDates> {
        /// Stands for a cell that is no date.
        const STRAY: f64 = f64::INFINITY;
        let in_order = |order: DateOrder| -> Vec<_> {
            let seconds = |cell: &str| {
                if self.is_blank(cell) {
                    f64::NAN
                } else {
                    parse(cell, order).map_or(STRAY, seconds_since_1970)
                }
            };
            (0..cells.len()).into_par_iter().map(|at| seconds(cells.get(at).trim())).collect()
        };
        let failures = |dates: &[f64]| dates.iter().filter(|&&date| date == STRAY).count();
        let mut dates = in_order(self.date_order.unwrap_or(DateOrder::DayFirst));
        if self.date_order.is_none() && !cells.iter().all(starts_with_year) {
            let other = in_order(DateOrder::MonthFirst);
            if failures(&other) < failures(&dates) {
                dates = other;
            } else if failures(&other) == 0
                && let Some(open) =
                    dates.iter().zip(&other).position(|(a, b)| a.to_bits() != b.to_bits())
            {
                return Err(NotDates::Ambiguous(open));
            }
        }
        dates
            .iter()
            .position(|&date| date == STRAY)
            .map_or(Ok(dates), |at| Err(NotDates::Stray(at)))
    }
}

fn starts_with_year(cell: &str) -> bool {
    cell.bytes().take_while(u8::is_ascii_digit).count() == 4
}

/// A time without a date is on the first day of 1970, and one with a zone is moved to UTC.
fn parse(cell: &str, order: DateOrder) -> Option<DateTime> {
    if !LENGTHS.contains(&cell.len()) || !cell.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let cell = cell.strip_suffix(" UTC").unwrap_or(cell);
    let time_alone = || Some(date(1970, 1, 1).to_datetime(parse_time(cell)?));
    let written = || parse_written(without_weekday(cell), order);
    let longer = || parse_month(cell).or_else(|| parse_week(cell)).or_else(|| parse_quarter(cell));
    parse_iso(cell).or_else(written).or_else(longer).or_else(time_alone)
}

/// An ISO week, such as `2020-W48`, stands for its Monday.
fn parse_week(cell: &str) -> Option<DateTime> {
    let (year, week) = cell.split_once(['W', 'w'])?;
    let year =
        year.trim_end_matches(['-', ' ']).parse().ok().filter(|year| MONTH_YEARS.contains(year))?;
    Some(ISOWeekDate::new(year, week.parse().ok()?, Weekday::Monday).ok()?.date().into())
}

/// A quarter, such as `2020Q4` or `Q4 2020`, stands for its first day.
fn parse_quarter(cell: &str) -> Option<DateTime> {
    let (before, after) = cell.split_once(['Q', 'q'])?;
    let (quarter, after) = after.split_at_checked(1)?;
    let year = [before, after].concat().trim_matches(['-', ' ', '/']).parse().ok();
    let year = year.filter(|year| MONTH_YEARS.contains(year))?;
    Some(Date::new(year, 3 * quarter.parse::<i8>().ok()? - 2, 1).ok()?.into())
}

fn without_weekday(cell: &str) -> &str {
    let length =
        |pattern| BrokenDownTime::parse_prefix(pattern, cell).ok().map(|(_, length)| length);
    ["%A, ", "%a, "]
        .into_iter()
        .find_map(length)
        .and_then(|length| cell.get(length..))
        .unwrap_or(cell)
}

/// Between points, the two parts would be a number.
fn parse_month(cell: &str) -> Option<DateTime> {
    let separator = cell.matches(['/', '-', ' ']).next()?;
    MONTHS.iter().find_map(|pattern| {
        let parts = BrokenDownTime::parse(pattern.replace('_', separator), cell).ok()?;
        let year = parts.year().filter(|year| MONTH_YEARS.contains(year))?;
        Some(Date::new(year, parts.month()?, 1).ok()?.into())
    })
}

fn parse_iso(cell: &str) -> Option<DateTime> {
    if !starts_with_year(cell) {
        return None;
    }
    let has_zone =
        cell.get("2020-01-01".len()..).is_some_and(|time| time.contains(['Z', '+', '-']));
    if has_zone {
        Some(
            Offset::UTC
                .to_datetime(cell.replace(" +", "+").replace(" -", "-").parse::<Timestamp>().ok()?),
        )
    } else if cell.len() == "2020-01".len() {
        format!("{cell}-01").parse().ok()
    } else {
        cell.parse().ok()
    }
}

fn parse_written(cell: &str, order: DateOrder) -> Option<DateTime> {
    let separator = cell.chars().find(|c| !c.is_alphanumeric()).filter(|&c| "/.- ".contains(c))?;
    let open = if order == DateOrder::DayFirst { DAY_FIRST } else { MONTH_FIRST };
    open.iter().chain(&CLEAR).find_map(|pattern| {
        let (day, rest) = parse_day(cell, &pattern.replace('_', &separator.to_string()))?;
        let time = match rest.strip_prefix([' ', 'T', ',']) {
            Some(time) => parse_time(time.trim_start())?,
            None => rest.is_empty().then(Time::midnight)?,
        };
        Some(day.to_datetime(time))
    })
}

/// The date at a cell's start, and the rest of the cell.
fn parse_day<'a>(cell: &'a str, pattern: &str) -> Option<(Date, &'a str)> {
    let (parts, length) = BrokenDownTime::parse_prefix(pattern, cell).ok()?;
    // `%Y` also takes two digits, and 1.2.10 is more likely a version than a date.
    let day = parts.to_date().ok().filter(|day| day.year() >= 1000)?;
    let is_version = pattern.contains(".%y") && length < "01.02.10".len();
    (!is_version).then_some((day, cell.get(length..)?))
}

fn parse_time(text: &str) -> Option<Time> {
    TIMES.iter().find_map(|pattern| Time::strptime(pattern, text).ok())
}
