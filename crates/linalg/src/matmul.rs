//! out = start + left · right, with every matrix stored row by row.

use pulp::{Arch, Simd, WithSimd};

/// The left factor, of `rows × inner`.
#[derive(Debug, Clone, Copy)]
pub enum Left<'a> {
    /// Stored as `rows × inner`.
    Plain(&'a [f32]),
    /// Stored as `inner × rows`.
    Transposed(&'a [f32]),
}

/// What the product is added to.
#[derive(Debug, Clone, Copy)]
pub enum Start<'a> {
    /// Nothing.
    Zero,
    /// This row, in every row.
    Bias(&'a [f32]),
    /// What the output holds.
    Output,
}

/// Multiplies `left` by `right`. Both `right` and `out` have `columns` columns.
///
/// # Panics
/// If the slices' lengths fit no such product.
pub fn matmul(out: &mut [f32], start: Start, left: Left, right: &[f32], columns: usize) {
    if out.is_empty() {
        return;
    }
    let rows = out.len() / columns;
    let inner = right.len() / columns;
    let (Left::Plain(values) | Left::Transposed(values)) = left;
    assert_eq!(
        [out.len(), values.len(), right.len()],
        [rows * columns, rows * inner, inner * columns],
        "the matrices do not fit"
    );
    Arch::new().dispatch(Product { out, start, left, right, rows, inner, columns });
}

/// Writes the transpose of a matrix with `columns` columns.
pub fn transpose(out: &mut [f32], matrix: &[f32], columns: usize) {
    // Rows that are read together, so that each write is a run and not a single float.
    const BAND: usize = 8;
    let rows = matrix.len() / columns;
    let bands = matrix.chunks_exact(BAND * columns);
    let rest = bands.remainder().chunks_exact(columns);
    for (first, band) in (0..).step_by(BAND).zip(bands) {
        let band: [_; BAND] = std::array::from_fn(|row| &band[row * columns..][..columns]);
        for (column, line) in (0..columns).zip(out.chunks_exact_mut(rows)) {
            line[first..first + BAND].copy_from_slice(&band.map(|row| row[column]));
        }
    }
    for (row, values) in (rows - rows % BAND..).zip(rest) {
        for (line, &value) in out.chunks_exact_mut(rows).zip(values) {
            line[row] = value;
        }
    }
}

struct Product<'a> {
    out: &'a mut [f32],
    start: Start<'a>,
    left: Left<'a>,
    right: &'a [f32],
    rows: usize,
    inner: usize,
    columns: usize,
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        // A tile's sums, six rows of this many vectors, take three quarters of the registers.
        let widest = if S::REGISTER_COUNT >= 32 { 4 } else { 2 };
        let mut column = 0;
        while column < self.columns {
            let vectors = ((self.columns - column) / S::F32_LANES).min(widest);
            match vectors {
                4 => self.panel::<S, 6, 4, false>(simd, column),
                3 => self.panel::<S, 6, 3, false>(simd, column),
                2 => self.panel::<S, 6, 2, false>(simd, column),
                1 => self.panel::<S, 8, 1, false>(simd, column),
                _ => self.panel::<S, 8, 1, true>(simd, column),
            }
            column += vectors.max(1) * S::F32_LANES;
        }
    }
}

impl Product<'_> {
    /// All rows of `V` vectors of columns, or of the `PART` of one vector that is left.
    #[inline(always)]
    fn panel<S: Simd, const R: usize, const V: usize, const PART: bool>(
        &mut self,
        simd: S,
        column: usize,
    ) {
        let mut row = 0;
        while self.rows - row >= R {
            self.tile::<S, R, V, PART>(simd, row, column);
            row += R;
        }
        while self.rows - row >= 2 {
            self.tile::<S, 2, V, PART>(simd, row, column);
            row += 2;
        }
        if row < self.rows {
            self.tile::<S, 1, V, PART>(simd, row, column);
        }
    }

    /// `R × V` vectors of the output, held in registers throughout.
    #[inline(always)]
    fn tile<S: Simd, const R: usize, const V: usize, const PART: bool>(
        &mut self,
        simd: S,
        row: usize,
        column: usize,
    ) {
        let Self { inner, columns, .. } = *self;
        let mut sums = [[simd.splat_f32s(0.0); V]; R];
        for (offset, sum) in sums.iter_mut().enumerate() {
            let line = match self.start {
                Start::Zero => continue,
                Start::Bias(bias) => bias,
                Start::Output => &self.out[(row + offset) * columns..][..columns],
            };
            *sum = load::<S, V, PART>(simd, line, column);
        }
        let mut lines = self.right;
        match self.left {
            Left::Plain(values) => {
                let mut left = [values; R];
                for (offset, line) in left.iter_mut().enumerate() {
                    *line = &values[(row + offset) * inner..][..inner];
                }
                for term in 0..inner {
                    let (line, rest) = lines.split_at(columns);
                    let right = load::<S, V, PART>(simd, line, column);
                    for (sum, left) in sums.iter_mut().zip(left) {
                        add_scaled(simd, sum, left[term], right);
                    }
                    lines = rest;
                }
            }
            Left::Transposed(mut values) => {
                for _ in 0..inner {
                    let (line, rest) = lines.split_at(columns);
                    let (left, later) = values.split_at(self.rows);
                    let right = load::<S, V, PART>(simd, line, column);
                    for (sum, &left) in sums.iter_mut().zip(&left[row..][..R]) {
                        add_scaled(simd, sum, left, right);
                    }
                    (lines, values) = (rest, later);
                }
            }
        }
        for (offset, sum) in sums.iter().enumerate() {
            let line = &mut self.out[(row + offset) * columns..][column..columns];
            if PART {
                simd.partial_store_f32s(line, sum[0]);
            } else {
                S::as_mut_simd_f32s(&mut line[..V * S::F32_LANES]).0.copy_from_slice(sum);
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd, const V: usize, const PART: bool>(
    simd: S,
    line: &[f32],
    column: usize,
) -> [S::f32s; V] {
    if PART {
        return [simd.partial_load_f32s(&line[column..]); V];
    }
    let mut vectors = [simd.splat_f32s(0.0); V];
    vectors.copy_from_slice(S::as_simd_f32s(&line[column..][..V * S::F32_LANES]).0);
    vectors
}

#[inline(always)]
fn add_scaled<S: Simd, const V: usize>(
    simd: S,
    sums: &mut [S::f32s; V],
    by: f32,
    of: [S::f32s; V],
) {
    let by = simd.splat_f32s(by);
    for vector in 0..V {
        sums[vector] = simd.mul_add_e_f32s(by, of[vector], sums[vector]);
    }
}
