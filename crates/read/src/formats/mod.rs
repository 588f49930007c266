//! The formats. Each turns its bytes into typed columns, and knows neither the others nor what any
//! column is for.

pub(crate) mod delimited;
pub(crate) mod gml;
pub(crate) mod graphml;
pub(crate) mod matrix_market;
#[cfg(feature = "parquet")]
mod pandas;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
mod records;
#[cfg(feature = "xlsx")]
pub(crate) mod workbook;

/// Runs a library's decoder, which may panic on a damaged file.
#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn guarded<T>(
    format: &str,
    decode: impl FnOnce() -> Result<T, crate::Problem>,
) -> Result<T, crate::Problem> {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode));
    outcome.unwrap_or_else(|_| Err(crate::Problem::malformed(format!("the {format} is damaged"))))
}
