//! Choosing the step size η and the number of steps M, which the paper leaves open.

use std::sync::Arc;

use edgecp_conformal::{Alpha, quantile};
use edgecp_linalg::dot;
use edgecp_method::{Error, Progress};
use edgecp_models::PairModel;
use rayon::prelude::*;

use crate::{Descent, Design, Examples, LatentBand};

/// The authors' limit on M.
const MOST_STEPS: usize = 200;
/// The share of its error that one step takes from an edge with the typical gradient. It is small,
/// so that M sets the radius finely, but all the steps together still take over half.
const FIRST_ERROR_SHARE: f32 = 0.004;
/// What η is multiplied by when no M covers. More would save descents, and leave M a coarser
/// choice.
const GROWTH: f32 = 4.0;
/// After this many, even edges with a hundredth of the typical squared gradient arrive in one step.
const GROWTHS: usize = 8;
/// A share at which most edges arrive within a few steps of their last kink.
const CONVERGING_ERROR_SHARE: f32 = 0.5;
/// Ends the descent of an edge whose weight the decoder cannot reach.
const CONVERGING_STEPS: usize = 2000;
/// Edges for one task of the thread pool.
const BLOCK: usize = 96;

/// What stays the same while descents are tried.
pub(crate) struct Search {
    pub model: Arc<PairModel>,
    pub design: Design,
    pub alpha: Alpha,
    pub progress: Progress,
}

impl Search {
    fn unwatched(model: Arc<PairModel>, design: Design, alpha: Alpha) -> Self {
        Self { model, design, alpha, progress: Progress::default() }
    }

    /// See [`LatentBand::tuned`].
    pub fn tuned(
        &self,
        validation: &Examples,
        calibration: &Examples,
    ) -> Result<LatentBand, Error> {
        let validation = validation.sample();
        let mut rate = FIRST_ERROR_SHARE * unit_rate(&self.model, &validation)?;
        let mut growths = 0;
        loop {
            let longest = Descent { rate, steps: MOST_STEPS };
            let paths = longest.last_scores(
                &self.model,
                self.design,
                calibration,
                MOST_STEPS,
                &self.progress,
            )?;
            let band = |steps: usize| {
                let scores = paths.iter().skip(steps - 1).step_by(MOST_STEPS);
                self.band(Descent { rate, steps }, scores)
            };
            let covers = |steps| band(steps)?.covers(&validation, self.alpha);
            if covers(MOST_STEPS)? {
                let (mut too_few, mut enough) = (0, MOST_STEPS);
                while enough - too_few > 1 {
                    let middle = usize::midpoint(too_few, enough);
                    if covers(middle)? { enough = middle } else { too_few = middle }
                }
                return band(enough);
            }
            if growths == GROWTHS {
                return band(MOST_STEPS);
            }
            rate *= GROWTH;
            growths += 1;
        }
    }

    /// See [`LatentBand::converged`].
    pub fn converged(&self, calibration: &Examples) -> Result<LatentBand, Error> {
        let rate = CONVERGING_ERROR_SHARE * unit_rate(&self.model, &calibration.sample())?;
        self.after(Descent { rate, steps: CONVERGING_STEPS }, calibration)
    }

    /// See [`LatentBand::after`].
    pub fn after(&self, descent: Descent, calibration: &Examples) -> Result<LatentBand, Error> {
        let scores =
            descent.last_scores(&self.model, self.design, calibration, 1, &self.progress)?;
        self.band(descent, scores.iter())
    }

    /// The band whose radius is the conformal quantile of a descent's scores.
    fn band<'a>(
        &self,
        descent: Descent,
        scores: impl Iterator<Item = &'a f32>,
    ) -> Result<LatentBand, Error> {
        self.progress.check()?;
        let scores: Vec<_> = scores.map(|&score| f64::from(score)).collect();
        Error::unless_enough(scores.len(), self.alpha.scores_needed(), self.alpha)?;
        let radius = quantile(&scores, self.alpha) as f32;
        if !radius.is_finite() {
            return Err(Error::Diverged);
        }
        Ok(LatentBand {
            model: self.model.clone(),
            design: self.design,
            descent,
            radius,
            floor: 0.0,
        })
    }
}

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
        Search::unwatched(model, design, alpha).tuned(validation, calibration)
    }

    /// Runs the descent on `calibration` until the surrogates give the true weights.
    pub fn converged(
        model: Arc<PairModel>,
        design: Design,
        calibration: &Examples,
        alpha: Alpha,
    ) -> Result<Self, Error> {
        Search::unwatched(model, design, alpha).converged(calibration)
    }

    /// Runs the given descent on `calibration`.
    pub fn after(
        descent: Descent,
        model: Arc<PairModel>,
        design: Design,
        calibration: &Examples,
        alpha: Alpha,
    ) -> Result<Self, Error> {
        Search::unwatched(model, design, alpha).after(descent, calibration)
    }

    /// Whether the unscaled band holds 1 − α of the examples' weights.
    fn covers(&self, examples: &Examples, alpha: Alpha) -> Result<bool, Error> {
        let blocks = examples.pairs.par_chunks(BLOCK).zip(examples.weights.par_chunks(BLOCK));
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
