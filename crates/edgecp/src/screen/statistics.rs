//! Ranks, and comparisons of two samples.

use edgecp_linalg::ridge;

/// The known rows, and the questions, that are compared. They show a tenth of difference in size.
const SAMPLE: usize = 4000;

/// An even sample of the items.
pub(super) fn every_few<T: Copy>(items: &[T]) -> Vec<T> {
    items.iter().copied().step_by(items.len().div_ceil(SAMPLE).max(1)).collect()
}

/// Each value's rank from −½ to ½, with ties at their middle and a gap at 0.
pub(super) fn ranks(mut values: Vec<f64>) -> Vec<f64> {
    let mut sorted = every_few(&values);
    sorted.retain(|value| !value.is_nan());
    sorted.sort_unstable_by(f64::total_cmp);
    for value in &mut values {
        let below = sorted.partition_point(|other| other < value);
        let through = sorted.partition_point(|other| other <= value);
        let rank = (below + through) as f64 / (2 * sorted.len().max(1)) as f64;
        *value = if value.is_nan() { 0.0 } else { rank - 0.5 };
    }
    values
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// NaN if either list is constant.
pub(super) fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let covariance = |a: &[f64], b: &[f64]| {
        let [a_mean, b_mean] = [a, b].map(mean);
        a.iter().zip(b).map(|(a, b)| (a - a_mean) * (b - b_mean)).sum::<f64>()
    };
    covariance(a, b) / (covariance(a, a) * covariance(b, b)).sqrt()
}

/// By how many standard errors the `first` so many ranks lie above the others.
pub(super) fn standard_errors_apart(ranks: &[f64], first: usize) -> f64 {
    let is_first: Vec<_> = (0..ranks.len()).map(|row| f64::from(row < first)).collect();
    correlation(ranks, &is_first) * (ranks.len() as f64).sqrt()
}

/// What is left of each value after its regression on some inputs and their squares.
pub(super) fn residuals(values: &[f64], inputs: &[&Vec<f64>]) -> Vec<f64> {
    /// Settles inputs that are constant or repeat each other, and shrinks no other.
    const PENALTY: f64 = 1e-3;
    let row = |row: usize| {
        inputs.iter().flat_map(move |input| [input[row], input[row].powi(2)]).chain([1.0])
    };
    let rows: Vec<Vec<_>> = (0..values.len()).map(|at| row(at).collect()).collect();
    let examples = rows.iter().map(Vec::as_slice).zip(values.iter().copied());
    let coefficients = ridge(examples, 2 * inputs.len() + 1, PENALTY).unwrap_or_default();
    let fitted =
        |row: &[f64]| row.iter().zip(&coefficients).map(|(input, by)| input * by).sum::<f64>();
    rows.iter().zip(values).map(|(row, value)| value - fitted(row)).collect()
}
