//! The training loop, and the scaling of weights.

use std::cell::Cell;

use candle_core::{Result, Tensor};
use edgecp_kernels::{AdamSettings, Parameters};
use edgecp_method::{Cancel, Error, Progress, Settings};
use edgecp_train::{Batch, Scale, Schedule, train_early_stopping, train_one_cycle};

const ADAM: AdamSettings = AdamSettings { rate: 0.01, penalty: 0.0, decay: 0.0 };
const ONE_EXAMPLE: Schedule =
    Schedule { stage: "test", examples: 1, batch: 1, epochs: 1000, adam: ADAM };

fn squared_distance(parameters: &Parameters, target: f64) -> Result<Tensor> {
    (parameters.variables()[0].as_tensor() - target)?.sqr()?.sum_all()
}

#[test]
fn early_stopping_keeps_the_best_epoch_and_then_stops() {
    let epochs = Cell::new(0);
    let validation_loss = |parameters: &Parameters| {
        epochs.set(epochs.get() + 1);
        squared_distance(parameters, 0.2)
    };
    let loss = |parameters: &Parameters, _: Batch| squared_distance(parameters, 1.0);
    let best =
        train_early_stopping(&[0.0], ONE_EXAMPLE, &Settings::default(), loss, validation_loss);
    assert!((best.unwrap()[0] - 0.2).abs() < 0.01);
    assert!((30..50).contains(&epochs.get()));
}

#[test]
fn training_that_diverges_is_an_error() {
    let root = |parameters: &Parameters| parameters.variables()[0].sqrt()?.sum_all();
    let settings = Settings::default();
    let stopped = train_early_stopping(&[0.05], ONE_EXAMPLE, &settings, |at, _| root(at), root);
    assert!(matches!(stopped, Err(Error::Diverged)));
    let cycled = train_one_cycle(&[0.05], ONE_EXAMPLE, &settings, |at, _| root(at));
    assert!(matches!(cycled, Err(Error::Diverged)));
}

#[test]
fn the_seed_changes_the_result_and_the_stages_name_does_not() {
    let train = |stage, seed| {
        let schedule = Schedule { stage, examples: 20, epochs: 2, ..ONE_EXAMPLE };
        let loss = |at: &Parameters, batch: Batch| squared_distance(at, batch.rows[0].into());
        train_one_cycle(&[0.0], schedule, &Settings { seed, ..Settings::default() }, loss).unwrap()
    };
    assert_eq!(train("one name", 0), train("another", 0));
    assert_ne!(train("one name", 0), train("one name", 1));
}

#[test]
fn no_step_follows_a_cancellation() {
    let cancel = Cancel::default();
    let progress = Progress::default().with_cancel(cancel.clone());
    let settings = Settings { progress, ..Settings::default() };
    let steps = Cell::new(0);
    let outcome =
        train_one_cycle(&[0.0], Schedule { examples: 50, ..ONE_EXAMPLE }, &settings, |at, _| {
            steps.set(steps.get() + 1);
            cancel.cancel();
            squared_distance(at, 1.0)
        });
    assert!(matches!(outcome, Err(Error::Cancelled)));
    assert_eq!(steps.get(), 1);
}

#[test]
fn the_scale_holds_at_any_size() {
    for size in [1e-300, 1.0, 1e300] {
        assert_eq!(Scale::of(&[size, 3.0 * size]).shrink(3.0 * size), 1.0);
    }
}
