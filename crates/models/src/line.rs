//! A two-layer GCN on the line graph, which is never built.
//!
//! The line graph's Â is spread · collect + diag(own) (see [`LineOperator`]). The edges' inputs are
//! sums of a few rows of a constant matrix N, so E = P·N, and the first layer is
//! Â·E·W = [spread | own·P] · [collect·E; N] · W: its dense product has a row for each node, not
//! for each edge.

use std::sync::Arc;

use edgecp_graph::{Graph, Kind, LineOperator};
use edgecp_kernels::{Sparse, Step, Workspace};
use edgecp_method::Error;

use crate::edge_network::{DROPOUT, Input, Rows, WIDTH};
use crate::inputs::node_inputs;
use crate::{BAND_OUTPUTS, EdgeNetwork};

/// A hidden layer takes 256 bytes for each edge, and training holds several.
const MAX_EDGES: usize = 10_000_000;

type Entries = Vec<(u32, u32, f32)>;

impl EdgeNetwork {
    /// The GCN whose input for an edge is its ends' inputs: summed, or joined if order matters.
    pub fn on_edges(graph: &Arc<Graph>, seed: u64) -> Result<Self, Error> {
        let operator = line_operator(graph)?;
        let (mut rows, mut width) = node_inputs(graph, seed);
        let joined = graph.kind() == Kind::Directed;
        if joined {
            // Rows 2u and 2u + 1 hold node u's input in their first and their second half.
            let zeros = vec![0.0; 2 * width];
            rows = rows.chunks(width).flat_map(|row| [row, &zeros, row].concat()).collect();
            width *= 2;
        }
        let parts = |edge: u32| {
            let [source, target] = graph.ends()[edge as usize];
            if joined { [2 * source, 2 * target + 1] } else { [source, target] }
        };
        let build = || {
            let nodes = graph.node_count();
            let count = rows.len() / width;
            let collect = operator.collect.iter();
            let collect: Entries = collect
                .flat_map(|&(node, edge, by)| parts(edge).map(|row| (node, row, by)))
                .collect();
            let mut input = Sparse::new(nodes, count, &collect)?.product(&rows, width)?;
            input.extend(&rows);
            let own = (0..).zip(&operator.own).filter(|&(_, &by)| by != 0.0);
            let own =
                own.flat_map(|(edge, &by)| parts(edge).map(|row| (edge, nodes as u32 + row, by)));
            let entries: Entries = operator.spread.iter().copied().chain(own).collect();
            let spread = Sparse::new(graph.edge_count(), nodes + count, &entries)?;
            let first = [
                Step::dense(width, WIDTH).bias(false),
                Step::sparse(spread.into(), WIDTH).bias(true).relu(DROPOUT),
            ];
            let factors = propagation(graph, &operator)?;
            candle_core::Result::Ok(Self::with_second_layer(graph, input, &first, factors))
        };
        build().map_err(Error::backend)
    }

    /// The GCN whose input for an edge is its row of another network's three outputs.
    pub fn on_edge_outputs(graph: &Arc<Graph>, outputs: &[f32]) -> Result<Self, Error> {
        let operator = line_operator(graph)?;
        let build = || {
            let [collect, spread] = propagation(graph, &operator)?;
            let input = spread.product(&collect.product(outputs, BAND_OUTPUTS)?, BAND_OUTPUTS)?;
            let first = [Step::dense(BAND_OUTPUTS, WIDTH).relu(DROPOUT)];
            candle_core::Result::Ok(Self::with_second_layer(
                graph,
                input,
                &first,
                [collect, spread],
            ))
        };
        build().map_err(Error::backend)
    }

    fn with_second_layer(
        graph: &Arc<Graph>,
        input: Vec<f32>,
        first: &[Step],
        [collect, spread]: [Sparse; 2],
    ) -> Self {
        let second = [
            Step::dense(WIDTH, BAND_OUTPUTS).bias(false),
            Step::sparse(collect.into(), BAND_OUTPUTS),
            Step::sparse(spread.into(), BAND_OUTPUTS).bias(true),
        ];
        Self {
            graph: graph.clone(),
            input: Input::Fixed(input.into()),
            body: [first, &second].concat(),
            rows: Rows::Edges { width: BAND_OUTPUTS },
            head: Vec::new(),
            workspace: Workspace::default(),
        }
    }
}

fn line_operator(graph: &Graph) -> Result<LineOperator, Error> {
    if graph.edge_count() > MAX_EDGES {
        return Err(Error::TooManyEdges { found: graph.edge_count(), limit: MAX_EDGES });
    }
    Ok(LineOperator::new(graph))
}

/// Â as two factors: [collect; I], and then [spread | diag(own)].
fn propagation(graph: &Graph, operator: &LineOperator) -> candle_core::Result<[Sparse; 2]> {
    let nodes = graph.node_count();
    let edges = graph.edge_count();
    let kept = (0..edges as u32).map(|edge| (nodes as u32 + edge, edge, 1.0));
    let collect: Entries = operator.collect.iter().copied().chain(kept).collect();
    let own = (0..).zip(&operator.own).map(|(edge, &by)| (edge, nodes as u32 + edge, by));
    let spread: Entries = operator.spread.iter().copied().chain(own).collect();
    Ok([Sparse::new(nodes + edges, edges, &collect)?, Sparse::new(edges, nodes + edges, &spread)?])
}
