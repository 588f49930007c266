//! Reports of how far long work has come, and a way to stop it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Error;

type Listener = dyn Fn(&str, usize, usize) + Send + Sync;

/// A flag by which any thread can stop long work. Its clones share it.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes the work that watches this flag end soon, with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Hears how far each stage of the work has come, and tells the work when to stop. The default one
/// hears nothing and stops nothing.
#[derive(Clone, Default)]
pub struct Progress {
    listener: Option<Arc<Listener>>,
    cancel: Cancel,
}

impl Progress {
    /// Calls `listener(stage, done, total)`, from any thread. A stage lasts until another is
    /// reported, and may end before `done` reaches `total`.
    pub fn new(listener: impl Fn(&str, usize, usize) + Send + Sync + 'static) -> Self {
        Self::default().with_listener(listener)
    }

    /// The same flag with another listener.
    pub fn with_listener(
        self,
        listener: impl Fn(&str, usize, usize) + Send + Sync + 'static,
    ) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// The same listener, for work that stops once `cancel` is raised.
    pub fn with_cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Fails with [`Error::Cancelled`] if the work should stop.
    pub fn check(&self) -> Result<(), Error> {
        if self.cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Says that `done` of a stage's `total` steps are done.
    pub fn report(&self, stage: &str, done: usize, total: usize) {
        if let Some(listener) = &self.listener {
            listener(stage, done, total);
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Progress")
    }
}
