//! The columns of ids: by the user's word, by their names, or by their positions.

use super::{Purpose, find_column, matrix, named_weights, names, shapes};
use crate::Problem;
use crate::document::{Naming, Rows};

const ROLES: [&str; 2] = ["source", "target"];

/// With fewer rows, a column of ids is often constant or without repeats by chance.
pub(super) const TELLING_ROWS: usize = 10;

/// Each end's column, as far as it is known.
type Ends = [Option<usize>; 2];

/// The columns of sources and of targets. `given` has the user's names for them and for the weight.
pub(crate) fn find_ends(
    rows: &Rows,
    [source, target, weight]: [Option<&str>; 3],
    purpose: Purpose,
) -> Result<[usize; 2], Problem> {
    let [source, target] = [source, target].map(|name| name.map(|name| find_column(rows, name)));
    let given = [source.transpose()?, target.transpose()?];
    let named = if rows.naming == Naming::Header { by_name(rows, given)? } else { given };
    match named {
        [Some(source), Some(target)] if source != target => Ok([source, target]),
        [Some(_), Some(_)] => Err(Problem::malformed("the source and the target are one column")),
        _ => {
            let weights = named_weights(rows, weight)?;
            let candidates = candidates(rows, named, &weights, purpose)?;
            by_position(rows, given, named, &candidates, purpose)
        }
    }
}

fn unclear(rows: &Rows, end: usize, columns: &[usize]) -> Problem {
    Problem::Unclear { role: ROLES[end], candidates: rows.names(columns.iter().copied()) }
}

fn by_name(rows: &Rows, given: Ends) -> Result<Ends, Problem> {
    type Rule = fn(&str, usize) -> bool;
    let columns = || 0..rows.width();
    // A column "source" beside "user" and "item" tells where a row came from. So one family of names
    // is used alone if it has both ends.
    let families: [Rule; 2] = [names::is_end, names::is_side];
    let has_end =
        |is: Rule, end: usize| given[end].is_some() || columns().any(|c| is(rows.name(c), end));
    let complete = families.iter().find(|&&is| has_end(is, 0) && has_end(is, 1));
    let rules = complete.map_or(&families[..], std::slice::from_ref);

    let mut ends = given;
    for end in (0..2).filter(|&end| given[end].is_none()) {
        let mut found: Vec<_> = columns()
            .filter(|&column| rules.iter().any(|is| is(rows.name(column), end)))
            .filter(|&column| !ends.contains(&Some(column)))
            .collect();
        let is_exact = |&column: &usize| names::matches(ROLES[end], rows.name(column));
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        if found.len() > 1 {
            return Err(unclear(rows, end, &found));
        }
        ends[end] = found.pop();
    }
    if let ([None, None], [Some(source), Some(target)]) = (given, ends)
        && names::are_head_and_tail(rows.name(source), rows.name(target))
    {
        ends.sort();
    }
    Ok(ends)
}

/// The columns that may hold ids, in order: neither a row number nor the weight.
fn candidates(
    rows: &Rows,
    named: Ends,
    weights: &[usize],
    purpose: Purpose,
) -> Result<Vec<usize>, Problem> {
    let mut columns: Vec<_> = (0..rows.width()).collect();
    if rows.naming == Naming::IdsFirst {
        return Ok(columns);
    }
    let needed = if purpose == Purpose::Edges { 3 } else { 2 };
    if columns.len() > needed && !named.contains(&Some(0)) {
        let is_named_so = rows.naming == Naming::Header && names::is_row_number(rows.name(0));
        let is_counter = || rows.len() >= TELLING_ROWS && shapes::counts_rows(rows.values(0));
        if is_named_so && (rows.name(0).is_empty() || shapes::differs_in_every_row(rows.values(0)))
        {
            columns.remove(0);
        } else if columns.len() > 3 && is_counter() {
            return Err(unclear(rows, usize::from(named[0].is_some()), &columns));
        }
    }
    let is_weight = |c: &usize| weights.contains(c) || names::weight_rank(rows.name(*c)).is_some();
    columns.retain(|column| !is_weight(column));
    let is_time = |&column: &usize| names::is_time(rows.name(column));
    if columns.iter().filter(|column| !is_time(column)).count() >= 2 {
        columns.retain(|column| !is_time(column));
    }
    if purpose != Purpose::Edges || named != [None; 2] {
        return Ok(columns);
    }
    if weights.is_empty() && matrix::is_like_one(rows, &columns) {
        return Err(Problem::LikeMatrix);
    }
    let spare = columns.len() + usize::from(!weights.is_empty()) > needed;
    if spare && rows.len() >= TELLING_ROWS { without_unlikely(rows, columns) } else { Ok(columns) }
}

