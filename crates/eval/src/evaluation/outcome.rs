//! How one method did.

use edgecp_method::{Alpha, Guarantee, Interval, Standing};
use serde::Serialize;

use super::Case;
use super::rounds::Record;
use crate::metrics::coverage_by;
use crate::{Metrics, plot};

/// Coverage is plotted by fifths, which show a trend and still hold enough edges each.
pub(super) const BINS: usize = 5;
/// The edges whose intervals are drawn. More bars would run together.
pub(super) const DRAWN: usize = 120;
/// Horizons and periods are joined into no more groups than this, so that each holds enough rows.
const MOST_TIMES: usize = 24;

/// How a method did on some of the hidden weights.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// What they have in common.
    pub name: String,
    /// Their mean horizon, or their mean time, if that is what groups them.
    #[serde(skip)]
    pub(super) place: f64,
    /// How many they are.
    pub count: usize,
    /// The share that was covered.
    pub coverage: f64,
    /// Their intervals' mean width.
    pub width: f64,
}

/// What one input adds.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Contribution {
    /// The attribute, or the kind of feature.
    pub name: String,
    /// The share by which the absolute error grows when it is shuffled among the edges.
    pub error_growth: f64,
}

/// How one method did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The method's name.
    pub method: &'static str,
    /// Whether its coverage is guaranteed, which takes random blanks too.
    pub guaranteed: bool,
    /// The share of its answers whose guarantee is `none`.
    pub share_without_guarantee: f64,
    /// Its scores.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// The sums of the true weights, of the means and of the predictions.
    pub totals: [f64; 3],
    /// The time to train, calibrate and answer.
    pub seconds: f64,
    /// The number of weights that calibrated it.
    pub calibration_size: usize,
    /// `[asked for, reached]` at each level that the method can serve without training again.
    pub coverage_by_level: Vec<[f64; 2]>,
    /// The coverage in each fifth of the hidden edges, from the narrowest intervals up.
    pub coverage_by_width: Vec<f64>,
    /// The same by the degree of the edge's lesser end.
    pub coverage_by_degree: Vec<f64>,
    /// In a graph over time, the hidden rows by their times.
    pub by_period: Vec<Group>,
    /// In a backtest, the hidden rows by how many periods ahead they lay.
    pub by_horizon: Vec<Group>,
    /// The hidden rows by [a column of the user's](super::Evaluation::group_by).
    pub by_column: Vec<Group>,
    /// What each input adds, from the most, as far as the method can tell.
    pub contributions: Vec<Contribution>,
    /// The interval of each of the evaluation's cases.
    #[serde(skip)]
    pub intervals: Vec<Interval>,
    /// What stands behind each.
    #[serde(skip)]
    pub standings: Vec<Standing>,
    /// Each case's expected weight.
    #[serde(skip)]
    pub means: Vec<f64>,
    #[serde(skip)]
    truth: Vec<f64>,
}

impl Outcome {
    pub(super) fn new(record: Record, cases: &[Case], alpha: Alpha) -> Self {
        let (coverage_by_level, contributions) =
            (record.coverage_by_level(), record.contributions());
        let Record { method, intervals, standings, means, seconds, calibration_size, .. } = record;
        let truth: Vec<_> = cases.iter().map(|case| case.weight).collect();
        let metrics = Metrics::new(&intervals, &truth, alpha);
        let binned = |keys: Vec<f64>| coverage_by(&keys, &intervals, &truth, BINS);
        let unvouched = standings.iter().filter(|standing| standing.guarantee() == Guarantee::None);
        let predictions = intervals.iter().map(|interval| interval.prediction);
        let mut outcome = Self {
            method: method.name,
            guaranteed: standings.iter().all(|&standing| standing == Standing::Exact),
            share_without_guarantee: unvouched.count() as f64 / standings.len() as f64,
            metrics,
            totals: [truth.iter().sum(), means.iter().sum(), predictions.sum()],
            seconds,
            calibration_size,
            coverage_by_level,
            coverage_by_width: metrics
                .ssc
                .map(|_| binned(intervals.iter().map(Interval::width).collect()))
                .unwrap_or_default(),
            coverage_by_degree: binned(cases.iter().map(|case| case.degree.into()).collect()),
            by_period: Vec::new(),
            by_horizon: Vec::new(),
            by_column: Vec::new(),
            contributions,
            intervals,
            standings,
            means,
            truth,
        };
        outcome.by_period = outcome.along(
            cases,
            |case| case.time,
            |case| case.shown_time.map(|time| time.to_string()),
        );
        outcome.by_horizon = outcome.along(
            cases,
            |case| case.ahead.ceil(),
            |case| Some(case.ahead.ceil().to_string()),
        );
        outcome
    }

    /// The cases in groups of neighbouring places, each named after its first and its last. NaN is no place.
    fn along(
        &self,
        cases: &[Case],
        place: fn(&Case) -> f64,
        name: fn(&Case) -> Option<String>,
    ) -> Vec<Group> {
        let mut rows: Vec<_> =
            (0..cases.len()).filter(|&row| !place(&cases[row]).is_nan()).collect();
        rows.sort_by(|&a, &b| place(&cases[a]).total_cmp(&place(&cases[b])));
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let equals = || rows.chunk_by(|&a, &b| place(&cases[a]) == place(&cases[b]));
        let least =
            if equals().count() <= MOST_TIMES { 1 } else { rows.len().div_ceil(MOST_TIMES) };
        for equal in equals() {
            match groups.last_mut().filter(|last| last.len() < least) {
                Some(last) => last.extend(equal),
                None => groups.push(equal.into()),
            }
        }
        let group = |rows: &Vec<usize>| {
            let [first, last] =
                [0, rows.len() - 1].map(|at| name(&cases[rows[at]]).unwrap_or_default());
            let place = rows.iter().map(|&row| place(&cases[row])).sum::<f64>() / rows.len() as f64;
            Group {
                place,
                ..self.group(if first == last { first } else { format!("{first} to {last}") }, rows)
            }
        };
        groups.iter().map(group).collect()
    }

    pub(super) fn group(&self, name: String, rows: &[usize]) -> Group {
        let mean = |of: &dyn Fn(usize) -> f64| {
            rows.iter().map(|&row| of(row)).sum::<f64>() / rows.len() as f64
        };
        Group {
            name,
            place: f64::NAN,
            count: rows.len(),
            coverage: mean(&|row| self.intervals[row].contains(self.truth[row]).into()),
            width: mean(&|row| self.intervals[row].width()),
        }
    }

    /// About `count` of its intervals with their true weights, evenly from the lowest prediction to the highest.
    pub(super) fn sample(&self, count: usize) -> Vec<(Interval, f64)> {
        let mut all: Vec<_> =
            self.intervals.iter().copied().zip(self.truth.iter().copied()).collect();
        all.sort_by(|a, b| a.0.prediction.total_cmp(&b.0.prediction));
        all.into_iter().step_by(self.truth.len().div_ceil(count).max(1)).collect()
    }

    /// Whether the true weights have one sign, so that their sum is something to compare with.
    pub(super) fn has_total(&self) -> bool {
        self.totals[0] != 0.0 && self.truth.iter().all(|weight| weight * self.totals[0] >= 0.0)
    }

    /// A sample of the intervals against the truth.
    pub fn picture(&self, title: &str) -> plot::Plot {
        plot::intervals(title, &self.sample(DRAWN))
    }
}
