//! What a network may be told about each node, from the training weights.

use std::fmt::Debug;

use crate::{Error, Training};

/// Numbers about each node that were made from the weights of the fit fold.
///
/// They exist in several versions, each made without some of the pairs. A training edge is shown the version that
/// lacks its pair, and so never sees its own weight. Any other pair can be shown any version.
pub trait NodeInputs: Debug + Send + Sync {
    /// How many numbers a node has.
    fn width(&self) -> usize;

    /// The version that was made without the weights between two nodes.
    fn version_without(&self, ends: [u32; 2]) -> usize;

    /// Appends one version of a node's numbers.
    fn append(&self, node: u32, version: usize, inputs: &mut Vec<f32>);
}

/// What makes them.
pub type Inform = fn(&Training) -> Result<Box<dyn NodeInputs>, Error>;
