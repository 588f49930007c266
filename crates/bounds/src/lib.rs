//! Bounds on a ReLU network's outputs while its input moves within two balls.
//!
//! The input is two endpoints' embeddings joined, and each half has a ball of its own. A
//! [`Bounder`] names the [`Propagation`] and the balls' [`Norm`], and bounds an [`Mlp`].
//!
//! ```
//! use edgecp_bounds::{Bounder, Layer, Mlp, Norm, Propagation};
//!
//! // 2·source − target around (1, 1): each may move by 0.5, so the output by 1.5.
//! let mlp = Mlp::new(vec![Layer::from_rows(&[vec![2.0, -1.0]], &[0.0])?])?;
//! let bounder = Bounder { propagation: Propagation::Crown, norm: Norm::Max, one_ball: false };
//! assert_eq!(bounder.bounds(&mlp, &[1.0, 1.0], 0.5)?, [[-0.5, 2.5]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backward;
mod forward;
mod norm;

use edgecp_linalg::dot;
pub use edgecp_linalg::{Layer, Mlp, ShapeError};
use forward::{Block, Pass};
pub use norm::Norm;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Points for one task of the thread pool.
const BLOCK: usize = 48;

/// How bounds pass through the layers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Propagation {
    /// Interval arithmetic (Gowal et al. 2018).
    Ibp,
    /// Intervals for the hidden layers, then one backward pass.
    CrownIbp,
    /// A backward pass for every layer (Zhang et al. 2018).
    #[default]
    Crown,
}

/// Why there are no bounds.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The points do not fit the network, or its input has no two halves.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// The radius is negative or not finite.
    #[error("the radius must be finite and not negative, but it is {0}")]
    Radius(f32),
}

/// A way to bound a network.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounder {
    /// How bounds pass through the layers.
    pub propagation: Propagation,
    /// The shape of the balls.
    pub norm: Norm,
    /// Whether interval arithmetic starts from one ball that holds both, as auto_LiRPA's does. Under
    /// the ℓ2 norm that is looser than the exact first layer, and otherwise it changes nothing.
    pub one_ball: bool,
}

impl Bounder {
    /// `[lower, upper]` for each output at each row of `points`.
    pub fn bounds(self, mlp: &Mlp, points: &[f32], radius: f32) -> Result<Vec<[f32; 2]>, Error> {
        ShapeError::unless_multiple("the network's inputs", mlp.inputs(), 2)?;
        ShapeError::unless_multiple("the points", points.len(), mlp.inputs())?;
        if !(0.0..f32::INFINITY).contains(&radius) {
            return Err(Error::Radius(radius));
        }
        let first = &mlp.layers()[0];
        let joined =
            self.one_ball && self.norm == Norm::L2 && self.propagation != Propagation::Crown;
        let spread = |neuron| {
            let row = first.weights_into(neuron);
            radius * if joined { (2.0 * dot(row, row)).sqrt() } else { self.norm.steepest(row) }
        };
        let spreads: Vec<_> = (0..first.outputs()).map(spread).collect();
        let mut bounds = vec![[0.0; 2]; points.len() / mlp.inputs() * mlp.outputs()];
        let blocks = points.par_chunks(BLOCK * mlp.inputs());
        blocks.zip(bounds.par_chunks_mut(BLOCK * mlp.outputs())).for_each(|(points, bounds)| {
            let pass = Pass::new(self, mlp, radius, &spreads);
            pulp::Arch::new().dispatch(Block { pass, centres: &first.apply(points), bounds });
        });
        Ok(bounds)
    }
}
