//! The formats, each brought into tables.

mod delimited;
mod gml;
mod graphml;
mod header;
mod matrix_market;
mod sniff;

pub(crate) use delimited::Delimited;
use edgecp_graph::Kind;

use crate::error::Fault;
use crate::table::Table;
use crate::{ReadOptions, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Delimited,
    MatrixMarket,
    GraphMl,
    Gml,
}

impl Format {
    /// The format of a text that starts with `head`. File names are not trusted.
    pub fn of(head: &str) -> Self {
        let head = head.trim_start();
        // Some collections write the banner with one percent sign.
        let banner = head.strip_prefix('%').and_then(|rest| rest.trim_start_matches('%').get(..12));
        if banner.is_some_and(|banner| banner.eq_ignore_ascii_case("MatrixMarket")) {
            Self::MatrixMarket
        } else if ["<?xml", "<graphml", "<!"].iter().any(|start| head.starts_with(start)) {
            Self::GraphMl
        } else if gml::is_gml(head) {
            Self::Gml
        } else {
            Self::Delimited
        }
    }

    pub fn has_a_row_on_each_line(self) -> bool {
        matches!(self, Self::Delimited | Self::MatrixMarket)
    }
}

/// What a file is read for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Edges,
    Pairs,
    Nodes,
}

/// A file's tables, and what it says about them.
pub(crate) struct Document<'a> {
    pub format: String,
    pub table: Table<'a>,
    pub nodes: Option<Table<'a>>,
    pub kind: Option<Kind>,
    pub skipped_lines: usize,
}

impl<'a> Document<'a> {
    pub fn parse(
        source: &'a Source,
        purpose: Purpose,
        options: &ReadOptions,
    ) -> Result<Self, Fault> {
        let document = match source.format {
            Format::Delimited => sniff::parse(&source.text, purpose, options),
            Format::MatrixMarket => matrix_market::parse(&source.text),
            Format::GraphMl => graphml::parse(&source.text),
            Format::Gml => gml::parse(&source.text),
        }?;
        for table in document.nodes.iter().chain([&document.table]) {
            table.check_cells(source.text.len())?;
        }
        Ok(document)
    }
}

/// Tells the lines of positions in a text that only ever move forwards.
struct LineCounter<'a> {
    text: &'a str,
    position: usize,
    line: u32,
}

impl<'a> LineCounter<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, position: 0, line: 1 }
    }

    fn line_at(&mut self, position: usize) -> u32 {
        let passed = self.text.as_bytes().get(self.position..position).unwrap_or_default();
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.position += passed.len();
        self.line
    }
}
