//! Training the quantile networks.

use std::sync::atomic::{AtomicUsize, Ordering};

use edgecp_graph::generator;
use edgecp_kernels::{AdamSettings, Network, Step, Workspace, jitter};
use edgecp_linalg::{Mlp, vectorized};
use edgecp_method::{Error, Settings};
use edgecp_train::{Batch, Schedule, train_one_cycle};
use rand::RngExt;
use rayon::prelude::*;

use crate::check::Check;
use crate::describe::{ANCHORS, BLEND};
use crate::effort::Effort;
use crate::examples::{Example, Examples};
use crate::head::{Head, Loss, OUTPUTS};

/// The number of examples for which the `BASE_` settings hold. With more, each is seen less often
/// and needs less regularisation; with fewer, the reverse.
const BASE_EXAMPLES: f32 = 30_000.0;
/// The multiples of that number from which [`MEDIUM`] and [`LARGE`] are used.
const MEDIUM_FROM: f32 = 0.3;
const LARGE_FROM: f32 = 2.0;
/// Few examples gain most from averaging small networks.
const SMALL: Size = Size { networks: 4, widths: [64, 48] };
const MEDIUM: Size = Size { networks: 4, widths: [96, 64] };
/// Many examples gain most from larger networks.
const LARGE: Size = Size { networks: 2, widths: [128, 128] };
/// A larger batch is quicker for each example, but leaves fewer steps.
const BASE_BATCH: f32 = 192.0;
/// A batch is whole tiles of the dense product.
const BATCH_MULTIPLE: usize = 48;
/// The most rows that a dense layer takes as one task. The networks already run side by side.
const LARGEST_BATCH: usize = 576;
/// Most of a fit's time goes by this.
const BASE_EPOCHS: f32 = 12.0;
/// Keeps a tiny graph from being learned by heart.
const MOST_EPOCHS: usize = 24;
/// The top of the cycle. A short training needs a high rate, and the fall to zero settles it.
const PEAK_RATE: f32 = 0.005;
/// AdamW's weight decay, which gives up some fit for smoother functions.
const BASE_DECAY: f32 = 0.1;
/// Light, since the noise on the inputs also regularises.
const BASE_DROPOUT: f32 = 0.015;
/// Dropout and decay go by this power of the examples' scarcity, since few examples need far more.
const SCARCITY_POWER: f32 = 0.75;
/// Leaves even a tiny graph most of its narrow layers.
const MOST_DROPOUT: f32 = 0.3;
/// The noise on each input, in deviations. It blurs detail that would be learned by heart.
const BASE_JITTER: f32 = 0.2;
/// A hub's statistics without an edge's weight are a little lower the higher that weight is, and a
/// network would learn to read this if it could see so finely.
const LEAST_JITTER: f32 = 0.08;
/// Keeps the noise below the inputs' own spread.
const MOST_JITTER: f32 = 0.7;

/// How many networks are averaged, and the widths of their hidden layers.
#[derive(Clone, Copy)]
struct Size {
    networks: usize,
    widths: [usize; 2],
}

/// The settings, which go by the number of examples alone.
struct Hyperparameters {
    size: Size,
    dropout: f32,
    input_noise: f32,
    schedule: Schedule,
}

impl Hyperparameters {
    fn new(examples: usize, effort: Effort) -> Self {
        let size = examples as f32 / BASE_EXAMPLES;
        let batch = (BASE_BATCH * size.cbrt()) as usize;
        let epochs = (effort.epoch_share * BASE_EPOCHS / size.cbrt()).round() as usize;
        Self {
            size: match size {
                ..MEDIUM_FROM => SMALL,
                MEDIUM_FROM..LARGE_FROM => MEDIUM,
                _ => LARGE,
            },
            dropout: (BASE_DROPOUT / size.powf(SCARCITY_POWER)).min(MOST_DROPOUT),
            input_noise: (BASE_JITTER / size.cbrt()).clamp(LEAST_JITTER, MOST_JITTER),
            schedule: Schedule {
                stage: "training",
                examples,
                batch: batch.next_multiple_of(BATCH_MULTIPLE).min(LARGEST_BATCH),
                epochs: epochs.clamp(effort.fewest_epochs, MOST_EPOCHS),
                adam: AdamSettings {
                    rate: PEAK_RATE,
                    penalty: 0.0,
                    decay: BASE_DECAY / size.powf(SCARCITY_POWER),
                },
            },
        }
    }
}

