//! How the paper's networks are trained.

use edgecp_kernels::AdamSettings;
use edgecp_train::Schedule;

/// The paper's optimiser.
const ADAM: AdamSettings = AdamSettings { rate: 0.01, penalty: 1e-6, decay: 0.0 };
/// The paper's batch.
const BATCH: usize = 10_496;
/// The paper's limit.
const EPOCHS: usize = 50;
/// Each step runs the encoder over the whole graph, so on a large one the batch grows instead.
const MOST_STEPS_PER_EPOCH: usize = 5;
/// So many that early stopping is the only end in practice.
const CONVERGING_EPOCHS: usize = 1000;

/// The paper's settings for this many examples, reported as `stage`.
pub fn paper_schedule(stage: &'static str, examples: usize) -> Schedule {
    let batch = examples.div_ceil(MOST_STEPS_PER_EPOCH).max(BATCH);
    Schedule { stage, examples, batch, epochs: EPOCHS, adam: ADAM }
}

/// The same, until the validation loss stops improving.
pub fn converging_schedule(stage: &'static str, examples: usize) -> Schedule {
    Schedule { epochs: CONVERGING_EPOCHS, ..paper_schedule(stage, examples) }
}
