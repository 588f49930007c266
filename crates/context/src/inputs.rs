//! From descriptions to the networks' inputs.
//!
//! A regression on the whole description gives one more anchor, the *blend*. The networks are told how
//! far each other anchor is from it, in units of its errors. They then need only correct a good guess,
//! and can see differences that are far finer than the noise on their inputs.

use arrayvec::ArrayVec;
use edgecp_linalg::{greater, lesser, vectorized};
use edgecp_method::{Arrays, Error};
use rayon::prelude::*;

use crate::describe::{ANCHORS, BLEND, Rows};
use crate::description::Describe;
use crate::regression::{Example, Regression};
use crate::standardiser::Standardiser;

/// Enough rows to fit a few hundred coefficients.
const MOST_ROWS: usize = 50_000;
/// The variance of the noise that the regression allows for on its inputs. A large group's mean without
/// an edge is a little lower the higher that edge's weight is, and an exact fit would read this.
const LEAST_NOISE: f64 = 0.005;
/// Anchors differ by about a third of the weights' deviation, which this brings to unit size.
const DISTANCE_GAIN: f32 = 3.0;
/// The least unit of error, which is near the precision of a scaled weight.
const LEAST_UNIT: f32 = 1e-4;
/// Distances from the blend are squashed to within ± this, and are about straight within one unit.
const REACH: f32 = 3.0;

#[derive(Debug)]
pub(crate) struct Inputs {
    standardiser: Standardiser,
    /// The anchors that some row has, from the best single one, which is the *base* of the blend.
    slots: Vec<u32>,
    /// Of the standardised features and the anchors' distances from the base.
    blend: Regression,
    /// The blend's mean absolute error.
    unit: f32,
}

impl Inputs {
    /// Fits to blocks of rows, each with its edges' scaled weights. A forecast has a longer past than any
    /// example had, and its features are kept within theirs.
    pub fn fit(blocks: &[Rows], targets: &[Vec<f32>], describer: &dyn Describe) -> Self {
        let emphasis = describer.transform().emphasis();
        let standardiser = Standardiser::new(blocks, describer.is_forecast());
        let count: usize = targets.iter().map(Vec::len).sum();
        let sample: Vec<_> = blocks.iter().zip(targets).step_by(count / MOST_ROWS + 1).collect();
        let anchors = || sample.iter().flat_map(|(rows, _)| &rows.anchors);
        let is_used = |&slot: &u32| anchors().any(|row| row[slot as usize].is_finite());
        let mut slots: Vec<_> = (0..ANCHORS as u32).filter(is_used).collect();
        let targets = || sample.iter().flat_map(|(_, targets)| *targets);
        let error = |&slot: &u32| {
            let error =
                |(&target, anchors)| emphasis.at(target).0 - emphasis.at(base(anchors, &[slot])).0;
            targets().zip(anchors()).map(|row| f64::from(error(row)).abs()).sum::<f64>()
        };
        let errors: Vec<_> = slots.par_iter().map(error).collect();
        if let Some(best) = (0..slots.len()).min_by(|&a, &b| errors[a].total_cmp(&errors[b])) {
            slots.swap(0, best);
        }

        let width = standardiser.width() + slots.len();
        let of_block = |&(rows, _): &(&Rows, _)| regressors(&standardiser, &slots, rows);
        let regressors: Vec<_> = sample.par_iter().map(of_block).collect();
        let lanes = sample.iter().flat_map(|(rows, _)| &rows.lanes);
        let rests =
            targets().zip(anchors()).map(|(target, anchors)| target - base(anchors, &slots));
        let rows = regressors.iter().flat_map(|block| block.chunks(width));
        let example =
            |((&lane, inputs), target)| Example { lane: usize::from(lane), inputs, target };
        let examples: Vec<_> = lanes.zip(rows).zip(rests).map(example).collect();
        let blend = Regression::fit(&examples, LEAST_NOISE);
        let unit = blend.mean_error(&examples).max(LEAST_UNIT);
        Self { standardiser, slots, blend, unit }
    }

