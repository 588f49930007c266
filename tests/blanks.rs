//! Blanks that are not a random sample.

use edgecp::{Basis, Hiding, Kind, Model, Options, Pairs, evaluate};
use edgecp_synthetic::{Shape, Synthetic};

use crate::{coverage, mean_width};

#[test]
fn coverage_holds_in_every_pattern() {
    let data = Shape::PowerLaw.generate(20_000, 4).with_blanks(|_| false).unwrap();
    for hiding in [Hiding::Random, Hiding::Nodes, Hiding::Hubs, Hiding::Leaves] {
        let evaluation =
            evaluate(&data, &["context", "vanilla"], hiding, &Options::default()).unwrap();
        assert_eq!(evaluation.adapted, hiding != Hiding::Random);
        for outcome in evaluation.methods {
            let coverage = outcome.metrics.coverage;
            assert!(
                (0.86..0.94).contains(&coverage),
                "{} with {hiding:?}: {coverage}",
                outcome.method
            );
        }
    }
}

/// The coverage of the default method where the rows for which `is_blank` holds are blank.
fn coverage_where(graph: &Synthetic, is_blank: impl Fn(u32, u32) -> bool) -> f64 {
    let is_blank = |row: usize| is_blank(graph.rows[row].0, graph.rows[row].1);
    let model = Model::fit(&graph.with_blanks(is_blank).unwrap(), &Options::default()).unwrap();
    coverage(&model.predict_blanks().unwrap(), &graph.truth(is_blank))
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
    let [leaving, arriving] =
        [0, 1].map(|end| coverage_where(&graph, |source, target| [source, target][end] % 6 == 1));
    assert!(leaving > 0.8 && arriving > 0.8, "{leaving}, {arriving}");
}

#[test]
fn a_single_new_node_with_few_edges_is_covered() {
    let of_seed = |seed: u64| {
        let mut graph = Shape::Complete.generate(800, seed);
        graph.rows.retain(|&(source, target, _)| target > 0 || source <= 1 + seed as u32 % 3);
        coverage_where(&graph, |_, target| target == 0)
    };
    let mean = (0..150).map(of_seed).sum::<f64>() / 150.0;
    assert!(mean > 0.82, "{mean}");
}

#[test]
fn a_model_of_a_graph_without_blanks_is_ready_for_new_pairs_and_nodes() {
    let mut graph = Shape::Complete.generate(12_000, 5);
    let is_unseen = |&(source, target, _): &(u32, u32, f64)| source % 5 == 0 || target % 5 == 0;
    let unseen: Vec<_> = graph.rows.extract_if(.., |row| is_unseen(row)).collect();
    let absent = graph.rows.split_off(graph.rows.len() - 1000);
    let model = Model::fit(&graph.with_blanks(|_| false).unwrap(), &Options::default()).unwrap();
    let widths = [(unseen, Basis::UnseenNode), (absent, Basis::NewPair)].map(|(rows, basis)| {
        let pairs: Pairs = rows.iter().map(|row| (row.0.to_string(), row.1.to_string())).collect();
        let answers = model.predict(&pairs).unwrap();
        let coverage = coverage(&answers, &rows.iter().map(|row| row.2).collect::<Vec<_>>());
        assert!(
            answers.iter().all(|answer| answer.basis == basis) && coverage > 0.85,
            "{basis:?}: {coverage}"
        );
        mean_width(&answers)
    });
    assert!(widths[0] > 2.0 * widths[1]);
}
