//! Training the quantile networks.

use std::sync::atomic::{AtomicUsize, Ordering};

use edgecp_graph::generator;
use edgecp_kernels::{AdamSettings, Network, Step, Workspace, fused_loss, jitter};
use edgecp_linalg::{Mlp, vectorized};
use edgecp_method::{Error, Progress, Settings};
use edgecp_models::{Batch, Pace, Schedule, train};
use rand::RngExt;
use rayon::prelude::*;

use crate::effort::Effort;
use crate::examples::Examples;
use crate::head::{Head, Loss, OUTPUTS};

/// The settings, which go by the number of examples alone.
struct Recipe {
    networks: usize,
    widths: [usize; 2],
    dropout: f32,
    /// The noise on each input. A hub's statistics without an edge's weight are a little lower the
    /// higher that weight is, and a network would learn to read this if it could see so finely.
    noise: f32,
    schedule: Schedule,
}

impl Recipe {
    fn new(examples: usize, effort: Effort) -> Self {
        let size = examples as f32 / 30_000.0;
        // Few examples gain most from averaging more networks, and many from larger ones.
        let (networks, widths) = if size < 2.0 { (4, [96, 64]) } else { (2, [128, 128]) };
        let schedule = Schedule {
            stage: "training",
            examples,
            batch: ((192.0 * size.cbrt()) as usize).next_multiple_of(48).min(576),
            epochs: ((12.0 / size.cbrt()).round() as usize).clamp(effort.fewest_epochs, 50),
            adam: AdamSettings { rate: 0.005, penalty: 0.0, decay: 0.1 / size.sqrt() },
            pace: Pace::OneCycle,
        };
        Self {
            networks,
            widths,
            dropout: (0.02 / size.sqrt()).min(0.3),
            noise: (0.25 / size.cbrt()).clamp(0.08, 0.7),
            schedule,
        }
    }
}

/// Trains several networks side by side, which differ in their seeds.
pub(crate) fn learn(
    examples: &Examples,
    loss: &Loss,
    settings: &Settings,
    effort: Effort,
) -> Result<Vec<Mlp>, Error> {
    let Recipe { networks, widths: [first, second], dropout, noise: reach, schedule } =
        Recipe::new(examples.len(), effort);
    let network = Network::new(vec![
        Step::dense(examples.standardiser.width(), first).relu(dropout),
        Step::dense(first, second).relu(dropout),
        Step::dense(second, OUTPUTS),
    ]);
    // Each network reports its own epochs, and the listener hears their sum.
    let (listener, begun) = (settings.progress.clone(), AtomicUsize::new(0));
    let progress = Progress::new(move |stage, _, epochs| {
        listener.report(stage, begun.fetch_add(1, Ordering::Relaxed), networks * epochs)
    });
    let member = |member: usize| {
        let seed = generator(settings.seed, &format!("network {member}")).random();
        let (start, workspace) =
            (network.initial_parameters(&mut generator(seed, "parameters")), Workspace::default());
        let parameters = train(
            start,
            schedule,
            &Settings { seed, progress: progress.clone(), ..*settings },
            |parameters, batch| {
                let (rows, noise) = match batch {
                    Batch::Fit { rows, noise } => (rows, noise),
                    Batch::Validation => (&[][..], 0),
                };
                let batch: Vec<_> = rows
                    .iter()
                    .map(|&row| examples.get(row as usize, row.wrapping_add(noise) as usize))
                    .collect();
                let mut inputs =
                    batch.iter().map(|example| example.inputs).collect::<Vec<_>>().concat();
                jitter(&mut inputs, reach, noise);
                let anchors: Vec<_> = batch.iter().map(|example| *example.anchors).collect();
                let outputs =
                    network.forward(inputs.into(), parameters, Some(noise), &workspace)?;
                fused_loss(&outputs, |outputs, gradient| {
                    let rows = outputs.as_chunks().0.iter().zip(gradient.as_chunks_mut().0);
                    vectorized(
                        #[inline(always)]
                        || {
                            let mut total = 0.0;
                            for (((outputs, gradient), example), anchors) in
                                rows.zip(&batch).zip(&anchors)
                            {
                                let share = example.importance / batch.len() as f32;
                                total += Head::new(outputs, anchors).loss(
                                    loss,
                                    example.level,
                                    share,
                                    gradient,
                                );
                            }
                            total
                        },
                    )
                })
            },
        )?;
        network.to_mlp(&parameters).map_err(Error::backend)
    };
    (0..networks).into_par_iter().map(member).collect()
}
