//! The largest inputs that are read. Each is far above what real files need.

use crate::Problem;

/// The bytes of a file's text, after unpacking.
pub(crate) const TEXT: u64 = 4 << 30;
/// The bytes of a line of delimited text.
pub(crate) const LINE: u64 = 1 << 20;
/// The columns of a table.
pub(crate) const COLUMNS: u64 = 1000;
/// The cells of a table, beyond [`CELLS_PER_BYTE`] for each byte of its file. A cell that a row
/// leaves out takes memory though it takes no text.
pub(crate) const CELLS: u64 = 10_000_000;
pub(crate) const CELLS_PER_BYTE: u64 = 4;
/// The depth of GraphML elements or GML lists.
pub(crate) const NESTING: u64 = 64;
/// The rows, columns or entries that a Matrix Market header declares.
pub(crate) const DECLARED: u64 = 1_000_000_000;

pub(crate) fn check(what: &'static str, count: u64, limit: u64) -> Result<(), Problem> {
    if count <= limit { Ok(()) } else { Err(Problem::PastLimit { what, limit }) }
}
