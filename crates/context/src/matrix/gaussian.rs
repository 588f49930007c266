//! Each row as a draw from a Gaussian whose mean and covariance are those of the other rows.
//!
//! With K the covariance of a row's known cells y, and a = K⁻¹y, a hole's estimate is its covariance with
//! them times a. A known cell's, without itself, is yᵢ − aᵢ / (K⁻¹)ᵢᵢ. The row's own part in the mean
//! and the covariance is taken out first.

use edgecp_linalg::{LANES, Left, Start, dot, invert, matmul, vectorized};
use edgecp_method::{Error, Progress};
use rayon::prelude::*;

use super::Matrix;

/// The noise that is tried, as a share of the columns' variance. It stands for what the few rows cannot
/// tell about the covariance.
const NOISES: [f32; 6] = [0.02, 0.07, 0.2, 0.6, 2.0, 6.0];
/// They are tried on rows with about so many known cells in all.
const TRIED_CELLS: usize = 4000;
/// Keeps the covariance invertible where a matrix is constant.
const LEAST_VARIANCE: f32 = 1e-4;

/// A wild value counts as one this many deviations out, lest it make the covariance.
const REACH: f32 = 4.0;
/// Made-up cells of zero, which draw the mean of a few real ones towards that of all.
const PRIOR_CELLS: f32 = 2.0;

/// An estimate for each cell.
pub(super) fn estimates(matrix: &Matrix, progress: &Progress) -> Result<Vec<f32>, Error> {
    let mut all = vec![f32::NAN; matrix.cells.len()];
    let known = matrix.cells.iter().filter(|cell| cell.is_finite()).count();
    let mut chosen = None;
    for columns in matrix.groups(matrix.columns) {
        let model = Model::new(matrix, &columns);
        let noise = *chosen.get_or_insert_with(|| {
            model.best_noise(known * columns.len() / matrix.columns / TRIED_CELLS + 1)
        });
        all.par_chunks_mut(matrix.columns).enumerate().try_for_each(|(row, all)| {
            columns
                .iter()
                .zip(model.row(row, noise))
                .for_each(|(&column, estimate)| all[column] = estimate);
            progress.check()
        })?;
    }
    Ok(all)
}

/// The model of one group of columns.
struct Model<'a> {
    matrix: &'a Matrix,
    columns: &'a [usize],
    /// Each column's mean, and the number of cells behind it.
    means: Vec<f32>,
    counts: Vec<f32>,
    /// The rows less the means. A hole has its row's mean, since any better guess would carry other
    /// rows' weights into the covariance that is to be without them.
    filled: Matrix,
    /// The sums of their products, and the mean of that diagonal.
    scatter: Vec<f32>,
    typical_scatter: f32,
}

/// The mean of some cells, drawn towards zero, and the number that it is taken over.
fn shrunk_mean(cells: impl Iterator<Item = f32>) -> (f32, f32) {
    let known = cells.filter(|cell| cell.is_finite());
    let (sum, count) =
        known.fold((0.0, PRIOR_CELLS), |(sum, count), cell| (sum + cell, count + 1.0));
    (sum / count, count)
}

impl<'a> Model<'a> {
    fn new(matrix: &'a Matrix, columns: &'a [usize]) -> Self {
        let (rows, width) = (matrix.rows(), columns.len());
        let cell = |row: usize, at: usize| matrix.row(row)[columns[at]].clamp(-REACH, REACH);
        let of_column = |at: usize| shrunk_mean((0..rows).map(|row| cell(row, at)));
        let (means, counts): (Vec<_>, Vec<_>) = (0..width).map(of_column).unzip();
        let mut cells = Vec::with_capacity(rows * width);
        for row in 0..rows {
            let residuals = (0..width).map(|at| cell(row, at) - means[at]);
            let (mean, _) = shrunk_mean(residuals.clone());
            cells.extend(
                residuals.map(|residual| if residual.is_finite() { residual } else { mean }),
            );
        }
        let mut scatter = vec![0.0; width * width];
        matmul(&mut scatter, Start::Zero, Left::Transposed(&cells), &cells, width);
        let typical_scatter = scatter.iter().step_by(width + 1).sum::<f32>() / width as f32;
        let typical_scatter = typical_scatter.max(LEAST_VARIANCE * rows as f32);
        let filled = Matrix { columns: width, cells };
        Self { matrix, columns, means, counts, filled, scatter, typical_scatter }
    }

    /// The noise with the least error on every `stride`th row.
    fn best_noise(&self, stride: usize) -> f32 {
        let error = |noise: f32| {
            let of_row = |row: usize| {
                let errors = self
                    .columns
                    .iter()
                    .zip(self.row(row, noise))
                    .map(|(&column, estimate)| (self.matrix.row(row)[column] - estimate).abs());
                errors.filter(|error| error.is_finite()).sum::<f32>()
            };
            (0..self.matrix.rows()).step_by(stride).map(of_row).sum::<f32>()
        };
        let errors: Vec<_> = NOISES.into_par_iter().map(|noise| (error(noise), noise)).collect();
        errors.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |(_, noise)| noise)
    }

    /// The estimate of each cell of a row.
    fn row(&self, row: usize, noise: f32) -> Vec<f32> {
        let width = self.columns.len();
        let known: Vec<_> =
            (0..width).filter(|&at| self.matrix.row(row)[self.columns[at]].is_finite()).collect();
        let own = self.filled.row(row);

        // Padded with an identity to whole vectors, on which the products are quickest.
        let size = known.len().next_multiple_of(LANES).max(LANES);
        let mut inverse = vec![0.0; size * size];
        inverse.iter_mut().step_by(size + 1).for_each(|diagonal| *diagonal = 1.0);
        for (position, (entries, &at)) in inverse.chunks_mut(size).zip(&known).enumerate() {
            let scatter = &self.scatter[at * width..][..width];
            let removed = own[at];
            entries
                .iter_mut()
                .zip(&known)
                .for_each(|(entry, &other)| *entry = scatter[other] - removed * own[other]);
            entries[position] += noise * self.typical_scatter;
        }
        invert(&mut inverse);

        // The known cells less the means of the other rows.
        let mut values = vec![0.0; size];
        values
            .iter_mut()
            .zip(&known)
            .for_each(|(value, &at)| *value = own[at] * self.counts[at] / (self.counts[at] - 1.0));
        let mut estimates = vec![0.0; width];
        vectorized(
            #[inline(always)]
            || {
                let pulls: Vec<_> =
                    inverse.chunks(size).map(|entries| dot(entries, &values)).collect();
                for (&at, pull) in known.iter().zip(&pulls) {
                    let scatter = &self.scatter[at * width..][..width];
                    estimates
                        .iter_mut()
                        .zip(scatter)
                        .for_each(|(estimate, entry)| *estimate += pull * entry);
                }
                let through_own =
                    known.iter().zip(&pulls).map(|(&at, pull)| pull * own[at]).sum::<f32>();
                for ((estimate, own), mean) in estimates.iter_mut().zip(own).zip(&self.means) {
                    *estimate += mean - through_own * own;
                }
                for (position, (&at, pull)) in known.iter().zip(pulls).enumerate() {
                    estimates[at] =
                        self.means[at] + own[at] - pull / inverse[position * (size + 1)];
                }
            },
        );
        estimates
    }
}
