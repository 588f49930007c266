//! How the blanks differ from a random sample of the edges.

use std::fmt::Debug;
use std::sync::Arc;

/// How the blanks differ from a random sample of the edges. It is made without any weight.
#[derive(Debug, Clone, Default)]
pub struct Shift {
    /// For each edge of the graph, how much it counts if it calibrates the blanks.
    pub importance: Vec<f32>,
    /// One over the number of independent cases that those edges are worth, where they miss together at a
    /// few nodes or regions, and else zero. The blanks are then one more such case, and count as much.
    pub dependence: f64,
    /// The calibration edges that were drawn at random, in ascending order. They calibrate pairs that
    /// are not in the graph. If there are none, pairs are calibrated as the blanks are.
    pub random_edges: Vec<u32>,
    /// The pattern of the blanks, unless they are like any edge in all but their rows' places.
    pub pattern: Option<Arc<dyn Pattern>>,
    /// The edges in the order of their rows, if the blanks lie in one part of it. Else it is empty.
    pub row_order: Vec<u32>,
}

/// A way in which weights go missing.
pub trait Pattern: Debug + Send + Sync {
    /// Up to about `size` of the `known` edges, in ascending order, that would stand to the others as
    /// the blanks stand to them all.
    fn draw(&self, known: &[u32], size: usize, seed: u64) -> Vec<u32>;

    /// The share of the blanks that go missing together with other edges.
    fn share_together(&self) -> f64;

    /// From 0 for a random sample, to 1 for blanks that are like few known edges or have a cold end.
    fn unlikeness(&self) -> f64;
}

/// The least size from which groups of these `sizes` are too large for an event to be put down to
/// chance: its `expected` numbers in all groups of that size or more add up to at most `level`.
pub fn improbable_size(sizes: &[u32], expected: impl Fn(u32) -> f64, level: f64) -> u32 {
    let mut sizes: Vec<_> = sizes.iter().copied().filter(|&size| size > 0).collect();
    sizes.sort_unstable();
    let mut total = 0.0;
    for equal in sizes.chunk_by(|a, b| a == b).rev() {
        total += equal.len() as f64 * expected(equal[0]);
        if total > level {
            return equal[0] + 1;
        }
    }
    1
}
