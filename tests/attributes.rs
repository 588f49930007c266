//! Edge and node attributes.

use edgecp::{
    Error, Model, Options, Pairs, ReadOptions, Source, WeightedGraph, read_edges, read_pairs,
};

use crate::{coverage, every_fifth, mean_width};

const ROWS: usize = 2000;

fn source(text: &str) -> Source {
    Source::from_reader("test", text.as_bytes()).unwrap()
}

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
    read_edges(source(&edges), Some(source(&nodes)), &ReadOptions::default()).unwrap().0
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
fn an_attribute_that_the_blanks_lack_is_left_out() {
    let model = Model::fit(&star(|row| !every_fifth(row)), &Options::default()).unwrap();
    assert!(model.left_out() == ["size"] && covering_width(&model) > 60.0);
}

#[test]
fn pairs_need_the_attributes_that_the_model_uses() {
    let (data, bare) = (star(|_| true), Pairs::from_iter([("hub", "n5")]));
    let model = Model::fit(&data, &Options::default()).unwrap();
    assert!(matches!(model.predict(&bare), Err(Error::MissingAttribute(_))));
    let full = read_pairs(
        &source("Colour,source,target,size\nblue,hub,n5,25\n"),
        model.attributes(),
        &ReadOptions::default(),
    )
    .unwrap();
    assert_eq!(model.predict(&full).unwrap()[0], model.predict_blanks().unwrap()[1]);

    let ready = Model::fit_for(&data, &bare, &Options::default()).unwrap();
    assert!(ready.left_out() == ["colour", "size"] && ready.predict(&bare).is_ok());
}
