//! The trend: what the attributes alone say about a weight.
//!
//! It is the better of two regressions. One is a straight line, and the other is one in the logarithms,
//! as a gravity model is. Unlike a network, both carry on beyond the values that they were fitted to.

mod covariates;

use std::sync::Arc;

use edgecp_graph::{Graph, Question, Questions};
use edgecp_method::{Arrays, End, Error};
use edgecp_train::Scale;
use rayon::prelude::*;

use self::covariates::{Coordinates, Covariates};
use crate::fields::lane_of;
use crate::nodes::NodeTable;
use crate::regression::{Example, Regression};
use crate::transform::Transform;

/// Enough edges to fit some dozens of coefficients, and to choose among coordinates.
const SAMPLE: usize = 20_000;
const COORDINATE_SAMPLE: usize = 1000;
/// The least noise on the inputs, which only keeps the equations well conditioned.
const LEAST_NOISE: f64 = 1e-4;
/// Before a logarithm, numbers that include zero are raised by the positive one at this share.
const FLOOR_SHARE: f64 = 0.05;
/// An input goes no further out than this many deviations, which keeps every estimate finite.
const REACH: f32 = 50.0;

#[derive(Debug)]
pub(crate) struct Trend {
    covariates: Covariates,
    fit: Fit,
}

/// One regression.
#[derive(Debug)]
struct Fit {
    /// How each covariate, and last the relative weight, is bent.
    bends: Vec<Bend>,
    regression: Regression,
}

/// value ↦ (value − centre) / spread, after ln(value + floor) unless that floor is NaN.
#[derive(Debug, Clone, Copy)]
struct Bend {
    floor: f64,
    scale: Scale,
}

impl Bend {
    /// Only values that are never negative, and are not just flags, can be `logarithmic`.
    fn of(mut values: Vec<f64>, logarithmic: bool) -> Self {
        values.retain(|value| value.is_finite());
        values.sort_unstable_by(f64::total_cmp);
        let positive = &values[values.partition_point(|&value| value <= 0.0)..];
        let floor = match values.first() {
            Some(&least) if logarithmic && least > 0.0 => 0.0,
            Some(0.0) if logarithmic && !positive.is_empty() => {
                positive[(FLOOR_SHARE * positive.len() as f64) as usize]
            }
            _ => f64::NAN,
        };
        let unscaled = Self { floor, scale: Scale::IDENTITY };
        values.iter_mut().for_each(|value| *value = unscaled.curve(*value));
        Self { floor, scale: Scale::of(&values) }
    }

    fn curve(self, value: f64) -> f64 {
        if self.floor.is_nan() { value } else { (value + self.floor).ln() }
    }

    /// A gap gives the mean.
    fn apply(self, value: f64) -> f32 {
        Some(self.scale.shrink(self.curve(value)))
            .filter(|bent| bent.is_finite())
            .map_or(0.0, |bent| bent.clamp(-REACH, REACH))
    }

    fn undo(self, bent: f32) -> f64 {
        let curved = self.scale.restore(bent.clamp(-REACH, REACH));
        if self.floor.is_nan() { curved } else { curved.exp() - self.floor }
    }
}

/// A training edge's lane, covariates and relative weight.
type Row = (usize, Vec<f64>, f64);

impl Fit {
    fn new(examples: &[Row], logarithmic: bool) -> Self {
        let width = examples.first().map_or(0, |example| example.1.len());
        let column = |at: usize| {
            examples
                .iter()
                .map(|(_, values, relative)| *values.get(at).unwrap_or(relative))
                .collect()
        };
        let bends: Vec<_> =
            (0..=width).into_par_iter().map(|at| Bend::of(column(at), logarithmic)).collect();
        let rows: Vec<_> =
            examples.par_iter().map(|(_, values, _)| inputs(&bends, values)).collect();
        let example = |(&(lane, _, relative), inputs): (&Row, _)| Example {
            lane,
            inputs,
            target: bends[width].apply(relative),
        };
        let examples: Vec<_> =
            examples.iter().zip(rows.iter().map(Vec::as_slice)).map(example).collect();
        Self { regression: Regression::fit(&examples, LEAST_NOISE), bends }
    }

    fn relative(&self, lane: usize, values: &[f64]) -> f64 {
        self.bends[values.len()].undo(self.regression.estimate(lane, &inputs(&self.bends, values)))
    }
}

fn inputs(bends: &[Bend], values: &[f64]) -> Vec<f32> {
    bends.iter().zip(values).map(|(bend, &value)| bend.apply(value)).collect()
}

