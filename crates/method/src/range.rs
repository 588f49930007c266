//! One range for every edge, from the training weights alone.

use edgecp_conformal::{Alpha, Distribution, Grid, Ladder, Ruler, SHARES};
use edgecp_graph::Question;

use crate::{Arrays, Coverage, Error, Forecast, Forecaster, Method, Origin, Recipe, Tuning};

/// The shortest range that holds 1 − α of the training weights, calibrated.
pub const NO_MODEL: Method = Method {
    name: "no-model",
    origin: Origin::Ours,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::None,
    train: |training, _| Ok(Box::new(Range::new(training.weights())?)),
};

/// More evenly spaced order statistics than this add nothing to a range.
const KEPT: usize = 2048;
/// What each rung leaves out, as a multiple of α. They are closest near 1, where calibration lands.
const MISSES: [f64; 5] = [1.0, 0.9, 0.75, 0.5, 0.25];
/// For each outer rung, by how many spans of the training weights its ends move out, and the share
/// of its distance from zero that an end must keep. NaN lets it cross. The steps grow fast, so that
/// few rungs serve both a weight just outside the range and one far beyond it.
const OUTER_RUNGS: [(f64, f64); 6] =
    [(0.0, 1.0), (0.1, 0.01), (1.0, 1e-4), (2.0, 0.0), (100.0, 0.0), (200.0, f64::NAN)];

/// The spread of the training weights.
#[derive(Debug, Clone)]
pub struct Range {
    sorted: Vec<f64>,
    grid: Grid,
    mean: f64,
}

impl Range {
    /// How a range is restored as a forecaster of its own.
    pub const RECIPE: Recipe = Recipe {
        name: "range",
        number: 1,
        restore: |_, arrays| Ok(Box::new(Self::take(arrays, "range")?)),
    };

    /// Stores it as `NAME.weights`, `NAME.grid` and `NAME.mean`.
    pub fn put(&self, arrays: &mut Arrays, name: &str) {
        arrays.put(&format!("{name}.weights"), self.sorted.clone());
        arrays.put(&format!("{name}.grid"), self.grid.fraction());
        arrays.put(&format!("{name}.mean"), [self.mean]);
    }

    /// Restores it.
    pub fn take(arrays: &mut Arrays, name: &str) -> Result<Self, Error> {
        let sorted: Vec<f64> = arrays.take(&format!("{name}.weights"))?;
        let grid = Grid::from_fraction(arrays.take_fixed(&format!("{name}.grid"))?);
        let is_sound =
            sorted.len() > 1 && sorted.is_sorted() && sorted.iter().all(|w| w.is_finite());
        let grid = grid.filter(|_| is_sound).ok_or_else(|| Error::BadArray(name.into()))?;
        let mean = match arrays.take_fixed(&format!("{name}.mean")) {
            Ok([mean]) if f64::is_finite(mean) => mean,
            // Format 1 kept only the order statistics.
            _ => mean(&sorted),
        };
        Ok(Self { sorted, grid, mean })
    }

    /// Summarises the weights.
    pub fn new(mut weights: Vec<f64>) -> Result<Self, Error> {
        let last = weights.len().checked_sub(1).ok_or(Error::NothingToTrainOn)?;
        let grid = Grid::of(&weights);
        rayon::slice::ParallelSliceMut::par_sort_unstable_by(&mut weights[..], f64::total_cmp);
        let kept = last.clamp(1, KEPT);
        Ok(Self {
            sorted: (0..=kept).map(|i| weights[i * last / kept]).collect(),
            grid,
            mean: mean(&weights),
        })
    }

    /// The weight below which `share` of them lie.
    pub fn quantile(&self, share: f64) -> f64 {
        let last = self.sorted.len() - 1;
        self.sorted[((share * last as f64).round() as usize).min(last)]
    }

    /// The weights' mean.
    pub(crate) fn mean(&self) -> f64 {
        self.mean
    }

    /// The weights' distribution.
    pub(crate) fn distribution(&self) -> Distribution {
        let ruler = Ruler::new(|share| self.quantile(share), f64::INFINITY);
        Distribution::new(SHARES.map(|share| self.quantile(share)), ruler).with_mean(self.mean)
    }

    /// The range that leaves out a share `miss` of the weights, as two equal tails.
    pub(crate) fn central(&self, miss: f64) -> [f64; 2] {
        [self.quantile(miss / 2.0), self.quantile(1.0 - miss / 2.0)]
    }

    /// Ranges that leave out equal tails. They hold up better than the shortest one for edges
    /// that are unlike the known ones.
    pub(crate) fn central_ladder(&self, alpha: Alpha) -> Ladder {
        self.ladder(alpha, |miss| self.central(miss))
    }

    /// The shortest range that leaves out a share `miss` of the weights.
    fn shortest(&self, miss: f64) -> [f64; 2] {
        let count = ((1.0 - miss) * self.sorted.len() as f64).ceil() as usize;
        let windows = self.sorted.windows(count.max(1)).map(|run| [run[0], run[run.len() - 1]]);
        windows.min_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0]))).unwrap_or_default()
    }

    /// From the median, through the ranges that `leaving_out` gives for a share, to the outer
    /// rungs.
    fn ladder(&self, alpha: Alpha, leaving_out: impl Fn(f64) -> [f64; 2]) -> Ladder {
        let [lower, upper] = leaving_out(alpha.get());
        let median = self.quantile(0.5).max(lower).min(upper);
        let wider = MISSES.map(|multiple| leaving_out(multiple * alpha.get()));
        Ladder::new(median, [median; 2], wider.into_iter().chain(outer_rungs(self)))
    }
}

/// Dividing first keeps the sum finite.
fn mean(weights: &[f64]) -> f64 {
    weights.iter().map(|weight| weight / weights.len() as f64).sum()
}

/// The last rungs of a ladder that keeps to the training weights: their whole range, and then
/// ever wider ones. These cross zero last, so weights of one sign get bounds of that sign.
pub fn outer_rungs(range: &Range) -> [[f64; 2]; 6] {
    let (least, most) = (range.quantile(0.0), range.quantile(1.0));
    let span = [most - least, most.abs(), 1.0].into_iter().find(|&span| span > 0.0).unwrap_or(1.0);
    OUTER_RUNGS.map(|(spans, kept)| {
        let [mut lower, mut upper] = [least - spans * span, most + spans * span];
        if least >= 0.0 {
            lower = lower.max(least * kept);
        } else if most <= 0.0 {
            upper = upper.min(most * kept);
        }
        // Leaves room to take differences without overflow.
        [lower, upper].map(|end| end.clamp(f64::MIN / 4.0, f64::MAX / 4.0))
    })
}

impl Forecaster for Range {
    fn forecast(&self, questions: &[Question], alpha: Alpha) -> Result<Vec<Ladder>, Error> {
        Ok(vec![self.ladder(alpha, |miss| self.shortest(miss)); questions.len()])
    }

    fn forecast_fully(&self, questions: &[Question], alpha: Alpha) -> Result<Vec<Forecast>, Error> {
        let distribution = Some(self.distribution());
        Ok(self
            .forecast(questions, alpha)?
            .into_iter()
            .map(|ladder| Forecast { ladder, distribution })
            .collect())
    }

    fn grid(&self) -> Grid {
        self.grid
    }

    fn store(&self, arrays: &mut Arrays) -> Option<Recipe> {
        self.put(arrays, "range");
        Some(Self::RECIPE)
    }
}
