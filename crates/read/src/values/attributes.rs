//! From a column to an attribute.

use std::borrow::Cow;

use edgecp_graph::{Attribute, AttributeType};
use edgecp_table::{Categories, Texts, Values, seconds_since_1970};
use foldhash::HashSet;

use super::dates::{NotDates, is_date};
use super::numbers::{NotNumbers, is_number};
use super::{BadCell, Spelling};
use crate::Problem;
use crate::error::excerpt;

/// The cells by which a column is judged. A hundred tell a majority from a minority.
const JUDGED: usize = 100;
/// In a shorter column, sorting the distinct cells takes no time worth saving.
const LONG: usize = 10_000;
/// A column that is mostly numbers or dates is meant to be so if it has no more kinds of other cell
/// than people have words for "unknown", or if only a twentieth of its cells are others.
const MOST_STRAY_WORDS: usize = 5;
const MOST_STRAY_SHARE: f64 = 0.05;

impl Spelling<'_> {
    /// A column as the type that its values have, or that its text spells.
    pub fn attribute(&self, name: &str, values: &Values) -> Result<Attribute, BadCell> {
        let value_type = match values {
            Values::Categories(_) => AttributeType::Categories,
            Values::Dates(_) => AttributeType::Dates,
            Values::Text(texts) if are_distinct_dates(texts) => AttributeType::Dates,
            _ => match self.numbers(values) {
                Ok(numbers) => return Ok(Attribute::numeric(name, numbers)),
                Err(NotNumbers::Ambiguous(_)) => AttributeType::Numbers,
                Err(NotNumbers::Cell(_)) => {
                    let categories = self.categories(values);
                    if is_meant_as(&categories, is_number) {
                        AttributeType::Numbers
                    } else if is_meant_as(&categories, is_date) {
                        AttributeType::Dates
                    } else {
                        return Ok(Attribute::from_categories(name, &categories));
                    }
                }
            },
        };
        self.attribute_as(value_type, name, values)
    }

    /// A column as a given type.
    pub fn attribute_as(
        &self,
        value_type: AttributeType,
        name: &str,
        values: &Values,
    ) -> Result<Attribute, BadCell> {
        let stray = |expected, cell| Problem::StrayCell { column: name.into(), expected, cell };
        match (value_type, values) {
            (AttributeType::Numbers, _) => match self.numbers(values) {
                Ok(numbers) => Ok(Attribute::numeric(name, numbers)),
                Err(why) => Err(why.explain(values, |cell| stray("numbers", cell))),
            },
            (AttributeType::Dates, Values::Dates(dates)) => {
                let seconds = dates.iter().map(|date| date.map_or(f64::NAN, seconds_since_1970));
                Ok(Attribute::dates(name, seconds.collect()))
            }
            (AttributeType::Dates, _) => {
                // Reading each distinct cell once would save nothing where they all differ.
                let is_by_row = matches!(values, Values::Text(texts) if are_distinct_dates(texts));
                let categories = (!is_by_row).then(|| self.categories(values));
                let cells = categories
                    .as_ref()
                    .map_or_else(|| values.to_texts(), |all| Cow::Borrowed(all.names()));
                let bad_cell = |at: usize, problem: &dyn Fn(String) -> Problem| {
                    let first_row =
                        |all: &Categories| all.codes().iter().position(|&code| code as usize == at);
                    (
                        categories.as_ref().and_then(first_row).unwrap_or(at),
                        problem(excerpt(cells.get(at))),
                    )
                };
                let seconds = self.dates(&cells).map_err(|why| match why {
                    NotDates::Stray(at) => bad_cell(at, &|cell| stray("dates", cell)),
                    NotDates::Ambiguous(at) => bad_cell(at, &Problem::AmbiguousDate),
                })?;
                let of_code = |&code: &u32| seconds.get(code as usize).copied().unwrap_or(f64::NAN);
                let by_row =
                    categories.as_ref().map(|all| all.codes().iter().map(of_code).collect());
                Ok(Attribute::dates(name, by_row.unwrap_or(seconds)))
            }
            _ => Ok(Attribute::from_categories(name, &self.categories(values))),
        }
    }

    fn categories(&self, values: &Values) -> Categories {
        values
            .to_categories()
            .renamed(|cell| if self.is_blank(cell.trim()) { "" } else { cell.trim() })
    }
}

/// Whether a column is long, and the cells by which it is judged are dates that all differ.
fn are_distinct_dates(texts: &Texts) -> bool {
    let judged = (0..texts.len()).step_by(texts.len() / JUDGED + 1).flat_map(|row| [row, row + 1]);
    let cells: HashSet<_> =
        judged.clone().map(|row| texts.get(row).trim()).filter(|cell| is_date(cell)).collect();
    texts.len() > LONG && cells.len() == judged.count()
}

/// Whether the cells are of one kind, but perhaps for some that strayed in.
fn is_meant_as(cells: &Categories, is_of_kind: fn(&str) -> bool) -> bool {
    let filled = || cells.codes().iter().filter(|&&code| code != Categories::GAP);
    let count = filled().count();
    let judged = || filled().step_by(count / JUDGED + 1);
    let of_kind = judged().filter(|&&code| is_of_kind(cells.names().get(code as usize))).count();
    let share = of_kind as f64 / judged().count().max(1) as f64;
    let stray_words = || cells.names().iter().filter(|name| !is_of_kind(name));
    share > 0.5
        && (share >= 1.0 - MOST_STRAY_SHARE || stray_words().nth(MOST_STRAY_WORDS).is_none())
}

/// Whether a column can tell rows apart without naming each: it is neither empty nor constant, nor
/// a count of the rows in any order, nor text that is different in every row.
pub(crate) fn is_informative(column: &Attribute) -> bool {
    let values = column.values();
    let varies = values.iter().any(|value| value.to_bits() != values[0].to_bits());
    if let Some(categories) = column.categories() {
        let filled = values.iter().filter(|value| !value.is_nan()).count();
        return varies && (categories.len() < filled || 2 * filled < values.len());
    }
    let mut seen = vec![false; values.len() + 1];
    let mut is_new_count = |value: f64| {
        let slot = seen.get_mut(value as usize).filter(|_| value >= 0.0 && value.fract() == 0.0);
        slot.is_some_and(|seen| !std::mem::replace(seen, true))
    };
    varies && !values.iter().all(|&value| is_new_count(value))
}
