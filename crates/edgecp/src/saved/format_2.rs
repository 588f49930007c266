//! The types of format 2, which are stored field by field in this order.
//!
//! Nothing else uses them, so that no change to the program can change the format by accident. A
//! change here needs a new format, a migration and a fixture.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct File {
    pub data: Data,
    pub settings: Settings,
    pub trained: Trained,
    /// For a graph over time, the part that answers forecasts.
    pub forecasts: Option<Trained>,
}

/// The user's graph.
#[derive(Serialize, Deserialize)]
pub(super) struct Data {
    pub kind: Kind,
    /// The nodes' ids in sorted order: in a bipartite graph the sources', and then the targets'.
    pub ids: Vec<String>,
    /// The position of the first target among them, or 0 unless the graph is bipartite.
    pub first_target: u32,
    /// Each row's source, and each row's target, as positions among the ids.
    pub ends: [Vec<u32>; 2],
    /// Each row's weight, with NaN for a blank.
    pub weights: Vec<f64>,
    /// Each row's time, in a graph over time.
    pub times: Option<Column>,
    /// The name of the edge attribute that holds the user's own predictions.
    pub prediction: Option<String>,
    /// The user's own split: for each row 1 to calibrate, and 0 to train.
    pub split: Option<Column>,
    /// How many of the last rows have NaN for a known weight that a format 1 file did not keep.
    pub lost_weights: u32,
    /// With a value for each row.
    pub edge_attributes: Vec<Column>,
    /// With a value for each id.
    pub node_attributes: Vec<Column>,
    /// The names of the columns of sources and of targets.
    pub end_names: Option<[String; 2]>,
    /// Whether the ids were given as integers.
    pub integer_ids: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Kind {
    Undirected,
    Directed,
    Bipartite,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Column {
    pub name: String,
    pub meaning: Meaning,
    /// NaN is a gap.
    pub values: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Meaning {
    Numbers,
    /// Seconds since the start of 1970.
    Dates,
    /// Positions in this list.
    Categories(Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    pub method: String,
    pub alpha: f64,
    pub seed: u64,
    /// The edge attributes that the model does without.
    pub left_out: Vec<String>,
    /// Those of them that give known weights away.
    pub giveaways: Vec<String>,
}

/// What training made of the data.
#[derive(Serialize, Deserialize)]
pub(super) struct Trained {
    /// The kind of forecaster, and the number of the recipe that gives the arrays their meaning.
    pub forecaster: String,
    pub recipe: u32,
    pub arrays: BTreeMap<String, Array>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Array {
    F32(Vec<f32>),
    F64(Vec<f64>),
    U32(Vec<u32>),
}
