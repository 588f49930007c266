//! Choosing the step size η and the number of steps M, which the paper leaves open.

use std::sync::Arc;

use edgecp_conformal::{Alpha, quantile};
use edgecp_linalg::dot;
use edgecp_method::Error;
use edgecp_models::PairModel;
use rayon::prelude::*;

use crate::{Descent, Design, Examples, LatentBand};

/// The authors' limit on M.
const MOST_STEPS: usize = 200;
/// The share of its error that one step takes from an edge with the typical gradient.
const FIRST_PACE: f32 = 0.004;
const GROWTH: f32 = 4.0;
const GROWTHS: usize = 8;
/// A pace at which most edges arrive within a few steps of their last kink.
const CONVERGING_PACE: f32 = 0.5;
const CONVERGING_STEPS: usize = 2000;

impl LatentBand {
    /// Stops the descent on `calibration` at the M, found by bisection, whose band covers 1 − α of
    /// `validation`. If the largest M falls short, η grows.
    pub fn tuned(
        model: Arc<PairModel>,
        design: Design,
        validation: &Examples,
        calibration: &Examples,
        alpha: Alpha,
    ) -> Result<Self, Error> {
        let validation = validation.sample();
        let mut rate = FIRST_PACE * unit_rate(&model, &validation)?;
        let mut growths = 0;
        loop {
            let paths = Descent { rate, steps: MOST_STEPS }.paths(&model, design, calibration)?;
            let band = |steps: usize| {
                let scores = paths.iter().skip(steps - 1).step_by(MOST_STEPS);
                Self::from_scores(model.clone(), design, Descent { rate, steps }, scores, alpha)
            };
            let covers = |steps| band(steps)?.covers(&validation, alpha);
            if covers(MOST_STEPS)? {
                let (mut short, mut enough) = (0, MOST_STEPS);
                while enough - short > 1 {
                    let middle = usize::midpoint(short, enough);
                    if covers(middle)? { enough = middle } else { short = middle }
                }
                return band(enough);
            }
            if growths == GROWTHS {
                return band(MOST_STEPS);
            }
            (rate, growths) = (rate * GROWTH, growths + 1);
        }
    }

    /// Runs the descent on `calibration` until the surrogates give the true weights.
    pub fn converged(
        model: Arc<PairModel>,
        design: Design,
        calibration: &Examples,
        alpha: Alpha,
    ) -> Result<Self, Error> {
        let rate = CONVERGING_PACE * unit_rate(&model, &calibration.sample())?;
        Self::after(Descent { rate, steps: CONVERGING_STEPS }, model, design, calibration, alpha)
    }

    /// Runs the given descent on `calibration`.
    pub fn after(
        descent: Descent,
        model: Arc<PairModel>,
        design: Design,
        calibration: &Examples,
        alpha: Alpha,
    ) -> Result<Self, Error> {
        let scores = descent.scores(&model, design, calibration)?;
        Self::from_scores(model, design, descent, scores.iter(), alpha)
    }

    fn from_scores<'a>(
        model: Arc<PairModel>,
        design: Design,
        descent: Descent,
        scores: impl Iterator<Item = &'a f32>,
        alpha: Alpha,
    ) -> Result<Self, Error> {
        let scores: Vec<_> = scores.map(|&score| f64::from(score)).collect();
        Error::unless_enough(scores.len(), alpha.scores_needed(), alpha)?;
        let radius = quantile(&scores, alpha) as f32;
        if !radius.is_finite() {
            return Err(Error::Diverged);
        }
        Ok(Self { model, design, descent, radius, floor: 0.0 })
    }

    fn covers(&self, examples: &Examples, alpha: Alpha) -> Result<bool, Error> {
        let blocks = examples.pairs.par_chunks(96).zip(examples.weights.par_chunks(96));
        let count = |(pairs, weights): (_, &[f64])| {
            let ladders = self.ladders(pairs)?;
            let cases = ladders.iter().zip(weights);
            Ok(cases.filter(|&(ladder, &weight)| ladder.interval(1.0).contains(weight)).count())
        };
        let covered = blocks.map(count).sum::<Result<usize, Error>>()?;
        Ok(covered as f64 >= (1.0 - alpha.get()) * examples.pairs.len() as f64)
    }
}

/// The η at which one step would take an edge with the mean squared gradient to its weight.
fn unit_rate(model: &PairModel, examples: &Examples) -> Result<f32, Error> {
    let decoder = model.decoder();
    let gradients = decoder.gradients(&decoder.trace(&model.points(&examples.pairs)?));
    let mean = dot(&gradients, &gradients) / examples.pairs.len() as f32;
    Ok(if mean > 0.0 { 0.5 / mean } else { 1.0 })
}
