//! Minibatch training with Adam: two ways to set the rate and to stop, over one epoch loop.

use candle_core::Tensor;
use candle_nn::Optimizer;
use edgecp_graph::{Generator, generator};
use edgecp_kernels::{Adam, AdamSettings, Parameters};
use edgecp_method::{Error, Progress, Settings};
use rand::RngExt;
use rand::seq::SliceRandom;

/// Early stopping waits this many epochs for a better validation loss. An epoch can be a single
/// step, so the loss often rises for a while before it falls again.
const PATIENCE: usize = 20;
/// The share of one cycle over which the rate rises. Adam's first steps rest on few gradients, and
/// should be short.
const WARM_UP: f32 = 0.1;

/// How long and how fast to train.
#[derive(Debug, Clone, Copy)]
pub struct Schedule {
    /// The name under which progress is reported. It changes no result.
    pub stage: &'static str,
    /// The number of examples to fit to.
    pub examples: usize,
    /// The most examples in one step.
    pub batch: usize,
    /// The most passes over the examples.
    pub epochs: usize,
    /// The optimiser's settings.
    pub adam: AdamSettings,
}

/// The examples of one step.
#[derive(Debug, Clone, Copy)]
pub struct Batch<'a> {
    /// Their positions among all the examples.
    pub rows: &'a [u32],
    /// The seed of this step's dropout.
    pub noise: u32,
}

/// Minimises `loss` at a constant rate until `validation_loss` stops improving, and returns the
/// parameters of the best epoch.
pub fn train_early_stopping(
    start: &[f32],
    schedule: Schedule,
    settings: &Settings,
    loss: impl Fn(&Parameters, Batch) -> candle_core::Result<Tensor>,
    validation_loss: impl Fn(&Parameters) -> candle_core::Result<Tensor>,
) -> Result<Vec<f32>, Error> {
    let mut trainer = Trainer::new(start, schedule, settings)?;
    let mut best_parameters = start.to_vec();
    let mut best_loss = f32::INFINITY;
    let mut best_epoch = 0;
    for epoch in 0..schedule.epochs {
        let parameters = trainer.run_epoch(epoch, |_| 1.0, &loss)?;
        let validation = validation_loss(&trainer.parameters).map_err(Error::backend)?;
        let validation: f32 = validation.to_scalar().map_err(Error::backend)?;
        if !validation.is_finite() {
            return Err(Error::Diverged);
        }
        if validation < best_loss {
            best_parameters = parameters;
            best_loss = validation;
            best_epoch = epoch;
        } else if epoch - best_epoch >= PATIENCE {
            break;
        }
    }
    Ok(best_parameters)
}

/// Minimises `loss` while the rate rises to its setting and then falls to zero, and returns the
/// last parameters. Only those have settled, so nothing is validated.
pub fn train_one_cycle(
    start: &[f32],
    schedule: Schedule,
    settings: &Settings,
    loss: impl Fn(&Parameters, Batch) -> candle_core::Result<Tensor>,
) -> Result<Vec<f32>, Error> {
    let rise_and_fall = |done: f32| (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP));
    let mut trainer = Trainer::new(start, schedule, settings)?;
    let mut parameters = start.to_vec();
    for epoch in 0..schedule.epochs {
        parameters = trainer.run_epoch(epoch, rise_and_fall, &loss)?;
    }
    Ok(parameters)
}

/// What lasts from one epoch to the next.
struct Trainer<'a> {
    schedule: Schedule,
    progress: &'a Progress,
    parameters: Parameters,
    adam: Adam,
    random: Generator,
    order: Vec<u32>,
}

impl<'a> Trainer<'a> {
    fn new(start: &[f32], schedule: Schedule, settings: &'a Settings) -> Result<Self, Error> {
        let parameters = Parameters::new(start).map_err(Error::backend)?;
        let adam =
            Adam::new(parameters.variables().to_vec(), schedule.adam).map_err(Error::backend)?;
        Ok(Self {
            schedule,
            progress: &settings.progress,
            parameters,
            adam,
            random: generator(settings.seed, "training"),
            order: (0..schedule.examples as u32).collect(),
        })
    }

    /// Passes over the examples once, and returns the parameters. `rate_factor` turns the share of
    /// the schedule that is done into a multiple of its rate.
    fn run_epoch(
        &mut self,
        epoch: usize,
        rate_factor: impl Fn(f32) -> f32,
        loss: impl Fn(&Parameters, Batch) -> candle_core::Result<Tensor>,
    ) -> Result<Vec<f32>, Error> {
        let Schedule { stage, examples, batch, epochs, adam } = self.schedule;
        self.progress.report(stage, epoch, epochs);
        self.order.shuffle(&mut self.random);
        let steps = examples.div_ceil(batch.max(1));
        for step in 0..steps {
            self.progress.check()?;
            let done = ((epoch * steps + step) as f32 + 0.5) / (epochs * steps) as f32;
            self.adam.set_learning_rate((adam.rate * rate_factor(done)).into());
            // Equal batches, since a small last one would take a full step on little evidence.
            let rows = &self.order[step * examples / steps..(step + 1) * examples / steps];
            let batch = Batch { rows, noise: self.random.random() };
            let loss = loss(&self.parameters, batch).map_err(Error::backend)?;
            // On a large graph each of the two passes is long.
            self.progress.check()?;
            self.adam.backward_step(&loss).map_err(Error::backend)?;
        }
        let values = self.parameters.to_vec().map_err(Error::backend)?;
        if values.iter().all(|value| value.is_finite()) { Ok(values) } else { Err(Error::Diverged) }
    }
}
