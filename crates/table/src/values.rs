//! The values of one column.

use std::borrow::Cow;
use std::fmt::Write;

use jiff::civil::DateTime;

use crate::{Categories, Texts, dates};

/// Numbers of these sizes are written without an exponent.
const PLAIN: std::ops::Range<f64> = 1e-5..1e16;

/// A value or a gap for each row.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Values {
    /// Text as it was written, which may spell numbers or dates. An empty text is a gap.
    Text(Texts),
    /// Text that is known to name categories, even where it looks like numbers.
    Categories(Categories),
    /// Whole numbers, which are exact however large they are.
    Integers(Vec<Option<i64>>),
    /// Numbers. NaN is a gap.
    Numbers(Vec<f64>),
    /// `true` and `false`.
    Flags(Vec<Option<bool>>),
    /// Dates with their times. One that came with a time zone is in UTC.
    Dates(Vec<Option<DateTime>>),
}

impl Values {
    /// The number of rows.
    pub fn len(&self) -> usize {
        match self {
            Self::Text(texts) => texts.len(),
            Self::Categories(categories) => categories.codes().len(),
            Self::Integers(integers) => integers.len(),
            Self::Numbers(numbers) => numbers.len(),
            Self::Flags(flags) => flags.len(),
            Self::Dates(dates) => dates.len(),
        }
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The numbers, if that is what the values are.
    pub fn as_numbers(&self) -> Option<&[f64]> {
        if let Self::Numbers(numbers) = self { Some(numbers) } else { None }
    }

    /// The whole numbers, if that is what the values are.
    pub fn as_integers(&self) -> Option<&[Option<i64>]> {
        if let Self::Integers(integers) = self { Some(integers) } else { None }
    }

    /// Whether a row has no value.
    pub fn is_gap(&self, row: usize) -> bool {
        match self {
            Self::Text(texts) => texts.get(row).is_empty(),
            Self::Categories(categories) => categories.get(row).is_empty(),
            Self::Integers(integers) => integers.get(row).is_none_or(Option::is_none),
            Self::Numbers(numbers) => numbers.get(row).is_none_or(|number| number.is_nan()),
            Self::Flags(flags) => flags.get(row).is_none_or(Option::is_none),
            Self::Dates(dates) => dates.get(row).is_none_or(Option::is_none),
        }
    }

    /// A row's value as text that reads back to the same value. A gap is empty.
    pub fn cell(&self, row: usize) -> Cow<'_, str> {
        match self {
            Self::Text(texts) => texts.get(row).into(),
            Self::Categories(categories) => categories.get(row).into(),
            _ => {
                let mut cell = String::new();
                self.write_cell(row, &mut cell);
                cell.into()
            }
        }
    }

    /// Appends a row's [`cell`](Self::cell) to a text.
    pub fn write_cell(&self, row: usize, text: &mut String) {
        if self.is_gap(row) {
            return;
        }
        let written = match self {
            Self::Text(texts) => text.write_str(texts.get(row)),
            Self::Categories(categories) => text.write_str(categories.get(row)),
            Self::Integers(integers) => {
                text.write_str(itoa::Buffer::new().format(integers[row].unwrap_or_default()))
            }
            Self::Numbers(numbers) if numbers[row] == 0.0 => text.write_str("0"),
            Self::Numbers(numbers) if PLAIN.contains(&numbers[row].abs()) => {
                write!(text, "{}", numbers[row])
            }
            Self::Numbers(numbers) => write!(text, "{:e}", numbers[row]),
            Self::Flags(flags) => write!(text, "{}", flags[row].unwrap_or_default()),
            Self::Dates(dates) => text.write_str(&dates[row].map(dates::iso).unwrap_or_default()),
        };
        // Writing to a string cannot fail.
        written.ok();
    }

    /// Each row's [`cell`](Self::cell).
    pub fn to_texts(&self) -> Cow<'_, Texts> {
        match self {
            Self::Text(texts) => Cow::Borrowed(texts),
            _ => {
                let mut texts = Texts::default();
                let mut cell = String::new();
                for row in 0..self.len() {
                    cell.clear();
                    self.write_cell(row, &mut cell);
                    texts.push(&cell);
                }
                Cow::Owned(texts)
            }
        }
    }

    /// The rows as categories, named by their [`cell`](Self::cell)s.
    pub fn to_categories(&self) -> Categories {
        let at_once = match self {
            Self::Categories(categories) => Some(categories.clone()),
            Self::Integers(integers) => Categories::of_close_integers(integers),
            _ => None,
        };
        at_once.unwrap_or_else(|| Categories::of(&self.to_texts()))
    }

    /// The values of the given rows. A row past the last gives a gap.
    pub fn select(&self, rows: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], rows: &[usize], gap: T) -> Vec<T> {
            rows.iter().map(|&row| values.get(row).copied().unwrap_or(gap)).collect()
        }
        match self {
            Self::Text(texts) => Self::Text(rows.iter().map(|&row| texts.get(row)).collect()),
            Self::Categories(categories) => {
                let codes = pick(categories.codes(), rows, Categories::GAP);
                Self::Categories(Categories::from_codes(categories.names(), codes))
            }
            Self::Integers(integers) => Self::Integers(pick(integers, rows, None)),
            Self::Numbers(numbers) => Self::Numbers(pick(numbers, rows, f64::NAN)),
            Self::Flags(flags) => Self::Flags(pick(flags, rows, None)),
            Self::Dates(dates) => Self::Dates(pick(dates, rows, None)),
        }
    }

    /// The rows of all parts in turn. Parts of different types become text.
    pub fn concat(parts: Vec<Self>) -> Self {
        let are_categories = parts.iter().all(|part| matches!(part, Self::Categories(_)));
        let is_single = parts.len() == 1;
        let joined = parts.into_iter().reduce(Self::followed_by);
        let joined = joined.unwrap_or(Self::Text(Texts::default()));
        if are_categories && !is_single { Self::Categories(joined.to_categories()) } else { joined }
    }

    fn followed_by(mut self, next: Self) -> Self {
        match (&mut self, &next) {
            (Self::Integers(own), Self::Integers(more)) => own.extend(more),
            (Self::Numbers(own), Self::Numbers(more)) => own.extend(more),
            (Self::Flags(own), Self::Flags(more)) => own.extend(more),
            (Self::Dates(own), Self::Dates(more)) => own.extend(more),
            (Self::Text(own), _) => own.append(&next.to_texts()),
            _ => return Self::Text(self.to_texts().into_owned()).followed_by(next),
        }
        self
    }
}

/// Values are equal if they have one type and the same cells, so a gap equals a gap.
impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && self.to_texts() == other.to_texts()
    }
}

impl Eq for Values {}
