//! The values of attributes that no known edge has.

use edgecp_graph::Attribute;

use crate::{Arrays, Error};

/// Blanks between two known values make a hole if they are this share of all edges. Fewer may be the
/// edges of one node, whose value is nothing special.
const HOLE_SHARE: f64 = 0.05;
/// Fewer blanks than this lie side by side by chance, in a small graph or one with few known weights.
const LEAST_IN_HOLE: usize = 30;
/// That chance is below this for a hole.
const HOLE_CHANCE: f64 = 1e-6;
/// Across less than this share of the known values' span, nothing much can change.
const LEAST_WIDTH: f64 = 0.02;
/// A value is common if this share of the edges has it. One node's value seldom is.
const COMMON_SHARE: f64 = 0.03;
/// So many known edges can train and calibrate for their kind, however many blanks it has.
const ENOUGH_KNOWN: usize = 30;
/// Fewer cannot, if its odds of being blank are this many times the usual ones.
const MOST_ODDS_RATIO: f64 = 12.0;

/// Open intervals of values, each as `[column, lower end, upper end]`, in ascending order.
#[derive(Debug, Clone, Default)]
pub(super) struct Holes(Vec<[f64; 3]>);

impl Holes {
    /// Adds what lies more than `margin` spans outside the `known` values of a column, and the
    /// `inner` holes. Columns must come in order.
    pub fn add_numbers(
        &mut self,
        column: usize,
        known: impl Iterator<Item = f64>,
        margin: f64,
        inner: &[[f64; 2]],
    ) {
        let [least, most] = known.fold([f64::NAN; 2], |[a, b], value| [a.min(value), b.max(value)]);
        let margin = if margin > 0.0 { margin * (most - least) } else { 0.0 };
        let outer = [[f64::NEG_INFINITY, least - margin], [most + margin, f64::INFINITY]];
        let all = [&outer[..1], inner, &outer[1..]].concat().into_iter();
        let holes = all.filter(|[lower, upper]| lower < upper);
        self.0.extend(holes.map(|[lower, upper]| [column as f64, lower, upper]));
    }

    /// Adds categories of a column, in ascending order.
    pub fn add_categories(&mut self, column: usize, codes: impl Iterator<Item = usize>) {
        self.0.extend(codes.map(|code| [column as f64, code as f64 - 0.5, code as f64 + 0.5]));
    }

    /// The first column whose value is in a hole.
    pub fn find(&self, values: impl Iterator<Item = f64>) -> Option<u32> {
        let is_in_hole = |&(column, value): &(u32, f64)| {
            let place = (f64::from(column), value);
            let after = self.0.partition_point(|&[column, lower, _]| (column, lower) < place);
            self.0[..after].last().is_some_and(|&[own, _, upper]| own == place.0 && value < upper)
        };
        (0..).zip(values).find(is_in_hole).map(|(column, _)| column)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn put(&self, arrays: &mut Arrays, name: &str) {
        arrays.put(name, self.0.as_flattened());
    }

    pub fn take(arrays: &mut Arrays, name: &str) -> Result<Self, Error> {
        Ok(Self(arrays.take::<f64>(name)?.as_chunks().0.to_vec()))
    }
}

/// Whether the blanks with one value, or in one category, are too many for its few known edges to stand for.
/// `odds` are those of any edge being blank.
pub(super) fn are_outnumbered(known: usize, blanks: usize, odds: f64) -> bool {
    known < ENOUGH_KNOWN
        && blanks >= LEAST_IN_HOLE
        && blanks as f64 > MOST_ODDS_RATIO * odds * known as f64
}

/// A column's known values and its blanks' values, both in order.
pub(super) struct Values {
    pub known: Vec<f64>,
    blank: Vec<f64>,
}

impl Values {
    /// A known value is left out if it is outnumbered by a great many blanks.
    pub fn of(column: &Attribute, is_blank: &[bool]) -> Self {
        let sorted = |wanted: bool| {
            let rows = column.values().iter().zip(is_blank);
            let rows = rows.filter(|&(value, &is_blank)| is_blank == wanted && !value.is_nan());
            let mut values: Vec<_> = rows.map(|(&value, _)| value).collect();
            values.sort_unstable_by(f64::total_cmp);
            values
        };
        let (mut known, blank) = rayon::join(|| sorted(false), || sorted(true));
        let odds = blank.len() as f64 / known.len() as f64;
        for equal in blank
            .chunk_by(|a, b| a == b)
            .filter(|run| run.len() as f64 >= HOLE_SHARE * is_blank.len() as f64)
        {
            let own = known.partition_point(|&value| value < equal[0])
                ..known.partition_point(|&value| value <= equal[0]);
            if are_outnumbered(own.len(), equal.len(), odds) {
                known.drain(own);
            }
        }
        Self { known, blank }
    }

    /// The stretches between two known values in which no question is like a known edge: those that hold
    /// many blanks, and those between two common whole numbers, such as a missing year.
    pub fn inner_holes(&self) -> Vec<[f64; 2]> {
        let Self { known, blank } = self;
        let count = (known.len() + blank.len()) as f64;
        let many = (HOLE_SHARE * count).max(HOLE_CHANCE.log(blank.len() as f64 / count)) as usize;
        let span = known.last().zip(known.first()).map_or(0.0, |(most, least)| most - least);
        let is_common = |run: &[f64]| {
            run[0].fract() == 0.0
                && run.len() as f64 >= (COMMON_SHARE * count).max(ENOUGH_KNOWN as f64)
        };
        let is_hole = |&(below, above): &(&[f64], &[f64])| {
            let holds_many = || {
                let first = blank.partition_point(|&value| value <= below[0]);
                blank.get(first + many.max(LEAST_IN_HOLE)).is_some_and(|&value| value < above[0])
            };
            above[0] - below[0] > LEAST_WIDTH * span
                && ((is_common(below) && is_common(above)) || holds_many())
        };
        let runs = || known.chunk_by(|a, b| a == b);
        runs()
            .zip(runs().skip(1))
            .filter(is_hole)
            .map(|(below, above)| [below[0], above[0]])
            .collect()
    }
}
