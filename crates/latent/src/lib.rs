//! Edge-CP (Choudhuri et al., SDM 2025): conformal intervals from scores in latent space.
//!
//! A [`Descent`] (Algorithm 1) moves an edge's two embeddings towards its true weight, and a
//! [`Score`] says how far they went. The scores' conformal quantile is the radius of a
//! [`LatentBand`] (Algorithm 2), which bounds the decoder over both embeddings' balls.
//! [`EDGE_CP`] and its variants are that as methods, and [`study`] has the paper's side tables.
//! [`Wrapped`] puts Edge-CP around a model that was trained elsewhere, and [`candle`] takes one from candle.
//!
//! ```
//! use edgecp_latent::{Design, Examples, LatentBand, Layer, Mlp, PairModel, Scale};
//! use edgecp_method::Alpha;
//!
//! // The decoder adds two embeddings of width 1, which are all 0. The weights reach ±1.
//! let decoder = Mlp::new(vec![Layer::from_rows(&[vec![1.0, 1.0]], &[0.0])?])?;
//! let model = PairModel::new(vec![0.0; 2], decoder, Scale::IDENTITY)?;
//! let weights = (-50..=50).map(|i| f64::from(i) / 50.0).collect();
//! let known = Examples { pairs: vec![[0, 1]; 101], weights };
//! let band = LatentBand::converged(model.into(), Design::default(), &known, Alpha::default())?;
//! assert!((band.radius() - 0.46).abs() < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod band;
pub mod candle;
mod descent;
mod examples;
mod first_order;
mod floor;
mod methods;
mod score;
pub mod study;
mod tuning;
mod wrapped;

pub use band::{Design, LatentBand};
pub use descent::Descent;
pub use edgecp_bounds::{Bounder, Layer, Mlp, Norm, Propagation};
pub use edgecp_models::{PairModel, Scale};
pub use examples::Examples;
pub use first_order::FirstOrder;
pub use methods::{EDGE_CP, EDGE_CP_CONVERGED, EDGE_CP_FAST, EDGE_CP_PAPER};
pub use score::Score;
pub use wrapped::Wrapped;
