//! Attributes that the questions lack.
//!
//! A model that leans on an attribute is calibrated on edges that have it, so its intervals would
//! be too narrow for questions that do not.

use edgecp_graph::{Attribute, WeightedGraph};
use edgecp_read::Pairs;

/// The share of gaps among some values, and how many values there are.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Gaps {
    pub share: f64,
    count: usize,
}

impl Gaps {
    fn among(values: impl Iterator<Item = f64>) -> Self {
        let (gaps, count) = values
            .fold((0, 0), |(gaps, count), value| (gaps + usize::from(value.is_nan()), count + 1));
        Self { share: gaps as f64 / count.max(1) as f64, count }
    }

    /// In the rows of a graph that are known, or in those that are not.
    pub fn in_rows(column: &Attribute, data: &WeightedGraph, known: bool) -> Self {
        let rows = column
            .values()
            .iter()
            .zip(data.weights())
            .filter(|(_, weight)| weight.is_nan() != known);
        Self::among(rows.map(|(&value, _)| value))
    }

    /// Whether these are far more than `usual`: by two points, beyond three standard errors. The
    /// error is never taken for zero, so that a lone gap among a few pairs does not count.
    fn exceed(self, usual: f64) -> bool {
        let variance = (usual * (1.0 - usual)).max(0.05);
        self.count > 0 && self.share > usual + 0.02 + 3.0 * (variance / self.count as f64).sqrt()
    }
}

/// The pairs' column for one of the graph's, if it has a value of the right type for each pair.
pub(crate) fn column_for<'a>(pairs: &'a Pairs, wanted: &Attribute) -> Option<&'a Attribute> {
    pairs.attributes.iter().find(|column| {
        column.name() == wanted.name()
            && column.categories().is_some() == wanted.categories().is_some()
            && column.values().len() == pairs.ids.len()
    })
}

/// Whether the pairs lack a column that has `usual` gaps in the known rows.
pub(crate) fn pairs_lack(pairs: &Pairs, wanted: &Attribute, usual: f64) -> bool {
    let sparse = |column: &Attribute| Gaps::among(column.values().iter().copied()).exceed(usual);
    !pairs.ids.is_empty() && column_for(pairs, wanted).is_none_or(sparse)
}

/// The names of the attributes that a graph's blanks or the pairs lack.
pub(crate) fn lacking(data: &WeightedGraph, pairs: &Pairs) -> Vec<String> {
    let is_lacking = |column: &&Attribute| {
        let usual = Gaps::in_rows(column, data, true).share;
        Gaps::in_rows(column, data, false).exceed(usual) || pairs_lack(pairs, column, usual)
    };
    let columns = data.graph().edge_attributes().iter();
    columns.filter(is_lacking).map(|column| column.name().to_owned()).collect()
}
