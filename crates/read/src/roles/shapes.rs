//! What a column looks like, whatever it is called.

use edgecp_table::Values;
use foldhash::HashSet;

use crate::values::{is_blank, numbers::is_number};

fn cells(values: &Values) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    (0..values.len()).map(|row| values.cell(row))
}

pub(super) fn has_number(values: &Values) -> bool {
    cells(values).any(|cell| is_number(&cell))
}

pub(super) fn has_blank(values: &Values) -> bool {
    cells(values).any(|cell| is_blank(&cell))
}

/// Whether some cell is neither a number nor a blank.
pub(super) fn has_word(values: &Values) -> bool {
    let is_typed = matches!(values, Values::Numbers(_) | Values::Integers(_));
    !is_typed && cells(values).any(|cell| !is_blank(&cell) && !is_number(&cell))
}

/// Whether some cell is a number that is not whole.
pub(super) fn has_fraction(values: &Values) -> bool {
    let number = |cell: &str| cell.replace(',', ".").parse::<f64>().ok();
    cells(values).any(|cell| number(&cell).is_some_and(|number| number.fract().abs() > 0.0))
}

/// The greatest size among the numbers that are written plainly.
pub(super) fn greatest_size(values: &Values) -> f64 {
    cells(values).filter_map(|cell| cell.parse().ok()).map(f64::abs).fold(0.0, f64::max)
}

pub(super) fn is_constant(values: &Values) -> bool {
    cells(values).all(|cell| cell == values.cell(0))
}

pub(super) fn differs_in_every_row(values: &Values) -> bool {
    let mut seen = HashSet::default();
    cells(values).all(|cell| seen.insert(cell))
}

/// Whether the cells count up from 0 or 1.
pub(super) fn counts_rows(values: &Values) -> bool {
    (0..2).any(|first| (first..).zip(cells(values)).all(|(n, cell)| cell.parse() == Ok(n as u64)))
}

/// Whether two columns draw on one set of ids: half of those in the one with fewer are in the other.
pub(super) fn share_ids(one: &Values, other: &Values) -> bool {
    let [one, other] = [one, other].map(Values::to_categories);
    let shared = one.names().iter().filter(|id| other.contains(id)).count();
    shared > 0 && 2 * shared >= one.names().len().min(other.names().len())
}
