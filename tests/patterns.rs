//! Blanks that are not a random sample.

use edgecp::{
    Answer, Doubt, Guarantee, Hiding, Kind, Model, Options, ReadOptions, Source, WeightedGraph,
    evaluate, read_edges,
};
use edgecp_synthetic::{Shape, Synthetic};

use crate::{assert_covers, coverage, every_fifth, fit, fixture, truth_of};

fn share_with(answers: &[Answer], guarantee: Guarantee) -> f64 {
    answers.iter().filter(|answer| answer.guarantee == guarantee).count() as f64
        / answers.len() as f64
}

/// The default's coverage where some edges are blank, nearly all of which must be approximate.
fn coverage_of(data: &WeightedGraph, hidden: &[u32], seed: u64) -> f64 {
    let blanked = data.hiding(hidden);
    let model = Model::fit(&blanked, &Options::default().seed(seed)).unwrap();
    let answers = model.predict_blanks().unwrap();
    assert!(share_with(&answers, Guarantee::Approximate) >= 0.95);
    let truth: Vec<_> =
        blanked.blanks().iter().map(|blank| data.weights()[blank.edge as usize]).collect();
    coverage(&answers, &truth)
}

/// The same for the edges whose ends' ids pass a test.
fn coverage_where(graph: &Synthetic, seed: u64, is_blank: impl Fn([u32; 2]) -> bool) -> f64 {
    let data = graph.with_blanks(|_| false).unwrap();
    let ids = |&edge: &u32| {
        data.graph().ends()[edge as usize].map(|end| data.graph().id(end).parse().unwrap())
    };
    coverage_of(
        &data,
        &Vec::from_iter(data.known_edges().into_iter().filter(|edge| is_blank(ids(edge)))),
        seed,
    )
}

#[test]
fn random_blanks_are_exact() {
    for shape in [Shape::PowerLaw, Shape::Grid, Shape::Ratings, Shape::Star] {
        let model = fit(&shape.generate(2000, 1), "context");
        assert_eq!(
            share_with(&model.predict_blanks().unwrap(), Guarantee::Exact),
            1.0,
            "{shape:?}"
        );
    }
}

#[test]
fn blank_nodes_hubs_leaves_and_regions_are_covered() {
    for (shape, hiding, seeds) in [
        (Shape::PowerLaw, Hiding::Nodes, 3),
        (Shape::PowerLaw, Hiding::Hubs, 3),
        (Shape::PowerLaw, Hiding::Leaves, 3),
        (Shape::PowerLaw, Hiding::Region, 6),
        (Shape::Grid, Hiding::Region, 6),
    ] {
        assert_covers(&format!("{hiding:?} of {shape:?}"), seeds, |seed| {
            let data = shape.generate(8000, seed).with_blanks(|_| false).unwrap();
            coverage_of(&data, &hiding.choose(data.graph(), &data.known_edges(), seed), seed)
        });
    }
}

#[test]
fn an_edge_and_its_reverse_may_be_blank_together() {
    let is_blank = |[a, b]: [u32; 2]| (a * b + a + b).is_multiple_of(5);
    assert_covers("a grid", 2, |seed| {
        coverage_where(&Shape::Grid.generate(8000, seed), seed, is_blank)
    });
    assert_covers("a mirrored graph", 2, |seed| {
        let mut graph = Shape::PowerLaw.generate(5000, seed);
        graph.rows.extend(graph.rows.clone().into_iter().map(|(a, b, weight)| (b, a, weight)));
        coverage_where(&Synthetic { kind: Kind::Directed, ..graph }, seed, is_blank)
    });
}

#[test]
fn nodes_may_be_blank_in_one_direction_only() {
    // Each weight is what its source tends to give plus what its target tends to get.
    let mut graph = Shape::Ratings.generate(16_000, 8);
    graph.kind = Kind::Directed;
    for (source, target, weight) in &mut graph.rows {
        *target = (*target - 401) * 3 / 2;
        *weight = f64::from(*source * 7).sin()
            + f64::from(*target * 3).sin()
            + 0.1 * f64::from(*source + *target).sin();
    }
    assert_covers("one direction", 4, |seed| {
        coverage_where(&graph, seed, |ends| ends[seed as usize % 2] % 6 == seed as u32)
    });
}

#[test]
fn a_single_new_node_with_few_edges_is_covered() {
    assert_covers("one node", 300, |seed| {
        let mut graph = Shape::Complete.generate(200, seed);
        graph.rows.retain(|&(source, target, _)| target > 0 || source <= 1 + seed as u32 % 3);
        let is_blank = |row: usize| graph.rows[row].1 == 0;
        let model = Model::fit(&graph.with_blanks(is_blank).unwrap(), &Options::default()).unwrap();
        coverage(&model.predict_blanks().unwrap(), &graph.truth(is_blank))
    });
}

