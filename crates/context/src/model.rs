//! The trained method.

use std::sync::Arc;

use edgecp_conformal::{Alpha, Grid, Ladder};
use edgecp_graph::{Graph, Question};
use edgecp_linalg::{Mlp, vectorized};
use edgecp_method::{
    Arrays, Coverage, Error, Forecaster, Method, Origin, Range, Recipe, Training, Tuning,
};

use crate::describe::{Describer, Hidden, Rows};
use crate::effort::Effort;
use crate::examples::Examples;
use crate::head::{Head, Loss, OUTPUTS, QUANTILES};
use crate::learn::learn;
use crate::standardiser::Standardiser;
use crate::transform::Transform;
use crate::window::{Windows, nominal_width, penalty_share};

/// Shortest intervals from the known weights around each edge.
pub const CONTEXT: Method = Method {
    name: "context",
    origin: Origin::Ours,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::None,
    train: |training, _| {
        Ok(Box::new(Context::train(training, Effort::usual(training.graph.edge_count()))?))
    },
};

/// [`CONTEXT`] without its savings on large graphs, to measure what they cost.
pub const UNABRIDGED: Method = Method {
    name: "context-unabridged",
    train: |training, _| Ok(Box::new(Context::train(training, Effort::UNLIMITED)?)),
    ..CONTEXT
};

/// The trained model of [`CONTEXT`].
#[derive(Debug)]
pub struct Context {
    describer: Describer,
    range: Range,
    standardiser: Standardiser,
    networks: Vec<Mlp>,
    penalty_share: f64,
}

impl Context {
    /// How it is restored. Any change to the features, the head or the windows raises the number.
    pub const RECIPE: Recipe = Recipe {
        name: "context",
        number: 2,
        restore: |graph, arrays| Ok(Box::new(Self::take(arrays, graph)?)),
    };

    fn train(training: &Training, effort: Effort) -> Result<Self, Error> {
        training.settings.progress.report("describing edges", 0, 1);
        let weights = training.weights();
        let range = Range::new(weights.clone())?;
        let transform = Transform::new(&weights, &range);
        drop(weights);
        training.settings.progress.check()?;
        let mut scaled_weights = vec![f32::NAN; training.graph.edge_count()];
        for (edge, weight) in training.known() {
            let scaled = Some(transform.scaled(weight)).filter(|scaled| scaled.is_finite());
            *scaled_weights.get_mut(edge as usize).ok_or(Error::NoEdge(edge))? =
                scaled.ok_or(Error::Diverged)?;
        }
        let describer = Describer::fit(
            training.graph.clone(),
            transform,
            scaled_weights,
            effort,
            &training.settings,
        )?;
        let examples = Examples::new(&describer, training, effort.most_examples)?;
        let networks =
            learn(&examples, &Loss::new(transform.emphasis()), &training.settings, effort)?;
        let standardiser = examples.standardiser;
        Ok(Self {
            describer,
            range,
            standardiser,
            networks,
            penalty_share: penalty_share(training),
        })
    }

    fn take(arrays: &mut Arrays, graph: &Arc<Graph>) -> Result<Self, Error> {
        let describer = Describer::take(arrays, graph.clone())?;
        let standardiser = Standardiser::take(arrays, "inputs", describer.feature_count())?;
        let [count]: [u32; 1] = arrays.take_fixed("networks")?;
        let networks = (0..count).map(|member| arrays.take_network(&format!("networks.{member}")));
        let networks = networks.collect::<Result<Vec<_>, _>>()?;
        let fits = |mlp: &Mlp| [mlp.inputs(), mlp.outputs()] == [standardiser.width(), OUTPUTS];
        Error::unless(count > 0 && networks.iter().all(fits), "networks")?;
        let [penalty_share] = arrays.take_fixed("penalty_share")?;
        let range = Range::take(arrays, "range")?;
        Ok(Self { describer, range, standardiser, networks, penalty_share })
    }

    /// The networks' mean quantiles for each question, as scaled weights.
    fn quantiles(&self, questions: &[Question]) -> Result<Vec<[f32; QUANTILES]>, Error> {
        let Self { standardiser, networks, .. } = self;
        let mut rows = Rows::for_questions(questions.len());
        for question in questions {
            Error::unless(question.fits(&self.describer.graph), "questions and graph")?;
            self.describer.describe(question, [Hidden::Nothing; 2], &mut rows);
        }
        let inputs = standardiser.inputs(&rows);
        let mut means = vec![[0.0; QUANTILES]; questions.len()];
        for network in networks {
            let outputs = network.forward(&inputs);
            let rows = outputs.as_chunks().0.iter().zip(&rows.anchors).zip(&mut means);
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
}

impl Forecaster for Context {
    fn forecast(&self, questions: &[Question], alpha: Alpha) -> Result<Vec<Ladder>, Error> {
        let transform = &self.describer.stored.transform;
        let windows = Windows::new(alpha, transform, &self.range, self.grid(), self.penalty_share);
        Ok(self
            .quantiles(questions)?
            .iter()
            .map(|scaled_weights| windows.ladder(scaled_weights))
            .collect())
    }

    fn size(&self, ladder: &Ladder) -> f64 {
        nominal_width(ladder)
    }

    fn uses_edge_attributes(&self) -> bool {
        true
    }

    fn grid(&self) -> Grid {
        self.range.grid()
    }

    fn store(&self, arrays: &mut Arrays) -> Option<Recipe> {
        self.describer.put(arrays);
        self.range.put(arrays, "range");
        self.standardiser.put(arrays, "inputs");
        arrays.put("networks", [self.networks.len() as u32]);
        for (member, network) in self.networks.iter().enumerate() {
            arrays.put_network(&format!("networks.{member}"), network);
        }
        arrays.put("penalty_share", [self.penalty_share]);
        Some(Self::RECIPE)
    }
}
