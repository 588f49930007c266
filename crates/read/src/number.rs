//! Numbers and blanks as people write them.

use crate::error::{Fault, excerpt};
use crate::{Decimal, Problem};

pub(crate) fn is_blank(cell: &str) -> bool {
    ["", "na", "nan", "null", "?", "n/a", "#n/a"]
        .iter()
        .any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// Whether a cell is a number with either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    [Decimal::Point, Decimal::Comma].iter().any(|mark| mark.parse(cell).is_some())
}

/// Whether a cell is no column's name, but a number or an attempt at one: `NA`, `inf`, `12kg`, `-`.
pub(crate) fn is_value(cell: &str) -> bool {
    let start = cell.trim_start_matches(['-', '+', '−', '.', '<', '>', '~', '(', '$', '€', '£']);
    let is_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    !cell.is_empty()
        && (start.chars().next().is_none_or(char::is_numeric)
            || is_blank(cell)
            || is_error
            || ["inf", "infinity", "none"].iter().any(|word| start.eq_ignore_ascii_case(word)))
}

impl Decimal {
    /// The finite number in a cell.
    pub(crate) fn parse(self, cell: &str) -> Option<f64> {
        let plain = if self == Self::Point { cell.parse().ok() } else { None };
        plain.or_else(|| self.parse_grouped(cell)).filter(|number: &f64| number.is_finite())
    }

    fn parse_grouped(self, cell: &str) -> Option<f64> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (whole, decimals) = cell.split_once(mark).unwrap_or((cell, ""));
        let groups: Vec<_> = whole.split([other, ' ', '\u{A0}', '\u{202F}', '\'']).collect();
        let lead = groups[0].trim_start_matches(['-', '+', '−']);
        let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let grouped = (1..=3).contains(&lead.len())
            && !lead.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3 && digits(group));
        if groups.len() > 1 && !grouped {
            return None;
        }
        let point = if decimals.is_empty() { "" } else { "." };
        format!("{}{point}{decimals}", groups.concat().replace('−', "-")).parse().ok()
    }
}

/// Finds a column's decimal mark from all of its cells.
#[derive(Debug, Default)]
pub(crate) struct MarkSurvey {
    needs_point: bool,
    needs_comma: bool,
    /// The first cell that reads differently with each mark and has a comma, with its line.
    open: Option<(u32, String)>,
}

impl MarkSurvey {
    pub fn see(&mut self, line: u32, cell: &str) {
        if self.needs_point || self.needs_comma || !cell.contains([',', '.']) {
            return;
        }
        match (Decimal::Point.parse(cell), Decimal::Comma.parse(cell)) {
            (Some(_), None) => self.needs_point = true,
            (None, Some(_)) => self.needs_comma = true,
            (Some(_), Some(_)) if cell.contains(',') => {
                self.open.get_or_insert_with(|| (line, excerpt(cell)));
            }
            _ => {}
        }
    }

    pub fn mark(self) -> Result<Decimal, Fault> {
        match self.open {
            _ if self.needs_comma => Ok(Decimal::Comma),
            Some((line, cell)) if !self.needs_point => {
                Err(Problem::AmbiguousNumber(cell).on_line(line))
            }
            _ => Ok(Decimal::Point),
        }
    }
}
