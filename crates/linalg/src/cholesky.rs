//! Systems of equations whose matrix is symmetric and positive definite.

/// The factor L of a matrix A = L·Lᵀ.
///
/// ```
/// let factor = edgecp_linalg::Cholesky::new(vec![4.0, 2.0, 2.0, 5.0]).unwrap();
/// assert_eq!(factor.solve(vec![8.0, 12.0]), [1.0, 2.0]);
/// ```
#[derive(Debug, Clone)]
pub struct Cholesky {
    size: usize,
    /// Row by row. Only the lower triangle has a meaning.
    lower: Vec<f64>,
}

impl Cholesky {
    /// Factors a square matrix, of which only the lower triangle is read, if it is positive definite.
    pub fn new(mut matrix: Vec<f64>) -> Option<Self> {
        let size = matrix.len().isqrt();
        for row in 0..size {
            let (above, rest) = matrix.split_at_mut(row * size);
            for (column, earlier) in above.chunks(size).enumerate() {
                let known = inner(&rest[..column], earlier);
                rest[column] = (rest[column] - known) / earlier[column];
            }
            let square = rest[row] - inner(&rest[..row], rest);
            rest[row] = Some(square).filter(|&square| square > 0.0)?.sqrt();
        }
        Some(Self { size, lower: matrix })
    }

    /// The x for which A·x is `values`, which must have a number for each row.
    pub fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        values.resize(self.size, 0.0);
        let rows = || self.lower.chunks(self.size.max(1)).enumerate().take(self.size);
        for (at, row) in rows() {
            values[at] = (values[at] - inner(&values[..at], row)) / row[at];
        }
        for (at, row) in rows().rev() {
            let solved = values[at] / row[at];
            values[..at].iter_mut().zip(row).for_each(|(value, entry)| *value -= solved * entry);
            values[at] = solved;
        }
        values
    }
}

/// The dot product, as far as the shorter list goes.
fn inner(a: &[f64], b: &[f64]) -> f64 {
    let len = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..len].as_chunks::<8>(), b[..len].as_chunks::<8>());
    // Eight sums side by side, which the compiler turns into vectors.
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

/// The coefficients of a ridge regression of each example's target on its inputs, unless they are
/// undetermined. Every coefficient has the same `penalty`, so an intercept needs an input of its own.
pub fn ridge<'a>(
    examples: impl IntoIterator<Item = (&'a [f64], f64)>,
    width: usize,
    penalty: f64,
) -> Option<Vec<f64>> {
    let mut gram = vec![0.0; width * width];
    let mut moments = vec![0.0; width];
    for (inputs, target) in examples {
        for (at, (row, input)) in gram.chunks_mut(width.max(1)).zip(inputs).enumerate() {
            row[..=at].iter_mut().zip(inputs).for_each(|(sum, other)| *sum += input * other);
            moments[at] += input * target;
        }
    }
    gram.iter_mut().step_by(width + 1).for_each(|diagonal| *diagonal += penalty);
    Some(Cholesky::new(gram)?.solve(moments))
}
