//! From columns of rows to a graph with one edge for each pair.

use std::ops::Range;
use std::sync::Arc;

use edgecp_table::{Categories, Places, Texts};
use rayon::prelude::*;

use crate::attribute::sort_by_name;
use crate::weighted::Row;
use crate::{Attribute, Error, Graph, Kind, Listing, Provenance, Repeats, Timeline, WeightedGraph};

/// The most rows that a graph may have, so that every count of edge ends fits 32 bits.
const MAX_ROWS: u64 = 1_000_000_000;

/// The rows of a graph as columns. Every graph is built from one.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct EdgeList {
    /// The kind of graph.
    pub kind: Kind,
    /// Each row's source, and each row's target.
    pub ids: [Categories; 2],
    /// Each row's weight, with NaN for a blank.
    pub weights: Vec<f64>,
    /// Each row's time, as a number or a date. A pair may then have a row for each time.
    pub times: Option<Attribute>,
    /// Columns with a value for each row.
    pub attributes: Vec<Attribute>,
    /// The name of the one among them that holds the user's own predictions of the weights.
    pub prediction: Option<String>,
    /// For each row 1 if it is to calibrate, and 0 if it is to train. The predictions of the latter are not trusted.
    pub split: Option<Attribute>,
    /// Sources and targets that need not have an edge.
    pub more_nodes: [Texts; 2],
    /// What to do with rows that repeat an edge and disagree.
    pub repeats: Repeats,
    /// Whether a row that repeats another exactly says nothing new. If not, `repeats` must say what
    /// to do with it.
    pub ignores_copies: bool,
    /// Where the rows stand, for errors.
    pub places: Places,
}

/// A row under the pair of nodes that it lists. Sorting brings an edge's rows together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    /// The two ends as the graph stores them, the first in the upper half.
    pair: u64,
    /// Whether the row lists the ends the other way round.
    pub reversed: bool,
    pub row: u32,
    /// Whether it has a later time than the pair's entry before it.
    is_later: bool,
}

impl EdgeList {
    /// Rows without attributes, of which those that repeat an edge must agree.
    pub fn new(kind: Kind, ids: [Categories; 2], weights: Vec<f64>) -> Self {
        Self {
            kind,
            ids,
            weights,
            times: None,
            attributes: Vec::new(),
            prediction: None,
            split: None,
            more_nodes: Default::default(),
            repeats: Repeats::Refuse,
            ignores_copies: true,
            places: Places::InOrder,
        }
    }

    /// Numbers the nodes by their ids and the edges by their ends, and merges repeated rows.
    pub fn build(&self) -> Result<WeightedGraph, Error> {
        self.check()?;
        let Numbering { ids, first_target, nodes } = self.number_nodes();
        let entry = |row: usize| {
            let listed = [0, 1].map(|end| nodes[end][self.ids[end].codes()[row] as usize]);
            let [first, second] = self.kind.arrange(listed);
            let pair = u64::from(first) << 32 | u64::from(second);
            Entry { pair, reversed: first != listed[0], row: row as u32, is_later: false }
        };
        let mut entries: Vec<_> = (0..self.weights.len()).into_par_iter().map(entry).collect();
        entries.par_sort_unstable_by_key(|entry| entry.pair);
        if let Some(times) = &self.times {
            let by_pair = entries.par_chunk_by_mut(|a, b| a.pair == b.pair);
            by_pair.for_each(|own| sort_by_time(own, times.values()));
        }
        let edges = Edges::of(&mut entries);

        // Most edges have one row. Gathering theirs in a plain loop lets the cache misses overlap.
        let by_edge = |values: &[f64], merge: &dyn Fn(&[Entry]) -> Result<f64, Error>| {
            let first_rows = edges.first_rows.par_iter();
            // Adding zero turns -0 into 0, so that the two cannot sort apart.
            let mut merged: Vec<_> = first_rows.map(|&row| values[row as usize] + 0.0).collect();
            for (edge, span) in &edges.repeated {
                merged[*edge as usize] = merge(&entries[span.clone()])? + 0.0;
            }
            Ok::<_, Error>(merged)
        };
        let weights = by_edge(&self.weights, &|rows| self.merged_weight(rows))?;
        if let Some(edge) = weights.iter().position(|weight| weight.is_infinite()) {
            let listing = self.listing(edges.first_rows[edge]);
            return Err(Error::NotFinite(Box::new(Listing {
                weight: Some(weights[edge]),
                ..listing
            })));
        }
        let merged = |column: &Attribute| {
            let values = by_edge(column.values(), &|rows| self.merged_attribute(column, rows))?;
            Ok::<_, Error>(column.with_values(values))
        };
        let mut edge_attributes =
            self.attributes.iter().map(merged).collect::<Result<Vec<_>, _>>()?;
        let split = self.split.as_ref().map(merged).transpose()?;
        sort_by_name(&mut edge_attributes);

        let Edges { mut ends, rows, first_rows, .. } = edges;
        drop(entries);
        let timeline = self.times.as_ref().map(|column| {
            let times = first_rows.par_iter().map(|&row| column.values()[row as usize] + 0.0);
            Timeline::new(column.with_values(times.collect()), &mut ends)
        });
        let node_attributes = Vec::new();
        let graph = Graph {
            kind: self.kind,
            ids,
            first_target,
            ends,
            node_attributes,
            edge_attributes,
            timeline,
            prediction: self.prediction.clone(),
            split,
        };
        Ok(WeightedGraph::new(Arc::new(graph), weights, rows, Provenance::default()))
    }

