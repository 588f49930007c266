//! Weights of every kind and size.

use edgecp::{Error, Kind, METHODS, Model, Options, Pairs, WeightedGraph};
use edgecp_graph::{GraphBuilder, Side};
use edgecp_synthetic::{Shape, Synthetic};

use crate::{bounds, coverage, every_fifth, fit};

fn with_weights(edges: usize, weight: impl Fn(f64) -> f64) -> Synthetic {
    let mut graph = Shape::PowerLaw.generate(edges, 3);
    graph.rows.iter_mut().for_each(|row| row.2 = weight(row.2));
    graph
}

/// The default method's bounds, after checking their coverage.
fn covering_bounds(graph: &Synthetic) -> Vec<[f64; 3]> {
    let model = fit(graph, "context");
    let answers = model.predict_blanks().unwrap();
    assert!(coverage(&answers, &graph.truth(every_fifth)) > 0.85);
    bounds(&answers)
}

#[test]
fn scaling_the_weights_scales_the_intervals() {
    let kinds: [fn(f64) -> f64; 3] = [|weight| weight.powi(2) / 3.0, f64::ceil, f64::ln];
    for kind in kinds {
        let plain = covering_bounds(&with_weights(2500, kind));
        for factor in [1e3, 1e-9, 1e12] {
            // Through decimal text, as a file would hold them.
            let scale = |weight: f64| {
                format!("{:e}", kind(weight)).split_once('e').map(|(digits, power)| {
                    format!(
                        "{digits}e{}",
                        power.parse::<i32>().unwrap() + f64::log10(factor).round() as i32
                    )
                    .parse()
                    .unwrap()
                })
            };
            let scaled = covering_bounds(&with_weights(2500, |weight| scale(weight).unwrap()));
            for (plain, scaled) in plain.as_flattened().iter().zip(scaled.as_flattened()) {
                assert!(
                    (plain - scaled / factor).abs() < 1e-4 * (1.0 + plain.abs()),
                    "{plain} by {factor} is not {scaled}"
                );
            }
        }
    }
}

/// Where four weights in five are zero, treating zero as missing or as rare ruins the coverage.
#[test]
fn zero_is_a_weight_even_where_most_are() {
    let bounds = covering_bounds(&with_weights(4000, |weight| (weight - 2.0).max(0.0)));
    assert!(
        bounds.iter().all(|row| row[0] >= 0.0)
            && bounds.iter().filter(|row| row[0] == 0.0).count() > bounds.len() / 2
    );
}

/// An interval of equal arms around a small positive prediction reaches below zero.
#[test]
fn positive_weights_near_zero_get_positive_bounds() {
    assert!(
        covering_bounds(&with_weights(3000, |weight| (-3.0 * weight).exp()))
            .iter()
            .all(|row| row[0] > 0.0)
    );
}

#[test]
fn whole_weights_get_whole_bounds() {
    assert!(
        covering_bounds(&with_weights(3000, |weight| (4.0 * weight).round()))
            .as_flattened()
            .iter()
            .all(|end| end.fract() == 0.0)
    );
}

/// Normalising by negative weights gives NaN, and constant, tiny or huge ones can break a scaling.
#[test]
fn every_method_gives_finite_bounds_for_odd_weights() {
    let kinds: [fn(f64) -> f64; 5] =
        [|weight| -weight, |_| 2.5, |_| 0.0, |weight| weight * 1e-9, |weight| 1e12 + weight];
    for graph in kinds.map(|kind| with_weights(250, kind)) {
        for method in METHODS {
            let model = fit(&graph, method.name);
            let coverage = coverage(&model.predict_blanks().unwrap(), &graph.truth(every_fifth));
            assert!(coverage > 0.65 || !model.is_conformal(), "{}: {coverage}", method.name);
        }
    }
}

#[test]
fn constant_weights_are_answered_exactly() {
    for method in METHODS {
        let model = fit(&with_weights(300, |_| 3.7), method.name);
        assert!(
            bounds(&model.predict_blanks().unwrap()).iter().all(|&row| row == [3.7; 3]),
            "{}",
            method.name
        );
    }
}

#[test]
fn one_absurd_weight_spoils_few_intervals() {
    let median_width = |outlier: f64| {
        let mut graph = with_weights(2000, |weight| weight);
        [1, 2, 3].into_iter().for_each(|row| graph.rows[row].2 = outlier);
        let mut widths: Vec<_> =
            covering_bounds(&graph).iter().map(|row| row[2] - row[0]).collect();
        widths.sort_by(f64::total_cmp);
        widths[widths.len() / 2]
    };
    assert!(
        [3.4e38, 1e306, 1e-300]
            .iter()
            .all(|&outlier| median_width(outlier) < 2.0 * median_width(1.0))
    );
}

#[test]
fn a_few_wild_weights_do_not_squash_the_papers_networks() {
    let width = |outlier: f64, method| {
        let mut graph = with_weights(4000, |weight| weight);
        [1, 2, 3, 4, 6].into_iter().for_each(|row| graph.rows[row].2 = outlier);
        crate::mean_width(&fit(&graph, method).predict_blanks().unwrap())
    };
    for method in ["edge-cp", "cqr"] {
        let [wild, tame] = [1e9, 1.0].map(|outlier| width(outlier, method));
        assert!(wild < 1.5 * tame, "{method}: {wild} {tame}");
    }
}

/// Normalising by a degree of zero gives an infinite output.
#[test]
fn isolated_nodes_and_self_loops_get_finite_answers() {
    let mut builder = GraphBuilder::new(Kind::Undirected);
    builder.add_node("alone", Side::Source);
    for i in 0..200 {
        builder
            .add_edge(
                &(i / 4).to_string(),
                &(i / 4 + i % 4).to_string(),
                (i % 7 > 0).then_some(f64::from(i % 4)),
                0,
            )
            .unwrap();
    }
    let data = builder.build().unwrap();
    let pairs = Pairs::from_iter([("alone", "1"), ("alone", "alone"), ("3", "3"), ("3", "40")]);
    for method in METHODS {
        let model = Model::fit(&data, &Options::default().method(method.name).unwrap()).unwrap();
        assert_eq!(
            bounds(&model.predict(&pairs).unwrap()).len()
                + bounds(&model.predict_blanks().unwrap()).len(),
            4 + 29
        );
    }
}

/// Too few calibration weights must not give a finite bound that nothing stands behind.
#[test]
fn too_few_weights_for_the_level_say_how_many_are_needed() {
    let fit = |known: u32, alpha| {
        let rows = (0..known + 3)
            .map(|i| (i.to_string(), (i + 1).to_string(), (i < known).then_some(f64::from(i % 5))));
        Model::fit(
            &WeightedGraph::from_edges(Kind::Undirected, rows)?,
            &Options::default().alpha(alpha)?,
        )
    };
    let message = |outcome: Result<Model, Error>| outcome.unwrap_err().to_string();
    assert!(message(fit(17, 0.1)).contains("at least 18 known weights"));
    assert!(message(fit(150, 0.01)).contains("at least 198 known weights"));
    assert_eq!(bounds(&fit(18, 0.1).unwrap().predict_blanks().unwrap()).len(), 3);
    assert!(message(fit(100, 0.1).unwrap().with_alpha(0.01)).contains("at least 99"));
}
