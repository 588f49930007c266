//! What collections and programs mean by their delimited text.

use edgecp_graph::Kind;
use edgecp_table::{Column, Texts, Values};

use crate::Problem;
use crate::document::{Declared, Naming, Rows};

/// With fewer rows, a first edge can have the form of a line of sizes by chance.
const TELLING_ROWS: usize = 10;

/// What a comment above the rows declares.
pub(super) struct Preamble {
    pub declared: Declared,
    /// KONECT mixes spaces and tabs within a line.
    pub is_konect: bool,
}

impl Preamble {
    /// KONECT's first line, or SNAP's comment about direction.
    pub fn of(line: &str) -> Option<Self> {
        let comment = line.trim_start().strip_prefix(['%', '#'])?.to_lowercase();
        let words: Vec<_> = comment.split_whitespace().take(2).collect();
        let (kind, is_konect) = match words[..] {
            ["asym", ..] => (Kind::Directed, true),
            ["sym", ..] => (Kind::Undirected, true),
            ["bip", ..] => (Kind::Bipartite, true),
            ["directed", "graph" | "graph:"] => (Kind::Directed, false),
            ["undirected", "graph" | "graph:"] => (Kind::Undirected, false),
            _ => return None,
        };
        // KONECT's "positive" is a graph with multiple edges, whose third column counts them.
        let has_counts = is_konect && words.get(1) == Some(&"positive");
        let declared = Declared {
            kind: Some(kind),
            has_counts,
            points_are_decimal: true,
            ..Declared::default()
        };
        Some(Self { declared, is_konect })
    }
}

/// The length of the metadata at the top of a TNTP file of road links.
pub(super) fn tntp_metadata(text: &str) -> Option<usize> {
    let is_metadata = |line: &&str| line.starts_with('<') || line.trim().is_empty();
    let mut length = 0;
    for line in text.split_inclusive('\n').take_while(is_metadata) {
        length += line.len();
        if line.starts_with("<END OF METADATA>") {
            return Some(length);
        }
    }
    None
}

/// Whether the first row is `nodes edges` or `rows columns entries`, as many programs write above an
/// edge list: it counts the rows below it, and none of their ids is larger than it allows.
pub(super) fn starts_with_sizes(rows: &Rows) -> bool {
    if rows.naming != Naming::Positions || rows.width() != 3 || rows.len() <= TELLING_ROWS {
        return false;
    }
    let number = |column: usize, row: usize| rows.values(column).cell(row).parse::<usize>().ok();
    let (sizes, count) = match [0, 1, 2].map(|column| number(column, 0)) {
        [Some(height), Some(width), Some(entries)] => ([height, width], entries),
        [Some(nodes), Some(edges), None] if rows.values(2).is_gap(0) => ([nodes; 2], edges),
        _ => return false,
    };
    let is_within = |row| (0..2).all(|end| number(end, row).is_some_and(|id| id <= sizes[end]));
    count == rows.len() - 1 && (1..rows.len()).all(is_within)
}

/// Cytoscape's edge table has no columns of ends, but names each edge `a (interaction) b`.
pub(super) fn split_cytoscape_names(rows: &mut Rows) -> Result<(), Problem> {
    let find = |name: &str| rows.table.column(name).map(|column| &column.values);
    let names = find("shared name").or(find("name"));
    let (Some(names), Some(_), None) = (names, find("interaction"), find("source")) else {
        return Ok(());
    };
    let mut ends = [Texts::default(), Texts::default()];
    for row in 0..rows.len() {
        let name = names.cell(row);
        let parts = name.split_once(" (").and_then(|(a, rest)| Some([a, rest.split_once(") ")?.1]));
        let Some(ids) = parts else {
            return Ok(());
        };
        ends.iter_mut().zip(ids).for_each(|(column, id)| column.push(id));
    }
    let mut columns = rows.table.columns().to_vec();
    let named = ["source", "target"].into_iter().zip(ends);
    columns.extend(named.map(|(name, ids)| Column::new(name, Values::Text(ids))));
    *rows = Rows::new(columns, rows.places.clone(), rows.naming)?;
    Ok(())
}
