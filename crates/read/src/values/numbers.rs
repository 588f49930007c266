//! Numbers as people write them.

use edgecp_table::{Texts, Values};
use rayon::prelude::*;

use super::{BadCell, Spelling, is_blank};
use crate::error::excerpt;
use crate::{Decimal, Problem};

/// Cells for one task of the thread pool.
const BLOCK: usize = 1 << 14;

/// Why a column is not one of numbers.
pub(crate) enum NotNumbers {
    /// The cell in this row is none.
    Cell(usize),
    /// All are, but the cell in this row reads differently with each decimal mark.
    Ambiguous(usize),
}

impl NotNumbers {
    /// The problem, where `stray` words that of a cell that is no number.
    pub fn explain(self, values: &Values, stray: impl FnOnce(String) -> Problem) -> BadCell {
        match self {
            Self::Cell(row) => (row, stray(excerpt(&values.cell(row)))),
            Self::Ambiguous(row) => (row, Problem::AmbiguousNumber(excerpt(&values.cell(row)))),
        }
    }
}

/// Whether a cell is a finite number with either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    [Decimal::Point, Decimal::Comma].iter().any(|mark| mark.parse(cell).is_some_and(f64::is_finite))
}

/// Whether a cell is no column's name, but a number or an attempt at one: `NA`, `inf`, `12kg`, `-`.
pub(crate) fn is_value(cell: &str) -> bool {
    let start = cell.trim_start_matches(['-', '+', '−', '.', '<', '>', '~', '(', '$', '€', '£']);
    let starts_as_number = start.chars().next().is_none_or(char::is_numeric);
    let is_spreadsheet_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    let is_word = ["inf", "infinity", "none"].iter().any(|word| start.eq_ignore_ascii_case(word));
    !cell.is_empty() && (starts_as_number || is_blank(cell) || is_spreadsheet_error || is_word)
}

impl Spelling<'_> {
    /// A column's numbers, with NaN for a blank. They may be infinite.
    pub fn numbers(&self, values: &Values) -> Result<Vec<f64>, NotNumbers> {
        let mut numbers = match values {
            Values::Numbers(numbers) => numbers.clone(),
            Values::Integers(integers) => {
                integers.iter().map(|integer| integer.map_or(f64::NAN, |n| n as f64)).collect()
            }
            _ => self.parse_all(&values.to_texts())?,
        };
        // A code for a blank, such as -999, is one however it is written.
        for code in self.blanks.iter().filter_map(|blank| blank.trim().parse::<f64>().ok()) {
            numbers.iter_mut().filter(|number| **number == code).for_each(|n| *n = f64::NAN);
        }
        Ok(numbers)
    }

    /// A column's weights, which are finite or blank.
    pub fn weights(&self, values: &Values) -> Result<Vec<f64>, BadCell> {
        let finite = |numbers: Vec<f64>| match numbers.iter().position(|n| n.is_infinite()) {
            Some(row) => Err(NotNumbers::Cell(row)),
            None => Ok(numbers),
        };
        self.numbers(values).and_then(finite).map_err(|why| why.explain(values, Problem::BadWeight))
    }

    fn parse_all(&self, cells: &Texts) -> Result<Vec<f64>, NotNumbers> {
        let found_mark = self.decimal.map_or_else(|| self.decimal_mark(cells), Ok);
        let mark = found_mark.unwrap_or(Decimal::Point);
        let mut numbers = vec![f64::NAN; cells.len()];
        let parse_block = |(block, numbers): (usize, &mut [f64])| {
            for (row, number) in (block * BLOCK..).zip(numbers) {
                let cell = cells.get(row).trim_ascii();
                match mark.parse(cell) {
                    Some(parsed) => *number = parsed,
                    None if self.is_blank(cell) => {}
                    None => return Some(row),
                }
            }
            None
        };
        match (numbers.par_chunks_mut(BLOCK).enumerate().find_map_first(parse_block), found_mark) {
            (Some(row), _) => Err(NotNumbers::Cell(row)),
            (None, Err(row)) => Err(NotNumbers::Ambiguous(row)),
            (None, Ok(_)) => Ok(numbers),
        }
    }

    /// The first cell that can be read with one mark only decides. Failing that, this gives the row
    /// of a cell that leaves real doubt.
    fn decimal_mark(&self, cells: &Texts) -> Result<Decimal, usize> {
        if !cells.any_contains(',') && !cells.any_contains('.') {
            return Ok(Decimal::Point);
        }
        let marked = || cells.iter().enumerate().filter(|(_, cell)| cell.contains([',', '.']));
        for (_, cell) in marked() {
            match (Decimal::Point.parse(cell), Decimal::Comma.parse(cell)) {
                (Some(_), None) => return Ok(Decimal::Point),
                (None, Some(_)) => return Ok(Decimal::Comma),
                _ => {}
            }
        }
        let open = || marked().filter(|(_, cell)| is_number(cell));
        let with_comma = open().find(|(_, cell)| cell.contains(','));
        let with_point = || open().next().filter(|_| self.points_may_group(cells));
        with_comma.or_else(with_point).map_or(Ok(Decimal::Point), |(row, _)| Err(row))
    }

    /// Whether cells such as `1.140` may be thousands. Whoever writes three decimals writes them
    /// always, so the sign is a whole number beside them. Where none has its point, the answers
    /// would be right in either reading.
    fn points_may_group(&self, cells: &Texts) -> bool {
        let wholes = || cells.iter().filter_map(|cell| cell.parse::<i64>().ok());
        let keeps_zeros = cells.iter().any(|cell| cell.contains('.') && cell.ends_with('0'));
        // A short column may hold just 2 and 1.125, and mean them.
        let least_telling = if keeps_zeros { 1 } else { 10 };
        !self.points_are_decimal && wholes().any(|whole| whole.unsigned_abs() >= least_telling)
    }
}

impl Decimal {
    /// The number in a cell, which may be infinite or NaN.
    #[inline]
    pub(crate) fn parse(self, cell: &str) -> Option<f64> {
        if cell.is_empty() {
            return None;
        }
        let plain = if self == Self::Point { cell.parse().ok() } else { None };
        plain.or_else(|| self.parse_grouped(cell))
    }

    fn parse_grouped(self, cell: &str) -> Option<f64> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (whole, decimals) = cell.split_once(mark).unwrap_or((cell, ""));
        let groups: Vec<_> = whole.split([other, ' ', '\u{A0}', '\u{202F}', '\'']).collect();
        let lead = groups[0].trim_start_matches(['-', '+', '−']);
        let is_lead = (1..=3).contains(&lead.len()) && !lead.starts_with('0');
        let is_group = |group: &&str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
        if groups.len() > 1 && !(is_lead && groups[1..].iter().all(is_group)) {
            return None;
        }
        let point = if decimals.is_empty() { "" } else { "." };
        format!("{}{point}{decimals}", groups.concat().replace('−', "-")).parse().ok()
    }
}
