//! One time, as the user wrote it.

use std::fmt;

use edgecp_table::{DateTime, Values};

/// A number or a date.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Time {
    /// A number, such as a year.
    Number(f64),
    /// A date with its time of day.
    Date(DateTime),
}

impl Time {
    /// Times as a column: of dates, of integers if all are whole, and else of numbers.
    pub fn column(times: impl Iterator<Item = Option<Self>> + Clone) -> Values {
        let date = |time| if let Some(Self::Date(date)) = time { Some(date) } else { None };
        if times.clone().any(|time| date(time).is_some()) {
            return Values::Dates(times.map(date).collect());
        }
        let number = |time| if let Some(Self::Number(number)) = time { number } else { f64::NAN };
        let numbers: Vec<_> = times.map(number).collect();
        let as_integer =
            |&number: &f64| (number == number as i64 as f64).then_some(Some(number as i64));
        numbers
            .iter()
            .map(as_integer)
            .collect::<Option<_>>()
            .map_or(Values::Numbers(numbers), Values::Integers)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Self::column([Some(*self)].into_iter()).cell(0))
    }
}
