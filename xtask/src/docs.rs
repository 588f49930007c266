//! Writes the pages and pictures that come from measurements.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use edgecp::{Hiding, Options};
use edgecp_eval::Block;
use edgecp_store::Destination;

use crate::{exhibits, in_project, reproduce};

const MACHINE: &str = "Measured on ";

#[derive(Debug, clap::Args)]
pub struct Flags {
    /// Write nothing, and fail if the files differ from what is measured
    #[arg(long)]
    check: bool,
    /// The folder with BZR_MD.zip and HS-PI.tsv [default: datasets/downloads]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Where finished runs are kept, as by `reproduce`
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
}

pub fn run(flags: &Flags) -> Result<()> {
    let mut defaults = reproduce::Flags::parse_from([""]);
    (defaults.out, defaults.data_dir) = (flags.out.clone(), flags.data_dir.clone());
    let mut report = exhibits::report(&reproduce::measure(&defaults)?);
    let origin = "`cargo xtask docs` writes this page from the runs of `cargo xtask reproduce`. \
                  [methods.md](methods.md) defines each method and each departure from the paper.";
    report.blocks.splice(
        1..1,
        [Block::Text(origin.into()), Block::Text(format!("{MACHINE}{}.", machine()))],
    );
    let (page, mut files) = report.to_markdown("figures/seeds");
    files
        .extend([("results.md".into(), page), ("figures/intervals.svg".into(), readme_picture()?)]);

    fs::create_dir_all(in_project("docs/figures"))?;
    for (name, content) in files {
        let path = in_project("docs").join(&name);
        if flags.check {
            let lines = |text: &str| {
                text.lines().filter(|line| !line.starts_with(MACHINE)).collect::<String>()
            };
            ensure!(
                lines(&fs::read_to_string(&path)?) == lines(&content),
                "docs/{name} is out of date"
            );
        } else {
            Destination::replace(&path, content)?;
        }
    }
    Ok(())
}

/// The picture that `edgecp evaluate --report` draws for cond-mat.
fn readme_picture() -> Result<String> {
    let data = edgecp::read(in_project("datasets/cond-mat.csv.gz"))?;
    let evaluation = edgecp::evaluate(&data, &["context"], Hiding::Random, &Options::default())?;
    let outcome = evaluation.methods.first().context("no method was evaluated")?;
    Ok(outcome.picture("cond-mat: 90% intervals and true weights").svg().into())
}

/// The processor and the number of threads.
pub fn machine() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let name = model.map_or(std::env::consts::ARCH, |(_, name)| name.trim());
    let avx512 = if info.contains("avx512f") { ", AVX-512" } else { "" };
    format!("{} cores ({name}{avx512})", rayon::current_num_threads())
}
