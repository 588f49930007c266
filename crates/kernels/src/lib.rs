//! Fused CPU operations for candle.
//!
//! candle holds the parameters and the autograd graph, but it zero-fills and adds a whole tensor
//! for each operation on the way back. So a whole [`Network`] of dense and [`Sparse`] [`Step`]s is
//! one operation here, together with its [loss](Network::loss), and [`Adam`] updates in one pass.
//! In training only [`Parameters`] and scalars pass through candle, whose own thread pool therefore
//! never starts. Sums are taken in a fixed order, so the number of threads changes no bit.
//!
//! ```
//! use candle_core::{Device, Var};
//! use edgecp_kernels::{Network, Step, Workspace};
//!
//! // y = 2x + 1 at x = 3: the gradient is 3 for the weight and 1 for the bias.
//! let parameters = Var::new(&[2f32, 1.0], &Device::Cpu)?;
//! let network = Network::new(vec![Step::dense(1, 1)]);
//! let y = network.forward(vec![3.0].into(), &parameters, None, &Workspace::default())?;
//! assert_eq!(y.to_vec2::<f32>()?, [[7.0]]);
//! assert_eq!(y.backward()?.get(&parameters).unwrap().to_vec1::<f32>()?, [3.0, 1.0]);
//! # Ok::<(), candle_core::Error>(())
//! ```

mod adam;
mod dense;
mod network;
mod noise;
mod operation;
mod parameters;
mod sparse;
mod step;
mod workspace;

pub use adam::{Adam, AdamSettings};
pub use network::Network;
pub use noise::jitter;
pub use parameters::Parameters;
pub use sparse::Sparse;
pub use step::Step;
pub use workspace::Workspace;
