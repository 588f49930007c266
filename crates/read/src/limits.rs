//! The largest inputs that are read. Each is far above what real files need.

use crate::Problem;

/// The bytes of a file, after unpacking.
pub(crate) const BYTES: u64 = 4 << 30;
/// The bytes of a line of delimited text: 80 for each of the most columns.
pub(crate) const LINE: u64 = 8 << 20;
/// The columns of a table.
pub(crate) const COLUMNS: u64 = 100_000;
/// The depth of GraphML elements or GML lists.
pub(crate) const NESTING: u64 = 64;
/// The rows, columns or entries that a Matrix Market header declares, and Parquet's cells.
pub(crate) const DECLARED: u64 = 1_000_000_000;

/// The cells of a table, beyond [`CELLS_PER_BYTE`] for each byte of its text.
const CELLS: u64 = 10_000_000;
const CELLS_PER_BYTE: u64 = 4;

pub(crate) fn check(what: &'static str, count: u64, limit: u64) -> Result<(), Problem> {
    if count <= limit { Ok(()) } else { Err(Problem::PastLimit { what, limit }) }
}

pub(crate) fn check_columns(count: usize) -> Result<(), Problem> {
    check("columns", count as u64, COLUMNS)
}

/// Refuses a table that would take far more memory than its file of `bytes` does. A cell that a row
/// leaves out takes memory though it takes no text.
pub(crate) fn check_cells(rows: usize, columns: usize, bytes: usize) -> Result<(), Problem> {
    let cells = (rows as u64).saturating_mul(columns as u64);
    check("cells for a file of this size", cells, CELLS + CELLS_PER_BYTE * bytes as u64)
}

/// The bytes that reading takes for a row at least, beside its cells.
const BYTES_FOR_A_ROW: u64 = 60;

/// Checks that there is memory for so many rows, whose cells take so many bytes.
pub(crate) fn check_memory(rows: u64, cell_bytes: u64) -> Result<(), Problem> {
    Ok(crate::OutOfMemory::unless_free(
        rows.saturating_mul(BYTES_FOR_A_ROW).saturating_add(cell_bytes),
    )?)
}
