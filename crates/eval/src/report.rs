//! What a report holds, apart from how it is rendered.

use crate::plot::Plot;

/// A page of text, tables and plots. All text in it stays text when it is rendered.
#[derive(Debug, Clone)]
pub struct Report {
    /// The title.
    pub title: String,
    /// The content, in order.
    pub blocks: Vec<Block>,
}

/// One part of a [`Report`].
#[derive(Debug, Clone)]
pub enum Block {
    /// The start of a section.
    Heading(String),
    /// A paragraph.
    Text(String),
    /// A claim, the verdict on it, and the findings behind that.
    Verdict {
        /// What was claimed.
        claim: String,
        /// The verdict in a few words.
        verdict: Cell,
        /// What was measured.
        findings: Vec<String>,
    },
    /// A table.
    Table(Table),
    /// Plots side by side.
    Figures(Vec<Plot>),
}

/// Rows of cells under a head.
#[derive(Debug, Clone)]
pub struct Table {
    pub(crate) head: Vec<String>,
    pub(crate) labels: usize,
    pub(crate) rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table whose first `labels` columns are text, and the others figures.
    pub fn new(
        head: impl IntoIterator<Item = impl Into<String>>,
        labels: usize,
        rows: Vec<Vec<Cell>>,
    ) -> Self {
        Self { head: head.into_iter().map(Into::into).collect(), labels, rows }
    }
}

/// What is notable about a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// The best of its kind, or a claim that holds.
    Good,
    /// A claim that holds in part.
    Mixed,
    /// A failure.
    Bad,
}

/// One cell of a [`Table`].
#[derive(Debug, Clone, Default)]
pub struct Cell {
    pub(crate) text: String,
    pub(crate) aside: Option<String>,
    pub(crate) mark: Option<Mark>,
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Cell {
    /// The cell's text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The same cell with a second figure to compare it with.
    pub fn beside(self, aside: Option<String>) -> Self {
        Self { aside, ..self }
    }

    /// The same cell, with a mark if it `applies`.
    pub fn marked(self, mark: Mark, applies: bool) -> Self {
        Self { mark: applies.then_some(mark).or(self.mark), ..self }
    }
}

/// A share as a percentage, with one decimal unless that is zero.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share).replace(".0%", "%")
}

/// A number of any size to about four digits.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-3..1e7 => format!("{value:.*}", (3.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{value:.3e}"),
    }
}
