//! Finding wrong weights.

use edgecp::{Model, Options, Pairs, audit};
use edgecp_synthetic::{Shape, Synthetic};

/// Every hundredth weight is wrong.
fn is_wrong(row: usize) -> bool {
    row % 100 == 7
}

fn ids(graph: &Synthetic, row: usize) -> [String; 2] {
    [graph.rows[row].0, graph.rows[row].1].map(|node| node.to_string())
}

#[test]
fn wrong_weights_come_first_and_their_sound_reverses_do_not() {
    let mut graph = Shape::Grid.generate(4000, 1);
    let wrong: Vec<_> = (0..graph.rows.len()).filter(|&row| is_wrong(row)).collect();
    wrong.iter().for_each(|&row| graph.rows[row].2 *= if row % 200 == 7 { 5.0 } else { 0.2 });
    let data = graph.with_blanks(|_| false).unwrap();
    let audit = audit(&data, &Options::default()).unwrap();
    assert!(audit.rows.len() == graph.rows.len() && audit.rows.is_sorted_by_key(|row| row.chance));

    let first = &audit.rows[..wrong.len()];
    let count = |ends: fn([String; 2]) -> [String; 2]| {
        wrong
            .iter()
            .filter(|&&row| {
                first.iter().any(|found| [found.source, found.target] == ends(ids(&graph, row)))
            })
            .count()
    };
    let [found, reverses] = [count(|ids| ids), count(|[source, target]| [target, source])];
    assert!(
        10 * found >= 8 * wrong.len() && reverses <= 2,
        "{found} and {reverses} of {}",
        wrong.len()
    );
    let held =
        audit.rows.iter().filter(|row| (row.lower..=row.upper).contains(&row.weight)).count();
    assert!((held as f64 / audit.rows.len() as f64 - 0.9).abs() < 0.01);
}

#[test]
fn a_weight_does_not_move_its_own_prediction() {
    let mut graph = Shape::Complete.generate(1500, 2);
    let [before, after] = [0.0, 8.0].map(|change| {
        graph.rows[0].2 += change;
        let data = graph.with_blanks(|_| false).unwrap();
        let audit = audit(&data, &Options::default()).unwrap();
        let rank =
            audit.rows.iter().position(|row| [row.source, row.target] == ids(&graph, 0)).unwrap();
        (rank, audit.rows[rank].prediction)
    });
    assert!(after.0 == 0 && (after.1 - before.1).abs() < 0.2, "{before:?}, {after:?}");
}

#[test]
fn fresh_measurements_are_flagged_at_the_rate_asked_for() {
    let is_fresh = |row: usize| row % 5 == 2;
    let [mut sound_flags, mut found, mut flags_of_clean] = [0.0; 3];
    const SEEDS: u64 = 6;
    for seed in 0..SEEDS {
        let graph = Shape::Complete.generate(6000, seed);
        let model = Model::fit(&graph.with_blanks(is_fresh).unwrap(), &Options::default()).unwrap();
        let fresh = (0..graph.rows.len()).filter(|&row| is_fresh(row));
        let pairs: Pairs = fresh.map(|row| ids(&graph, row).into()).collect();
        let mut weights = graph.truth(is_fresh);
        let flagged = |weights: &[f64]| {
            let verdicts = model.audit(&pairs, weights, 0.1).unwrap();
            verdicts
                .iter()
                .filter(|verdict| verdict.flagged)
                .map(|verdict| verdict.row)
                .collect::<Vec<_>>()
        };
        flags_of_clean += f64::from(!flagged(&weights).is_empty());
        weights.iter_mut().step_by(10).for_each(|weight| *weight += 4.0);
        let rows = flagged(&weights);
        let sound = rows.iter().filter(|&row| row % 10 != 0).count();
        sound_flags += sound as f64 / rows.len().max(1) as f64 / SEEDS as f64;
        found += (rows.len() - sound) as f64 / weights.len().div_ceil(10) as f64 / SEEDS as f64;
    }
    assert!(
        sound_flags < 0.13 && found > 0.95 && flags_of_clean <= 1.0,
        "{sound_flags}, {found}, {flags_of_clean}"
    );
}
