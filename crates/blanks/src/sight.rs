//! What an edge can see of the known weights.

use edgecp_graph::{Graph, Kind, Scope};

use crate::facets::{Facet, Which};

/// The tops of the classes for the share of an end's other edges that are known. They are closest near
/// zero, where a few more weights say most.
const SHARE_TOPS: [f64; 6] = [0.0, 0.06, 0.15, 0.3, 0.5, 0.7];
/// With no more than this share, most of what is to know about an end is unknown.
const LITTLE: f64 = 0.15;
const SHARE_CLASSES: usize = SHARE_TOPS.len() + 1;

/// What an edge sees of the edge that leads the other way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reverse {
    Absent,
    Unknown,
    Known,
}

/// How many known weights each node has around it.
pub(crate) struct Sight<'a> {
    graph: &'a Graph,
    is_known: Vec<bool>,
    /// Each node's known edges as a source, and as a target.
    known: [Vec<u32>; 2],
    /// The same for all edges.
    degrees: [Vec<u32>; 2],
}

impl<'a> Sight<'a> {
    pub fn new(graph: &'a Graph, known: &[u32]) -> Self {
        let mut is_known = vec![false; graph.edge_count()];
        known.iter().for_each(|&edge| is_known[edge as usize] = true);
        let known =
            Scope::of_ends(graph.kind()).map(|scope| scope.degrees(graph, known.iter().copied()));
        let degrees = Scope::of_ends(graph.kind())
            .map(|scope| scope.degrees(graph, 0..graph.edge_count() as u32));
        Self { graph, is_known, known, degrees }
    }

    /// How many other known weights each end of an edge has, in that edge's direction.
    pub fn counts(&self, edge: u32) -> [u32; 2] {
        let ends = self.graph.ends()[edge as usize];
        [0, 1].map(|end| {
            self.known[end][ends[end] as usize] - u32::from(self.is_known[edge as usize])
        })
    }

    pub fn reverse(&self, edge: u32) -> Reverse {
        match self.graph.reverse(self.graph.ends()[edge as usize]) {
            None => Reverse::Absent,
            Some(reverse) if self.is_known[reverse as usize] => Reverse::Known,
            Some(_) => Reverse::Unknown,
        }
    }

    /// For each end of an edge, the share of its other edges that are known, or zero if it has none.
    fn shares_of(&self, edge: u32) -> [f64; 2] {
        let ends = self.graph.ends()[edge as usize];
        let counts = self.counts(edge);
        let others = |end: usize| self.degrees[end][ends[end] as usize] - 1;
        [0, 1].map(|end| f64::from(counts[end]) / f64::from(others(end).max(1)))
    }

    /// The classes of those shares.
    fn share_classes(&self, edge: u32) -> [usize; 2] {
        let [source, target] =
            self.shares_of(edge).map(|share| SHARE_TOPS.partition_point(|&top| top < share));
        if self.graph.kind() == Kind::Undirected {
            [source.min(target), source.max(target)]
        } else {
            [source, target]
        }
    }

    /// Those classes for some edges.
    pub fn shares(&self, edges: impl Iterator<Item = u32>) -> [Facet; 2] {
        let classes: Vec<_> =
            edges.map(|edge| self.share_classes(edge).map(|class| class as u32)).collect();
        [0, 1].map(|end| Facet::new(classes.iter().map(|classes| classes[end]).collect()))
    }

    /// Whether the edges at a place in a [`profile`](Self::profile) have an end without known weights.
    pub fn is_cold(place: usize) -> bool {
        place < SHARE_CLASSES || place.is_multiple_of(SHARE_CLASSES)
    }

    /// The share of some edges that has each two classes.
    pub fn profile(&self, edges: &[u32]) -> Vec<f64> {
        let mut profile = vec![0.0; SHARE_CLASSES * SHARE_CLASSES];
        for &edge in edges {
            let [first, second] = self.share_classes(edge);
            profile[first * SHARE_CLASSES + second] += (edges.len() as f64).recip();
        }
        profile
    }

    /// How far some edges, each with its importance, hang on few nodes: one over the effective number of
    /// the ends that see little.
    pub fn concentration(&self, edges: &[u32], importances: &[f32]) -> f64 {
        let mut masses = vec![0.0; self.graph.node_count()];
        for (&edge, &importance) in edges.iter().zip(importances) {
            let ends = self.graph.ends()[edge as usize];
            for end in (0..2).filter(|&end| self.shares_of(edge)[end] <= LITTLE) {
                masses[ends[end] as usize] += f64::from(importance);
            }
        }
        let total: f64 = importances.iter().copied().map(f64::from).sum();
        masses.iter().map(|mass| (mass / total).powi(2)).sum()
    }

    /// For some edges: how many known weights each end has, within a factor of two, and what share of its edges; and in a directed
    /// graph whether the reverse is there and is known.
    pub fn facets(&self, edges: &[u32]) -> Vec<Facet> {
        let facet =
            |cell: &dyn Fn(u32) -> u32| Facet::new(edges.iter().map(|&edge| cell(edge)).collect());
        let of_end = |which: Which| {
            facet(&|edge| size_class(which.of(self.counts(edge).map(f64::from)) as u32))
        };
        let mut facets = Vec::from(Which::both(self.graph.kind()).map(of_end));
        facets.extend(self.shares(edges.iter().copied()));
        if self.graph.kind() == Kind::Directed {
            facets.push(facet(&|edge| self.reverse(edge) as u32));
        }
        facets
    }
}

/// 0 for 0, and one more for each doubling.
pub(crate) fn size_class(count: u32) -> u32 {
    u32::BITS - count.leading_zeros()
}
