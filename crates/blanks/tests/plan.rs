//! Which blanks are found not to be random, and what is held out for them.

use edgecp_blanks::Plan;
use edgecp_graph::{Graph, Hiding, Kind, Scope, WeightedGraph, generator};
use edgecp_method::Error;
use edgecp_synthetic::Shape;
use rand::RngExt;

fn graph(edges: usize) -> WeightedGraph {
    Shape::PowerLaw.generate(edges, 0).with_blanks(|_| false).unwrap()
}

fn plan(data: &WeightedGraph, hiding: Hiding, seed: u64) -> (Vec<u32>, Plan) {
    let hidden = hiding.choose(data.graph(), &data.known_edges(), seed);
    let known = data.hiding(&hidden).known_edges();
    let plan = Plan::new(data.graph(), &known, &data.edges_by_row(), 9, seed).unwrap();
    let mut all = [&plan.split.fit[..], &plan.split.validation, &plan.split.calibration].concat();
    all.sort_unstable();
    assert_eq!(all, known, "the folds are a partition of the known edges");
    (hidden, plan)
}

#[test]
fn random_blanks_are_almost_never_rejected() {
    let data = graph(600);
    assert!(
        (0..2000).filter(|&seed| plan(&data, Hiding::Random, seed).1.shift.is_some()).count() <= 4
    );
}

#[test]
fn evenly_spread_blanks_need_no_remedy() {
    let data = graph(20_000);
    let known: Vec<_> = data.known_edges().into_iter().filter(|edge| edge % 5 > 0).collect();
    assert!(Plan::new(data.graph(), &known, &data.edges_by_row(), 9, 0).unwrap().shift.is_none());
}

#[test]
fn the_calibration_fold_leans_as_the_blanks_do() {
    let data = graph(20_000);
    let (graph, degrees): (&Graph, _) = (data.graph(), data.graph().degrees());
    let log_degree = |edge: u32| {
        graph.ends()[edge as usize]
            .map(|end| f64::from(degrees[end as usize]).ln())
            .into_iter()
            .fold(f64::MAX, f64::min)
    };
    for hiding in [Hiding::Hubs, Hiding::Leaves] {
        let (hidden, Plan { split, shift }) = plan(&data, hiding, 1);
        let importance = shift.expect("the pattern is found").importance;
        let mean = |edges: &[u32], weight: &dyn Fn(u32) -> f64| {
            edges.iter().map(|&edge| weight(edge) * log_degree(edge)).sum::<f64>()
                / edges.iter().map(|&edge| weight(edge)).sum::<f64>()
        };
        let (blanks, rest) = (mean(&hidden, &|_| 1.0), mean(&split.fit, &|_| 1.0));
        let calibration = mean(&split.calibration, &|edge| importance[edge as usize].into());
        assert!(
            (calibration - blanks).abs() < 0.2 * (rest - blanks).abs(),
            "{hiding:?}: {calibration}, {blanks}, {rest}"
        );
    }
}

#[test]
fn scattered_routes_in_a_complete_graph_are_not_taken_for_a_region() {
    let mut graph = Shape::Complete.generate(20_000, 0);
    let routes = graph.rows.len();
    graph.rows.extend(graph.rows.clone().into_iter().map(|(a, b, weight)| (b, a, weight)));
    graph.kind = Kind::Directed;
    for seed in 0..12 {
        let random = &mut generator(seed, "blanks");
        let is_blank: Vec<_> = (0..routes).map(|_| random.random_bool(0.2)).collect();
        let data = graph.with_blanks(|row| is_blank[row % routes]).unwrap();
        let plan = Plan::new(data.graph(), &data.known_edges(), &[], 9, seed).unwrap();
        let dependence = plan.shift.unwrap().dependence;
        // Each route counts as one case, and five regions would give over 0.01.
        assert!((0.0002..0.002).contains(&dependence), "{dependence}");
    }
}

#[test]
fn whole_nodes_are_held_out_where_whole_nodes_are_blank() {
    let data = graph(20_000);
    let (_, Plan { split, shift }) = plan(&data, Hiding::Nodes, 1);
    assert!(shift.unwrap().pattern.unwrap().share_together() > 0.95);
    let trained = Scope::All.degrees(data.graph(), split.fit.into_iter().chain(split.validation));
    let cold = |&&edge: &&u32| {
        data.graph().ends()[edge as usize].iter().any(|&end| trained[end as usize] == 0)
    };
    assert!(split.calibration.iter().filter(cold).count() > 1500);
}

#[test]
fn too_few_known_weights_say_how_many_are_needed() {
    let data = graph(100);
    let plan = |known: usize| Plan::new(data.graph(), &data.known_edges()[..known], &[], 9, 0);
    assert!(matches!(plan(17), Err(Error::TooFewKnown { needed: 18, found: 17 })));
    let split = plan(18).unwrap().split;
    assert!(split.calibration.len() >= 9 && !split.fit.is_empty() && !split.validation.is_empty());
}

#[test]
fn a_run_of_blank_rows_is_no_random_sample_but_needs_no_other_folds() {
    let data = graph(2000);
    let rows = data.edges_by_row();
    let known = data.hiding(&rows[1900..]).known_edges();
    let [by_row, unordered] =
        [&rows[..], &[]].map(|order| Plan::new(data.graph(), &known, order, 9, 0).unwrap());
    assert!(unordered.shift.is_none() && by_row.split == unordered.split);
    assert_eq!(by_row.shift.unwrap().row_order, rows);
}
