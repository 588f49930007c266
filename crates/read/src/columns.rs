//! What each column of a table is.

use std::ops::ControlFlow;

use edgecp_graph::{Attribute, Kind};

use crate::error::Fault;
use crate::number::{MarkSurvey, is_blank, is_number};
use crate::table::{Layout, Table};
use crate::{Decimal, Problem, ReadOptions, names};

const ROLES: [&str; 2] = ["source", "target"];

/// The columns of sources and of targets.
pub(crate) fn find_ends(table: &Table, given: [Option<&str>; 2]) -> Result<[usize; 2], Problem> {
    let all = || 0..table.names.len();
    if table.names.len() < 2 {
        return Err(Problem::TooFewColumns(table.names.clone()));
    }
    let mut ends = [None; 2];
    for end in 0..2 {
        ends[end] = given[end].map(|name| table.column(name)).transpose()?;
    }
    let unclear = |end: usize, columns: &[usize]| Problem::Unclear {
        role: ROLES[end],
        candidates: table.names_of(columns),
    };
    if table.layout == Layout::Header {
        // A column "source" beside "user" and "item" tells where a row came from.
        let usual: [fn(&str, usize) -> bool; 2] = [names::is_end, names::is_side];
        let complete = |is: &&fn(&str, usize) -> bool| {
            (0..2).all(|end| ends[end].is_some() || table.names.iter().any(|name| is(name, end)))
        };
        let rules = usual
            .iter()
            .find(complete)
            .map_or(&usual[..], std::slice::from_ref);
        for end in (0..2).filter(|&end| given[end].is_none()) {
            let fits = |&column: &usize| rules.iter().any(|is| is(&table.names[column], end));
            let mut found: Vec<_> = all()
                .filter(fits)
                .filter(|&column| !ends.contains(&Some(column)))
                .collect();
            if found
                .iter()
                .any(|&column| names::matches(ROLES[end], &table.names[column]))
            {
                found.retain(|&column| names::matches(ROLES[end], &table.names[column]));
            }
            match found[..] {
                [] => {}
                [column] => ends[end] = Some(column),
                _ => return Err(unclear(end, &found)),
            }
        }
    }
    // Otherwise the first columns are the ends, after any row number and apart from the weight.
    let numbered = table.layout == Layout::Header
        && table.names.len() > 3
        && names::is_row_number(&table.names[0]);
    let free = |&column: &usize| {
        !ends.contains(&Some(column)) && names::weight_rank(&table.names[column]).is_none()
    };
    let mut free = all().skip(numbered.into()).filter(free);
    match ends.map(|end| end.or_else(|| free.next())) {
        [Some(source), Some(target)] if source != target => Ok([source, target]),
        [Some(_), Some(_)] => Err(Problem::malformed(
            "the source and the target are one column",
        )),
        _ => Err(Problem::TooFewColumns(table.names.clone())),
    }
}

/// The column of weights.
pub(crate) fn find_weight(
    table: &Table,
    ends: [usize; 2],
    given: Option<&str>,
) -> Result<usize, Fault> {
    let mut others: Vec<_> = (0..table.names.len())
        .filter(|column| !ends.contains(column))
        .collect();
    if let Some(name) = given {
        let column = Some(table.column(name)?).filter(|column| !ends.contains(column));
        return Ok(column.ok_or(Problem::malformed("the weight's column holds ids"))?);
    }
    if let (Layout::Positional, Some(&third)) = (table.layout, others.first()) {
        return Ok(third);
    }
    let rank = |&column: &usize| names::weight_rank(&table.names[column]);
    if let Some(best) = others.iter().filter_map(rank).min() {
        others.retain(|column| rank(column) == Some(best));
    } else {
        others.retain(|&column| !names::is_row_number(&table.names[column]));
        if others.len() > 1 {
            let mut numeric = vec![false; table.names.len()];
            table.for_each(|_, row| {
                others.iter().for_each(|&column| {
                    numeric[column] = numeric[column] || is_number(row.cell(column))
                });
                Ok(())
            })?;
            if numeric.contains(&true) {
                others.retain(|&column| numeric[column]);
            }
        }
    }
    match others[..] {
        [] => Err(Problem::TooFewColumns(table.names.clone()).into()),
        [column] => Ok(column),
        _ => Err(Problem::Unclear {
            role: "weight",
            candidates: table.names_of(&others),
        }
        .into()),
    }
}

/// The kind that a cell of Gephi's `Type` column declares.
pub(crate) fn declared_kind(cell: &str) -> Option<Kind> {
    [Kind::Directed, Kind::Undirected]
        .into_iter()
        .find(|kind| cell.eq_ignore_ascii_case(&kind.to_string()))
}

/// Gephi's `Type` column, and what its first row declares.
pub(crate) fn find_direction(table: &Table) -> Result<Option<(usize, Kind)>, Fault> {
    let mut found = None;
    if let Some(column) = table
        .names
        .iter()
        .position(|name| names::matches("type", name))
    {
        table.scan(|_, row| {
            found = declared_kind(row.cell(column)).map(|kind| (column, kind));
            Ok(if row.cell(column).is_empty() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
    }
    Ok(found)
}

/// The cells of a column that may become an attribute.
pub(crate) struct Cells {
    pub column: usize,
    text: String,
    ends: Vec<usize>,
    survey: MarkSurvey,
}

impl Cells {
    pub fn new(column: usize) -> Self {
        Self {
            column,
            text: String::new(),
            ends: vec![0],
            survey: MarkSurvey::default(),
        }
    }

    /// The columns of a table that are not `taken`, row numbers by name, or to be ignored.
    pub fn of_others(table: &Table, taken: &[usize], options: &ReadOptions) -> Vec<Self> {
        let ignored: Vec<_> = options
            .ignore
            .iter()
            .filter_map(|name| table.column(name).ok())
            .collect();
        let wanted = |column: &usize| {
            !taken.contains(column)
                && !ignored.contains(column)
                && !names::is_row_number(&table.names[*column])
        };
        (0..table.names.len())
            .filter(wanted)
            .map(Self::new)
            .collect()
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
        let mark = decimal
            .or(surveyed.as_ref().ok().copied())
            .unwrap_or(Decimal::Point);
        // An infinite value is a gap, and no reason to take the other numbers for categories.
        let infinite = |cell: &str| cell.parse::<f64>().ok();
        let number = |cell: Option<&str>| {
            cell.map_or(Some(f64::NAN), |cell| {
                mark.parse(cell).or_else(|| infinite(cell))
            })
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
    let varies = values
        .iter()
        .any(|value| value.to_bits() != values[0].to_bits());
    let mut seen = vec![false; values.len() + 1];
    let mut is_new = |value: f64| {
        let slot = seen
            .get_mut(value as usize)
            .filter(|_| value >= 0.0 && value.fract() == 0.0);
        slot.is_some_and(|seen| !std::mem::replace(seen, true))
    };
    varies && !values.iter().all(|&value| is_new(value))
}
