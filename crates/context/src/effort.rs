//! The limits that keep a large graph's time and memory down.

use edgecp_graph::{Graph, Timeline};

/// The networks are small, so further examples cost time and memory for little width.
const MOST_EXAMPLES: usize = 450_000;
/// Series have fewer features to learn from, and their histories take the memory.
const MOST_SERIES_EXAMPLES: usize = 300_000;
/// With that many examples, a few passes are already thousands of steps.
const FEWEST_EPOCHS: usize = 4;
/// Several times as many, to show what the few passes give up.
const UNABRIDGED_EPOCHS: usize = 16;
/// The vectors of factors that any graph may have, about 13 MB for each side.
const FREE_VECTORS: usize = 200_000;
/// Further vectors for each edge, so that the factors' memory grows no faster than the graph's.
const VECTORS_PER_EDGE: f64 = 0.4;
/// So many take 6 GB while they are fitted.
const MOST_VECTORS: usize = 32_000_000;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Effort {
    pub most_examples: usize,
    pub fewest_epochs: usize,
    /// The share of the epochs that the number of examples would call for.
    pub epoch_share: f32,
    /// The 64-byte vectors that one side's node factors may take.
    pub factor_vectors: usize,
    /// Whether positions and a matrix's estimates are made where they suit the graph.
    pub has_dense_models: bool,
}

impl Effort {
    pub const UNLIMITED: Self = Self {
        most_examples: usize::MAX,
        fewest_epochs: UNABRIDGED_EPOCHS,
        epoch_share: 1.0,
        factor_vectors: usize::MAX,
        has_dense_models: true,
    };

    pub fn usual(graph: &Graph) -> Self {
        let edges = graph.edge_count();
        let most_examples = if graph.timeline().is_some_and(Timeline::has_repeats) {
            MOST_SERIES_EXAMPLES
        } else {
            MOST_EXAMPLES
        };
        let factor_vectors =
            (FREE_VECTORS + (edges as f64 * VECTORS_PER_EDGE) as usize).min(MOST_VECTORS);
        Self { most_examples, fewest_epochs: FEWEST_EPOCHS, factor_vectors, ..Self::UNLIMITED }
    }
}
