//! How far apart two values are, among all the values that there are.

/// The pieces in which the ranks are kept.
const PIECES: usize = 16;
/// Ranks from 0 to 1 have a deviation of one over this.
const RANK_GAIN: f64 = 3.464;
/// The slices whose middles give the values' deviation. They pass over a few wild values.
const SLICES: usize = 100;

/// Measures in deviations of all values: half by size, and half by rank. Size alone would overlook a wrong value
/// among the many small ones, and rank alone one that lies beyond them all.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ruler {
    /// Evenly spaced quantiles of all values.
    quantiles: [f64; PIECES + 1],
    straight_within: f64,
    deviation: f64,
}

impl Ruler {
    /// The ruler for values that have this `quantile` at each share. Sizes beyond `straight_within` are compared by
    /// their ratios, and with infinity all are by their differences.
    pub fn new(quantile: impl Fn(f64) -> f64, straight_within: f64) -> Self {
        let quantiles = std::array::from_fn(|at| quantile(at as f64 / PIECES as f64));
        let ruler = Self { quantiles, straight_within, deviation: 1.0 };
        let sizes: [f64; SLICES] =
            std::array::from_fn(|at| ruler.size(quantile((at as f64 + 0.5) / SLICES as f64)));
        let mean: f64 = sizes.iter().map(|size| size / SLICES as f64).sum();
        let deviation = sizes.iter().fold(0.0, |root: f64, size| root.hypot(size - mean))
            / (SLICES as f64).sqrt();
        let span = ruler.size(quantiles[PIECES]) - ruler.size(quantiles[0]);
        Self {
            deviation: [deviation, span].into_iter().find(|&own| own > 0.0).unwrap_or(1.0),
            ..ruler
        }
    }

    /// The distance between two values.
    pub fn distance(&self, a: f64, b: f64) -> f64 {
        let by_size = (self.size(a) - self.size(b)).abs() / self.deviation;
        by_size.midpoint(RANK_GAIN * (self.rank(a) - self.rank(b)).abs())
    }

    fn size(&self, value: f64) -> f64 {
        if self.straight_within.is_finite() {
            (value / self.straight_within).asinh()
        } else {
            value
        }
    }

    /// The share below a value, with straight lines between the quantiles and ties at their middle.
    fn rank(&self, value: f64) -> f64 {
        let of_quantile = |own: f64| {
            let first = self.quantiles.partition_point(|&other| other < own);
            (first + self.quantiles.partition_point(|&other| other <= own)) as f64
                / (2 * PIECES) as f64
        };
        let above = self.quantiles.partition_point(|&other| other <= value);
        let [lower, upper] =
            [above.saturating_sub(1), above.min(PIECES)].map(|at| self.quantiles[at]);
        let part = if upper > lower { (value - lower) / (upper - lower) } else { 0.0 };
        of_quantile(lower) + part * (of_quantile(upper) - of_quantile(lower))
    }
}
