//! What a forecast allows for beyond the networks' own quantiles.
//!
//! All pairs of a period move together, so a short history has few cases of that, and networks take them for
//! the rule. A forecast therefore leans towards the linear blend, and is widened by how far the whole graph
//! has moved over its horizon.

use super::TimeDescriber;
use super::history::{History, LEVEL_DECAY, Point};
use crate::head::{MEDIAN, QUANTILES, SHARES};

/// How far the median goes towards the blend. Equal parts is the usual way to combine forecasts.
const LEAN: f32 = 0.5;
/// It stays within this many quantiles of the median, which are the quartiles.
const LEAN_QUANTILES: usize = 4;
/// The deviation of the logistic distribution, whose tails suit such shocks better than the normal's.
const LOGISTIC_DEVIATION: f32 = 1.814;
/// Moves are measured over at most this share of the history, so that there are a few to compare.
const MEASURED_SHARE: f32 = 0.25;
/// Where pairs have no series to carry a trend, the networks miss about this share of it.
const MISSED_TREND: f32 = 0.6;

/// The deviation of the whole graph's level over each of some horizons, apart from its drift and its season.
pub(super) fn shocks(history: &History, horizons: &[f32]) -> Vec<f32> {
    let ticks = history.ticks_in_period as i32;
    let change = |period: i32| {
        history.whole.get(0).within(&((period - 1) * ticks + 1..=period * ticks)).mean_change()
    };
    // A change is measured against a mean of earlier periods, which lags behind the level.
    let mut level = 0.0;
    let mut levels = Vec::new();
    for period in 1..=history.end as i32 {
        level += change(period) - LEVEL_DECAY * change(period - 1);
        levels.push(level);
    }
    if let season @ 1.. = history.habits.seasons[0] {
        let later = levels.iter().skip(season as usize);
        // The difference of two seasons has the variance of both.
        levels =
            later.zip(&levels).map(|(later, earlier)| (later - earlier) / 2f32.sqrt()).collect();
    }
    let shock = |&horizon: &f32| {
        let measured = horizon.min(MEASURED_SHARE * levels.len() as f32).max(1.0).floor();
        let moves = levels
            .iter()
            .skip(measured as usize)
            .zip(&levels)
            .map(|(later, earlier)| later - earlier);
        let count = moves.len().max(1) as f32;
        let drift = moves.clone().sum::<f32>() / count;
        (moves.map(|own| (own - drift).powi(2)).sum::<f32>() / count * horizon / measured).sqrt()
    };
    let missed_slope =
        if history.habits.has_new_pairs { MISSED_TREND * slope(history) } else { 0.0 };
    horizons.iter().map(|horizon| shock(horizon).hypot(missed_slope * horizon)).collect()
}

/// How much all scaled weights rise in a period, by least squares.
fn slope(history: &History) -> f32 {
    let points = || (0..history.points.key_count()).flat_map(|edge| history.points.get(edge));
    let centre = points().map(|point| f64::from(point.at)).sum::<f64>() / points().count() as f64;
    let moment = |of: fn(&Point) -> f32| {
        points().map(|point| (f64::from(point.at) - centre) * f64::from(of(point))).sum::<f64>()
    };
    Some((moment(|point| point.scaled) / moment(|point| point.at)) as f32)
        .filter(|slope| slope.is_finite())
        .unwrap_or(0.0)
}

impl TimeDescriber {
    /// The quantiles, leaning towards the blend by no more than a typical step.
    pub(super) fn leaning(&self, quantiles: [f32; QUANTILES], blend: f32) -> [f32; QUANTILES] {
        let [lower, upper] =
            [MEDIAN - LEAN_QUANTILES, MEDIAN + LEAN_QUANTILES].map(|at| quantiles[at]);
        let step = self.history.habits.step;
        let shift = (LEAN * (blend.max(lower).min(upper) - quantiles[MEDIAN])).max(-step).min(step);
        quantiles.map(|quantile| quantile + shift)
    }

    /// The quantiles of a forecast that lies some periods `ahead`. Past the longest horizon, errors are taken to
    /// grow as a random walk's do.
    pub(super) fn widened(&self, quantiles: [f32; QUANTILES], ahead: f32) -> [f32; QUANTILES] {
        let class =
            self.horizons.partition_point(|&horizon| horizon < ahead).min(self.horizons.len() - 1);
        let stretch = (ahead / self.horizons[class]).max(1.0).sqrt();
        let shock = self.shocks.get(class).copied().unwrap_or(0.0);
        let median = quantiles[MEDIAN];
        std::array::from_fn(|at| {
            let standard = (SHARES[at] / (1.0 - SHARES[at])).ln() / LOGISTIC_DEVIATION;
            median + (stretch * (quantiles[at] - median).hypot(standard * shock)).copysign(standard)
        })
    }
}
