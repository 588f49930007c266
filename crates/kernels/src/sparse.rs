//! A constant sparse matrix, and its product with dense rows.

use candle_core::{Result, bail};
use edgecp_graph::Buckets;
use edgecp_linalg::vectorized;
use rayon::prelude::*;

/// Rows for one task of the thread pool.
const BLOCK: usize = 512;

/// A sparse matrix, kept by rows and by columns so that both passes read in order.
#[derive(Debug, Clone)]
pub struct Sparse {
    pub(crate) by_row: Compressed,
    pub(crate) by_column: Compressed,
}

impl Sparse {
    /// A matrix from `(row, column, value)` entries. Repeated entries add up.
    pub fn new(rows: usize, columns: usize, entries: &[(u32, u32, f32)]) -> Result<Self> {
        let outside =
            |entry: &&(u32, u32, f32)| entry.0 as usize >= rows || entry.1 as usize >= columns;
        if let Some((row, column, _)) = entries.iter().find(outside) {
            bail!("entry ({row}, {column}) lies outside a matrix of {rows} by {columns}");
        }
        Ok(Self {
            by_row: Compressed::new(rows, entries.iter().copied()),
            by_column: Compressed::new(columns, entries.iter().map(|&(r, c, value)| (c, r, value))),
        })
    }

    /// The matrix that picks the given rows out of `count`.
    pub fn select(picked: impl IntoIterator<Item = u32>, count: usize) -> Result<Self> {
        let entries: Vec<_> = (0..).zip(picked).map(|(row, from)| (row, from, 1.0)).collect();
        Self::new(entries.len(), count, &entries)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.by_row.0.key_count()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.by_column.0.key_count()
    }

    /// The product with `dense`, which has a row of `width` values for each column.
    pub fn product(&self, dense: &[f32], width: usize) -> Result<Vec<f32>> {
        if width == 0 || dense.len() != self.columns() * width {
            bail!("{} values are not {} rows of {width}", dense.len(), self.columns());
        }
        let mut out = vec![0.0; self.rows() * width];
        self.by_row.multiply(&mut out, dense, width, |_, _| ());
        Ok(out)
    }
}

/// For each row, its entries' columns and values; or the same by columns.
#[derive(Debug, Clone)]
pub(crate) struct Compressed(Buckets<(u32, f32)>);

impl Compressed {
    fn new(lines: usize, entries: impl Iterator<Item = (u32, u32, f32)> + Clone) -> Self {
        Self(Buckets::new(lines, entries.map(|(line, across, value)| (line, (across, value)))))
    }

    /// Writes the product, and hands each block and its first row to `finish` while it is cached.
    pub fn multiply(
        &self,
        out: &mut [f32],
        dense: &[f32],
        width: usize,
        finish: impl Fn(&mut [f32], usize) + Sync,
    ) {
        out.par_chunks_mut(BLOCK * width).enumerate().for_each(|(index, block)| {
            let first = index * BLOCK;
            vectorized(
                #[inline(always)]
                || {
                    for (line, row) in (first..).zip(block.chunks_exact_mut(width)) {
                        let entries = self.0.get(line);
                        // The models' rows are 64 or 3 wide, and sums of a fixed width stay in
                        // registers.
                        let done = combine::<64>(row, 0, entries, dense);
                        let done = combine::<3>(row, done, entries, dense);
                        combine::<1>(row, done, entries, dense);
                    }
                },
            );
            finish(block, first);
        });
    }
}

/// Sums the rows that `entries` name, `N` columns at a time from `column`, as far as that goes.
#[inline(always)]
fn combine<const N: usize>(
    row: &mut [f32],
    mut column: usize,
    entries: &[(u32, f32)],
    dense: &[f32],
) -> usize {
    let width = row.len();
    while width - column >= N {
        let mut sums = [0.0; N];
        for &(from, factor) in entries {
            let values = &dense[from as usize * width + column..][..N];
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += factor * value;
            }
        }
        row[column..][..N].copy_from_slice(&sums);
        column += N;
    }
    column
}
