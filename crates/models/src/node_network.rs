//! The paper's network: a GCN encoder for nodes, and an MLP decoder for pairs of them.
//!
//! With Â = D^-½ (A + I) D^-½, the encoder is two layers relu(Â·H·W + b) and two dense ones, all
//! 64 wide. The decoder takes both embeddings joined: 128 → 64 → 64 → 64 → outputs.

use std::sync::Arc;

use edgecp_graph::{Graph, Neighbours};
use edgecp_kernels::{Sparse, Step, Workspace};
use edgecp_method::{Error, Training};

use crate::EdgeNetwork;
use crate::edge_network::{DROPOUT, Input, Rows, WIDTH};
use crate::inputs::node_inputs;

impl EdgeNetwork {
    /// The paper's encoder and decoder.
    pub fn on_nodes(graph: &Arc<Graph>, outputs: usize, seed: u64) -> Result<Self, Error> {
        let adjacency = Arc::new(normalised_adjacency(graph).map_err(Error::backend)?);
        let (inputs, width) = node_inputs(graph, seed);
        // The inputs never change, so the first layer's Â is applied once.
        let input = adjacency.product(&inputs, width).map_err(Error::backend)?.into();
        let hidden = Step::dense(WIDTH, WIDTH);
        let body = vec![
            Step::dense(width, WIDTH).relu(DROPOUT),
            Step::sparse(adjacency, WIDTH),
            hidden.clone().relu(DROPOUT),
            hidden.clone().relu(DROPOUT),
            hidden.relu(0.0),
        ];
        Ok(Self::with_decoder(graph, Input::Fixed(input), body, outputs))
    }

    /// The same with the node inputs that `training` asks for.
    ///
    /// Informed ones already hold means over the neighbours, and pass through dense layers alone. A convolution would
    /// blur them, and on a complete graph would give every node the same embedding.
    pub fn for_pairs(training: &Training, outputs: usize) -> Result<Self, Error> {
        let Some(inform) = training.inform else {
            return Self::on_nodes(&training.graph, outputs, training.settings.seed);
        };
        let nodes = inform(training)?;
        let body = vec![
            Step::dense(nodes.width(), WIDTH).relu(DROPOUT),
            Step::dense(WIDTH, WIDTH).relu(0.0),
        ];
        Ok(Self::with_decoder(&training.graph, Input::Informed(nodes), body, outputs))
    }

    fn with_decoder(graph: &Arc<Graph>, input: Input, body: Vec<Step>, outputs: usize) -> Self {
        let hidden = Step::dense(WIDTH, WIDTH).relu(0.0);
        let head = vec![
            Step::dense(2 * WIDTH, WIDTH).relu(0.0),
            hidden.clone(),
            hidden,
            Step::dense(WIDTH, outputs),
        ];
        Self {
            graph: graph.clone(),
            input,
            body,
            rows: Rows::Nodes,
            head,
            workspace: Workspace::default(),
        }
    }
}

/// Messages pass both ways along every edge, and once between a pair with an edge each way.
fn normalised_adjacency(graph: &Graph) -> candle_core::Result<Sparse> {
    let nodes = graph.node_count();
    let neighbours = Neighbours::new(graph);
    let degree_with_loop = |node: u32| (neighbours.span(node).len() + 1) as f64;
    let mut entries = Vec::with_capacity(nodes + neighbours.nodes().len());
    for row in 0..nodes as u32 {
        for &column in [row].iter().chain(&neighbours.nodes()[neighbours.span(row)]) {
            let value = (degree_with_loop(row) * degree_with_loop(column)).sqrt().recip();
            entries.push((row, column, value as f32));
        }
    }
    Sparse::new(nodes, nodes, &entries)
}
