//! The default method: intervals from the known weights around an edge.
//!
//! Each edge is described without its own weight: by its ends' weights, its triangles, its reverse,
//! the flow through its ends, cross-fitted node factors and the user's attributes. Some of these
//! are *anchors*, guesses at the weight itself. Small networks choose among the anchors and give
//! quantiles around that choice, and the shortest windows of those quantiles are calibrated.
//!
//! ```
//! use edgecp_context::CONTEXT;
//! use edgecp_graph::{Kind, Split, WeightedGraph};
//! use edgecp_method::{Alpha, Folds, Settings};
//!
//! // Each of 20 stars has one weight on all of its edges.
//! let rows = (0..600).map(|i| (format!("hub {}", i % 20), i.to_string(), Some(f64::from(i % 20))));
//! let data = WeightedGraph::from_edges(Kind::Undirected, rows)?;
//! let split = Split::paper(&data.known_edges(), 0);
//! let model = CONTEXT.fit(&Folds::new(&data, &split, Settings::default())?)?;
//! assert!(model.edge_intervals(&split.test, Alpha::default())?[0].width() <= 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjacency;
mod audit;
mod check;
mod describe;
mod description;
mod effort;
mod ensemble;
mod examples;
mod excursions;
mod fields;
mod head;
mod informed;
mod inputs;
mod learn;
mod lesson;
mod matrix;
mod model;
mod node_models;
mod nodes;
mod regression;
mod shuffle;
mod standardiser;
mod time;
mod transform;
mod trend;
mod window;

pub use audit::{Finding, audit};
pub use informed::inform;
pub use model::{CONTEXT, Context, GIVEN, UNABRIDGED};
