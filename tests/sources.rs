//! One table gives the same answers from every source.

use std::fs;

use edgecp::{Column, DateTime, Model, Options, ReadOptions, Source, Table, read_edges};

use crate::{bounds, fixture};

/// The columns of `roads.csv`, each with its own type.
fn roads_in_memory() -> Table {
    let text = fs::read_to_string(fixture("formats/roads.csv")).unwrap();
    let column = |at: usize| text.lines().skip(1).map(move |line| line.split(',').nth(at).unwrap());
    Table::new([
        Column::integers("source", column(0).map(|cell| cell.parse::<i64>().unwrap())),
        Column::integers("target", column(1).map(|cell| cell.parse::<i64>().unwrap())),
        Column::numbers("weight", column(2).map(|cell| cell.parse::<f64>().ok())),
        Column::numbers("km", column(3).map(|cell| cell.parse::<f64>().ok())),
        Column::categories("surface", column(4)),
        Column::dates("opened", column(5).map(|cell| cell.parse::<DateTime>().ok())),
    ])
    .unwrap()
}

fn fit(source: Source) -> Model {
    let (data, _) = read_edges(source, None, &ReadOptions::default()).unwrap();
    assert_eq!(data.graph().edge_attributes().len(), 3);
    Model::fit(&data, &Options::default()).unwrap()
}

#[test]
fn csv_parquet_a_workbook_and_memory_give_the_same_answers() {
    let from_memory = fit(Source::from_table("roads", roads_in_memory()));
    let expected = from_memory.predict_blanks().unwrap();
    assert_eq!(bounds(&expected).len(), 40);
    for name in ["roads.csv", "roads.parquet", "roads-indexed.parquet", "roads.xlsx"] {
        let model = fit(Source::from_path(fixture("formats").join(name)).unwrap());
        assert_eq!(model.predict_blanks().unwrap(), expected, "{name}");
    }
}

#[test]
fn integer_ids_come_back_as_integers() {
    let roads = roads_in_memory();
    let model = fit(Source::from_table("roads", roads.clone()));
    let answers = model.table(&model.predict_blanks().unwrap());
    let is_blank = |&row: &usize| roads.column("weight").unwrap().values.is_gap(row);
    let blank_rows: Vec<_> = (0..roads.row_count()).filter(is_blank).collect();
    assert_eq!(answers.columns()[..2], roads.select(&blank_rows).columns()[..2]);
}

#[test]
fn a_damaged_binary_file_is_an_error() {
    for name in ["roads.parquet", "roads.xlsx"] {
        let bytes = fs::read(fixture("formats").join(name)).unwrap();
        let source = Source::from_reader(name, &bytes[..bytes.len() - 30]).unwrap();
        let error = read_edges(source, None, &ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains("damaged"), "{error}");
    }
}

#[test]
fn a_formula_without_a_saved_value_is_no_blank() {
    let error = edgecp::read(fixture("formats/unsaved-formula.xlsx")).unwrap_err();
    assert!(error.to_string().contains("row 4 has no saved value"), "{error}");
}
