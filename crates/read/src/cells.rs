//! From the cells of a column to an attribute.

use edgecp_graph::Attribute;

use crate::error::Fault;
use crate::number::{MarkSurvey, is_blank};
use crate::table::Table;
use crate::{Decimal, ReadOptions, names};

/// The cells of a column that may become an attribute.
pub(crate) struct Cells {
    pub column: usize,
    text: String,
    ends: Vec<usize>,
    survey: MarkSurvey,
}

impl Cells {
    pub fn new(column: usize) -> Self {
        Self { column, text: String::new(), ends: vec![0], survey: MarkSurvey::default() }
    }

    /// The columns of a table that are not `taken`, row numbers by name, or to be ignored.
    pub fn of_others(table: &Table, taken: &[usize], options: &ReadOptions) -> Vec<Self> {
        let ignored: Vec<_> =
            options.ignore.iter().filter_map(|name| table.column(name).ok()).collect();
        let wanted = |column: &usize| {
            !taken.contains(column)
                && !ignored.contains(column)
                && !names::is_row_number(&table.names[*column])
        };
        (0..table.names.len()).filter(wanted).map(Self::new).collect()
    }

    pub fn push(&mut self, line: u32, cell: &str) {
        self.survey.see(line, cell);
        self.text.push_str(if is_blank(cell) { "" } else { cell });
        self.ends.push(self.text.len());
    }

    fn iter(&self) -> impl Iterator<Item = Option<&str>> + Clone {
        self.ends
            .windows(2)
            .map(|span| Some(&self.text[span[0]..span[1]]).filter(|cell| !cell.is_empty()))
    }

    pub fn into_categories(self, name: &str) -> Attribute {
        Attribute::categorical(name, self.iter())
    }

    /// Numbers if every value is one, and else categories.
    pub fn into_attribute(
        mut self,
        name: &str,
        decimal: Option<Decimal>,
    ) -> Result<Attribute, Fault> {
        let surveyed = std::mem::take(&mut self.survey).mark();
        let mark = decimal.or(surveyed.as_ref().ok().copied()).unwrap_or(Decimal::Point);
        // An infinite value is a gap, and no reason to take the other numbers for categories.
        let infinite = |cell: &str| cell.parse::<f64>().ok();
        let number = |cell: Option<&str>| {
            cell.map_or(Some(f64::NAN), |cell| mark.parse(cell).or_else(|| infinite(cell)))
        };
        match (self.iter().map(number).collect(), surveyed) {
            (Some(_), Err(ambiguous)) if decimal.is_none() => Err(ambiguous),
            (Some(numbers), _) => Ok(Attribute::numeric(name, numbers)),
            (None, _) => Ok(self.into_categories(name)),
        }
    }
}

/// Whether a column can tell rows apart without naming each: it is neither empty nor constant, nor
/// a count of the rows in any order, nor text that is different in every row.
pub(crate) fn is_informative(column: &Attribute) -> bool {
    let values = column.values();
    let varies = values.iter().any(|value| value.to_bits() != values[0].to_bits());
    if let Some(levels) = column.levels() {
        let filled = values.iter().filter(|value| !value.is_nan()).count();
        return varies && (levels.len() < filled || 2 * filled < values.len());
    }
    let mut seen = vec![false; values.len() + 1];
    let mut is_new = |value: f64| {
        let slot = seen.get_mut(value as usize).filter(|_| value >= 0.0 && value.fract() == 0.0);
        slot.is_some_and(|seen| !std::mem::replace(seen, true))
    };
    varies && !values.iter().all(|&value| is_new(value))
}
