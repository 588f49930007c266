//! A table as CSV in which text stays text, whichever way a spreadsheet splits it.

use std::io::{self, Write};

use edgecp_table::{Table, Values};
use rayon::prelude::*;

/// Cells for one task of the thread pool, and tasks between two writes.
const BLOCK_CELLS: usize = 1 << 13;
const ROUND: usize = 32;

pub(super) fn write(table: &Table, out: &mut impl Write) -> io::Result<()> {
    let mut header = String::new();
    for column in table.columns() {
        push_text(&column.name, &mut header);
        header.push(',');
    }
    end_row(&mut header);
    out.write_all(header.as_bytes())?;

    let block_rows = BLOCK_CELLS.div_ceil(table.columns().len().max(1));
    let starts: Vec<_> = (0..table.row_count()).step_by(block_rows).collect();
    for round in starts.chunks(ROUND) {
        let block = |&start: &usize| rows(table, start..table.row_count().min(start + block_rows));
        let blocks: Vec<_> = round.par_iter().map(block).collect();
        blocks.iter().try_for_each(|block| out.write_all(block.as_bytes()))?;
    }
    Ok(())
}

fn rows(table: &Table, rows: std::ops::Range<usize>) -> String {
    let mut text = String::new();
    for row in rows {
        for column in table.columns() {
            match &column.values {
                Values::Text(_) | Values::Categories(_) => {
                    push_text(&column.values.cell(row), &mut text)
                }
                typed => typed.write_cell(row, &mut text),
            }
            text.push(',');
        }
        end_row(&mut text);
    }
    text
}

/// Puts a line break in the place of the last comma.
fn end_row(text: &mut String) {
    text.pop();
    text.push('\n');
}

fn push_text(cell: &str, text: &mut String) {
    // A spreadsheet may split at semicolons or tabs, and would then run what follows them.
    let needs_quotes =
        cell.bytes().any(|byte| matches!(byte, b',' | b';' | b'\t' | b'"' | b'\n' | b'\r'));
    let guard = if would_run(cell) { "'" } else { "" };
    if needs_quotes {
        text.extend(["\"", guard, &cell.replace('"', "\"\""), "\""]);
    } else {
        text.extend([guard, cell]);
    }
}

/// Whether a spreadsheet would take a cell for a formula. Numbers and handles such as `@ann` are safe.
fn would_run(cell: &str) -> bool {
    let is_number = || cell.replace(',', ".").parse().is_ok_and(f64::is_finite);
    let is_handle = || cell[1..].chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'));
    match cell.chars().next() {
        Some('=' | '\t' | '\r' | '\n') => true,
        Some('+' | '-') => cell.len() > 1 && !is_number(),
        Some('@') => !is_handle(),
        _ => false,
    }
}
