//! Reports of how far long work has come.

use std::fmt;
use std::sync::Arc;

type Listener = dyn Fn(&str, usize, usize) + Send + Sync;

/// Hears how far each stage of the work has come. The default one hears nothing.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Listener>>);

impl Progress {
    /// Calls `listener(stage, done, total)`, from any thread. A stage lasts until another is
    /// reported, and may end before `done` reaches `total`.
    pub fn new(listener: impl Fn(&str, usize, usize) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    /// Says that `done` of a stage's `total` steps are done.
    pub fn report(&self, stage: &str, done: usize, total: usize) {
        if let Some(listener) = &self.0 {
            listener(stage, done, total);
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Progress")
    }
}
