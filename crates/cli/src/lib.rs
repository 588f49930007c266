//! The `edgecp` command, and what `cargo xtask` shares with it: how they show progress, and how they end.
//!
//! ```
//! use std::process::ExitCode;
//!
//! let display = edgecp_cli::Display::start();
//! display.listener().report("counting", 1, 2);
//! assert_eq!(edgecp_cli::finish(Ok(())), ExitCode::SUCCESS);
//! ```

mod advice;
mod commands;
mod display;
mod files;
mod flags;
mod summary;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
pub use display::Display;
pub use files::Output;

/// Writes a line to standard error, which may be closed.
pub fn note(line: impl std::fmt::Display) {
    writeln!(io::stderr(), "{line}").ok();
}

/// Runs the command with these arguments, of which the first is its name, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let flags::Flags { command, threads } = match flags::Flags::try_parse_from(arguments) {
        Ok(flags) => flags,
        Err(usage) => {
            usage.print().ok();
            return usage.exit_code() as u8;
        }
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    status(pool.map_err(Into::into).and_then(|pool| pool.install(|| commands::run(command))))
}

/// Prints an error with its causes and gives status 2. A closed pipe is no error.
pub fn finish(outcome: anyhow::Result<()>) -> ExitCode {
    status(outcome).into()
}

fn status(outcome: anyhow::Result<()>) -> u8 {
    let Err(error) = outcome else {
        return 0;
    };
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    note(format_args!("error: {error:#}{}", advice::after(&error)));
    2
}