impl Trend {
    /// The trend of a graph, if it has attributes.
    pub fn fit(
        graph: &Arc<Graph>,
        nodes: &Arc<NodeTable>,
        scaled_weights: &[f32],
        transform: &Transform,
    ) -> Option<Self> {
        if graph.edge_attributes().is_empty() && graph.node_attributes().is_empty() {
            return None;
        }
        let known: Vec<u32> = (0..)
            .zip(scaled_weights)
            .filter(|(_, scaled)| scaled.is_finite())
            .map(|(edge, _)| edge)
            .collect();
        let sample =
            |most: usize| known.iter().copied().step_by(known.len() / most + 1).collect::<Vec<_>>();
        let coordinates =
            best_coordinates(graph, nodes, &sample(COORDINATE_SAMPLE), scaled_weights);
        let covariates = Covariates::new(graph.clone(), nodes.clone(), coordinates);
        let edges = sample(SAMPLE);
        let questions = Questions::about_edges(graph, &edges);
        let example = |(question, &edge): (Question, &u32)| {
            let relative = transform.exact_relative(scaled_weights[edge as usize]);
            (
                lane_of(question.ends[0], question.ends[1]),
                covariates.of(&question, [End::Linked; 2]),
                relative,
            )
        };
        let examples: Vec<Row> =
            questions.to_vec().into_par_iter().zip(&edges).map(example).collect();
        let with_error = |logarithmic: bool| {
            let fit = Fit::new(&examples, logarithmic);
            let error = |(lane, values, relative): &Row| {
                let [found, truth] = [fit.relative(*lane, values), *relative]
                    .map(|r| transform.scaled_from_relative(r));
                f64::from(found - truth).abs()
            };
            (examples.iter().map(error).sum::<f64>(), fit)
        };
        let (_, fit) =
            [false, true].map(with_error).into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Self { covariates, fit })
    }

    /// A pair's relative weight by the trend, and the distance between its ends.
    pub fn estimate(&self, question: &Question, seen: [End; 2], lane: usize) -> (f64, f32) {
        let values = self.covariates.of(question, seen);
        (self.fit.relative(lane, &values), self.fit.bends[0].apply(values[0]))
    }

    pub fn put(&self, arrays: &mut Arrays) {
        let Coordinates { columns, are_degrees } = &self.covariates.coordinates;
        arrays.put("trend.coordinates", columns.clone());
        arrays.put("trend.are_degrees", [*are_degrees]);
        let parts = |bend: &Bend| [bend.floor, bend.scale.centre, bend.scale.spread];
        arrays.put("trend.bends", self.fit.bends.iter().flat_map(parts).collect::<Vec<_>>());
        self.fit.regression.put(arrays, "trend");
    }

    /// Restores it, if one was stored.
    pub fn take(
        arrays: &mut Arrays,
        graph: &Arc<Graph>,
        nodes: &Arc<NodeTable>,
    ) -> Result<Option<Self>, Error> {
        if !arrays.has("trend") {
            return Ok(None);
        }
        let [are_degrees] = arrays.take_fixed("trend.are_degrees")?;
        let coordinates = Coordinates { columns: arrays.take("trend.coordinates")?, are_degrees };
        let covariates = Covariates::new(graph.clone(), nodes.clone(), coordinates);
        let width =
            covariates.of(&Questions::about_edges(graph, &[0]).to_vec()[0], [End::Bare; 2]).len();
        let bend =
            |&[floor, centre, spread]: &[f64; 3]| Bend { floor, scale: Scale { centre, spread } };
        let bends = arrays
            .take_exactly("trend.bends", 3 * (width + 1))?
            .as_chunks()
            .0
            .iter()
            .map(bend)
            .collect();
        let regression = Regression::take(arrays, "trend", width)?;
        Ok(Some(Self { covariates, fit: Fit { bends, regression } }))
    }
}

/// The coordinates whose distances best follow the weights of some edges, in logarithms or as they are.
fn best_coordinates(
    graph: &Graph,
    nodes: &NodeTable,
    edges: &[u32],
    scaled_weights: &[f32],
) -> Coordinates {
    let questions = Questions::about_edges(graph, edges);
    let values = |question: &Question| {
        [0, 1].map(|end| nodes.profile(graph, question, end, End::Linked).values)
    };
    let ends: Vec<_> = questions.to_vec().iter().map(values).collect();
    let closeness = |coordinates: &Coordinates| {
        let distances: Vec<_> = ends.iter().map(|[a, b]| coordinates.distance([a, b])).collect();
        let with_bend = |logarithmic: bool| {
            let bend = Bend::of(distances.clone(), logarithmic);
            let products = distances
                .iter()
                .zip(edges)
                .map(|(&distance, &edge)| bend.apply(distance) * scaled_weights[edge as usize]);
            products.sum::<f32>().abs()
        };
        with_bend(false).max(with_bend(true))
    };
    let candidates = Coordinates::candidates(nodes.columns(graph));
    let scored: Vec<_> =
        candidates.into_par_iter().map(|candidate| (closeness(&candidate), candidate)).collect();
    let best = scored.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(Coordinates { columns: Vec::new(), are_degrees: false }, |(_, coordinates)| {
        coordinates
    })
}
