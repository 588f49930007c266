//! Split conformal prediction with the score |y − prediction|.

use std::sync::Arc;

use edgecp_conformal::{Alpha, Ladder};
use edgecp_graph::Question;
use edgecp_method::{Arrays, Coverage, Error, Forecaster, Method, Origin, Recipe, Tuning};
use edgecp_models::PairModel;

/// The paper's model, with one width for every edge.
pub const VANILLA: Method = Method {
    name: "vanilla",
    origin: Origin::Paper,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::None,
    train: |training, _| Ok(Box::new(Vanilla(training.shared(PairModel::train)?))),
};

/// The trained model of [`VANILLA`].
#[derive(Debug, Clone)]
pub struct Vanilla(Arc<PairModel>);

impl Vanilla {
    /// How it is restored.
    pub const RECIPE: Recipe = Recipe {
        name: "vanilla",
        number: 1,
        restore: |graph, arrays| Ok(Box::new(Self(PairModel::take(arrays, graph)?.into()))),
    };
}

impl Forecaster for Vanilla {
    fn forecast(&self, questions: &[Question], _: Alpha) -> Result<Vec<Ladder>, Error> {
        let arm = self.0.scale().spread;
        let predictions = self.0.predict(&Question::pairs(questions))?;
        Ok(predictions.into_iter().map(|prediction| Ladder::around(prediction, arm, arm)).collect())
    }

    fn store(&self, arrays: &mut Arrays) -> Option<Recipe> {
        self.0.put(arrays);
        Some(Self::RECIPE)
    }
}
