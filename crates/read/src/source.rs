//! From bytes to text.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::Fault;
use crate::formats::Format;
use crate::{Error, Problem, limits};

/// A file's name and its text.
#[derive(Debug, Clone)]
pub struct Source {
    pub(crate) name: String,
    /// Every line ends in `\n`.
    pub(crate) text: String,
    pub(crate) format: Format,
}

impl Source {
    /// Reads a file.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).map_err(|error| Fault::from(error).in_file(&name))?;
        Self::from_reader(name, file)
    }

    /// Reads a stream, which errors call `name`.
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> Result<Self, Error> {
        let name = name.into();
        let (text, format) = read_text(reader).map_err(|fault| fault.in_file(&name))?;
        Ok(Self { name, text, format })
    }
}

fn read_text<'a>(reader: impl Read + 'a) -> Result<(String, Format), Fault> {
    let mut reader = BufReader::new(reader);
    // No text starts with gzip's first byte, and a pipe may not have more than that ready.
    let gzipped = reader.fill_buf()?.first() == Some(&0x1F);
    let unpacked: Box<dyn Read + 'a> =
        if gzipped { Box::new(MultiGzDecoder::new(reader)) } else { Box::new(reader) };
    let mut decoded =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unpacked);

    let (mut bytes, mut format, mut line_start) = (Vec::new(), None, 0);
    loop {
        let start = bytes.len();
        if decoded.by_ref().take(limits::LINE).read_to_end(&mut bytes)? == 0 {
            break;
        }
        limits::check("bytes of text", bytes.len() as u64, limits::TEXT)?;
        let format = *format.get_or_insert_with(|| Format::of(&String::from_utf8_lossy(&bytes)));
        // A line within one piece is short enough, so only those across pieces are measured.
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let line_end =
            bytes[start..].iter().position(is_break).map_or(bytes.len(), |at| start + at);
        if format.has_a_row_on_each_line() {
            limits::check("bytes in a line", (line_end - line_start) as u64, limits::LINE)
                .map_err(|problem| problem.on_line(line_after(&bytes[..line_start])))?;
        }
        line_start =
            bytes[start..].iter().rposition(is_break).map_or(line_start, |at| start + at + 1);
    }
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Problem::NotText.on_line(line_after(valid))
    })?;
    if let Some(at) = text.find('\0') {
        return Err(Problem::malformed("there is a NUL byte; save the file as plain UTF-8 text")
            .on_line(line_after(&text.as_bytes()[..at])));
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok((text, format.ok_or(Problem::Empty)?))
}

/// The line on which `bytes` end, whichever way their lines do.
fn line_after(bytes: &[u8]) -> u32 {
    let count = |mark| bytes.iter().filter(|&&byte| byte == mark).count();
    (count(b'\n').max(count(b'\r')) as u32).saturating_add(1)
}
