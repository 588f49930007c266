//! Whether a matrix's first line holds its columns' labels, which may be numbers.

use foldhash::HashSet;

use super::sample::{Line, Sample, Start};
use super::start::counts_from_zero;
use crate::ReadOptions;
use crate::roles::matrix::LEAST_LABELS;
use crate::values::{is_blank, numbers::is_number};

/// Where a matrix starts, if the user says that it is one or its labels agree.
pub(super) fn start(sample: &Sample, options: &ReadOptions) -> Option<Start> {
    let is_title = |line: &Line| {
        let is_narrow = line.cells.len() + 1 < sample.width;
        is_narrow || (line.filled() < 2 && !line.has_after(0, is_number))
    };
    let at = sample.lines.iter().position(|line| !is_title(line))?;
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
    let labels_agree = agree(&names, below);
    let has_header = options.header.unwrap_or(labels_agree || are_labels(&names, sample.width));
    if !(options.matrix || (labels_agree && has_header)) {
        return None;
    }
    if has_header {
        return Some(Start { names: Some(names), position: first.span.end });
    }
    // Rows of holes at the top count, unless they may just set a title apart.
    let holes = sample.empty_rows.first().filter(|_| at == 0).map(|line| line.span.start);
    Some(Start { names: None, position: holes.unwrap_or(usize::MAX).min(first.span.start) })
}

/// Whether the lines below start with the names after the corner, each with another.
fn agree(names: &[String], below: &[Line]) -> bool {
    let mut labels: HashSet<_> = names[1..].iter().collect();
    let are_enough = labels.len() >= LEAST_LABELS && below.len() >= LEAST_LABELS;
    // The first row and column of a symmetric matrix agree too, but seldom rise.
    let may_be_values = names.iter().all(|name| is_blank(name) || is_number(name));
    let are_labels = !may_be_values || (names[0].is_empty() && rise(&names[1..]));
    are_enough && are_labels && below.iter().all(|line| labels.remove(&line.cells[0]))
}

/// Whether a line that the rows do not vouch for is labels: words, or whole numbers in order.
fn are_labels(names: &[String], width: usize) -> bool {
    let has_word = names[1..].iter().any(|name| !is_blank(name) && !is_number(name));
    let is_full = names.len() == width;
    let follows_corner = !is_number(&names[0]) && rise(&names[1..]);
    has_word || (is_full && (follows_corner || counts_from_zero(names, 3)))
}

fn rise(cells: &[String]) -> bool {
    let numbers: Option<Vec<u64>> = cells.iter().map(|cell| cell.parse().ok()).collect();
    numbers.is_some_and(|numbers| numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b))
}
