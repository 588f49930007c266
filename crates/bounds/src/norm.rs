//! The norms in which an embedding's move is measured.

use edgecp_linalg::{dot, reduce};
use serde::{Deserialize, Serialize};

/// The shape of a ball.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Norm {
    /// The greatest absolute coordinate.
    #[default]
    Max,
    /// The Euclidean length.
    L2,
}

impl Norm {
    /// The most that a linear function with these weights gains when each half of its input moves
    /// by 1: the sum of the halves' dual norms.
    pub fn steepest(self, weights: &[f32]) -> f32 {
        let dual = |half: &[f32]| match self {
            Self::Max => reduce([half; 2], 0.0, |weight, _| weight.abs(), |a, b| a + b),
            Self::L2 => dot(half, half).sqrt(),
        };
        let (source, target) = weights.split_at(weights.len() / 2);
        dual(source) + dual(target)
    }
}
