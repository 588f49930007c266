//! From rows to a graph with one edge for each pair.

use std::sync::Arc;

use rayon::prelude::*;

use crate::ids::{Ids, Interner};
use crate::{Attribute, Blank, Error, Graph, Kind, Listing, Side, WeightedGraph};

/// The most rows that a graph may have, so that every count of edge ends fits 32 bits.
const MAX_ROWS: usize = 1_000_000_000;

/// The rows whose ids are looked up together.
const BATCH: usize = 1024;

/// What to do with rows that give one edge different weights.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Repeats {
    /// Report an error. Rows that agree are one edge.
    #[default]
    Refuse,
    /// Add the weights.
    Sum,
    /// Take their mean.
    Mean,
    /// Take the least.
    Min,
    /// Take the greatest.
    Max,
}

#[derive(Debug, Clone, Copy)]
struct Row {
    ends: [u32; 2],
    weight: f64,
    line: u32,
    position: u32,
}

/// Collects rows, and numbers their nodes and edges canonically.
#[derive(Debug)]
pub struct GraphBuilder {
    kind: Kind,
    repeats: Repeats,
    /// Sources and targets. Only a bipartite graph uses the second.
    nodes: [Interner; 2],
    rows: Vec<Row>,
    /// The sources and the targets of the last rows, whose ends are not numbered yet.
    pending: [Ids; 2],
    attributes: Vec<Attribute>,
}

impl GraphBuilder {
    /// A builder with no rows.
    pub fn new(kind: Kind) -> Self {
        let (nodes, rows, pending, attributes) = Default::default();
        Self { kind, repeats: Repeats::Refuse, nodes, rows, pending, attributes }
    }

    /// Sets what happens to rows that repeat an edge.
    pub fn combine(&mut self, repeats: Repeats) {
        self.repeats = repeats;
    }

    /// Adds a node that need not have an edge.
    pub fn add_node(&mut self, id: &str, side: Side) {
        self.interner(side).intern_all([id].into_iter());
    }

    /// Adds a row. Errors name it by `line`.
    pub fn add_edge(
        &mut self,
        source: &str,
        target: &str,
        weight: Option<f64>,
        line: u32,
    ) -> Result<(), Error> {
        if weight.is_some_and(|weight| !weight.is_finite()) {
            let (source, target) = (source.into(), target.into());
            return Err(Error::NotFinite(Box::new(Listing { line, source, target, weight })));
        }
        if self.rows.len() == MAX_ROWS {
            let limit = MAX_ROWS as u64;
            return Err(Error::TooLarge { what: "rows", count: limit + 1, limit });
        }
        if self.pending[0].len() == BATCH {
            self.number_pending();
        }
        self.pending[0].push(source);
        self.pending[1].push(target);
        let position = self.rows.len() as u32;
        // Adding zero turns -0 into 0, so that the two cannot sort apart.
        self.rows.push(Row {
            ends: [0; 2],
            weight: weight.unwrap_or(f64::NAN) + 0.0,
            line,
            position,
        });
        Ok(())
    }

    /// Adds a column with a value for each row. Where the rows of one edge differ in it, the
    /// edge gets the least value, so that their order does not matter.
    pub fn add_edge_attribute(&mut self, column: Attribute) {
        self.attributes.push(column);
    }

