//! From a network's outputs to ordered quantiles, and their loss.
//!
//! The outputs are a logit for each anchor, then a log gap for each quantile, then a log scale:
//! quantile k = Σ softmax(logits)·anchors + scale·(offset + the gaps from the median out to k).
//! The median's own slot holds the offset. Choosing among anchors lets a network copy a
//! neighbour's weight exactly, which a plain regression only ever approaches.

use edgecp_linalg::{dot, exp, greater, lesser, reduce};
use edgecp_train::pinball;

use crate::describe::{ANCHORS, BLEND};
use crate::transform::Emphasis;

/// An odd number, so that one is the median, and with the scale a whole number of vectors.
pub(crate) const QUANTILES: usize = 31;
pub(crate) const MEDIAN: usize = QUANTILES / 2;
/// The quantiles and the scale, which fill two vectors.
const SLOTS: usize = QUANTILES + 1;
pub(crate) const OUTPUTS: usize = ANCHORS + SLOTS;

/// The share of the distribution below each quantile. The last slot is no quantile.
pub(crate) const SHARES: [f32; SLOTS] = {
    let mut shares = [0.0; SLOTS];
    let mut slot = 0;
    while slot < QUANTILES {
        shares[slot] = edgecp_conformal::SHARES[slot + 1] as f32;
        slot += 1;
    }
    shares
};

/// The gap at an output of zero. Those of a normal distribution are all near it at these shares.
const GAP: f32 = 0.15;
/// An anchor whose logit is this far below the top gets no weight, rather than one so small that
/// its products are subnormal and slow.
const LOGIT_RANGE: f32 = 25.0;
/// A gap or a scale with this logarithm is already below the precision of a scaled weight.
const LEAST_LOG: f32 = -16.0;
/// The largest gap and scale span several deviations of the weights. Larger ones would only let a
/// bad step blow up.
const MOST_LOG_GAP: f32 = 4.0;
const MOST_LOG_SCALE: f32 = 2.0;
/// Caps the weight of the outermost quantiles, whose gradients rest on few examples.
const TAIL_DAMPING: f32 = 0.02;
/// The simplest outputs take their scale from all but so many quantiles at each end, which are noisy.
const TAIL: usize = 2;
/// Their scale and gaps are never less than this, where ties would make them zero, so that they can grow.
const LEAST_START_SCALE: f32 = 1e-3;
const LEAST_START_GAP: f32 = 0.2;
/// Brings the sum of the quantiles' weights to the order of one.
const LOSS_DIVISOR: f32 = 64.0;

/// One row's quantiles, with what their derivative needs.
pub(crate) struct Head {
    pub quantiles: [f32; SLOTS],
    choice: [f32; ANCHORS],
    anchors: [f32; ANCHORS],
    centre: f32,
    /// Each quantile's distance from its neighbour towards the median.
    gaps: [f32; SLOTS],
    scale: f32,
    /// By how much each gap's logarithm, and last the scale's, lies beyond its limits.
    beyond: [f32; SLOTS],
}

impl Head {
    /// Outputs that choose the blend, and put the quantiles of its `errors` around it.
    pub fn around_blend(mut errors: Vec<f32>) -> [f32; OUTPUTS] {
        errors.sort_unstable_by(f32::total_cmp);
        let quantile = |slot: usize| {
            errors.get((SHARES[slot] * errors.len() as f32) as usize).copied().unwrap_or(0.0)
        };
        let mean_gap =
            (quantile(QUANTILES - 1 - TAIL) - quantile(TAIL)) / (QUANTILES - 1 - 2 * TAIL) as f32;
        let scale = (mean_gap / GAP).max(LEAST_START_SCALE);
        let mut outputs = [0.0; OUTPUTS];
        outputs[BLEND] = LOGIT_RANGE;
        let rest = &mut outputs[ANCHORS..];
        for (slot, output) in rest[..QUANTILES].iter_mut().enumerate() {
            let inner = if slot > MEDIAN { slot - 1 } else { slot + 1 };
            *output = ((quantile(slot) - quantile(inner)).abs() / (GAP * scale))
                .max(LEAST_START_GAP)
                .ln();
        }
        rest[MEDIAN] = quantile(MEDIAN) / scale;
        rest[QUANTILES] = scale.ln();
        outputs
    }

