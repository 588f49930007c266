//! Algorithm 1: s ← s − η·∂(g(s) − y)²/∂s, from the encoder's embeddings towards a surrogate.
//!
//! A ReLU network is linear between kinks, so its gradient holds until a neuron switches. Each
//! round evaluates the network once for a block of edges, and then takes all of each edge's steps
//! up to its next kink in closed form. The steps are those of the plain loop.

use edgecp_linalg::{Mlp, dot, lesser, reduce, vectorized};
use edgecp_method::{Error, Progress};
use edgecp_models::PairModel;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Design, Examples};

/// Edges for one task of the thread pool.
const BLOCK: usize = 96;
/// A surrogate this near to its weight, in the decoder's units, has arrived. Going nearer would
/// take many steps and hardly move the score.
const ARRIVED: f32 = 1e-4;

/// The step size η and the number of steps M.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Descent {
    /// The step size. A step that would pass the true weight is cut short, so none can diverge.
    pub rate: f32,
    /// The number of steps.
    pub steps: usize,
}

/// The state of one edge's descent.
struct Surrogate<'a> {
    target: f32,
    steps_taken: usize,
    /// The scores after the last steps, as many as are wanted.
    scores: &'a mut [f32],
}

impl Descent {
    /// Each example's score after the last step.
    pub fn scores(
        self,
        model: &PairModel,
        design: Design,
        of: &Examples,
    ) -> Result<Vec<f32>, Error> {
        self.last_scores(model, design, of, 1, &Progress::default())
    }

    /// For each example in turn, its score after each step.
    pub fn paths(
        self,
        model: &PairModel,
        design: Design,
        of: &Examples,
    ) -> Result<Vec<f32>, Error> {
        self.last_scores(model, design, of, self.steps.max(1), &Progress::default())
    }

    /// For each example in turn, its scores after the last `kept` steps.
    pub(crate) fn last_scores(
        self,
        model: &PairModel,
        design: Design,
        examples: &Examples,
        kept: usize,
        progress: &Progress,
    ) -> Result<Vec<f32>, Error> {
        model.validate(1)?;
        Error::unless(examples.pairs.len() == examples.weights.len(), "pairs and weights")?;
        let mut scores = vec![0.0; examples.pairs.len() * kept];
        let blocks = examples.pairs.par_chunks(BLOCK).zip(examples.weights.par_chunks(BLOCK));
        blocks.zip(scores.par_chunks_mut(BLOCK * kept)).try_for_each(
            |((pairs, weights), scores)| {
                progress.check()?;
                let surrogate = |(&weight, scores)| Surrogate {
                    target: model.scale().shrink(weight),
                    steps_taken: 0,
                    scores,
                };
                let surrogates =
                    weights.iter().zip(scores.chunks_mut(kept)).map(surrogate).collect();
                let starts = model.points(pairs)?;
                vectorized(
                    #[inline(always)]
                    || self.descend(model.decoder(), design, starts, surrogates),
                );
                Ok(())
            },
        )?;
        Ok(scores)
    }

    /// Takes a block of surrogates from `points` through all their steps.
    #[inline(always)]
    fn descend(
        self,
        decoder: &Mlp,
        design: Design,
        mut points: Vec<f32>,
        mut surrogates: Vec<Surrogate>,
    ) {
        let width = decoder.inputs();
        let mut moves = vec![0.0; points.len()];
        while !surrogates.is_empty() && self.steps > 0 {
            let trace = decoder.trace(&points[..surrogates.len() * width]);
            let gradients = decoder.gradients(&trace);
            let slopes = decoder.hidden_slopes(&trace, &gradients);
            for row in (0..surrogates.len()).rev() {
                let surrogate = &mut surrogates[row];
                let span = row * width..(row + 1) * width;
                let residual = surrogate.target - trace.output[row];
                let mut kink = f32::INFINITY;
                for ((values, slopes), layer) in
                    trace.hidden.iter().zip(&slopes).zip(decoder.layers())
                {
                    let neurons = row * layer.outputs()..(row + 1) * layer.outputs();
                    let next =
                        next_kink(&values[neurons.clone()], &slopes[neurons], residual.signum());
                    kink = lesser(kink, next);
                }
                let gradient = &gradients[span.clone()];
                let along =
                    self.advance(surrogate, design, residual, kink, &moves[span.clone()], gradient);
                let finished = surrogate.steps_taken == self.steps;
                let last = (surrogates.len() - 1) * width;
                for values in [&mut points, &mut moves] {
                    if finished {
                        values.copy_within(last..last + width, span.start);
                    } else {
                        let values = values[span.clone()].iter_mut();
                        values.zip(gradient).for_each(|(value, slope)| *value += along * slope);
                    }
                }
                if finished {
                    surrogates.swap_remove(row);
                }
            }
        }
    }

    /// Steps along `gradient` until past `kink` times it, and returns the multiple reached.
    #[inline(always)]
    fn advance(
        self,
        surrogate: &mut Surrogate,
        design: Design,
        mut residual: f32,
        kink: f32,
        moved: &[f32],
        gradient: &[f32],
    ) -> f32 {
        let squared_norm = dot(gradient, gradient);
        let step_size = lesser(squared_norm.recip(), 2.0 * self.rate);
        let first_kept = self.steps.saturating_sub(surrogate.scores.len());
        let mut along = 0.0;
        loop {
            if !(residual.abs() > ARRIVED && squared_norm > 0.0) {
                let score = design.score.of(design.bounder.norm, moved, along, gradient);
                surrogate.scores[surrogate.steps_taken.saturating_sub(first_kept)..].fill(score);
                surrogate.steps_taken = self.steps;
                return along;
            }
            along += step_size * residual;
            residual *= 1.0 - step_size * squared_norm;
            if let Some(slot) = surrogate.steps_taken.checked_sub(first_kept) {
                surrogate.scores[slot] =
                    design.score.of(design.bounder.norm, moved, along, gradient);
            }
            surrogate.steps_taken += 1;
            if surrogate.steps_taken == self.steps || along.abs() >= kink {
                return along;
            }
        }
    }
}

/// How far the point can go, in the direction of `sign`, before one of these neurons switches.
#[inline(always)]
fn next_kink(values: &[f32], slopes: &[f32], sign: f32) -> f32 {
    let distance = |value: f32, slope: f32| {
        let distance = -value / (sign * slope);
        if distance >= 0.0 { distance } else { f32::INFINITY }
    };
    reduce([values, slopes], f32::INFINITY, distance, lesser)
}
