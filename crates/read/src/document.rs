//! What every format is brought into: typed tables, and what the file says about them.

use std::sync::Arc;

use edgecp_graph::Kind;
use edgecp_table::{Column, Places, Table, Values};

use crate::error::{Fault, excerpt};
use crate::{Problem, limits};

/// A source's tables, and what it declares.
pub(crate) struct Document {
    /// The format's name, for the summary.
    pub format: String,
    pub rows: Rows,
    /// The nodes, in a format that lists them apart from the edges.
    pub nodes: Option<Rows>,
    pub declared: Declared,
    /// Title and comment lines that were passed over.
    pub skipped_lines: usize,
}

/// What a format's own rules, or a file's header, say about the rows.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Declared {
    pub kind: Option<Kind>,
    /// They are the entries of a square matrix, which is directed unless it is symmetric.
    pub is_square: bool,
    /// A row that repeats another may be meant to add to it.
    pub copies_count: bool,
    /// The weights are counts: a row without one counts once, and repeated rows add up.
    pub has_counts: bool,
    /// A point in a number never stands between thousands.
    pub points_are_decimal: bool,
}

/// A table, where its rows stand, and what its columns' names are worth.
#[derive(Clone)]
pub(crate) struct Rows {
    pub table: Arc<Table>,
    pub places: Places,
    pub naming: Naming,
}

/// Where a table's names come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Naming {
    /// A header.
    Header,
    /// Nowhere: the columns are known by their positions.
    Positions,
    /// The format: the ids come first, and the other columns have names.
    IdsFirst,
}

/// The rows that ask for an answer, with all of their own columns.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AskedRows {
    /// The rows, in the order of their answers.
    pub table: Table,
    /// The positions of the columns of sources and of targets.
    pub ends: [usize; 2],
}

impl Document {
    pub fn new(format: impl Into<String>, rows: Rows) -> Self {
        let declared = Declared::default();
        Self { format: format.into(), rows, nodes: None, declared, skipped_lines: 0 }
    }
}

impl Rows {
    pub fn new(columns: Vec<Column>, places: Places, naming: Naming) -> Result<Self, Problem> {
        limits::check_columns(columns.len())?;
        Ok(Self { table: Table::new(columns)?.into(), places, naming })
    }

    pub fn len(&self) -> usize {
        self.table.row_count()
    }

    pub fn width(&self) -> usize {
        self.table.columns().len()
    }

    pub fn name(&self, column: usize) -> &str {
        &self.table.columns()[column].name
    }

    pub fn values(&self, column: usize) -> &Values {
        &self.table.columns()[column].values
    }

    pub fn names(&self, columns: impl IntoIterator<Item = usize>) -> Vec<String> {
        columns.into_iter().map(|column| self.name(column).into()).collect()
    }

    /// The start of a row, for a message.
    pub fn show(&self, row: usize) -> String {
        let cells: Vec<_> = self.table.columns().iter().map(|c| c.values.cell(row)).collect();
        excerpt(&cells.join(","))
    }

    pub fn fault(&self, row: usize, problem: Problem) -> Fault {
        problem.at(self.places.of(row))
    }
}
