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
        let text = if with_tabs {
            text.replace('\t', " ").into()
        } else {
            text.into()
        };
        Self {
            text,
            separator,
            lines_before,
        }
    }

    pub fn may_hold_commas(&self) -> bool {
        self.text
            .contains(if self.separator == b',' { '"' } else { ',' })
    }

    /// Calls `visit` with every record that has a value, and the line on which it ends.
    pub fn records(
        &self,
        mut visit: impl FnMut(u32, &StringRecord) -> Result<ControlFlow<()>, Problem>,
    ) -> Result<(), Fault> {
        let mut builder = ReaderBuilder::new();
        builder
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(1 << 16);
        let mut reader = builder.from_reader(self.text.as_bytes());
        let (mut record, mut squeezed) = (StringRecord::new(), StringRecord::new());
        let quoted = self.text.contains('"');
        while reader
            .read_record(&mut record)
            .map_err(Problem::malformed)?
        {
            let line = self.lines_before + reader.position().line() as u32 - 1;
            let separator = char::from(self.separator);
            let runs_on = |cell: &&str| {
                cell.contains('\n') && (cell.contains(separator) || cell.ends_with('\n'))
            };
            if let Some(cell) = record.iter().take_while(|_| quoted).find(runs_on) {
                // Running on over rows is an unclosed quote. A note with a line break is rarely like them.
                if cell
                    .lines()
                    .skip(1)
                    .all(|rest| rest.is_empty() || rest.contains(separator))
                {
                    let first = line.saturating_sub(cell.trim_end().matches('\n').count() as u32);
                    return Err(Problem::malformed(
                        "a quote opens here and runs on past the row's end",
                    )
                    .on_line(first));
                }
            }
            if self.separator == b' ' && record.iter().any(str::is_empty) {
                squeezed.clear();
                squeezed.extend(record.iter().filter(|cell| !cell.is_empty()));
                std::mem::swap(&mut record, &mut squeezed);
            }
            if record.iter().all(|cell| cell.trim_start().is_empty()) {
                continue;
            }
            if visit(line, &record)
                .map_err(|problem| problem.on_line(line))?
                .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    /// Calls `visit` with each row of a table of `width` columns. Returns the number of comments.
    pub fn scan(
        &self,
        width: usize,
        mut visit: impl FnMut(u32, &Row) -> Result<ControlFlow<()>, Problem>,
    ) -> Result<usize, Fault> {
        let mut comments = 0;
        self.records(|line, record| {
            let row = Row::Record(record);
            if is_comment(&row, width) {
                comments += 1;
                return Ok(ControlFlow::Continue(()));
            }
            let too_long = (width..row.len()).any(|column| !row.cell(column).is_empty());
            // Between spaces a missing cell leaves no trace, so it is clear only if all after the ids are.
            let too_short = self.separator == b' ' && (3..width).contains(&row.len());
            if too_long || too_short {
                limits::check("columns", row.len() as u64, limits::COLUMNS)?;
                return Err(Problem::RowLength {
                    found: row.len(),
                    expected: width,
                });
            }
            visit(line, &row)
        })?;
        Ok(comments)
    }
}

/// Whether a line is a comment. One that starts with an id such as `#rust` and is otherwise a row
/// of `width` cells is a row.
#[inline]
pub(super) fn is_comment(row: &Row, width: usize) -> bool {
    let Some(rest) = row.cell(0).strip_prefix(['#', '%']) else {
        return false;
    };
    let rest = rest.trim_start_matches(['#', '%']);
    let has_value = |column| is_blank(row.cell(column)) || is_number(row.cell(column));
    let row_like =
        (2..=width + 1).contains(&row.len()) && (row.len() == 2 || (0..row.len()).any(has_value));
    rest.is_empty() || rest.starts_with(char::is_whitespace) || !row_like
}
