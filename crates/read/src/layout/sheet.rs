//! The table in a workbook's first sheet.

use edgecp_table::{Place, Places};

use super::sample::{FIRST_LINES, LAST_LINES, Line, Sample};
use super::start;
use crate::document::Document;
use crate::error::Fault;
use crate::formats::delimited::{Separator, is_plain_comment};
use crate::formats::workbook::{self, Cell, SheetRow};
use crate::roles::Purpose;
use crate::{Problem, ReadOptions, limits};

pub(super) fn parse(
    bytes: &[u8],
    purpose: Purpose,
    options: &ReadOptions,
) -> Result<Document, Fault> {
    let sheet = workbook::parse(bytes)?;
    let sample = sample(&sheet, purpose);
    let (start, is_matrix) = start::find(&sample, purpose, options)?;
    let width = start.names.as_ref().map_or(sample.width, Vec::len);
    let rows: Vec<_> = sheet[start.position..].iter().filter(|row| !is_comment(row)).collect();
    let skipped_lines = (sheet.len() - rows.len()).saturating_sub(start.names.is_some().into());

    // In a matrix, a row of holes keeps its place.
    let first_number = rows.first().map_or(0, |row| row.number);
    let numbers: Vec<_> = match rows.last() {
        Some(last) if is_matrix => {
            limits::check_cells(last.number.abs_diff(first_number) as usize, width, bytes.len())?;
            (first_number..=last.number).collect()
        }
        _ => rows.iter().map(|row| row.number).collect(),
    };
    let mut columns = vec![vec![None; numbers.len()]; width];
    for row in rows {
        let place = Place::Row(row.number);
        let out_of_order = |_| Problem::malformed("the sheet's rows are out of order").at(place);
        let position = numbers.binary_search(&row.number).map_err(out_of_order)?;
        for (column, cell) in &row.cells {
            let stray = || Problem::malformed("a cell lies to the right of the table").at(place);
            columns.get_mut(*column).ok_or_else(stray)?[position] = Some(cell);
        }
    }
    let columns = columns.iter().map(|cells| workbook::typed(cells));
    let rows = start.into_rows(columns, Places::Rows(numbers), is_matrix)?;
    let mut document = Document { skipped_lines, ..Document::new("a workbook", rows) };
    document.declared.points_are_decimal = true;
    Ok(document)
}

fn is_comment(row: &SheetRow) -> bool {
    matches!(&row.cells[..], [(0, Cell::Text(text))] if is_plain_comment(text))
}

/// The rows as a spreadsheet would export them, each as wide as the widest.
fn sample(sheet: &[SheetRow], purpose: Purpose) -> Sample {
    let is_sampled = |&(at, _): &(usize, _)| at < FIRST_LINES || at + LAST_LINES >= sheet.len();
    let sampled = || sheet.iter().enumerate().filter(is_sampled);
    let columns = sampled().flat_map(|(_, row)| &row.cells).map(|(column, _)| column + 1);
    let width = columns.max().unwrap_or(1);
    let line = |(at, row): (usize, &SheetRow)| {
        let mut cells = vec![String::new(); width];
        row.cells.iter().for_each(|(column, cell)| cells[*column] = cell.to_text());
        let place = Place::Row(row.number);
        Line { place, span: at..at + 1, cells, is_comment: is_comment(row), is_quoted: false }
    };
    Sample::new(sampled().map(line).collect(), Separator::Byte(b'\t'), purpose)
}
