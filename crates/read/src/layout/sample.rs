//! The first and last lines of a table, cut into cells.

use std::ops::Range;

use edgecp_table::{Column, Place, Places, Values};
use foldhash::HashMap;

use crate::Problem;
use crate::document::{Naming, Rows};
use crate::formats::delimited::Separator;
use crate::roles::Purpose;
use crate::values::{is_blank, numbers::is_number};

/// The lines at a table's start that are looked at. Titles and blank rows seldom run longer.
pub(super) const FIRST_LINES: usize = 220;
/// The lines at its end that are looked at too, since the first weight may come after many blanks.
pub(super) const LAST_LINES: usize = 20;

/// A sampled line.
pub(super) struct Line {
    /// Where it stands. The last lines of a text are not counted, and have the number 0.
    pub place: Place,
    /// Its bytes in a text, or its position among a sheet's rows.
    pub span: Range<usize>,
    /// Its cells, of which there is at least one.
    pub cells: Vec<String>,
    pub is_comment: bool,
    pub is_quoted: bool,
}

/// The sampled lines as one separator cuts them.
pub(super) struct Sample {
    /// The lines that have a value and are not comments.
    pub lines: Vec<Line>,
    pub comments: Vec<Line>,
    /// The lines of separators alone.
    pub empty_rows: Vec<Line>,
    pub separator: Separator,
    /// The number of cells in a row.
    pub width: usize,
    /// The number of ids that a row starts with.
    pub ids: usize,
    /// In how many lines each id occurs.
    counts: HashMap<String, usize>,
}

/// Where a table starts.
pub(super) struct Start {
    /// The header's names, if there is one.
    pub names: Option<Vec<String>>,
    /// Where the rows begin, in the units of [`Line::span`].
    pub position: usize,
}

impl Start {
    /// The table of the columns below it. Numbers in a header are names only in a matrix.
    pub fn into_rows(
        self,
        columns: impl Iterator<Item = Values>,
        places: Places,
        is_matrix: bool,
    ) -> Result<Rows, Problem> {
        let has_words = |names: &Vec<String>| names.iter().any(|name| !is_number(name));
        let mut names =
            self.names.filter(|names| is_matrix || has_words(names)).map(Vec::into_iter);
        let naming = if names.is_some() { Naming::Header } else { Naming::Positions };
        let named = (1..).zip(columns).map(|(number, values)| {
            let name = names.as_mut().and_then(Iterator::next);
            Column::new(name.unwrap_or_else(|| format!("column {number}")), values)
        });
        Rows::new(named.collect(), places, naming)
    }
}

impl Line {
    /// The number of cells that are not empty.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Whether some cell after the first `ids` passes a test.
    pub fn has_after(&self, ids: usize, test: impl Fn(&str) -> bool) -> bool {
        self.cells.iter().skip(ids).any(|cell| test(cell))
    }

    /// Whether all cells after the first `ids` are blank.
    pub fn is_blank_after(&self, ids: usize) -> bool {
        !self.has_after(ids, |cell| !is_blank(cell))
    }

    /// The cells as names, without a comment mark before them or empty ones after them.
    pub fn names(&self, separator: Separator) -> Vec<String> {
        let mut names = self.cells.clone();
        names[0] = names[0].trim_start_matches(['#', '%']).trim().to_owned();
        if separator == Separator::Spaces {
            if self.is_comment && names[0].is_empty() {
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

impl Sample {
    pub fn new(lines: Vec<Line>, separator: Separator, purpose: Purpose) -> Self {
        let (comments, lines): (Vec<_>, Vec<_>) = lines.into_iter().partition(|l| l.is_comment);
        let (lines, empty_rows): (Vec<_>, Vec<_>) = lines.into_iter().partition(|l| l.filled() > 0);
        let ids = if purpose == Purpose::Nodes { 1 } else { 2 };
        let mut counts = HashMap::default();
        for line in &lines {
            // A self loop does not vouch for its own id.
            let mut own: Vec<_> = line.cells.iter().take(ids).filter(|id| !id.is_empty()).collect();
            own.dedup();
            own.into_iter().for_each(|id| *counts.entry(id.clone()).or_default() += 1);
        }
        Self { width: usual_width(&lines), lines, comments, empty_rows, separator, ids, counts }
    }

    pub fn has_spaces(&self) -> bool {
        self.separator == Separator::Spaces
    }

    /// Whether a line has cells enough to be a row or the header.
    pub fn is_wide_enough(&self, line: &Line) -> bool {
        line.cells.len() >= self.width.min(3)
    }

    /// Whether a cell is a number, or an id that several lines have.
    pub fn is_id(&self, cell: &str) -> bool {
        is_number(cell) || self.recurs(cell)
    }

    fn recurs(&self, cell: &str) -> bool {
        self.counts.get(cell).is_some_and(|&count| count > 1)
    }

    /// Whether a line starts with a number, or with an id that another line has too.
    pub fn has_id(&self, line: &Line) -> bool {
        let is_id =
            |cell: &String| if line.filled() >= 2 { self.is_id(cell) } else { self.recurs(cell) };
        line.cells.len() <= self.width && line.cells.iter().take(self.ids).any(is_id)
    }

    /// The table that starts with the line at a position as its header.
    pub fn below_header(&self, at: usize) -> Start {
        Start { names: Some(self.names(at)), position: self.lines[at].span.end }
    }

    /// The table that starts with the line at a position as its first row.
    pub fn without_header(&self, at: usize) -> Option<Start> {
        Some(Start { names: None, position: self.lines.get(at)?.span.start })
    }

    /// A line's names. R's `write.table` gives its row numbers no cell in the header.
    pub fn names(&self, at: usize) -> Vec<String> {
        let line = &self.lines[at];
        let is_numbered = |(before, row): (usize, &Line)| {
            let is_longer =
                row.cells.len() == line.cells.len() + 1 && row.is_quoted == line.is_quoted;
            let Some(number) = row.cells[0].parse::<usize>().ok().filter(|_| is_longer) else {
                return false;
            };
            // Between commas, a cell too many is more often a decimal comma.
            let counts = (before..=before + 1).contains(&number);
            line.is_quoted || (counts && self.separator != Separator::Byte(b','))
        };
        // The sample's last lines do not follow its first.
        let below = self.lines[at + 1..].iter().take(FIRST_LINES / 2);
        let mut names = line.names(self.separator);
        if below.len() > 0 && below.enumerate().all(is_numbered) {
            names.insert(0, String::new());
        }
        names
    }
}

/// The most common number of cells.
fn usual_width(lines: &[Line]) -> usize {
    let mut widths: Vec<_> = lines.iter().map(|line| line.cells.len()).collect();
    widths.sort_unstable();
    let usual = widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0]);
    if usual != 2 {
        return usual;
    }
    // Rows with a blank weight may end after their ids, and may be the most.
    lines.iter().rfind(|line| line.has_after(2, is_number)).map_or(2, |line| line.cells.len())
}