    #[inline(always)]
    pub fn new(outputs: &[f32; OUTPUTS], given: &[f32; ANCHORS]) -> Self {
        let (logits, rest) = outputs.split_at(ANCHORS);
        let mut choice = [0.0; ANCHORS];
        let mut anchors = [0.0; ANCHORS];
        let mut gaps = [0.0; SLOTS];
        for slot in 0..ANCHORS {
            let present = given[slot].abs() < f32::INFINITY;
            anchors[slot] = if present { given[slot] } else { 0.0 };
            choice[slot] = if present { logits[slot] } else { f32::MIN };
        }
        let top = reduce([&choice; 2], f32::MIN, |logit, _| logit, greater);
        for logit in &mut choice {
            *logit = if *logit > top - LOGIT_RANGE { exp(*logit - top) } else { 0.0 };
        }
        let total = reduce([&choice; 2], 0.0, |share, _| share, |a, b| a + b).recip();
        choice.iter_mut().for_each(|share| *share *= total);
        let centre = dot(&choice, &anchors);

        let log_scale = rest[QUANTILES];
        let mut beyond = [0.0; SLOTS];
        for slot in 0..SLOTS {
            let log_gap = greater(LEAST_LOG, lesser(MOST_LOG_GAP, rest[slot] + log_scale));
            gaps[slot] = GAP * exp(log_gap);
            beyond[slot] = rest[slot] + log_scale - log_gap;
        }
        let limited = greater(LEAST_LOG, lesser(MOST_LOG_SCALE, log_scale));
        (beyond[MEDIAN], beyond[QUANTILES]) = (0.0, log_scale - limited);
        let scale = exp(limited);
        let mut quantiles = [centre + scale * rest[MEDIAN]; SLOTS];
        for step in 1..=MEDIAN {
            quantiles[MEDIAN + step] = quantiles[MEDIAN + step - 1] + gaps[MEDIAN + step];
            quantiles[MEDIAN - step] = quantiles[MEDIAN - step + 1] - gaps[MEDIAN - step];
        }
        Self { quantiles, choice, anchors, centre, gaps, scale, beyond }
    }

    /// The row's loss times `importance`. Its derivative by the outputs goes to `gradient`.
    #[inline(always)]
    pub fn loss(
        &self,
        loss: &Loss,
        target: f32,
        importance: f32,
        gradient: &mut [f32; OUTPUTS],
    ) -> f32 {
        let mut losses = [0.0; SLOTS];
        let mut slopes = [0.0; SLOTS];
        let target = loss.emphasis.at(target).0;
        for slot in 0..SLOTS {
            let (position, steepness) = loss.emphasis.at(self.quantiles[slot]);
            let (value, slope) = pinball(SHARES[slot], position, target);
            losses[slot] = value * loss.weights[slot] * importance;
            slopes[slot] = slope * loss.weights[slot] * importance * steepness;
        }
        let (by_logit, by_slot) = gradient.split_at_mut(ANCHORS);
        let (mut above, mut below) = (0.0, 0.0);
        for step in (1..=MEDIAN).rev() {
            above += slopes[MEDIAN + step];
            below += slopes[MEDIAN - step];
            by_slot[MEDIAN + step] = above * self.gaps[MEDIAN + step];
            by_slot[MEDIAN - step] = -below * self.gaps[MEDIAN - step];
        }
        let all = above + below + slopes[MEDIAN];
        by_slot[MEDIAN] = all * self.scale;
        by_slot[QUANTILES] =
            reduce([&slopes, &self.quantiles], 0.0, |s, q| s * (q - self.centre), |a, b| a + b);
        // An output beyond its limit has no effect. Pushed on regardless, it would drag the hidden layers
        // with it until the network gave one width for all.
        for (slope, &beyond) in by_slot.iter_mut().zip(&self.beyond) {
            *slope = if beyond * *slope < 0.0 { 0.0 } else { *slope };
        }
        for ((slope, share), anchor) in by_logit.iter_mut().zip(&self.choice).zip(&self.anchors) {
            *slope = all * share * (anchor - self.centre);
        }
        reduce([&losses; 2], 0.0, |value, _| value, |a, b| a + b)
    }
}

