//! The cells of delimited text.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};
use edgecp_table::Texts;
use foldhash::HashSet;
use rayon::prelude::*;

use crate::error::Fault;
use crate::values::{is_blank, numbers::is_number};
use crate::{Problem, limits};

/// The least bytes for one task of the thread pool.
const PIECE: usize = 1 << 20;

/// What stands between cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
    /// `::`, as in MovieLens.
    TwoColons,
}

/// How to cut text into the rows of a table.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Dialect {
    pub separator: Separator,
    pub width: usize,
    /// Whether a line of separators alone is a row.
    pub keeps_empty_rows: bool,
}

/// A table's cells, column by column.
pub(crate) struct Cells {
    pub columns: Vec<Texts>,
    /// The line on which each row starts.
    pub lines: Vec<u32>,
    pub comments: usize,
}

/// One line's cells.
pub(crate) struct Record {
    cells: StringRecord,
    /// Whether it starts with a quote.
    pub is_quoted: bool,
}

impl Separator {
    /// The one byte that stands for it in a [`prepared`](Self::prepared) text.
    fn byte(self) -> u8 {
        match self {
            Self::Byte(byte) => byte,
            Self::Spaces => b' ',
            // No text holds a NUL.
            Self::TwoColons => 0,
        }
    }

    fn prepared(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Spaces if text.contains('\t') => text.replace('\t', " ").into(),
            Self::TwoColons => text.replace("::", "\0").into(),
            _ => text.into(),
        }
    }

    pub fn occurs_in(self, line: &str) -> bool {
        self.prepared(line).as_bytes().contains(&self.byte())
    }

    fn reader(self, prepared: &str) -> csv::Reader<&[u8]> {
        ReaderBuilder::new()
            .delimiter(self.byte())
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(prepared.len().clamp(1, 1 << 16))
            .from_reader(prepared.as_bytes())
    }

    /// The cells of a single line.
    pub fn cut(self, line: &str) -> Record {
        let line = self.prepared(line.trim_end_matches('\n'));
        let mut record = Record { cells: StringRecord::new(), is_quoted: line.starts_with('"') };
        // Cutting valid text at an ASCII byte cannot fail.
        self.reader(&line).read_record(&mut record.cells).ok();
        record.squeeze(self, &mut StringRecord::new());
        record
    }
}

impl Record {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// A trimmed cell, which is empty past the last.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        let raw = self.cells.get(column).unwrap_or_default();
        let is_solid = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
        if is_solid(raw.as_bytes().first()) && is_solid(raw.as_bytes().last()) {
            return raw;
        }
        // After a space, a CSV reader takes quotes for part of the value.
        let unquoted = raw.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        unquoted.filter(|_| raw.starts_with(' ')).unwrap_or(raw).trim()
    }

    #[inline]
    fn is_empty_from(&self, first: usize) -> bool {
        (first..self.len()).all(|column| self.cell(column).is_empty())
    }

    /// Makes one separator of each run of spaces.
    #[inline]
    fn squeeze(&mut self, separator: Separator, spare: &mut StringRecord) {
        if separator == Separator::Spaces && self.cells.iter().any(str::is_empty) {
            spare.clear();
            spare.extend(self.cells.iter().filter(|cell| !cell.is_empty()));
            std::mem::swap(&mut self.cells, spare);
        }
    }

    /// Whether it is a comment. A line that starts with an id such as `#rust`, and could be a row of
    /// `width` cells, is a row.
    #[inline]
    pub fn is_comment(&self, separator: Separator, width: usize) -> bool {
        let first = self.cell(0);
        if self.is_quoted || !first.starts_with(['#', '%']) {
            return false;
        }
        if self.is_empty_from(1) {
            return true;
        }
        if separator != Separator::Spaces {
            return first.len() > 1 && is_plain_comment(first);
        }
        let has_value = is_blank(self.cell(2)) || is_number(self.cell(2));
        let is_prose = first.ends_with(':') || (self.len() > width && !has_value);
        is_plain_comment(first) || is_prose
    }
}

/// Whether a text starts with a comment mark that is no part of a word.
pub(crate) fn is_plain_comment(text: &str) -> bool {
    let rest = text.trim_start_matches(['#', '%']);
    rest.len() < text.len() && rest.chars().next().is_none_or(char::is_whitespace)
}

pub(crate) fn count_lines(text: &str) -> u32 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u32
}

