//! The trained method.

use std::sync::Arc;

use edgecp_conformal::{Alpha, Grid, Ladder};
use edgecp_graph::{Graph, Question, Questions};
use edgecp_linalg::{Mlp, vectorized};
use edgecp_method::{Coverage, Error, Forecaster, Method, Origin, Range, Training, Tuning};
use serde::{Deserialize, Serialize};

use crate::describe::{Describer, Rows, Surroundings};
use crate::head::{Head, MEDIAN, OUTPUTS, QUANTILES};
use crate::learn::{Effort, Standardiser, learn};
use crate::transform::Transform;
use crate::window::Windows;

/// Shortest intervals from the known weights around each edge.
pub const CONTEXT: Method = Method {
    name: "context",
    origin: Origin::Ours,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::None,
    train: |training, _| Ok(Box::new(Context::train(training, Effort::default())?)),
};

/// [`CONTEXT`] without its savings on large graphs, to measure what they cost.
pub const UNABRIDGED: Method = Method {
    name: "context-unabridged",
    train: |training, _| Ok(Box::new(Context::train(training, Effort::UNLIMITED)?)),
    ..CONTEXT
};

/// What is stored of a [`Context`]. It includes the training weights.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Learned {
    surroundings: Arc<Surroundings>,
    range: Range,
    standardiser: Standardiser,
    networks: Vec<Mlp>,
    typical_width: f64,
}

/// The trained model of [`CONTEXT`].
#[derive(Debug)]
pub struct Context {
    describer: Describer,
    learned: Learned,
}

impl Context {
    fn train(training: &Training, effort: Effort) -> Result<Self, Error> {
        training.settings.progress.report("describing edges", 0, 1);
        let weights = training.weights();
        let range = Range::new(weights.clone())?;
        let transform = Transform::new(&weights, &range);
        drop(weights);
        let mut levels = vec![f32::NAN; training.graph.edge_count()];
        for (edge, weight) in training.known() {
            let level = Some(transform.level(weight)).filter(|level| level.is_finite());
            *levels.get_mut(edge as usize).ok_or(Error::NoEdge(edge))? =
                level.ok_or(Error::Diverged)?;
        }
        let describer = Describer::fit(
            training.graph.clone(),
            transform,
            levels,
            training.settings.seed,
        );
        let (standardiser, networks) = learn(&describer, training, effort)?;
        let learned = Learned {
            surroundings: describer.stored.clone(),
            range,
            standardiser,
            networks,
            typical_width: 0.0,
        };
        let mut context = Self { describer, learned };
        context.learned.typical_width = context.typical_width(training)?;
        Ok(context)
    }

    /// What to store.
    pub fn learned(&self) -> &Learned {
        &self.learned
    }

    /// Rebuilds the model from what was stored, after checking that it fits the graph.
    pub fn restore(graph: Arc<Graph>, learned: Learned) -> Result<Self, Error> {
        let Learned {
            standardiser,
            networks,
            range,
            surroundings,
            ..
        } = &learned;
        let fits = |mlp: &Mlp| [mlp.inputs(), mlp.outputs()] == [standardiser.width(), OUTPUTS];
        Error::unless(
            !networks.is_empty() && networks.iter().all(fits),
            "networks",
        )?;
        range.validate(&graph)?;
        Ok(Self {
            describer: Describer::restore(graph, surroundings.clone())?,
            learned,
        })
    }
}

impl Context {
    /// The networks' mean quantiles for each question, as levels.
    fn quantiles(&self, questions: &[Question]) -> Result<Vec<[f32; QUANTILES]>, Error> {
        let Learned {
            standardiser,
            networks,
            ..
        } = &self.learned;
        let mut rows = Rows::default();
        for question in questions {
            Error::unless(question.fits(&self.describer.graph), "questions and graph")?;
            self.describer.describe(question, [false; 2], &mut rows);
        }
        let inputs = standardiser.inputs(&rows);
        let mut means = vec![[0.0; QUANTILES]; questions.len()];
        for network in networks {
            let outputs = network.forward(&inputs);
            let rows = outputs
                .as_chunks()
                .0
                .iter()
                .zip(&rows.anchors)
                .zip(&mut means);
            vectorized(
                #[inline(always)]
                || {
                    for ((outputs, anchors), means) in rows {
                        for (mean, quantile) in
                            means.iter_mut().zip(Head::new(outputs, anchors).quantiles)
                        {
                            *mean += quantile / networks.len() as f32;
                        }
                    }
                },
            );
        }
        Ok(means)
    }

    /// The mean distance between the 5% and the 95% quantile on some validation edges.
    fn typical_width(&self, training: &Training) -> Result<f64, Error> {
        let edges = &training.validation.edges;
        let sample: Vec<_> = edges
            .iter()
            .copied()
            .step_by(edges.len() / 1000 + 1)
            .collect();
        let quantiles =
            self.quantiles(&Questions::about_edges(&training.graph, &sample).to_vec())?;
        let (transform, range) = (&self.learned.surroundings.transform, &self.learned.range);
        let weight = |level| {
            transform
                .weight(level)
                .max(range.quantile(0.0))
                .min(range.quantile(1.0))
        };
        let width =
            |levels: &[f32; QUANTILES]| weight(levels[MEDIAN + 10]) - weight(levels[MEDIAN - 10]);
        Ok(quantiles.iter().map(width).sum::<f64>() / sample.len().max(1) as f64)
    }
}

impl Forecaster for Context {
    fn forecast(&self, questions: &[Question], alpha: Alpha) -> Result<Vec<Ladder>, Error> {
        let Learned {
            surroundings,
            range,
            typical_width,
            ..
        } = &self.learned;
        let windows = Windows::new(
            alpha,
            &surroundings.transform,
            range,
            self.grid(),
            *typical_width,
        );
        Ok(self
            .quantiles(questions)?
            .iter()
            .map(|levels| windows.ladder(levels))
            .collect())
    }

    fn size(&self, ladder: &Ladder) -> f64 {
        crate::window::nominal_width(ladder)
    }

    fn uses_edge_attributes(&self) -> bool {
        true
    }

    fn grid(&self) -> Grid {
        self.learned.range.grid()
    }
}
