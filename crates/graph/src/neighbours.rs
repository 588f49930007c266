//! The adjacency lists of a graph, with directions merged and without self loops.

use std::ops::Range;

use crate::{Buckets, Graph, Kind};

/// Stands for a direction that has no edge, in half the room of an `Option`.
const NO_EDGE: u32 = u32::MAX;

/// The edges between a node and one neighbour. Unless the graph is directed, one edge both leaves
/// and arrives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Link {
    leaving: u32,
    arriving: u32,
}

impl Link {
    /// The edge from the node to the neighbour.
    pub fn leaving(self) -> Option<u32> {
        (self.leaving != NO_EDGE).then_some(self.leaving)
    }

    /// The edge from the neighbour to the node.
    pub fn arriving(self) -> Option<u32> {
        (self.arriving != NO_EDGE).then_some(self.arriving)
    }

    /// The leaving edge if there is one, and else the arriving one.
    pub fn edge(self) -> u32 {
        self.leaving().unwrap_or(self.arriving)
    }
}

/// Each node's neighbours in ascending order, with a [`Link`] to each or what [`map`](Self::map)
/// made of it. All lists lie end to end, and a position in them is a *slot*.
///
/// ```
/// use edgecp_graph::{Kind, Neighbours, WeightedGraph};
///
/// let rows = [("a", "b"), ("b", "a"), ("b", "b"), ("c", "b")].map(|(u, v)| (u, v, Some(1.0)));
/// let neighbours = Neighbours::new(WeightedGraph::from_edges(Kind::Directed, rows)?.graph());
/// let of_b = neighbours.around(1).map(|(node, link)| (node, link.leaving(), link.arriving()));
/// assert_eq!(of_b.collect::<Vec<_>>(), [(0, Some(1), Some(0)), (2, None, Some(3))]);
/// # Ok::<(), edgecp_graph::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Neighbours<L = Link> {
    starts: Vec<usize>,
    nodes: Vec<u32>,
    links: Vec<L>,
}

impl Neighbours {
    /// Builds the lists in linear time.
    pub fn new(graph: &Graph) -> Self {
        let edges = graph.ends().iter().copied().zip(0u32..);
        let edges = edges.filter(|([source, target], _)| source != target);
        // Edges are sorted by their ends. So each node's targets are in order already, a stable
        // sort by target puts its sources in order, and the two lists only need merging.
        let by_target = edges.clone().map(|([source, target], edge)| (target, (source, edge)));
        let by_target = Buckets::new(graph.node_count(), by_target);
        let mut by_source = edges.peekable();

        let mut starts = vec![0];
        let mut nodes = Vec::with_capacity(2 * graph.edge_count());
        let mut links = Vec::with_capacity(2 * graph.edge_count());
        for node in 0..graph.node_count() as u32 {
            let mut sources = by_target.get(node as usize).iter().peekable();
            loop {
                let next_source = sources.peek().map(|&&(source, _)| source);
                let next_leaving = by_source.peek().filter(|([source, _], _)| *source == node);
                let next_target = next_leaving.map(|&([_, target], _)| target);
                let Some(neighbour) = next_source.into_iter().chain(next_target).min() else {
                    break;
                };
                let leaving = by_source.next_if(|&(ends, _)| ends == [node, neighbour]);
                let arriving = sources.next_if(|&&(source, _)| source == neighbour);
                let link = Link {
                    leaving: leaving.map_or(NO_EDGE, |(_, edge)| edge),
                    arriving: arriving.map_or(NO_EDGE, |&(_, edge)| edge),
                };
                let both_ways = Link { leaving: link.edge(), arriving: link.edge() };
                nodes.push(neighbour);
                links.push(if graph.kind() == Kind::Directed { link } else { both_ways });
            }
            starts.push(nodes.len());
        }
        Self { starts, nodes, links }
    }
}

impl<L: Copy> Neighbours<L> {
    /// The same lists with other data in place of each link, such as its edges' weights.
    pub fn map<M>(self, convert: impl FnMut(L) -> M) -> Neighbours<M> {
        let links = self.links.into_iter().map(convert).collect();
        Neighbours { starts: self.starts, nodes: self.nodes, links }
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The neighbour in each slot.
    #[inline(always)]
    pub fn nodes(&self) -> &[u32] {
        &self.nodes
    }

    /// The link in each slot.
    #[inline(always)]
    pub fn links(&self) -> &[L] {
        &self.links
    }

    /// The slots of a node's neighbours. A node that is not in the graph has none.
    #[inline(always)]
    pub fn span(&self, node: u32) -> Range<usize> {
        let node = node as usize;
        if node < self.node_count() { self.starts[node]..self.starts[node + 1] } else { 0..0 }
    }

    /// A node's neighbours with their links.
    #[inline(always)]
    pub fn around(&self, node: u32) -> impl Iterator<Item = (u32, L)> + Clone {
        let span = self.span(node);
        self.nodes[span.clone()].iter().copied().zip(self.links[span].iter().copied())
    }

    /// The link from a node to another, if they are neighbours.
    pub fn link(&self, node: u32, neighbour: u32) -> Option<L> {
        let span = self.span(node);
        let offset = self.nodes[span.clone()].binary_search(&neighbour).ok()?;
        Some(self.links[span.start + offset])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::WeightedGraph;

    #[test]
    fn the_lists_hold_exactly_the_graphs_edges() {
        for kind in [Kind::Undirected, Kind::Directed, Kind::Bipartite] {
            let rows = (0..60).map(|i| ((i % 9).to_string(), (i * i % 11).to_string(), Some(1.0)));
            let data = WeightedGraph::from_edges(kind, rows).unwrap();
            let graph = data.graph();
            let edge = |from, to| match kind {
                Kind::Bipartite => graph.edge([from, to]).or(graph.edge([to, from])),
                _ => graph.edge([from, to]),
            };
            let neighbours = Neighbours::new(graph).map(|link| [link.leaving(), link.arriving()]);
            let nodes = 0..graph.node_count() as u32;
            for node in nodes.clone() {
                let expected = nodes
                    .clone()
                    .map(|other| (other, [edge(node, other), edge(other, node)]))
                    .filter(|&(other, edges)| other != node && edges != [None; 2]);
                assert!(neighbours.around(node).eq(expected), "{kind}, node {node}");
            }
        }
    }
}
