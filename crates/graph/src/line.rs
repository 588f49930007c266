//! The line graph, whose nodes are a graph's edges.
//!
//! Two undirected edges are neighbours if they share a node. A directed edge (u, v) leads to each
//! edge (v, w), its own reverse included. No edge is its own neighbour.

use petgraph::graph::DiGraph;

use crate::{Buckets, Error, Graph, Kind};

/// Builds the line graph, unless it has more than `max_arcs` arcs.
///
/// Node `i` is edge `i` and holds its ends. Undirected neighbours have an arc each way.
pub fn line_graph(graph: &Graph, max_arcs: u32) -> Result<DiGraph<[u32; 2], ()>, Error> {
    let count: u64 = predecessor_counts(graph).sum();
    let limit = u64::from(max_arcs.min(u32::MAX - 1));
    if count > limit {
        return Err(Error::TooLarge { what: "arcs of the line graph", count, limit });
    }
    let mut line = DiGraph::with_capacity(graph.edge_count(), count as usize);
    for &ends in graph.ends() {
        line.add_node(ends);
    }
    let edges = (0u32..).zip(graph.ends());
    let arrivals = edges
        .clone()
        .flat_map(|(edge, &ends)| heads(graph.kind(), ends).map(move |node| (node, edge)));
    let arriving = Buckets::new(graph.node_count(), arrivals);
    for (edge, &ends) in edges {
        let predecessors = tails(graph.kind(), ends).flat_map(|node| arriving.get(node as usize));
        for &other in predecessors.filter(|&&other| other != edge) {
            line.add_edge(other.into(), edge.into(), ());
        }
    }
    Ok(line)
}

/// A GCN's step over the line graph, in time and memory linear in the number of edges.
///
/// With the line graph's adjacency A and the row sums D of A + I,
/// D^-½ (A + I) D^-½ = `spread` · `collect` + diag(`own`).
#[derive(Debug, Clone)]
pub struct LineOperator {
    /// The entries `(node, edge, value)` that sum edges into the nodes at which they arrive.
    pub collect: Vec<(u32, u32, f32)>,
    /// The entries `(edge, node, value)` that hand those sums to the edges that leave.
    pub spread: Vec<(u32, u32, f32)>,
    /// For each edge, what makes it count itself exactly once.
    pub own: Vec<f32>,
}

impl LineOperator {
    /// The operator of a graph's line graph.
    pub fn new(graph: &Graph) -> Self {
        let kind = graph.kind();
        let mut collect = Vec::new();
        let mut spread = Vec::new();
        let mut own = Vec::new();
        for ((edge, &ends), before) in (0..).zip(graph.ends()).zip(predecessor_counts(graph)) {
            let scale = ((before + 1) as f32).sqrt().recip();
            collect.extend(heads(kind, ends).map(|node| (node, edge, scale)));
            spread.extend(tails(kind, ends).map(|node| (edge, node, scale)));
            own.push((1.0 - returns(kind, ends) as f32) * scale * scale);
        }
        Self { collect, spread, own }
    }
}

/// The nodes at which an edge arrives.
fn heads(kind: Kind, [source, target]: [u32; 2]) -> impl Iterator<Item = u32> + Clone {
    let both = kind != Kind::Directed && source != target;
    [target, source].into_iter().take(1 + usize::from(both))
}

/// The nodes from which an edge leaves.
fn tails(kind: Kind, [source, target]: [u32; 2]) -> impl Iterator<Item = u32> + Clone {
    heads(kind, [target, source])
}

/// Through how many nodes an edge reaches itself.
fn returns(kind: Kind, ends: [u32; 2]) -> u64 {
    heads(kind, ends).filter(|&head| tails(kind, ends).any(|tail| tail == head)).count() as u64
}

/// Each edge's in-degree in the line graph.
fn predecessor_counts(graph: &Graph) -> impl Iterator<Item = u64> {
    let kind = graph.kind();
    let mut arriving = vec![0; graph.node_count()];
    for node in graph.ends().iter().flat_map(|&ends| heads(kind, ends)) {
        arriving[node as usize] += 1;
    }
    graph.ends().iter().map(move |&ends| {
        tails(kind, ends).map(|node| arriving[node as usize]).sum::<u64>() - returns(kind, ends)
    })
}
