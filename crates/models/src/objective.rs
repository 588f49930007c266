//! The losses of the paper's models.

use edgecp_train::pinball;

/// The outputs of a band: mean, low and high.
pub const BAND_OUTPUTS: usize = 3;

/// What a network's outputs are trained to be.
#[derive(Debug, Clone, Copy)]
pub enum Objective {
    /// One output, with squared error.
    Mean,
    /// The outputs (mean, low, high), with squared error plus the pinball losses at α/2 and
    /// 1 − α/2.
    Band {
        /// The share of weights that should lie outside low and high.
        alpha: f32,
    },
}

impl Objective {
    /// The number of outputs for each edge.
    pub fn outputs(self) -> usize {
        match self {
            Self::Mean => 1,
            Self::Band { .. } => BAND_OUTPUTS,
        }
    }

    /// The mean loss of a row of `outputs` for each target. Its derivative is added to `gradient`.
    pub fn accumulate(self, outputs: &[f32], targets: &[f32], gradient: &mut [f32]) -> f32 {
        let per_row = (targets.len() as f32).recip();
        let rows =
            outputs.chunks_exact(self.outputs()).zip(gradient.chunks_exact_mut(self.outputs()));
        let mut total = 0.0;
        for ((row, slopes), &target) in rows.zip(targets) {
            total += f64::from((row[0] - target).powi(2));
            slopes[0] += 2.0 * (row[0] - target) * per_row;
            if let Self::Band { alpha } = self {
                for (output, share) in [(1, alpha / 2.0), (2, 1.0 - alpha / 2.0)] {
                    let (loss, slope) = pinball(share, row[output], target);
                    total += f64::from(loss);
                    slopes[output] += slope * per_row;
                }
            }
        }
        total as f32 * per_row
    }
}
