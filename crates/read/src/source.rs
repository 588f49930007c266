//! What there is to read: a file's text or bytes, or a table in memory.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use edgecp_table::Table;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::Fault;
use crate::signature::{Binary, Syntax};
use crate::{Error, Problem, limits};

/// Enough bytes for any signature, and for an XML declaration.
const HEAD: u64 = 512;
/// The bytes that are read between two checks of the limits. It is below the longest line.
const PIECE: u64 = 1 << 20;

/// A file's content or a table, with the name by which errors call it.
#[derive(Debug, Clone)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) content: Content,
    /// The file's Unix permissions.
    pub(crate) permissions: Option<u32>,
}

#[derive(Debug, Clone)]
pub(crate) enum Content {
    /// Every line ends in `\n`.
    Text(Syntax, String),
    Bytes(Binary, Arc<[u8]>),
    Table(Arc<Table>),
    /// A table of a square matrix's entries.
    Entries(Arc<Table>),
}

impl Source {
    /// Reads a file.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).map_err(|error| Fault::from(error).in_file(&name))?;
        Self::from_file(name, &file)
    }

    /// Reads an open file, which errors call `name`.
    pub fn from_file(name: impl Into<String>, file: &File) -> Result<Self, Error> {
        let name = name.into();
        let size = file.metadata().map_or(0, |metadata| metadata.len().min(limits::BYTES));
        limits::check_memory(0, 2 * size).map_err(|problem| Fault::from(problem).in_file(&name))?;
        Ok(Self { permissions: file_permissions(file), ..Self::from_reader(name, file)? })
    }

    /// Reads a stream, which errors call `name`.
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> Result<Self, Error> {
        let name = name.into();
        let content = read_content(reader).map_err(|fault| fault.in_file(&name))?;
        Ok(Self { name, content, permissions: None })
    }

    /// Takes a table in memory, which errors call `name`.
    pub fn from_table(name: impl Into<String>, table: Table) -> Self {
        Self { name: name.into(), content: Content::Table(table.into()), permissions: None }
    }

    /// Takes a table that lists the entries of a square matrix. Its graph is directed, unless every entry has a
    /// mirror image with the same weight.
    pub fn from_square_entries(name: impl Into<String>, table: Table) -> Self {
        Self { name: name.into(), content: Content::Entries(table.into()), permissions: None }
    }

    /// The Unix permissions of the file, if it is one.
    pub fn permissions(&self) -> Option<u32> {
        self.permissions
    }
}

/// The Unix permissions of a regular file. A pipe's say nothing about its content.
pub fn file_permissions(file: &File) -> Option<u32> {
    let metadata = file.metadata().ok().filter(Metadata::is_file);
    #[cfg(unix)]
    return metadata.as_ref().map(std::os::unix::fs::MetadataExt::mode);
    #[cfg(not(unix))]
    return metadata.and(None);
}

fn read_content<'a>(reader: impl Read + 'a) -> Result<Content, Fault> {
    let mut reader = BufReader::new(reader);
    // No text starts with gzip's first byte, and a pipe may not have more than that ready.
    let gzipped = reader.fill_buf()?.first() == Some(&0x1F);
    let mut unpacked: Box<dyn Read + 'a> =
        if gzipped { Box::new(MultiGzDecoder::new(reader)) } else { Box::new(reader) };
    let mut head = Vec::new();
    unpacked.by_ref().take(HEAD).read_to_end(&mut head)?;
    let whole = io::Cursor::new(&head).chain(unpacked);

    let Some(binary) = Binary::of(&head)? else {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(declared_encoding(&head)).bom_override(true);
        return read_text(decoder.utf8_passthru(true).strip_bom(true).build(whole));
    };
    let mut bytes = Vec::new();
    whole.take(limits::BYTES + 1).read_to_end(&mut bytes)?;
    limits::check("bytes", bytes.len() as u64, limits::BYTES)?;
    Ok(Content::Bytes(binary, bytes.into()))
}

/// The encoding that an XML declaration names, unless it is UTF-8.
fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let mut reader = quick_xml::Reader::from_reader(head);
    let Ok(quick_xml::events::Event::Decl(declaration)) = reader.read_event() else {
        return None;
    };
    let named = Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())?;
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    Some(named.output_encoding()).filter(|&encoding| encoding != encoding_rs::UTF_8)
}

fn read_text(mut decoded: impl Read) -> Result<Content, Fault> {
    let mut bytes = Vec::new();
    if decoded.by_ref().take(PIECE).read_to_end(&mut bytes)? == 0 {
        return Err(Problem::Empty.into());
    }
    let syntax = Syntax::of(&String::from_utf8_lossy(&bytes))?;
    let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let mut piece_start = 0;
    let mut line_start = 0;
    while piece_start < bytes.len() {
        limits::check("bytes of text", bytes.len() as u64, limits::BYTES)?;
        // A line within one piece is short enough, so only those across pieces are measured.
        let piece = &bytes[piece_start..];
        let line_end = piece_start + piece.iter().position(is_break).unwrap_or(piece.len());
        if syntax.has_a_row_on_each_line() {
            limits::check("bytes in a line", (line_end - line_start) as u64, limits::LINE)
                .map_err(|problem| problem.on_line(line_after(&bytes[..line_start])))?;
        }
        if let Some(last_break) = piece.iter().rposition(is_break) {
            line_start = piece_start + last_break + 1;
        }
        piece_start = bytes.len();
        decoded.by_ref().take(PIECE).read_to_end(&mut bytes)?;
    }
    Ok(Content::Text(syntax, into_lines(bytes)?))
}

/// The text, with `\n` at the end of every line.
fn into_lines(bytes: Vec<u8>) -> Result<String, Fault> {
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Problem::NotText.on_line(line_after(valid))
    })?;
    if let Some(at) = text.find('\0') {
        let problem = Problem::malformed("there is a NUL byte; save the file as plain UTF-8 text");
        return Err(problem.on_line(line_after(&text.as_bytes()[..at])));
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

/// The line on which `bytes` end, whichever way their lines do.
fn line_after(bytes: &[u8]) -> u32 {
    let count = |mark| bytes.iter().filter(|&&byte| byte == mark).count();
    (count(b'\n').max(count(b'\r')) as u32).saturating_add(1)
}
