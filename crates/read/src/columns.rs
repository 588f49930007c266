//! What each column of a table is.

use std::ops::ControlFlow;

use edgecp_graph::Kind;
use foldhash::HashSet;

use crate::error::Fault;
use crate::number::is_number;
use crate::table::{Layout, Table};
use crate::{Problem, names};

const ROLES: [&str; 2] = ["source", "target"];

/// The columns of sources and of targets, in a table that needs `least` columns.
pub(crate) fn find_ends(
    table: &Table,
    given: [Option<&str>; 2],
    least: usize,
) -> Result<[usize; 2], Problem> {
    let mut chosen = [None; 2];
    for end in 0..2 {
        chosen[end] = given[end].map(|name| table.column(name)).transpose()?;
    }
    let ends = match table.layout {
        Layout::Header => ends_by_name(table, chosen)?,
        _ => chosen,
    };
    match ends {
        [Some(source), Some(target)] if source != target => Ok([source, target]),
        [Some(_), Some(_)] => Err(Problem::malformed("the source and the target are one column")),
        _ => ends_by_position(table, chosen, ends, least),
    }
}

fn unclear(table: &Table, end: usize, columns: &[usize]) -> Problem {
    Problem::Unclear { role: ROLES[end], candidates: table.names_of(columns) }
}

fn ends_by_name(
    table: &Table,
    mut ends: [Option<usize>; 2],
) -> Result<[Option<usize>; 2], Problem> {
    // A column "source" beside "user" and "item" tells where a row came from.
    let usual: [fn(&str, usize) -> bool; 2] = [names::is_end, names::is_side];
    let complete = |is: &&fn(&str, usize) -> bool| {
        (0..2).all(|end| ends[end].is_some() || table.names.iter().any(|name| is(name, end)))
    };
    let rules = usual.iter().find(complete).map_or(&usual[..], std::slice::from_ref);
    for end in 0..2 {
        if ends[end].is_some() {
            continue;
        }
        let mut found: Vec<_> = (0..table.names.len())
            .filter(|&column| rules.iter().any(|is| is(&table.names[column], end)))
            .filter(|&column| !ends.contains(&Some(column)))
            .collect();
        let is_exact = |&column: &usize| names::matches(ROLES[end], &table.names[column]);
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        match found[..] {
            [] => {}
            [column] => ends[end] = Some(column),
            _ => return Err(unclear(table, end, &found)),
        }
    }
    Ok(ends)
}

/// Completes `ends` with the first columns, after any row number and apart from the weight.
fn ends_by_position(
    table: &Table,
    chosen: [Option<usize>; 2],
    ends: [Option<usize>; 2],
    least: usize,
) -> Result<[usize; 2], Problem> {
    let mut columns: Vec<_> = (0..table.names.len()).collect();
    if table.layout != Layout::IdsFirst && columns.len() > least && !ends.contains(&Some(0)) {
        let cells = table.sample(0);
        let is_named = table.layout == Layout::Header && names::is_row_number(&table.names[0]);
        if is_named && (table.names[0].is_empty() || are_distinct(&cells)) {
            columns.remove(0);
        } else if columns.len() > 3 && cells.len() >= 10 && count_rows(&cells) {
            return Err(unclear(table, usize::from(ends[0].is_some()), &columns));
        }
    }
    columns.retain(|&column| names::weight_rank(&table.names[column]).is_none());
    let mut free = columns.iter().copied().filter(|&column| !ends.contains(&Some(column)));
    let [Some(source), Some(target)] = ends.map(|end| end.or_else(|| free.next())) else {
        return Err(match least {
            2 => Problem::malformed("a column of sources and one of targets are needed"),
            _ => Problem::TooFewColumns(table.names.clone()),
        });
    };
    // Position is only a guess, and the names must not speak against it.
    for (end, column) in [source, target].into_iter().enumerate() {
        let hinted = |&column: &usize| names::hints_at_end(&table.names[column], end);
        let is_late = ends[end].is_some() && !columns.iter().take(2).any(|&first| first == column);
        let passes_over = ends[end].is_none() && !hinted(&column) && columns.iter().any(hinted);
        if table.layout == Layout::Header && chosen[end].is_none() && (is_late || passes_over) {
            return Err(unclear(table, end, &columns));
        }
    }
    Ok([source, target])
}

/// The column of a node table's ids.
pub(crate) fn find_node_ids(table: &Table) -> usize {
    if table.layout != Layout::Header {
        return 0;
    }
    let ranked = |column: usize| Some((names::node_rank(&table.names[column])?, column));
    if let Some((_, column)) = (0..table.names.len()).filter_map(ranked).min() {
        return column;
    }
    // A first column without a name holds either the ids or the row numbers of pandas and R.
    let numbered =
        table.names.len() > 1 && table.names[0].is_empty() && count_rows(&table.sample(0));
    let second = table.sample(1);
    usize::from(numbered && are_distinct(&second) && !second.iter().any(|cell| is_number(cell)))
}

fn are_distinct(cells: &[String]) -> bool {
    cells.iter().collect::<HashSet<_>>().len() == cells.len()
}

/// Whether cells count up from 0 or 1.
fn count_rows(cells: &[String]) -> bool {
    (0..2).any(|first| (first..).zip(cells).all(|(number, cell)| cell.parse() == Ok(number)))
}

/// The column of weights.
pub(crate) fn find_weight(
    table: &Table,
    ends: [usize; 2],
    given: Option<&str>,
) -> Result<usize, Fault> {
    let mut others: Vec<_> =
        (0..table.names.len()).filter(|column| !ends.contains(column)).collect();
    if let Some(name) = given {
        let column = Some(table.column(name)?).filter(|column| !ends.contains(column));
        return Ok(column.ok_or(Problem::malformed("the weight's column holds ids"))?);
    }
    if let (Layout::Positional, Some(&third)) = (table.layout, others.first()) {
        return Ok(third);
    }
    let rank = |&column: &usize| names::weight_rank(&table.names[column]);
    if let Some(best) = others.iter().filter_map(rank).min() {
        others.retain(|column| rank(column) == Some(best));
    } else {
        others.retain(|&column| !names::is_row_number(&table.names[column]));
        if others.len() > 1 {
            let mut numeric = vec![false; table.names.len()];
            table.for_each(|_, row| {
                others.iter().for_each(|&column| {
                    numeric[column] = numeric[column] || is_number(row.cell(column))
                });
                Ok(())
            })?;
            if numeric.contains(&true) {
                others.retain(|&column| numeric[column]);
            }
        }
    }
    match others[..] {
        [] => Err(Problem::TooFewColumns(table.names.clone()).into()),
        [column] => Ok(column),
        _ => Err(Problem::Unclear { role: "weight", candidates: table.names_of(&others) }.into()),
    }
}

/// The kind that a cell of Gephi's `Type` column declares.
pub(crate) fn declared_kind(cell: &str) -> Option<Kind> {
    [Kind::Directed, Kind::Undirected]
        .into_iter()
        .find(|kind| cell.eq_ignore_ascii_case(&kind.to_string()))
}

/// Gephi's `Type` column, and what its first row declares.
pub(crate) fn find_direction(table: &Table) -> Result<Option<(usize, Kind)>, Fault> {
    let mut found = None;
    if let Some(column) = table.names.iter().position(|name| names::matches("type", name)) {
        table.scan(|_, row| {
            found = declared_kind(row.cell(column)).map(|kind| (column, kind));
            Ok(if row.cell(column).is_empty() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
    }
    Ok(found)
}
