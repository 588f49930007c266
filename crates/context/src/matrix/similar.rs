//! A cell's value in the rows that are most like its own in their other cells.
//!
//! Two rows are compared as they are, and after moving one by their mean difference. The first keeps
//! ties, and the second finds rows of one shape at another height.

use edgecp_linalg::{LANES, greater, lesser, vectorized};
use edgecp_method::{Error, Progress};
use rayon::prelude::*;

use super::Matrix;
use crate::fields::Lanes;

/// Made-up cells in which two rows differ by one deviation, so that few shared cells make no near row.
const PRIOR_CELLS: f32 = 0.5;
/// A wild difference counts as one of this size in a mean or a square.
const REACH: f32 = 3.0;
/// A row this many times as far as the nearest gets no say.
const FARTHEST: f32 = 10.0;
/// Nor does one whose say would be this small, since its powers would be subnormal and slow.
const LEAST_SAY: f32 = 1e-6;

/// What the near rows have, for moved rows and then for rows as they are.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Estimate {
    /// Means weighted by the fourth power of nearness, and by the sixteenth. The first suits rows that
    /// lie at very different distances, and the second rows that are all about as near.
    pub guesses: [[f32; 2]; 2],
    /// The distance to the nearest moved row that has the cell, and how much the near ones differ in it.
    pub distance: f32,
    pub deviation: f32,
}

/// An estimate for each cell, which is NaN if no other row has its column.
pub(super) fn estimates(matrix: &Matrix, progress: &Progress) -> Result<Vec<Estimate>, Error> {
    let mut all = vec![Estimate::default(); matrix.cells.len()];
    for rows in matrix.groups(matrix.rows()) {
        let vectors = rows.len().div_ceil(LANES);
        let mut columns = vec![Lanes::splat(f32::NAN); vectors * matrix.columns];
        for (at, &row) in rows.iter().enumerate() {
            for (column, &cell) in columns.chunks_mut(vectors).zip(matrix.row(row)) {
                column[at / LANES].0[at % LANES] = cell;
            }
        }
        all.par_chunks_mut(matrix.columns).enumerate().try_for_each(|(row, estimates)| {
            if let Ok(at) = rows.binary_search(&row) {
                vectorized(
                    #[inline(always)]
                    || estimate_row(matrix.row(row), at, &columns, estimates),
                );
            }
            progress.check()
        })?;
    }
    Ok(all)
}

/// Sums of the differences between one row and sixteen others, over the cells that both have.
#[derive(Clone, Copy, Default)]
struct Differences {
    count: Lanes,
    sum: Lanes,
    squares: Lanes,
    sizes: Lanes,
}

/// Sixteen rows' distances, and their values for a cell. A row without the cell is infinitely far.
#[derive(Clone, Copy, Default)]
struct Candidates {
    distances: Lanes,
    values: Lanes,
}

impl Differences {
    /// With one more cell, or with a `sign` of −1 without it.
    #[inline(always)]
    fn with(self, cell: f32, others: Lanes, sign: f32) -> Self {
        let differences = Lanes::splat(cell) - others;
        let signs = differences.map(|difference| if difference.is_nan() { 0.0 } else { sign });
        let differences = or_zero(differences);
        let clipped = differences.map(|difference| lesser(REACH, greater(-REACH, difference)));
        Self {
            count: self.count + signs,
            sum: self.sum + signs * clipped,
            squares: self.squares + signs * clipped * clipped,
            sizes: self.sizes + signs * differences.map(f32::abs),
        }
    }

    /// The rows as candidates for a cell in which they have `others`: moved, and as they are.
    #[inline(always)]
    fn candidates(self, others: Lanes) -> [Candidates; 2] {
        let prior = Lanes::splat(PRIOR_CELLS);
        // Adding this keeps NaN where a row lacks the cell.
        let each = Lanes::splat(1.0) / (self.count + prior) + others * Lanes::ZERO;
        let offsets = self.sum * each;
        let variances = ((self.squares - offsets * self.sum).map(f32::abs) + prior) * each;
        let far_if_nan = |distance: f32| lesser(distance, f32::INFINITY);
        [
            Candidates {
                distances: variances.map(f32::sqrt).map(far_if_nan),
                values: or_zero(others + offsets),
            },
            Candidates {
                distances: ((self.sizes + prior) * each).map(far_if_nan),
                values: or_zero(others),
            },
        ]
    }
}

#[inline(always)]
fn or_zero(values: Lanes) -> Lanes {
    values.map(|value| if value.is_nan() { 0.0 } else { value })
}

/// `columns` has each column of a group of rows, in which this one is at the position `at`.
#[inline(always)]
fn estimate_row(row: &[f32], at: usize, columns: &[Lanes], estimates: &mut [Estimate]) {
    let vectors = columns.len() / row.len();
    let mut all = vec![Differences::default(); vectors];
    for (&cell, column) in row.iter().zip(columns.chunks(vectors)) {
        if cell.is_finite() {
            for (differences, &others) in all.iter_mut().zip(column) {
                *differences = differences.with(cell, others, 1.0);
            }
        }
    }
    // The row is no candidate for itself.
    all[at / LANES].count.0[at % LANES] = f32::NAN;

    let [mut moved, mut plain] = [0; 2].map(|_| vec![Candidates::default(); vectors]);
    for ((&cell, column), estimate) in row.iter().zip(columns.chunks(vectors)).zip(estimates) {
        for at in 0..vectors {
            [moved[at], plain[at]] = all[at].with(cell, column[at], -1.0).candidates(column[at]);
        }
        let (moved, distance, deviation) = weigh(&moved);
        *estimate = Estimate { guesses: [moved, weigh(&plain).0], distance, deviation };
    }
}

/// The two weighted means of the candidates' values, the least distance, and the values' deviation.
#[inline(always)]
fn weigh(candidates: &[Candidates]) -> ([f32; 2], f32, f32) {
    let mut nearest = [f32::INFINITY; LANES];
    for own in candidates {
        for (nearest, &distance) in nearest.iter_mut().zip(&own.distances.0) {
            *nearest = lesser(distance, *nearest);
        }
    }
    let nearest = nearest.into_iter().fold(f32::INFINITY, lesser);
    let [mut mass, mut sum, mut squares, mut sharp_mass, mut sharp_sum] = [Lanes::ZERO; 5];
    for &Candidates { distances, values } in candidates {
        let nearness =
            (Lanes::splat(nearest) / distances).map(|ratio| greater(ratio - FARTHEST.recip(), 0.0));
        let say = (nearness * nearness * (nearness * nearness))
            .map(|say| if say < LEAST_SAY { 0.0 } else { say });
        let sharp_say = say * say * (say * say);
        mass += say;
        sum += say * values;
        squares += say * values * values;
        sharp_mass += sharp_say;
        sharp_sum += sharp_say * values;
    }
    let [mass, sum, squares, sharp_mass, sharp_sum] =
        [mass, sum, squares, sharp_mass, sharp_sum].map(|lanes| lanes.0.iter().sum::<f32>());
    (
        [sum / mass, sharp_sum / sharp_mass],
        nearest,
        (squares / mass - (sum / mass).powi(2)).abs().sqrt(),
    )
}
