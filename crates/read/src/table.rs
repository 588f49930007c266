//! The one shape that every format is brought into.

use std::borrow::Cow;
use std::ops::ControlFlow;

use crate::error::{Fault, excerpt};
use crate::formats::Delimited;
use crate::{Problem, limits, names};

/// The rows that are looked at to find out what the columns are.
pub(crate) const SAMPLE: usize = 200;

/// Named columns, and rows that can be gone through more than once.
pub(crate) struct Table<'a> {
    pub names: Vec<String>,
    pub layout: Layout,
    pub rows: Rows<'a>,
}

/// How the columns' roles are known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// By the names in a header.
    Header,
    /// By position: source, target, weight.
    Positional,
    /// The ids come first, and the other columns have names.
    IdsFirst,
}

pub(crate) enum Rows<'a> {
    Delimited(Delimited<'a>),
    Records(Records<'a>),
}

/// Rows that name their cells, as GraphML's and GML's do.
#[derive(Default)]
pub(crate) struct Records<'a> {
    /// Each column's name, and its value in a row that lacks it.
    pub columns: Vec<(String, String)>,
    cells: Vec<(usize, Cow<'a, str>)>,
    /// Each row's line, and its first cell.
    rows: Vec<(u32, usize)>,
}

/// One row's trimmed cells.
pub(crate) enum Row<'a> {
    Record(&'a csv::StringRecord),
    Cells(&'a [&'a str]),
}

impl<'a> Row<'a> {
    /// A cell, which is empty past the row's end.
    #[inline]
    pub fn cell(&self, column: usize) -> &'a str {
        let raw = match self {
            Self::Record(record) => record.get(column),
            Self::Cells(cells) => cells.get(column).copied(),
        };
        match raw.unwrap_or("") {
            raw if raw.bytes().next().is_some_and(|first| first.is_ascii_alphanumeric())
                && raw.bytes().next_back().is_some_and(|last| last.is_ascii_alphanumeric()) =>
            {
                raw
            }
            // After a space, a CSV reader takes quotes for part of the value.
            raw if raw.starts_with(' ') => {
                let cell = raw.trim();
                cell.strip_prefix('"')
                    .and_then(|rest| rest.strip_suffix('"'))
                    .unwrap_or(cell)
                    .trim()
            }
            raw => raw.trim(),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Record(record) => record.len(),
            Self::Cells(cells) => cells.len(),
        }
    }

    pub fn to_vec(&self) -> Vec<String> {
        (0..self.len()).map(|column| self.cell(column).to_owned()).collect()
    }
}

impl<'a> Records<'a> {
    /// A table whose first columns hold ids.
    pub fn with_ids(ids: &[&str]) -> Self {
        Self {
            columns: ids.iter().map(|&id| (id.into(), String::new())).collect(),
            ..Self::default()
        }
    }

    /// The column of a name, from the column `first` on. It is added if there is none.
    pub fn column(&mut self, name: &str, first: usize) -> Result<usize, Problem> {
        if let Some(at) = self.columns[first..].iter().position(|(own, _)| own == name) {
            return Ok(first + at);
        }
        self.columns.push((name.into(), String::new()));
        limits::check("columns", self.columns.len() as u64, limits::COLUMNS)?;
        Ok(self.columns.len() - 1)
    }

    pub fn begin_row(&mut self, line: u32) {
        self.rows.push((line, self.cells.len()));
    }

    /// Sets a cell of the last row.
    pub fn set(&mut self, column: usize, value: impl Into<Cow<'a, str>>) {
        self.cells.push((column, value.into()));
    }

    pub fn into_table(self) -> Table<'a> {
        let names = self.columns.iter().map(|(name, _)| name.clone()).collect();
        Table { names, layout: Layout::IdsFirst, rows: Rows::Records(self) }
    }
}

impl Table<'_> {
    /// Calls `visit` with each row and its line until it says to stop. Returns the number of
    /// comment lines that were passed over.
    pub fn scan(
        &self,
        mut visit: impl FnMut(u32, &Row) -> Result<ControlFlow<()>, Problem>,
    ) -> Result<usize, Fault> {
        let records = match &self.rows {
            Rows::Delimited(text) => return text.scan(self.names.len(), visit),
            Rows::Records(records) => records,
        };
        let mut cells = Vec::new();
        for (index, &(line, start)) in records.rows.iter().enumerate() {
            let end = records.rows.get(index + 1).map_or(records.cells.len(), |&(_, next)| next);
            cells.clear();
            cells.extend(records.columns.iter().map(|(_, default)| default.as_str()));
            records.cells[start..end].iter().for_each(|(column, value)| cells[*column] = value);
            if visit(line, &Row::Cells(&cells)).map_err(|problem| problem.on_line(line))?.is_break()
            {
                break;
            }
        }
        Ok(0)
    }

    /// Like [`scan`](Self::scan), to the end.
    pub fn for_each(
        &self,
        mut visit: impl FnMut(u32, &Row) -> Result<(), Problem>,
    ) -> Result<usize, Fault> {
        self.scan(|line, row| visit(line, row).map(ControlFlow::Continue))
    }

    /// A row's cell in a column of ids.
    #[inline]
    pub fn id<'r>(&self, row: &Row<'r>, column: usize) -> Result<&'r str, Problem> {
        match row.cell(column) {
            "" => Err(Problem::NoId {
                column: self.names[column].clone(),
                row: excerpt(&row.to_vec().join(",")),
            }),
            id => Ok(id),
        }
    }

    /// The column that a user named or numbered.
    pub fn column(&self, given: &str) -> Result<usize, Problem> {
        let exact = self.names.iter().position(|name| name == given);
        let named = || self.names.iter().position(|name| names::matches(given, name));
        let numbered =
            || given.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < self.names.len());
        let missing = || Problem::NoColumn { name: given.into(), columns: self.names.clone() };
        exact.or_else(named).or_else(numbered).ok_or_else(missing)
    }

    pub fn names_of(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.names[column].clone()).collect()
    }

    /// A column's first cells.
    pub fn sample(&self, column: usize) -> Vec<String> {
        let mut cells = Vec::new();
        let keep = |_, row: &Row| {
            cells.push(row.cell(column).to_owned());
            Ok(if cells.len() < SAMPLE {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        };
        // A faulty row is reported when the table is read.
        self.scan(keep).ok();
        cells
    }

    /// Refuses a table that would take far more memory than its file of `bytes` does.
    pub fn check_cells(&self, bytes: usize) -> Result<(), Problem> {
        let (rows, defaults) = match &self.rows {
            // A row takes two bytes or more, so a narrow table needs no counting.
            Rows::Delimited(_) if self.names.len() as u64 <= 2 * limits::CELLS_PER_BYTE => (0, 0),
            Rows::Delimited(text) => (text.row_count(), 0),
            Rows::Records(records) => {
                let defaults = records.columns.iter().map(|(_, text)| text.len() / 8);
                (records.rows.len(), defaults.sum())
            }
        };
        let cells = (rows as u64).saturating_mul((self.names.len() + defaults) as u64);
        let limit = limits::CELLS + limits::CELLS_PER_BYTE * bytes as u64;
        limits::check("cells for a file of this size", cells, limit)
    }

    /// Whether any cell can hold a comma.
    pub fn may_hold_commas(&self) -> bool {
        match &self.rows {
            Rows::Delimited(text) => text.may_hold_commas(),
            Rows::Records(_) => true,
        }
    }
}
