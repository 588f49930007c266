//! What the paper's networks are told about each node.

use edgecp_graph::{Graph, generator};
use edgecp_train::Encoding;
use rand::RngExt;
use rand_distr::StandardNormal;

/// The paper's width for nodes that have no attributes.
const RANDOM_WIDTH: usize = 128;

/// A row for each node, and the rows' width: the node's attributes, or fixed random numbers if
/// the graph has none.
pub(crate) fn node_inputs(graph: &Graph, seed: u64) -> (Vec<f32>, usize) {
    let columns = graph.node_attributes();
    if columns.is_empty() {
        let normal = generator(seed, "node inputs").sample_iter::<f32, _>(StandardNormal);
        return (normal.take(graph.node_count() * RANDOM_WIDTH).collect(), RANDOM_WIDTH);
    }
    let encodings: Vec<_> = columns.iter().map(Encoding::of).collect();
    let mut inputs = Vec::new();
    for node in 0..graph.node_count() {
        for (column, encoding) in columns.iter().zip(&encodings) {
            encoding.encode(column.values()[node], &mut inputs);
        }
    }
    (inputs, encodings.iter().map(Encoding::width).sum())
}
