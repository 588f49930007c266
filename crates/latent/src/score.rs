//! How far two embeddings have moved, as one number.

use edgecp_bounds::Norm;
use edgecp_linalg::{greater, reduce};
use serde::{Deserialize, Serialize};

/// How the distances that the two endpoints moved are combined.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Score {
    /// The distance moved by both embeddings joined. Under the max norm it equals `Max`.
    #[default]
    Cat,
    /// The greater distance.
    Max,
    /// Their sum.
    Sum,
    /// The lesser distance.
    Min,
}

impl Score {
    /// The four scores, in the paper's order.
    pub const ALL: [Self; 4] = [Self::Cat, Self::Max, Self::Sum, Self::Min];

    /// The score of the move `moved + along · direction`.
    #[inline(always)]
    pub(crate) fn of(self, norm: Norm, moved: &[f32], along: f32, direction: &[f32]) -> f32 {
        if self == Self::Cat {
            return length(norm, moved, along, direction);
        }
        let half = moved.len() / 2;
        let source = length(norm, &moved[..half], along, &direction[..half]);
        let target = length(norm, &moved[half..], along, &direction[half..]);
        match self {
            Self::Sum => source + target,
            Self::Min => source.min(target),
            Self::Cat | Self::Max => source.max(target),
        }
    }
}

#[inline(always)]
fn length(norm: Norm, moved: &[f32], along: f32, direction: &[f32]) -> f32 {
    let both = [moved, direction];
    match norm {
        Norm::Max => reduce(both, 0.0, |at, slope| (at + along * slope).abs(), greater),
        Norm::L2 => {
            reduce(both, 0.0, |at, slope| (at + along * slope).powi(2), |a, b| a + b).sqrt()
        }
    }
}
