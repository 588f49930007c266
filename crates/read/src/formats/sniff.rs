//! Finds the separator of delimited text, and what the lines above its rows declare.

use edgecp_graph::Kind;

use super::delimited::is_plain_comment;
use super::header::Cut;
use super::{Delimited, Document, Purpose};
use crate::error::Fault;
use crate::table::{Layout, Rows, SAMPLE, Table};
use crate::{Problem, ReadOptions, limits};

/// In order of preference, since a later one is more often found inside a value.
const SEPARATORS: [(u8, &str); 5] =
    [(b'\t', "tab"), (b';', "semicolon"), (b',', "comma"), (b'|', "bar"), (b' ', "space")];

/// The comments above the sample, and the lines at the file's end, that are looked at as well.
const MARGIN: usize = 20;

pub(super) fn parse<'a>(
    text: &'a str,
    purpose: Purpose,
    options: &ReadOptions,
) -> Result<Document<'a>, Fault> {
    let sample = sample(text);
    let told =
        sample.first().and_then(|line| line.1.trim_end().trim_matches('"').strip_prefix("sep="));
    let enough = if purpose == Purpose::Edges { 3 } else { 2 };
    let (cut, separator, separator_name) = SEPARATORS
        .into_iter()
        .filter(|&(separator, _)| {
            separator == b','
                || sample.iter().any(|(_, line)| {
                    line.as_bytes().contains(&separator)
                        || (separator == b' ' && line.contains('\t'))
                })
        })
        .rev()
        .map(|(separator, name)| (Cut::new(&sample, separator, purpose, options), separator, name))
        .max_by_key(|(cut, separator, _)| {
            let is_told = told.is_some_and(|told| told.as_bytes() == [*separator]);
            (is_told, cut.has_known_names(), cut.width.min(enough))
        })
        .ok_or(Problem::Empty)?;

    let (header, start) = cut.start().ok_or(Problem::Empty)?;
    let layout = match header {
        Some(_) => Layout::Header,
        None => Layout::Positional,
    };
    let numbered = || (1..=cut.width).map(|at| format!("column {at}")).collect();
    let names: Vec<_> = header.unwrap_or_else(numbered);
    limits::check("columns", names.len() as u64, limits::COLUMNS)?;
    let (above, rows) = text.split_at(start);
    let written = above.lines().filter(|line| !line.trim().is_empty()).count();
    let rows = Rows::Delimited(Delimited::new(rows, separator, above.lines().count() as u32));
    Ok(Document {
        format: format!("{separator_name}-separated text"),
        table: Table { names, layout, rows },
        nodes: None,
        kind: above.lines().find_map(declared_kind),
        skipped_lines: written - usize::from(layout == Layout::Header),
    })
}

/// The lines to judge a text by, each with its position. The last comment above the rows may be
/// their header, and the first weight may come only after many blank rows.
fn sample(text: &str) -> Vec<(usize, &str)> {
    let mut lines = text
        .split_inclusive('\n')
        .filter(|line| !line.trim().is_empty())
        .map(|line| (line.as_ptr().addr() - text.as_ptr().addr(), line));
    let comments = lines.clone().take_while(|(_, line)| is_plain_comment(line)).count();
    let mut sample: Vec<_> =
        lines.by_ref().skip(comments.saturating_sub(MARGIN)).take(MARGIN + SAMPLE).collect();
    sample.extend(lines.rev().take(MARGIN));
    sample.sort_unstable();
    sample
}

/// What a KONECT or SNAP comment says about direction.
fn declared_kind(line: &str) -> Option<Kind> {
    let words = line.strip_prefix(['%', '#'])?.to_lowercase();
    match words.split_whitespace().take(2).collect::<Vec<_>>()[..] {
        ["asym", ..] | ["directed", "graph" | "graph:"] => Some(Kind::Directed),
        ["sym", ..] | ["undirected", "graph" | "graph:"] => Some(Kind::Undirected),
        ["bip", ..] => Some(Kind::Bipartite),
        _ => None,
    }
}
