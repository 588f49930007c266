//! What a user can say about a file.

use edgecp_graph::{Kind, Repeats};

/// The mark between a number's whole part and its decimals. The other one may group thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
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
    /// Edge or node columns that are not to be attributes.
    pub ignore: Vec<String>,
    /// What to do with rows that give one edge different weights.
    pub combine: Repeats,
    /// The decimal mark, where the numbers leave it open.
    pub decimal: Option<Decimal>,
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
