//! Split conformal prediction with the score |y − prediction|.

use std::sync::Arc;

use edgecp_conformal::{Alpha, Ladder};
use edgecp_graph::{Graph, Question};
use edgecp_method::{Coverage, Error, Forecaster, Method, Origin, Tuning};
use edgecp_models::PairModel;
use serde::{Deserialize, Serialize};

/// The paper's model, with one width for every edge.
pub const VANILLA: Method = Method {
    name: "vanilla",
    origin: Origin::Paper,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::None,
    train: |training, _| Ok(Box::new(Vanilla(training.shared(PairModel::train)?))),
};

/// The trained model of [`VANILLA`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Vanilla(Arc<PairModel>);

impl Forecaster for Vanilla {
    fn forecast(&self, questions: &[Question], _: Alpha) -> Result<Vec<Ladder>, Error> {
        let arm = self.0.scale().spread;
        let predictions = self.0.predict(&Question::pairs(questions))?;
        Ok(predictions.into_iter().map(|prediction| Ladder::around(prediction, arm, arm)).collect())
    }

    fn validate(&self, _: &Graph) -> Result<(), Error> {
        self.0.validate(1)
    }
}
