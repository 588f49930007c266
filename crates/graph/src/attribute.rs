//! Columns of facts about nodes or edges.

use edgecp_table::{Categories, Texts};

/// What an attribute's values stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttributeType {
    /// Numbers.
    Numbers,
    /// Dates, as the seconds since the start of 1970.
    Dates,
    /// Positions in a sorted list of categories.
    Categories,
}

/// A named column of numbers, dates or categories, with gaps.
#[derive(Debug, Clone)]
pub struct Attribute {
    name: String,
    value_type: AttributeType,
    values: Vec<f64>,
    categories: Vec<String>,
}

impl Attribute {
    /// A column of numbers. A value that is not finite is a gap.
    pub fn numeric(name: impl Into<String>, mut values: Vec<f64>) -> Self {
        for value in values.iter_mut().filter(|value| !value.is_finite()) {
            *value = f64::NAN;
        }
        let value_type = AttributeType::Numbers;
        Self { name: name.into(), value_type, values, categories: Vec::new() }
    }

    /// A column of dates, as the seconds since the start of 1970.
    pub fn dates(name: impl Into<String>, seconds: Vec<f64>) -> Self {
        Self { value_type: AttributeType::Dates, ..Self::numeric(name, seconds) }
    }

    /// A column of categories. `None` and an empty text are gaps.
    pub fn categorical<'a>(
        name: impl Into<String>,
        cells: impl IntoIterator<Item = Option<&'a str>>,
    ) -> Self {
        let texts: Texts = cells.into_iter().map(Option::unwrap_or_default).collect();
        Self::from_categories(name, &Categories::of(&texts))
    }

    /// The same from a table's column.
    pub fn from_categories(name: impl Into<String>, categories: &Categories) -> Self {
        let value = |&code: &u32| if code == Categories::GAP { f64::NAN } else { code.into() };
        Self {
            name: name.into(),
            value_type: AttributeType::Categories,
            values: categories.codes().iter().map(value).collect(),
            categories: categories.names().iter().map(String::from).collect(),
        }
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the values stand for.
    pub fn value_type(&self) -> AttributeType {
        self.value_type
    }

    /// The numbers, the seconds, or the positions in [`categories`](Self::categories). A gap is NaN.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The categories in sorted order, if the column has categories.
    pub fn categories(&self) -> Option<&[String]> {
        (self.value_type == AttributeType::Categories).then_some(&self.categories)
    }

    /// The value that stands for a category, if the column has it.
    pub fn code(&self, category: &str) -> Option<f64> {
        let found = self.categories.binary_search_by(|known| known.as_str().cmp(category));
        found.ok().map(|position| position as f64)
    }

    /// The category of one row, unless it is a gap or the column has no categories.
    pub fn category(&self, row: usize) -> Option<&str> {
        let code = self.values.get(row).filter(|code| !code.is_nan())?;
        self.categories.get(*code as usize).map(String::as_str)
    }

    /// The column with the value of the given row in each place, or else a gap.
    pub fn select(self, rows: &[Option<usize>]) -> Self {
        let value = |row: &Option<usize>| self.values.get((*row)?).copied();
        let values = rows.iter().map(|row| value(row).unwrap_or(f64::NAN)).collect();
        Self { values, ..self }
    }

    /// The same column with other values, which for categories are positions among the same ones.
    pub fn with_values(&self, values: Vec<f64>) -> Self {
        let Self { name, value_type, categories, .. } = self;
        Self { name: name.clone(), value_type: *value_type, values, categories: categories.clone() }
    }

    pub(crate) fn check_length(&self, expected: usize) -> Result<(), crate::Error> {
        let found = self.values.len();
        if found == expected {
            return Ok(());
        }
        Err(crate::Error::AttributeLength { name: self.name.clone(), found, expected })
    }
}

/// Puts columns in the order of their names, so that their order in a file changes no answer.
pub(crate) fn sort_by_name(columns: &mut [Attribute]) {
    columns.sort_by_cached_key(|column| column.name.to_lowercase());
}
