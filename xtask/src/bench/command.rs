//! Timing the command as a whole process.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use edgecp_eval::{Cell, Metrics};
use edgecp_method::{Alpha, Interval};
use wait4::Wait4;

use super::{Case, is_blank, quality, rounded};

pub const HEAD: [&str; 8] = [
    "Graph",
    "Edges",
    "Flags",
    "Seconds",
    "µs per edge",
    "Peak MB",
    "Coverage",
    "Width",
];

/// Builds the command, which lands beside this program.
pub fn build() -> Result<PathBuf> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo
        .args(["build", "--release", "--bin", "edgecp"])
        .current_dir(crate::in_project(""));
    ensure!(cargo.status()?.success(), "cannot build the command");
    Ok(std::env::current_exe()?.with_file_name(format!("edgecp{}", std::env::consts::EXE_SUFFIX)))
}

pub fn row(binary: &Path, case: &Case, flags: &[&str]) -> Result<Vec<Cell>> {
    let output = case.file.with_file_name("answers.csv");
    let mut command = Command::new(binary);
    command
        .arg("predict")
        .arg(&case.file)
        .arg("--output")
        .arg(&output)
        .args(case.kind_flag())
        .args(flags);
    let start = Instant::now();
    let used = command.stderr(Stdio::null()).spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(used.status.success(), "{command:?} failed");

    let intervals: Result<Vec<Interval>, _> = csv::Reader::from_path(&output)?
        .into_deserialize()
        .collect();
    let intervals = intervals.context("cannot read the answers")?;
    let metrics = Metrics::new(&intervals, &case.graph.truth(is_blank), Alpha::default());
    let mut row = case.labels();
    row.push(flags.join(" ").into());
    row.extend(
        [
            seconds,
            1e6 * seconds / case.graph.rows.len() as f64,
            used.rusage.maxrss as f64 / 1e6,
        ]
        .map(rounded),
    );
    row.extend(quality(&metrics));
    Ok(row)
}