    fn check(&self) -> Result<(), Error> {
        let count = self.weights.len();
        if count as u64 > MAX_ROWS {
            return Err(Error::TooLarge { what: "rows", count: count as u64, limit: MAX_ROWS });
        }
        for codes in self.ids.iter().map(Categories::codes) {
            if codes.len() != count {
                return Err(Error::Lengths { ids: codes.len(), weights: count });
            }
            if let Some(row) = codes.iter().position(|&code| code == Categories::GAP) {
                return Err(Error::NoId(Box::new(self.listing(row as u32))));
            }
        }
        self.attributes
            .iter()
            .chain(&self.times)
            .chain(&self.split)
            .try_for_each(|column| column.check_length(count))?;
        let times = self.times.as_ref().map_or(&[][..], Attribute::values);
        match times.iter().position(|time| !time.is_finite()) {
            Some(row) => Err(Error::NoTime(Box::new(self.listing(row as u32)))),
            None => Ok(()),
        }
    }

    fn number_nodes(&self) -> Numbering {
        let more = self.more_nodes.each_ref().map(Categories::of);
        let [sources, targets] = self.ids.each_ref().map(Categories::names);
        let [more_sources, more_targets] = more.each_ref().map(Categories::names);
        let mut ids = Texts::default();
        if self.kind == Kind::Bipartite {
            let [sources, _] = merge([sources, more_sources], &mut ids);
            let first_target = ids.len() as u32;
            let [targets, _] = merge([targets, more_targets], &mut ids);
            return Numbering { ids, first_target, nodes: [sources, targets] };
        }
        let [sources, targets, ..] =
            merge([sources, targets, more_sources, more_targets], &mut ids);
        Numbering { ids, first_target: 0, nodes: [sources, targets] }
    }

    pub(crate) fn listing(&self, row: u32) -> Listing {
        let row = row as usize;
        Listing {
            place: self.places.of(row),
            source: self.ids[0].get(row).into(),
            target: self.ids[1].get(row).into(),
            weight: Some(self.weights[row]).filter(|weight| !weight.is_nan()),
        }
    }
}

impl Entry {
    /// Whether it lists the same observation as the entry before it.
    fn repeats(&self, before: &Self) -> bool {
        self.pair == before.pair && !self.is_later
    }
}

/// Puts one pair's entries in the order of their times.
fn sort_by_time(entries: &mut [Entry], times: &[f64]) {
    let mut timed: Vec<_> =
        entries.iter().map(|&entry| (times[entry.row as usize], entry)).collect();
    timed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut latest = f64::INFINITY;
    for (slot, (time, entry)) in entries.iter_mut().zip(timed) {
        *slot = Entry { is_later: time > latest, ..entry };
        latest = time;
    }
}

/// The edges that sorted entries list, each once for each of its times.
struct Edges {
    ends: Vec<[u32; 2]>,
    /// One row of each edge.
    first_rows: Vec<u32>,
    /// The edges that have several rows, with the positions of their entries.
    repeated: Vec<(u32, Range<usize>)>,
    /// The edge of each row.
    rows: Vec<Row>,
}

impl Edges {
    /// Also puts each edge's entries in order: those that list it as it is stored, and then the rest.
    fn of(entries: &mut [Entry]) -> Self {
        let count = entries.len();
        let list_rows = || {
            let mut rows = vec![Row::default(); count];
            let mut edge = 0;
            for (at, entry) in entries.iter().enumerate() {
                edge += u32::from(at > 0 && !entry.repeats(&entries[at - 1]));
                rows[entry.row as usize] = Row::new(edge, entry.reversed);
            }
            rows
        };
        let list_edges = || {
            let (ends, first_rows) = (Vec::with_capacity(count), Vec::with_capacity(count));
            let mut edges = Self { ends, first_rows, repeated: Vec::new(), rows: Vec::new() };
            let mut start = 0;
            for (edge, own) in (0..).zip(entries.chunk_by(|a, b| b.repeats(a))) {
                edges.ends.push([(own[0].pair >> 32) as u32, own[0].pair as u32]);
                edges.first_rows.push(own[0].row);
                if own.len() > 1 {
                    edges.repeated.push((edge, start..start + own.len()));
                }
                start += own.len();
            }
            edges
        };
        let (rows, edges) = rayon::join(list_rows, list_edges);
        for (_, span) in &edges.repeated {
            entries[span.clone()].sort_unstable();
        }
        Self { rows, ..edges }
    }
}

struct Numbering {
    ids: Texts,
    first_target: u32,
    /// The node of each distinct source, and of each distinct target.
    nodes: [Vec<u32>; 2],
}

/// Appends the union of sorted lists to `merged`, and gives the position there of each list's ids.
fn merge<const N: usize>(lists: [&Texts; N], merged: &mut Texts) -> [Vec<u32>; N] {
    let mut positions = lists.map(|list| Vec::with_capacity(list.len()));
    let mut rests = lists.map(|list| list.iter().peekable());
    while let Some(least) = rests.iter_mut().filter_map(|rest| rest.peek().copied()).min() {
        for (rest, positions) in rests.iter_mut().zip(&mut positions) {
            if rest.next_if_eq(&least).is_some() {
                positions.push(merged.len() as u32);
            }
        }
        merged.push(least);
    }
    positions
}
