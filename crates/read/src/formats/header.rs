//! Tells titles, the header and the first row of delimited text apart.
//!
//! A row that passes for a title or a header is lost, while a header that passes for a row is an
//! error that the user sees. So a line that may be a row is one.

use std::ops::{ControlFlow, Range};

use foldhash::HashMap;

use super::delimited::is_comment;
use super::{Delimited, Purpose};
use crate::number::{is_blank, is_number, is_value};
use crate::table::Row;
use crate::{ReadOptions, limits, names};

/// A sampled line, cut at a separator.
struct Line {
    /// Its bytes in the text.
    span: Range<usize>,
    cells: Vec<String>,
    comment: bool,
    quoted: bool,
}

/// The sampled lines as one separator cuts them.
pub(super) struct Cut {
    /// Those that are not comments.
    lines: Vec<Line>,
    separator: u8,
    /// The number of cells in a row.
    pub width: usize,
    /// The number of ids that a row starts with.
    ids: usize,
    /// How often each id occurs.
    counts: HashMap<String, usize>,
    /// A header with usual or given names, and where it ends.
    known: Option<(Vec<String>, usize)>,
}

impl Line {
    fn new(start: usize, text: &str, separator: u8) -> Option<Self> {
        let mut line = None;
        let keep = |_, row: &Row, quoted: bool| {
            let most = row.len().min(limits::COLUMNS as usize + 1);
            line = Some(Self {
                span: start..start + text.len(),
                cells: (0..most).map(|column| row.cell(column).to_owned()).collect(),
                comment: !quoted && is_comment(row, separator, 3),
                quoted,
            });
            Ok(ControlFlow::Break(()))
        };
        // Without its line break, a quote that is still open cannot be a fault.
        Delimited::new(text.trim_end_matches('\n'), separator, 0).records(0, keep).ok();
        line
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn has_after(&self, ids: usize, is: impl Fn(&str) -> bool) -> bool {
        self.cells.iter().skip(ids).any(|cell| is(cell))
    }

    /// The cells as names, without a comment mark before them or empty ones after them.
    fn names(&self, separator: u8) -> Vec<String> {
        let mut names = self.cells.clone();
        names[0] = names[0].trim_start_matches(['#', '%']).trim().to_owned();
        if separator == b' ' {
            if self.comment && names[0].is_empty() {
                names.remove(0);
            }
            // The unit in "weight (kg)" is no column.
            names.retain(|name| !name.starts_with(['(', '[']));
        }
        while names.last().is_some_and(String::is_empty) {
            names.pop();
        }
        names
    }
}

impl Cut {
    pub fn new(
        sample: &[(usize, &str)],
        separator: u8,
        purpose: Purpose,
        options: &ReadOptions,
    ) -> Self {
        let (comments, lines): (Vec<_>, Vec<_>) = sample
            .iter()
            .filter_map(|&(start, text)| Line::new(start, text, separator))
            .partition(|line| line.comment);
        let mut widths: Vec<_> = lines.iter().map(|line| line.cells.len()).collect();
        widths.sort_unstable();
        let usual = widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
        let mut width = usual.map_or(0, |run| run[0]);
        // Rows with a blank weight may end after their ids, and may be the most.
        if width == 2 {
            let weighed = lines.iter().rfind(|line| line.has_after(2, is_number));
            width = weighed.map_or(2, |line| line.cells.len());
        }
        let ids = if purpose == Purpose::Nodes { 1 } else { 2 };
        let mut counts = HashMap::default();
        for line in &lines {
            // A self loop does not vouch for its own id.
            let mut own: Vec<_> = line.cells.iter().take(ids).filter(|id| !id.is_empty()).collect();
            own.dedup();
            own.into_iter().for_each(|id| *counts.entry(id.clone()).or_default() += 1);
        }
        let mut cut = Self { lines, separator, width, ids, counts, known: None };
        cut.known = cut.known_header(options).or_else(|| cut.known_comment(&comments, options));
        cut
    }

    pub fn has_known_names(&self) -> bool {
        self.known.is_some()
    }

    /// The header if there is one, and the position of the first row.
    pub fn start(&self) -> Option<(Option<Vec<String>>, usize)> {
        if let Some((names, end)) = &self.known {
            return Some((Some(names.clone()), *end));
        }
        // Titles and the header lie above the first value, and above any blank rows before it.
        let fits = |line: &Line| line.cells.len() >= self.width.min(3);
        let valued = |line: &Line| fits(line) && line.has_after(self.ids, is_value);
        let first = match self.lines.iter().position(valued) {
            Some(at) if self.is_numbering(at) => at + 1,
            Some(at) => at,
            None => {
                let at = self.lines.iter().position(|line| fits(line) && line.filled() >= 2);
                let at = at.unwrap_or(0);
                at + usize::from(at + 1 < self.lines.len() && self.stands_out(at))
            }
        };
        let is_unweighed = |&at: &usize| {
            let line = &self.lines[at];
            let is_remark = line.cells[0].starts_with(['#', '%']) && !fits(line);
            line.filled() >= 2
                && !line.has_after(self.ids, |cell| !is_blank(cell))
                && !is_remark
                && !self.stands_out(at)
        };
        let first = (0..first).rev().take_while(is_unweighed).last().unwrap_or(first);
        let header = first.checked_sub(1).filter(|&at| {
            let names = self.names(at).len();
            self.lines[at].filled() >= self.ids
                && (self.lines[at].filled() >= 2 || self.lines[at].cells[0].is_empty())
                && self.lines[at].cells.len().max(names) >= self.width
                && (self.separator != b' ' || names == self.width)
        });
        let is_row = |&at: &usize| {
            let line = &self.lines[at];
            let is_full = self.separator != b' ' && self.width > 2 && line.filled() == self.width;
            !self.is_numbering(at) && (self.has_id(line) || (is_full && Some(at) != header))
        };
        Some(match ((0..first).find(is_row), header) {
            (None, Some(at)) => (Some(self.names(at)), self.lines[at].span.end),
            (row, _) => (None, self.lines.get(row.unwrap_or(first))?.span.start),
        })
    }

