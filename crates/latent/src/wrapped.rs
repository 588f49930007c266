//! Edge-CP around a model that was trained elsewhere.

use edgecp_conformal::{Interval, quantile};
use edgecp_graph::Split;
use edgecp_method::{Error, Settings};
use edgecp_models::PairModel;

use crate::tuning::Search;
use crate::{Design, Examples, LatentBand};

/// One held-out edge in this many chooses the descent and the floor. The rest is halved, as for `edge-cp`.
const VALIDATION_ONE_IN: usize = 5;
/// Pairs between two checks for cancellation.
const ROUND: usize = 8192;

/// A band, and the scores that scale it to any level.
#[derive(Debug, Clone)]
pub struct Wrapped {
    band: LatentBand,
    scores: Vec<f64>,
}

impl Wrapped {
    /// Calibrates on `held_out` edges, which the model must never have trained on. One part of them chooses the
    /// descent, a second gives the radius, and a third scales the band so that its coverage is guaranteed.
    pub fn new(
        model: PairModel,
        design: Design,
        held_out: &Examples,
        settings: &Settings,
    ) -> Result<Self, Error> {
        model.validate(1)?;
        let Settings { alpha, seed, progress } = settings.clone();
        let count = held_out.pairs.len();
        Error::unless(count == held_out.weights.len(), "pairs and weights")?;
        if let Some(row) = held_out.weights.iter().position(|weight| !weight.is_finite()) {
            return Err(Error::NoWeight(row as u32));
        }
        let half = (count - count.div_ceil(VALIDATION_ONE_IN)) / 2;
        if half < alpha.scores_needed() {
            let needed = alpha
                .scores_needed()
                .saturating_mul(2 * VALIDATION_ONE_IN)
                .div_ceil(VALIDATION_ONE_IN - 1);
            return Err(Error::TooFewKnown { needed, found: count });
        }
        let rows: Vec<_> = (0..count as u32).collect();
        let Split { fit, validation, calibration, test } = Split::random(&rows, half, half, seed);
        let [validation, tuning, scaling] =
            [[fit, validation].concat(), calibration, test].map(|rows| {
                let (pairs, weights) = rows
                    .iter()
                    .map(|&row| (held_out.pairs[row as usize], held_out.weights[row as usize]))
                    .unzip();
                Examples { pairs, weights }
            });

        progress.report("searching for surrogates", 0, 1);
        let search = Search { model: model.into(), design, alpha, progress };
        let band = search.tuned(&validation, &tuning)?.with_floor(&validation, alpha)?;
        let ladders = band.ladders(&scaling.pairs)?;
        let scores = ladders
            .iter()
            .zip(&scaling.weights)
            .map(|(ladder, &weight)| ladder.score(weight))
            .collect();
        Ok(Self { band, scores })
    }

    /// The band before it is scaled.
    pub fn band(&self) -> &LatentBand {
        &self.band
    }

    /// The number of edges that scale it.
    pub fn calibration_size(&self) -> usize {
        self.scores.len()
    }

    /// Each pair's interval at the level of the `settings`. It holds the truth with at least that probability, if
    /// the pair is drawn as the held-out edges were.
    pub fn intervals(
        &self,
        pairs: &[[u32; 2]],
        settings: &Settings,
    ) -> Result<Vec<Interval>, Error> {
        let Settings { alpha, progress, .. } = settings;
        Error::unless_enough(self.scores.len(), alpha.scores_needed(), *alpha)?;
        let threshold = quantile(&self.scores, *alpha);
        let mut intervals = Vec::with_capacity(pairs.len());
        for round in pairs.chunks(ROUND) {
            progress.check()?;
            progress.report("answering", intervals.len(), pairs.len());
            intervals
                .extend(self.band.ladders(round)?.iter().map(|ladder| ladder.interval(threshold)));
        }
        let are_sound = intervals.iter().all(|interval| interval.width().is_finite());
        are_sound.then_some(intervals).ok_or(Error::Diverged)
    }
}
