//! The first sheet of an `.xlsx` workbook. A formula gives the value that was saved with it.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx};
use edgecp_table::{DateTime, Texts, Values};

use super::guarded;
use crate::error::excerpt;
use crate::{Problem, limits};

/// Whole numbers below this are exact as floats.
const EXACT: f64 = (1u64 << 53) as f64;

#[derive(Debug, Clone)]
pub(crate) enum Cell {
    Number(f64),
    Date(DateTime),
    Text(String),
}

/// A row that has a value.
pub(crate) struct SheetRow {
    /// Its number in the sheet, from 1.
    pub number: u32,
    /// Its values, each with its position among the used columns.
    pub cells: Vec<(usize, Cell)>,
}

impl Cell {
    fn new(data: &DataRef) -> Option<Self> {
        let text = |text: &str| Some(text.trim()).filter(|text| !text.is_empty()).map(String::from);
        Some(match data {
            DataRef::Empty => return None,
            DataRef::Int(integer) => Self::Number(*integer as f64),
            DataRef::Float(number) => Self::Number(*number),
            DataRef::Bool(flag) => Self::Text(flag.to_string()),
            DataRef::SharedString(cell) => Self::Text(text(cell)?),
            DataRef::String(cell) | DataRef::DateTimeIso(cell) | DataRef::DurationIso(cell) => {
                Self::Text(text(cell)?)
            }
            DataRef::DateTime(serial) => {
                let (year, month, day, hour, minute, second, milli) = serial.to_ymd_hms_milli();
                // A time without a date is on the first day of 1970, as in every format.
                let (year, month, day) = if (0.0..1.0).contains(&serial.as_f64()) {
                    (1970, 1, 1)
                } else {
                    (year, month, day)
                };
                let [month, day, hour, minute, second] =
                    [month, day, hour, minute, second].map(|part| part as i8);
                let nano = i32::from(milli) * 1_000_000;
                match DateTime::new(year as i16, month, day, hour, minute, second, nano) {
                    Ok(date) if serial.is_datetime() => Self::Date(date),
                    _ => Self::Number(serial.as_f64()),
                }
            }
            DataRef::Error(error) => Self::Text(error.to_string()),
        })
    }

    pub fn to_text(&self) -> String {
        match self {
            Self::Number(number) => Values::Numbers(vec![*number]).cell(0).into(),
            Self::Date(date) => Values::Dates(vec![Some(*date)]).cell(0).into(),
            Self::Text(text) => text.clone(),
        }
    }
}

/// Whether a zip archive is a workbook. Its members' names are not packed.
pub(crate) fn is_workbook(archive: &[u8]) -> bool {
    const MEMBER: &[u8] = b"xl/workbook.xml";
    archive.windows(MEMBER.len()).rev().any(|name| name == MEMBER)
}

/// The rows of the first sheet, without the empty columns to their left.
pub(crate) fn parse(bytes: &[u8]) -> Result<Vec<SheetRow>, Problem> {
    let mut rows = guarded("workbook", || read_rows(bytes))?;
    let columns = || rows.iter().flat_map(|row| &row.cells).map(|(column, _)| *column);
    let first = columns().min().ok_or(Problem::Empty)?;
    let width = columns().max().unwrap_or(first) - first + 1;
    limits::check_columns(width)?;
    limits::check_cells(rows.len(), width, bytes.len())?;
    for (column, _) in rows.iter_mut().flat_map(|row| &mut row.cells) {
        *column -= first;
    }
    Ok(rows)
}

/// Goes cell by cell, since calamine's own grid takes memory for every cell between two far ones.
fn read_rows(bytes: &[u8]) -> Result<Vec<SheetRow>, Problem> {
    let damaged = |error: calamine::XlsxError| {
        Problem::Malformed(format!("the workbook is damaged: {}", excerpt(&error.to_string())))
    };
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let first_sheet = workbook.sheet_names().into_iter().next().ok_or(Problem::Empty)?;
    let mut cells = workbook.worksheet_cells_reader(&first_sheet).map_err(damaged)?;
    let mut rows: Vec<SheetRow> = Vec::new();
    let mut count = 0;
    while let Some(found) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        count += 1;
        limits::check_cells(count, 1, bytes.len())?;
        let (row, column) = found.pos;
        let number = row.saturating_add(1);
        if found.formula.is_some() && found.value == DataRef::Empty {
            return Err(Problem::Malformed(format!(
                "a formula in row {number} has no saved value; open the workbook in a spreadsheet and save it"
            )));
        }
        let Some(cell) = Cell::new(&found.value) else {
            continue;
        };
        match rows.last_mut() {
            Some(last) if last.number == number => last.cells.push((column as usize, cell)),
            _ => rows.push(SheetRow { number, cells: vec![(column as usize, cell)] }),
        }
    }
    Ok(rows)
}

/// A column's cells as numbers or dates if all are, and else as text.
pub(crate) fn typed(cells: &[Option<&Cell>]) -> Values {
    let number = |cell: &Option<&Cell>| match cell {
        None => Some(f64::NAN),
        Some(Cell::Number(number)) => Some(*number),
        Some(_) => None,
    };
    let date = |cell: &Option<&Cell>| match cell {
        None => Some(None),
        Some(Cell::Date(date)) => Some(Some(*date)),
        Some(_) => None,
    };
    if let Some(numbers) = cells.iter().map(number).collect::<Option<Vec<_>>>() {
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < EXACT;
        if !numbers.iter().all(|number| number.is_nan() || is_whole(number)) {
            return Values::Numbers(numbers);
        }
        Values::Integers(numbers.iter().map(|n| is_whole(n).then_some(*n as i64)).collect())
    } else if let Some(dates) = cells.iter().map(date).collect() {
        Values::Dates(dates)
    } else {
        let texts = cells.iter().map(|cell| cell.map(Cell::to_text).unwrap_or_default());
        Values::Text(texts.collect::<Texts>())
    }
}
