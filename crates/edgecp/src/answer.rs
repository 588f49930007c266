//! Answers.

use edgecp_graph::Time;
use edgecp_method::{Doubt, Guarantee, Interval, Reply};

/// What a pair is to the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// A blank edge of the graph.
    Blank,
    /// An edge whose weight the model was given. It may have trained on that, so [`audit`](crate::audit()) such edges instead.
    Known,
    /// Two nodes of the graph with no edge between them, described as if they had one.
    NewPair,
    /// An edge of a graph over time, at a time for which it has no row.
    NewTime,
    /// A pair with a node that is not in the graph.
    UnseenNode,
}

/// A pair's prediction and interval, with `lower <= prediction <= upper`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// The source's id.
    pub source: &'a str,
    /// The target's id.
    pub target: &'a str,
    /// The time that is answered, in a graph over time.
    pub time: Option<Time>,
    /// The best single guess at the weight, which for the default method is its median.
    pub prediction: f64,
    /// The lower bound, which belongs to the interval.
    pub lower: f64,
    /// The upper bound, which belongs to the interval.
    pub upper: f64,
    /// The expected weight, which is never rounded. It is the one to add up and to rank by.
    pub mean: f64,
    /// What the pair is to the model.
    pub basis: Basis,
    /// What stands behind the interval.
    pub guarantee: Guarantee,
    /// The cause, if nothing does. [`Model::caveats_of`](crate::Model::caveats_of) puts it in words.
    pub doubt: Option<Doubt>,
}

impl<'a> Answer<'a> {
    pub(crate) fn new(
        [source, target]: [&'a str; 2],
        time: Option<Time>,
        reply: &Reply,
        basis: Basis,
    ) -> Self {
        let Interval { prediction, lower, upper } = reply.interval;
        Self {
            source,
            target,
            time,
            prediction,
            lower,
            upper,
            mean: reply.mean,
            basis,
            guarantee: reply.standing.guarantee(),
            doubt: reply.standing.doubt(),
        }
    }
}
