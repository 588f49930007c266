//! Node models, which fit a *field*: a vector at every node. They are cross-fitted, so that no edge
//! informs its own estimate.
//!
//! Each model is fitted sixteen times at once, one fit in each vector lane. Every pair of nodes
//! belongs to one lane, which leaves out the weights between them, and is estimated by that lane
//! alone. So training, calibration and new pairs all see estimates of the same quality.

mod factors;
mod lanes;
mod positions;

pub(crate) use factors::Factors;
pub(crate) use lanes::{Lanes, lane_of};
pub(crate) use positions::Positions;
