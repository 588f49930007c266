//! Why a file cannot be read.

use std::fmt;

use edgecp_graph::Kind;
use edgecp_table::Place;

/// The characters of a cell, and the names in a list, that a message shows.
const SHOWN_CHARACTERS: usize = 80;
const SHOWN_NAMES: usize = 20;

/// A problem, and where it is.
#[derive(Debug)]
pub struct Error {
    /// The file's name.
    pub file: String,
    /// The line, counted from 1, if the problem is on a line of text.
    pub line: Option<u32>,
    /// The row, counted from 1, if the problem is in a row of a sheet or a table.
    pub row: Option<u32>,
    /// What is wrong.
    pub problem: Problem,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line.map(Place::Line).or(self.row.map(Place::Row)) {
            Some(place) => write!(f, "{}, {place}: {}", self.file, self.problem),
            None => write!(f, "{}: {}", self.file, self.problem),
        }
    }
}

impl std::error::Error for Error {}

/// What is wrong with a file. [`remedies`](Self::remedies) names the settings that can settle it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// It cannot be opened or unpacked.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// It is not text.
    #[error("this is not UTF-8 text; export or save it as UTF-8 (\"CSV UTF-8\" in Excel)")]
    NotText,
    /// It has a format that is not read.
    #[error("this is {format}; {advice}")]
    Unsupported {
        /// The format.
        format: &'static str,
        /// What to do about it.
        advice: &'static str,
    },
    /// It is a saved model.
    #[error("this is a saved edgecp model, not a table")]
    SavedModel,
    /// It has no rows.
    #[error("there are no rows to read")]
    Empty,
    /// Something in it is too large.
    #[error("there are more than {limit} {what}, which is the limit")]
    PastLimit {
        /// What was counted.
        what: &'static str,
        /// The most that is read.
        limit: u64,
    },
    /// It breaks the rules of its format, or uses a part of it that has no meaning here.
    #[error("{0}")]
    Malformed(String),
    /// A row has another number of cells than the table has columns.
    #[error(
        "this row has {found} cells where the table has {expected} columns; quote any value that \
         holds the separator (such as a decimal comma), and write NA for a missing one"
    )]
    RowLength {
        /// The row's cells.
        found: usize,
        /// The table's columns.
        expected: usize,
    },
    /// The first row counts from 0, as pandas' header does for columns without names.
    #[error("the first row counts 0, 1, 2, and may be a header or a row")]
    NumberedHeader,
    /// A matrix's first row and column are whole numbers, after an empty corner.
    #[error("the first row and column may be the matrix's labels, or its values")]
    OpenLabels,
    /// The first row gives the numbers of nodes and of the rows below it.
    #[error("the first row seems to give the numbers of nodes and edges, and not to be an edge")]
    SizeLine,
    /// It may be a matrix, but its labels do not say so.
    #[error("this looks like a matrix, and not like a list of edges")]
    LikeMatrix,
    /// A row lacks an id.
    #[error(
        "the row {row:?} has no {column:?}; remove it if it is a total, a note or a row of units"
    )]
    NoId {
        /// The column that is empty.
        column: String,
        /// The start of the row.
        row: String,
    },
    /// A weight is not a finite number.
    #[error("the weight {0:?} is not a finite number; leave an unknown weight empty, or write NA")]
    BadWeight(String),
    /// A column of numbers or dates has a cell that is none.
    #[error("the column {column:?} holds {expected}, but this cell is {cell:?}")]
    StrayCell {
        /// The column's name.
        column: String,
        /// `numbers` or `dates`.
        expected: &'static str,
        /// The cell.
        cell: String,
    },
    /// A comma or a point may mark decimals or thousands.
    #[error("the mark in {0:?} may stand before decimals or between thousands")]
    AmbiguousNumber(String),
    /// A column's dates can be read with the day or with the month first.
    #[error("the date {0:?} may have its day or its month first, and no other in its column tells")]
    AmbiguousDate(String),
    /// A column that was named is not there.
    #[error("there is no column {name:?}; the columns are {}", quoted(.columns))]
    NoColumn {
        /// The name.
        name: String,
        /// The table's columns.
        columns: Vec<String>,
    },
    /// It is not clear which column plays a role.
    #[error("it is not clear which of {} is the {role}", quoted(.candidates))]
    Unclear {
        /// `source`, `target` or `weight`.
        role: &'static str,
        /// The columns that it could be.
        candidates: Vec<String>,
    },
    /// Several columns have a name for times, and none of them settles the others.
    #[error("it is not clear which of {} is the time; if it takes several, join them into one date", quoted(.0))]
    SeveralTimes(Vec<String>),
    /// The table does not fit in memory.
    #[error(transparent)]
    Memory(#[from] crate::OutOfMemory),
    /// A table of pairs has dates, but in no column that is named for the times.
    #[error("the column {0:?} holds dates, but is not named as the graph's times are")]
    UnnamedTimes(String),
    /// The column that was named for the times holds neither numbers nor dates.
    #[error("the times in the column {column:?} must be numbers or dates such as 2021-01-31 or 2021-01, but this one is {:?}", excerpt(.cell))]
    NotTimes {
        /// The column's name.
        column: String,
        /// Its first cell.
        cell: String,
    },
    /// A known row is marked neither to train nor to calibrate.
    #[error(
        "the column {column:?} must say \"train\" or \"calibration\" for each row with a weight, but this cell is {cell:?}"
    )]
    BadMark {
        /// The column's name.
        column: String,
        /// The cell.
        cell: String,
    },
    /// There are too few columns.
    #[error("a source, a target and a weight are needed, but the only columns are {}", quoted(.0))]
    TooFewColumns(Vec<String>),
    /// The file declares one kind of graph, and another was asked for.
    #[error("the file declares its graph {declared}, so it cannot be read as {asked}")]
    OtherKind {
        /// What the file says.
        declared: Kind,
        /// What was asked for.
        asked: Kind,
    },
    /// Some edges are declared directed, and others undirected.
    #[error("the file mixes directed and undirected edges; list each undirected one both ways")]
    MixedDirections,
    /// A node has two rows.
    #[error("the node {0:?} is listed twice")]
    RepeatedNode(String),
    /// No node of a node table is in the graph.
    #[error("none of the ids in column {0:?} is a node of the graph")]
    NoSuchNodes(String),
    /// A node table lists an id that both sides of a bipartite graph have.
    #[error(
        "{0:?} is the id of a source and of a target, and the table has no column \"side\" that \
         says \"source\" or \"target\""
    )]
    WhichSide(String),
    /// The rows do not make a graph.
    #[error(transparent)]
    Graph(#[from] edgecp_graph::Error),
    /// The columns do not make a table.
    #[error(transparent)]
    Table(#[from] edgecp_table::Error),
}

fn quoted(names: &[String]) -> String {
    let shown = names.iter().take(SHOWN_NAMES).map(|name| format!("{:?}", excerpt(name)));
    let more = if names.len() > SHOWN_NAMES { ", …" } else { "" };
    shown.collect::<Vec<_>>().join(", ") + more
}

/// As much of a text as a message should show.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// A problem whose file is not named yet.
#[derive(Debug)]
pub(crate) struct Fault(Option<Place>, Problem);

impl<P: Into<Problem>> From<P> for Fault {
    fn from(problem: P) -> Self {
        Self(None, problem.into())
    }
}

impl Fault {
    pub fn in_file(self, file: &str) -> Error {
        let (line, row) = match self.0 {
            Some(Place::Line(line)) => (Some(line), None),
            Some(Place::Row(row)) => (None, Some(row)),
            None => (None, None),
        };
        Error { file: file.into(), line, row, problem: self.1 }
    }
}

impl Problem {
    pub(crate) fn malformed(why: impl fmt::Display) -> Self {
        Self::Malformed(why.to_string())
    }

    pub(crate) fn at(self, place: Place) -> Fault {
        Fault(Some(place), self)
    }

    pub(crate) fn on_line(self, line: u32) -> Fault {
        self.at(Place::Line(line))
    }
}
