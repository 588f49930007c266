//! Where a table's rows stand in their source, for messages.

use std::fmt;

/// Where one row stands, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A line of a text.
    Line(u32),
    /// A row of a sheet, or of a table that has no lines.
    Row(u32),
}

impl Place {
    /// The line's or the row's number.
    pub fn number(self) -> u32 {
        let (Self::Line(number) | Self::Row(number)) = self;
        number
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Row(number) => write!(f, "row {number}"),
        }
    }
}

/// Where each row of a table stands.
#[derive(Debug, Clone, Default)]
pub enum Places {
    /// The rows are numbered in order.
    #[default]
    InOrder,
    /// The line of each row.
    Lines(Vec<u32>),
    /// The sheet's row of each row.
    Rows(Vec<u32>),
}

impl Places {
    /// The place of the row at a position.
    pub fn of(&self, row: usize) -> Place {
        let number = |numbers: &[u32]| numbers.get(row).copied().unwrap_or(row as u32 + 1);
        match self {
            Self::InOrder => Place::Row(number(&[])),
            Self::Lines(lines) => Place::Line(number(lines)),
            Self::Rows(rows) => Place::Row(number(rows)),
        }
    }

    /// The places of the given rows.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let numbers = rows.into_iter().map(|row| self.of(row).number()).collect();
        if matches!(self, Self::Lines(_)) { Self::Lines(numbers) } else { Self::Rows(numbers) }
    }
}
