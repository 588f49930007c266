//! The asked rows' own columns, beside their answers.

use edgecp_read::AskedRows;
use edgecp_table::{Column, Table, Values};

use crate::Error;

/// The columns of all `parts`, and then the `added` ones. One that has the name of an added one gets `input_` before it.
pub(super) fn with_rows(parts: &[AskedRows], added: Vec<Column>) -> Result<Table, Error> {
    let parts: Vec<_> = parts.iter().filter(|part| part.table.row_count() > 0).collect();
    let joined = join(&parts);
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
