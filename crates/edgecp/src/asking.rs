//! From pairs of ids to questions about a graph.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use edgecp_graph::{Attribute, Graph, Kind, Questions, Side, Timeline};
use edgecp_read::{Pairs, find_node};
use rayon::prelude::*;

/// A question for each of some observations of a graph, about the part of it that a model has `seen`.
pub(crate) fn about_observations(graph: &Graph, observations: &[u32], seen: &Graph) -> Questions {
    if seen.timeline().is_none() {
        return Questions::about_edges(seen, observations);
    }
    let columns = Matched::all(seen.edge_attributes(), graph.edge_attributes());
    let mut questions = Questions::default();
    for &at in observations {
        let (ends, time) = (graph.ends_of(at), graph.time_of(at));
        let own = if graph.observation_count() == seen.observation_count() {
            Some(at)
        } else {
            seen.observation(ends, time)
        };
        questions.push_at(seen, ends, own, time, |column| columns[column].value(at as usize));
    }
    questions
}

/// Each pair's time. One that has none is in the period after the graph's last.
pub(crate) fn times(timeline: &Timeline, pairs: &Pairs) -> Vec<f64> {
    let given = pairs.attributes.iter().find(|column| column.name() == timeline.column().name());
    let next = LazyCell::new(|| timeline.next_times().next().unwrap_or(f64::NAN));
    let time = |row: usize| {
        given.and_then(|given| given.values().get(row).copied()).filter(|time| !time.is_nan())
    };
    (0..pairs.ids.len()).map(|row| time(row).unwrap_or_else(|| *next)).collect()
}

/// Whether each edge has one value of an attribute at all of its times.
fn is_fixed(column: &Attribute, timeline: &Timeline) -> bool {
    let mut successive = column.values().array_windows().zip(timeline.edges().array_windows());
    timeline.has_repeats()
        && successive
            .all(|([a, b], [a_edge, b_edge])| a_edge != b_edge || a.to_bits() == b.to_bits())
}

/// A question for each pair. Where it gives no attribute it has its observation's, or else its edge's if
/// that never changes. The pairs' own values of the `hidden` attributes are passed over.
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

    let times = graph.timeline().map(|timeline| times(timeline, pairs)).unwrap_or_default();
    let time = |row: usize| times.get(row).copied().unwrap_or(f64::NAN);
    let place = |(row, ends): (usize, [Option<u32>; 2])| {
        let ends = [0, 1].map(|end| ends[end].unwrap_or_else(|| newcomers[&key(row, end)]));
        (ends, graph.observation(ends, time(row)))
    };
    let placed: Vec<_> = found.into_par_iter().enumerate().map(place).collect();
    let mut columns = Matched::all(graph.edge_attributes(), &pairs.attributes);
    for column in
        columns.iter_mut().filter(|column| hidden.iter().any(|name| name == column.own.name()))
    {
        column.given = None;
    }
    let fixed_in = |column: &Matched| {
        graph.timeline().filter(|timeline| !placed.is_empty() && is_fixed(column.own, timeline))
    };
    let fixed: Vec<_> = columns.iter().map(fixed_in).collect();
    for (row, &(ends, edge)) in placed.iter().enumerate() {
        let stored = |at: usize| {
            let any_time = || Some(fixed[at]?.of_edge(graph.edge(ends)?).start);
            let observation = edge.map(|edge| edge as usize).or_else(any_time);
            observation.map_or(f64::NAN, |observation| columns[at].own.values()[observation])
        };
        let value = |at: usize| {
            Some(columns[at].value(row))
                .filter(|value| !value.is_nan())
                .unwrap_or_else(|| stored(at))
        };
        questions.push_at(graph, ends, edge, time(row), value);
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
