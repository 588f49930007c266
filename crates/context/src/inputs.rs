//! From descriptions to the networks' inputs.
//!
//! A regression on the whole description gives one more anchor, the *blend*. The networks are told how
//! far each other anchor is from it, in units of its errors. They then need only correct a good guess,
//! and can see differences that are far finer than the noise on their inputs.

use edgecp_linalg::{greater, lesser, vectorized};
use edgecp_method::{Arrays, Error};
use rayon::prelude::*;

use crate::describe::{ANCHORS, BLEND, Rows};
use crate::regression::{Regression, Samples};
use crate::standardiser::Standardiser;

/// Enough rows to fit a few hundred coefficients.
const MOST_ROWS: usize = 50_000;
/// The least unit of error, which is near the precision of a scaled weight.
const LEAST_UNIT: f32 = 1e-4;
/// Distances from the blend are squashed to within ± this, and are about straight within one unit.
const REACH: f32 = 3.0;

#[derive(Debug)]
pub(crate) struct Inputs {
    standardiser: Standardiser,
    /// The anchors that some row has, but for the first, which all have.
    slots: Vec<u32>,
    /// Of the standardised features and the anchors' distances from the first.
    blend: Regression,
    /// The blend's mean absolute error.
    unit: f32,
}

impl Inputs {
    /// Fits to blocks of rows, each with its edges' scaled weights.
    pub fn fit(
        blocks: &[Rows],
        targets: &[Vec<f32>],
        emphasis: crate::transform::Emphasis,
    ) -> Self {
        let standardiser = Standardiser::new(blocks);
        let count: usize = targets.iter().map(Vec::len).sum();
        let sample: Vec<_> = blocks.iter().zip(targets).step_by(count / MOST_ROWS + 1).collect();
        let is_used = |&slot: &u32| {
            sample
                .iter()
                .any(|(rows, _)| rows.anchors.iter().any(|row| row[slot as usize].is_finite()))
        };
        let slots: Vec<_> = (1..ANCHORS as u32).filter(is_used).collect();
        let width = standardiser.width() + slots.len();
        let regressors: Vec<_> =
            sample.par_iter().map(|(rows, _)| regressors(&standardiser, &slots, rows)).collect();
        let examples = || {
            sample.iter().zip(&regressors).flat_map(|((rows, targets), regressors)| {
                let rests = rows.anchors.iter().zip(*targets).map(|(anchors, target)| {
                    (target - anchors[0], emphasis.at(anchors[0]).1.powf(crate::knob!("EP", 0.0)))
                });
                rows.lanes
                    .iter()
                    .map(|&lane| usize::from(lane))
                    .zip(regressors.chunks(width))
                    .zip(rests)
            })
        };
        let mut samples = Samples::new(width);
        examples().for_each(|((lane, row), (rest, stress))| samples.push(lane, row, rest, stress));
        let mut blend = Regression::fit(&samples, crate::knob!("LN", 0.01).into());
        let mean_error = |blend: &Regression| {
            let errors = examples().map(|((lane, row), (rest, stress))| {
                f64::from(rest - blend.estimate(lane, row)).abs()
            });
            ((errors.sum::<f64>() / examples().count() as f64) as f32).max(LEAST_UNIT)
        };
        for _ in 0..crate::knob!("IRLS", 1.0) as usize {
            let unit = mean_error(&blend) * crate::knob!("HUB", 1.0);
            let mut samples = Samples::new(width);
            examples().for_each(|((lane, row), (rest, stress))| {
                samples.push(
                    lane,
                    row,
                    rest,
                    (unit / (rest - blend.estimate(lane, row)).abs()).min(1.0) * stress,
                )
            });
            blend = Regression::fit(&samples, crate::knob!("LN", 0.01).into());
        }
        let unit = mean_error(&blend);
        Self { standardiser, slots, blend, unit }
    }

    /// The number of inputs.
    pub fn width(&self) -> usize {
        self.standardiser.width() + self.slots.len() + 2
    }

    /// A row of inputs for each description, whose anchors gain the blend.
    pub fn of(&self, rows: &mut Rows) -> Vec<f32> {
        let regressors = regressors(&self.standardiser, &self.slots, rows);
        let features = self.standardiser.width();
        let mut inputs = Vec::with_capacity(rows.anchors.len() * self.width());
        let each =
            regressors.chunks(features + self.slots.len()).zip(&mut rows.anchors).zip(&rows.lanes);
        vectorized(
            #[inline(always)]
            || {
                for ((row, anchors), &lane) in each {
                    let blend = anchors[0] + self.blend.estimate(lane.into(), row);
                    anchors[BLEND] = blend;
                    let distances = anchors.map(|anchor| squashed((anchor - blend) / self.unit));
                    inputs.extend_from_slice(&row[..features]);
                    inputs
                        .extend([lesser(2.0 * REACH, greater(-2.0 * REACH, blend)), distances[0]]);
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

/// For each row, its standardised features and its anchors' distances from the first. A missing anchor
/// is taken to agree with that.
fn regressors(standardiser: &Standardiser, slots: &[u32], rows: &Rows) -> Vec<f32> {
    let features = standardiser.inputs(rows);
    let mut all = Vec::with_capacity(features.len() + rows.anchors.len() * slots.len());
    for (features, anchors) in features.chunks(standardiser.width()).zip(&rows.anchors) {
        let distance = |&slot: &u32| {
            Some(crate::knob!("GAIN", 3.0) * (anchors[slot as usize] - anchors[0]))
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
