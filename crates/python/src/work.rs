//! Running the library on its own threads, while Python's thread shows progress and listens for Ctrl-C.

use std::cell::RefCell;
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

thread_local! {
    /// The pool that a thread of Python's last used, by its process and its size. No call then waits for another's.
    /// A forked process has none of its parent's threads, and so rayon's global pool must never start: all parallel
    /// work goes through [`Runner::run`].
    static POOL: RefCell<Option<((u32, usize), ThreadPool)>> = const { RefCell::new(None) };
}

/// How one call is run.
#[derive(FromPyObject)]
pub struct Runner<'py> {
    threads: Option<Bound<'py, PyAny>>,
    /// What is called with a stage, and its steps that are done and in all.
    listener: Option<Bound<'py, PyAny>>,
}

/// A stage, and its steps that are done and in all.
type Stage = Arc<Mutex<(String, usize, usize)>>;

impl Runner<'_> {
    /// Does some work without the interpreter's lock. The work must report to the progress that it is given.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Progress) -> anyhow::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (cancel, stage) = (Cancel::default(), Stage::default());
        let progress = recording_to(stage.clone()).with_cancel(cancel.clone());
        let (sender, mut receiver) = channel();
        self.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(progress))))))?;
        let mut wait = |time| {
            let receiver = &mut receiver;
            py.detach(move || receiver.recv_timeout(time))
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
            if let Err(interruption) = py.check_signals().and_then(|()| self.tell(&stage)) {
                cancel.cancel();
                wait(GRACE).ok();
                return Err(interruption);
            }
        }
    }

    fn tell(&self, stage: &Stage) -> PyResult<()> {
        let stage = stage.lock().unwrap_or_else(PoisonError::into_inner).clone();
        self.listener.as_ref().map_or(Ok(()), |listener| listener.call1(stage).map(drop))
    }

    /// Zero stands for one for each core.
    fn thread_count(&self) -> PyResult<usize> {
        let Some(given) = &self.threads else {
            return Ok(0);
        };
        let count = given.extract().ok().filter(|count| (1..=MOST_THREADS).contains(count));
        count.ok_or_else(|| {
            Error::new_err(format!("threads must be from 1 to {MOST_THREADS}, but it is {given}"))
        })
    }

    fn spawn(&self, work: impl FnOnce() + Send + 'static) -> PyResult<()> {
        let (process, threads) = (std::process::id(), self.thread_count()?);
        let pool = match POOL.take() {
            Some((key, pool)) if key == (process, threads) => pool,
            other => {
                // Ending a parent's pool would wait for locks that no thread here will release.
                std::mem::forget(other.filter(|((owner, _), _)| *owner != process));
                ThreadPoolBuilder::new().num_threads(threads).build().map_err(exception)?
            }
        };
        pool.spawn(work);
        POOL.set(Some(((process, threads), pool)));
        Ok(())
    }
}

fn recording_to(latest: Stage) -> Progress {
    Progress::new(move |stage: &str, done, total| {
        *latest.lock().unwrap_or_else(PoisonError::into_inner) = (stage.into(), done, total);
    })
}
