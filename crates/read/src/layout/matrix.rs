//! Whether a matrix's first line holds its columns' labels, which may be numbers.

use foldhash::HashSet;

use super::sample::{Line, Sample, Start};
use super::start::counts_from_zero;
use crate::error::Fault;
use crate::roles::matrix::LEAST_LABELS;
use crate::values::{is_blank, numbers::is_number};
use crate::{Problem, ReadOptions};

/// A line of labels that are words is looked for in so many lines. Titles seldom run longer.
const TITLE_LINES: usize = 10;

/// Where a matrix starts, if the user says that it is one or its labels agree.
pub(super) fn start(sample: &Sample, options: &ReadOptions) -> Result<Option<Start>, Fault> {
    let is_title = |line: &Line| {
        let is_narrow = line.cells.len() + 1 < sample.width;
        is_narrow || (line.filled() < 2 && !line.has_after(0, is_number))
    };
    let is_all_words = |line: &Line| {
        line.filled() + 1 >= sample.width.max(3)
            && !line.has_after(0, is_number)
            && line.has_after(1, is_word)
    };
    let short_lines = sample
        .lines
        .iter()
        .take(TITLE_LINES)
        .take_while(|line| line.filled() <= 2 && !is_all_words(line));
    let below_short =
        Some(short_lines.count()).filter(|&at| sample.lines.get(at).is_some_and(is_all_words));
    let Some(at) = below_short.or_else(|| sample.lines.iter().position(|line| !is_title(line)))
    else {
        return Ok(None);
    };
    let first = &sample.lines[at];
    let mut names = first.cells.clone();
    // R, and anyone who aligns with spaces, leaves the corner out.
    if names.len() < sample.width {
        names.insert(0, String::new());
    }
    while names.len() > 1 && names.last().is_some_and(String::is_empty) {
        names.pop();
    }
    let below = &sample.lines[at + 1..];
    let seems_labels = are_labels(&names, below, sample.width);
    let has_header = options.header.or(seems_labels);
    if !(options.matrix || (has_header == Some(true) && agree(&names, below))) {
        return Ok(None);
    }
    if has_header.ok_or_else(|| Problem::OpenLabels.at(first.place))? {
        return Ok(Some(Start { names: Some(names), position: first.span.end }));
    }
    // Rows of holes at the top count, unless they may just set a title apart.
    let holes = sample.empty_rows.first().filter(|_| at == 0).map(|line| line.span.start);
    Ok(Some(Start { names: None, position: holes.unwrap_or(usize::MAX).min(first.span.start) }))
}

/// Whether the sampled lines below start with the names after the corner, each with another. The whole
/// table is checked later.
fn agree(names: &[String], below: &[Line]) -> bool {
    let mut labels: HashSet<_> = names[1..].iter().collect();
    let are_enough = labels.len() >= LEAST_LABELS && below.len() >= LEAST_LABELS;
    are_enough && below.iter().all(|line| labels.remove(&line.cells[0]))
}

/// Whether a line is labels, unless it may as well be values with a hole in the corner.
fn are_labels(names: &[String], below: &[Line], width: usize) -> Option<bool> {
    if names[1..].iter().any(|name| is_word(name))
        || (names.len() == width && counts_from_zero(names, LEAST_LABELS))
    {
        return Some(true);
    }
    let across = distinct_whole_numbers(names[1..].iter())
        .filter(|_| names.len() == width && !is_number(&names[0]));
    let Some(across) = across else {
        return Some(is_word(&names[0]) && agree(names, below));
    };
    let down = || below.iter().map(|line| &line.cells[0]);
    if is_word(&names[0]) || down().all(|cell| is_word(cell)) || across.is_sorted() {
        return Some(true);
    }
    if distinct_whole_numbers(down()).is_none() {
        return Some(false);
    }
    // Values would hardly be whole in the first row and column alone.
    let is_fraction = |cell: &str| {
        cell.replace(',', ".").parse().is_ok_and(|number: f64| number.fract().abs() > 0.0)
    };
    below.iter().any(|line| line.has_after(1, is_fraction)).then_some(true)
}

fn is_word(cell: &str) -> bool {
    !is_blank(cell) && !is_number(cell)
}

fn distinct_whole_numbers<'a>(cells: impl Iterator<Item = &'a String>) -> Option<Vec<u64>> {
    let mut seen = HashSet::default();
    let numbers: Option<Vec<_>> =
        cells.map(|cell| cell.parse().ok().filter(|&n| seen.insert(n))).collect();
    numbers.filter(|numbers| numbers.len() > 1)
}
