//! A table as Parquet.

use edgecp_table::Table;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;

/// Rows that are converted at once, so that no array of text outgrows Arrow's 2 GiB.
const BATCH: usize = 1 << 16;

pub(super) fn encode(table: &Table) -> Result<Vec<u8>> {
    // Snappy is what every reader of Parquet has.
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let schema = table.select(&[]).to_arrow()?.schema();
    let mut writer = ArrowWriter::try_new(Vec::new(), schema, Some(properties))?;
    for start in (0..table.row_count()).step_by(BATCH) {
        let rows: Vec<_> = (start..table.row_count().min(start + BATCH)).collect();
        writer.write(&table.select(&rows).to_arrow()?)?;
    }
    writer.into_inner()
}
