//! Robust ridge regression, cross-fitted so that no pair informs its own estimate.

use edgecp_linalg::{Cholesky, LANES, Left, Start, dot, matmul};
use edgecp_method::{Arrays, Error};
use rayon::prelude::*;

/// The fits, each of which leaves out the pairs of two lanes. More would each see a little more.
const FOLDS: usize = LANES / 2;
/// The penalties that are tried, as multiples of the least. Inputs have about unit size.
const PENALTIES: [f64; 4] = [1.0, 8.0, 60.0, 500.0];
/// Rows whose products are summed in single precision.
const BLOCK: usize = 256;

#[derive(Debug, Clone)]
pub(crate) struct Regression {
    /// Each fold's coefficients in turn, of which the last is the intercept.
    coefficients: Vec<f32>,
}

/// What a regression learns from one pair.
#[derive(Clone, Copy)]
pub(crate) struct Example<'a> {
    pub lane: usize,
    pub inputs: &'a [f32],
    pub target: f32,
}

/// The sums of the products of every two among the inputs, a one and the target, over a fold's examples.
fn gram(examples: &[Example], importances: &[f32], fold: usize, width: usize) -> Vec<f64> {
    let own: Vec<_> = examples
        .iter()
        .zip(importances)
        .filter(|(example, _)| example.lane % FOLDS == fold)
        .collect();
    let mut sums = vec![0.0; width * width];
    let mut part = vec![0.0; sums.len()];
    let mut rows = Vec::new();
    for block in own.chunks(BLOCK) {
        rows.clear();
        for (example, importance) in block {
            let root = importance.sqrt();
            rows.extend(example.inputs.iter().map(|input| root * input));
            rows.extend([root, root * example.target]);
        }
        matmul(&mut part, Start::Zero, Left::Transposed(&rows), &rows, width);
        sums.iter_mut().zip(&part).for_each(|(sum, &part)| *sum += f64::from(part));
    }
    sums
}

impl Regression {
    /// Fits twice. The second time an example counts the less the further it lay from the first fit, as
    /// under Huber's loss. The least penalty is that of inputs with noise of the variance `least_noise`.
    pub fn fit(examples: &[Example], least_noise: f64) -> Self {
        let first = Self::weighted(examples, &vec![1.0; examples.len()], least_noise);
        let usual = first.mean_error(examples);
        let importances: Vec<_> =
            examples.iter().map(|example| (usual / first.error(example)).min(1.0)).collect();
        Self::weighted(examples, &importances, least_noise)
    }

    fn error(&self, example: &Example) -> f32 {
        (example.target - self.estimate(example.lane, example.inputs)).abs()
    }

    /// The mean absolute error.
    pub fn mean_error(&self, examples: &[Example]) -> f32 {
        (examples.iter().map(|example| f64::from(self.error(example))).sum::<f64>()
            / examples.len() as f64) as f32
    }

    /// Fits each fold to the others, with the penalty that gives the least error over all folds.
    fn weighted(examples: &[Example], importances: &[f32], least_noise: f64) -> Self {
        let width = examples.first().map_or(0, |example| example.inputs.len()) + 2;
        let mass: f64 = importances.iter().copied().map(f64::from).sum();
        let unknowns = width - 1;
        let grams: Vec<_> = (0..FOLDS)
            .into_par_iter()
            .map(|fold| gram(examples, importances, fold, width))
            .collect();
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
            let penalty = multiple * least_noise * mass;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_found_past_wild_values_and_without_the_estimated_pair() {
        let inputs: Vec<_> =
            (0..800).map(|at| [(at as f32).sin(), (1.7 * at as f32).cos()]).collect();
        let line = |[a, b]: [f32; 2]| 2.0 * a - b + 0.5;
        let example =
            |at: usize| Example { lane: at % LANES, inputs: &inputs[at], target: line(inputs[at]) };
        let mut examples: Vec<_> = (0..inputs.len()).map(example).collect();
        examples[3].target += 100.0;
        let regression = Regression::fit(&examples, 1e-6);
        let error = |lane: usize| (regression.estimate(lane, &inputs[3]) - line(inputs[3])).abs();
        assert!(error(3) < 1e-3 && error(4) < 0.02, "{}, {}", error(3), error(4));
    }
}
