//! Format 1, and its migration to format 2.
//!
//! It kept the calibration weights, but the training weights only for `context`, and those scaled
//! and in single precision. It kept neither the seed nor the order of the known rows.

use edgecp_conformal::Grid;
use edgecp_method::Arrays;
use edgecp_store::Error;
use serde::Deserialize;

use super::pack::pack_trained;
use super::{format_2 as new, malformed};

#[derive(Deserialize)]
pub(super) struct File {
    method: String,
    alpha: f64,
    graph: Graph,
    facts: Facts,
    calibration: Calibration,
    trained: Trained,
}

#[derive(Deserialize)]
struct Graph {
    kind: new::Kind,
    joined_ids: String,
    id_ends: Vec<usize>,
    first_target: u32,
    ends: Vec<[u32; 2]>,
    node_attributes: Vec<Attribute>,
    edge_attributes: Vec<Attribute>,
}

#[derive(Deserialize)]
struct Attribute {
    name: String,
    values: Vec<f64>,
    categories: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Facts {
    /// Each blank row's edge and ends.
    blanks: Vec<(u32, [u32; 2])>,
    _gaps: Vec<f64>,
    left_out: Vec<String>,
    end_names: Option<[String; 2]>,
    is_blank: Vec<bool>,
}

#[derive(Deserialize)]
struct Calibration {
    edges: Vec<u32>,
    weights: Vec<f64>,
    importance: Option<Vec<f64>>,
    warm: Vec<[bool; 2]>,
    holds_whole_nodes: bool,
    met_if_cold: Vec<bool>,
    has_gaps: Vec<bool>,
    _unmatched: usize,
    range: Range,
    alpha: f64,
    fixed: bool,
    _thresholds: Option<[f64; 19]>,
}

#[derive(Clone, Deserialize)]
struct Range {
    sorted: Vec<f64>,
    grid: [f64; 2],
}

#[derive(Deserialize)]
enum Trained {
    Context(Box<Context>),
    LatentBand(LatentBand),
    FirstOrder { model: PairModel, norm: u32, floor: f64 },
    Vanilla(PairModel),
    Range(Range),
}

/// Each layer's weights and biases.
type Network = Vec<(Vec<f32>, Vec<f32>)>;
type Lanes = [f32; 16];

#[derive(Deserialize)]
struct Context {
    transform: Transform,
    scaled_weights: Vec<f32>,
    _overlaps: Vec<f32>,
    _factors: (usize, [Vec<Lanes>; 2]),
    _positions: Option<[Vec<[Lanes; 4]>; 2]>,
    range: Range,
    _standardiser: (Vec<usize>, Vec<f32>, Vec<f32>),
    _networks: Vec<Network>,
    _penalty_share: f64,
}

/// weight ↦ (curve(weight / unit) − centre) / spread, within the limits.
#[derive(Deserialize)]
struct Transform {
    curve: Curve,
    unit: f64,
    centre: f64,
    spread: f64,
    limits: [f64; 2],
}

#[derive(Deserialize)]
enum Curve {
    Straight,
    Log,
    Asinh,
}

#[derive(Deserialize)]
struct PairModel {
    embeddings: Vec<f32>,
    decoder: Network,
    scale: [f64; 2],
}

#[derive(Deserialize)]
struct LatentBand {
    model: PairModel,
    score: u32,
    propagation: u32,
    norm: u32,
    one_ball: bool,
    rate: f32,
    steps: usize,
    radius: f32,
    floor: f64,
}

pub(super) fn migrate(file: File) -> Result<new::File, Error> {
    let File { method, alpha, graph, facts, calibration, trained } = file;
    let mut weights = match &trained {
        Trained::Context(context) => context.training_weights(),
        _ => vec![f64::NAN; graph.ends.len()],
    };
    for (&edge, &weight) in calibration.edges.iter().zip(&calibration.weights) {
        *weights.get_mut(edge as usize).ok_or(malformed("a calibration edge is no edge"))? = weight;
    }
    let settings = new::Settings {
        method,
        alpha,
        seed: 0,
        left_out: facts.left_out.clone(),
        giveaways: Vec::new(),
    };
    let mut arrays = Arrays::default();
    calibration.put(&mut arrays);
    let forecaster = trained.put(&mut arrays);
    let data = data(graph, facts, &weights)?;
    Ok(new::File { data, settings, trained: pack_trained(forecaster, 1, arrays), forecasts: None })
}

fn data(graph: Graph, facts: Facts, weights: &[f64]) -> Result<new::Data, Error> {
    let edge_count = graph.ends.len();
    let lengths = graph.edge_attributes.iter().map(|column| column.values.len());
    let fits = lengths.chain([weights.len(), facts.is_blank.len()]).all(|len| len == edge_count);
    if !fits || facts.blanks.iter().any(|&(edge, _)| edge as usize >= edge_count) {
        return Err(malformed("its lists of edges differ in length"));
    }
    let starts = [0].into_iter().chain(graph.id_ends.iter().copied());
    let id = |(start, &end): (usize, &usize)| graph.joined_ids.get(start..end).map(String::from);
    let ids: Option<_> = starts.zip(&graph.id_ends).map(id).collect();

    let known = (0..).zip(graph.ends).filter(|&(edge, _)| !facts.is_blank[edge as usize]);
    let (lost, kept): (Vec<_>, _) = known.partition(|&(edge, _)| weights[edge as usize].is_nan());
    let mut rows = interleaved(kept, facts.blanks);
    rows.extend(&lost);
    let by_row = |values: &[f64]| rows.iter().map(|&(edge, _)| values[edge as usize]).collect();
    let by_row_column = |old: Attribute| Attribute { values: by_row(&old.values), ..old }.into();
    Ok(new::Data {
        kind: graph.kind,
        ids: ids.ok_or(malformed("an id lies outside the text of ids"))?,
        first_target: graph.first_target,
        ends: [0, 1].map(|end| rows.iter().map(|(_, ends)| ends[end]).collect()),
        weights: by_row(weights),
        times: None,
        prediction: None,
        split: None,
        lost_weights: lost.len() as u32,
        edge_attributes: graph.edge_attributes.into_iter().map(by_row_column).collect(),
        node_attributes: graph.node_attributes.into_iter().map(Into::into).collect(),
        end_names: facts.end_names,
        integer_ids: false,
    })
}

/// Both lists in their own orders, spread evenly, so that the made-up order of the rows says nothing.
fn interleaved<T>(one: Vec<T>, other: Vec<T>) -> Vec<T> {
    let placed = |list: Vec<T>| {
        let len = list.len() as f64;
        list.into_iter().enumerate().map(move |(at, item)| ((at as f64 + 0.5) / len, item))
    };
    let mut all: Vec<_> = placed(one).chain(placed(other)).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().map(|(_, item)| item).collect()
}

impl From<Attribute> for new::Column {
    fn from(Attribute { name, values, categories }: Attribute) -> Self {
        let meaning = categories.map_or(new::Meaning::Numbers, new::Meaning::Categories);
        Self { name, meaning, values }
    }
}

impl Context {
    /// Each edge's training weight, or NaN. It is exact where the range lists it or the weights have
    /// a step, and else good to about seven digits.
    fn training_weights(&self) -> Vec<f64> {
        let Transform { curve, unit, centre, spread, limits: [least, most] } = &self.transform;
        let [bend, unbend]: [fn(f64) -> f64; 2] = match curve {
            Curve::Straight => [|relative| relative; 2],
            Curve::Log => [f64::ln, f64::exp],
            Curve::Asinh => [f64::asinh, f64::sinh],
        };
        let scale = |weight: &f64| {
            let relative = (weight / unit).max(*least).min(*most);
            ((bend(relative) - centre) / spread) as f32
        };
        let listed: Vec<_> = self.range.sorted.iter().map(scale).collect();
        let grid = Grid::from_fraction(self.range.grid).unwrap_or_default();
        let weight = |scaled: &f32| match listed.binary_search_by(|other| other.total_cmp(scaled)) {
            Ok(at) => self.range.sorted[at],
            Err(_) => grid.round(unit * unbend(centre + spread * f64::from(*scaled))),
        };
        self.scaled_weights.iter().map(weight).collect()
    }
}

impl Trained {
    /// Adds the arrays of recipe 1, and gives the forecaster's name. Those of `context` are left
    /// behind, since it is fitted again.
    fn put(self, arrays: &mut Arrays) -> &'static str {
        match self {
            Self::Context(_) => "context",
            Self::LatentBand(band) => {
                band.model.put(arrays);
                arrays.put("score", [band.score]);
                arrays.put("propagation", [band.propagation]);
                arrays.put("norm", [band.norm]);
                arrays.put("one_ball", [band.one_ball]);
                arrays.put("descent.rate", [band.rate]);
                arrays.put("descent.steps", [band.steps as u32]);
                arrays.put("radius", [band.radius]);
                arrays.put("floor", [band.floor]);
                "latent-band"
            }
            Self::FirstOrder { model, norm, floor } => {
                model.put(arrays);
                arrays.put("norm", [norm]);
                arrays.put("floor", [floor]);
                "first-order"
            }
            Self::Vanilla(model) => {
                model.put(arrays);
                "vanilla"
            }
            Self::Range(range) => {
                range.put(arrays, "range");
                "range"
            }
        }
    }
}

