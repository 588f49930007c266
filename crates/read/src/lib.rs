//! Reads edge lists as people have them.
//!
//! A [`Source`] is the text of a file in any supported format: delimited text (SNAP, KONECT, STRING
//! and Gephi exports among it), Matrix Market, GraphML or GML, gzipped or not. [`read_edges`] makes
//! a graph of it and says in a [`Summary`] what it did, and [`read_pairs`] reads questions. What is
//! ambiguous is an [`Error`] that names the file, the line and the cause.
//!
//! ```
//! use edgecp_read::{ReadOptions, Source, read_edges};
//!
//! let text = "Traffic counts\n\nTo;From;Weight\nb;a;1,5\nc;b;NA\n";
//! let source = Source::from_reader("roads.csv", text.as_bytes())?;
//! let (data, summary) = read_edges(source, None, &ReadOptions::default())?;
//! assert_eq!(summary.columns, ["From", "To", "Weight"]);
//! assert_eq!((data.weights()[0], data.blanks().len()), (1.5, 1));
//! # Ok::<(), edgecp_read::Error>(())
//! ```

mod cells;
mod columns;
mod edges;
mod error;
mod formats;
mod limits;
mod names;
mod nodes;
mod number;
mod options;
mod pairs;
mod source;
mod table;

pub use edges::{Summary, read_edges};
pub use error::{Error, Problem};
pub use options::{Decimal, ReadOptions};
pub use pairs::{Pairs, read_pairs};
pub use source::Source;
