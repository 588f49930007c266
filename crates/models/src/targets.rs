//! Weights in a network's units.

use edgecp_method::{Fold, Training};
use edgecp_train::{Batch, Scale};

/// The shares between which nearly all weights lie. A few wild ones cannot move them.
const BULK: [f64; 2] = [0.01, 0.99];
/// A weight is wild if it lies this many times the bulk's span outside it. Real heavy tails mostly stay within.
const WILD_SPANS: f64 = 4.0;
/// The deviations at which a wild weight is cut off, about where the fence of a heavy tail stands.
const REACH: f32 = 30.0;

/// The scale on which a network learns the training weights. The paper's protocol standardises them as they are.
/// With informed inputs, a few wild ones are kept from squashing the rest.
pub fn scale_for(training: &Training) -> Scale {
    let mut weights = training.weights();
    if training.inform.is_some() {
        let mut sorted = weights.clone();
        let [low, high] = BULK.map(|share| {
            let rank = (share * sorted.len() as f64) as usize;
            *sorted.select_nth_unstable_by(rank, f64::total_cmp).1
        });
        let room = if high > low { WILD_SPANS * (high - low) } else { f64::INFINITY };
        weights.iter_mut().for_each(|weight| *weight = weight.max(low - room).min(high + room));
    }
    Scale::of(&weights)
}

/// Edges with their weights in a network's units.
#[derive(Debug, Clone, Default)]
pub struct Targets {
    /// The edges.
    pub edges: Vec<u32>,
    /// The scaled weight of each.
    pub values: Vec<f32>,
}

impl Targets {
    /// All of a fold.
    pub fn of(fold: &Fold, scale: Scale) -> Self {
        let (edges, values) =
            fold.iter().map(|(edge, weight)| (edge, scale.shrink(weight))).unzip();
        Self { edges, values }
    }

    /// A batch of a fold's edges. Rows beyond the fold are left out.
    pub fn of_batch(fold: &Fold, batch: Batch, scale: Scale) -> Self {
        let target = |&row: &u32| {
            let edge = *fold.edges.get(row as usize)?;
            Some((edge, scale.shrink(*fold.weights.get(row as usize)?)))
        };
        let (edges, values) = batch.rows.iter().filter_map(target).unzip();
        Self { edges, values }
    }

    /// The same with wild weights cut off, wherever [`scale_for`] passed over them.
    pub fn tamed(mut self, training: &Training) -> Self {
        if training.inform.is_some() {
            self.values.iter_mut().for_each(|value| *value = value.clamp(-REACH, REACH));
        }
        self
    }
}
