//! Whether a question lies inside a graph's history or after it, and the graph that a method sees.

use edgecp_graph::WeightedGraph;
use edgecp_method::{LAST_VALUE, Method};

use crate::Error;
use crate::methods::GENERAL;

/// Each tense has a model and a calibration of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tense {
    /// No later than the last known weight, as every question about a graph without time is.
    Within,
    /// Later than every known weight: a forecast.
    Ahead,
}

impl Tense {
    pub(crate) const BOTH: [Self; 2] = [Self::Within, Self::Ahead];

    /// The tense of a time, for a graph that [ends with its last known weight](seen_by).
    pub(crate) fn of(time: f64, seen: &WeightedGraph) -> Self {
        let is_later = seen.graph().timeline().is_some_and(|timeline| time > timeline.span()[1]);
        if is_later { Self::Ahead } else { Self::Within }
    }
}

/// The graph that some methods are fitted to. It ends with its last known weight, so that later rows are
/// pairs like any other. For a method that knows no time, the time is an attribute.
pub(crate) fn seen_by(methods: &[Method], data: &WeightedGraph) -> Result<WeightedGraph, Error> {
    let mut data = data.clone();
    data.drop_fitted_predictions();
    match methods
        .iter()
        .find(|method| !GENERAL.contains(&method.name) && method.name != LAST_VALUE.name)
    {
        Some(method) => data.without_time().ok_or(Error::OneRowForEachPair(method.name)),
        None => Ok(data.last_known_time().map_or_else(|| data.clone(), |last| data.until(last))),
    }
}
