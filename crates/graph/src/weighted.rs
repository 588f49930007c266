//! A graph with its weights, and the rows that listed them.

use std::sync::Arc;

use rayon::prelude::*;

use crate::attribute::sort_by_name;
use crate::{Attribute, Error, Graph, GraphBuilder, Kind, Timeline};

/// A row whose weight is to be predicted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Blank {
    /// The row's edge, or in a graph over time its observation.
    pub edge: u32,
    /// The edge's ends, in the row's order.
    pub ends: [u32; 2],
}

/// What a graph remembers of the table that it was read from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provenance {
    /// The names of the columns that held the sources and the targets.
    pub end_names: Option<[String; 2]>,
    /// Whether those columns held integers rather than text.
    pub integer_ids: bool,
    /// The Unix permissions that all of its files had. What is made of it should have no more.
    pub permissions: Option<u32>,
}

/// A row's edge, and in the lowest bit whether the row lists its ends the other way round.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Row(u32);

impl Row {
    pub fn new(edge: u32, reversed: bool) -> Self {
        Self(edge << 1 | u32::from(reversed))
    }

    fn edge(self) -> u32 {
        self.0 >> 1
    }

    fn is_reversed(self) -> bool {
        self.0 & 1 == 1
    }
}

/// A [`Graph`], its weights, of which any may be unknown, and the rows that listed them.
///
/// Several rows may list one edge, but the graph has that edge once. Cloning copies no column.
#[derive(Debug, Clone)]
pub struct WeightedGraph {
    graph: Arc<Graph>,
    weights: Arc<Vec<f64>>,
    rows: Arc<Vec<Row>>,
    blanks: Arc<Vec<Blank>>,
    provenance: Provenance,
}

impl WeightedGraph {
    pub(crate) fn new(
        graph: Arc<Graph>,
        weights: Vec<f64>,
        rows: Vec<Row>,
        provenance: Provenance,
    ) -> Self {
        let (weights, rows) = (Arc::new(weights), Arc::new(rows));
        Self { graph, weights, rows, blanks: Arc::default(), provenance }.with_blanks_listed()
    }

    fn with_blanks_listed(self) -> Self {
        let blank = |row: usize| Blank { edge: self.rows[row].edge(), ends: self.row_ends(row) };
        let blanks = Arc::new(self.blank_rows().into_par_iter().map(blank).collect());
        Self { blanks, ..self }
    }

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

    /// Each observation's weight, with NaN where it is unknown.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The edges that have a weight, in order.
    pub fn known_edges(&self) -> Vec<u32> {
        let known = (0..).zip(self.weights()).filter(|(_, weight)| !weight.is_nan());
        known.map(|(edge, _)| edge).collect()
    }

    /// The rows without a weight, in the order in which they were given.
    pub fn blanks(&self) -> &[Blank] {
        &self.blanks
    }

    /// The positions of those rows among all rows.
    pub fn blank_rows(&self) -> Vec<usize> {
        // A byte for each edge stays in the cache where the weights would not.
        let is_blank: Vec<_> = self.weights.par_iter().map(|weight| weight.is_nan()).collect();
        let is_blank_row = |&row: &usize| is_blank[self.rows[row].edge() as usize];
        (0..self.rows.len()).into_par_iter().filter(is_blank_row).collect()
    }

