//! What every network of the project shares.
//!
//! [`train_early_stopping`] and [`train_one_cycle`] minimise a loss with Adam, in shuffled batches.
//! A [`Scale`] standardises weights, an [`Encoding`] turns an attribute into inputs, and [`pinball`]
//! is the loss of a quantile.
//!
//! ```
//! use edgecp_kernels::{AdamSettings, Network, Step, Workspace};
//! use edgecp_method::Settings;
//! use edgecp_train::{Schedule, pinball, train_one_cycle};
//!
//! // One parameter learns the median of 0.00, 0.01, …, 1.00.
//! let network = Network::new(vec![Step::dense(1, 1).bias(false)]);
//! let adam = AdamSettings { rate: 0.02, ..AdamSettings::default() };
//! let schedule = Schedule { stage: "training", examples: 101, batch: 101, epochs: 300, adam };
//! let workspace = Workspace::default();
//! let median = train_one_cycle(&[0.0], schedule, &Settings::default(), |parameters, batch| {
//!     network.loss(vec![1.0].into(), parameters, None, &workspace, |guess, gradient| {
//!         let terms = batch.rows.iter().map(|&row| pinball(0.5, guess[0], row as f32 / 100.0));
//!         gradient[0] = terms.clone().map(|(_, slope)| slope).sum();
//!         terms.map(|(loss, _)| loss).sum()
//!     })
//! })?;
//! assert!((median[0] - 0.5).abs() < 0.02);
//! # Ok::<(), edgecp_method::Error>(())
//! ```

mod encoding;
mod pinball;
mod scale;
mod trainer;

pub use encoding::Encoding;
pub use pinball::pinball;
pub use scale::Scale;
pub use trainer::{Batch, Schedule, train_early_stopping, train_one_cycle};