/// Trains several networks side by side. Each is checked on examples that were held back from it, and
/// gives way to the blend with its usual errors if it does clearly worse than that.
///
/// If `parts` is not empty, there is a network for each list of rows in it, which it trains on.
pub(crate) fn learn(
    examples: &Examples,
    parts: &[Vec<u32>],
    loss: &Loss,
    settings: &Settings,
    effort: Effort,
) -> Result<Vec<Mlp>, Error> {
    let count = parts.first().map_or(examples.len(), Vec::len).max(1);
    let Hyperparameters { size, dropout, input_noise, schedule } =
        Hyperparameters::new(count, effort);
    let Size { networks, widths: [first, second] } = size;
    let networks = if parts.is_empty() { networks } else { parts.len() };
    let network = Network::new(vec![
        Step::dense(examples.inputs.width(), first).relu(dropout),
        Step::dense(first, second).relu(dropout),
        Step::dense(second, OUTPUTS),
    ]);
    let check = Check::new(examples, loss);
    // Each network reports its own epochs, and the listener hears their sum.
    let listener = settings.progress.clone();
    let epochs_begun = AtomicUsize::new(0);
    let progress = settings.progress.clone().with_listener(move |stage, _, epochs| {
        listener.report(stage, epochs_begun.fetch_add(1, Ordering::Relaxed), networks * epochs)
    });
    let train_member = |member: usize| {
        let seed = generator(settings.seed, &format!("network {member}")).random();
        let settings = Settings { seed, progress: progress.clone(), ..*settings };
        let is_own = |&row: &u32| match parts.get(member) {
            Some(own) => own.binary_search(&row).is_ok(),
            None => !check.holds_back(row as usize, member),
        };
        let (own_rows, held_back): (Vec<_>, Vec<_>) = (0..examples.len() as u32).partition(is_own);
        let mut start = network.initial_parameters(&mut generator(seed, "parameters"));
        let last_biases = start.len() - OUTPUTS;
        start[last_biases..].copy_from_slice(&check.simplest);
        // A network that starts out sure of the blend is slow to try the other anchors.
        start[last_biases + BLEND] = 0.0;
        let workspace = Workspace::default();
        let schedule = Schedule { examples: own_rows.len(), ..schedule };
        let trained = train_one_cycle(&start, schedule, &settings, |parameters, batch| {
            let Batch { rows, noise } = batch;
            let example = |&at: &u32| {
                examples.get(own_rows[at as usize] as usize, at.wrapping_add(noise) as usize)
            };
            let batch: Vec<_> = rows.iter().map(example).collect();
            let mut inputs =
                batch.iter().map(|example| example.inputs).collect::<Vec<_>>().concat();
            jitter(&mut inputs, input_noise, noise);
            // Fetched in one loop, where their cache misses overlap.
            let anchors: Vec<_> = batch.iter().map(|example| *example.anchors).collect();
            network.loss(inputs.into(), parameters, Some(noise), &workspace, |outputs, gradient| {
                mean_loss(loss, &batch, &anchors, outputs, gradient)
            })
        });
        match trained {
            Err(Error::Diverged) => check.simplest_network(),
            trained => check.better(network.to_mlp(&trained?).map_err(Error::backend)?, &held_back),
        }
    };
    (0..networks).into_par_iter().map(train_member).collect()
}

/// The batch's mean loss. Its derivative by `outputs` goes to `gradient`.
fn mean_loss(
    loss: &Loss,
    batch: &[Example],
    anchors: &[[f32; ANCHORS]],
    outputs: &[f32],
    gradient: &mut [f32],
) -> f32 {
    let rows = outputs.as_chunks().0.iter().zip(gradient.as_chunks_mut().0);
    vectorized(
        #[inline(always)]
        || {
            let mut total = 0.0;
            for (((outputs, gradient), example), anchors) in rows.zip(batch).zip(anchors) {
                let importance = (batch.len() as f32).recip();
                total +=
                    Head::new(outputs, anchors).loss(loss, example.scaled, importance, gradient);
            }
            total
        },
    )
}
