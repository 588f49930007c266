//! The `edgecp` command.

mod commands;
mod files;
mod flags;
mod summary;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    // candle has a pool of its own, which spins while it waits and which only this variable limits.
    // SAFETY: no other thread exists yet.
    #[allow(unsafe_code)]
    unsafe {
        std::env::set_var("CANDLE_NUM_THREADS", "1");
    }
    let flags::Flags { command, threads } = flags::Flags::parse();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    edgecp_cli::finish(
        pool.map_err(Into::into).and_then(|pool| pool.install(|| commands::run(command))),
    )
}
