//! Finds the separator and the header of delimited text, and what the lines above them declare.

use std::ops::ControlFlow;

use edgecp_graph::Kind;

use super::delimited::is_comment;
use super::{Delimited, Document, Purpose};
use crate::error::Fault;
use crate::number::{is_blank, is_number};
use crate::table::{Layout, Row, Rows, SAMPLE, Table};
use crate::{Problem, ReadOptions, limits, names};

/// In order of preference, since a later one is more often found inside a value.
const SEPARATORS: [(u8, &str); 5] = [
    (b'\t', "tab"),
    (b';', "semicolon"),
    (b',', "comma"),
    (b'|', "bar"),
    (b' ', "space"),
];

/// One of the first lines, cut at a separator.
struct Line {
    /// Its position among the file's lines, from 0.
    index: usize,
    cells: Vec<String>,
    comment: bool,
}

/// The first lines as one separator cuts them.
struct Cut {
    lines: Vec<Line>,
    /// The most common number of cells.
    width: usize,
    /// The line that holds the usual or the given names.
    header: Option<usize>,
}

pub(super) fn parse<'a>(
    text: &'a str,
    purpose: Purpose,
    options: &ReadOptions,
) -> Result<Document<'a>, Fault> {
    // Every comment above the table is looked at, since the last may be its header.
    let is_preamble = |line: &&str| line.trim().is_empty() || line.starts_with(['#', '%']);
    let preamble = text
        .lines()
        .take(50 * SAMPLE)
        .take_while(is_preamble)
        .count();
    let rest = text
        .lines()
        .enumerate()
        .skip(preamble)
        .filter(|(_, line)| !line.trim().is_empty());
    let head: Vec<_> = text
        .lines()
        .enumerate()
        .take(preamble)
        .chain(rest.take(SAMPLE))
        .collect();

    let told = head
        .first()
        .and_then(|(_, line)| line.trim_matches('"').strip_prefix("sep="));
    let enough = if purpose == Purpose::Edges { 3 } else { 2 };
    let cuts = SEPARATORS
        .into_iter()
        .map(|separator| (separator, Cut::new(&head, separator.0, purpose, options)));
    let merit = |((separator, _), cut): &((u8, &str), Cut)| {
        (
            told.is_some_and(|told| told.as_bytes() == [*separator]),
            cut.header.is_some(),
            cut.width.min(enough),
        )
    };
    let ((separator, separator_name), cut) = cuts.rev().max_by_key(merit).ok_or(Problem::Empty)?;

    let (header, first_row) = match cut.header {
        Some(header) => (Some(&cut.lines[header]), cut.lines[header].index + 1),
        None => cut.unfamiliar_start(purpose).ok_or(Problem::Empty)?,
    };
    let names = match header {
        Some(line) => header_names(&line.cells),
        None => (1..=cut.width)
            .map(|number| format!("column {number}"))
            .collect(),
    };
    limits::check("columns", names.len() as u64, limits::COLUMNS)?;
    let above: Vec<_> = head
        .iter()
        .filter(|(index, line)| *index < first_row && !line.trim().is_empty())
        .collect();
    let start = text
        .split_inclusive('\n')
        .take(first_row)
        .map(str::len)
        .sum();
    let layout = if header.is_some() {
        Layout::Header
    } else {
        Layout::Positional
    };
    let rows = Rows::Delimited(Delimited::new(&text[start..], separator, first_row as u32));
    Ok(Document {
        format: format!("{separator_name}-separated text"),
        table: Table {
            names,
            layout,
            rows,
        },
        nodes: None,
        kind: above.iter().find_map(|(_, line)| declared_kind(line)),
        skipped_lines: above.len() - usize::from(header.is_some()),
    })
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

/// The names without a comment mark before them or empty ones after them.
fn header_names(cells: &[String]) -> Vec<String> {
    let mut names = cells.to_vec();
    if let Some(first) = names.first_mut().filter(|first| first.len() > 1) {
        *first = first.trim_start_matches(['#', '%']).trim().to_owned();
    }
    while names.last().is_some_and(String::is_empty) {
        names.pop();
    }
    names
}