impl Dialect {
    /// The cells of a text that starts below `lines_before` lines of its file.
    pub fn read(self, text: &str, mut lines_before: u32) -> Result<Cells, Fault> {
        // A row takes two bytes or more, so only a wide table can have too many cells.
        if limits::check_cells(text.len() / 2, self.width, text.len()).is_err() {
            let rows = text.lines().filter(|line| !line.is_empty()).count();
            limits::check_cells(rows, self.width, text.len())?;
        }
        let text = self.separator.prepared(text);
        let pieces = pieces(&text);
        let line_counts: Vec<_> = pieces.par_iter().map(|piece| count_lines(piece)).collect();
        let mut tasks = Vec::new();
        for (piece, count) in pieces.into_iter().zip(line_counts) {
            tasks.push((piece, lines_before));
            lines_before = lines_before.saturating_add(count);
        }
        let parts: Vec<_> =
            tasks.into_par_iter().map(|(piece, before)| self.read_piece(piece, before)).collect();

        let mut parts = parts.into_iter();
        let mut cells = parts.next().ok_or(Problem::Empty)??;
        for part in parts {
            let part = part?;
            cells
                .columns
                .par_iter_mut()
                .zip(&part.columns)
                .for_each(|(all, more)| all.append(more));
            cells.lines.extend(part.lines);
            cells.comments += part.comments;
        }
        self.check_line_breaks(&cells)?;
        Ok(cells)
    }

    fn read_piece(self, text: &str, lines_before: u32) -> Result<Cells, Fault> {
        let Self { separator, width, keeps_empty_rows } = self;
        let columns = vec![Texts::default(); width];
        let mut cells = Cells { columns, lines: Vec::new(), comments: 0 };
        let mut reader = separator.reader(text);
        let mut record = Record { cells: StringRecord::new(), is_quoted: false };
        let mut spare = StringRecord::new();
        loop {
            let start = reader.position().clone();
            if !reader.read_record(&mut record.cells).map_err(Problem::malformed)? {
                return Ok(cells);
            }
            let end = reader.position().byte() as usize;
            let raw = &text.as_bytes()[start.byte() as usize..end];
            let empty_lines = raw.iter().take_while(|&&byte| byte == b'\n').count();
            let line = lines_before.saturating_add(start.line() as u32 + empty_lines as u32);
            if end == text.len() && is_left_open(&record, raw) {
                return Err(runaway_quote(line));
            }
            record.is_quoted = raw.get(empty_lines) == Some(&b'"');
            record.squeeze(separator, &mut spare);
            if record.is_empty_from(0) && !(keeps_empty_rows && record.len() > 1) {
                continue;
            }
            if record.is_comment(separator, width) {
                cells.comments += 1;
                continue;
            }
            self.check_length(&record).map_err(|problem| problem.on_line(line))?;
            for (position, column) in cells.columns.iter_mut().enumerate() {
                column.push(record.cell(position));
            }
            cells.lines.push(line);
        }
    }

    #[inline]
    fn check_length(self, record: &Record) -> Result<(), Problem> {
        let too_long = !record.is_empty_from(self.width);
        // Between spaces a missing cell leaves no trace, so it is clear only if all after the ids are.
        let too_short =
            self.separator == Separator::Spaces && (3..self.width).contains(&record.len());
        if too_long || too_short {
            return Err(Problem::RowLength { found: record.len(), expected: self.width });
        }
        Ok(())
    }

    /// Two stray quotes make one cell of all the rows between them. Such a cell is told from a note
    /// or an address of several lines by a line that starts as other rows do.
    fn check_line_breaks(self, cells: &Cells) -> Result<(), Fault> {
        let columns = cells.columns.iter().enumerate();
        let with_breaks: Vec<_> = columns.filter(|(_, column)| column.any_contains('\n')).collect();
        if with_breaks.is_empty() {
            return Ok(());
        }
        let starts: HashSet<_> = cells.columns.iter().take(2).flat_map(Texts::iter).collect();
        for (position, column) in with_breaks {
            let is_row = |line: &str| {
                let mut parts = line.split(char::from(self.separator.byte())).map(str::trim);
                let is_full = parts.clone().count() >= self.width.max(2);
                is_full
                    && (position == 0 || parts.by_ref().take(2).all(|part| starts.contains(part)))
            };
            let holds_row = |cell: &str| cell.contains('\n') && cell.lines().any(is_row);
            if let Some(row) = column.iter().position(holds_row) {
                return Err(runaway_quote(cells.lines[row]));
            }
        }
        Ok(())
    }
}

/// Cuts a text between lines, with a piece for each thread. A quote could hide a line's end.
fn pieces(mut text: &str) -> Vec<&str> {
    let size = PIECE.max(text.len().div_ceil(rayon::current_num_threads()));
    let size = if text.len() > size && text.contains('"') { text.len() } else { size };
    let mut pieces = Vec::new();
    while let Some(to_break) = text.bytes().skip(size).position(|byte| byte == b'\n') {
        let (piece, rest) = text.split_at(size + to_break + 1);
        pieces.push(piece);
        text = rest;
    }
    pieces.push(text);
    pieces
}

/// Whether the text's last record has a quote that is never closed.
fn is_left_open(record: &Record, raw: &[u8]) -> bool {
    let holds_last_break = record.cells.iter().next_back().is_some_and(|cell| cell.ends_with('\n'));
    holds_last_break && !raw.trim_ascii_end().ends_with(b"\"")
}

fn runaway_quote(line: u32) -> Fault {
    Problem::malformed("a quote opens here and runs on past the row's end").on_line(line)
}
