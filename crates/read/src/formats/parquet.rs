//! Parquet. A column of a type that no table holds, such as lists, has only gaps.

use std::sync::Arc;

use bytes::Bytes;
use edgecp_table::{Column, Places, Values};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};
use parquet::basic::Compression;
use rayon::prelude::*;

use super::{guarded, pandas};
use crate::document::{Document, Naming, Rows};
use crate::error::excerpt;
use crate::{Problem, limits};

/// Rows that are decoded at once: few enough to be converted while they are in the cache.
const BATCH: usize = 1 << 16;

/// `counts_label_rows` says whether the numbers of a pandas frame's rows are wanted as a column.
pub(crate) fn parse(bytes: &Arc<[u8]>, counts_label_rows: bool) -> Result<Document, Problem> {
    let bytes = Bytes::from_owner(bytes.clone());
    let columns = guarded("Parquet file", || {
        let metadata = ArrowReaderMetadata::load(&bytes, Default::default()).map_err(damaged)?;
        check(&metadata)?;
        let columns = (0..metadata.schema().fields().len()).into_par_iter();
        let columns = columns.map(|column| read_column(&bytes, &metadata, column));
        let mut columns = columns.collect::<Result<_, _>>()?;
        if let Some(frame) = metadata.schema().metadata().get("pandas") {
            pandas::put_index_first(&mut columns, frame, counts_label_rows);
        }
        Ok(columns)
    })?;
    let mut document =
        Document::new("Parquet", Rows::new(columns, Places::InOrder, Naming::Header)?);
    document.declared.points_are_decimal = true;
    Ok(document)
}

fn damaged(error: impl ToString) -> Problem {
    Problem::Malformed(format!("the Parquet file is damaged: {}", excerpt(&error.to_string())))
}

fn check(metadata: &ArrowReaderMetadata) -> Result<(), Problem> {
    let groups = metadata.metadata().row_groups();
    let width = metadata.schema().fields().len();
    limits::check_columns(width)?;
    let rows = groups.iter().map(|group| group.num_rows() as u64).fold(0, u64::saturating_add);
    let cells = rows.saturating_mul(width as u64);
    limits::check("cells", cells, limits::DECLARED)?;
    limits::check_memory(rows, cells * size_of::<f64>() as u64)?;
    let mut codecs = groups.iter().flat_map(|group| group.columns()).map(|part| part.compression());
    if codecs.any(|codec| matches!(codec, Compression::BROTLI(_) | Compression::LZO)) {
        let advice = "write it with Snappy, zstd, gzip or LZ4";
        return Err(Problem::Unsupported { format: "Parquet packed with Brotli or LZO", advice });
    }
    Ok(())
}

fn read_column(
    bytes: &Bytes,
    metadata: &ArrowReaderMetadata,
    column: usize,
) -> Result<Column, Problem> {
    let reader =
        ParquetRecordBatchReaderBuilder::new_with_metadata(bytes.clone(), metadata.clone())
            .with_projection(ProjectionMask::roots(metadata.parquet_schema(), [column]))
            .with_batch_size(BATCH)
            .build()
            .map_err(damaged)?;
    let mut parts = Vec::new();
    for batch in reader {
        let batch = batch.map_err(damaged)?;
        let gaps = || Values::Numbers(vec![f64::NAN; batch.num_rows()]);
        parts.push(Values::from_arrow(batch.column(0)).unwrap_or_else(gaps));
    }
    Ok(Column::new(metadata.schema().field(column).name().trim(), Values::concat(parts)))
}
