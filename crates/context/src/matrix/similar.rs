//! A cell's value in the rows that are most like its own in their other cells.

use edgecp_linalg::{LANES, greater, lesser, vectorized};
use edgecp_method::{Error, Progress};
use rayon::prelude::*;

use super::{Matrix, groups};
use crate::fields::Lanes;

/// Made-up cells in which two rows differ by this much, so that few shared cells make no near row.
const PRIOR_CELLS: f32 = 1.0;
const PRIOR_DISTANCE: f32 = 1.0;
/// A row this many times as far as the nearest gets no say, rather than one so small that it is slow.
const FARTHEST: f32 = 10.0;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Estimate {
    pub guesses: [f32; 4],
    /// The distance to the nearest row that has the cell.
    pub distance: f32,
    /// How much the near rows differ in it.
    pub deviation: f32,
}

/// An estimate for each cell, which is NaN if no other row has its column.
pub(super) fn estimates(matrix: &Matrix, progress: &Progress) -> Result<Vec<Estimate>, Error> {
    let mut all = vec![Estimate::default(); matrix.cells.len()];
    for rows in groups(matrix.rows()) {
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

/// How sixteen other rows differ from one, over the cells that both have.
#[derive(Clone, Copy, Default)]
struct Differences {
    count: Lanes,
    sum: Lanes,
    /// Of their sizes, and of their sizes around their mean.
    sizes: Lanes,
    spreads: Lanes,
}

#[inline(always)]
fn or_zero(values: Lanes) -> Lanes {
    values.map(|value| if value.is_nan() { 0.0 } else { value })
}

#[inline(always)]
fn clipped(values: Lanes) -> Lanes {
    or_zero(values).map(|value| lesser(3.0, greater(-3.0, value)))
}

#[inline(always)]
fn presence(values: Lanes) -> Lanes {
    values.map(|value| if value.is_nan() { 0.0 } else { 1.0 })
}

/// `columns` has each column of a group of rows, in which this one is at the position `at`.
#[inline(always)]
fn estimate_row(row: &[f32], at: usize, columns: &[Lanes], estimates: &mut [Estimate]) {
    let vectors = columns.len() / row.len();
    let mut all = vec![Differences::default(); vectors];
    for (&cell, column) in row.iter().zip(columns.chunks(vectors)) {
        if cell.is_nan() {
            continue;
        }
        for (own, &others) in all.iter_mut().zip(column) {
            let difference = Lanes::splat(cell) - others;
            own.count += presence(difference);
            own.sum += clipped(difference);
            own.spreads += clipped(difference) * clipped(difference);
            own.sizes += or_zero(difference).map(f32::abs);
        }
    }
    all[at / LANES].count.0[at % LANES] = f32::NAN;

    let prior = crate::knob!("PC", PRIOR_CELLS);
    let sharp = crate::knob!("SH", 0.0) as usize;
    let mut candidates = vec![[[Lanes::ZERO; 2]; 2]; vectors];
    for ((&cell, column), estimate) in row.iter().zip(columns.chunks(vectors)).zip(estimates) {
        let mut nearest = [Lanes::splat(f32::MAX); 2];
        for ((candidates, own), &others) in candidates.iter_mut().zip(&all).zip(column) {
            // The cell's own part in the comparison is taken out again.
            let difference = Lanes::splat(cell) - others;
            let count = own.count - presence(difference);
            let share = Lanes::splat(1.0) / (count + Lanes::splat(prior)) + others * Lanes::ZERO;
            let offset = (own.sum - clipped(difference)) * share;
            let plain = own.sizes - or_zero(difference).map(f32::abs);
            let squares = own.spreads
                - clipped(difference) * clipped(difference)
                - offset * offset * (count + Lanes::splat(prior));
            let shifted = ((squares.map(f32::abs) + Lanes::splat(prior * PRIOR_DISTANCE)) * share)
                .map(f32::sqrt);
            let plain = (plain + Lanes::splat(prior * PRIOR_DISTANCE)) * share;
            let distances =
                [shifted.map(|d| lesser(d, f32::MAX)), plain.map(|d| lesser(d, f32::MAX))];
            *candidates =
                [[distances[0], or_zero(others + offset)], [distances[1], or_zero(others)]];
            for kind in 0..2 {
                for lane in 0..LANES {
                    nearest[kind].0[lane] = lesser(distances[kind].0[lane], nearest[kind].0[lane]);
                }
            }
        }
        for kind in 0..2 {
            let nearest = nearest[kind].0.into_iter().fold(f32::MAX, lesser);
            let mut sums = [Lanes::ZERO; 5];
            for [distance, value] in candidates.iter().map(|candidates| candidates[kind]) {
                let mut say = (Lanes::splat(nearest) / distance)
                    .map(|ratio| greater(ratio - FARTHEST.recip(), 0.0) / (1.0 - FARTHEST.recip()));
                for _ in 0..2 + sharp {
                    say = say * say;
                }
                let say = say.map(|s| if s < 1e-6 { 0.0 } else { s });
                let sharper = say * say * say * say;
                for (sum, term) in sums.iter_mut().zip([
                    say,
                    say * value,
                    say * value * value,
                    sharper,
                    sharper * value,
                ]) {
                    *sum += term;
                }
            }
            let [mass, sum, squares, sharp_mass, sharp_sum] = sums
                .map(|sum| if nearest < f32::MAX { sum.0.iter().sum::<f32>() } else { f32::NAN });
            estimate.guesses[2 * kind] = sum / mass;
            estimate.guesses[2 * kind + 1] = sharp_sum / sharp_mass;
            if kind == 0 {
                estimate.distance = if nearest < f32::MAX { nearest } else { f32::NAN };
                estimate.deviation = (squares / mass - (sum / mass).powi(2)).abs().sqrt();
            }
        }
    }
}
