//! Timing the command as a whole process.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use edgecp_eval::{Cell, Metrics};
use edgecp_method::{Alpha, Interval};
use wait4::Wait4;

use super::{Case, EDGES, is_blank, quality, rounded};

pub const HEAD: [&str; 8] =
    ["Graph", "Edges", "Flags", "Seconds", "µs per edge", "Peak MB", "Coverage", "Width"];

/// Builds the command, which lands beside this program.
pub fn build() -> Result<PathBuf> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--release", "--bin", "edgecp"]).current_dir(crate::in_project(""));
    ensure!(cargo.status()?.success(), "cannot build the command");
    Ok(std::env::current_exe()?.with_file_name(format!("edgecp{}", std::env::consts::EXE_SUFFIX)))
}

/// Runs a command, and prints its seconds and its peak bytes. A process's peak starts at its parent's,
/// so this is done in a small process of its own.
pub fn measure(words: &[OsString]) -> Result<()> {
    let (program, arguments) = words.split_first().context("no command was given")?;
    let start = Instant::now();
    let used = Command::new(program)
        .args(arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?
        .wait4()?;
    ensure!(used.status.success(), "{words:?} failed");
    println!("[{}, {}]", start.elapsed().as_secs_f64(), used.rusage.maxrss);
    Ok(())
}

/// The seconds and the peak bytes of the command with some arguments, in a folder.
pub fn time(binary: &Path, arguments: &[&str], folder: &Path) -> Result<[f64; 2]> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["measure", "--"]).arg(binary).args(arguments).current_dir(folder);
    let printed = command.stderr(Stdio::inherit()).output()?.stdout;
    serde_json::from_slice(&printed).context("the command failed")
}

pub fn row(binary: &Path, case: &Case, flags: &[&str]) -> Result<Vec<Cell>> {
    let kind_flag = case.kind_flag();
    let mut arguments = vec!["predict", EDGES, "--output", "answers.csv"];
    arguments.extend(kind_flag.as_deref().iter().chain(flags));
    let [seconds, bytes] = time(binary, &arguments, &case.file.with_file_name(""))?;

    let output = case.file.with_file_name("answers.csv");
    let intervals: Result<Vec<Interval>, _> =
        csv::Reader::from_path(&output)?.into_deserialize().collect();
    let intervals = intervals.context("cannot read the answers")?;
    let metrics = Metrics::new(&intervals, &case.graph.truth(is_blank), Alpha::default());
    let mut row = case.labels();
    row.push(flags.join(" ").into());
    row.extend([seconds, 1e6 * seconds / case.graph.rows.len() as f64, bytes / 1e6].map(rounded));
    row.extend(quality(&metrics));
    Ok(row)
}
