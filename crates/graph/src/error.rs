//! What can be wrong with a graph.

use std::fmt;

use edgecp_table::Place;

/// One row that lists an edge.
#[derive(Debug, Clone, PartialEq)]
pub struct Listing {
    /// Where the row stands in its source.
    pub place: Place,
    /// The source's id.
    pub source: String,
    /// The target's id.
    pub target: String,
    /// The weight, unless it is blank.
    pub weight: Option<f64>,
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:?} to {:?}, ", self.place, self.source, self.target)?;
        match self.weight {
            Some(weight) => write!(f, "weight {weight})"),
            None => write!(f, "blank)"),
        }
    }
}

/// A graph that cannot be built.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An undirected pair is listed both ways, and the rows disagree.
    #[error("{} and {} list one pair both ways and disagree", .0[0], .0[1])]
    BothWays(Box<[Listing; 2]>),
    /// An edge is listed twice the same way, and the rows disagree.
    #[error("{} and {} repeat one edge and disagree", .0[0], .0[1])]
    Repeated(Box<[Listing; 2]>),
    /// An edge is listed twice in a source whose repeats may be meant to add up.
    #[error("{} and {} repeat one entry", .0[0], .0[1])]
    RepeatedEntry(Box<[Listing; 2]>),
    /// Two rows of one edge differ in an attribute.
    #[error("{} and {} are one edge, but differ in {attribute:?}", .rows[0], .rows[1])]
    OtherAttribute {
        /// The attribute's name.
        attribute: String,
        /// The two rows.
        rows: Box<[Listing; 2]>,
    },
    /// A row lacks an id.
    #[error("{0} lacks an id")]
    NoId(Box<Listing>),
    /// A row of a graph over time lacks its time.
    #[error("{0} lacks a time")]
    NoTime(Box<Listing>),
    /// A weight is infinite or NaN, or rows combine to such a weight.
    #[error("{0} has a weight that is not finite")]
    NotFinite(Box<Listing>),
    /// An attribute does not have one value for each row or node.
    #[error("attribute {name:?} has {found} values where {expected} are needed")]
    AttributeLength {
        /// The attribute's name.
        name: String,
        /// How many values it has.
        found: usize,
        /// How many it needs.
        expected: usize,
    },
    /// Two nodes of a petgraph graph have one id.
    #[error("two nodes have the id {0:?}")]
    SharedId(String),
    /// Something is larger than its limit.
    #[error("{count} {what} are more than the limit of {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there would be.
        count: u64,
        /// How many there may be.
        limit: u64,
    },
    /// The columns of an edge list differ in length.
    #[error("there are {ids} ids for {weights} weights")]
    Lengths {
        /// The length of a column of ids.
        ids: usize,
        /// The length of the column of weights.
        weights: usize,
    },
}
