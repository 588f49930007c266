//! Why a file cannot be read.

use std::fmt;

use edgecp_graph::Kind;

/// A problem, and where it is.
#[derive(Debug)]
pub struct Error {
    /// The file's name.
    pub file: String,
    /// The line, counted from 1, if the problem is on one.
    pub line: Option<u32>,
    /// What is wrong.
    pub problem: Problem,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.file, self.problem),
            None => write!(f, "{}: {}", self.file, self.problem),
        }
    }
}

impl std::error::Error for Error {}

/// What is wrong with a file. The advice names the flags of the `edgecp` command, which are the
/// fields of [`ReadOptions`](crate::ReadOptions).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// It cannot be opened or unpacked.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// It is not text.
    #[error("this is not UTF-8 text; export or save it as UTF-8 (\"CSV UTF-8\" in Excel)")]
    NotText,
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
    /// A comma may mark decimals or thousands.
    #[error(
        "the comma in {0:?} may mark decimals or thousands; pass --decimal comma or --decimal point"
    )]
    AmbiguousNumber(String),
    /// A column that was named is not there.
    #[error("there is no column {name:?}; the columns are {}", quoted(.columns))]
    NoColumn {
        /// The name.
        name: String,
        /// The table's columns.
        columns: Vec<String>,
    },
    /// It is not clear which column plays a role.
    #[error("it is not clear which column is the {role}; name one of {} with --{role}", quoted(.candidates))]
    Unclear {
        /// `source`, `target` or `weight`.
        role: &'static str,
        /// The columns that it could be.
        candidates: Vec<String>,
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
    /// The rows do not make a graph.
    #[error("{0}{advice}", advice = advice(.0))]
    Graph(#[from] edgecp_graph::Error),
}

fn quoted(names: &[String]) -> String {
    let shown: Vec<_> = names.iter().take(20).map(|name| format!("{:?}", excerpt(name))).collect();
    shown.join(", ") + if names.len() > shown.len() { ", …" } else { "" }
}

/// As much of a text as a message should show.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

fn advice(error: &edgecp_graph::Error) -> &'static str {
    match error {
        edgecp_graph::Error::BothWays(_) => {
            "; pass --directed if the two directions are different edges"
        }
        edgecp_graph::Error::Repeated(rows) if rows.iter().all(|row| row.weight.is_some()) => {
            "; pass --combine sum, mean, min or max to make one edge of them"
        }
        edgecp_graph::Error::Repeated(_) => "; an edge cannot be both known and asked for",
        _ => "",
    }
}

/// A problem whose file is not named yet.
#[derive(Debug)]
pub(crate) struct Fault(Option<u32>, Problem);

impl<P: Into<Problem>> From<P> for Fault {
    fn from(problem: P) -> Self {
        Self(None, problem.into())
    }
}

impl Fault {
    pub fn in_file(self, file: &str) -> Error {
        Error { file: file.into(), line: self.0, problem: self.1 }
    }
}

impl Problem {
    pub(crate) fn malformed(why: impl fmt::Display) -> Self {
        Self::Malformed(why.to_string())
    }

    pub(crate) fn on_line(self, line: u32) -> Fault {
        Fault(Some(line), self)
    }
}
