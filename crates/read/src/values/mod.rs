//! What a column's cells spell: ids, numbers, dates or categories.

pub(crate) mod attributes;
mod dates;
pub(crate) mod ids;
pub(crate) mod numbers;

use crate::{DateOrder, Decimal, Problem, ReadOptions};

const BLANKS: [&str; 7] = ["", "na", "nan", "null", "?", "n/a", "#n/a"];

/// A problem in a cell, with the cell's row.
pub(crate) type BadCell = (usize, Problem);

/// Whether a cell is one of the usual ways to write a blank.
pub(crate) fn is_blank(cell: &str) -> bool {
    BLANKS.iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// How one file writes its values, as far as the user or its format says.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Spelling<'a> {
    blanks: &'a [String],
    decimal: Option<Decimal>,
    date_order: Option<DateOrder>,
    points_are_decimal: bool,
}

impl<'a> Spelling<'a> {
    pub fn new(options: &'a ReadOptions, points_are_decimal: bool) -> Self {
        let ReadOptions { na, decimal, date_order, .. } = options;
        Self { blanks: na, decimal: *decimal, date_order: *date_order, points_are_decimal }
    }

    pub fn is_blank(&self, cell: &str) -> bool {
        is_blank(cell) || self.blanks.iter().any(|blank| cell.eq_ignore_ascii_case(blank.trim()))
    }
}
