//! Columns keep their values, whatever is done to them.

use std::collections::BTreeSet;

use edgecp_table::{Categories, Column, DateTime, Error, Table, Texts, Values};
use proptest::collection::vec;
use proptest::prelude::*;

proptest! {
    /// The texts share long prefixes, so that their first eight bytes do not tell them apart.
    #[test]
    fn categories_are_the_sorted_set_of_their_texts(cells in vec("(aaaaaaa)?[ab\0é]{0,3}", 0..80)) {
        let categories = Categories::of(&cells.iter().collect::<Texts>());
        let names: BTreeSet<_> = cells.iter().filter(|cell| !cell.is_empty()).collect();
        prop_assert!(categories.names().iter().eq(names));
        prop_assert!((0..cells.len()).map(|row| categories.get(row)).eq(&cells));
    }

    #[test]
    fn integers_are_the_categories_of_their_digits(integers in vec(any::<Option<i8>>(), 0..80)) {
        let values = Values::Integers(integers.iter().map(|small| small.map(i64::from)).collect());
        prop_assert_eq!(values.to_categories(), Categories::of(&values.to_texts()));
    }

    #[test]
    fn a_number_reads_back_from_its_cell(number in prop::num::f64::NORMAL) {
        prop_assert_eq!(Values::Numbers(vec![number]).cell(0).parse(), Ok(number));
    }
}

fn one_of_each() -> Table {
    let noon = DateTime::constant(2020, 11, 26, 12, 0, 0, 0);
    let columns = [
        Column::text("text", ["a", ""]),
        Column::integers("integer", [Some(i64::MAX), None]),
        Column::numbers("number", [Some(0.1), None]),
        Column::dates("date", [Some(noon), None]),
    ];
    Table::new(columns).unwrap()
}

#[test]
fn parts_keep_their_type_or_become_text() {
    for Column { values, .. } in one_of_each().columns() {
        let twice = Values::concat(vec![values.clone(), values.clone()]);
        assert_eq!(twice, values.select(&[0, 1, 0, usize::MAX]));
    }
    let table = one_of_each();
    let mixed = table.columns().iter().map(|column| column.values.select(&[0]));
    let cells = ["a", "9223372036854775807", "0.1", "2020-11-26T12:00:00"];
    assert_eq!(Values::concat(mixed.collect()), Column::text("", cells).values);
}

#[test]
fn a_short_column_is_named() {
    let error = Table::new([Column::integers("a", [1, 2]), Column::integers("b", [1])]);
    assert_eq!(error, Err(Error::Length { name: "b".into(), found: 1, expected: 2 }));
}

#[cfg(feature = "arrow")]
#[test]
fn values_come_back_from_arrow() {
    let table = one_of_each();
    for (array, column) in table.to_arrow().unwrap().columns().iter().zip(table.columns()) {
        assert_eq!(Values::from_arrow(array).as_ref(), Some(&column.values));
    }
}
