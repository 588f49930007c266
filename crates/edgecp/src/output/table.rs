//! Answers as columns.

use edgecp_read::AskedRows;
use edgecp_table::{Column, Table, Values};

use crate::{Answer, Error, Time};

/// The ids, the prediction and the bounds, which come before the time.
const USUAL_COLUMNS: usize = 5;

pub(super) fn of_answers(answers: &[Answer], has_integer_ids: bool, time_name: &str) -> Table {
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
    let mut columns: Vec<_> =
        [sources, targets].into_iter().chain(answer_columns(answers)).collect();
    if answers.iter().any(|answer| answer.time.is_some()) {
        let is_taken = columns.iter().any(|column| column.name == time_name);
        let times = Time::column(answers.iter().map(|answer| answer.time));
        columns
            .insert(USUAL_COLUMNS, Column::new(if is_taken { "time" } else { time_name }, times));
    }
    // Every column has a value for each answer.
    Table::new(columns).unwrap_or_default()
}

fn answer_columns(answers: &[Answer]) -> Vec<Column> {
    vec![
        Column::numbers("prediction", answers.iter().map(|answer| answer.prediction)),
        Column::numbers("lower", answers.iter().map(|answer| answer.lower)),
        Column::numbers("upper", answers.iter().map(|answer| answer.upper)),
        Column::text("guarantee", answers.iter().map(|answer| answer.guarantee.name())),
    ]
}

/// Each asked row with all of its own columns, and then its answer.
///
/// `answers` has those of each of the `parts` in turn. The parts' ids share the first one's columns,
/// and their other columns are joined by name. A column that has the name of one of the answer's gets
/// `input_` before it.
pub fn table_with_rows(parts: &[AskedRows], answers: &[Answer]) -> Result<Table, Error> {
    let parts: Vec<_> = parts.iter().filter(|part| part.table.row_count() > 0).collect();
    let joined = join(&parts);
    let added = answer_columns(answers);
    let is_taken = |name: &str| added.iter().any(|column| column.name == name);
    let own = joined.iter().map(|column| {
        let mut name = column.name.to_owned();
        let is_others =
            |name: &str| name != column.name && joined.iter().any(|other| other.name == name);
        while is_taken(&name) || is_others(&name) {
            name.insert_str(0, "input_");
        }
        Column::new(name, column.values(&parts))
    });
    let own: Vec<_> = own.collect();
    Ok(Table::new(own.into_iter().chain(added))?)
}

/// A column of several parts.
struct Joined<'a> {
    name: &'a str,
    /// Its values in each part that has it.
    parts: Vec<Option<&'a Values>>,
}

fn join<'a>(parts: &[&'a AskedRows]) -> Vec<Joined<'a>> {
    let mut joined: Vec<Joined> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        for (position, column) in part.table.columns().iter().enumerate() {
            let first_ends = parts[0].ends;
            let as_end =
                part.ends.iter().position(|&end| end == position).map(|end| first_ends[end]);
            let is_namesake = |&at: &usize| {
                joined[at].name == column.name
                    && joined[at].parts[index].is_none()
                    && !first_ends.contains(&at)
            };
            let shared =
                (index > 0).then(|| as_end.or_else(|| (0..joined.len()).find(is_namesake)));
            let at = shared.flatten().unwrap_or(joined.len()).min(joined.len());
            if at == joined.len() {
                joined.push(Joined { name: &column.name, parts: vec![None; parts.len()] });
            }
            joined[at].parts[index] = Some(&column.values);
        }
    }
    joined
}

impl Joined<'_> {
    /// The values of all parts in turn, with gaps for a part that lacks the column.
    fn values(&self, parts: &[&AskedRows]) -> Values {
        let like = self.parts.iter().flatten().next();
        let gaps = |part: &AskedRows| {
            like.map(|like| like.select(&vec![like.len(); part.table.row_count()]))
        };
        let each = self
            .parts
            .iter()
            .zip(parts)
            .filter_map(|(own, part)| own.cloned().or_else(|| gaps(part)));
        Values::concat(each.collect())
    }
}
