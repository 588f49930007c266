//! Split conformal prediction on plain slices.
//!
//! A model describes each case by a [`Ladder`] of nested intervals. A known case's score is the
//! place at which its ladder first holds the truth. The [`quantile`] of those scores is the
//! threshold at which a new case's [`Interval`] holds the truth with probability at least 1 −
//! [`Alpha`]. [`Strata`] keep that true for hard and easy cases alike, [`weighted_quantile`] and
//! [`calibrate_groups`] serve cases that are not a random sample, and a [`Grid`] keeps bounds whole
//! where the values are.
//!
//! A model that predicts a [`Distribution`] also supports decisions: [`one_sided_bound`] calibrates its
//! quantiles and [`Chances`] its probabilities, and [`benjamini_hochberg`] selects cases by the p-values of a
//! [`Reference`].
//!
//! ```
//! use edgecp_conformal::{Alpha, Ladder, quantile};
//!
//! // Nine errors of 1 to 9 around a prediction of 0: 80% needs the eighth.
//! let ladder = Ladder::around(0.0, 1.0, 1.0);
//! let scores: Vec<f64> = (1..=9).map(|error| ladder.score(f64::from(error))).collect();
//! let threshold = quantile(&scores, Alpha::new(0.2)?);
//! assert_eq!(threshold, 8.0);
//! assert!(ladder.interval(threshold).contains(-8.0));
//! # Ok::<(), edgecp_conformal::InvalidAlpha>(())
//! ```

mod chance;
mod distribution;
mod grid;
mod groups;
mod ladder;
mod rank;
mod ruler;
mod selection;
mod strata;

pub use chance::{Bet, Chances};
pub use distribution::{Distribution, SHARES};
pub use grid::Grid;
pub use groups::{Bins, calibrate_groups};
pub use ladder::{Interval, Ladder};
pub use rank::{Alpha, InvalidAlpha, one_sided_bound, quantile, weighted_quantile};
pub use ruler::Ruler;
pub use selection::{Reference, benjamini_hochberg};
pub use strata::{Scored, Strata, conformal_quantile, effective_count};
