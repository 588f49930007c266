//! Matrix Market's coordinate format. Row and column numbers are the ids.

use edgecp_graph::Kind;

use super::{Delimited, Document};
use crate::error::{Fault, excerpt};
use crate::table::{Layout, Rows, Table};
use crate::{Problem, limits};

pub(super) fn parse(text: &str) -> Result<Document<'_>, Fault> {
    let mut start = 0;
    let mut lines = (1..).zip(text.split_inclusive('\n')).filter(|(_, line)| {
        start += line.len();
        !line.trim().is_empty()
    });
    let (line, banner) = lines.next().ok_or(Problem::Empty)?;
    let banner = banner.to_lowercase();
    let symmetric = match banner.split_whitespace().collect::<Vec<_>>()[1..] {
        [
            "matrix",
            "coordinate",
            "real" | "integer" | "unsigned-integer" | "double",
            symmetry @ ("general" | "symmetric"),
        ] => symmetry == "symmetric",
        ref other => {
            let why = format!(
                "only real or integer coordinate matrices that are general or symmetric hold edge \
                 weights, and this is {:?}",
                excerpt(&other.join(" "))
            );
            return Err(Problem::Malformed(why).on_line(line));
        }
    };
    let (line, sizes) =
        lines.find(|(_, line)| !line.trim_start().starts_with('%')).ok_or(Problem::Empty)?;
    let sizes: Result<Vec<u64>, _> = sizes.split_whitespace().map(str::parse).collect();
    let Ok(&[height, width, entries]) = sizes.as_deref() else {
        return Err(Problem::malformed(
            "the numbers of rows, columns and entries are expected here",
        )
        .on_line(line));
    };
    let most = height.max(width).max(entries);
    limits::check("declared rows, columns or entries", most, limits::DECLARED)
        .map_err(|p| p.on_line(line))?;
    let kind = match (symmetric, height == width) {
        (true, true) => Kind::Undirected,
        (false, true) => Kind::Directed,
        (false, false) => Kind::Bipartite,
        (true, false) => {
            return Err(Problem::malformed("a symmetric matrix must be square").on_line(line));
        }
    };

    let table = Table {
        names: ["row", "column", "value"].map(String::from).into(),
        layout: Layout::Positional,
        rows: Rows::Delimited(Delimited::new(&text[start..], b' ', line)),
    };
    let mut found = 0;
    table.for_each(|_, row| {
        found += 1;
        let within = |column, size| {
            row.cell(column).parse().is_ok_and(|index: u64| (1..=size).contains(&index))
        };
        if within(0, height) && within(1, width) {
            return Ok(());
        }
        Err(Problem::Malformed(format!("this entry is not within a matrix of {height} by {width}")))
    })?;
    if found != entries {
        return Err(Problem::Malformed(format!(
            "{entries} entries are declared, but there are {found}"
        ))
        .on_line(line));
    }
    Ok(Document {
        format: "Matrix Market".into(),
        table,
        nodes: None,
        kind: Some(kind),
        skipped_lines: 0,
    })
}
