//! Lines on which the times of a calendar are evenly spaced.

use edgecp_table::{DateTime, date_at, seconds_since_1970};
use jiff::civil::{Date, ISOWeekDate, Time, Weekday};

pub(super) const DAY: f64 = 86_400.0;
const HOUR: f64 = 3600.0;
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
    /// Numbers such as 2020112623.
    PackedHours,
    /// Numbers such as 202053, for ISO weeks.
    PackedWeeks,
    /// Numbers such as 20204.
    PackedQuarters,
}

impl Axis {
    /// The axis for some distinct times.
    pub fn of(times: &[f64], are_dates: bool) -> Self {
        let holds_all = |axis: &Self| times.iter().all(|&time| axis.holds(time));
        if !are_dates {
            return [
                Self::PackedMonths,
                Self::PackedDays,
                Self::PackedHours,
                Self::PackedWeeks,
                Self::PackedQuarters,
            ]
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
            _ => self.place(time).is_finite() && time.fract() == 0.0,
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
            Self::PackedHours => {
                let date = unpack((time / 100.0).floor()).filter(|_| time % 100.0 < 24.0);
                date.map(|date| seconds_since_1970(date.into()) + HOUR * (time % 100.0))
            }
            Self::PackedWeeks => {
                let week =
                    |year| ISOWeekDate::new(year, (time % 100.0) as i8, Weekday::Monday).ok();
                year_of(time / 100.0)
                    .and_then(week)
                    .map(|week| seconds_since_1970(week.date().into()))
            }
            Self::PackedQuarters => {
                let year = year_of(time / 10.0).filter(|_| (1.0..5.0).contains(&(time % 10.0)));
                year.map(|year| 4.0 * f64::from(year) + time % 10.0 - 1.0)
            }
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
            Self::PackedHours => {
                date_at(place).map(|date| 100.0 * pack(date.date()) + f64::from(date.hour()))
            }
            Self::PackedWeeks => date_at(place).map(|date| {
                let week = date.date().iso_week_date();
                100.0 * f64::from(week.year()) + f64::from(week.week())
            }),
            Self::PackedQuarters => {
                Some(10.0 * place.div_euclid(4.0) + place.rem_euclid(4.0).floor() + 1.0)
            }
        };
        time.unwrap_or(f64::NAN)
    }

    /// The seconds in one unit of the line, if it is a calendar's.
    pub fn seconds(self) -> Option<f64> {
        match self {
            Self::Numbers => None,
            Self::Seconds | Self::PackedDays | Self::PackedHours | Self::PackedWeeks => Some(1.0),
            Self::PackedQuarters => Some(3.0 * MEAN_MONTH),
            Self::Months { .. } | Self::PackedMonths => Some(MEAN_MONTH),
        }
    }

    /// The least distance between two times that can be written.
    pub fn finest(self) -> f64 {
        match self {
            Self::Numbers | Self::Seconds => 0.0,
            Self::Months { .. } | Self::PackedMonths | Self::PackedQuarters => 1.0,
            Self::PackedHours => HOUR,
            Self::PackedWeeks => 7.0 * DAY,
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
    let year = year_of(number / 1e4).filter(|_| number.fract() == 0.0)?;
    Date::new(year, (number / 100.0 % 100.0) as i8, (number % 100.0) as i8).ok()
}

/// The whole part of a number, if that is a likely year.
fn year_of(number: f64) -> Option<i16> {
    PACKED_YEARS.contains(&number).then_some(number as i16)
}
