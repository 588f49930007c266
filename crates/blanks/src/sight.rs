//! What an edge can see of the known weights.

use edgecp_graph::{Graph, Kind, Scope};

use crate::facets::{Facet, Which};

/// How many known weights each node has around it.
pub(crate) struct Sight<'a> {
    graph: &'a Graph,
    is_known: Vec<bool>,
    /// Each node's known edges as a source, and as a target.
    known: [Vec<u32>; 2],
}

impl<'a> Sight<'a> {
    pub fn new(graph: &'a Graph, known: &[u32]) -> Self {
        let mut is_known = vec![false; graph.edge_count()];
        known.iter().for_each(|&edge| is_known[edge as usize] = true);
        let known =
            Scope::of_ends(graph.kind()).map(|scope| scope.degrees(graph, known.iter().copied()));
        Self { graph, is_known, known }
    }

    /// How many other known weights each end of an edge has, in that edge's direction.
    pub fn counts(&self, edge: u32) -> [u32; 2] {
        let ends = self.graph.ends()[edge as usize];
        [0, 1].map(|end| {
            self.known[end][ends[end] as usize] - u32::from(self.is_known[edge as usize])
        })
    }

    /// Whether an edge's reverse is known, if it has one.
    pub fn reverse(&self, edge: u32) -> Option<bool> {
        let reverse = self.graph.reverse(self.graph.ends()[edge as usize])?;
        Some(self.is_known[reverse as usize])
    }

    /// For each end of every edge, the share of its other edges that are known.
    pub fn shares(&self) -> [Facet; 2] {
        let graph = self.graph;
        let degrees = Scope::of_ends(graph.kind())
            .map(|scope| scope.degrees(graph, 0..graph.edge_count() as u32));
        let shares = |edge: usize| {
            let others = |end: usize| degrees[end][graph.ends()[edge][end] as usize] - 1;
            let counts = self.counts(edge as u32);
            [0, 1].map(|end| f64::from(counts[end]) / f64::from(others(end)))
        };
        Which::both(graph.kind())
            .map(|which| Facet::of_numbers(graph.edge_count(), |edge| which.of(shares(edge))))
    }

    /// For some edges: how many known weights each end has, within a factor of two, and in a directed
    /// graph whether the reverse is there and is known.
    pub fn facets(&self, edges: &[u32]) -> Vec<Facet> {
        let facet =
            |cell: &dyn Fn(u32) -> u32| Facet::new(edges.iter().map(|&edge| cell(edge)).collect());
        let of_end = |which: Which| {
            facet(&|edge| size_class(which.of(self.counts(edge).map(f64::from)) as u32))
        };
        let mut facets = Vec::from(Which::both(self.graph.kind()).map(of_end));
        if self.graph.kind() == Kind::Directed {
            facets.push(facet(&|edge| {
                self.reverse(edge).map_or(0, |is_known| 1 + u32::from(is_known))
            }));
        }
        facets
    }
}

/// 0 for 0, and one more for each doubling.
pub(crate) fn size_class(count: u32) -> u32 {
    u32::BITS - count.leading_zeros()
}
