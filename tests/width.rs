//! What the default method must find, and that it never collapses.

use edgecp::{Kind, Model, Options, WeightedGraph};
use edgecp_graph::generator;
use edgecp_synthetic::{Shape, Synthetic};
use rand::RngExt;

use crate::{coverage, every_fifth, fit, fixture, graph_of, mean_width};

fn covering_width(data: &WeightedGraph, truth: &[f64]) -> f64 {
    let model = Model::fit(data, &Options::default()).unwrap();
    let answers = model.predict_blanks().unwrap();
    assert!(coverage(&answers, truth) > 0.85);
    mean_width(&answers)
}

/// The width on a graph with a node table.
fn width_with_nodes(graph: &Synthetic, nodes: &[Vec<f64>]) -> f64 {
    let mut edges = Vec::new();
    graph.write_csv(&mut edges, every_fifth).unwrap();
    let header: String = (0..nodes[0].len()).map(|column| format!(",c{column}")).collect();
    let line = |(node, values): (usize, &Vec<f64>)| {
        format!("{node}{}\n", values.iter().map(|v| format!(",{v}")).collect::<String>())
    };
    let table = format!("id{header}\n{}", nodes.iter().enumerate().map(line).collect::<String>());
    covering_width(
        &graph_of(str::from_utf8(&edges).unwrap(), Some(&table)),
        &graph.truth(every_fifth),
    )
}

/// A sparse graph whose weights follow from its nodes' random values, with noise of width 0.09 at 90%.
fn by_node_values(columns: usize, weight: fn(&[f64], &[f64]) -> f64) -> (Synthetic, Vec<Vec<f64>>) {
    let mut random = generator(0, "values");
    let mut graph = Shape::PowerLaw.generate(5000, 0);
    let nodes: Vec<Vec<_>> =
        (0..520).map(|_| (0..columns).map(|_| random.random_range(-1.0..1.0)).collect()).collect();
    for (source, target, own) in &mut graph.rows {
        *own = weight(&nodes[*source as usize], &nodes[*target as usize])
            + random.random_range(-0.05..0.05);
    }
    (graph, nodes)
}

#[test]
fn a_straight_line_in_an_attribute_is_found() {
    let data = edgecp::read(fixture("cases/nearly-linear.csv")).unwrap();
    assert!(covering_width(&data, &crate::truth_of("nearly-linear")) <= 2.0);
}

#[test]
fn the_distance_between_coordinates_is_found_among_other_columns() {
    let (graph, nodes) = by_node_values(5, |a, b| 5.0 * (a[1] - b[1]).hypot(a[3] - b[3]));
    assert!(width_with_nodes(&graph, &nodes) < 0.15);
}

#[test]
fn embeddings_work_through_their_product() {
    let (graph, nodes) =
        by_node_values(256, |a, b| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / 5.0);
    assert!(width_with_nodes(&graph, &nodes) < 0.25);
}

#[test]
fn similar_rows_fill_a_matrix_of_high_rank() {
    // Forty kinds of row, each with its own random profile, are beyond the factors' rank.
    let mut random = generator(0, "profiles");
    let profiles: Vec<Vec<f64>> =
        (0..40).map(|_| (0..60).map(|_| random.random_range(0.0..1.0)).collect()).collect();
    let cell =
        |at: u32| (at / 60, 1000 + at % 60, profiles[at as usize / 60 % 40][at as usize % 60]);
    let mut rows: Vec<_> = (0..240 * 60).map(cell).collect();
    rand::seq::SliceRandom::shuffle(&mut rows[..], &mut random);
    let graph = Synthetic { kind: Kind::Bipartite, rows };
    assert!(
        covering_width(&graph.with_blanks(every_fifth).unwrap(), &graph.truth(every_fifth)) < 0.15
    );
}

/// Latencies are nearly distances, with a few wild ones. Such weights can drive a network's outputs
/// past their limits, where every interval is the whole range.
#[test]
fn odd_weights_never_make_it_worse_than_no_model() {
    type Weight = fn(f64, f64) -> f64;
    let kinds: [(&str, Weight); 5] = [
        ("near distances", |distance, draw| distance + 1e-3 * draw),
        (
            "a few wild ones",
            |distance, draw| if draw < 0.01 { 3000.0 * draw + 50.0 } else { distance },
        ),
        ("thirty decades", |distance, draw| (40.0 * distance + draw).exp()),
        ("a huge offset", |distance, draw| 1e9 + distance + 0.01 * draw),
        (
            "two far clusters",
            |distance, draw| if distance < 0.5 { 1e-6 * draw } else { 1e6 + draw },
        ),
    ];
    for (name, weight) in kinds {
        let mut random = generator(0, name);
        let places: Vec<[f64; 2]> = (0..130).map(|_| random.random()).collect();
        let mut graph = Shape::Complete.generate(8000, 0);
        for (source, target, own) in &mut graph.rows {
            let [a, b] = [source, target].map(|node| places[*node as usize]);
            *own = weight((a[0] - b[0]).hypot(a[1] - b[1]), random.random());
        }
        let plain = mean_width(&fit(&graph, "no-model").predict_blanks().unwrap());
        let model = fit(&graph, "context");
        let mut widths: Vec<_> =
            model.predict_blanks().unwrap().iter().map(|a| a.upper - a.lower).collect();
        widths.sort_by(f64::total_cmp);
        assert!(
            widths[widths.len() / 2] < 0.3 * plain,
            "{name}: {} of {plain}",
            widths[widths.len() / 2]
        );
    }
}
