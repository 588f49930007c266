//! Predicts the unknown edge weights of a graph, each with an interval that holds the truth with a
//! stated probability.
//!
//! Get a [`WeightedGraph`] from a file ([`read()`]), from a [`Table`] of columns ([`read_edges`]),
//! from tuples or from petgraph. Fit a [`Model`] to it, and ask for an [`Answer`] for its blanks or
//! for any [`Pairs`]. A model can be saved, and [`evaluate`] shows how the [`METHODS`] do on your
//! graph. The crates whose types appear in these signatures are here as modules.
//!
//! ```
//! use edgecp::{Kind, Model, Options, WeightedGraph};
//!
//! // Each of five hubs has one weight on all of its edges. The last edge's is unknown.
//! let weight = |i: u32| (i < 499).then_some(f64::from(i % 5));
//! let rows = (0..500).map(|i| (format!("hub {}", i % 5), format!("leaf {i}"), weight(i)));
//! let data = WeightedGraph::from_edges(Kind::Undirected, rows)?;
//! let model = Model::fit(&data, &Options::default())?;
//! let answer = model.predict_blanks()?[0];
//! assert_eq!((answer.source, answer.target, answer.prediction), ("hub 4", "leaf 499", 4.0));
//! # Ok::<(), edgecp::Error>(())
//! ```

mod ahead;
mod answer;
mod asking;
mod audit;
mod caveats;
mod decisions;
mod error;
mod evaluate;
mod folds;
mod methods;
mod model;
pub mod names;
mod options;
mod output;
mod predict;
mod saved;
mod screen;
mod tense;

pub use ahead::next_periods;
pub use answer::{Answer, Basis};
pub use audit::{Audit, Suspect, USUAL_FDR, Verdict, audit};
pub use caveats::REFITTED;
pub use decisions::{Decided, Decisions};
pub use edgecp_eval::Evaluation;
pub use edgecp_graph::{
    Attribute, AttributeType, Blank, Graph, Hiding, Kind, Repeats, Side, Time, Timeline,
    WeightedGraph, petgraph,
};
pub use edgecp_method::{Cancel, Doubt, Guarantee, Method, Progress, Threshold};
pub use edgecp_read::{
    AskedRows, DateOrder, Decimal, NodeTable, Pairs, ReadOptions, Remedy, Source, Summary,
    read_edges, read_edges_and_rows, read_nodes, read_pairs, read_pairs_and_rows,
};
pub use edgecp_table::{Column, DateTime, Table, Values};
pub use error::Error;
pub use evaluate::{Grouping, backtest, evaluate, evaluate_for};
pub use methods::{METHODS, method, method_names};
pub use model::Model;
pub use options::Options;
pub use output::{Format, hidden_rows, table_with_rows, write_csv};
pub use tense::Tense;
pub use {
    edgecp_conformal as conformal, edgecp_eval as eval, edgecp_graph as graph,
    edgecp_method as method, edgecp_read as read, edgecp_store as store, edgecp_table as table,
};

/// Reads a graph from a file in any supported format. [`read_edges`] takes options.
pub fn read(path: impl AsRef<std::path::Path>) -> Result<WeightedGraph, Error> {
    Ok(read_edges(Source::from_path(path)?, None, &ReadOptions::default())?.0)
}

/// Reads pairs about a graph that has not been fitted yet, as [`Model::read_pairs_and_rows`] would.
pub fn read_pairs_about(
    data: &WeightedGraph,
    source: &Source,
    options: &ReadOptions,
) -> Result<(Pairs, AskedRows), Error> {
    let options = options.clone().with_end_names(data.end_names());
    let time = data.graph().timeline().map(Timeline::column);
    Ok(read_pairs_and_rows(source, data.graph().edge_attributes(), time, &options)?)
}
