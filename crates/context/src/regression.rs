//! Ridge regression, cross-fitted so that no pair informs its own estimate.

use edgecp_linalg::{Cholesky, LANES, Left, Start, dot, matmul};
use edgecp_method::{Arrays, Error};
use rayon::prelude::*;

/// The fits, each of which leaves out the pairs of two lanes. More would each see a little more.
const FOLDS: usize = LANES / 2;
/// The penalties that are tried, as multiples of the least. Inputs have about unit size.
const PENALTIES: [f64; 4] = [1.0, 6.0, 36.0, 200.0];
/// Rows whose products are summed in single precision.
const BLOCK: usize = 256;

#[derive(Debug, Clone)]
pub(crate) struct Regression {
    /// Each fold's coefficients in turn, of which the last is the intercept.
    coefficients: Vec<f32>,
}

/// The examples of each fold, as rows of inputs, a one and the target, all times the root of their importance.
pub(crate) struct Samples {
    width: usize,
    folds: [Vec<f32>; FOLDS],
}

impl Samples {
    pub fn new(inputs: usize) -> Self {
        Self { width: inputs + 2, folds: Default::default() }
    }

    /// Adds an example of a pair that belongs to a lane.
    pub fn push(&mut self, lane: usize, inputs: &[f32], target: f32, importance: f32) {
        let root = importance.sqrt();
        self.folds[lane % FOLDS]
            .extend(inputs.iter().chain(&[1.0, target]).map(|value| root * value));
    }

    /// The products of every two columns in a fold.
    fn gram(&self, fold: usize) -> Vec<f64> {
        let mut sums = vec![0.0; self.width * self.width];
        let mut part = vec![0.0; sums.len()];
        for block in self.folds[fold].chunks(BLOCK * self.width) {
            matmul(&mut part, Start::Zero, Left::Transposed(block), block, self.width);
            sums.iter_mut().zip(&part).for_each(|(sum, &part)| *sum += f64::from(part));
        }
        sums
    }
}

impl Regression {
    /// Fits each fold to the others, with the penalty that gives the least error over all folds.
    pub fn fit(samples: &Samples, least_noise: f64) -> Self {
        let width = samples.width;
        let unknowns = width - 1;
        let grams: Vec<_> = (0..FOLDS).into_par_iter().map(|fold| samples.gram(fold)).collect();
        let total: Vec<f64> =
            (0..width * width).map(|at| grams.iter().map(|gram| gram[at]).sum()).collect();
        let solve = |own: &[f64], penalty: f64| {
            let others =
                |row: usize, column: usize| total[row * width + column] - own[row * width + column];
            let entry = |at: usize| others(at / unknowns, at % unknowns);
            let mut matrix: Vec<_> = (0..unknowns * unknowns).map(entry).collect();
            matrix
                .iter_mut()
                .step_by(unknowns + 1)
                .take(unknowns - 1)
                .for_each(|entry| *entry += penalty);
            let moments = (0..unknowns).map(|row| others(row, unknowns)).collect();
            Cholesky::new(matrix).map_or(vec![0.0; unknowns], |factor| factor.solve(moments))
        };
        let squared_error = |gram: &[f64], coefficients: &[f64]| {
            let signed = || coefficients.iter().chain(&[-1.0]);
            let rows = gram
                .chunks(width)
                .map(|row| row.iter().zip(signed()).map(|(a, b)| a * b).sum::<f64>());
            rows.zip(signed()).map(|(a, b)| a * b).sum::<f64>()
        };
        let with_penalty = |&multiple: &f64| {
            let penalty = multiple * least_noise * total[unknowns * width - 2];
            let fits: Vec<_> = grams.par_iter().map(|gram| solve(gram, penalty)).collect();
            let error: f64 =
                grams.iter().zip(&fits).map(|(gram, fit)| squared_error(gram, fit)).sum();
            (error, fits)
        };
        let tried = PENALTIES.iter().map(with_penalty);
        let (_, best) = tried.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        Self { coefficients: best.into_iter().flatten().map(|value| value as f32).collect() }
    }

    /// The estimate for a pair that belongs to a lane.
    #[inline(always)]
    pub fn estimate(&self, lane: usize, inputs: &[f32]) -> f32 {
        let own = &self.coefficients[lane % FOLDS * (inputs.len() + 1)..];
        dot(inputs, &own[..inputs.len()]) + own[inputs.len()]
    }

    pub fn put(&self, arrays: &mut Arrays, name: &str) {
        arrays.put(name, self.coefficients.clone());
    }

    /// Restores it for this many `inputs`.
    pub fn take(arrays: &mut Arrays, name: &str, inputs: usize) -> Result<Self, Error> {
        Ok(Self { coefficients: arrays.take_exactly(name, FOLDS * (inputs + 1))? })
    }
}
