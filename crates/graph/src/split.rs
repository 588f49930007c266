//! Seeded ways to deal edges into folds.

use rand::seq::SliceRandom;

use crate::generator;

/// One training edge in this many validates. More would steady the choices, and leave less to fit.
const VALIDATION_ONE_IN: usize = 10;

/// Disjoint folds of edges, each in ascending order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Split {
    /// The training edges that a model is fitted to.
    pub fit: Vec<u32>,
    /// The tenth of the training edges on which early stopping and every other choice is made.
    pub validation: Vec<u32>,
    /// The edges that calibrate a trained model.
    pub calibration: Vec<u32>,
    /// The edges that are scored.
    pub test: Vec<u32>,
}

impl Split {
    /// The paper's protocol: 40% training, 40% calibration and 20% test.
    pub fn paper(edges: &[u32], seed: u64) -> Self {
        Self::random(edges, edges.len() * 2 / 5, edges.len() / 5, seed)
    }

    /// Draws up to `test` and `calibration` edges at random. The rest train.
    pub fn random(edges: &[u32], calibration: usize, test: usize, seed: u64) -> Self {
        let mut rest = edges.to_vec();
        rest.shuffle(&mut generator(seed, "split"));
        let test = take(&mut rest, test);
        let calibration = take(&mut rest, calibration);
        let validation_size = rest.len().div_ceil(VALIDATION_ONE_IN);
        let validation = take(&mut rest, validation_size);
        Self { fit: take(&mut rest, usize::MAX), validation, calibration, test }
    }
}

/// Removes up to `count` edges from the end, and sorts them.
fn take(edges: &mut Vec<u32>, count: usize) -> Vec<u32> {
    let mut taken = edges.split_off(edges.len().saturating_sub(count));
    taken.sort_unstable();
    taken
}