    /// The first line with usual or given names, unless there is a row above it.
    fn known_header(&self, options: &ReadOptions) -> Option<(Vec<String>, usize)> {
        let mut below_pair = false;
        for (at, line) in self.lines.iter().enumerate() {
            let names = self.names(at);
            let certain = names::surely_names_ends(&names, options);
            let numbers = line.has_after(self.ids, is_number);
            let fits = match self.separator {
                b' ' if self.width == 2 => (2..=3).contains(&names.len()),
                b' ' => names.len() == self.width,
                _ => line.cells.len() >= self.width.min(3),
            };
            let named = if self.ids == 1 {
                // Below what may be a row, only "id" is sure to be a name and not a value.
                let rank = names.iter().filter_map(|name| names::node_rank(name)).min();
                !self.has_id(line) && rank.is_some_and(|rank| rank == 0 || !below_pair)
            } else {
                // "node1" and "node2" may be ids, and are where they come again or have a weight.
                let weight = names::names_weight(&names, options);
                let ends = names::names_ends(&names, options);
                let bare = !line.has_after(2, |cell| !is_blank(cell));
                let valued = names.iter().any(|name| is_value(name));
                let doubtful = bare && (below_pair || self.width > 2 || self.has_id(line));
                (certain && (weight || !numbers || !self.has_id(line)))
                    || (weight && (ends || !valued))
                    || (ends && !valued && !doubtful)
            };
            if fits && named {
                return Some((names, line.span.end));
            }
            let is_full = line.cells.len() >= self.width;
            if (is_full && numbers) || (line.filled() == 2 && self.has_id(line)) {
                break;
            }
            below_pair |= line.filled() >= 2;
        }
        None
    }

    /// A comment above the rows that names their columns, as in SNAP's files.
    fn known_comment(
        &self,
        comments: &[Line],
        options: &ReadOptions,
    ) -> Option<(Vec<String>, usize)> {
        let first = self.lines.first()?.span.start;
        let above = comments.iter().rev().filter(|line| line.span.end <= first);
        let names = above.map(|line| line.names(self.separator)).find(|names| {
            // Prose such as "source to target" or "Columns: from to" names no columns.
            let once = |end| names.iter().filter(|name| names::is_end(name, end)).count() <= 1;
            let prose = names.iter().any(|name| name.ends_with(':') || is_number(name));
            let named = if self.ids == 1 {
                names.first().is_some_and(|name| names::node_rank(name).is_some())
            } else {
                names::names_ends(names, options)
                    || names.iter().skip(2).any(|name| names::weight_rank(name).is_some())
            };
            names.len() == self.width && named && once(0) && once(1) && !prose
        })?;
        Some((names, first))
    }

    /// A line's names. R's `write.table` gives its row numbers no cell in the header.
    fn names(&self, at: usize) -> Vec<String> {
        let (line, below) = (&self.lines[at], &self.lines[at + 1..]);
        let mut names = line.names(self.separator);
        let number = |row: &Line| {
            let longer = row.cells.len() == line.cells.len() + 1 && row.quoted == line.quoted;
            row.cells[0].parse::<usize>().ok().filter(|_| longer)
        };
        // Between commas, a cell too many is more often a decimal comma.
        let counted = |(before, row)| match number(row) {
            Some(number) => {
                line.quoted || (self.separator != b',' && (before..=before + 1).contains(&number))
            }
            None => false,
        };
        if !below.is_empty() && below.iter().take(100).enumerate().all(counted) {
            names.insert(0, String::new());
        }
        names
    }

    /// Whether a line starts with a number, or with an id that another line has too.
    fn has_id(&self, line: &Line) -> bool {
        let is_id = |cell: &String| {
            self.counts.get(cell).is_some_and(|&count| count > 1)
                || (line.filled() >= 2 && is_number(cell))
        };
        line.cells.len() <= self.width && line.cells.iter().take(self.ids).any(is_id)
    }

    /// Whether a line has words where all below it have numbers, or all have blanks.
    fn stands_out(&self, at: usize) -> bool {
        let (line, below) = (&self.lines[at], &self.lines[at + 1..]);
        let numbered = |row: &Line| row.cells.iter().take(self.ids).all(|id| is_number(id));
        let has_more = |row: &Line| row.has_after(self.ids, |cell| !is_blank(cell));
        let unnamed = line.cells[0].is_empty();
        !self.has_id(line)
            && (unnamed
                || below.iter().all(numbered)
                || (has_more(line) && !below.iter().any(has_more)))
    }

    /// Whether a line is the `0,1,2` that pandas writes above columns without names.
    fn is_numbering(&self, at: usize) -> bool {
        let (cells, below) = (&self.lines[at].cells, &self.lines[at + 1..]);
        let indexed = cells[0].is_empty();
        let numbers = &cells[usize::from(indexed)..];
        let has_words = |row: &Line| !row.cells.iter().take(self.ids).any(|id| is_number(id));
        numbers.len() > 2
            && (0..).zip(numbers).all(|(number, cell)| cell.parse() == Ok(number))
            && (indexed || (below.len() > 1 && below.iter().all(has_words)))
    }
}
