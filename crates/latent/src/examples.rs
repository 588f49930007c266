//! Pairs whose weights are known.

use edgecp_graph::Graph;
use edgecp_method::Fold;

/// Enough edges to know the typical gradient, or a band's coverage to a quarter of a percent.
const SAMPLE: usize = 16_384;

/// Pairs of nodes with their true weights.
#[derive(Debug, Clone, Default)]
pub struct Examples {
    /// The pairs.
    pub pairs: Vec<[u32; 2]>,
    /// The weight of each.
    pub weights: Vec<f64>,
}

impl Examples {
    /// The edges of one of a graph's folds.
    pub fn of(graph: &Graph, fold: &Fold) -> Self {
        let ends = |edge: u32| graph.ends().get(edge as usize).copied();
        let (pairs, weights) =
            fold.iter().filter_map(|(e, weight)| Some((ends(e)?, weight))).unzip();
        Self { pairs, weights }
    }

    /// As many of them, evenly spread, as a choice of setting needs.
    pub(crate) fn sample(&self) -> Self {
        let stride = self.pairs.len().div_ceil(SAMPLE).max(1);
        let (pairs, weights) = self.pairs.iter().zip(&self.weights).step_by(stride).unzip();
        Self { pairs, weights }
    }
}
