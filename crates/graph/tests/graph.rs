//! Building, splitting and converting graphs, and their line graphs.

use edgecp_graph::{
    Error, GraphBuilder, Hiding, Kind, LineOperator, Repeats, Scope, Side, Split, WeightedGraph,
    line_graph,
};
use petgraph::Direction::Incoming;
use proptest::prelude::*;

/// A graph in which a pair's weight depends on the pair alone.
fn graph(kind: Kind, pairs: impl IntoIterator<Item = (u8, u8)>) -> WeightedGraph {
    let row = |(u, v): (u8, u8)| (u.to_string(), v.to_string(), Some(f64::from(u) * f64::from(v)));
    WeightedGraph::from_edges(kind, pairs.into_iter().map(row)).unwrap()
}

fn pairs() -> impl Strategy<Value = Vec<(u8, u8)>> {
    prop::collection::vec((0..12u8, 0..12u8), 1..50)
}

proptest! {
    #[test]
    fn the_order_of_rows_and_of_undirected_ends_changes_nothing(pairs in pairs()) {
        let one = graph(Kind::Undirected, pairs.clone());
        let other = graph(Kind::Undirected, pairs.into_iter().rev().map(|(u, v)| (v, u)));
        prop_assert_eq!(one.graph().ends(), other.graph().ends());
        prop_assert_eq!(one.weights(), other.weights());
        prop_assert!(one.graph().ends().is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn a_graph_survives_petgraph(pairs in pairs()) {
        let data = graph(Kind::Directed, pairs).hiding(&[0]);
        let back = WeightedGraph::from_petgraph(&data.to_petgraph::<petgraph::Directed>()).unwrap();
        prop_assert_eq!(back.graph().ends(), data.graph().ends());
        prop_assert_eq!(&back.weights()[1..], &data.weights()[1..]);
        prop_assert_eq!(back.blanks(), &data.blanks()[..1]);
    }

    #[test]
    fn the_operator_is_the_explicit_line_graphs_gcn_step(
        pairs in pairs(),
        kind in prop::sample::select(vec![Kind::Undirected, Kind::Directed, Kind::Bipartite]),
    ) {
        let data = graph(kind, pairs);
        let (graph, count) = (data.graph(), data.graph().edge_count());
        let (line, operator) = (line_graph(graph, u32::MAX).unwrap(), LineOperator::new(graph));
        let mut implicit = vec![vec![0.0; count]; count];
        for &(to, node, spread) in &operator.spread {
            for &(_, from, collect) in operator.collect.iter().filter(|entry| entry.0 == node) {
                implicit[to as usize][from as usize] += spread * collect;
            }
        }
        let degree = |edge: usize| 1.0 + line.edges_directed((edge as u32).into(), Incoming).count() as f32;
        for (to, from) in (0..count).flat_map(|to| (0..count).map(move |from| (to, from))) {
            let (head, tail) = (graph.ends()[from], graph.ends()[to]);
            let meet = if kind == Kind::Directed { head[1] == tail[0] } else { head.iter().any(|end| tail.contains(end)) };
            let arcs = line.edges_connecting((from as u32).into(), (to as u32).into()).count();
            prop_assert_eq!(arcs, usize::from(meet && from != to));
            let expected = f32::from(arcs == 1 || from == to) / (degree(to) * degree(from)).sqrt();
            let found = implicit[to][from] + if from == to { operator.own[to] } else { 0.0 };
            prop_assert!((found - expected).abs() < 1e-6);
        }
    }
}

#[test]
fn a_line_graph_past_its_limit_is_refused() {
    let star = graph(Kind::Undirected, (1..=200).map(|leaf| (0, leaf)));
    assert!(matches!(line_graph(star.graph(), 1000), Err(Error::TooLarge { count: 39_800, .. })));
}

#[test]
fn bipartite_sides_stay_apart() {
    let data = graph(Kind::Bipartite, [(1, 1), (1, 2)]);
    let node = |id, side| data.graph().node(id, side);
    assert_eq!(
        [node("1", Side::Source), node("1", Side::Target), node("2", Side::Source)],
        [Some(0), Some(1), None]
    );
}

#[test]
fn repeated_rows_agree_or_are_combined() {
    let build = |repeats, second: (&str, &str, Option<f64>)| {
        let mut builder = GraphBuilder::new(Kind::Undirected);
        builder.combine(repeats);
        builder.add_edge("a", "b", Some(1.0), 1)?;
        builder.add_edge(second.0, second.1, second.2, 2)?;
        builder.build().map(|data| data.weights().to_vec())
    };
    assert_eq!(build(Repeats::Refuse, ("b", "a", Some(1.0))), Ok(vec![1.0]));
    assert!(matches!(build(Repeats::Refuse, ("b", "a", Some(3.0))), Err(Error::BothWays(_))));
    assert!(matches!(build(Repeats::Refuse, ("a", "b", Some(3.0))), Err(Error::Repeated(_))));
    assert!(matches!(build(Repeats::Sum, ("b", "a", None)), Err(Error::BothWays(_))));
    assert!(matches!(build(Repeats::Sum, ("a", "c", Some(f64::NAN))), Err(Error::NotFinite(_))));
    for (repeats, weight) in
        [(Repeats::Sum, 4.0), (Repeats::Mean, 2.0), (Repeats::Min, 1.0), (Repeats::Max, 3.0)]
    {
        assert_eq!(build(repeats, ("a", "b", Some(3.0))), Ok(vec![weight]));
    }
}

#[test]
fn the_papers_split_is_a_seeded_partition() {
    let edges: Vec<u32> = (0..1000).collect();
    let split = Split::paper(&edges, 7);
    let folds = [&split.fit[..], &split.validation, &split.calibration, &split.test];
    assert_eq!(folds.map(<[u32]>::len), [360, 40, 400, 200]);
    let mut all = folds.concat();
    all.sort_unstable();
    assert_eq!(all, edges);
    assert_eq!(split, Split::paper(&edges, 7));
    assert_ne!(split, Split::paper(&edges, 8));
}

#[test]
fn each_pattern_hides_about_a_fifth_where_it_says() {
    let data = graph(Kind::Undirected, (0..250).flat_map(|u| (0..u / 5).map(move |v| (u, v))));
    let (graph, degrees) = (data.graph(), data.graph().degrees());
    let lesser_degree = |hiding: Hiding| {
        let hidden = hiding.choose(graph, &data.known_edges(), 1);
        assert!(
            (0.1..0.3).contains(&(hidden.len() as f64 / graph.edge_count() as f64)),
            "{hiding:?}"
        );
        let lesser = |&edge: &u32| {
            graph.ends()[edge as usize].map(|end| degrees[end as usize]).into_iter().min()
        };
        hidden.iter().filter_map(lesser).sum::<u32>() as usize / hidden.len()
    };
    assert!(lesser_degree(Hiding::Leaves) + 5 < lesser_degree(Hiding::Random));
    assert!(lesser_degree(Hiding::Random) + 5 < lesser_degree(Hiding::Hubs));
    let hidden = Scope::All.degrees(graph, Hiding::Nodes.choose(graph, &data.known_edges(), 1));
    assert!(hidden.iter().zip(&degrees).filter(|(hidden, all)| hidden == all).count() > 10);
}
