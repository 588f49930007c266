//! Training the quantile networks.

use edgecp_graph::{Questions, generator};
use edgecp_kernels::{AdamSettings, Network, Step, Workspace, fused_loss};
use edgecp_linalg::{Mlp, greater, lesser, vectorized};
use edgecp_method::{Error, Progress, Settings, Training};
use edgecp_models::{Batch, Schedule, train};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::describe::{ANCHORS, Describer, Rows};
use crate::head::{Head, Loss, OUTPUTS};
use crate::knob;

/// Picks the features that vary, and gives them a mean of zero and a deviation of one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Standardiser(Vec<(usize, f32, f32)>);

impl Standardiser {
    fn new(blocks: &[Rows]) -> Self {
        let width = blocks.first().map_or(0, Rows::width);
        let mut moments = vec![[0.0; 3]; width];
        for block in blocks.iter().step_by(blocks.len() / 64 + 1) {
            for row in block.features.chunks(width) {
                for ([count, sum, squares], &value) in moments.iter_mut().zip(row) {
                    if value.is_finite() {
                        let value = f64::from(value);
                        (*count, *sum, *squares) =
                            (*count + 1.0, *sum + value, *squares + value * value);
                    }
                }
            }
        }
        let column = |(index, [count, sum, squares]): (usize, [f64; 3])| {
            let deviation = (squares / count - (sum / count).powi(2)).sqrt();
            (deviation > 1e-4).then(|| {
                (
                    index,
                    (sum / count) as f32,
                    deviation.max(0.05).recip() as f32,
                )
            })
        };
        // A network needs an input, even where nothing varies.
        Self(
            moments
                .into_iter()
                .enumerate()
                .filter_map(column)
                .chain([(0, 0.0, 0.0)])
                .collect(),
        )
    }

    pub fn width(&self) -> usize {
        self.0.len()
    }

    /// The networks' inputs. A missing feature is given its mean.
    pub fn inputs(&self, rows: &Rows) -> Vec<f32> {
        let mut inputs = Vec::with_capacity(rows.anchors.len() * self.width());
        for row in rows.features.chunks(rows.width().max(1)) {
            inputs.extend(self.0.iter().map(|&(index, mean, factor)| {
                let value = row
                    .get(index)
                    .copied()
                    .filter(|value| value.is_finite())
                    .unwrap_or(mean);
                lesser(6.0, greater(-6.0, (value - mean) * factor))
            }));
        }
        inputs
    }
}

/// How much training a large graph gets.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effort {
    most_examples: usize,
    fewest_epochs: usize,
}

impl Effort {
    pub const UNLIMITED: Self = Self {
        most_examples: usize::MAX,
        fewest_epochs: 16,
    };
}

impl Default for Effort {
    fn default() -> Self {
        Self {
            most_examples: knob("ROWS", 400_000.0) as usize,
            fewest_epochs: 4,
        }
    }
}

/// Described training edges, in random order.
struct Examples {
    inputs: Vec<f32>,
    anchors: Vec<[f32; ANCHORS]>,
    /// Each one's level, and how much it counts.
    targets: Vec<(f32, f32)>,
}

pub(crate) fn learn(
    describer: &Describer,
    training: &Training,
    effort: Effort,
) -> Result<(Standardiser, Vec<Mlp>), Error> {
    let (standardiser, examples) = examples(describer, training, effort);
    let members = knob("MEMBERS", 2.0) as usize;
    let member = |member| train_member(member, &examples, describer, &training.settings, effort);
    let networks = (0..members)
        .into_par_iter()
        .map(member)
        .collect::<Result<_, _>>()?;
    Ok((standardiser, networks))
}

fn examples(
    describer: &Describer,
    training: &Training,
    effort: Effort,
) -> (Standardiser, Examples) {
    let mut random = generator(training.settings.seed, "examples");
    let mut edges: Vec<_> = training.known().map(|(edge, _)| edge).collect();
    let edges = edges.partial_shuffle(&mut random, effort.most_examples).0;
    // As many examples have an end without weights as questions do, and a tenth of those both.
    let cold_share = training
        .shift
        .as_ref()
        .map_or(0.0, |shift| 0.85 * shift.cold_share);
    let hide = |_| match (random.random_bool(cold_share), random.random_range(0..20)) {
        (false, _) => [false; 2],
        (true, draw) => [draw < 11, draw >= 9],
    };
    let hidden: Vec<_> = (0..edges.len()).map(hide).collect();
    let copies =
        ((knob("AUG", 0.0) / edges.len() as f32) as usize).clamp(1, knob("AUGMAX", 8.0) as usize);
    let mut blocks: Vec<Rows> = Vec::new();
    for copy in 0..copies {
        let thinned;
        let describer = if copy == 0 {
            describer
        } else {
            let levels = describer
                .stored
                .levels
                .iter()
                .map(|&l| {
                    if random.random_bool(knob("THIN", 0.15).into()) {
                        f32::NAN
                    } else {
                        l
                    }
                })
                .collect();
            thinned = Describer::fit(
                describer.graph.clone(),
                describer.stored.transform,
                levels,
                random.random(),
            );
            &thinned
        };
        let describe = |(edges, hidden): (&[u32], &[[bool; 2]])| {
            let mut rows = Rows::default();
            for (question, &hidden) in Questions::about_edges(&describer.graph, edges)
                .to_vec()
                .iter()
                .zip(hidden)
            {
                describer.describe(question, hidden, &mut rows);
            }
            rows
        };
        blocks.par_extend(
            edges
                .par_chunks(256)
                .zip(hidden.par_chunks(256))
                .map(describe),
        );
    }
    let standardiser = Standardiser::new(&blocks);
    let inputs: Vec<_> = blocks
        .par_iter()
        .map(|rows| standardiser.inputs(rows))
        .collect();
    let inputs = inputs.concat();
    let anchors: Vec<_> = blocks.into_iter().map(|rows| rows.anchors).collect();
    let target = |&edge: &u32| {
        let odds = training
            .shift
            .as_ref()
            .and_then(|shift| shift.importance.get(edge as usize));
        (
            describer.stored.levels[edge as usize],
            odds.map_or(1.0, |odds| odds.sqrt()),
        )
    };
    let examples = Examples {
        inputs,
        anchors: anchors.concat(),
        targets: edges.iter().map(target).collect(),
    };
    (standardiser, examples)
}