impl PairModel {
    fn put(self, arrays: &mut Arrays) {
        arrays.put("embeddings", self.embeddings);
        for (depth, (weight, bias)) in self.decoder.into_iter().enumerate() {
            arrays.put(&format!("decoder.{depth}.weight"), weight);
            arrays.put(&format!("decoder.{depth}.bias"), bias);
        }
        arrays.put("scale", self.scale);
    }
}

impl Range {
    fn put(self, arrays: &mut Arrays, name: &str) {
        arrays.put(&format!("{name}.weights"), self.sorted);
        arrays.put(&format!("{name}.grid"), self.grid);
    }
}

impl Calibration {
    fn put(self, arrays: &mut Arrays) {
        arrays.put("calibration.edges", self.edges);
        arrays.put("calibration.weights", self.weights);
        if let Some(importance) = self.importance {
            arrays.put("calibration.importance", importance);
        }
        arrays.put::<u32>("calibration.random_rows", []);
        arrays.put("calibration.dependence", [0.0f64]);
        arrays.put("calibration.drifts", [false]);
        arrays.put("support.warm", self.warm.into_flattened());
        arrays.put("support.holds_whole_nodes", [self.holds_whole_nodes]);
        arrays.put("support.met_if_cold", self.met_if_cold);
        arrays.put::<u32>("support.improbable_degree", []);
        arrays.put("support.has_gaps", self.has_gaps);
        for holes in ["blank_holes", "pair_holes", "node_holes"] {
            arrays.put::<f64>(&format!("support.{holes}"), []);
        }
        self.range.clone().put(arrays, "calibration.known_range");
        self.range.put(arrays, "calibration.range");
        arrays.put("calibration.alpha", [self.alpha]);
        arrays.put("calibration.fixed", [self.fixed]);
    }
}
