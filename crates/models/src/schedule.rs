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

/// The number of examples for which the next two hold. With more, batches grow and passes get fewer.
const BASE_EXAMPLES: f32 = 30_000.0;
/// Two tiles of the dense product. A larger batch is quicker for each example, but leaves fewer steps.
const BASE_BATCH: f32 = 192.0;
/// With eight, intervals for distances are a third wider.
const BASE_EPOCHS: f32 = 20.0;
/// Even a large graph is passed over twice, and a tiny one is not learned by heart.
const INFORMED_EPOCHS: [usize; 2] = [2, 60];
/// One cycle needs a high rate, and its fall to zero settles it.
const INFORMED_ADAM: AdamSettings = AdamSettings { rate: 0.005, penalty: 0.0, decay: 0.1 };

/// The paper's settings for this many examples, reported as `stage`.
pub fn paper_schedule(stage: &'static str, examples: usize) -> Schedule {
    let batch = examples.div_ceil(MOST_STEPS_PER_EPOCH).max(BATCH);
    Schedule { stage, examples, batch, epochs: EPOCHS, adam: ADAM }
}

/// The same, until the validation loss stops improving.
pub fn converging_schedule(stage: &'static str, examples: usize) -> Schedule {
    Schedule { epochs: CONVERGING_EPOCHS, ..paper_schedule(stage, examples) }
}

/// The same examples in one cycle of small steps, which informed inputs allow.
pub(crate) fn informed_schedule(Schedule { stage, examples, .. }: Schedule) -> Schedule {
    let growth = (examples as f32 / BASE_EXAMPLES).cbrt();
    let [fewest, most] = INFORMED_EPOCHS;
    let epochs = ((BASE_EPOCHS / growth.powi(2)) as usize).clamp(fewest, most);
    Schedule {
        stage,
        examples,
        batch: (BASE_BATCH * growth).ceil() as usize,
        epochs,
        adam: INFORMED_ADAM,
    }
}
