//! Error-reweighted CQR (Luo and Colombo, arXiv 2406.08281): CQR's score over high − low.

use edgecp_conformal::{Alpha, Ladder};
use edgecp_graph::Question;
use edgecp_method::{Coverage, Error, Forecaster, Method, Origin, Tuning};
use edgecp_models::PairModel;

use crate::band_model::{band_objective, schedule};

/// The least width that a score is divided by, as a share of the weights' spread. Quantiles that
/// meet or cross would otherwise give scores without bound.
const WIDTH_FLOOR: f64 = 0.01;

/// The paper's encoder with a quantile decoder, and margins in proportion to the width.
pub const CQR_ERC: Method = Method {
    name: "cqr-erc",
    origin: Origin::Paper,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::None,
    train: |training, _| {
        let schedule = schedule("training the quantile network", training);
        Ok(Box::new(Reweighted(PairModel::train_for(
            training,
            band_objective(training),
            schedule,
        )?)))
    },
};

struct Reweighted(PairModel);

impl Forecaster for Reweighted {
    fn forecast(&self, questions: &[Question], _: Alpha) -> Result<Vec<Ladder>, Error> {
        let floor = WIDTH_FLOOR * self.0.scale().spread;
        let outputs = self.0.predict(&Question::pairs(questions))?;
        let ladder = |&[mean, low, high]: &[f64; 3]| {
            Ladder::widening(mean, [low, high], (high - low).max(floor))
        };
        Ok(outputs.as_chunks().0.iter().map(ladder).collect())
    }
}
