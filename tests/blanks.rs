//! Blanks that are not a random sample.

use edgecp::{Basis, Hiding, Model, Options, Pairs, evaluate};
use edgecp_synthetic::Shape;

use crate::{coverage, mean_width};

#[test]
fn coverage_holds_in_every_pattern() {
    let data = Shape::PowerLaw
        .generate(20_000, 4)
        .with_blanks(|_| false)
        .unwrap();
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

#[test]
fn a_model_of_a_graph_without_blanks_is_ready_for_new_pairs_and_nodes() {
    let mut graph = Shape::Complete.generate(12_000, 5);
    let is_unseen = |&(source, target, _): &(u32, u32, f64)| source % 5 == 0 || target % 5 == 0;
    let unseen: Vec<_> = graph.rows.extract_if(.., |row| is_unseen(row)).collect();
    let absent = graph.rows.split_off(graph.rows.len() - 1000);
    let model = Model::fit(&graph.with_blanks(|_| false).unwrap(), &Options::default()).unwrap();
    let widths = [(unseen, Basis::UnseenNode), (absent, Basis::NewPair)].map(|(rows, basis)| {
        let pairs: Pairs = rows
            .iter()
            .map(|row| (row.0.to_string(), row.1.to_string()))
            .collect();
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
