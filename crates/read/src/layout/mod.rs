//! Finds the table in a source.
//!
//! Most formats say where their table is. Delimited text and sheets do not: their titles, header and
//! first row are told apart here, by the usual names of columns and by what the lines look like.

mod conventions;
mod header;
mod matrix;
mod sample;
#[cfg(feature = "xlsx")]
mod sheet;
mod start;
mod text;

use std::sync::Arc;

use edgecp_table::Places;

use crate::document::{Document, Naming, Rows};
use crate::error::Fault;
use crate::formats::{gml, graphml, matrix_market};
use crate::roles::Purpose;
use crate::signature::{Binary, Syntax};
use crate::source::Content;
use crate::{Problem, ReadOptions, Source, limits};

/// A source's tables.
pub(crate) fn parse(
    source: &Source,
    purpose: Purpose,
    options: &ReadOptions,
) -> Result<Document, Fault> {
    if let Content::Text(Syntax::Delimited | Syntax::MatrixMarket, text) = &source.content {
        limits::check_memory(text.matches('\n').count() as u64, text.len() as u64)?;
    }
    let mut document = match &source.content {
        Content::Text(Syntax::Delimited, text) => text::parse(text, purpose, options)?,
        Content::Text(Syntax::MatrixMarket, text) => matrix_market::parse(text)?,
        Content::Text(Syntax::GraphMl, text) => graphml::parse(text)?,
        Content::Text(Syntax::Gml, text) => gml::parse(text)?,
        Content::Bytes(format, bytes) => parse_bytes(*format, bytes, purpose, options)?,
        Content::Table(table) | Content::Entries(table) => {
            limits::check_columns(table.columns().len())?;
            let rows =
                Rows { table: table.clone(), places: Places::InOrder, naming: Naming::Header };
            let mut document = Document::new("a table", rows);
            document.declared.points_are_decimal = true;
            document.declared.is_square = matches!(source.content, Content::Entries(_));
            document
        }
    };
    if options.matrix && purpose == Purpose::Edges && document.rows.naming == Naming::IdsFirst {
        let why = format!("{} lists its entries, and is not read as a matrix", document.format);
        return Err(Problem::Malformed(why).into());
    }
    if purpose != Purpose::Nodes {
        conventions::split_cytoscape_names(&mut document.rows)?;
    }
    Ok(document)
}

#[cfg_attr(not(any(feature = "parquet", feature = "xlsx")), expect(unused_variables))]
fn parse_bytes(
    format: Binary,
    bytes: &Arc<[u8]>,
    purpose: Purpose,
    options: &ReadOptions,
) -> Result<Document, Fault> {
    let (format, advice) = match format {
        #[cfg(feature = "parquet")]
        Binary::Parquet => {
            let labels_rows =
                purpose == Purpose::Nodes || (purpose == Purpose::Edges && options.matrix);
            return Ok(crate::formats::parquet::parse(bytes, labels_rows)?);
        }
        #[cfg(not(feature = "parquet"))]
        Binary::Parquet => ("Parquet", "this build lacks the feature `parquet`"),
        #[cfg(feature = "xlsx")]
        Binary::Zip if crate::formats::workbook::is_workbook(bytes) => {
            return sheet::parse(bytes, purpose, options);
        }
        #[cfg(feature = "xlsx")]
        Binary::Zip => ("a zip archive, and no .xlsx workbook", "take the file out of it first"),
        #[cfg(not(feature = "xlsx"))]
        Binary::Zip => ("a zip archive or a workbook", "this build lacks the feature `xlsx`"),
    };
    Err(Problem::Unsupported { format, advice }.into())
}
