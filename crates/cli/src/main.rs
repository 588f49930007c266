//! The `edgecp` command.

mod commands;
mod files;
mod flags;
mod summary;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let flags::Flags { command, threads } = flags::Flags::parse();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    edgecp_cli::finish(
        pool.map_err(Into::into).and_then(|pool| pool.install(|| commands::run(command))),
    )
}
