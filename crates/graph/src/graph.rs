//! Everything about a graph but its weights.

use std::fmt;
use std::ops::Range;

use edgecp_table::Texts;

use crate::{Attribute, Scope};

/// How the two ends of an edge relate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An edge is an unordered pair.
    Undirected,
    /// An edge leads from its source to its target.
    Directed,
    /// Sources and targets are different nodes, even where their ids are equal.
    Bipartite,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Undirected => "undirected",
            Self::Directed => "directed",
            Self::Bipartite => "bipartite",
        })
    }
}

impl Kind {
    /// The order in which a graph of this kind stores two ends.
    pub fn arrange(self, [source, target]: [u32; 2]) -> [u32; 2] {
        match self {
            Self::Undirected => [source.min(target), source.max(target)],
            _ => [source, target],
        }
    }
}

/// The column in which an id stands. Only a bipartite graph tells the two apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The first end.
    Source,
    /// The second end.
    Target,
}

impl Side {
    /// The sides in the order of an edge's ends.
    pub const BOTH: [Self; 2] = [Self::Source, Self::Target];
}

/// Nodes, edges and their attributes, without weights.
///
/// Nodes are numbered in the order of their ids (in a bipartite graph, sources first), and edges
/// in the order of their ends. No edge is there twice.
#[derive(Debug, Clone)]
pub struct Graph {
    pub(crate) kind: Kind,
    pub(crate) ids: Texts,
    /// The first node that can be a target, which is 0 unless the graph is bipartite.
    pub(crate) first_target: u32,
    pub(crate) ends: Vec<[u32; 2]>,
    pub(crate) node_attributes: Vec<Attribute>,
    pub(crate) edge_attributes: Vec<Attribute>,
}

impl Graph {
    /// Whether the graph is undirected, directed or bipartite.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.ids.len()
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.ends.len()
    }

    /// The two ends of each edge.
    pub fn ends(&self) -> &[[u32; 2]] {
        &self.ends
    }

    /// The id of a node, which is empty if the graph has no such node.
    pub fn id(&self, node: u32) -> &str {
        self.ids.get(node as usize)
    }

    /// The nodes that can be on one side of an edge: all of them, unless the graph is bipartite.
    pub fn nodes(&self, side: Side) -> Range<u32> {
        match (self.kind, side) {
            (Kind::Bipartite, Side::Source) => 0..self.first_target,
            _ => self.first_target..self.node_count() as u32,
        }
    }

    /// The node with an id.
    pub fn node(&self, id: &str, side: Side) -> Option<u32> {
        let Range { start, end } = self.nodes(side);
        self.ids.search(start as usize..end as usize, id).map(|node| node as u32)
    }

    /// The edge between two nodes.
    pub fn edge(&self, ends: [u32; 2]) -> Option<u32> {
        self.ends.binary_search(&self.kind.arrange(ends)).ok().map(|edge| edge as u32)
    }

    /// The edge that leads the other way between two nodes. Only a directed graph has one.
    pub fn reverse(&self, [source, target]: [u32; 2]) -> Option<u32> {
        let can_have_one = self.kind == Kind::Directed && source != target;
        can_have_one.then(|| self.edge([target, source])).flatten()
    }

    /// Columns with a value for each node.
    pub fn node_attributes(&self) -> &[Attribute] {
        &self.node_attributes
    }

    /// Columns with a value for each edge.
    pub fn edge_attributes(&self) -> &[Attribute] {
        &self.edge_attributes
    }

    /// How many edges meet each node, in or out. A self loop counts once.
    pub fn degrees(&self) -> Vec<u32> {
        Scope::All.degrees(self, 0..self.edge_count() as u32)
    }
}
