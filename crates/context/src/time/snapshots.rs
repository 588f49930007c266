//! The graph as it stood at some times, with one weight for each pair. It describes a pair as any graph does,
//! which is all that there is to know about a new one.

use std::sync::Arc;

use edgecp_graph::{Graph, Question};
use edgecp_method::{End, Error, Progress, Settings, View};
use rayon::prelude::*;

use super::history::{History, Point};
use crate::describe::{Describer, Rows};
use crate::description::Describe;
use crate::effort::Effort;
use crate::lesson::Lesson;
use crate::transform::Transform;

/// The snapshots among the training rows of forecasts, where new pairs are usual and where they are not.
/// More would be fresher, and take longer.
const COUNTS: [usize; 2] = [6, 2];
/// All snapshots together have at most about so many edges, or else there are none.
const MOST_EDGES: usize = 4_000_000;
/// In a pair's weight for forecasts, each row counts this much of the next later one.
const DECAY: f32 = 0.7;

#[derive(Debug, Clone)]
struct Snapshot {
    /// The latest position that it holds.
    origin: f32,
    /// How many known rows went into it.
    rows: usize,
    describer: Arc<Describer>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Snapshots {
    all: Vec<Snapshot>,
    /// The number of features that each adds.
    width: usize,
}

impl Snapshots {
    fn new(all: Vec<Snapshot>) -> Self {
        let width = all.last().map_or(0, |last| last.describer.feature_count(Lesson::Blanks(None)));
        Self { all, width }
    }

    /// One snapshot of every pair, with its mean weight. Pairs that have one row each keep their attributes.
    pub fn for_gaps(
        graph: &Graph,
        history: &History,
        transform: Transform,
        progress: &Progress,
    ) -> Result<Self, Error> {
        if graph.edge_count() > MOST_EDGES {
            return Ok(Self::default());
        }
        let every_edge = || graph.bare(&(0..graph.edge_count() as u32).collect::<Vec<_>>());
        let pairs = graph.without_time().unwrap_or_else(every_edge);
        let effort = Effort::usual(&pairs);
        let describer =
            Describer::fit(pairs.into(), transform, means(history), effort, &settings(progress))?;
        Ok(Self::new(vec![Snapshot {
            origin: f32::INFINITY,
            rows: 0,
            describer: describer.into(),
        }]))
    }

    /// The same snapshot for gaps, with the weights of another history.
    pub fn with_history(&self, history: &History, progress: &Progress) -> Result<Self, Error> {
        let renewed = |old: &Snapshot| {
            Ok(Snapshot {
                describer: old.describer.with_weights(means(history), progress)?.into(),
                ..*old
            })
        };
        Ok(Self { all: self.all.iter().map(renewed).collect::<Result<_, Error>>()?, ..*self })
    }

    /// Snapshots that cut the rows that are `targets` into equal parts, and one of the whole history. Those
    /// of the `earlier` ones that hold the same rows are kept.
    pub fn for_forecasts(
        graph: &Graph,
        history: &History,
        targets: &[f32],
        transform: Transform,
        earlier: Option<&Self>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let count = COUNTS[usize::from(!history.habits.has_new_pairs)]
            .min(MOST_EDGES / graph.edge_count().max(1));
        let points = || (0..graph.edge_count()).flat_map(|edge| history.points.get(edge));
        let trained = points().filter(|point| targets[point.observation as usize].is_finite());
        let mut positions: Vec<_> = trained.map(|point| point.at).collect();
        if count == 0 || positions.is_empty() {
            return Ok(Self::default());
        }
        positions.par_sort_unstable_by(f32::total_cmp);
        let mut origins: Vec<_> =
            (1..=count).map(|part| positions[part * (positions.len() - 1) / count]).collect();
        origins.extend(points().map(|point| point.at).reduce(f32::max));
        origins.dedup();

        let snapshot = |origin: f32| {
            let until = |edge: u32| {
                let own = history.of(Some(edge));
                &own[..own.partition_point(|point| point.at <= origin)]
            };
            let edges: Vec<_> =
                (0..graph.edge_count() as u32).filter(|&edge| !until(edge).is_empty()).collect();
            let rows = edges.iter().map(|&edge| until(edge).len()).sum();
            let mut kept = earlier.into_iter().flat_map(|earlier| &earlier.all);
            if let Some(same) = kept.find(|old| old.origin == origin && old.rows == rows) {
                return Ok(same.clone());
            }
            let scaled_weights = edges.iter().map(|&edge| mean(until(edge), DECAY)).collect();
            let pairs = graph.bare(&edges);
            // Every snapshot must give the same features, which dense models would not.
            let effort = Effort { has_dense_models: false, ..Effort::usual(&pairs) };
            let describer = Describer::fit(
                pairs.into(),
                transform,
                scaled_weights,
                effort,
                &settings(progress),
            )?;
            Ok(Snapshot { origin, rows, describer: describer.into() })
        };
        Ok(Self::new(origins.into_par_iter().map(snapshot).collect::<Result<_, Error>>()?))
    }

    /// Describes a question by the latest snapshot up to its `cutoff`.
    pub fn describe(
        &self,
        question: &Question,
        cutoff: Option<f32>,
        mut view: View,
        rows: &mut Rows,
    ) {
        let seen =
            self.all.partition_point(|snapshot| snapshot.origin <= cutoff.unwrap_or(f32::INFINITY));
        let Some(Snapshot { describer, .. }) = self.all[..seen].last() else {
            return rows.missing(self.width);
        };
        let mut attributes = Vec::new();
        if !describer.graph.edge_attributes().is_empty() {
            attributes = [question.attributes, &[question.time]].concat();
        }
        let edge = describer.graph.edge(question.ends);
        for (seen, node) in view.ends.iter_mut().zip(question.ends) {
            if *seen == End::Linked && !describer.has_edges(node) {
                *seen = End::New;
            }
        }
        describer.append(&Question { edge, attributes: &attributes, ..*question }, view, rows);
    }
}

/// Snapshots are made again when a model is loaded, so they take no seed from the fit.
fn settings(progress: &Progress) -> Settings {
    Settings { progress: progress.clone(), ..Settings::default() }
}

fn means(history: &History) -> Vec<f32> {
    (0..history.points.key_count()).map(|edge| mean(history.points.get(edge), 1.0)).collect()
}

/// The mean in which each point counts `decay` times the next, or NaN.
fn mean(points: &[Point], decay: f32) -> f32 {
    let [sum, mass] = points
        .iter()
        .fold([0.0; 2], |[sum, mass], point| [decay * sum + point.scaled, decay * mass + 1.0]);
    sum / mass
}
