//! `cargo xtask`: reproduces the paper, fetches its datasets and times the product.

mod bench;
mod cache;
mod datasets;
mod docs;
mod exhibits;
mod fetch;
mod paper;
mod reproduce;
mod results;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

/// The project's own tasks.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask", max_term_width = 100)]
enum Task {
    /// Run the paper's evaluation, and show the results beside the paper's
    Reproduce(reproduce::Flags),
    /// Download the two datasets that are not bundled
    Fetch(fetch::Flags),
    /// Write docs/results.md and the pictures in docs/figures
    Docs(docs::Flags),
    /// Time the command and the library on generated graphs, for docs/performance.md
    Bench(bench::Flags),
    #[command(hide = true)]
    Measure { command: Vec<std::ffi::OsString> },
}

/// A path within the checkout.
fn in_project(path: &str) -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask).join(path)
}

fn main() -> ExitCode {
    edgecp_cli::finish(match Task::parse() {
        Task::Reproduce(flags) => reproduce::run(&flags),
        Task::Fetch(flags) => fetch::run(&flags),
        Task::Docs(flags) => docs::run(&flags),
        Task::Bench(flags) => bench::run(&flags),
        Task::Measure { command } => bench::measure(&command),
    })
}
