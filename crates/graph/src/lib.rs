//! Graphs with text ids and weights that may be unknown.
//!
//! An [`EdgeList`] of columns, or a [`GraphBuilder`] that collects one row by row, becomes a
//! [`WeightedGraph`]: a [`Graph`], which holds everything but the weights, and the weights beside
//! it. Code that is handed only the [`Graph`] cannot see one. Nodes and edges are numbered by
//! their ids, whatever the order of the rows.
//! A graph over time has a [`Timeline`], and a weight for each *observation*: an edge at one time. In any
//! other graph the observations are the edges. Folds, blanks and questions hold observations' numbers.
//! A [`Split`] deals the edges into folds, and [`Questions`] are the pairs to answer.
//!
//! ```
//! use edgecp_graph::{Kind, WeightedGraph};
//!
//! let rows = [("ann", "bo", Some(2.0)), ("cy", "bo", None), ("bo", "ann", Some(2.0))];
//! let data = WeightedGraph::from_edges(Kind::Undirected, rows)?;
//! assert_eq!(data.graph().ends(), [[0, 1], [1, 2]]);
//! assert_eq!(data.known_edges(), [0]);
//! # Ok::<(), edgecp_graph::Error>(())
//! ```

mod attribute;
mod buckets;
mod builder;
mod convert;
mod edge_list;
mod error;
mod graph;
mod hiding;
mod line;
mod neighbours;
mod questions;
mod repeats;
mod scope;
mod seed;
mod split;
mod time;
mod weighted;

pub use attribute::{Attribute, AttributeType};
pub use buckets::Buckets;
pub use builder::GraphBuilder;
pub use edge_list::EdgeList;
pub use error::{Error, Listing};
pub use graph::{Graph, Kind, Side};
pub use hiding::{Hiding, regions};
pub use line::{LineOperator, line_graph};
pub use neighbours::{Link, Neighbours};
pub use petgraph;
pub use questions::{Question, Questions};
pub use repeats::Repeats;
pub use scope::Scope;
pub use seed::{Generator, generator};
pub use split::Split;
pub use time::{Clock, Time, Timeline};
pub use weighted::{Blank, Provenance, WeightedGraph};
