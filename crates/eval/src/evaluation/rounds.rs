//! Trying methods on one set of folds after another, as a backtest does from several origins.

use std::collections::BTreeMap;

use edgecp_graph::Question;
use edgecp_method::{Alpha, Calibrated, Error, Folds, Interval, Method, Standing};

use super::{Case, Contribution, Evaluation, Outcome};
use crate::{Metrics, Trial};

/// The alphas at which coverage is plotted: the usual ones, and enough others to draw a line.
const ALPHAS: [f64; 7] = [0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.01];
/// The edges that are answered again for each alpha. More would take time and hardly move the line.
const REPEATED: usize = 20_000;
/// The same for each input that is shuffled.
const SHUFFLED: usize = 3000;

/// Collects the answers of some methods, round by round.
pub struct Rounds {
    records: Vec<Record>,
    cases: Vec<Case>,
    alpha: Alpha,
    count: usize,
    is_adapted: bool,
}

/// What one method has answered so far.
pub(super) struct Record {
    pub method: Method,
    pub intervals: Vec<Interval>,
    pub standings: Vec<Standing>,
    pub means: Vec<f64>,
    pub seconds: f64,
    pub calibration_size: usize,
    /// The covered and the answered edges at each of the [`ALPHAS`].
    levels: [[f64; 2]; ALPHAS.len()],
    /// For each input, the sums of the absolute errors when it is shuffled and when it is not.
    errors: BTreeMap<String, [f64; 2]>,
}

impl Rounds {
    /// No round yet.
    pub fn new(methods: &[Method]) -> Self {
        let record = |&method| Record {
            method,
            intervals: Vec::new(),
            standings: Vec::new(),
            means: Vec::new(),
            seconds: 0.0,
            calibration_size: 0,
            levels: Default::default(),
            errors: BTreeMap::new(),
        };
        Self {
            records: methods.iter().map(record).collect(),
            cases: Vec::new(),
            alpha: Alpha::default(),
            count: 0,
            is_adapted: false,
        }
    }

    /// Fits each method to the folds, and has it answer questions whose weights are the `truth`.
    pub fn add(
        &mut self,
        folds: &Folds,
        questions: &[Question],
        truth: &[f64],
    ) -> Result<(), Error> {
        Error::unless(questions.len() == truth.len(), "questions and weights")?;
        for record in &mut self.records {
            let trial = Trial::run_on(|folds| record.method.fit(folds), folds, questions, truth)?;
            record.try_other_levels(&trial.model, questions, truth);
            record.shuffle_inputs(&trial, questions, truth)?;
            record.calibration_size += trial.model.calibration_size();
            record.seconds += trial.seconds;
            record.intervals.extend(trial.intervals);
            record.standings.extend(trial.standings);
            record.means.extend(trial.means);
        }
        let training = folds.training();
        // A level that was cancelled must not pass for one that a method cannot serve.
        training.settings.progress.check()?;

        let degrees = training.graph.degrees();
        let timeline = training.graph.timeline();
        let position =
            |time: f64| timeline.map_or(f64::NAN, |timeline| timeline.clock().position(time));
        let origin = timeline
            .filter(|_| training.is_forecast)
            .map_or(f64::NAN, |timeline| position(timeline.span()[1]));
        self.cases.extend(questions.iter().zip(truth).map(|(question, &weight)| {
            Case {
                ends: question.ends,
                time: question.time,
                weight,
                shown_time: timeline.map(|timeline| timeline.time(question.time)),
                ahead: position(question.time) - origin,
                degree: question
                    .ends
                    .map(|end| degrees.get(end as usize).copied().unwrap_or(0))
                    .into_iter()
                    .min()
                    .unwrap_or(0),
            }
        }));
        self.alpha = training.settings.alpha;
        self.count += 1;
        self.is_adapted |= training.shift.is_some() && !training.is_forecast;
        Ok(())
    }

    /// Scores all rounds together.
    pub fn finish(self) -> Evaluation {
        let Self { records, cases, alpha, count, is_adapted } = self;
        Evaluation {
            alpha,
            hidden: cases.len(),
            origins: if cases.iter().any(|case| case.ahead > 0.0) { count } else { 0 },
            adapted: is_adapted,
            caveats: Vec::new(),
            methods: records
                .into_iter()
                .map(|record| Outcome::new(record, &cases, alpha))
                .collect(),
            column: None,
            cases,
            data: None,
        }
    }
}

/// No more than `most` of so many rows, evenly.
fn every_few(count: usize, most: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count.div_ceil(most).max(1))
}

impl Record {
    fn try_other_levels(&mut self, model: &Calibrated, questions: &[Question], truth: &[f64]) {
        let rows = every_few(questions.len(), REPEATED);
        let (questions, truth): (Vec<_>, Vec<_>) =
            rows.map(|row| (questions[row], truth[row])).unzip();
        for (alpha, [covered, answered]) in
            ALPHAS.into_iter().filter_map(|alpha| Alpha::new(alpha).ok()).zip(&mut self.levels)
        {
            if let Ok(intervals) = model.intervals(&questions, alpha) {
                *covered += Metrics::new(&intervals, &truth, alpha).coverage * truth.len() as f64;
                *answered += truth.len() as f64;
            }
        }
    }

    fn shuffle_inputs(
        &mut self,
        trial: &Trial,
        questions: &[Question],
        truth: &[f64],
    ) -> Result<(), Error> {
        let rows = every_few(questions.len(), SHUFFLED)
            .filter(|&row| trial.model.sees_all(&questions[row]));
        let rows: Vec<_> = rows.collect();
        let error = |predictions: Vec<f64>| {
            rows.iter().zip(predictions).map(|(&row, own)| (own - truth[row]).abs()).sum::<f64>()
        };
        let usual = error(rows.iter().map(|&row| trial.intervals[row].prediction).collect());
        let asked: Vec<_> = rows.iter().map(|&row| questions[row]).collect();
        for (name, predictions) in trial.model.forecaster().shuffled_predictions(&asked)? {
            let [shuffled, unshuffled] = self.errors.entry(name).or_default();
            *shuffled += error(predictions);
            *unshuffled += usual;
        }
        Ok(())
    }

    pub fn coverage_by_level(&self) -> Vec<[f64; 2]> {
        let served = ALPHAS.iter().zip(self.levels).filter(|(_, [_, answered])| *answered > 0.0);
        served.map(|(alpha, [covered, answered])| [1.0 - alpha, covered / answered]).collect()
    }

    pub fn contributions(&self) -> Vec<Contribution> {
        let measured = self.errors.iter().filter(|(_, [_, usual])| *usual > 0.0);
        let mut all: Vec<_> = measured
            .map(|(name, [shuffled, usual])| Contribution {
                name: name.clone(),
                error_growth: shuffled / usual - 1.0,
            })
            .collect();
        all.sort_by(|a, b| b.error_growth.total_cmp(&a.error_growth));
        all
    }
}
