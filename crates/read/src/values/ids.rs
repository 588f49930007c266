//! Ids, which are text. A table with gaps turns whole numbers into floats, so `19.0` may mean `19`.

use edgecp_graph::{Graph, Side};
use edgecp_table::Categories;

use crate::Problem;
use crate::document::Rows;
use crate::error::Fault;

/// A column's ids, which every row must have.
pub(crate) fn read(rows: &Rows, column: usize) -> Result<Categories, Fault> {
    let ids = rows.values(column).to_categories().renamed(str::trim);
    match ids.codes().iter().position(|&code| code == Categories::GAP) {
        Some(row) => {
            let problem = Problem::NoId { column: rows.name(column).into(), row: rows.show(row) };
            Err(rows.fault(row, problem))
        }
        None => Ok(ids),
    }
}

fn is_integer(id: &str) -> bool {
    let digits = id.strip_prefix('-').unwrap_or(id);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// `19` for `19.0` or `19.00`.
fn without_zeros(id: &str) -> Option<&str> {
    let (whole, decimals) = id.split_once(['.', ','])?;
    let are_zeros = !decimals.is_empty() && decimals.bytes().all(|byte| byte == b'0');
    // Three zeros may be a thousand.
    (is_integer(whole) && are_zeros && decimals.len() != 3).then_some(whole)
}

/// Where all ids are whole numbers, and only some are written as floats, writes none so.
pub(crate) fn unify<const N: usize>(columns: [Categories; N]) -> [Categories; N] {
    let ids = || columns.iter().flat_map(|column| column.names().iter());
    let are_mixed = ids().all(|id| is_integer(id) || without_zeros(id).is_some())
        && ids().any(is_integer)
        && !ids().all(is_integer);
    if !are_mixed {
        return columns;
    }
    columns.map(|column| column.renamed(|id| without_zeros(id).unwrap_or(id)))
}

/// Looks an id up, and failing that the other way to write the same whole number.
pub(crate) fn look_up<T>(id: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    find(id).or_else(|| match without_zeros(id) {
        Some(whole) => find(whole),
        None => is_integer(id).then(|| find(&format!("{id}.0"))).flatten(),
    })
}

/// The node with an id. Where the graph has only `19`, `19.0` finds that, and the other way round.
pub fn find_node(graph: &Graph, id: &str, side: Side) -> Option<u32> {
    look_up(id, |id| graph.node(id, side))
}
