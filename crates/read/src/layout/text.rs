//! The table in delimited text: its separator, its start, and what the lines above it declare.

use edgecp_graph::Kind;
use edgecp_table::{Place, Places, Values};

use super::conventions::{Preamble, starts_with_sizes, tntp_metadata};
use super::sample::{FIRST_LINES, LAST_LINES, Line, Sample};
use super::{header, start};
use crate::document::Document;
use crate::error::Fault;
use crate::formats::delimited::{Dialect, Separator, count_lines, is_plain_comment};
use crate::roles::Purpose;
use crate::values::{is_blank, numbers::is_number};
use crate::{Problem, ReadOptions, limits};

/// In order of preference, since a later one is more often found inside a value.
const SEPARATORS: [(Separator, &str); 6] = [
    (Separator::Byte(b'\t'), "tab"),
    (Separator::Byte(b';'), "semicolon"),
    (Separator::Byte(b','), "comma"),
    (Separator::Byte(b'|'), "bar"),
    (Separator::Spaces, "space"),
    (Separator::TwoColons, "colon"),
];

/// The last comments above the rows that are sampled, since one of them may be the header.
const COMMENTS: usize = 20;
/// The sample of a wide table ends after this many bytes, or after [`LEAST_LINES`] if that is later.
const SAMPLE_BYTES: usize = 1 << 19;
const LEAST_LINES: usize = 8;

pub(super) fn parse(
    text: &str,
    purpose: Purpose,
    options: &ReadOptions,
) -> Result<Document, Fault> {
    let metadata = tntp_metadata(text);
    let lines = sample_lines(text, metadata.unwrap_or(0));
    let first_row = lines.iter().find(|line| !is_plain_comment(line.text));
    let preamble = text[..first_row.map_or(0, |line| line.start)].lines().find_map(Preamble::of);
    let is_konect = preamble.as_ref().is_some_and(|preamble| preamble.is_konect);
    let (mut sample, separator_name) = best_cut(&lines, is_konect, purpose, options)?;
    let mut declared = preamble.map(|preamble| preamble.declared).unwrap_or_default();
    if metadata.is_some() {
        declared.kind = Some(Kind::Directed);
    }
    if declared.has_counts {
        sample.width = sample.width.max(3);
    }

    let (start, is_matrix) = start::find(&sample, purpose, options)?;
    let (above, below) = text.split_at(start.position);
    let width = start.names.as_ref().map_or(sample.width, Vec::len);
    limits::check_columns(width)?;
    let dialect = Dialect { separator: sample.separator, width, keeps_empty_rows: is_matrix };
    let cells = dialect.read(below, count_lines(above))?;
    let written_above = above.lines().filter(|line| !line.trim().is_empty()).count();
    let skipped_lines = written_above.saturating_sub(start.names.is_some().into()) + cells.comments;

    let columns = cells.columns.into_iter().map(Values::Text);
    let rows = start.into_rows(columns, Places::Lines(cells.lines), is_matrix)?;
    if options.header.is_none() && purpose != Purpose::Nodes && starts_with_sizes(&rows) {
        return Err(rows.fault(0, Problem::SizeLine));
    }
    let format = format!("{separator_name}-separated text");
    Ok(Document { declared, skipped_lines, ..Document::new(format, rows) })
}

/// A line that is not cut yet.
#[derive(Clone, Copy)]
struct RawLine<'a> {
    number: u32,
    start: usize,
    text: &'a str,
}

/// The lines to judge a text by, from the byte `from` on.
fn sample_lines(text: &str, from: usize) -> Vec<RawLine<'_>> {
    let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let raw = |line| RawLine { number: 0, start: offset(line), text: line };
    let mut lines = text[from..].split_inclusive('\n').filter(|line| !line.trim().is_empty());
    let comments = lines.clone().take_while(|line| is_plain_comment(line)).count();
    let first = lines.by_ref().skip(comments.saturating_sub(COMMENTS));
    let mut sample: Vec<_> = within_budget(first.take(FIRST_LINES)).map(raw).collect();
    let (mut counted_to, mut number) = (0, 1);
    for line in &mut sample {
        number += count_lines(&text[counted_to..line.start]);
        (counted_to, line.number) = (line.start, number);
    }
    sample.extend(within_budget(lines.rev().take(LAST_LINES)).map(raw));
    sample.sort_unstable_by_key(|line| line.start);
    sample
}

fn within_budget<'a>(lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let (mut count, mut bytes) = (0, 0);
    lines.take_while(move |line| {
        count += 1;
        bytes += line.len();
        count <= LEAST_LINES + COMMENTS || bytes <= SAMPLE_BYTES
    })
}

/// The sample as the likeliest separator cuts it, and that one's name.
fn best_cut(
    lines: &[RawLine],
    is_konect: bool,
    purpose: Purpose,
    options: &ReadOptions,
) -> Result<(Sample, &'static str), Problem> {
    let first = lines.first().ok_or(Problem::Empty)?.text;
    let excel_hint = first.trim_end().trim_matches('"').strip_prefix("sep=");
    let told = match excel_hint.map(str::as_bytes) {
        Some(&[byte]) => Some(Separator::Byte(byte)),
        _ => is_konect.then_some(Separator::Spaces),
    };
    let enough_columns = if purpose == Purpose::Edges { 3 } else { 2 };
    let occurs = |separator: Separator| {
        separator == Separator::Byte(b',')
            || lines.iter().any(|line| separator.occurs_in(line.text))
    };
    let cuts = SEPARATORS.into_iter().filter(|&(separator, _)| occurs(separator));
    let cuts = cuts.map(|(separator, name)| (cut(lines, separator, purpose), name));
    // The last of equals is the greatest.
    let best = cuts.rev().max_by_key(|(sample, _)| {
        let is_told = told == Some(sample.separator) && sample.width >= 2;
        let has_known_names = header::by_names(sample, options).is_some();
        (is_told, has_known_names, sample.width.min(enough_columns), !joins_values(sample))
    });
    best.ok_or(Problem::Empty)
}

fn cut(lines: &[RawLine], separator: Separator, purpose: Purpose) -> Sample {
    let line = |raw: &RawLine| {
        let record = separator.cut(raw.text);
        let kept = record.len().clamp(1, limits::COLUMNS as usize + 1);
        Line {
            place: Place::Line(raw.number),
            span: raw.start..raw.start + raw.text.len(),
            cells: (0..kept).map(|column| record.cell(column).to_owned()).collect(),
            is_comment: record.is_comment(separator, 3),
            is_quoted: record.is_quoted,
        }
    };
    Sample::new(lines.iter().map(line).collect(), separator, purpose)
}

/// Whether most lines have two values in the place of an id, as when tabs and spaces are mixed.
fn joins_values(sample: &Sample) -> bool {
    let is_two_values = |cell: &String| {
        let is_value = |part: &str| is_number(part) || is_blank(part);
        cell.split_once(' ').is_some_and(|(a, b)| is_number(a) && is_value(b.trim()))
    };
    let joined = sample.lines.iter().filter(|line| line.cells.iter().take(2).any(is_two_values));
    2 * joined.count() > sample.lines.len()
}
