//! What a method is.

use edgecp_conformal::{Alpha, Distribution, Grid, Ladder};
use edgecp_graph::Question;

use crate::{Arrays, Calibrated, Error, Fold, Folds, NO_MODEL, Progress, Recipe, Training, View};

/// What a model says about one question, before calibration.
#[derive(Debug, Clone)]
pub struct Forecast {
    /// Its nested intervals.
    pub ladder: Ladder,
    /// The distribution behind them, if the method has one.
    pub distribution: Option<Distribution>,
}

/// A trained model, before calibration.
pub trait Forecaster: Send + Sync {
    /// A ladder for each question about the graph that the model was trained on. No ladder
    /// depends on the other questions. An uncalibrated method's interval is at score 1.
    fn forecast(&self, questions: &[Question], alpha: Alpha) -> Result<Vec<Ladder>, Error>;

    /// The same ladders, each with its distribution if the method has one.
    fn forecast_fully(&self, questions: &[Question], alpha: Alpha) -> Result<Vec<Forecast>, Error> {
        let ladders = self.forecast(questions, alpha)?;
        Ok(ladders.into_iter().map(|ladder| Forecast { ladder, distribution: None }).collect())
    }

    /// For each attribute and each kind of feature, its name and the questions' predictions when that is
    /// shuffled among them. It is empty for a model that cannot tell.
    fn shuffled_predictions(
        &self,
        _questions: &[Question],
    ) -> Result<Vec<(String, Vec<f64>)>, Error> {
        Ok(Vec::new())
    }

    /// How hard an edge looks. Where sizes differ, hard and easy edges are calibrated apart.
    fn size(&self, _ladder: &Ladder) -> f64 {
        0.0
    }

    /// The values to which bounds keep.
    fn grid(&self) -> Grid {
        Grid::default()
    }

    /// Whether it can answer a pair that is no edge of the graph.
    fn answers_new_pairs(&self) -> bool {
        true
    }

    /// Whether it has a forecaster [for each view](Self::in_view).
    fn has_views(&self) -> bool {
        false
    }

    /// The forecaster for questions in a view, which it may have to train first.
    ///
    /// A question that is an edge stands in for a new one. Its new ends must be answered by a model
    /// that never trained on their [part](crate::node_part) of the nodes.
    fn in_view(
        &self,
        _view: View,
        _progress: &Progress,
    ) -> Result<Box<dyn Forecaster + '_>, Error> {
        Err(Error::Inconsistent("views"))
    }

    /// Shows a model that was trained for forecasts each observation's weight, or NaN. It must not train on
    /// them, and must describe an observation only from those that are a view's horizon earlier.
    fn observe(&mut self, _weights: &[f64], _progress: &Progress) -> Result<(), Error> {
        Ok(())
    }

    /// Whether it reads the questions' attributes.
    fn uses_edge_attributes(&self) -> bool {
        false
    }

    /// Adds the model to `arrays`, and gives the recipe that restores it, if it can be stored.
    fn store(&self, _arrays: &mut Arrays) -> Option<Recipe> {
        None
    }
}

/// Where a method comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The Edge-CP paper or one of its baselines.
    Paper,
    /// This project.
    Ours,
}

/// What stands behind a method's coverage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    /// Weights that the model has never seen choose the threshold on its ladders.
    Guaranteed,
    /// A setting is tuned until the validation fold is covered.
    Tuned,
    /// Nothing aims the intervals themselves at the level.
    Uncalibrated,
}

/// How much of the calibration fold a method's definition spends before the final calibration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tuning {
    /// None of it.
    None,
    /// A random half, which is then discarded.
    Half,
    /// All of it, which leaves no guarantee.
    All,
}

type Train = fn(&Training, &Fold) -> Result<Box<dyn Forecaster>, Error>;

/// A way to turn known weights into intervals.
#[derive(Debug, Clone, Copy)]
pub struct Method {
    /// The name by which users choose it.
    pub name: &'static str,
    /// Where it comes from.
    pub origin: Origin,
    /// What stands behind its coverage.
    pub coverage: Coverage,
    /// How much of the calibration fold `train` is handed.
    pub tuning: Tuning,
    /// Trains on the training view, and tunes on that part of the calibration fold.
    pub train: Train,
}

impl Method {
    /// The smallest calibration fold that the method needs for a level.
    pub fn calibration_needed(&self, alpha: Alpha) -> usize {
        alpha.scores_needed().saturating_mul(if self.tuning == Tuning::Half { 2 } else { 1 })
    }

    /// Trains and calibrates.
    pub fn fit(&self, folds: &Folds) -> Result<Calibrated, Error> {
        let training = folds.training();
        let calibration = folds.calibration();
        training.settings.progress.check()?;
        let alpha = training.settings.alpha;
        Error::unless_enough(calibration.edges.len(), self.calibration_needed(alpha), alpha)?;
        let [tuning, scoring] = match self.tuning {
            Tuning::None => [Fold::default(), calibration.clone()],
            Tuning::Half => calibration.halves(training.settings.seed),
            Tuning::All => [calibration.clone(), calibration.clone()],
        };
        // Equal weights leave nothing to learn, and a network would only come near them.
        let constant =
            training.known().all(|(_, weight)| Some(&weight) == training.fit.weights.first());
        let mut forecaster = if constant { NO_MODEL.train } else { self.train }(training, &tuning)?;
        if let Some(weights) = folds.history() {
            forecaster.observe(weights, &training.settings.progress)?;
        }
        Calibrated::new(forecaster, self.coverage, training, scoring)
    }
}
