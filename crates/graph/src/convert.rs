//! From and to petgraph.

use std::fmt::Display;

use petgraph::EdgeType;
use petgraph::graph::{IndexType, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::{Error, GraphBuilder, Kind, Side, WeightedGraph};

impl WeightedGraph {
    /// Copies a petgraph graph whose node weights are distinct ids. Its edge weights are `f64`,
    /// or `Option<f64>` with `None` for a blank.
    pub fn from_petgraph<N, E, Ty, Ix>(graph: &petgraph::Graph<N, E, Ty, Ix>) -> Result<Self, Error>
    where
        N: Display,
        E: Copy + Into<Option<f64>>,
        Ty: EdgeType,
        Ix: IndexType,
    {
        let kind = if graph.is_directed() { Kind::Directed } else { Kind::Undirected };
        let ids: Vec<String> = graph.node_weights().map(N::to_string).collect();
        let mut builder = GraphBuilder::new(kind);
        let mut seen = foldhash::HashSet::default();
        for id in &ids {
            if !seen.insert(id) {
                return Err(Error::SharedId(id.clone()));
            }
            builder.add_node(id, Side::Source);
        }
        for (line, edge) in (1..).zip(graph.edge_references()) {
            let [source, target] = [edge.source(), edge.target()].map(|node| &ids[node.index()]);
            builder.add_edge(source, target, (*edge.weight()).into(), line)?;
        }
        builder.build()
    }

    /// A petgraph graph with the same numbering of nodes and edges.
    pub fn to_petgraph<Ty: EdgeType>(&self) -> petgraph::Graph<String, Option<f64>, Ty> {
        let graph = self.graph();
        let mut copy = petgraph::Graph::with_capacity(graph.node_count(), graph.edge_count());
        for node in 0..graph.node_count() as u32 {
            copy.add_node(graph.id(node).to_owned());
        }
        for (ends, &weight) in graph.ends().iter().zip(self.weights()) {
            let [source, target] = ends.map(NodeIndex::from);
            copy.add_edge(source, target, (!weight.is_nan()).then_some(weight));
        }
        copy
    }
}
