//! The training loop of every model.

use candle_core::{Device, Tensor, Var};
use candle_nn::Optimizer;
use edgecp_graph::generator;
use edgecp_kernels::{Adam, AdamSettings};
use edgecp_method::{Error, Settings};
use rand::RngExt;
use rand::seq::SliceRandom;

/// Training stops after this many epochs without a better validation loss.
const PATIENCE: usize = 20;

/// How long and how fast to train.
#[derive(Debug, Clone, Copy)]
pub struct Schedule {
    /// The name under which progress is reported.
    pub stage: &'static str,
    /// The number of examples to fit to.
    pub examples: usize,
    /// The most examples in one step.
    pub batch: usize,
    /// The most passes over the examples.
    pub epochs: usize,
    /// The optimiser's settings.
    pub adam: AdamSettings,
    /// How the rate changes, and when training ends.
    pub pace: Pace,
}

/// How the rate changes, and when training ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// A constant rate, until the validation loss stops improving. The best epoch is kept.
    EarlyStopping,
    /// The rate rises to its setting and then falls to zero. Only the last epoch has settled, so
    /// that one is kept, and nothing is validated.
    OneCycle,
}

impl Schedule {
    /// The paper's settings. The batch grows so that an epoch is at most five passes of the encoder.
    pub fn paper(stage: &'static str, examples: usize) -> Self {
        let adam = AdamSettings { rate: 0.01, penalty: 1e-6, decay: 0.0 };
        let batch = examples.div_ceil(5).max(10_496);
        Self { stage, examples, batch, epochs: 50, adam, pace: Pace::EarlyStopping }
    }

    /// The same, with early stopping as the only end in practice.
    pub fn until_converged(self) -> Self {
        Self { epochs: 1000, ..self }
    }

    fn rate(&self, done: f32) -> f32 {
        const RISE: f32 = 0.1;
        let shape = if self.pace == Pace::OneCycle {
            (done / RISE).min((1.0 - done) / (1.0 - RISE))
        } else {
            1.0
        };
        self.adam.rate * shape
    }
}

/// The examples whose loss is wanted.
#[derive(Debug, Clone, Copy)]
pub enum Batch<'a> {
    /// Some of the examples to fit to.
    Fit {
        /// Their positions.
        rows: &'a [u32],
        /// The seed of this step's dropout.
        noise: u32,
    },
    /// The whole validation fold, without dropout.
    Validation,
}

/// Minimises `loss` from the parameters `start`, and returns those that the schedule keeps.
pub fn train(
    start: Vec<f32>,
    schedule: Schedule,
    settings: &Settings,
    loss: impl Fn(&Tensor, Batch) -> candle_core::Result<Tensor>,
) -> Result<Vec<f32>, Error> {
    let run = || {
        let parameters = Var::new(start, &Device::Cpu)?;
        let mut adam = Adam::new(vec![parameters.clone()], schedule.adam)?;
        let mut random = generator(settings.seed, schedule.stage);
        let mut order: Vec<u32> = (0..schedule.examples as u32).collect();
        let steps = schedule.examples.div_ceil(schedule.batch.max(1));

        let (mut best_loss, mut best_epoch, mut best) = (f32::INFINITY, 0, None);
        for epoch in 0..schedule.epochs {
            settings.progress.report(schedule.stage, epoch, schedule.epochs);
            order.shuffle(&mut random);
            for step in 0..steps {
                // Equal batches, since a small last one would take a full step on little evidence.
                let rows = &order[step * order.len() / steps..(step + 1) * order.len() / steps];
                let done = ((epoch * steps + step) as f32 + 0.5) / (schedule.epochs * steps) as f32;
                adam.set_learning_rate(schedule.rate(done).into());
                adam.backward_step(&loss(
                    &parameters,
                    Batch::Fit { rows, noise: random.random() },
                )?)?;
            }
            let validation = match schedule.pace {
                Pace::EarlyStopping => {
                    loss(&parameters.detach(), Batch::Validation)?.to_scalar::<f32>()?
                }
                Pace::OneCycle => (schedule.epochs - epoch) as f32,
            };
            let values = parameters.to_vec1::<f32>()?;
            if !validation.is_finite() || !values.iter().all(|value| value.is_finite()) {
                return Ok(None);
            }
            if validation < best_loss {
                (best_loss, best_epoch, best) = (validation, epoch, Some(values));
            } else if epoch - best_epoch >= PATIENCE {
                break;
            }
        }
        candle_core::Result::Ok(best)
    };
    run().map_err(Error::backend)?.ok_or(Error::Diverged)
}
