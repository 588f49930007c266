//! What each column of a table is for. This is settled here alone, whatever the table's source.

mod ends;
pub(crate) mod matrix;
pub(crate) mod names;
mod own_model;
mod shapes;
mod time;

use edgecp_graph::{Attribute, AttributeType};
pub(crate) use ends::{find_ends, find_node_ids};
pub(crate) use own_model::OwnModel;
use rayon::prelude::*;
pub(crate) use time::{find_times, named_time, times_like, unread_times};

use crate::document::{Naming, Rows};
use crate::error::Fault;
use crate::values::Spelling;
use crate::values::attributes::is_informative;
use crate::{Problem, ReadOptions};

/// What a table is read for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Edges,
    Pairs,
    Nodes,
}

/// The column that a user named or numbered.
pub(crate) fn find_column(rows: &Rows, given: &str) -> Result<usize, Problem> {
    let columns = || 0..rows.width();
    let exact = columns().find(|&column| rows.name(column) == given);
    let named = || columns().find(|&column| names::matches(given, rows.name(column)));
    let numbered = || given.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < rows.width());
    let missing = || Problem::NoColumn { name: given.into(), columns: rows.names(columns()) };
    exact.or_else(named).or_else(numbered).ok_or_else(missing)
}

/// The columns that are the weight by the user's word, or else by the best of the usual names.
pub(crate) fn named_weights(rows: &Rows, given: Option<&str>) -> Result<Vec<usize>, Problem> {
    if let Some(name) = given {
        return Ok(vec![find_column(rows, name)?]);
    }
    let rank = |column: usize| names::weight_rank(rows.name(column));
    let best = (0..rows.width()).filter_map(rank).min();
    Ok((0..rows.width()).filter(|&column| best.is_some() && rank(column) == best).collect())
}

/// The column of weights. It is none of the `taken` ones, and the first two of those are the ends.
pub(crate) fn find_weight(
    rows: &Rows,
    taken: &[usize],
    given: Option<&str>,
) -> Result<usize, Problem> {
    let is_free = |column: &usize| !taken.contains(column);
    let mut candidates: Vec<_> = named_weights(rows, given)?.into_iter().filter(is_free).collect();
    if candidates.is_empty() && given.is_some() {
        return Err(Problem::malformed("the weight's column has another role too"));
    }
    if candidates.is_empty() {
        candidates.extend((0..rows.width()).filter(is_free));
        if rows.naming == Naming::Positions {
            let after_ids = candidates.iter().find(|&&column| column > taken[0].max(taken[1]));
            candidates = after_ids.or(candidates.first()).into_iter().copied().collect();
        }
        candidates.retain(|&column| !names::is_row_number(rows.name(column)));
        let has_number = |&column: &usize| shapes::has_number(rows.values(column));
        if candidates.len() > 1 && candidates.iter().any(has_number) {
            candidates.retain(has_number);
        }
        let is_other_than_time = |&column: &usize| !names::is_time(rows.name(column));
        if candidates.iter().any(is_other_than_time) {
            candidates.retain(is_other_than_time);
        }
    }
    match candidates[..] {
        [] => Err(Problem::TooFewColumns(rows.names(0..rows.width()))),
        [column] => Ok(column),
        _ => Err(Problem::Unclear { role: "weight", candidates: rows.names(candidates) }),
    }
}

/// The attributes among the columns that have no other role, and the names of the rest.
pub(crate) fn find_attributes(
    rows: &Rows,
    taken: &[usize],
    spelling: Spelling,
    options: &ReadOptions,
) -> Result<(Vec<Attribute>, Vec<String>), Fault> {
    let [ignored, categorical] = [&options.ignore, &options.categorical].map(|names| {
        names.iter().filter_map(|name| find_column(rows, name).ok()).collect::<Vec<_>>()
    });
    let read = |&column: &usize| {
        let (name, values) = (rows.name(column), rows.values(column));
        if ignored.contains(&column) || names::is_row_number(name) {
            return Ok(None);
        }
        let attribute = if categorical.contains(&column) {
            spelling.attribute_as(AttributeType::Categories, name, values)
        } else {
            spelling.attribute(name, values)
        };
        attribute.map(|attribute| Some(attribute).filter(is_informative))
    };
    let others: Vec<_> = (0..rows.width()).filter(|column| !taken.contains(column)).collect();
    let outcomes: Vec<_> = others.par_iter().map(read).collect();

    let mut attributes = Vec::new();
    let mut unused = Vec::new();
    for (column, outcome) in others.into_iter().zip(outcomes) {
        match outcome.map_err(|(row, problem)| rows.fault(row, problem))? {
            Some(attribute) => attributes.push(attribute),
            None if rows.name(column).is_empty() => {}
            None => unused.push(rows.name(column).to_owned()),
        }
    }
    Ok((attributes, unused))
}

/// The columns that have the name of one of the `wanted` attributes, each read as that one's type.
pub(crate) fn attributes_like(
    rows: &Rows,
    wanted: &[Attribute],
    spelling: Spelling,
) -> Result<Vec<Attribute>, Fault> {
    let by_name: foldhash::HashMap<_, _> =
        (0..rows.width()).rev().map(|c| (rows.name(c), c)).collect();
    let mut attributes = Vec::new();
    for attribute in wanted {
        let name = attribute.name();
        let alike = || (0..rows.width()).find(|&column| names::matches(name, rows.name(column)));
        if let Some(column) = by_name.get(name).copied().or_else(alike) {
            let read = spelling.attribute_as(attribute.value_type(), name, rows.values(column));
            attributes.push(read.map_err(|(row, problem)| rows.fault(row, problem))?);
        }
    }
    Ok(attributes)
}
