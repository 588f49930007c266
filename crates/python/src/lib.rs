//! The native half of the Python package, `edgecp._native`.
//!
//! It moves columns and settings in and out, and keeps Python responsive while the library works. The package's own
//! sources turn its users' objects into columns and back, and `_native.pyi` says what is here.

mod errors;
mod graph;
mod keywords;
mod latent;
mod model;
mod tables;
mod work;

use pyo3::prelude::*;

/// The same as the command's, for its huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::errors::Error;
    #[pymodule_export]
    use crate::graph::{Graph, check_output};
    #[pymodule_export]
    use crate::latent::{Wrapped, bounds};
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::tables::Table;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `edgecp` command, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| edgecp_cli::run(arguments))
    }
}
