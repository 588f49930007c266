//! The rows of delimited text.

use std::borrow::Cow;
use std::ops::ControlFlow;

use csv::{ReaderBuilder, StringRecord};

use crate::error::Fault;
use crate::number::{is_blank, is_number};
use crate::table::Row;
use crate::{Problem, limits};

pub(crate) struct Delimited<'a> {
    text: Cow<'a, str>,
    /// A space stands for any run of spaces and tabs.
    separator: u8,
    /// The lines of the file before `text`.
    lines_before: u32,
}

impl<'a> Delimited<'a> {
    pub fn new(text: &'a str, separator: u8, lines_before: u32) -> Self {
        let with_tabs = separator == b' ' && text.contains('\t');
        let text = if with_tabs { text.replace('\t', " ").into() } else { text.into() };
        Self { text, separator, lines_before }
    }

    pub fn may_hold_commas(&self) -> bool {
        self.text.contains(if self.separator == b',' { '"' } else { ',' })
    }

    pub fn row_count(&self) -> usize {
        self.text.lines().filter(|line| !line.is_empty()).count()
    }

    /// Calls `visit` with every record that has a value, the line on which it starts, and whether
    /// it starts with a quote.
    pub fn records(
        &self,
        width: usize,
        mut visit: impl FnMut(u32, &Row, bool) -> Result<ControlFlow<()>, Problem>,
    ) -> Result<(), Fault> {
        let mut builder = ReaderBuilder::new();
        builder
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(self.text.len().clamp(1, 1 << 16));
        let mut reader = builder.from_reader(self.text.as_bytes());
        let (mut record, mut squeezed) = (StringRecord::new(), StringRecord::new());
        loop {
            let start = reader.position().clone();
            if !reader.read_record(&mut record).map_err(Problem::malformed)? {
                break;
            }
            let end = reader.position();
            let raw = &self.text.as_bytes()[start.byte() as usize..end.byte() as usize];
            let empty_lines = raw.iter().take_while(|&&byte| byte == b'\n').count();
            let first = start.line() + empty_lines as u64;
            let line = self.lines_before.saturating_add(first as u32);
            let is_last = end.byte() as usize == self.text.len();
            if (end.line() > first + 1 || is_last) && self.runs_on(&record, raw, width) {
                let why = "a quote opens here and runs on past the row's end";
                return Err(Problem::malformed(why).on_line(line));
            }
            if self.separator == b' ' && record.iter().any(str::is_empty) {
                squeezed.clear();
                squeezed.extend(record.iter().filter(|cell| !cell.is_empty()));
                std::mem::swap(&mut record, &mut squeezed);
            }
            if record.iter().all(|cell| cell.trim_start().is_empty()) {
                continue;
            }
            if visit(line, &Row::Record(&record), raw.get(empty_lines) == Some(&b'"'))
                .map_err(|problem| problem.on_line(line))?
                .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    /// Whether a record has a quote that is never closed, or one that swallows what looks like a row.
    fn runs_on(&self, record: &StringRecord, raw: &[u8], width: usize) -> bool {
        let is_row = |line: &str| {
            let mut cells = line.split(char::from(self.separator)).map(str::trim);
            cells.clone().count() >= width.max(2)
                && (width <= 2 || cells.any(|cell| is_blank(cell) || is_number(cell)))
        };
        let open = record.iter().next_back().is_some_and(|cell| cell.ends_with('\n'))
            && !raw.trim_ascii_end().ends_with(b"\"");
        open || record.iter().any(|cell| cell.contains('\n') && cell.lines().any(is_row))
    }

    /// Calls `visit` with each row of a table of `width` columns. Returns the number of comments.
    pub fn scan(
        &self,
        width: usize,
        mut visit: impl FnMut(u32, &Row) -> Result<ControlFlow<()>, Problem>,
    ) -> Result<usize, Fault> {
        let mut comments = 0;
        self.records(width, |line, row, quoted| {
            if !quoted && is_comment(row, self.separator, width) {
                comments += 1;
                return Ok(ControlFlow::Continue(()));
            }
            let too_long = (width..row.len()).any(|column| !row.cell(column).is_empty());
            // Between spaces a missing cell leaves no trace, so it is clear only if all after the ids are.
            let too_short = self.separator == b' ' && (3..width).contains(&row.len());
            if too_long || too_short {
                limits::check("columns", row.len() as u64, limits::COLUMNS)?;
                return Err(Problem::RowLength { found: row.len(), expected: width });
            }
            visit(line, row)
        })?;
        Ok(comments)
    }
}

/// Whether a text starts with a comment mark that is no part of a word.
pub(super) fn is_plain_comment(text: &str) -> bool {
    let rest = text.trim_start_matches(['#', '%']);
    rest.len() < text.len() && rest.chars().next().is_none_or(char::is_whitespace)
}

/// Whether a line is a comment. One that starts with an id such as `#rust` and could be a row of
/// `width` cells is a row.
#[inline]
pub(super) fn is_comment(row: &Row, separator: u8, width: usize) -> bool {
    let first = row.cell(0);
    if !first.starts_with(['#', '%']) {
        return false;
    }
    let alone = (1..row.len()).all(|column| row.cell(column).is_empty());
    if alone {
        return true;
    }
    if separator == b' ' {
        let weighed = is_blank(row.cell(2)) || is_number(row.cell(2));
        return is_plain_comment(first) || first.ends_with(':') || (row.len() > width && !weighed);
    }
    first.len() > 1 && is_plain_comment(first)
}
