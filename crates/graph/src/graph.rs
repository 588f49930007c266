//! Everything about a graph but its weights.

use std::fmt;
use std::ops::Range;

use edgecp_table::Texts;

use crate::{Attribute, Scope, Timeline};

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
    /// The kind that some switches ask for. A bipartite graph is directed too, so that switch comes first.
    pub fn chosen(directed: bool, undirected: bool, bipartite: bool) -> Option<Self> {
        let kinds = [
            (bipartite, Self::Bipartite),
            (directed, Self::Directed),
            (undirected, Self::Undirected),
        ];
        kinds.into_iter().find_map(|(is_asked, kind)| is_asked.then_some(kind))
    }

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
    pub(crate) timeline: Option<Timeline>,
    /// The name of the edge attribute that holds the user's own predictions.
    pub(crate) prediction: Option<String>,
    pub(crate) split: Option<Attribute>,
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

    /// Columns with a value for each observation.
    pub fn edge_attributes(&self) -> &[Attribute] {
        &self.edge_attributes
    }

    /// How many edges meet each node, in or out. A self loop counts once.
    pub fn degrees(&self) -> Vec<u32> {
        Scope::All.count(self, self.ends.iter().copied())
    }

    /// The position of the edge attribute that holds the user's own predictions of the weights.
    pub fn prediction_column(&self) -> Option<usize> {
        let name = self.prediction.as_deref()?;
        self.edge_attributes.iter().position(|column| column.name() == name)
    }

    /// The user's own split: for each observation 1 if it is to calibrate, and 0 if it is to train.
    pub fn split(&self) -> Option<&Attribute> {
        self.split.as_ref()
    }

    /// Whether the user's own split has an observation calibrate.
    pub fn calibrates(&self, observation: u32) -> bool {
        self.split().is_some_and(|split| split.values().get(observation as usize) == Some(&1.0))
    }

    /// When its edges were observed, if it is a graph over time.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.timeline.as_ref()
    }

    /// The number of observations, each of which has a weight or is blank. Without time they are the edges.
    pub fn observation_count(&self) -> usize {
        self.timeline().map_or(self.ends.len(), |timeline| timeline.edges().len())
    }

    /// The edge of an observation, or `u32::MAX` if there is no such observation.
    #[inline]
    pub fn edge_of(&self, observation: u32) -> u32 {
        let edge = |timeline: &Timeline| timeline.edges().get(observation as usize).copied();
        self.timeline().map_or(observation, |timeline| edge(timeline).unwrap_or(u32::MAX))
    }

    /// The ends of an observation, which are `u32::MAX` if there is no such observation.
    #[inline]
    pub fn ends_of(&self, observation: u32) -> [u32; 2] {
        self.ends.get(self.edge_of(observation) as usize).copied().unwrap_or([u32::MAX; 2])
    }

    /// The time of an observation, or NaN if it has none.
    #[inline]
    pub fn time_of(&self, observation: u32) -> f64 {
        let time = self.timeline().and_then(|timeline| timeline.times().get(observation as usize));
        time.copied().unwrap_or(f64::NAN)
    }

    /// The observation of two nodes at a time. A graph without time has their edge at any.
    pub fn observation(&self, ends: [u32; 2], time: f64) -> Option<u32> {
        let edge = self.edge(ends)?;
        self.timeline().map_or(Some(edge), |timeline| timeline.find(edge, time))
    }

    /// The observation that leads the other way between two nodes at a time.
    pub fn reverse_at(&self, ends: [u32; 2], time: f64) -> Option<u32> {
        let edge = self.reverse(ends)?;
        self.timeline().map_or(Some(edge), |timeline| timeline.find(edge, time))
    }

    /// The same nodes with only the `kept` edges, which must be ascending, and no edge attributes or times.
    pub fn bare(&self, kept: &[u32]) -> Self {
        Self {
            kind: self.kind,
            ids: self.ids.clone(),
            first_target: self.first_target,
            ends: kept.iter().filter_map(|&edge| self.ends.get(edge as usize).copied()).collect(),
            node_attributes: self.node_attributes.clone(),
            edge_attributes: Vec::new(),
            timeline: None,
            prediction: None,
            split: None,
        }
    }

    /// The same graph with its times as a last edge attribute, unless an edge has several.
    pub fn without_time(&self) -> Option<Self> {
        if self.timeline().is_some_and(Timeline::has_repeats) {
            return None;
        }
        let mut graph = self.clone();
        graph
            .edge_attributes
            .extend(graph.timeline.take().map(|timeline| timeline.column().clone()));
        Some(graph)
    }
}
