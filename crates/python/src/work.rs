//! Running the library on its own threads, while Python's thread shows progress and listens for Ctrl-C.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use edgecp::{Cancel, Progress};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::{Error, exception};

/// Python looks for signals this often.
const HEARTBEAT: Duration = Duration::from_millis(50);
/// After Ctrl-C it waits this long for the work to end. Reading cannot be stopped, and is left to run out.
const GRACE: Duration = Duration::from_millis(500);
/// As many as the command takes.
const MOST_THREADS: usize = 1024;

/// The pools by process and by size. A forked process has none of its parent's threads, and so needs its own.
/// For that reason rayon's global pool must never start: all parallel work goes through [`Watch::run`].
static POOLS: Mutex<BTreeMap<(u32, usize), &'static ThreadPool>> = Mutex::new(BTreeMap::new());

/// How one call is run.
#[derive(FromPyObject)]
pub struct Runner<'py> {
    threads: Option<usize>,
    /// What is called with a stage, and its steps that are done and in all.
    listener: Option<Bound<'py, PyAny>>,
}

/// What some work is watched and stopped through. A model keeps one for all of its calls.
#[derive(Clone, Default)]
pub struct Watch {
    cancel: Cancel,
    latest: Arc<Mutex<(String, usize, usize)>>,
}

impl Watch {
    pub fn progress(&self) -> Progress {
        let latest = self.latest.clone();
        let listener = move |stage: &str, done, total| {
            *latest.lock().unwrap_or_else(PoisonError::into_inner) = (stage.into(), done, total);
        };
        Progress::new(listener).with_cancel(self.cancel.clone())
    }

    /// Does some work without the interpreter's lock.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        runner: &Runner,
        work: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        self.cancel.withdraw();
        let (sender, mut receiver) = channel();
        pool(runner.threads)?
            .spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(work)))));
        let mut wait = |time| {
            py.detach({
                let receiver = &mut receiver;
                move || receiver.recv_timeout(time)
            })
        };
        loop {
            match wait(HEARTBEAT) {
                Ok(Ok(outcome)) => return outcome.map_err(exception),
                Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err(
                        "edgecp failed inside; please report this with the input",
                    ));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(interruption) = py.check_signals().and_then(|()| self.tell(runner)) {
                self.cancel.cancel();
                wait(GRACE).ok();
                return Err(interruption);
            }
        }
    }

    fn tell(&self, runner: &Runner) -> PyResult<()> {
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
        runner.listener.as_ref().map_or(Ok(()), |listener| listener.call1(latest).map(drop))
    }
}

fn pool(threads: Option<usize>) -> PyResult<&'static ThreadPool> {
    if let Some(count) = threads.filter(|count| !(1..=MOST_THREADS).contains(count)) {
        return Err(Error::new_err(format!(
            "threads must be from 1 to {MOST_THREADS}, but it is {count}"
        )));
    }
    let key = (std::process::id(), threads.unwrap_or(0));
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(pool) = pools.get(&key) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().num_threads(key.1).build().map_err(exception)?;
    Ok(pools.entry(key).or_insert(Box::leak(Box::new(pool))))
}
