//! Attributes that the blanks lack.
//!
//! A model that leans on an attribute is calibrated on edges that have it. Where many blanks do not, it
//! is best trained without it.

use edgecp_graph::WeightedGraph;

/// A smaller excess of gaps costs less coverage than the attribute is worth.
const LEAST_EXCESS: f64 = 0.02;
/// The excess must also lie this many standard errors beyond that.
const STANDARD_ERRORS: f64 = 3.0;
/// The variance is never taken for less, so that a lone gap among a few blanks does not count.
const LEAST_VARIANCE: f64 = 0.05;

/// Whether the blanks lack the edge attribute at a position much more often than the known edges do.
pub(super) fn blanks_lack(data: &WeightedGraph, column: usize) -> bool {
    // Gaps and edges, among the known and among the blank.
    let mut counts = [[0.0; 2]; 2];
    for (value, weight) in
        data.graph().edge_attributes()[column].values().iter().zip(data.weights())
    {
        let [gaps, edges] = &mut counts[usize::from(weight.is_nan())];
        *gaps += f64::from(value.is_nan());
        *edges += 1.0;
    }
    let [usual, found] = counts.map(|[gaps, edges]| gaps / edges);
    let variance = (usual * (1.0 - usual)).max(LEAST_VARIANCE) / counts[1][1];
    found > usual + LEAST_EXCESS + STANDARD_ERRORS * variance.sqrt()
}
