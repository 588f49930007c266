//! The paper's baselines, each a [`Method`](edgecp_method::Method).
//!
//! [`VANILLA`] and [`CQR_ERC`] run on the graph. [`CQR`], [`CF_GNN`] and [`MC_DROPOUT`] share one
//! network, which on the paper's inputs is a GCN on the line graph.
//!
//! ```
//! use edgecp_baselines::CQR;
//! use edgecp_graph::{Kind, Split, WeightedGraph};
//! use edgecp_method::{Alpha, Folds, Settings};
//!
//! let rows = (0..200).map(|i| (i.to_string(), (i / 2).to_string(), Some(f64::from(i % 3))));
//! let data = WeightedGraph::from_edges(Kind::Undirected, rows)?;
//! let split = Split::paper(&data.known_edges(), 0);
//! let model = CQR.fit(&Folds::new(&data, &split, Settings::default())?)?;
//! assert!(model.edge_intervals(&split.test, Alpha::default())?[0].contains(1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod band_model;
mod cf_gnn;
mod cqr;
mod cqr_erc;
mod mc_dropout;
mod vanilla;

pub use cf_gnn::CF_GNN;
pub use cqr::CQR;
pub use cqr_erc::CQR_ERC;
pub use mc_dropout::MC_DROPOUT;
pub use vanilla::{VANILLA, Vanilla};
