//! From pairs of ids to questions about a graph.

use std::collections::BTreeMap;

use edgecp_graph::{Attribute, Graph, Kind, Questions, Side};
use edgecp_read::{Pairs, find_node};
use rayon::prelude::*;

/// A question for each pair. One that is an edge has that edge's attributes, where it gives none. The
/// pairs' own values of the `hidden` attributes are passed over.
pub(crate) fn questions(graph: &Graph, pairs: &Pairs, hidden: &[String]) -> Questions {
    let find = |ids: &[String; 2]| [0, 1].map(|end| find_node(graph, &ids[end], Side::BOTH[end]));
    let found: Vec<_> = pairs.ids.par_iter().map(find).collect();

    // Newcomers are numbered in the order of their ids, so that other pairs change no pair's order of ends.
    let key = |row: usize, end: usize| {
        (if graph.kind() == Kind::Bipartite { end } else { 0 }, pairs.ids[row][end].as_str())
    };
    let mut newcomers = BTreeMap::new();
    for (row, ends) in found.iter().enumerate() {
        newcomers.extend((0..2).filter(|&end| ends[end].is_none()).map(|end| (key(row, end), 0)));
    }
    (graph.node_count() as u32..).zip(newcomers.values_mut()).for_each(|(node, own)| *own = node);
    let given = pairs.nodes.as_ref().map_or(&[][..], |nodes| nodes.attributes());
    let node_columns = Matched::all(graph.node_attributes(), given);
    let values = |&(end, id): &(usize, &str)| {
        let side = (graph.kind() == Kind::Bipartite).then_some(Side::BOTH[end]);
        let row = pairs.nodes.as_ref().and_then(|nodes| nodes.row(id, side));
        node_columns.iter().map(|column| row.map_or(f64::NAN, |row| column.value(row))).collect()
    };
    let mut questions = Questions::with_newcomers(newcomers.keys().map(values).collect());

    let place = |(row, ends): (usize, [Option<u32>; 2])| {
        let ends = [0, 1].map(|end| ends[end].unwrap_or_else(|| newcomers[&key(row, end)]));
        (ends, graph.edge(ends))
    };
    let placed: Vec<_> = found.into_par_iter().enumerate().map(place).collect();
    let mut columns = Matched::all(graph.edge_attributes(), &pairs.attributes);
    for column in
        columns.iter_mut().filter(|column| hidden.iter().any(|name| name == column.own.name()))
    {
        column.given = None;
    }
    for (row, (ends, edge)) in placed.into_iter().enumerate() {
        let value = |at: usize| match (columns[at].value(row), edge) {
            (value, Some(edge)) if value.is_nan() => columns[at].own.values()[edge as usize],
            (value, _) => value,
        };
        questions.push(graph, ends, edge, value);
    }
    questions
}

/// One of the graph's attributes, and the given column of its name and type.
struct Matched<'a> {
    own: &'a Attribute,
    given: Option<&'a Attribute>,
}

impl<'a> Matched<'a> {
    fn all(own: &'a [Attribute], given: &'a [Attribute]) -> Vec<Self> {
        let key = |column: &'a Attribute| (column.name(), column.categories().is_some());
        let given: BTreeMap<_, _> = given.iter().map(|column| (key(column), column)).collect();
        own.iter().map(|own| Self { own, given: given.get(&key(own)).copied() }).collect()
    }

    /// A given row's value, as the graph's column would hold it.
    fn value(&self, row: usize) -> f64 {
        let value = self.given.and_then(|given| match self.own.categories() {
            // A category that the graph lacks is no gap, and gets the code after the last.
            Some(categories) => {
                Some(self.own.code(given.category(row)?).unwrap_or(categories.len() as f64))
            }
            None => given.values().get(row).copied(),
        });
        value.unwrap_or(f64::NAN)
    }
}
