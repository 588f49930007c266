//! Everything that can go wrong.

use std::path::PathBuf;

use edgecp_method::InvalidAlpha;
use edgecp_read::Remedy;

/// Everything that can go wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The work does not fit in memory.
    #[error(transparent)]
    Memory(#[from] edgecp_read::OutOfMemory),
    /// A file cannot be read as a graph or as pairs.
    #[error(transparent)]
    Read(#[from] edgecp_read::Error),
    /// Rows do not make a graph.
    #[error(transparent)]
    Graph(#[from] edgecp_graph::Error),
    /// Columns do not make a table.
    #[error(transparent)]
    Table(#[from] edgecp_table::Error),
    /// A file's name asks for a format that is not written.
    #[error(".{0} files are not written; use .csv, .csv.gz or .parquet")]
    UnwrittenFormat(String),
    /// Alpha is not between 0 and 1.
    #[error(transparent)]
    Alpha(#[from] InvalidAlpha),
    /// A method cannot be fitted or cannot answer.
    #[error(transparent)]
    Method(#[from] edgecp_method::Error),
    /// No method has the name.
    #[error("there is no method {0:?}; the methods are {names}", names = crate::method_names().join(", "))]
    UnknownMethod(String),
    /// The method's models cannot be saved.
    #[error("a {0} model cannot be saved; those of {names} can", names = crate::saved::SAVABLE.join(", "))]
    NotSavable(String),
    /// A method that knows no time was given a pair at several times.
    #[error(
        "{0} takes one row for each pair, but a pair is given or asked for at several times; use the method context, or one time's rows"
    )]
    OneRowForEachPair(&'static str),
    /// Something was asked that only a graph over time can give.
    #[error("forecasts need a column of times, with known weights at more than one")]
    NoTime,
    /// The graph's calendar has no such time.
    #[error("the graph's times cannot reach {0}")]
    BadTime(String),
    /// A quantile or a rate is not between 0 and 1.
    #[error("{what} must lie strictly between 0 and 1, but it is {value}")]
    BadShare {
        /// What it is.
        what: &'static str,
        /// The value.
        value: f64,
    },
    /// A threshold is not a finite number.
    #[error("a threshold must be a finite number, but it is {0}")]
    BadThreshold(f64),
    /// Chances were asked for on both sides.
    #[error("ask for the chance above a threshold or below one, but not for both")]
    TwoThresholds,
    /// A selection was asked for without a threshold.
    #[error("a false discovery rate needs a threshold")]
    NoThreshold,
    /// Quantiles or chances were asked of a method that gives only intervals.
    #[error("{0} gives only intervals; quantiles and chances need one of the methods {names}", names = crate::methods::GENERAL.join(", "))]
    NoDistribution(&'static str),
    /// The user's predictions were given to a method that would pass over them.
    #[error("{0} cannot use your predictions; the methods {names} can", names = crate::methods::WITH_PREDICTIONS.join(" and "))]
    UnusedPredictions(&'static str),
    /// The user's predictions hold the known rows' own weights.
    #[error(
        "the predictions in {0:?} were fitted to rows that would calibrate, so their intervals would be too narrow; make them out of fold, so that no row's comes from a model that saw its weight"
    )]
    FittedPredictions(String),
    /// Rows lack the predictions that intervals are to be put around.
    #[error(
        "{count} of the rows to answer have no prediction in {column:?}; fill them in, or use the method context"
    )]
    MissingPredictions {
        /// The column's name.
        column: String,
        /// How many lack it.
        count: usize,
    },
    /// A column to group by is not among those that were read.
    #[error("there is no column {name:?} to group by; there are {}", .columns.join(", "))]
    NoColumn {
        /// The name.
        name: String,
        /// Those that can be.
        columns: Vec<String>,
    },
    /// The history is too short for a backtest.
    #[error("a backtest needs known weights at three times or more")]
    ShortHistory,
    /// Too few weights are left to fit to once some are hidden.
    #[error(
        "after hiding some weights {found} are left, but this alpha and method need at least {needed} known weights"
    )]
    TooFewLeft {
        /// How many are needed.
        needed: usize,
        /// How many are left.
        found: usize,
    },
    /// The pattern hid no weight.
    #[error("no weight was hidden, because the graph is too small for this pattern")]
    NothingHidden,
    /// A model cannot be written.
    #[error("cannot save the model to {}", path.display())]
    Save {
        /// Where it was to go.
        path: PathBuf,
        /// Why not.
        source: edgecp_store::Error,
    },
    /// Bytes are not a whole model of a known version, or a model is too large for its format.
    #[error("the model's bytes cannot be used")]
    Bytes(#[source] edgecp_store::Error),
    /// A file is not a whole model of a known version.
    #[error("cannot load {} as a model", path.display())]
    Load {
        /// The file.
        path: PathBuf,
        /// Why not.
        source: edgecp_store::Error,
    },
}

impl Error {
    /// The settings of which any one can settle the error, for a front end to put in its own words.
    pub fn remedies(&self) -> Vec<Remedy> {
        let remedy = |setting, purpose| Remedy::new(setting, &[], purpose);
        match self {
            Self::Read(error) => error.problem.remedies(),
            Self::NoTime => vec![remedy("time", "to name it")],
            Self::NoThreshold => vec![remedy("above", "with one"), remedy("below", "with one")],
            Self::FittedPredictions(_) => vec![remedy(
                "split",
                "with a column that marks the rows that the model saw as \"train\", and the other known ones as \"calibration\"",
            )],
            Self::Method(edgecp_method::Error::NoPredictions) => {
                vec![remedy("prediction", "to name it")]
            }
            _ => Vec::new(),
        }
    }

    /// Whether the work was stopped through a [`Cancel`](crate::Cancel).
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Method(edgecp_method::Error::Cancelled))
    }
}
