//! Reads graphs as people have them.
//!
//! A [`Source`] is a file in any supported format, or a table in memory. Each becomes one typed
//! table, whose columns are then given their roles: source, target, weight and attributes.
//! [`read_edges`] makes a graph of it and says in a [`Summary`] what it did, and [`read_pairs`] reads
//! questions. What is ambiguous is an [`Error`] that names the file, the line and the cause, with a
//! [`Remedy`] where a setting can settle it.
//!
//! Parquet and workbooks need the features `parquet` and `xlsx`.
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

mod direction;
mod document;
mod edges;
mod error;
mod formats;
mod layout;
mod limits;
mod memory;
mod nodes;
mod options;
mod pairs;
mod remedy;
mod roles;
mod signature;
mod source;
mod values;

pub use document::AskedRows;
pub use edges::{Summary, read_edges, read_edges_and_rows};
pub use error::{Error, Problem};
pub use memory::OutOfMemory;
pub use nodes::{NodeTable, read_nodes};
pub use options::{DateOrder, Decimal, ReadOptions};
pub use pairs::{Pairs, read_measurements, read_pairs, read_pairs_and_rows};
pub use remedy::Remedy;
pub use source::{Source, file_permissions};
pub use values::ids::find_node;
