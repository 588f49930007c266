//! Whether the errors change along the rows, as they do where rows come in the order of time.

use edgecp_graph::Questions;

use super::Calibrated;
use crate::{Error, Forecast, View};

/// A trend of this many standard errors comes by chance in fewer than one fit in ten thousand.
const STANDARD_ERRORS: f64 = 4.2;
/// A weaker correlation with the rows' order would cost the blanks less than a point of coverage.
const LEAST_CORRELATION: f64 = 0.1;

impl Calibrated {
    /// Whether the sign or the size of the calibration edges' errors has a trend along `row_order`.
    pub(super) fn errors_drift(&self, row_order: &[u32]) -> Result<bool, Error> {
        if row_order.is_empty() {
            return Ok(false);
        }
        let mut weights = vec![f64::NAN; self.graph.observation_count()];
        self.fold.iter().for_each(|(edge, weight)| weights[edge as usize] = weight);
        let with_weight =
            |&edge: &u32| Some((edge, *weights.get(edge as usize).filter(|w| !w.is_nan())?));
        let (edges, weights): (Vec<_>, Vec<_>) = row_order.iter().filter_map(with_weight).unzip();
        // A table that is sorted by weight has its blanks at one end, whatever they weigh.
        if weights.is_sorted() || weights.is_sorted_by(|a, b| a >= b) {
            return Ok(false);
        }
        let questions = Questions::about_edges(&self.graph, &edges);
        let questions = questions.to_vec();
        let error = |at: usize, Forecast { ladder, .. }: &Forecast| {
            let sign = weights[at].total_cmp(&ladder.interval(0.0).prediction) as i8;
            (f64::from(sign), ladder.score(weights[at]))
        };
        let errors = self.read_forecasts(
            "calibrating",
            View::default(),
            edges.len(),
            |at| questions[at],
            error,
        )?;
        let (signs, scores): (Vec<_>, Vec<_>) = errors.into_iter().unzip();
        let mut sorted = scores.clone();
        let median = *sorted.select_nth_unstable_by(scores.len() / 2, f64::total_cmp).1;
        let are_large: Vec<_> = scores.iter().map(|&score| f64::from(score > median)).collect();
        Ok(has_trend(&signs) || has_trend(&are_large))
    }
}

fn has_trend(values: &[f64]) -> bool {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
    // Places that are spread evenly from 0 to 1 have a variance of a twelfth.
    let product = |(at, value): (usize, &f64)| (value - mean) * at as f64 / count;
    let covariance = values.iter().enumerate().map(product).sum::<f64>() / count;
    let correlation = (covariance / (variance / 12.0).sqrt()).abs();
    correlation > LEAST_CORRELATION.max(STANDARD_ERRORS / count.sqrt())
}