#[test]
fn the_papers_methods_are_calibrated_for_the_pattern_too() {
    for hiding in [Hiding::Nodes, Hiding::Hubs, Hiding::Leaves] {
        assert_covers(&format!("{hiding:?}"), 2, |seed| {
            let data = Shape::PowerLaw.generate(12_000, seed).with_blanks(|_| false).unwrap();
            let evaluation = evaluate(&data, &["vanilla"], hiding, &Options::default()).unwrap();
            assert!(evaluation.adapted);
            evaluation.methods[0].metrics.coverage
        });
    }
}

#[test]
fn blanks_like_no_known_edge_have_no_guarantee_and_the_cause_is_named() {
    for (case, ignored, cause) in [
        ("last-rows-blank", None, "\"logged\""),
        ("last-rows-blank", Some("logged"), "order of the rows"),
        ("seventeenth-column", None, "\"year\""),
        ("blank-category", None, "\"carrier\""),
    ] {
        let mut options = ReadOptions::default();
        options.time = Some("none".into());
        options.ignore.extend(ignored.map(String::from));
        let file = Source::from_path(fixture(&format!("cases/{case}.csv"))).unwrap();
        let (data, _) = read_edges(file, None, &options).unwrap();
        let model = Model::fit(&data, &Options::default()).unwrap();
        let answers = model.predict_blanks().unwrap();
        assert_eq!(
            (answers.len(), share_with(&answers, Guarantee::None)),
            (truth_of(case).len(), 1.0),
            "{case}"
        );
        assert!(model.caveats_of(&answers)[0].contains(cause), "{case}");

        let mut known: Vec<_> =
            data.weights().iter().copied().filter(|weight| !weight.is_nan()).collect();
        known.sort_by(f64::total_cmp);
        let [lower, upper] =
            [0.052, 0.948].map(|share| known[(share * known.len() as f64) as usize]);
        assert!(
            answers.iter().all(|answer| answer.lower <= lower && upper <= answer.upper),
            "{case}"
        );
    }
}

#[test]
fn a_few_known_rows_do_not_vouch_for_a_blank_year_or_category() {
    for kind in ["201", "kind "] {
        let line = |row: usize| {
            let weight =
                if row % 5 == 2 && row > 15 { String::new() } else { (row % 7).to_string() };
            format!("a{},b{},{weight},{kind}{}\n", row % 41, row / 41, row % 5)
        };
        let text =
            format!("source,target,weight,mine\n{}", (0..2000).map(line).collect::<String>());
        let model = Model::fit(&crate::graph_of(&text, None), &Options::default()).unwrap();
        assert_eq!(share_with(&model.predict_blanks().unwrap(), Guarantee::None), 1.0, "{kind}");
    }
}

#[test]
fn blanks_that_a_sort_by_weight_put_last_are_no_drift() {
    let mut graph = Shape::PowerLaw.generate(4000, 1);
    graph.rows[..3200].sort_by(|a, b| a.2.total_cmp(&b.2));
    let model =
        Model::fit(&graph.with_blanks(|row| row >= 3200).unwrap(), &Options::default()).unwrap();
    assert_eq!(share_with(&model.predict_blanks().unwrap(), Guarantee::Approximate), 1.0);
}

#[test]
fn a_method_that_is_not_conformal_promises_nothing() {
    let model = fit(&Shape::PowerLaw.generate(300, 1), "mc-dropout");
    assert!(
        model
            .predict_blanks()
            .unwrap()
            .iter()
            .all(|answer| answer.doubt == Some(Doubt::NotConformal))
    );
}

#[test]
fn evaluate_hides_edges_like_the_graphs_own_blanks() {
    let graph = Shape::Complete.generate(6000, 1);
    let at_nodes =
        |row: usize| [graph.rows[row].0, graph.rows[row].1].iter().any(|end| end % 10 == 0);
    let [random, nodes] = [graph.with_blanks(every_fifth), graph.with_blanks(at_nodes)]
        .map(|data| evaluate(&data.unwrap(), &["context"], None, &Options::default()).unwrap());
    assert!(!random.adapted && nodes.adapted);
    assert!(nodes.methods[0].metrics.width > 2.0 * random.methods[0].metrics.width);
}

#[test]
fn the_prediction_stays_and_the_intervals_nest_as_the_level_rises() {
    for (shape, hiding) in [(Shape::Ratings, Hiding::Random), (Shape::PowerLaw, Hiding::Nodes)] {
        let data = shape.generate(14_000, 2).with_blanks(|_| false).unwrap();
        let data = data.hiding(&hiding.choose(data.graph(), &data.known_edges(), 0));
        for method in ["context", "no-model", "vanilla"] {
            let mut model = Model::fit(&data, &Options::default().method(method).unwrap()).unwrap();
            let mut inner: Option<Vec<[f64; 3]>> = None;
            for alpha in [0.9, 0.5, 0.2, 0.101, 0.1, 0.06, 0.059, 0.01, 0.003] {
                model = model.with_alpha(alpha).unwrap();
                let outer = crate::bounds(&model.predict_blanks().unwrap());
                for (inner, outer) in inner.iter().flatten().zip(&outer) {
                    assert!(
                        outer[0] <= inner[0] && outer[1] == inner[1] && inner[2] <= outer[2],
                        "{method} at {alpha}"
                    );
                }
                inner = Some(outer);
            }
        }
    }
}
