//! Rows that name their cells, as GraphML's and GML's do.

use std::borrow::Cow;

use edgecp_graph::Kind;
use edgecp_table::{Column, Places, Texts, Values};
use foldhash::HashMap;

use crate::document::{Naming, Rows};
use crate::{Problem, limits};

#[derive(Default)]
pub(super) struct Records<'a> {
    names: Vec<String>,
    /// Each column's value in a row that lacks it.
    pub defaults: Vec<String>,
    /// The columns that cells can name.
    by_name: HashMap<String, usize>,
    cells: Vec<(usize, Cow<'a, str>)>,
    /// Each row's line, and its first cell.
    lines: Vec<u32>,
    starts: Vec<usize>,
}

impl<'a> Records<'a> {
    /// A table whose first columns hold ids. A cell's name does not refer to those.
    pub fn with_ids(ids: &[&str]) -> Self {
        let names: Vec<_> = ids.iter().map(|&id| id.to_owned()).collect();
        Self { defaults: vec![String::new(); names.len()], names, ..Self::default() }
    }

    /// The column of a name, which is added if there is none.
    pub fn column(&mut self, name: &str) -> Result<usize, Problem> {
        if let Some(&column) = self.by_name.get(name) {
            return Ok(column);
        }
        limits::check_columns(self.names.len() + 1)?;
        self.by_name.insert(name.into(), self.names.len());
        self.names.push(name.into());
        self.defaults.push(String::new());
        Ok(self.names.len() - 1)
    }

    pub fn begin_row(&mut self, line: u32) {
        self.lines.push(line);
        self.starts.push(self.cells.len());
    }

    /// Sets a cell of the last row.
    pub fn set(&mut self, column: usize, value: impl Into<Cow<'a, str>>) {
        self.cells.push((column, value.into()));
    }

    /// The table, for a file of `bytes`.
    pub fn into_rows(mut self, bytes: usize) -> Result<Rows, Problem> {
        // A default takes as much memory as another cell for each eight of its bytes.
        let for_defaults: usize = self.defaults.iter().map(|default| default.len() / 8).sum();
        limits::check_cells(self.lines.len(), self.names.len() + for_defaults, bytes)?;
        let mut columns = vec![Texts::default(); self.names.len()];
        let mut row = Vec::new();
        self.starts.push(self.cells.len());
        for &[start, end] in self.starts.array_windows() {
            row.clear();
            row.extend(self.defaults.iter().map(String::as_str));
            for (column, value) in &self.cells[start..end] {
                row[*column] = value;
            }
            for (column, cell) in columns.iter_mut().zip(&row) {
                column.push(cell.trim());
            }
        }
        let named = self.names.into_iter().zip(columns);
        let columns = named.map(|(name, texts)| Column::new(name, Values::Text(texts))).collect();
        Rows::new(columns, Places::Lines(self.lines), Naming::IdsFirst)
    }
}

/// The direction that all edges so far have declared.
#[derive(Default)]
pub(super) struct Direction(pub Option<Kind>);

impl Direction {
    pub fn see(&mut self, edge: Option<Kind>) -> Result<(), Problem> {
        if self.0.zip(edge).is_some_and(|(earlier, edge)| earlier != edge) {
            return Err(Problem::MixedDirections);
        }
        self.0 = self.0.or(edge);
        Ok(())
    }
}

/// Tells the lines of positions in a text that only ever move forwards.
pub(super) struct LineCounter<'a> {
    text: &'a str,
    position: usize,
    line: u32,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, position: 0, line: 1 }
    }

    pub fn line_at(&mut self, position: usize) -> u32 {
        let passed = self.text.as_bytes().get(self.position..position).unwrap_or_default();
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.position += passed.len();
        self.line
    }
}
