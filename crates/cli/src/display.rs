//! Progress on standard error: a bar with an estimate on a terminal, and plain lines elsewhere.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use edgecp::Progress;
use indicatif::{ProgressBar, ProgressStyle};

use crate::note;

/// Plain lines are this far apart, so that short work prints none.
const QUIET: Duration = Duration::from_secs(2);

/// Shows progress until it is dropped.
#[derive(Debug)]
pub struct Display {
    bar: ProgressBar,
    last_line: Arc<Mutex<Instant>>,
}

impl Display {
    /// Starts with nothing to show.
    pub fn start() -> Self {
        let bar = ProgressBar::no_length();
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        bar.set_style(ProgressStyle::default_spinner());
        Self { bar, last_line: Arc::new(Mutex::new(Instant::now())) }
    }

    /// What to hand to the work.
    pub fn listener(&self) -> Progress {
        let (bar, last_line) = (self.bar.clone(), self.last_line.clone());
        Progress::new(move |stage, done, total| {
            if !bar.is_hidden() {
                return show(&bar, stage, done, total);
            }
            let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
            if last_line.elapsed() >= QUIET {
                *last_line = Instant::now();
                note(if total > 1 { format!("{stage}: {done} of {total}") } else { stage.into() });
            }
        })
    }

    /// Writes a line above the bar.
    pub fn note(&self, line: impl std::fmt::Display) {
        self.bar.suspend(|| note(line));
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn show(bar: &ProgressBar, stage: &str, done: usize, total: usize) {
    if done == 0 || bar.message() != stage {
        let template = if total > 1 {
            "{spinner} {msg} {bar:30} {percent}%, up to {eta} left"
        } else {
            "{spinner} {msg}"
        };
        bar.set_style(
            ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_spinner()),
        );
        bar.set_message(stage.to_owned());
        bar.set_length(total as u64);
        bar.reset();
    }
    bar.set_position(done as u64);
}
