//! Everything about a graph but its weights.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::ids::Ids;
use crate::{Attribute, Error, Scope};

/// How the two ends of an edge relate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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

/// Nodes, edges and their attributes, without weights.
///
/// Nodes are numbered in the order of their ids (in a bipartite graph, sources first), and edges
/// in the order of their ends. No edge is there twice.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Graph {
    pub(crate) kind: Kind,
    pub(crate) ids: Ids,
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

    /// The id of a node.
    ///
    /// # Panics
    /// As indexing does, if the graph has no such node.
    pub fn id(&self, node: u32) -> &str {
        self.ids.get(node)
    }

    /// The node with an id.
    pub fn node(&self, id: &str, side: Side) -> Option<u32> {
        let nodes = match (self.kind, side) {
            (Kind::Bipartite, Side::Source) => 0..self.first_target,
            _ => self.first_target..self.node_count() as u32,
        };
        self.ids.find(nodes, id)
    }

    /// The edge between two nodes.
    pub fn edge(&self, ends: [u32; 2]) -> Option<u32> {
        self.ends.binary_search(&self.kind.arrange(ends)).ok().map(|edge| edge as u32)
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

    /// Checks a graph that was deserialised. A built one always passes.
    pub fn validate(&self) -> Result<(), Error> {
        let nodes = self.node_count();
        if !self.ids.is_consistent() || self.first_target as usize > nodes {
            return Err(Error::Inconsistent("ids"));
        }
        let sound = |&ends: &[u32; 2]| {
            self.kind.arrange(ends) == ends && ends.iter().all(|&end| (end as usize) < nodes)
        };
        if !self.ends.is_sorted_by(|a, b| a < b) || !self.ends.iter().all(sound) {
            return Err(Error::Inconsistent("edges"));
        }
        self.node_attributes.iter().try_for_each(|column| column.check_length(nodes))?;
        self.edge_attributes.iter().try_for_each(|column| column.check_length(self.ends.len()))
    }
}
