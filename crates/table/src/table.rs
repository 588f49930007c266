//! Named columns of one length.

use jiff::civil::DateTime;

use crate::{Categories, Texts, Values};

/// Columns that do not make a table.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A column is longer or shorter than the first.
    #[error("the column {name:?} has {found} values, but the first column has {expected}")]
    Length {
        /// The column's name.
        name: String,
        /// Its length.
        found: usize,
        /// The first column's length.
        expected: usize,
    },
}

/// A name, and a value or a gap for each row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Column {
    /// The name.
    pub name: String,
    /// The values.
    pub values: Values,
}

impl Column {
    /// A column of any values.
    pub fn new(name: impl Into<String>, values: Values) -> Self {
        Self { name: name.into(), values }
    }

    /// A column of text, which is read as a file's would be. An empty text is a gap.
    pub fn text(name: impl Into<String>, texts: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self::new(name, Values::Text(texts.into_iter().collect()))
    }

    /// A column of categories. An empty text is a gap.
    pub fn categories(name: impl Into<String>, texts: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let texts: Texts = texts.into_iter().collect();
        Self::new(name, Values::Categories(Categories::of(&texts)))
    }

    /// A column of `i64`, or of `Option<i64>` with `None` for a gap.
    pub fn integers(
        name: impl Into<String>,
        integers: impl IntoIterator<Item: Into<Option<i64>>>,
    ) -> Self {
        Self::new(name, Values::Integers(integers.into_iter().map(Into::into).collect()))
    }

    /// A column of `f64` or `Option<f64>`. NaN and `None` are gaps.
    pub fn numbers(
        name: impl Into<String>,
        numbers: impl IntoIterator<Item: Into<Option<f64>>>,
    ) -> Self {
        let numbers = numbers.into_iter().map(|number| number.into().unwrap_or(f64::NAN));
        Self::new(name, Values::Numbers(numbers.collect()))
    }

    /// A column of `true` and `false`.
    pub fn flags(name: impl Into<String>, flags: impl IntoIterator<Item = bool>) -> Self {
        Self::new(name, Values::Flags(flags.into_iter().map(Some).collect()))
    }

    /// A column of `DateTime`, or of `Option<DateTime>` with `None` for a gap.
    pub fn dates(
        name: impl Into<String>,
        dates: impl IntoIterator<Item: Into<Option<DateTime>>>,
    ) -> Self {
        Self::new(name, Values::Dates(dates.into_iter().map(Into::into).collect()))
    }
}

/// Columns of one length.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Table {
    columns: Vec<Column>,
}

impl Table {
    /// Checks that the columns have one length.
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Result<Self, Error> {
        let table = Self { columns: columns.into_iter().collect() };
        let expected = table.row_count();
        match table.columns.iter().find(|column| column.values.len() != expected) {
            Some(Column { name, values }) => {
                Err(Error::Length { name: name.clone(), found: values.len(), expected })
            }
            None => Ok(table),
        }
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }

    /// The columns in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The first column with exactly this name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// The table of the given rows. A row past the last has only gaps.
    pub fn select(&self, rows: &[usize]) -> Self {
        let select = |column: &Column| Column::new(&column.name, column.values.select(rows));
        Self { columns: self.columns.iter().map(select).collect() }
    }
}
