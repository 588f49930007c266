//! The paper's side tables: the four scores, the three bounds and the expansion condition.

use edgecp_bounds::{Bounder, Norm, Propagation};
use edgecp_conformal::quantile;
use edgecp_method::{Calibrated, Coverage, Error, Folds};
use serde::{Deserialize, Serialize};

use crate::methods::{converged, scalable, search, tuned};
use crate::{Design, Examples, LatentBand, Score};

/// A band for each score. All have the η and M that were tuned for `cat`, and none is scaled:
/// tuning or scaling each would hide how they differ.
pub fn scores(folds: &Folds, norm: Norm) -> Result<Vec<(Score, Calibrated)>, Error> {
    let training = folds.training();
    let calibration = folds.calibration();
    let bounder = Bounder { norm, ..Bounder::default() };
    let cat = tuned(training, calibration, Design { score: Score::Cat, bounder })?;
    let examples = Examples::of(&training.graph, calibration);
    let model = |score| {
        let design = Design { score, bounder };
        let band = search(training, design)?.after(cat.descent, &examples)?;
        Ok((
            score,
            Calibrated::new(Box::new(band), Coverage::Tuned, training, calibration.clone())?,
        ))
    };
    Score::ALL.into_iter().map(model).collect()
}

/// `edge-cp` with another way to bound the decoder.
pub fn with_propagation(folds: &Folds, propagation: Propagation) -> Result<Calibrated, Error> {
    let training = folds.training();
    let calibration = folds.calibration();
    let [tuning, scoring] = calibration.halves(training.settings.seed);
    let design =
        Design { bounder: Bounder { propagation, ..Bounder::default() }, score: Score::Cat };
    let band = scalable(training, &tuning, design)?;
    Calibrated::new(Box::new(band), Coverage::Guaranteed, training, scoring)
}

/// How calibration scores lie around their conformal quantile.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Dispersion {
    /// The quantile.
    pub quantile: f64,
    /// The scores' mean distance from it.
    pub mean_distance: f64,
}

/// Theorem 1 assumes that scores lie nearer to their quantile in latent space than in output space.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Expansion {
    /// The latent scores of the descent that `edge-cp-paper` selects.
    pub early_stopped: Dispersion,
    /// The latent scores of the converged descent.
    pub converged: Dispersion,
    /// The absolute errors, in the weights' units.
    pub output: Dispersion,
}

/// Measures both sides of the expansion condition on the calibration fold.
pub fn expansion(folds: &Folds) -> Result<Expansion, Error> {
    let training = folds.training();
    let calibration = folds.calibration();
    let examples = Examples::of(&training.graph, calibration);
    let dispersion = |scores: Vec<f64>| {
        let quantile = quantile(&scores, training.settings.alpha);
        let total: f64 = scores.iter().map(|score| (score - quantile).abs()).sum();
        Dispersion { quantile, mean_distance: total / scores.len() as f64 }
    };
    let latent = |band: &LatentBand| {
        let scores = band.descent.last_scores(
            &band.model,
            band.design,
            &examples,
            1,
            &training.settings.progress,
        )?;
        Ok::<_, Error>(dispersion(scores.into_iter().map(f64::from).collect()))
    };
    let early = tuned(training, calibration, Design::default())?;
    let predictions = early.model.predict(&examples.pairs)?;
    let errors =
        predictions.iter().zip(&examples.weights).map(|(guess, truth)| (guess - truth).abs());
    Ok(Expansion {
        early_stopped: latent(&early)?,
        converged: latent(&converged(training, calibration)?)?,
        output: dispersion(errors.collect()),
    })
}
