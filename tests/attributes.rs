//! Edge and node attributes.

use edgecp::{Guarantee, Model, Options, ReadOptions, WeightedGraph};

use crate::{coverage, every_fifth, graph_of, mean_width, source};

const ROWS: usize = 2000;

fn size(row: usize) -> f64 {
    (row * row % 101) as f64
}

/// Only attributes say anything about it: the edge's size and colour, and the leaf's height.
fn weight(row: usize) -> f64 {
    size(row) + [0.0, 50.0, 100.0][row % 3] + 10.0 * (row % 7) as f64 + (row as f64).sin()
}

/// A star, in which `has_size` says which rows have that attribute.
fn star(has_size: impl Fn(usize) -> bool) -> WeightedGraph {
    let cell = |present: bool, value: f64| {
        if present { value.to_string() } else { String::new() }
    };
    let edge = |row| {
        let colour = ["red", "green", "blue"][row % 3];
        format!(
            "hub,n{row},{},{},{colour}\n",
            cell(!every_fifth(row), weight(row)),
            cell(has_size(row), size(row))
        )
    };
    let edges =
        format!("source,target,weight,size,colour\n{}", (0..ROWS).map(edge).collect::<String>());
    let nodes = format!(
        "id,height\n{}",
        (0..ROWS).map(|row| format!("n{row},{}\n", row % 7)).collect::<String>()
    );
    graph_of(&edges, Some(&nodes))
}

fn covering_width(model: &Model) -> f64 {
    let answers = model.predict_blanks().unwrap();
    assert!(coverage(&answers, &(0..ROWS).step_by(5).map(weight).collect::<Vec<_>>()) > 0.84);
    mean_width(&answers)
}

#[test]
fn attributes_with_gaps_narrow_the_intervals() {
    let model = Model::fit(&star(|row| row % 31 > 0), &Options::default()).unwrap();
    assert!(model.left_out().is_empty() && covering_width(&model) < 25.0);
}

#[test]
fn a_trend_beyond_the_known_attributes_gets_room_on_both_sides() {
    let row = |row: usize| {
        let size = (row * 37 % 1000) as f64 / 100.0;
        let weight = size.powi(3) + (row % 7) as f64;
        let known = if size < 9.0 { weight.to_string() } else { String::new() };
        (
            format!("{},{},{known},{size}\n", row % 50, 50 + row / 50),
            (size >= 9.0).then_some(weight),
        )
    };
    let (lines, truth): (String, Vec<_>) = (0..3000).map(row).unzip();
    let data = crate::graph_of(&format!("source,target,weight,size\n{lines}"), None);
    let model = Model::fit(&data, &Options::default()).unwrap();
    let truth: Vec<_> = truth.into_iter().flatten().collect();
    let covered = coverage(&model.predict_blanks().unwrap(), &truth);
    assert!(covered > 0.85, "{covered}");
}

#[test]
fn an_attribute_that_the_blanks_lack_is_left_out() {
    let model = Model::fit(&star(|row| !every_fifth(row)), &Options::default()).unwrap();
    assert!(model.left_out() == ["size"] && covering_width(&model) > 60.0);
}

#[test]
fn a_pair_that_lacks_an_attribute_is_answered_without_it_and_changes_nothing() {
    let model = Model::fit(&star(|_| true), &Options::default()).unwrap();
    let text = "Colour,source,target,size\nblue,hub,n5,\nblue,n1,n5,25\nblue,n1,n5,\n";
    let pairs = model.read_pairs(&source(text), &ReadOptions::default()).unwrap();
    let [blank, full, lacking] = model.predict(&pairs).unwrap()[..] else {
        panic!("there must be three answers");
    };
    assert_eq!(blank, model.predict_blanks().unwrap()[1]);
    assert_eq!([blank.guarantee, lacking.guarantee], [Guarantee::Exact, Guarantee::Approximate]);
    assert!(mean_width(&[lacking]) > 2.0 * mean_width(&[full]));
}
