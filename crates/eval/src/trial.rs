//! One method on one split.

use std::time::Instant;

use edgecp_graph::{Question, Questions};
use edgecp_method::{Asks, Calibrated, Error, Fold, Folds, Interval, Standing};

use crate::Metrics;

/// A calibrated model and how it did on weights that it was never shown.
pub struct Trial {
    /// The model.
    pub model: Calibrated,
    /// Its interval for each test edge.
    pub intervals: Vec<Interval>,
    /// What stands behind each.
    pub standings: Vec<Standing>,
    /// Each edge's expected weight.
    pub means: Vec<f64>,
    /// Their scores.
    pub metrics: Metrics,
    /// The time to train, calibrate and answer. A shared model counts for each method in full.
    pub seconds: f64,
}

impl Trial {
    /// Times `fit`, which sees the folds alone, and scores its model on `test`.
    pub fn run(
        fit: impl FnOnce(&Folds) -> Result<Calibrated, Error>,
        folds: &Folds,
        test: &Fold,
    ) -> Result<Self, Error> {
        let questions = Questions::about_edges(&folds.training().graph, &test.edges);
        Self::run_on(fit, folds, &questions.to_vec(), &test.weights)
    }

    /// The same for any questions, whose weights are the `truth`.
    pub fn run_on(
        fit: impl FnOnce(&Folds) -> Result<Calibrated, Error>,
        folds: &Folds,
        questions: &[Question],
        truth: &[f64],
    ) -> Result<Self, Error> {
        let start = Instant::now();
        let saved = folds.training().time_saved();
        let model = fit(folds)?;
        let replies = model.replies(questions, model.alpha(), &Asks::default())?;
        let parts = replies.into_iter().map(|reply| (reply.interval, reply.standing, reply.mean));
        let (intervals, standings, means): (Vec<_>, _, _) = parts.collect();
        let seconds = (start.elapsed() + folds.training().time_saved() - saved).as_secs_f64();
        let metrics = Metrics::new(&intervals, truth, model.alpha());
        Ok(Self { model, intervals, standings, means, metrics, seconds })
    }
}
