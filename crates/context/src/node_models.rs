//! The models that are fitted to the whole graph: the trend, and what the nodes add to it.

use std::sync::Arc;

use edgecp_graph::{Graph, Question, Questions};
use edgecp_method::{Arrays, End, Error, Progress, Settings};
use rayon::prelude::*;

use crate::adjacency::{Adjacency, weighted_adjacency};
use crate::effort::Effort;
use crate::fields::{Factors, Positions, lane_of};
use crate::matrix::Completion;
use crate::nodes::NodeTable;
use crate::transform::Transform;
use crate::trend::Trend;

/// The trend is taken out of the weights if it leaves less than this share of their variance. A weaker
/// one would only blur their ties.
const MOST_LEFT: f64 = 0.9;
/// Edges for one task of the thread pool.
const BLOCK: usize = 1024;

#[derive(Debug)]
pub(crate) struct NodeModels {
    pub nodes: Arc<NodeTable>,
    pub trend: Option<Trend>,
    /// Each edge's scaled weight by the trend, if the next two are fitted to what that leaves. Else it is empty.
    pub offsets: Vec<f32>,
    pub factors: Factors,
    pub completion: Option<Completion>,
    pub positions: Option<Positions>,
    /// The least and the greatest trend of a training edge.
    pub trend_range: [f32; 2],
    /// The same of each edge attribute.
    attribute_ranges: Vec<[f64; 2]>,
    /// The share of the edges that the models were fitted to.
    pub known_share: f32,
}

/// A graph's training weights.
#[derive(Clone, Copy)]
pub(crate) struct Known<'a> {
    pub graph: &'a Arc<Graph>,
    pub scaled_weights: &'a [f32],
    pub transform: &'a Transform,
}

impl NodeModels {
    pub fn fit(
        known: Known,
        adjacency: &Adjacency,
        effort: Effort,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let Known { graph, scaled_weights, transform } = known;
        let nodes = Arc::new(NodeTable::new(graph, scaled_weights));
        let trend = Trend::fit(graph, &nodes, scaled_weights, transform);
        let positions = (effort.has_dense_models
            && Positions::suit(graph, adjacency, scaled_weights, transform))
        .then(|| Positions::fit(graph, scaled_weights, transform, settings))
        .transpose()?;
        let fit_factors = |rests: Option<&[f32]>| {
            let own = rests.map(|rests| weighted_adjacency(graph, rests));
            Factors::fit(own.as_ref().unwrap_or(adjacency), effort.factor_vectors, settings)
        };
        Self::complete(
            known,
            nodes,
            trend,
            positions,
            fit_factors,
            effort.has_dense_models,
            &settings.progress,
        )
    }

    /// Whether a question has an attribute beyond those of all training edges.
    pub fn is_outside(&self, question: &Question) -> bool {
        question
            .attributes
            .iter()
            .zip(&self.attribute_ranges)
            .any(|(value, [least, most])| value < least || value > most)
    }

    pub fn put(&self, arrays: &mut Arrays) {
        self.trend.iter().for_each(|trend| trend.put(arrays));
        self.factors.put(arrays);
        self.positions.iter().for_each(|positions| positions.put(arrays));
    }

    pub fn take(arrays: &mut Arrays, known: Known) -> Result<Self, Error> {
        let graph = known.graph;
        let nodes = Arc::new(NodeTable::new(graph, known.scaled_weights));
        let trend = Trend::take(arrays, graph, &nodes)?;
        let positions = Positions::take(arrays, graph.node_count())?;
        let take_factors = |_: Option<&[f32]>| Factors::take(arrays, graph.node_count());
        Self::complete(known, nodes, trend, positions, take_factors, true, &Progress::default())
    }

    /// Adds what follows from the trend. `factors` is given what that leaves of the weights, if it is taken out.
    fn complete(
        known: Known,
        nodes: Arc<NodeTable>,
        trend: Option<Trend>,
        positions: Option<Positions>,
        factors: impl FnOnce(Option<&[f32]>) -> Result<Factors, Error>,
        has_completion: bool,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let Known { graph, scaled_weights, .. } = known;
        let mut offsets =
            trend.as_ref().map_or(Ok(Vec::new()), |trend| of_edges(trend, known, progress))?;
        let trained =
            || scaled_weights.iter().zip(&offsets).filter(|(scaled, _)| scaled.is_finite());
        let widen =
            |[least, most]: [f32; 2], (_, &own): (&f32, &f32)| [least.min(own), most.max(own)];
        let trend_range = trained().fold([f32::INFINITY, f32::NEG_INFINITY], widen);
        let squares = |share: f32| {
            trained().map(|(scaled, own)| f64::from(scaled - share * own).powi(2)).sum::<f64>()
        };
        let is_taken_out = squares(1.0) < MOST_LEFT * squares(0.0);
        if !is_taken_out {
            offsets = Vec::new();
        }
        let rests: Vec<_> =
            scaled_weights.iter().zip(&offsets).map(|(scaled, own)| scaled - own).collect();
        let rests = is_taken_out.then_some(&rests[..]);
        let range = |column: &edgecp_graph::Attribute| {
            let trained =
                column.values().iter().zip(scaled_weights).filter(|(_, scaled)| scaled.is_finite());
            trained.fold([f64::NAN; 2], |[least, most], (&value, _)| {
                [least.min(value), most.max(value)]
            })
        };
        let known_count = scaled_weights.iter().filter(|scaled| scaled.is_finite()).count();
        let completion = || Completion::of(graph, rests.unwrap_or(scaled_weights), progress);
        Ok(Self {
            factors: factors(rests)?,
            completion: has_completion.then(completion).transpose()?.flatten(),
            known_share: known_count as f32 / scaled_weights.len() as f32,
            nodes,
            trend,
            offsets,
            positions,
            trend_range,
            attribute_ranges: graph.edge_attributes().iter().map(range).collect(),
        })
    }
}

/// Each edge's scaled weight by a trend.
fn of_edges(
    trend: &Trend,
    Known { graph, transform, .. }: Known,
    progress: &Progress,
) -> Result<Vec<f32>, Error> {
    let mut all = vec![0.0; graph.edge_count()];
    all.par_chunks_mut(BLOCK).enumerate().try_for_each(|(block, all)| {
        let edges: Vec<_> = ((block * BLOCK) as u32..).take(all.len()).collect();
        let estimate = |question: &Question| {
            let lane = lane_of(question.ends[0], question.ends[1]);
            transform.extrapolated(trend.estimate(question, [End::Linked; 2], lane).0)
        };
        let questions = Questions::about_edges(graph, &edges);
        all.iter_mut()
            .zip(&questions.to_vec())
            .for_each(|(own, question)| *own = estimate(question));
        progress.check()
    })?;
    Ok(all)
}
