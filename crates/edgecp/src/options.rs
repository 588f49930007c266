//! The settings of a fit.

use edgecp_method::{Alpha, Cancel, Method, Progress, Settings};

use crate::{Decisions, Error, METHODS};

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
}
