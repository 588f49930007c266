//! The inverse of a symmetric, positive definite matrix, in single precision.

use crate::{Left, Start, matmul, vectorized};

/// Pivots that are eliminated together, so that nearly all of the work is in one product.
const BLOCK: usize = 32;

/// Inverts a square matrix in place, by Gauss–Jordan elimination in blocks. It must be positive definite
/// and well conditioned, since no rows are exchanged.
///
/// ```
/// let mut matrix = [2.0, 2.0, 2.0, 4.0];
/// edgecp_linalg::invert(&mut matrix);
/// assert_eq!(matrix, [1.0, -0.5, -0.5, 0.5]);
/// ```
pub fn invert(matrix: &mut [f32]) {
    let size = matrix.len().isqrt();
    let matrix = &mut matrix[..size * size];
    for first in (0..size).step_by(BLOCK) {
        let pivots = first..size.min(first + BLOCK);
        let mut rows = matrix[pivots.start * size..pivots.end * size].to_vec();
        vectorized(
            #[inline(always)]
            || eliminate(&mut rows, first, size),
        );
        let mut multiples = Vec::with_capacity(size * pivots.len());
        for row in matrix.chunks_mut(size) {
            multiples.extend(row[pivots.clone()].iter().map(|entry| -entry));
            row[pivots.clone()].fill(0.0);
        }
        matmul(matrix, Start::Output, Left::Plain(&multiples), &rows, size);
        matrix[pivots.start * size..pivots.end * size].copy_from_slice(&rows);
    }
}

/// Eliminates among some rows of `size` entries, whose pivots start at the column `first`.
#[inline(always)]
fn eliminate(rows: &mut [f32], first: usize, size: usize) {
    for at in 0..rows.len() / size {
        let (above, rest) = rows.split_at_mut(at * size);
        let (own, below) = rest.split_at_mut(size);
        let inverse = std::mem::replace(&mut own[first + at], 1.0).recip();
        for entry in own.iter_mut() {
            *entry *= inverse;
        }
        for others in [above, below] {
            for other in others.chunks_exact_mut(size) {
                let multiple = std::mem::take(&mut other[first + at]);
                for (entry, pivot_entry) in other.iter_mut().zip(&*own) {
                    *entry -= multiple * pivot_entry;
                }
            }
        }
    }
}
