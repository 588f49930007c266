//! The four variants of Edge-CP as methods. They share one trained model.

use edgecp_bounds::Norm;
use edgecp_method::{Coverage, Error, Fold, Method, Origin, Training, Tuning};
use edgecp_models::PairModel;

use crate::tuning::Search;
use crate::{Design, Examples, FirstOrder, LatentBand};

/// The tuned band from half of the calibration fold, with its arms scaled on the other half.
pub const EDGE_CP: Method = Method {
    name: "edge-cp",
    origin: Origin::Paper,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::Half,
    train: |training, half| Ok(Box::new(scalable(training, half, Design::default())?)),
};

/// Algorithms 1 and 2, stopped early so that the band covers the validation fold.
pub const EDGE_CP_PAPER: Method = Method {
    name: "edge-cp-paper",
    origin: Origin::Paper,
    coverage: Coverage::Tuned,
    tuning: Tuning::All,
    train: |training, fold| Ok(Box::new(tuned(training, fold, Design::default())?)),
};

/// Algorithms 1 and 2, with the descent run until the surrogates give the true weights.
pub const EDGE_CP_CONVERGED: Method = Method {
    name: "edge-cp-converged",
    origin: Origin::Paper,
    coverage: Coverage::Uncalibrated,
    tuning: Tuning::All,
    train: |training, fold| Ok(Box::new(converged(training, fold)?)),
};

/// The first-order limit: the absolute error over the dual norm of the decoder's gradient.
pub const EDGE_CP_FAST: Method = Method {
    name: "edge-cp-fast",
    origin: Origin::Ours,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::None,
    train: |training, _| {
        let model = training.shared(PairModel::train)?;
        let validation = Examples::of(&training.graph, &training.validation);
        Ok(Box::new(FirstOrder::new(model, Norm::Max, &validation, training.settings.alpha)?))
    },
};

/// A search on the paper's model, which is trained unless another method has done so.
pub(crate) fn search(training: &Training, design: Design) -> Result<Search, Error> {
    let model = training.shared(PairModel::train)?;
    let progress = training.settings.progress.clone();
    progress.report("searching for surrogates", 0, 1);
    Ok(Search { model, design, alpha: training.settings.alpha, progress })
}

/// The band from a descent on `fold` that stops once the validation fold is covered.
pub(crate) fn tuned(training: &Training, fold: &Fold, design: Design) -> Result<LatentBand, Error> {
    let [validation, fold] = [&training.validation, fold].map(|f| Examples::of(&training.graph, f));
    search(training, design)?.tuned(&validation, &fold)
}

/// The tuned band with a floor under its arms.
pub(crate) fn scalable(
    training: &Training,
    fold: &Fold,
    design: Design,
) -> Result<LatentBand, Error> {
    let validation = Examples::of(&training.graph, &training.validation);
    tuned(training, fold, design)?.with_floor(&validation, training.settings.alpha)
}

/// The band from a descent on `fold` that runs to its end.
pub(crate) fn converged(training: &Training, fold: &Fold) -> Result<LatentBand, Error> {
    search(training, Design::default())?.converged(&Examples::of(&training.graph, fold))
}
