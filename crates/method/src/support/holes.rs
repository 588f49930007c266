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

/// The stretches between two known values of a column that hold many blanks, such as a missing year.
pub(super) fn inner_holes(column: &Attribute, is_blank: &[bool]) -> Vec<[f64; 2]> {
    let sorted = |wanted: bool| {
        let rows = column.values().iter().zip(is_blank);
        let rows = rows.filter(|&(value, &is_blank)| is_blank == wanted && !value.is_nan());
        let mut values: Vec<_> = rows.map(|(&value, _)| value).collect();
        values.sort_unstable_by(f64::total_cmp);
        values
    };
    let (known, blank) = rayon::join(|| sorted(false), || sorted(true));
    let blank_share = blank.len() as f64 / is_blank.len() as f64;
    let least = (HOLE_SHARE * is_blank.len() as f64).max(HOLE_CHANCE.log(blank_share)) as usize;
    let span = known.last().zip(known.first()).map_or(0.0, |(most, least)| most - least);
    let mut below = 0;
    let is_hole = |&[lower, upper]: &[f64; 2]| {
        below += blank[below..].iter().take_while(|&&value| value <= lower).count();
        upper - lower > LEAST_WIDTH * span
            && blank.get(below + least.max(LEAST_IN_HOLE)).is_some_and(|&value| value < upper)
    };
    known.windows(2).map(|pair| [pair[0], pair[1]]).filter(is_hole).collect()
}
