//! The interface that every method shares.
//!
//! [`Folds`] are cut from a graph and a split. A [`Method`] trains on their [`Training`] view,
//! which holds no calibration or test weight, and returns a [`Forecaster`]. That gives ladders,
//! not intervals: only the [`Calibrated`] model that [`Method::fit`] makes of it has those.
//!
//! ```
//! use edgecp_graph::{Kind, Split, WeightedGraph};
//! use edgecp_method::{Folds, NO_MODEL, Settings};
//!
//! let rows = (0..500).map(|i| (i.to_string(), (i + 1).to_string(), Some(f64::from(i % 7))));
//! let data = WeightedGraph::from_edges(Kind::Undirected, rows)?;
//! let split = Split::paper(&data.known_edges(), 0);
//! let settings = Settings::default();
//! let model = NO_MODEL.fit(&Folds::new(&data, &split, settings.clone())?)?;
//! let intervals = model.edge_intervals(&split.test, settings.alpha)?;
//! assert!(intervals[0].contains(3.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blackout;
mod calibrated;
mod error;
mod folds;
mod last_value;
mod method;
mod node_inputs;
mod progress;
mod range;
mod shift;
mod standing;
mod stored;
mod support;
mod view;

pub use blackout::{Blackout, Period};
pub use calibrated::{Asks, Calibrated, Decision, Reply, Threshold};
pub use edgecp_conformal::{Alpha, Interval, InvalidAlpha};
pub use error::Error;
pub use folds::{Fold, Folds, Settings, Training};
pub use last_value::LAST_VALUE;
pub use method::{Coverage, Forecast, Forecaster, Method, Origin, Tuning};
pub use node_inputs::{Inform, NodeInputs};
pub use progress::{Cancel, Progress};
pub use range::{NO_MODEL, Range, outer_rungs};
pub use shift::{Pattern, Shift, improbable_size};
pub use standing::{Doubt, Guarantee, Standing};
pub use stored::{Array, Arrays, Element, Recipe};
pub use view::{End, NODE_PARTS, View, node_part};