    /// The number of inputs.
    pub fn width(&self) -> usize {
        self.standardiser.width() + self.slots.len() + 1
    }

    /// A row of inputs for each description, whose anchors gain the blend.
    pub fn of(&self, rows: &mut Rows) -> Vec<f32> {
        let regressors = regressors(&self.standardiser, &self.slots, rows);
        let features = self.standardiser.width();
        // The networks have not learned how far to trust an anchor that no example had.
        let is_unmet = |slot: &usize| !self.slots.contains(&(*slot as u32));
        let unmet: ArrayVec<_, ANCHORS> = (0..ANCHORS).filter(is_unmet).collect();
        let mut inputs = Vec::with_capacity(rows.anchors.len() * self.width());
        let each =
            regressors.chunks(features + self.slots.len()).zip(&mut rows.anchors).zip(&rows.lanes);
        vectorized(
            #[inline(always)]
            || {
                for ((row, anchors), &lane) in each {
                    let blend = base(anchors, &self.slots) + self.blend.estimate(lane.into(), row);
                    unmet.iter().for_each(|&slot| anchors[slot] = f32::NAN);
                    anchors[BLEND] = blend;
                    let distances = anchors.map(|anchor| squashed((anchor - blend) / self.unit));
                    inputs.extend_from_slice(&row[..features]);
                    inputs.push(lesser(2.0 * REACH, greater(-2.0 * REACH, blend)));
                    inputs.extend(self.slots.iter().map(|&slot| distances[slot as usize]));
                }
            },
        );
        inputs
    }

    pub fn put(&self, arrays: &mut Arrays, name: &str) {
        self.standardiser.put(arrays, name);
        arrays.put(&format!("{name}.slots"), self.slots.clone());
        self.blend.put(arrays, &format!("{name}.blend"));
        arrays.put(&format!("{name}.unit"), [self.unit]);
    }

    /// Restores it for descriptions of this many `features`.
    pub fn take(arrays: &mut Arrays, name: &str, features: usize) -> Result<Self, Error> {
        let standardiser = Standardiser::take(arrays, name, features)?;
        let slots: Vec<u32> = arrays.take(&format!("{name}.slots"))?;
        Error::unless(
            standardiser.width() > 0 && slots.iter().all(|&slot| (slot as usize) < ANCHORS),
            "anchors",
        )?;
        let blend =
            Regression::take(arrays, &format!("{name}.blend"), standardiser.width() + slots.len())?;
        let [unit] = arrays.take_fixed(&format!("{name}.unit"))?;
        Ok(Self { standardiser, slots, blend, unit })
    }
}

/// A row's anchor in the first of the `slots`, or else its very first, which every row has.
#[inline(always)]
fn base(anchors: &[f32; ANCHORS], slots: &[u32]) -> f32 {
    let best = slots.first().map(|&slot| anchors[slot as usize]);
    best.filter(|anchor| anchor.is_finite()).unwrap_or(anchors[0])
}

/// For each row, its standardised features and its anchors' distances from the base. A missing anchor
/// is taken to agree with that.
fn regressors(standardiser: &Standardiser, slots: &[u32], rows: &Rows) -> Vec<f32> {
    let features = standardiser.inputs(rows);
    let mut all = Vec::with_capacity(features.len() + rows.anchors.len() * slots.len());
    for (features, anchors) in features.chunks(standardiser.width()).zip(&rows.anchors) {
        let base = base(anchors, slots);
        let distance = |&slot: &u32| {
            Some(DISTANCE_GAIN * (anchors[slot as usize] - base))
                .filter(|d| d.is_finite())
                .unwrap_or(0.0)
        };
        all.extend(features.iter().copied().chain(slots.iter().map(distance)));
    }
    all
}

/// A distance within ± [`REACH`], which is zero for a missing anchor.
#[inline(always)]
fn squashed(distance: f32) -> f32 {
    if distance.abs() < f32::INFINITY {
        REACH * distance / (REACH - 1.0 + distance.abs())
    } else {
        0.0
    }
}
