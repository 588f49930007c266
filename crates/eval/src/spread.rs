//! How a figure varies over seeds.

use edgecp_method::Alpha;

/// A coverage this many standard errors below the level is marked as short. Chance alone does that
/// about once in 700 times.
pub const SHORTFALL_ERRORS: f64 = 3.0;

/// A figure's mean over runs, and its sample standard deviation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The deviation, which one run does not have.
    pub deviation: Option<f64>,
    /// The number of runs.
    pub runs: usize,
}

impl Spread {
    /// The spread of the values, if there are any.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<_> = values.into_iter().collect();
        let runs = values.len();
        let freedom = values.len().checked_sub(1)?;
        let mean = values.iter().sum::<f64>() / runs as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Self {
            mean,
            deviation: (freedom > 0).then(|| (squares / freedom as f64).sqrt()),
            runs,
        })
    }

    /// `mean ± deviation`, times `factor`, with this many decimals.
    pub fn text(&self, factor: f64, decimals: usize) -> String {
        let mean = format!("{:.decimals$}", factor * self.mean);
        self.deviation.map_or(mean.clone(), |by| format!("{mean} ± {:.decimals$}", factor * by))
    }
}

/// The standard error of one run's coverage, from its finite calibration and test folds.
pub fn coverage_error(alpha: Alpha, calibration: usize, test: usize) -> f64 {
    let variance = alpha.get() * (1.0 - alpha.get());
    (variance / calibration as f64 + variance / test as f64).sqrt()
}
