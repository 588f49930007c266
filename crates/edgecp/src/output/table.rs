//! Answers as columns.

use edgecp_read::AskedRows;
use edgecp_table::{Column, Table, Values};

use crate::{Answer, Error};

pub(super) fn of_answers(answers: &[Answer], has_integer_ids: bool) -> Table {
    let ids = |name: &str, id: for<'a> fn(&'a Answer) -> &'a str| {
        let integer = |id: &str| id.parse::<i64>().ok().filter(|number| number.to_string() == id);
        let integers = || answers.iter().map(id).map(integer).collect::<Option<Vec<_>>>();
        match has_integer_ids.then(integers).flatten() {
            Some(integers) => Column::integers(name, integers),
            None => Column::text(name, answers.iter().map(id)),
        }
    };
    let (sources, targets) = rayon::join(
        || ids("source", |answer| answer.source),
        || ids("target", |answer| answer.target),
    );
    let columns = [sources, targets].into_iter().chain(answer_columns(answers));
    // Every column has a value for each answer.
    Table::new(columns).unwrap_or_default()
}

fn answer_columns(answers: &[Answer]) -> Vec<Column> {
    vec![
        Column::numbers("prediction", answers.iter().map(|answer| answer.prediction)),
        Column::numbers("lower", answers.iter().map(|answer| answer.lower)),
        Column::numbers("upper", answers.iter().map(|answer| answer.upper)),
    ]
}

/// Each asked row with all of its own columns, and then its answer.
///
/// `answers` has those of each of the `parts` in turn. The parts' ids share the first one's columns,
/// and their other columns are joined by name. A column that has the name of one of the answer's gets
/// `input_` before it.
pub fn table_with_rows(parts: &[AskedRows], answers: &[Answer]) -> Result<Table, Error> {
    let parts: Vec<_> = parts.iter().filter(|part| part.table.row_count() > 0).collect();
    // For each column: its name, and its position in each part that has it.
    let mut joined: Vec<(&str, Vec<Option<usize>>)> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        for (position, column) in part.table.columns().iter().enumerate() {
            let shared = match part.ends.iter().position(|&end| end == position) {
                _ if index == 0 => None,
                Some(end) => Some(parts[0].ends[end]),
                None => (0..joined.len()).find(|&at| {
                    let (name, positions) = &joined[at];
                    *name == column.name
                        && positions[index].is_none()
                        && !parts[0].ends.contains(&at)
                }),
            };
            let at = shared.filter(|&at| at < joined.len()).unwrap_or(joined.len());
            if at == joined.len() {
                joined.push((&column.name, vec![None; parts.len()]));
            }
            joined[at].1[index] = Some(position);
        }
    }

    let added = answer_columns(answers);
    let own = |(name, positions): &(&str, Vec<Option<usize>>)| {
        let in_part = |index: usize| Some(&parts[index].table.columns()[positions[index]?].values);
        let gaps = |count: usize| {
            (0..parts.len()).find_map(in_part).map(|like| like.select(&vec![usize::MAX; count]))
        };
        let values =
            |index: usize| in_part(index).cloned().or_else(|| gaps(parts[index].table.row_count()));
        let prefix = if added.iter().any(|column| column.name == *name) { "input_" } else { "" };
        Column::new(
            format!("{prefix}{name}"),
            Values::concat((0..parts.len()).filter_map(values).collect()),
        )
    };
    let own: Vec<_> = joined.iter().map(own).collect();
    Ok(Table::new(own.into_iter().chain(added))?)
}