impl Cut {
    fn new(head: &[(usize, &str)], separator: u8, purpose: Purpose, options: &ReadOptions) -> Self {
        let mut lines = Vec::new();
        for &(index, text) in head {
            let keep = |_, record: &csv::StringRecord| {
                let row = Row::Record(record);
                let mut cells = row.to_vec();
                if separator == b' ' && matches!(row.cell(0), "#" | "%") {
                    cells.remove(0);
                }
                lines.push(Line {
                    index,
                    cells,
                    comment: is_comment(&row, row.len()),
                });
                Ok(ControlFlow::Break(()))
            };
            // A line that is no record says nothing about the separator. Reading it will fail.
            Delimited::new(text, separator, 1).records(keep).ok();
        }
        let mut widths: Vec<_> = lines
            .iter()
            .filter(|line| !line.comment)
            .map(|line| line.cells.len())
            .collect();
        widths.sort_unstable();
        let usual = widths
            .chunk_by(|a, b| a == b)
            .max_by_key(|run| run.len())
            .map_or(0, |run| run[0]);
        // Rows with a blank weight may end after their ids, and may be the most.
        let weighed =
            |line: &Line| !line.comment && line.cells.get(2).is_some_and(|cell| is_number(cell));
        let width = if usual == 2 && lines.iter().any(weighed) {
            3
        } else {
            usual
        };

        let is_data = |line: &Line| {
            !line.comment
                && line.cells.len() >= width
                && line.cells.iter().skip(2).any(|cell| is_number(cell))
        };
        let named = |comment: bool| {
            let mut above_data = lines.iter().take_while(|line| !is_data(line));
            above_data.position(|line| {
                let fits = if comment {
                    line.cells.len() == width
                } else {
                    line.cells.len() >= width.min(3)
                };
                line.comment == comment && fits && is_header(&line.cells, purpose, options)
            })
        };
        let header = named(false).or_else(|| named(true));
        Self {
            lines,
            width,
            header,
        }
    }

    /// For a table without familiar names: its header if it has one, and the line after that or
    /// after any titles.
    fn unfamiliar_start(&self, purpose: Purpose) -> Option<(Option<&Line>, usize)> {
        let ids = if purpose == Purpose::Nodes { 1 } else { 2 };
        let filled = |line: &Line| line.cells.iter().filter(|cell| !cell.is_empty()).count();
        let rows: Vec<_> = self.lines.iter().filter(|line| !line.comment).collect();
        let has_values = |line: &Line| line.cells.iter().skip(ids).any(|cell| is_number(cell));
        let lacks_values = |line: &Line| {
            filled(line) >= 2 && line.cells.iter().skip(ids).all(|cell| is_blank(cell))
        };
        let Some(mut first) = rows
            .iter()
            .position(|line| has_values(line) && line.cells.len() >= self.width.min(3))
        else {
            let first = rows
                .iter()
                .find(|line| filled(line) >= 2)
                .or(rows.first())?;
            return Some((None, first.index));
        };
        while first > 0 && lacks_values(rows[first - 1]) {
            first -= 1;
        }
        let Some(above) = first.checked_sub(1).map(|above| rows[above]) else {
            return Some((None, rows[first].index));
        };
        // A line that starts with ids is a row with a bad weight, and must not pass for a title.
        let is_id = |cell: &String| {
            is_number(cell)
                || rows[first..]
                    .iter()
                    .any(|line| line.cells.iter().take(ids).any(|id| id == cell))
        };
        let is_row = |line: &&&Line| {
            filled(line) >= 2
                && line.cells.len() == self.width
                && line.cells.iter().take(ids).any(is_id)
        };
        Some(match rows[..first].iter().find(is_row) {
            Some(row) => (None, row.index),
            None if above.cells.len() >= self.width && filled(above) >= 2 => {
                (Some(above), above.index + 1)
            }
            None => (None, rows[first].index),
        })
    }
}

fn is_header(cells: &[String], purpose: Purpose, options: &ReadOptions) -> bool {
    let has = |is: &dyn Fn(&str) -> bool| cells.iter().any(|cell| is(cell));
    if purpose == Purpose::Nodes {
        return has(&|cell| names::node_rank(cell).is_some());
    }
    let given = [&options.source, &options.target];
    let has_end = |end: usize| {
        let is_given = |cell: &str| {
            given[end]
                .as_ref()
                .is_some_and(|name| !is_number(name) && names::matches(name, cell))
        };
        has(&|cell| is_given(cell) || names::is_end(cell, end) || names::is_side(cell, end))
    };
    let weighed = has(&|cell| names::weight_rank(cell).is_some() && cell.len() > 1);
    // "u" and "v" may be ids, and are in a line that goes on with a blank weight.
    let lettered = cells.first().is_some_and(|cell| cell.len() == 1)
        && cells.get(2).is_some_and(|cell| is_blank(cell));
    let named =
        (has_end(0) && has_end(1)) || (weighed && (cells.len() == 3 || has_end(0) || has_end(1)));
    named && !lettered && !has(&is_number)
}