/// The pinball loss over all quantiles.
pub(crate) struct Loss {
    pub emphasis: Emphasis,
    /// How much each quantile counts. The outer ones bound the interval, but have small losses.
    pub weights: [f32; SLOTS],
}

impl Loss {
    pub fn new(emphasis: Emphasis) -> Self {
        let weight = |share: f32| {
            if share > 0.0 {
                (share * (1.0 - share) + TAIL_DAMPING).sqrt().recip() / LOSS_DIVISOR
            } else {
                0.0
            }
        };
        Self { emphasis, weights: SHARES.map(weight) }
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, IndexOp, Result, Tensor, Var};

    use super::*;

    #[test]
    fn an_output_beyond_its_limit_is_only_pulled_back() {
        let loss = Loss::new(Emphasis { slope: 0.0, offset: 0.0, mirrored: false });
        let scale_slope = |log_scale: f32, target: f32| {
            let mut outputs = [0.0; OUTPUTS];
            outputs[OUTPUTS - 1] = log_scale;
            let mut gradient = [0.0; OUTPUTS];
            Head::new(&outputs, &[0.0; ANCHORS]).loss(&loss, target, 1.0, &mut gradient);
            gradient[OUTPUTS - 1]
        };
        assert!(scale_slope(-5.0, 0.0) > 0.0 && scale_slope(-30.0, 0.0) == 0.0);
        assert!(scale_slope(-30.0, 1.0) < 0.0);
    }

    #[test]
    fn the_head_and_its_loss_match_stock_candle() -> Result<()> {
        const PRESENT: usize = 20;
        let values: [f32; OUTPUTS] = std::array::from_fn(|slot| (1.7 * slot as f32).sin());
        let anchors =
            std::array::from_fn(|slot| if slot < PRESENT { (slot as f32).cos() } else { f32::NAN });
        for (slope, mirrored) in [(0.0, false), (0.4, false), (0.4, true)] {
            let loss = Loss::new(Emphasis { slope, offset: 0.1, mirrored });
            let mut gradient = [0.0; OUTPUTS];
            let found = Head::new(&values, &anchors).loss(&loss, 0.3, 2.0, &mut gradient);

            let constant = |values: &[f32]| Tensor::new(values, &Device::Cpu);
            let outputs = Var::new(&values, &Device::Cpu)?;
            let centre = (candle_nn::ops::softmax(&outputs.i(..PRESENT)?, 0)?
                * constant(&anchors[..PRESENT])?)?
            .sum_all()?;
            let gaps = |from: usize, to: usize| {
                (outputs.i(ANCHORS + from..ANCHORS + to)?.exp()? * f64::from(GAP))?.sum_all()
            };
            let mut stock = Tensor::new(0f32, &Device::Cpu)?;
            for (slot, (&share, weight)) in
                SHARES.iter().zip(loss.weights).enumerate().take(QUANTILES)
            {
                let mut offset = outputs.i(ANCHORS + MEDIAN)?;
                if slot != MEDIAN {
                    offset = if slot > MEDIAN {
                        offset + gaps(MEDIAN + 1, slot + 1)?
                    } else {
                        offset - gaps(slot, MEDIAN)?
                    }?;
                }
                let quantile = (&centre + (offset * outputs.i(OUTPUTS - 1)?.exp()?)?)?;
                let bend = |scaled: Tensor| {
                    let exponent = scaled.affine(slope.into(), 0.1)?;
                    let down = (exponent.neg()?.exp()? * f64::from(u8::from(mirrored)))?;
                    if slope == 0.0 {
                        Ok(scaled)
                    } else {
                        (exponent.exp()? - down)? / f64::from(slope)
                    }
                };
                let miss = (bend(Tensor::new(0.3f32, &Device::Cpu)?)? - bend(quantile)?)?;
                let pinball =
                    (&miss * f64::from(share))?.maximum(&(&miss * f64::from(share - 1.0))?)?;
                stock = (stock + (pinball * f64::from(2.0 * weight))?)?;
            }
            assert!((found - stock.to_scalar::<f32>()?).abs() < 1e-4);
            let expected = stock.backward()?.get(&outputs).unwrap().to_vec1::<f32>()?;
            assert!(gradient.iter().zip(expected).all(|(ours, stock)| (ours - stock).abs() < 1e-4));
        }
        Ok(())
    }
}
