//! Making one edge of the rows that repeat it.

use crate::edge_list::Entry;
use crate::{Attribute, EdgeList, Error, Listing};

/// What to do with rows that give one edge different weights or attributes.
///
/// Where they are combined, the edge gets the least value of each attribute.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Repeats {
    /// Report an error. Rows that agree are one edge.
    #[default]
    Refuse,
    /// Add the weights.
    Sum,
    /// Take their mean.
    Mean,
    /// Take the least.
    Min,
    /// Take the greatest.
    Max,
}

impl EdgeList {
    /// The weight of the edge that all of `rows` list.
    pub(crate) fn merged_weight(&self, rows: &[Entry]) -> Result<f64, Error> {
        self.check_agreement(rows)?;
        Ok(self.combined_weight(rows))
    }

    fn weight(&self, entry: &Entry) -> f64 {
        self.weights[entry.row as usize]
    }

    /// A weight and a blank never combine.
    fn check_agreement(&self, rows: &[Entry]) -> Result<(), Error> {
        let must_agree = self.repeats == Repeats::Refuse;
        for [one, other] in rows.array_windows() {
            let (a, b) = (self.weight(one), self.weight(other));
            let differ = if a.is_nan() || b.is_nan() {
                a.is_nan() != b.is_nan()
            } else {
                must_agree && a != b
            };
            let same_way = one.reversed == other.reversed;
            let error = match (differ, same_way) {
                (true, true) => Error::Repeated,
                (true, false) => Error::BothWays,
                (false, true) if must_agree && !self.ignores_copies => Error::RepeatedEntry,
                _ => continue,
            };
            return Err(error(self.listings(one, other)));
        }
        Ok(())
    }

    fn combined_weight(&self, rows: &[Entry]) -> f64 {
        if self.repeats == Repeats::Refuse {
            return self.weight(&rows[0]);
        }
        // Sorted, because a sum's rounding depends on its order.
        let mut weights: Vec<_> = rows.iter().map(|row| self.weight(row)).collect();
        weights.sort_by(f64::total_cmp);
        match self.repeats {
            Repeats::Sum => weights.iter().sum(),
            Repeats::Mean => weights.iter().sum::<f64>() / weights.len() as f64,
            Repeats::Min | Repeats::Refuse => weights[0],
            Repeats::Max => weights[weights.len() - 1],
        }
    }

    /// The value of an attribute for the edge that all of `rows` list. Gaps give way to values.
    pub(crate) fn merged_attribute(
        &self,
        column: &Attribute,
        rows: &[Entry],
    ) -> Result<f64, Error> {
        let value = |entry: &Entry| column.values()[entry.row as usize];
        if self.repeats != Repeats::Refuse {
            return Ok(rows.iter().map(value).fold(f64::NAN, f64::min));
        }
        let mut filled = rows.iter().filter(|entry| !value(entry).is_nan());
        let Some(first) = filled.next() else {
            return Ok(f64::NAN);
        };
        let disagrees =
            |other: &&Entry| value(other) != value(first) && !self.swaps(column, first, other);
        match filled.find(disagrees) {
            Some(other) => Err(Error::OtherAttribute {
                attribute: column.name().into(),
                rows: self.listings(first, other),
            }),
            None => Ok(value(first)),
        }
    }

    /// Whether two rows list an edge both ways, and swap a column's values with another's, as they
    /// do those of `source_country` and `target_country`.
    fn swaps(&self, column: &Attribute, one: &Entry, other: &Entry) -> bool {
        let [a, b] = [one, other].map(|entry| entry.row as usize);
        let holds = |partner: &Attribute, there: usize, here: usize| match column.category(here) {
            Some(category) => partner.category(there) == Some(category),
            None => partner.values()[there] == column.values()[here],
        };
        one.reversed != other.reversed
            && self.attributes.iter().any(|partner| holds(partner, a, b) && holds(partner, b, a))
    }

    /// Two rows, the earlier first.
    fn listings(&self, one: &Entry, other: &Entry) -> Box<[Listing; 2]> {
        Box::new([one.row.min(other.row), one.row.max(other.row)].map(|row| self.listing(row)))
    }
}
