//! Answers as a table, and tables as files.

mod csv;
mod joined;
#[cfg(feature = "parquet")]
mod parquet;
mod table;

use std::io::{self, Write};
use std::path::Path;

use edgecp_table::Table;
use flate2::Compression;
use flate2::write::GzEncoder;
pub use table::{hidden_rows, table_with_rows};

use crate::{Answer, Error};

/// Endings that promise a format in which nothing is written.
const UNWRITTEN: [&str; 11] =
    ["xlsx", "xls", "ods", "feather", "tar", "zip", "bz2", "xz", "zst", "parquet", "pq"];

/// A format in which a table can be written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Comma-separated text. A text that a spreadsheet would run as a formula gets a `'` before it.
    #[default]
    Csv,
    /// The same, packed with gzip.
    GzippedCsv,
    /// Parquet.
    #[cfg(feature = "parquet")]
    Parquet,
}

impl Format {
    /// The format that a file's name asks for: `.parquet`, `.gz`, or else CSV.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, Error> {
        let ending_of =
            |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let ending = ending_of(path.as_ref());
        let inner = ending_of(&path.as_ref().with_extension(""));
        match ending.as_str() {
            "gz" if UNWRITTEN.contains(&inner.as_str()) => {
                Err(Error::UnwrittenFormat(inner + ".gz"))
            }
            "gz" => Ok(Self::GzippedCsv),
            #[cfg(feature = "parquet")]
            "parquet" | "pq" => Ok(Self::Parquet),
            other if UNWRITTEN.contains(&other) => Err(Error::UnwrittenFormat(ending)),
            _ => Ok(Self::Csv),
        }
    }

    /// Writes a table.
    pub fn write(self, table: &Table, mut out: impl Write) -> io::Result<()> {
        match self {
            Self::Csv => csv::write(table, &mut out)?,
            Self::GzippedCsv => {
                // The fastest setting packs numbers nearly as well as the usual one.
                let mut packer = GzEncoder::new(&mut out, Compression::fast());
                csv::write(table, &mut packer)?;
                packer.finish()?;
            }
            #[cfg(feature = "parquet")]
            Self::Parquet => out.write_all(&parquet::encode(table).map_err(io::Error::other)?)?,
        }
        out.flush()
    }
}

/// Writes answers in [`Format::Csv`], with the columns of [`Model::table`](crate::Model::table).
pub fn write_csv(answers: &[Answer], out: impl Write) -> io::Result<()> {
    Format::Csv.write(&table::of_answers(answers, None, Vec::new()), out)
}