    /// How many rows the graph was built from. Rows that repeat an edge count each time.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The edge of each row, in the order in which the rows were given.
    pub fn row_edges(&self) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.rows.iter().map(|row| row.edge())
    }

    /// A row's source and target, as it listed them.
    ///
    /// # Panics
    /// As indexing does, if there is no such row.
    pub fn row_ends(&self, row: usize) -> [u32; 2] {
        let [first, second] = self.graph.ends_of(self.rows[row].edge());
        if self.rows[row].is_reversed() { [second, first] } else { [first, second] }
    }

    /// Each observation's source and target, as its last row listed them.
    pub fn listed_ends(&self) -> Vec<[u32; 2]> {
        self.last_rows().into_iter().map(|row| self.row_ends(row)).collect()
    }

    /// The position of each observation's last row.
    pub fn last_rows(&self) -> Vec<usize> {
        let mut rows = vec![0; self.weights.len()];
        self.row_edges().enumerate().for_each(|(row, at)| rows[at as usize] = row);
        rows
    }

    /// What it remembers of the table that it was read from.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The same, to be set by a reader.
    pub fn provenance_mut(&mut self) -> &mut Provenance {
        &mut self.provenance
    }

    /// The names of the columns that held the sources and the targets, if it was read from a table.
    pub fn end_names(&self) -> Option<&[String; 2]> {
        self.provenance.end_names.as_ref()
    }

    /// Sets the [`end_names`](Self::end_names).
    pub fn set_end_names(&mut self, names: [String; 2]) {
        self.provenance.end_names = Some(names);
    }

    /// The same graph, in which the given edges are blank too.
    pub fn hiding(&self, edges: &[u32]) -> Self {
        let mut weights = self.weights().to_vec();
        for &edge in edges {
            if let Some(weight) = weights.get_mut(edge as usize) {
                *weight = f64::NAN;
            }
        }
        Self { weights: Arc::new(weights), ..self.clone() }.with_blanks_listed()
    }

    /// The same nodes, without the given observations and their rows.
    pub fn without_edges(&self, edges: &[u32]) -> Self {
        let mut is_kept = vec![true; self.weights.len()];
        for &edge in edges {
            is_kept.get_mut(edge as usize).into_iter().for_each(|is_kept| *is_kept = false);
        }
        let kept: Vec<_> =
            (0..).zip(is_kept).filter(|&(_, is_kept)| is_kept).map(|(edge, _)| edge).collect();
        let mut numbers = vec![None; self.weights.len()];
        (0..).zip(&kept).for_each(|(number, &edge)| numbers[edge as usize] = Some(number));
        let renumbered =
            |row: &Row| Some(Row::new(numbers[row.edge() as usize]?, row.is_reversed()));
        let of_kept = |values: &[f64]| kept.iter().map(|&edge| values[edge as usize]).collect();
        let kept_column = |column: &Attribute| column.with_values(of_kept(column.values()));

        let mut graph = self.graph.bare(&[]);
        graph.ends = kept.iter().map(|&edge| self.graph.ends_of(edge)).collect();
        graph.edge_attributes = self.graph.edge_attributes.iter().map(kept_column).collect();
        graph.prediction.clone_from(&self.graph.prediction);
        graph.split = self.graph.split().map(kept_column);
        graph.timeline = self
            .graph
            .timeline()
            .map(|all| Timeline::new(kept_column(all.column()), &mut graph.ends));
        let rows = self.rows.iter().filter_map(renumbered).collect();
        Self::new(graph.into(), of_kept(&self.weights), rows, self.provenance.clone())
    }

    /// The latest time that has a known weight, if it is a graph over time.
    pub fn last_known_time(&self) -> Option<f64> {
        let rows = self.graph.timeline()?.times().iter().zip(self.weights());
        rows.filter(|(_, weight)| !weight.is_nan()).map(|(&time, _)| time).reduce(f64::max)
    }

    /// The same nodes, without the rows that are later than a time.
    pub fn until(&self, time: f64) -> Self {
        let observations = 0..self.weights.len() as u32;
        let later: Vec<_> = observations.filter(|&at| self.graph.time_of(at) > time).collect();
        if later.is_empty() { self.clone() } else { self.without_edges(&later) }
    }

    /// The same rows with their times as an attribute, unless an edge has several.
    pub fn without_time(&self) -> Option<Self> {
        match self.graph.timeline() {
            Some(_) => Some(Self { graph: self.graph.without_time()?.into(), ..self.clone() }),
            None => Some(self.clone()),
        }
    }

    /// The edges in the order of their first rows.
    pub fn edges_by_row(&self) -> Vec<u32> {
        let mut is_listed = vec![false; self.weights.len()];
        let is_first = |&edge: &u32| !std::mem::replace(&mut is_listed[edge as usize], true);
        self.row_edges().filter(is_first).collect()
    }

    /// Replaces the node attributes. Each has a value for each node, in the graph's numbering.
    pub fn set_node_attributes(&mut self, mut columns: Vec<Attribute>) -> Result<(), Error> {
        columns.iter().try_for_each(|column| column.check_length(self.graph.node_count()))?;
        sort_by_name(&mut columns);
        Arc::make_mut(&mut self.graph).node_attributes = columns;
        Ok(())
    }

    /// The known observations that the user's own split has train.
    pub fn marked_to_train(&self) -> Vec<u32> {
        let mut known = self.graph.split().map(|_| self.known_edges()).unwrap_or_default();
        known.retain(|&at| !self.graph.calibrates(at));
        known
    }

    /// Blanks the user's predictions for the rows that are [marked to train](Self::marked_to_train), which their
    /// model has seen.
    pub fn drop_fitted_predictions(&mut self) {
        let fitted = self.marked_to_train();
        if let Some(at) = self.graph.prediction_column().filter(|_| !fitted.is_empty()) {
            let column = &mut Arc::make_mut(&mut self.graph).edge_attributes[at];
            let mut values = column.values().to_vec();
            fitted.iter().for_each(|&row| values[row as usize] = f64::NAN);
            *column = column.with_values(values);
        }
    }

    /// Drops the edge attributes with these names.
    pub fn drop_edge_attributes(&mut self, names: &[String]) {
        if !names.is_empty() {
            let columns = &mut Arc::make_mut(&mut self.graph).edge_attributes;
            columns.retain(|column| !names.iter().any(|name| name == column.name()));
        }
    }
}
