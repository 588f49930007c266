//! Lines on which the times of a calendar are evenly spaced.

use edgecp_table::{DateTime, date_at, seconds_since_1970};
use jiff::civil::{Date, Time};

pub(super) const DAY: f64 = 86_400.0;
const MEAN_MONTH: f64 = 365.25 / 12.0 * DAY;
/// With another year, a number such as 123405 is hardly a month.
const PACKED_YEARS: std::ops::Range<f64> = 1800.0..2200.0;
/// The last day of any month.
const LAST_DAY: i8 = 31;

/// A way to lay times on a line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Axis {
    /// Numbers as they are.
    Numbers,
    /// Dates by their seconds.
    Seconds,
    /// Dates that are all on one day of their months, which count as equally long.
    Months { day: i8, time: Time },
    /// Numbers such as 202011.
    PackedMonths,
    /// Numbers such as 20201126.
    PackedDays,
}

impl Axis {
    /// The axis for some distinct times.
    pub fn of(times: &[f64], are_dates: bool) -> Self {
        let holds_all = |axis: &Self| times.iter().all(|&time| axis.holds(time));
        if !are_dates {
            return [Self::PackedMonths, Self::PackedDays]
                .into_iter()
                .find(holds_all)
                .unwrap_or(Self::Numbers);
        }
        let last = times.last().copied().and_then(date_at).unwrap_or_default();
        let months = [LAST_DAY, last.day()].map(|day| Self::Months { day, time: last.time() });
        let are_apart = times.array_windows().all(|[earlier, later]| later - earlier > DAY);
        months.into_iter().filter(|_| are_apart).find(holds_all).unwrap_or(Self::Seconds)
    }

    fn holds(self, time: f64) -> bool {
        match self {
            Self::Numbers | Self::Seconds => true,
            Self::Months { day, .. } => {
                date_at(time).is_some_and(|date| date.day() == day.min(date.days_in_month()))
            }
            Self::PackedMonths => unpack(100.0 * time + 1.0).is_some() && time.fract() == 0.0,
            Self::PackedDays => unpack(time).is_some(),
        }
    }

    /// A time's place on the line, or NaN if the calendar has no such time.
    pub fn place(self, time: f64) -> f64 {
        let place = match self {
            Self::Numbers | Self::Seconds => Some(time),
            Self::Months { .. } => date_at(time).map(|date| {
                let month = month_number(date.date());
                month + (time - self.time(month)) / MEAN_MONTH
            }),
            Self::PackedMonths => unpack(100.0 * time + 1.0).map(month_number),
            Self::PackedDays => unpack(time).map(|date| seconds_since_1970(date.into())),
        };
        place.unwrap_or(f64::NAN)
    }

    /// The time at a place, or NaN if the calendar ends before it. An axis of months or days has no others.
    pub fn time(self, place: f64) -> f64 {
        let time = match self {
            Self::Numbers => Some(place),
            Self::Seconds => date_at(place).map(seconds_since_1970),
            Self::Months { day, time } => first_day(place).and_then(|first| {
                let date = first.with().day(day.min(first.days_in_month())).build().ok()?;
                Some(seconds_since_1970(DateTime::from_parts(date, time)))
            }),
            Self::PackedMonths => first_day(place).map(|first| (pack(first) / 100.0).floor()),
            Self::PackedDays => date_at(place).map(|date| pack(date.date())),
        };
        time.unwrap_or(f64::NAN)
    }

    /// The seconds in one unit of the line, if it is a calendar's.
    pub fn seconds(self) -> Option<f64> {
        match self {
            Self::Numbers => None,
            Self::Seconds | Self::PackedDays => Some(1.0),
            Self::Months { .. } | Self::PackedMonths => Some(MEAN_MONTH),
        }
    }

    /// The least distance between two times that can be written.
    pub fn finest(self) -> f64 {
        match self {
            Self::Numbers | Self::Seconds => 0.0,
            Self::Months { .. } | Self::PackedMonths => 1.0,
            Self::PackedDays => DAY,
        }
    }
}

/// The months since the start of the year 0.
fn month_number(date: Date) -> f64 {
    12.0 * f64::from(date.year()) + f64::from(date.month() - 1)
}

fn first_day(month_number: f64) -> Option<Date> {
    let month = month_number.round();
    Date::new(month.div_euclid(12.0) as i16, month.rem_euclid(12.0) as i8 + 1, 1).ok()
}

fn pack(date: Date) -> f64 {
    1e4 * f64::from(date.year()) + 100.0 * f64::from(date.month()) + f64::from(date.day())
}

fn unpack(number: f64) -> Option<Date> {
    let year =
        Some(number / 1e4).filter(|year| PACKED_YEARS.contains(year) && number.fract() == 0.0)?;
    Date::new(year as i16, (number / 100.0 % 100.0) as i8, (number % 100.0) as i8).ok()
}
