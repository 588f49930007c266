//! Columns of facts about nodes or edges.

use serde::{Deserialize, Serialize};

/// A named column of numbers or categories, with gaps.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attribute {
    name: String,
    values: Vec<f64>,
    levels: Option<Vec<String>>,
}

impl Attribute {
    /// A column of numbers. A value that is not finite is a gap.
    pub fn numeric(name: impl Into<String>, mut values: Vec<f64>) -> Self {
        for value in values.iter_mut().filter(|value| !value.is_finite()) {
            *value = f64::NAN;
        }
        Self { name: name.into(), values, levels: None }
    }

    /// A column of categories. `None` is a gap.
    pub fn categorical<'a>(
        name: impl Into<String>,
        cells: impl IntoIterator<Item = Option<&'a str>>,
    ) -> Self {
        let cells: Vec<_> = cells.into_iter().collect();
        let distinct: foldhash::HashSet<_> = cells.iter().flatten().copied().collect();
        let mut levels: Vec<_> = distinct.into_iter().map(String::from).collect();
        levels.sort_unstable();
        let mut column = Self { name: name.into(), values: Vec::new(), levels: Some(levels) };
        let code = |cell: Option<&str>| column.code(cell?);
        column.values = cells.into_iter().map(|cell| code(cell).unwrap_or(f64::NAN)).collect();
        column
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The numbers, or the positions in [`levels`](Self::levels). A gap is NaN.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The categories in sorted order, unless the column is numeric.
    pub fn levels(&self) -> Option<&[String]> {
        self.levels.as_deref()
    }

    /// The value that stands for a category, if the column has it.
    pub fn code(&self, level: &str) -> Option<f64> {
        let found = self.levels()?.binary_search_by(|known| known.as_str().cmp(level));
        found.ok().map(|position| position as f64)
    }

    /// The category of one row, unless it is a gap or the column is numeric.
    pub fn level(&self, row: usize) -> Option<&str> {
        let code = self.values.get(row).filter(|code| !code.is_nan())?;
        self.levels()?.get(*code as usize).map(String::as_str)
    }

    /// The column with the value of the given row in each place, or else a gap.
    pub fn select(self, rows: &[Option<usize>]) -> Self {
        let value = |row: &Option<usize>| self.values.get((*row)?).copied();
        let values = rows.iter().map(|row| value(row).unwrap_or(f64::NAN)).collect();
        self.with_values(values)
    }

    /// The same column with other values.
    pub(crate) fn with_values(self, values: Vec<f64>) -> Self {
        Self { values, ..self }
    }

    pub(crate) fn check_length(&self, expected: usize) -> Result<(), crate::Error> {
        let found = self.values.len();
        if found == expected {
            return Ok(());
        }
        Err(crate::Error::AttributeLength { name: self.name.clone(), found, expected })
    }
}
