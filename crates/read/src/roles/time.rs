//! The column of times: by the user's word, or by its name.

use edgecp_graph::{Attribute, AttributeType};
use foldhash::HashMap;

use super::{find_column, names};
use crate::document::Rows;
use crate::error::Fault;
use crate::values::Spelling;
use crate::{Problem, ReadOptions};

/// What a user gives in place of a column, where none holds times.
const NONE: &str = "none";

/// The times of a table's rows.
pub(crate) struct Times {
    pub column: usize,
    pub values: Attribute,
    /// Columns that only repeat part of them, as a year does a date.
    pub implied: Vec<usize>,
}

/// The column that the user named for the times.
pub(crate) fn named_time(rows: &Rows, options: &ReadOptions) -> Result<Option<usize>, Problem> {
    let Some(name) = &options.time else {
        return Ok(None);
    };
    match find_column(rows, name) {
        Err(_) if names::matches(NONE, name) => Ok(None),
        found => found.map(Some),
    }
}

/// The times among the columns that are not `taken`. A column of a usual name counts if it holds numbers or
/// dates that vary, and of several the one from which the others follow.
pub(crate) fn find_times(
    rows: &Rows,
    taken: &[usize],
    spelling: Spelling,
    options: &ReadOptions,
) -> Result<Option<Times>, Fault> {
    let named = named_time(rows, options)?;
    if options.time.is_some() && named.is_none() {
        return Ok(None);
    }
    let is_set_aside = |column: usize| {
        let mut names = options.ignore.iter().chain(&options.categorical);
        taken.contains(&column) || names.any(|name| find_column(rows, name).ok() == Some(column))
    };
    let is_usual = |column: usize| names::is_time(rows.name(column)) && !is_set_aside(column);
    let mut candidates = Vec::new();
    for column in (0..rows.width()).filter(|&column| is_usual(column) || named == Some(column)) {
        let values = spelling.attribute(rows.name(column), rows.values(column));
        let values = values.map_err(|(row, problem)| rows.fault(row, problem))?;
        let is_named = named == Some(column);
        if is_named && values.categories().is_some() {
            return Err(rows.fault(
                0,
                Problem::NotTimes {
                    column: rows.name(column).into(),
                    cell: rows.values(column).cell(0).into(),
                },
            ));
        }
        if is_named || (values.categories().is_none() && varies(&values)) {
            candidates.push((column, values));
        }
    }

    let is_finest =
        |(_, own): &(usize, Attribute)| candidates.iter().all(|(_, other)| implies(own, other));
    let chosen = match named {
        Some(named) => candidates.iter().position(|&(column, _)| column == named),
        None => candidates.iter().position(is_finest),
    };
    let Some(chosen) = chosen else {
        let names = rows.names(candidates.iter().map(|&(column, _)| column));
        return if names.is_empty() { Ok(None) } else { Err(Problem::SeveralTimes(names).into()) };
    };
    let (column, values) = candidates.remove(chosen);
    let implied =
        candidates.iter().filter(|(_, other)| implies(&values, other)).map(|&(at, _)| at).collect();
    Ok(Some(Times { column, values, implied }))
}

/// Why a column that is named like times was not read as such. It explains rows that repeat an edge.
pub(crate) fn unread_times(attributes: &[Attribute]) -> Option<Problem> {
    let with_digit = |column: &Attribute| {
        let cell = column
            .category(0)
            .filter(|cell| cell.contains(|letter: char| letter.is_ascii_digit()))?;
        Some(Problem::NotTimes { column: column.name().into(), cell: cell.into() })
    };
    attributes.iter().filter(|column| names::is_time(column.name())).find_map(with_digit)
}

fn varies(column: &Attribute) -> bool {
    let mut filled = column.values().iter().filter(|value| !value.is_nan());
    filled.next().is_some_and(|first| filled.any(|value| value != first))
}

/// Whether rows with one value in the first column have one value in the second.
fn implies(first: &Attribute, second: &Attribute) -> bool {
    let mut seen = HashMap::default();
    let mut rows = first.values().iter().zip(second.values());
    std::ptr::eq(first, second)
        || rows.all(|(a, b)| *seen.entry(a.to_bits()).or_insert(b.to_bits()) == b.to_bits())
}

/// The times of some pairs about a graph that has the column `wanted`. They are in the column of that
/// name, or of the user's, or else in the only one of a usual name. The graph's `attributes` may hold other dates.
pub(crate) fn times_like(
    rows: &Rows,
    ends: [usize; 2],
    wanted: &Attribute,
    attributes: &[Attribute],
    spelling: Spelling,
    options: &ReadOptions,
) -> Result<Option<Attribute>, Fault> {
    let free = || (0..rows.width()).filter(|column| !ends.contains(column));
    let by_name = |name: &str| free().find(|&column| names::matches(name, rows.name(column)));
    let mut found = by_name(wanted.name()).or_else(|| by_name(options.time.as_deref()?));
    if found.is_none() {
        let is_bare = rows.naming == crate::document::Naming::Positions;
        let usual: Vec<_> =
            free().filter(|&column| is_bare || names::is_time(rows.name(column))).collect();
        let numbered =
            named_time(rows, options).ok().flatten().filter(|column| usual.contains(column));
        found = numbered.or(usual.first().copied());
        if usual.len() > 1 && numbered.is_none() {
            return Err(Problem::SeveralTimes(rows.names(usual)).into());
        }
    }
    if found.is_none() && options.time.is_none() && wanted.value_type() == AttributeType::Dates {
        let holds_dates = |&column: &usize| {
            let values = spelling.attribute("", rows.values(column));
            values.is_ok_and(|values| values.value_type() == AttributeType::Dates)
        };
        let is_attribute = |column: usize| {
            attributes.iter().any(|own| names::matches(own.name(), rows.name(column)))
        };
        if let Some(column) = free().filter(|&column| !is_attribute(column)).find(holds_dates) {
            return Err(Problem::UnnamedTimes(rows.name(column).into()).into());
        }
    }
    let read = |column: usize| {
        spelling.attribute_as(wanted.value_type(), wanted.name(), rows.values(column))
    };
    found.map(read).transpose().map_err(|(row, problem)| rows.fault(row, problem))
}