/// A constant column, or one that differs in every row, is more often a label or an edge's own id
/// than an end. It is taken only where it shares its ids with its neighbour, as in a tree, and no
/// other two columns do.
fn without_unlikely(rows: &Rows, columns: Vec<usize>) -> Result<Vec<usize>, Problem> {
    let is_likely = |&column: &usize| {
        let values = rows.values(column);
        !shapes::is_constant(values) && !shapes::differs_in_every_row(values)
    };
    if columns[..2].iter().all(is_likely) {
        return Ok(columns);
    }
    let likely: Vec<_> = columns.iter().copied().filter(is_likely).collect();
    let are_linked = |columns: &[usize]| match columns {
        &[one, other, ..] => shapes::share_ids(rows.values(one), rows.values(other)),
        _ => false,
    };
    match (are_linked(&columns), are_linked(&likely)) {
        (true, false) => Ok(columns),
        (false, true) => Ok(likely),
        _ => Err(unclear(rows, 0, &columns)),
    }
}

/// Completes the `named` ends with the first of the `candidates`.
fn by_position(
    rows: &Rows,
    given: Ends,
    named: Ends,
    candidates: &[usize],
    purpose: Purpose,
) -> Result<[usize; 2], Problem> {
    let mut free = candidates.iter().copied().filter(|&column| !named.contains(&Some(column)));
    let [Some(source), Some(target)] = named.map(|end| end.or_else(|| free.next())) else {
        return Err(match purpose {
            Purpose::Edges => Problem::TooFewColumns(rows.names(0..rows.width())),
            _ => Problem::malformed("a column of sources and one of targets are needed"),
        });
    };
    // Position is only a guess, and the names must not speak against it.
    for (end, column) in [source, target].into_iter().enumerate() {
        let is_hinted = |&column: &usize| names::hints_at_end(rows.name(column), end);
        let is_doubtful = match named[end] {
            Some(_) => !candidates.iter().take(2).any(|&early| early == column),
            None => !is_hinted(&column) && candidates.iter().any(is_hinted),
        };
        if rows.naming == Naming::Header && given[end].is_none() && is_doubtful {
            return Err(unclear(rows, end, candidates));
        }
    }
    Ok([source, target])
}

/// The column of a node table's ids, in a graph whose ends' columns have these names.
pub(crate) fn find_node_ids(rows: &Rows, end_names: &[String]) -> usize {
    if rows.naming != Naming::Header {
        return 0;
    }
    let columns = || 0..rows.width();
    let ranked = columns().filter_map(|c| Some((names::node_rank(rows.name(c))?, c))).min();
    let like_an_end =
        columns().find(|&c| end_names.iter().any(|end| names::matches(end, rows.name(c))));
    let is_first_like_an_end = like_an_end == Some(0) && ranked.is_none_or(|(rank, _)| rank > 0);
    if let Some((_, column)) = ranked.filter(|_| !is_first_like_an_end) {
        return column;
    }
    // A first column without a name holds either the ids or the row numbers of pandas and R.
    let is_numbered =
        rows.width() > 1 && rows.name(0).is_empty() && shapes::counts_rows(rows.values(0));
    let holds_names = |values| shapes::differs_in_every_row(values) && !shapes::has_number(values);
    usize::from(is_numbered && holds_names(rows.values(1)))
}
