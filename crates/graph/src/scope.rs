//! Which of a node's edges are meant.

use crate::{Graph, Kind};

/// Which of a node's edges are meant. Only a directed graph tells the last two from the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Every edge at the node.
    All,
    /// The edges that leave it.
    Leaving,
    /// The edges that arrive at it.
    Arriving,
}

impl Scope {
    /// The scopes that differ in a graph of this kind.
    pub fn of(kind: Kind) -> &'static [Self] {
        if kind == Kind::Directed {
            &[Self::All, Self::Leaving, Self::Arriving]
        } else {
            &[Self::All]
        }
    }

    /// The scope in which an edge belongs to its source, and that in which it belongs to its
    /// target.
    pub fn of_ends(kind: Kind) -> [Self; 2] {
        if kind == Kind::Directed { [Self::Leaving, Self::Arriving] } else { [Self::All; 2] }
    }

    /// The nodes that have an edge in this scope. A self loop has one.
    pub fn owners(self, [source, target]: [u32; 2]) -> impl Iterator<Item = usize> + Clone {
        let owns = [
            self != Self::Arriving,
            self == Self::Arriving || (self == Self::All && source != target),
        ];
        [source, target]
            .into_iter()
            .zip(owns)
            .filter(|&(_, owns)| owns)
            .map(|(node, _)| node as usize)
    }

    /// How many of the given observations each node of a graph has in this scope.
    pub fn degrees(self, graph: &Graph, observations: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let ends = observations.into_iter().map(|observation| graph.ends_of(observation));
        self.count(graph, ends.filter(|&[source, _]| source != u32::MAX))
    }

    pub(crate) fn count(self, graph: &Graph, ends: impl Iterator<Item = [u32; 2]>) -> Vec<u32> {
        let mut degrees = vec![0; graph.node_count()];
        ends.for_each(|ends| self.owners(ends).for_each(|node| degrees[node] += 1));
        degrees
    }
}
