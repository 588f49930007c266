//! Whether a table of edges is undirected, directed or bipartite.

use edgecp_graph::{Kind, WeightedGraph};

use crate::Problem;
use crate::document::Rows;
use crate::error::Fault;
use crate::roles::names;

/// Gephi's `Type` column, and the direction that it declares for every row.
pub(crate) fn type_column(rows: &Rows) -> Result<Option<(usize, Kind)>, Fault> {
    let Some(column) = (0..rows.width()).find(|&c| names::matches("type", rows.name(c))) else {
        return Ok(None);
    };
    let values = rows.values(column);
    let kind_in = |row: usize| match values.cell(row) {
        cell if cell.eq_ignore_ascii_case("directed") => Some(Kind::Directed),
        cell if cell.eq_ignore_ascii_case("undirected") => Some(Kind::Undirected),
        _ => None,
    };
    let Some(kind) = (0..rows.len()).find(|&row| !values.is_gap(row)).and_then(kind_in) else {
        return Ok(None);
    };
    match (0..rows.len()).find(|&row| kind_in(row).is_some_and(|own| own != kind)) {
        Some(row) => Err(rows.fault(row, Problem::MixedDirections)),
        None => Ok(Some((column, kind))),
    }
}

/// Names such as `user` and `item` declare a bipartite graph.
pub(crate) fn by_names(source: &str, target: &str) -> Option<Kind> {
    let are_sides = |user, item| names::is_side(user, 0) && names::is_side(item, 1);
    (are_sides(source, target) || are_sides(target, source)).then_some(Kind::Bipartite)
}

/// A file is believed. A bipartite graph is a directed one whose sides are kept apart, so each of
/// those two gives way to it.
pub(crate) fn settle(declared: Option<Kind>, asked: Option<Kind>) -> Result<Option<Kind>, Problem> {
    match (declared, asked) {
        (Some(declared @ Kind::Undirected), Some(asked @ (Kind::Directed | Kind::Bipartite)))
        | (Some(declared @ Kind::Directed), Some(asked @ Kind::Undirected)) => {
            Err(Problem::OtherKind { declared, asked })
        }
        (_, Some(Kind::Bipartite)) => Ok(asked),
        _ => Ok(declared.or(asked)),
    }
}

/// The share of a directed graph's edges that have a reverse with the same weight, or blank like them.
pub(crate) fn mirrored_share(data: &WeightedGraph) -> f64 {
    let (graph, weights) = (data.graph(), data.weights());
    let is_same = |a: f64, b: f64| a == b || (a.is_nan() && b.is_nan());
    let mirrored = (0..).zip(weights).filter(|&(edge, &weight)| {
        let [source, target] = graph.ends_of(edge);
        let back = graph.observation([target, source], graph.time_of(edge));
        back.is_some_and(|back| is_same(weight, weights[back as usize]))
    });
    mirrored.count() as f64 / weights.len() as f64
}
