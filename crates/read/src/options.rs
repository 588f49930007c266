//! What a user can say about a file.

use edgecp_graph::{Kind, Repeats, Side};

/// The mark between a number's whole part and its decimals. The other one may group thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// Which comes first in a date such as `01/02/2020`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    /// It is the first of February.
    DayFirst,
    /// It is the second of January.
    MonthFirst,
}

/// How to read a file. By default everything is found in the file itself.
///
/// A column is named in any letter case, or by its number from 1.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The kind of graph, where the file does not declare it. It is undirected by default.
    pub kind: Option<Kind>,
    /// The column of sources.
    pub source: Option<String>,
    /// The column of targets.
    pub target: Option<String>,
    /// The column of weights.
    pub weight: Option<String>,
    /// The column of times, or `none` to make an attribute of one that has a usual name for them.
    pub time: Option<String>,
    /// The column of the user's own predictions of the weights.
    pub prediction: Option<String>,
    /// The column that marks each known row as `train` or `calibration`.
    pub split: Option<String>,
    /// Edge or node columns that are not to be attributes.
    pub ignore: Vec<String>,
    /// What to do with rows that give one edge different weights.
    pub combine: Repeats,
    /// The decimal mark, where the numbers leave it open.
    pub decimal: Option<Decimal>,
    /// The order of day and month, where the dates leave it open.
    pub date_order: Option<DateOrder>,
    /// Texts that stand for a blank, beside the usual ones.
    pub na: Vec<String>,
    /// Edge or node columns that hold categories, whatever they look like.
    pub categorical: Vec<String>,
    /// Whether the edges' first row holds the columns' names. In a table of nodes or pairs it settles
    /// only a first row of `0,1,2`.
    pub header: Option<bool>,
    /// Whether the pairs' first row holds the columns' names.
    pub pairs_header: Option<bool>,
    /// Whether the file is a matrix, with a row for each source and a column for each target.
    pub matrix: bool,
    /// The side of a bipartite graph that the node table describes.
    pub node_side: Option<Side>,
}

impl ReadOptions {
    /// The options for a file of pairs about a graph whose own file had these names for its ends.
    pub fn with_end_names(mut self, names: Option<&[String; 2]>) -> Self {
        if let Some([source, target]) = names {
            (self.source, self.target) = (Some(source.clone()), Some(target.clone()));
        }
        self
    }
}
