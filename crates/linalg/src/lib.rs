//! Small dense products and ReLU networks on plain slices.
//!
//! [`matmul`] is the product beneath training, bounds and descent. Its matrices fit the cache, so
//! it packs nothing, and it adds each element's terms in one fixed order: a row's result does not
//! depend on the other rows, on the threads or on the width of the vector unit. An [`Mlp`] is a
//! trained network of such products.
//!
//! ```
//! use edgecp_linalg::{Layer, Mlp};
//!
//! // |x| = relu(x) + relu(-x)
//! let mlp = Mlp::new(vec![
//!     Layer::from_rows(&[vec![1.0], vec![-1.0]], &[0.0, 0.0])?,
//!     Layer::from_rows(&[vec![1.0, 1.0]], &[0.0])?,
//! ])?;
//! assert_eq!(mlp.forward(&[-3.0, 2.0]), [3.0, 2.0]);
//! # Ok::<(), edgecp_linalg::ShapeError>(())
//! ```

mod cholesky;
mod invert;
mod matmul;
mod mlp;
mod vector;

pub use cholesky::{Cholesky, ridge};
pub use invert::invert;
pub use matmul::{Left, Start, matmul, transpose};
pub use mlp::{Layer, Mlp, ShapeError, Trace};
pub use vector::{LANES, dot, exp, greater, lesser, reduce, vectorized};
