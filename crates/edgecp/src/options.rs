//! The settings of a fit.

use edgecp_blanks::Plan;
use edgecp_graph::WeightedGraph;
use edgecp_method::{Alpha, Cancel, Folds, Method, Progress, Settings};
use edgecp_read::OutOfMemory;

use crate::methods::WITH_PREDICTIONS;
use crate::{Decisions, Error, METHODS, Tense};

/// The settings of a fit. Each is checked when it is set.
///
/// | Setting | Default | Range |
/// |---|---|---|
/// | [`method`](Self::method) | `context` | a name in [`METHODS`] |
/// | [`alpha`](Self::alpha) | 0.1 | strictly between 0 and 1 |
/// | [`seed`](Self::seed) | 0 | any |
/// | [`decisions`](Self::decisions) | none | |
/// | [`progress`](Self::progress) | silent | |
/// | [`cancel`](Self::cancel) | never | |
///
/// The work runs on rayon's current thread pool.
#[derive(Debug, Clone)]
pub struct Options {
    pub(crate) method: Method,
    pub(crate) decisions: Decisions,
    settings: Settings,
    cancel: Option<Cancel>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: METHODS[0],
            decisions: Decisions::default(),
            settings: Settings::default(),
            cancel: None,
        }
    }
}

impl Options {
    /// Chooses the method by name.
    pub fn method(self, name: &str) -> Result<Self, Error> {
        Ok(Self { method: crate::method(name)?, ..self })
    }

    /// Sets the share of intervals that may miss.
    pub fn alpha(mut self, alpha: f64) -> Result<Self, Error> {
        self.settings.alpha = Alpha::new(alpha)?;
        Ok(self)
    }

    /// Sets the seed, which fixes every result whatever the number of threads.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Sets what [`Model::decide`](crate::Model::decide) gives. A method that cannot is refused before it trains.
    pub fn decisions(self, decisions: Decisions) -> Self {
        Self { decisions, ..self }
    }

    /// Sets what hears how far the work has come.
    pub fn progress(mut self, progress: Progress) -> Self {
        self.settings.progress = progress;
        self
    }

    /// Sets a flag by which any thread can stop the fit, and the model's later work. They then end
    /// with an error that [is a cancellation](Error::is_cancelled).
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel: Some(cancel), ..self }
    }

    pub(crate) fn settings(&self) -> Settings {
        let mut settings = self.settings.clone();
        if let Some(cancel) = &self.cancel {
            settings.progress = settings.progress.with_cancel(cancel.clone());
        }
        settings
    }

    /// Deals the known weights into folds that suit the questions of a tense, and all of `methods`.
    pub(crate) fn folds(
        &self,
        data: &WeightedGraph,
        methods: &[Method],
        tense: Tense,
    ) -> Result<Folds, Error> {
        let settings = self.settings();
        let Settings { alpha, seed, progress } = &settings;
        progress.check()?;
        OutOfMemory::unless_free(least_bytes(data.graph().observation_count() as u64))?;
        progress.report("choosing the folds", 0, 1);
        let needed =
            methods.iter().map(|method| method.calibration_needed(*alpha)).max().unwrap_or(1);
        let needed = needed.max(self.decisions.asks.calibration_needed());
        let (graph, known) = (data.graph(), data.known_edges());
        let Plan { split, shift } = match tense {
            _ if graph.split().is_some() => {
                let reads_predictions =
                    methods.iter().any(|method| WITH_PREDICTIONS.contains(&method.name));
                let learns_predictions = reads_predictions && graph.prediction_column().is_some();
                Plan::as_marked(
                    graph,
                    &known,
                    &data.edges_by_row(),
                    needed,
                    *seed,
                    learns_predictions,
                )?
            }
            Tense::Within => Plan::new(graph, &known, &data.edges_by_row(), needed, *seed)?,
            Tense::Ahead => Plan::for_forecasts(graph, &known, needed, *seed)?,
        };
        let cut = if tense == Tense::Within { Folds::new } else { Folds::for_forecasts };
        Ok(cut(data, &split, settings)?.with_shift(shift).informed_by(edgecp_context::inform))
    }
}

/// The memory that fitting takes at least, beside the graph. It is a little under what the default method
/// was measured to take, which is more for each of the first observations, which are described for training.
fn least_bytes(observations: u64) -> u64 {
    90 * observations + 300 * observations.min(300_000)
}
