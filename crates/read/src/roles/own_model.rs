//! The columns that come from a user's own model: its predictions, and the rows that it was fitted to.

use edgecp_graph::{Attribute, AttributeType};

use super::find_column;
use crate::document::Rows;
use crate::error::{Fault, excerpt};
use crate::values::Spelling;
use crate::{Problem, ReadOptions};

/// The words that mark a row to train, and those that mark it to calibrate.
const MARKS: [&[&str]; 2] =
    [&["train", "training", "fit"], &["calibration", "calibrate", "calib", "cal"]];

/// The positions of those columns, where the user named them.
#[derive(Clone, Copy)]
pub(crate) struct OwnModel {
    prediction: Option<usize>,
    split: Option<usize>,
}

impl OwnModel {
    pub fn find(rows: &Rows, options: &ReadOptions) -> Result<Self, Problem> {
        let find =
            |name: &Option<String>| name.as_deref().map(|name| find_column(rows, name)).transpose();
        Ok(Self { prediction: find(&options.prediction)?, split: find(&options.split)? })
    }

    pub fn columns(self) -> impl Iterator<Item = usize> {
        self.prediction.into_iter().chain(self.split)
    }

    pub fn predictions(self, rows: &Rows, spelling: Spelling) -> Result<Option<Attribute>, Fault> {
        let read = |column: usize| {
            spelling.attribute_as(AttributeType::Numbers, rows.name(column), rows.values(column))
        };
        self.prediction.map(read).transpose().map_err(|(row, problem)| rows.fault(row, problem))
    }

    /// For each row with one of the `weights`, 1 if it calibrates and 0 if it trains. A blank's mark is not read.
    pub fn split(self, rows: &Rows, weights: &[f64]) -> Result<Option<Attribute>, Fault> {
        let Some(column) = self.split else {
            return Ok(None);
        };
        let mark = |(row, weight): (usize, &f64)| {
            let cell = rows.values(column).cell(row);
            let found = MARKS
                .iter()
                .position(|words| words.iter().any(|word| word.eq_ignore_ascii_case(cell.trim())));
            match found {
                _ if weight.is_nan() => Ok(f64::NAN),
                Some(mark) => Ok(mark as f64),
                None => Err(rows.fault(
                    row,
                    Problem::BadMark { column: rows.name(column).into(), cell: excerpt(&cell) },
                )),
            }
        };
        let marks = weights.iter().enumerate().map(mark).collect::<Result<_, _>>()?;
        Ok(Some(Attribute::numeric(rows.name(column), marks)))
    }
}
