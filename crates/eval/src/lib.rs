//! Metrics, trials, tables and plots.
//!
//! [`Metrics`] score intervals against the truth. A [`Trial`] fits any method and scores it on
//! hidden weights, and an [`Evaluation`] does so for several on a user's graph. A [`Report`] holds
//! tables and [`plot`]s, and renders them as HTML, Markdown or plain text.
//!
//! ```
//! use edgecp_eval::Metrics;
//! use edgecp_method::{Alpha, Interval};
//!
//! // Both intervals are 2 wide, and one misses by 1, which costs 2/α = 20.
//! let intervals = [Interval { prediction: 0.0, lower: -1.0, upper: 1.0 }; 2];
//! let metrics = Metrics::new(&intervals, &[0.5, 2.0], Alpha::default());
//! assert_eq!((metrics.coverage, metrics.width, metrics.winkler), (0.5, 2.0, 12.0));
//! ```

mod evaluation;
mod metrics;
pub mod plot;
mod render;
mod report;
mod spread;
mod trial;

pub use evaluation::{Case, Contribution, Evaluation, Group, Outcome, Rounds};
pub use metrics::{Metrics, size_stratified_coverage};
pub use report::{Block, Cell, Mark, Report, Table, figure, percent};
pub use spread::{SHORTFALL_ERRORS, Spread, coverage_error};
pub use trial::Trial;
