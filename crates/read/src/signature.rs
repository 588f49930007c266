//! Tells a file's format from its first bytes. File names are not trusted.

use crate::Problem;
use crate::formats::gml;

const UNPACK: &str = "unpack it first, or pack it with gzip";
const EXPORT: &str = "export it as CSV or Parquet";

/// Formats that are refused by name: where their signature stands, what it is, and what to do.
const REFUSED: [(usize, &[u8], &str, &str); 11] = [
    (4, b"1AY&SY", "packed with bzip2", UNPACK),
    (0, b"\xFD7zXZ\0", "packed with xz", UNPACK),
    (0, b"\x28\xB5\x2F\xFD", "packed with zstd", UNPACK),
    (0, b"7z\xBC\xAF", "a 7z archive", UNPACK),
    (257, b"ustar", "a tar archive", "take the file out of it first"),
    (0, b"\xD0\xCF\x11\xE0", "an .xls or a locked workbook", "save it as a plain .xlsx"),
    (0, b"ARROW1\0", "an Arrow or Feather file", EXPORT),
    (0, b"\x93NUMPY", "a NumPy array", EXPORT),
    (0, b"\x89HDF", "an HDF5 file", EXPORT),
    (0, b"SQLite format 3\0", "an SQLite database", EXPORT),
    (0, b"%PDF-", "a PDF document", EXPORT),
];

/// A format that is not text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
    Parquet,
    /// A zip archive, which may be a workbook.
    Zip,
}

/// A format of text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Delimited,
    MatrixMarket,
    GraphMl,
    Gml,
}

impl Binary {
    /// The format of a file that starts with `head`, unless it is text.
    pub fn of(head: &[u8]) -> Result<Option<Self>, Problem> {
        if head.starts_with(b"EDGECP\r\n") {
            return Err(Problem::SavedModel);
        }
        for (offset, signature, format, advice) in REFUSED {
            if head.get(offset..).is_some_and(|rest| rest.starts_with(signature)) {
                return Err(Problem::Unsupported { format, advice });
            }
        }
        // PAR1 is also the name of a protein, but text has no control characters.
        let is_parquet = head.starts_with(b"PAR1") && head.iter().any(|&byte| byte < b'\t');
        let is_zip = head.starts_with(b"PK\x03\x04");
        Ok(is_parquet.then_some(Self::Parquet).or(is_zip.then_some(Self::Zip)))
    }
}

impl Syntax {
    /// The format of a text that starts with `head`.
    pub fn of(head: &str) -> Result<Self, Problem> {
        let head = head.trim_start();
        // Some collections write the banner with one percent sign.
        let banner = head.strip_prefix('%').map(|rest| rest.trim_start_matches('%'));
        let first_row = head.lines().find(|line| !line.starts_with('%')).unwrap_or_default();
        if banner.is_some_and(|banner| starts_with_word(banner, "MatrixMarket")) {
            Ok(Self::MatrixMarket)
        } else if ["<?xml", "<graphml", "<!"].iter().any(|start| head.starts_with(start)) {
            Ok(Self::GraphMl)
        } else if gml::is_gml(head) {
            Ok(Self::Gml)
        } else if ["*Vertices", "*Network"].iter().any(|word| starts_with_word(first_row, word)) {
            let advice = "export it as an edge list, GraphML or GML";
            Err(Problem::Unsupported { format: "a Pajek network", advice })
        } else {
            Ok(Self::Delimited)
        }
    }

    pub fn has_a_row_on_each_line(self) -> bool {
        matches!(self, Self::Delimited | Self::MatrixMarket)
    }
}

fn starts_with_word(text: &str, word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}
