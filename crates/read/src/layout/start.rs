//! Tells titles, the header and the first row apart.
//!
//! A row that passes for a title or a header is lost, while a header that passes for a row is an
//! error that the user sees. So a line that may be a row is one.

use super::sample::{Line, Sample, Start};
use super::{header, matrix};
use crate::error::Fault;
use crate::roles::Purpose;
use crate::values::numbers::{is_number, is_value};
use crate::values::{Spelling, is_blank};
use crate::{Problem, ReadOptions};

/// The fewest cells in a pair's row, and in an edge's.
const PAIR: usize = 2;
const EDGE: usize = 3;

/// Where the table starts, and whether it is a matrix.
pub(super) fn find(
    sample: &Sample,
    purpose: Purpose,
    options: &ReadOptions,
) -> Result<(Start, bool), Fault> {
    if purpose == Purpose::Edges
        && let Some(start) = matrix::start(sample, options)?
    {
        return Ok((start, true));
    }
    let found = header::by_names(sample, options).or_else(|| by_values(sample, options));
    let start = found.ok_or(Problem::Empty)?;
    let first_row = sample.lines.partition_point(|line| line.span.start < start.position);
    let is_numbered = |least| {
        let row = sample.lines.get(first_row).filter(|_| start.names.is_none());
        row.is_some_and(|row| counts_from_zero(&row.cells, least))
    };
    let told = match purpose {
        Purpose::Edges => options.header,
        Purpose::Pairs if options.pairs_header.is_some() => options.pairs_header,
        // The tables of one job mostly come from one program, so the edges' answer holds for all.
        _ => options.header.filter(|_| is_numbered(PAIR)),
    };
    let settled = match (start.names.is_some(), told) {
        (false, None) if is_numbered(EDGE) => {
            return Err(Problem::NumberedHeader.at(sample.lines[first_row].place));
        }
        (false, Some(true)) if first_row < sample.lines.len() => {
            Some(sample.below_header(first_row))
        }
        (true, Some(false)) => sample.without_header(first_row.saturating_sub(1)),
        _ => None,
    };
    Ok((settled.unwrap_or(start), false))
}

/// Whether at least `least` cells are the `0,1,2` that pandas writes above columns without names.
pub(super) fn counts_from_zero(cells: &[String], least: usize) -> bool {
    cells.len() >= least && (0..).zip(cells).all(|(number, cell)| cell.parse() == Ok(number))
}

/// Titles and the header lie above the first value, and above any blank rows before it.
fn by_values(sample: &Sample, options: &ReadOptions) -> Option<Start> {
    let mut first = first_with_values(sample);
    while first > 0 && is_blank_row(sample, first - 1, options) {
        first -= 1;
    }
    let header = first.checked_sub(1).filter(|&at| can_be_header(sample, at));
    let is_row = |&at: &usize| {
        let line = &sample.lines[at];
        let is_full = !sample.has_spaces() && sample.width > 2 && line.filled() == sample.width;
        // Above a whole header, "Year, 2020" is a title and no blank row.
        let is_above_header =
            header.is_some_and(|h| at < h && sample.lines[h].filled() == sample.width);
        let has_id = sample.has_id(line)
            && !(is_above_header
                && line.filled() == PAIR
                && !sample.is_id(&line.cells[0])
                && is_number(&line.cells[1]));
        !is_numbering(sample, at) && (has_id || (is_full && Some(at) != header))
    };
    match ((0..first).find(is_row), header) {
        (None, Some(at)) => Some(sample.below_header(at)),
        (row, _) => sample.without_header(row.unwrap_or(first)),
    }
}

/// The first row that has a value, or the first row of all in a table of ids alone.
fn first_with_values(sample: &Sample) -> usize {
    let first = |test: &dyn Fn(&Line) -> bool| {
        sample.lines.iter().position(|line| sample.is_wide_enough(line) && test(line))
    };
    if let Some(at) = first(&|line| line.has_after(sample.ids, is_value)) {
        return at + usize::from(is_numbering(sample, at));
    }
    let at = first(&|line| line.filled() >= 2).unwrap_or(0);
    at + usize::from(at + 1 < sample.lines.len() && stands_out(sample, at))
}

fn is_blank_row(sample: &Sample, at: usize, options: &ReadOptions) -> bool {
    let line = &sample.lines[at];
    let is_remark = line.cells[0].starts_with(['#', '%']) && !sample.is_wide_enough(line);
    let has_users_blank = line.has_after(sample.ids, |cell| {
        !is_blank(cell) && Spelling::new(options, false).is_blank(cell)
    });
    let is_plainly_blank = line.is_blank_after(sample.ids) && !stands_out(sample, at);
    line.filled() >= 2 && !is_remark && (is_plainly_blank || has_users_blank)
}

fn can_be_header(sample: &Sample, at: usize) -> bool {
    let line = &sample.lines[at];
    let names = sample.names(at).len();
    // A node table's header may be a single name after the empty one of pandas' index.
    let has_names = line.filled() >= 2 || (sample.ids == 1 && line.cells[0].is_empty());
    let is_as_wide = if sample.has_spaces() {
        names == sample.width
    } else {
        line.cells.len().max(names) >= sample.width
    };
    has_names && is_as_wide
}

/// Whether a line has words where all below it have numbers, or all have blanks.
fn stands_out(sample: &Sample, at: usize) -> bool {
    let line = &sample.lines[at];
    let below = || sample.lines[at + 1..].iter();
    let has_numbered_ids = |row: &Line| row.cells.iter().take(sample.ids).all(|id| is_number(id));
    let has_index = line.cells[0].is_empty();
    let is_above_numbers = below().all(has_numbered_ids);
    let is_above_blanks =
        !line.is_blank_after(sample.ids) && below().all(|row| row.is_blank_after(sample.ids));
    !sample.has_id(line) && (has_index || is_above_numbers || is_above_blanks)
}

/// Whether a line is surely pandas' `0,1,2`: it stands after an index, or above ids that are words.
fn is_numbering(sample: &Sample, at: usize) -> bool {
    let cells = &sample.lines[at].cells;
    let below = &sample.lines[at + 1..];
    let has_index = cells[0].is_empty();
    let has_words = |row: &Line| !row.cells.iter().take(sample.ids).any(|id| is_number(id));
    let is_above_words = below.len() > 1 && below.iter().all(has_words);
    counts_from_zero(&cells[usize::from(has_index)..], 3) && (has_index || is_above_words)
}
