//! Ranks, and comparisons of two samples.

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
