//! What a description may and may not depend on.

use edgecp_graph::{Attribute, GraphBuilder, Kind, Questions, WeightedGraph};
use edgecp_method::Range;
use proptest::prelude::*;

use super::*;
use crate::fields::Positions;
use crate::nodes::NodeTable;

type Row = ((u8, u8), f64);

/// A dense little graph, so that self loops, reciprocal edges and triangles are all common.
fn rows() -> impl Strategy<Value = Vec<Row>> {
    prop::collection::btree_map((0..12u8, 0..12u8), 0.1..50.0f64, 20..110)
        .prop_map(|rows| rows.into_iter().collect())
}

fn kinds() -> impl Strategy<Value = Kind> {
    prop::sample::select(vec![Kind::Undirected, Kind::Directed, Kind::Bipartite])
}

/// Every fifth row is blank.
fn graph(kind: Kind, rows: &[Row], with_attributes: bool) -> WeightedGraph {
    let mut builder = GraphBuilder::new(kind);
    let rows: Vec<_> =
        rows.iter().filter(|((u, v), _)| kind != Kind::Undirected || u <= v).collect();
    for &&((u, v), weight) in &rows {
        builder
            .add_edge(&u.to_string(), &v.to_string(), ((u + 2 * v) % 5 > 0).then_some(weight), 0)
            .unwrap();
    }
    let colour = |index: usize| [Some("red"), Some("blue"), None][index % 3];
    if with_attributes {
        builder.add_edge_attribute(Attribute::categorical("colour", (0..rows.len()).map(colour)));
        builder.add_edge_attribute(Attribute::numeric(
            "size",
            rows.iter().map(|row| row.0.1.into()).collect(),
        ));
    }
    let mut data = builder.build().unwrap();
    if with_attributes {
        data.set_node_attributes(vec![Attribute::categorical(
            "colour",
            (0..data.graph().node_count()).map(colour),
        )])
        .unwrap();
    }
    data
}

/// A describer on a fixed scale, with positions. The trend and the matrix, in which an edge has a faint
/// say through choices that all edges make together, have tests of their own.
fn describer(data: &WeightedGraph, weights: &[f64]) -> Describer {
    let span = [0.1, 1.0, 2.0, 50.0];
    let transform = Transform::new(&span, &Range::new(span.into()).unwrap());
    let scaled_weights: Vec<_> = weights.iter().map(|&weight| transform.scaled(weight)).collect();
    let settings = Settings::default();
    let graph = data.graph().clone();
    let mut bare = data.clone();
    bare.drop_edge_attributes(&["colour".into(), "size".into()]);
    bare.set_node_attributes(Vec::new()).unwrap();
    let fitted = Describer::fit(
        bare.graph().clone(),
        transform,
        scaled_weights,
        Effort::UNLIMITED,
        &settings,
    );
    let mut stored = Arc::unwrap_or_clone(fitted.unwrap().stored);
    let models = Arc::get_mut(&mut stored.models).unwrap();
    models.positions =
        Some(Positions::fit(&graph, &stored.scaled_weights, &transform, &settings).unwrap());
    models.nodes = NodeTable::new(&graph, &stored.scaled_weights).into();
    models.completion = None;
    Describer::around(graph, stored, &Progress::default()).unwrap()
}

fn description(describer: &Describer, question: &Question) -> Vec<f32> {
    let mut rows = Rows::default();
    describer.describe(question, View::default(), &mut rows);
    [&rows.features[..], &rows.anchors[0]].concat()
}

fn first_difference(a: &[f32], b: &[f32]) -> Option<(usize, f32, f32)> {
    let same = |a: f32, b: f32| (a - b).abs() < 1e-4 || !(a.is_finite() || b.is_finite());
    a.iter().zip(b).enumerate().map(|(at, (&a, &b))| (at, a, b)).find(|&(_, a, b)| !same(a, b))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn an_edges_own_weight_is_not_in_its_description(
        rows in rows(),
        kind in kinds(),
        pick: prop::sample::Index,
        other in 0.1..50.0f64,
    ) {
        let data = graph(kind, &rows, true);
        let edge = *pick.get(&data.known_edges());
        let mut changed = data.weights().to_vec();
        changed[edge as usize] = other;
        let questions = Questions::about_edges(data.graph(), &[edge]);
        let [before, after] = [data.weights(), &changed].map(|weights| description(&describer(&data, weights), &questions.to_vec()[0]));
        prop_assert_eq!(first_difference(&before, &after), None);
    }

    #[test]
    fn a_new_pair_is_described_as_if_it_were_a_blank_edge(rows in rows(), kind in kinds(), pick: prop::sample::Index) {
        let with = graph(kind, &rows, false);
        prop_assume!(!with.blanks().is_empty());
        let edge = pick.get(with.blanks()).edge;
        let ends = with.graph().ends()[edge as usize];
        let ids = ends.map(|end| with.graph().id(end).parse::<u8>().unwrap());
        let is_edge = |&(u, v): &(u8, u8)| [u, v] == ids || (kind == Kind::Undirected && [v, u] == ids);
        let others: Vec<_> = rows.iter().copied().filter(|(pair, _)| !is_edge(pair)).collect();
        let without = graph(kind, &others, false);
        prop_assume!(without.graph().node_count() == with.graph().node_count());

        let as_edge = describer(&with, with.weights());
        // What is fitted to the whole graph goes by its number of edges, which is not what is compared here.
        let mut stored = Arc::unwrap_or_clone(describer(&without, without.weights()).stored);
        stored.models = as_edge.stored.models.clone();
        let mut as_pair = Describer::around(without.graph().clone(), stored, &Progress::default()).unwrap();
        as_pair.shapes = as_edge.shapes.clone();
        let before = description(&as_edge, &Question { ends, edge: Some(edge), time: f64::NAN, attributes: &[], newcomers: &[] });
        let after = description(&as_pair, &Question { ends, edge: None, time: f64::NAN, attributes: &[], newcomers: &[] });
        prop_assert_eq!(first_difference(&before, &after), None);
    }
}
