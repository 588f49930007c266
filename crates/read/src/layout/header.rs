//! A header that is known by its names: the usual ones, or those that the user gave.

use super::sample::{Line, Sample, Start};
use crate::ReadOptions;
use crate::roles::names;
use crate::values::numbers::{is_number, is_value};

/// The first line with such names, unless there is a row above it, or else a comment with them.
pub(super) fn by_names(sample: &Sample, options: &ReadOptions) -> Option<Start> {
    let mut is_below_pair = false;
    for (at, line) in sample.lines.iter().enumerate() {
        let names = sample.names(at);
        let is_named = if sample.ids == 1 {
            names_nodes(sample, line, &names, is_below_pair)
        } else {
            names_edges(sample, line, &names, is_below_pair, options)
        };
        if is_named && has_a_name_for_each_column(sample, line, &names) {
            return Some(sample.below_header(at));
        }
        let is_weighed_row =
            line.cells.len() >= sample.width && line.has_after(sample.ids, is_number);
        let is_blank_row = line.filled() == 2 && sample.has_id(line);
        if is_weighed_row || is_blank_row {
            break;
        }
        is_below_pair |= line.filled() >= 2;
    }
    in_comment(sample, options)
}

fn has_a_name_for_each_column(sample: &Sample, line: &Line, names: &[String]) -> bool {
    match (sample.has_spaces(), sample.width) {
        // Every weight may be blank.
        (true, 2) => (2..=3).contains(&names.len()),
        (true, width) => names.len() == width,
        (false, _) => sample.is_wide_enough(line),
    }
}

fn names_nodes(sample: &Sample, line: &Line, names: &[String], is_below_pair: bool) -> bool {
    // Below what may be a row, only "id" is sure to be a name and not a value.
    let best_rank = names.iter().filter_map(|name| names::node_rank(name)).min();
    !sample.has_id(line) && best_rank.is_some_and(|rank| rank == 0 || !is_below_pair)
}

fn names_edges(
    sample: &Sample,
    line: &Line,
    names: &[String],
    is_below_pair: bool,
    options: &ReadOptions,
) -> bool {
    let names_ends = names::names_ends(names, options);
    let has_value = names.iter().any(|name| is_value(name));
    let are_sure_names = names::surely_names_ends(names, options);
    if names::names_weight(names, options) {
        return are_sure_names || names_ends || !has_value;
    }
    // Even "source" and "target" are ids where they have a weight and come again.
    let is_row = line.has_after(2, is_number) && sample.has_id(line);
    if are_sure_names && !is_row {
        return true;
    }
    // "node1" and "node2" with nothing after them may be a blank row.
    let is_among_rows = is_below_pair || sample.width > 2 || sample.has_id(line);
    let may_be_blank_row = line.is_blank_after(2) && is_among_rows;
    names_ends && !has_value && !may_be_blank_row
}

/// A comment above the rows that names their columns, as in SNAP's files.
fn in_comment(sample: &Sample, options: &ReadOptions) -> Option<Start> {
    let position = sample.lines.first()?.span.start;
    let above = sample.comments.iter().rev().filter(|line| line.span.end <= position);
    let names_columns = |names: &Vec<String>| {
        if sample.ids == 1 {
            return names.first().is_some_and(|name| names::node_rank(name).is_some());
        }
        let names_weight = names.iter().skip(2).any(|name| names::weight_rank(name).is_some());
        names_weight || names::names_ends(names, options)
    };
    let names = above
        .map(|line| line.names(sample.separator))
        .filter(|names| names.len() == sample.width && !is_prose(names))
        .find(names_columns)?;
    Some(Start { names: Some(names), position })
}

/// Words such as "source to target" or "Columns: from to" name no columns.
fn is_prose(words: &[String]) -> bool {
    let names_end_twice = |end| words.iter().filter(|word| names::is_end(word, end)).count() > 1;
    (0..2).any(names_end_twice) || words.iter().any(|word| word.ends_with(':') || is_number(word))
}
