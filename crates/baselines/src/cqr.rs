//! Conformalized quantile regression (Romano et al. 2019): the score is max(low − y, y − high).

use edgecp_conformal::Ladder;
use edgecp_method::{Coverage, Error, Forecaster, Method, Origin, Tuning};

use crate::band_model::{BandModel, EdgeBands};

/// Quantiles from the line graph, with both ends moved out by one margin.
pub const CQR: Method = Method {
    name: "cqr",
    origin: Origin::Paper,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::None,
    train: |training, _| forecaster(&*training.shared(BandModel::train)?),
};

pub(crate) fn forecaster(model: &BandModel) -> Result<Box<dyn Forecaster>, Error> {
    let ladder = |[mean, low, high]: [f64; 3], spread| Ladder::widening(mean, [low, high], spread);
    Ok(Box::new(EdgeBands { outputs: model.outputs(None)?, scale: model.scale, ladder }))
}
