//! The paper's networks on candle.
//!
//! An [`EdgeNetwork`] is a GCN on the graph or on its line graph. A [`PairModel`] is what remains
//! of the paper's model once it is trained: an embedding for each node, and a decoder.
//!
//! ```
//! use edgecp_graph::{Kind, Split, WeightedGraph};
//! use edgecp_method::{Folds, Settings};
//! use edgecp_models::PairModel;
//!
//! let rows = (0..200).map(|i| (i.to_string(), (i / 2).to_string(), Some(f64::from(i % 3))));
//! let data = WeightedGraph::from_edges(Kind::Undirected, rows)?;
//! let folds = Folds::new(&data, &Split::paper(&data.known_edges(), 0), Settings::default())?;
//! let model = PairModel::train(folds.training())?;
//! let prediction = model.predict(&[[0, 1]])?[0];
//! assert!((0.0..2.0).contains(&prediction));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod edge_network;
mod inputs;
mod line;
mod node_network;
mod objective;
mod pair;
mod schedule;
mod targets;

pub use edge_network::EdgeNetwork;
pub use edgecp_train::Scale;
pub use objective::{BAND_OUTPUTS, Objective};
pub use pair::PairModel;
pub use schedule::{converging_schedule, paper_schedule};
pub use targets::{Targets, scale_for};
