//! Networks that were trained for one kind of question.

use edgecp_linalg::{Mlp, vectorized};
use edgecp_method::{Arrays, Error, NODE_PARTS, Settings};

use crate::describe::Rows;
use crate::description::Describe;
use crate::effort::Effort;
use crate::examples::Examples;
use crate::head::{Head, Loss, OUTPUTS, QUANTILES};
use crate::inputs::Inputs;
use crate::learn::learn;
use crate::lesson::Lesson;

/// Little is seen of a new node or pair, so there is little to learn from more examples than this.
const MOST_NEW_END_EXAMPLES: usize = 40_000;
/// Further rows of one pair only repeat its level, and would let a network learn the totals of a few nodes by heart.
const ROWS_OF_A_NEW_PAIR: usize = 2;
/// The most for other pairs that lack something, where it keeps saving a large model quick.
const MOST_LACKING_EXAMPLES: usize = 150_000;

/// An audit trains twice, and twice as many networks, so a large graph's has this many times fewer examples.
const AUDIT_SAVING: usize = 2;

#[derive(Debug)]
pub(crate) struct Ensemble {
    inputs: Inputs,
    /// Some lessons have one for each [part](Lesson::parts), which never met that part.
    networks: Vec<Mlp>,
}

impl Ensemble {
    pub fn train(
        describer: &dyn Describe,
        lesson: Lesson,
        effort: Effort,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let most = match lesson {
            Lesson::Blanks(_) => effort.most_examples,
            Lesson::NewEnds | Lesson::NewPairs => {
                MOST_NEW_END_EXAMPLES.min(ROWS_OF_A_NEW_PAIR * describer.graph().edge_count())
            }
            Lesson::Audit => effort.most_examples / AUDIT_SAVING,
            Lesson::Lacking => MOST_LACKING_EXAMPLES,
        };
        let parts = lesson.parts(describer.graph(), 0).map_or(0, |_| NODE_PARTS);
        let examples = Examples::new(describer, lesson, most, settings)?;
        let outside = |part| {
            let is_outside = |edge: u32| {
                !lesson.parts(describer.graph(), edge).is_some_and(|own| own.contains(&part))
            };
            let rows = examples.rows_with(is_outside);
            // The centre of a star is on every edge, and cannot be left out.
            if 4 * rows.len() < examples.len() {
                (0..examples.len() as u32).collect()
            } else {
                rows
            }
        };
        let own_rows: Vec<_> = (0..parts).map(outside).collect();
        let loss = Loss::new(describer.transform().emphasis());
        let effort = Effort { epoch_share: effort.epoch_share * describer.epoch_share(), ..effort };
        let networks = learn(&examples, &own_rows, &loss, settings, effort)?;
        Ok(Self { inputs: examples.inputs, networks })
    }

    /// The quantiles of each row, as scaled weights: the networks' mean, or those of the one network
    /// that `only` names for it.
    pub fn quantiles(&self, rows: &mut Rows, only: &[Option<usize>]) -> Vec<[f32; QUANTILES]> {
        let inputs = self.inputs.of(rows);
        let mut means = vec![[0.0; QUANTILES]; rows.anchors.len()];
        for (member, network) in self.networks.iter().enumerate() {
            let outputs = network.forward(&inputs);
            let share = |only: Option<usize>| match only {
                Some(only) => f32::from(only % self.networks.len() == member),
                None => (self.networks.len() as f32).recip(),
            };
            let rows = outputs.as_chunks().0.iter().zip(&rows.anchors).zip(&mut means).zip(only);
            vectorized(
                #[inline(always)]
                || {
                    for (((outputs, anchors), means), &only) in rows {
                        let share = share(only);
                        for (mean, quantile) in
                            means.iter_mut().zip(Head::new(outputs, anchors).quantiles)
                        {
                            *mean += share * quantile;
                        }
                    }
                },
            );
        }
        means
    }

    pub fn put(&self, arrays: &mut Arrays, name: &str) {
        self.inputs.put(arrays, &format!("{name}.inputs"));
        arrays.put(name, [self.networks.len() as u32]);
        for (member, network) in self.networks.iter().enumerate() {
            arrays.put_network(&format!("{name}.{member}"), network);
        }
    }

    /// Restores it for descriptions of this many `features`.
    pub fn take(arrays: &mut Arrays, name: &str, features: usize) -> Result<Self, Error> {
        let inputs = Inputs::take(arrays, &format!("{name}.inputs"), features)?;
        let [count]: [u32; 1] = arrays.take_fixed(name)?;
        let networks = (0..count).map(|member| arrays.take_network(&format!("{name}.{member}")));
        let networks = networks.collect::<Result<Vec<_>, _>>()?;
        let fits = |mlp: &Mlp| [mlp.inputs(), mlp.outputs()] == [inputs.width(), OUTPUTS];
        Error::unless(count > 0 && networks.iter().all(fits), "networks")?;
        Ok(Self { inputs, networks })
    }
}
