//! A graph with its weights.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Attribute, Error, Graph, GraphBuilder, Kind};

/// A row whose weight is to be predicted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blank {
    /// The row's edge.
    pub edge: u32,
    /// The edge's ends, in the row's order.
    pub ends: [u32; 2],
}

/// A [`Graph`] and its weights, of which any may be unknown.
#[derive(Debug, Clone)]
pub struct WeightedGraph {
    pub(crate) graph: Arc<Graph>,
    pub(crate) weights: Vec<f64>,
    pub(crate) blanks: Vec<Blank>,
    pub(crate) row_count: usize,
    pub(crate) end_names: Option<[String; 2]>,
}

impl WeightedGraph {
    /// Builds a graph from `(source, target, weight)` rows, where `None` is a blank.
    pub fn from_edges<Id: AsRef<str>>(
        kind: Kind,
        rows: impl IntoIterator<Item = (Id, Id, Option<f64>)>,
    ) -> Result<Self, Error> {
        let mut builder = GraphBuilder::new(kind);
        for (line, (source, target, weight)) in (1..).zip(rows) {
            builder.add_edge(source.as_ref(), target.as_ref(), weight, line)?;
        }
        builder.build()
    }

    /// The graph without its weights.
    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// Each edge's weight, with NaN where it is unknown.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The edges that have a weight, in order.
    pub fn known_edges(&self) -> Vec<u32> {
        (0..).zip(&self.weights).filter(|(_, weight)| !weight.is_nan()).map(|(e, _)| e).collect()
    }

    /// The rows without a weight, in the order in which they were given.
    pub fn blanks(&self) -> &[Blank] {
        &self.blanks
    }

    /// How many rows the graph was built from. Rows that repeat an edge count each time.
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// The names of the columns that held the sources and the targets, if it was read from a file.
    pub fn end_names(&self) -> Option<&[String; 2]> {
        self.end_names.as_ref()
    }

    /// Sets the [`end_names`](Self::end_names).
    pub fn set_end_names(&mut self, names: [String; 2]) {
        self.end_names = Some(names);
    }

    /// The same graph, in which the given edges are blank too.
    pub fn hiding(&self, edges: &[u32]) -> Self {
        let mut hidden = self.clone();
        for &edge in edges {
            if let Some(weight) = hidden.weights.get_mut(edge as usize).filter(|w| !w.is_nan()) {
                *weight = f64::NAN;
                hidden.blanks.push(Blank { edge, ends: self.graph.ends[edge as usize] });
            }
        }
        hidden
    }

    /// Replaces the node attributes. Each has a value for each node, in the graph's numbering.
    pub fn set_node_attributes(&mut self, mut columns: Vec<Attribute>) -> Result<(), Error> {
        columns.iter().try_for_each(|column| column.check_length(self.graph.node_count()))?;
        columns.sort_by_key(|column| column.name().to_lowercase());
        Arc::make_mut(&mut self.graph).node_attributes = columns;
        Ok(())
    }

    /// Drops the edge attributes with these names.
    pub fn drop_edge_attributes(&mut self, names: &[String]) {
        if !names.is_empty() {
            let columns = &mut Arc::make_mut(&mut self.graph).edge_attributes;
            columns.retain(|column| !names.iter().any(|name| name == column.name()));
        }
    }
}
