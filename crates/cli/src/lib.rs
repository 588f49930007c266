//! What the `edgecp` command and `cargo xtask` share: how they show progress, and how they end.
//!
//! ```
//! use std::process::ExitCode;
//!
//! let display = edgecp_cli::Display::start();
//! display.listener().report("counting", 1, 2);
//! assert_eq!(edgecp_cli::finish(Ok(())), ExitCode::SUCCESS);
//! ```

mod advice;
mod display;

use std::io::{self, Write};
use std::process::ExitCode;

pub use display::Display;

/// Writes a line to standard error, which may be closed.
pub fn note(line: impl std::fmt::Display) {
    writeln!(io::stderr(), "{line}").ok();
}

/// Prints an error with its causes and gives status 2. A closed pipe is no error.
pub fn finish(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    note(format_args!("error: {error:#}{}", advice::after(&error)));
    ExitCode::from(2)
}