/// Trains one network. Each holds out its own part of the examples, so together they learn from all.
fn train_member(
    member: usize,
    examples: &Examples,
    describer: &Describer,
    settings: &Settings,
    effort: Effort,
) -> Result<Mlp, Error> {
    let count = examples.targets.len();
    let width = examples.inputs.len() / examples.anchors.len();
    let copies = examples.anchors.len() / count;
    let held = count.div_ceil(10).min(knob("HELD", 2000.0) as usize);
    let row = |position: u32| (position as usize + (member + 1) * held) % count;
    let validation: Vec<_> = (count - held..count)
        .map(|position| position as u32)
        .collect();

    let size = count as f32 / 30_000.0;
    let (hidden, dropout) = (
        knob("HID", 128.0) as usize,
        (knob("DROP", 0.05) * size.powf(-knob("DROPP", 0.5))).min(0.3),
    );
    let second = knob("HID2", 128.0) as usize;
    let mut steps = vec![
        Step::dense(width, hidden).relu(dropout),
        Step::dense(hidden, second).relu(dropout),
    ];
    if knob("DEPTH", 2.0) > 2.0 {
        steps.push(Step::dense(second, second).relu(0.0));
    }
    steps.push(Step::dense(second, OUTPUTS));
    let network = Network::new(steps);
    let schedule = Schedule {
        stage: "training",
        examples: count - held,
        batch: ((knob("BATCH", 192.0) * size.powf(0.33)) as usize).clamp(48, 576),
        epochs: ((knob("EPOCHS", 16.0) * size.powf(-knob("EPOCHP", 0.35))).round() as usize)
            .clamp(effort.fewest_epochs, 80),
        adam: AdamSettings {
            rate: knob("RATE", 0.005),
            penalty: 0.0,
            decay: knob("DECAY", 0.1) * size.powf(-knob("DECAYP", 0.5)),
        },
        one_cycle: true,
    };
    let settings = Settings {
        seed: generator(settings.seed, &format!("member {member}")).random(),
        progress: if member == 0 {
            settings.progress.clone()
        } else {
            Progress::default()
        },
        ..*settings
    };
    let (loss, workspace) = (
        Loss::new(describer.stored.transform.emphasis()),
        Workspace::default(),
    );
    let start = network.initial_parameters(&mut generator(settings.seed, "parameters"));
    let parameters = train(start, schedule, &settings, |parameters, batch| {
        let (positions, noise) = match batch {
            Batch::Fit { rows, noise } => (rows, Some(noise)),
            Batch::Validation => (&validation[..], None),
        };
        let pick =
            |at: u32| row(at) + count * noise.map_or(0, |n| (n as usize + at as usize) % copies);
        let mut inputs = Vec::with_capacity(positions.len() * width);
        positions.iter().for_each(|&at| {
            inputs.extend_from_slice(&examples.inputs[pick(at) * width..][..width])
        });
        let given: Vec<_> = positions
            .iter()
            .map(|&at| (examples.anchors[pick(at)], examples.targets[row(at)]))
            .collect();
        let outputs = network.forward(inputs.into(), parameters, noise, &workspace)?;
        fused_loss(&outputs, |outputs, gradient| {
            let rows = outputs.as_chunks().0.iter().zip(gradient.as_chunks_mut().0);
            vectorized(
                #[inline(always)]
                || {
                    let mut total = 0.0;
                    for ((outputs, gradient), (anchors, (level, importance))) in rows.zip(&given) {
                        let share = importance / positions.len() as f32;
                        total += Head::new(outputs, anchors).loss(&loss, *level, share, gradient);
                    }
                    total
                },
            )
        })
    })?;
    network.to_mlp(&parameters).map_err(Error::backend)
}