    /// Builds the graph.
    pub fn build(mut self) -> Result<WeightedGraph, Error> {
        self.number_pending();
        let Self { kind, repeats, nodes, mut rows, mut attributes, .. } = self;
        attributes.iter().try_for_each(|column| column.check_length(rows.len()))?;
        attributes.sort_by_key(|column| column.name().to_lowercase());

        let mut ids = Ids::default();
        let [sources, targets] = nodes.map(|side| side.sort_into(&mut ids));
        let (first_target, targets) = match kind {
            Kind::Bipartite => (sources.len() as u32, &targets),
            _ => (0, &sources),
        };
        rows.par_iter_mut().for_each(|row| {
            row.ends = [sources[row.ends[0] as usize], targets[row.ends[1] as usize]];
        });
        let pair = |row: &Row| {
            let [first, second] = kind.arrange(row.ends);
            u64::from(first) << 32 | u64::from(second)
        };
        rows.par_sort_unstable_by_key(|row| (pair(row), row.position));
        let edges = || rows.chunk_by(|a, b| pair(a) == pair(b));

        let (mut ends, mut weights, mut blanks) = (Vec::new(), Vec::new(), Vec::new());
        for (edge, rows) in (0..).zip(edges()) {
            let weight = combined_weight(rows, repeats, &ids)?;
            if weight.is_nan() {
                blanks
                    .extend(rows.iter().map(|row| (row.position, Blank { edge, ends: row.ends })));
            }
            ends.push(kind.arrange(rows[0].ends));
            weights.push(weight);
        }
        blanks.par_sort_unstable_by_key(|&(position, _)| position);

        let by_edge = |column: Attribute| {
            let value = |row: &Row| column.values()[row.position as usize];
            let least = edges().map(|rows| rows.iter().map(value).fold(f64::NAN, f64::min));
            let values = least.collect();
            column.with_values(values)
        };
        let edge_attributes = attributes.into_iter().map(by_edge).collect();
        let graph =
            Graph { kind, ids, first_target, ends, node_attributes: Vec::new(), edge_attributes };
        Ok(WeightedGraph {
            graph: Arc::new(graph),
            weights,
            blanks: blanks.into_iter().map(|(_, blank)| blank).collect(),
            row_count: rows.len(),
            end_names: None,
        })
    }

    fn interner(&mut self, side: Side) -> &mut Interner {
        &mut self.nodes[usize::from(self.kind == Kind::Bipartite && side == Side::Target)]
    }

    fn number_pending(&mut self) {
        for (end, side) in [Side::Source, Side::Target].into_iter().enumerate() {
            let ids = std::mem::take(&mut self.pending[end]);
            let (nodes, first) =
                (self.interner(side).intern_all(ids.iter()), self.rows.len() - ids.len());
            self.rows[first..].iter_mut().zip(nodes).for_each(|(row, node)| row.ends[end] = node);
        }
    }
}

/// The weight of the edge that all of `rows` list. A weight and a blank never combine.
fn combined_weight(rows: &[Row], repeats: Repeats, ids: &Ids) -> Result<f64, Error> {
    let listing = |row: &Row| Listing {
        line: row.line,
        source: ids.get(row.ends[0]).into(),
        target: ids.get(row.ends[1]).into(),
        weight: Some(row.weight).filter(|weight| !weight.is_nan()),
    };
    let first = &rows[0];
    let disagrees = |row: &&Row| match (first.weight.is_nan(), row.weight.is_nan()) {
        (false, false) => repeats == Repeats::Refuse && row.weight != first.weight,
        (one, other) => one != other,
    };
    if let Some(other) = rows[1..].iter().find(disagrees) {
        let both = Box::new([listing(first), listing(other)]);
        let same_way = other.ends == first.ends;
        return Err(if same_way { Error::Repeated(both) } else { Error::BothWays(both) });
    }
    if rows.len() == 1 || repeats == Repeats::Refuse || first.weight.is_nan() {
        return Ok(first.weight);
    }
    // Sorted, because a sum's rounding depends on its order.
    let mut weights: Vec<_> = rows.iter().map(|row| row.weight).collect();
    weights.sort_by(f64::total_cmp);
    let weight = match repeats {
        Repeats::Sum => weights.iter().sum(),
        Repeats::Mean => weights.iter().sum::<f64>() / weights.len() as f64,
        Repeats::Min | Repeats::Refuse => weights[0],
        Repeats::Max => weights[weights.len() - 1],
    };
    if weight.is_finite() {
        return Ok(weight);
    }
    Err(Error::NotFinite(Box::new(listing(&Row { weight, ..*first }))))
}
