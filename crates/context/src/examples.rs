//! The described training edges, which see as much as the questions will.

use edgecp_graph::{Generator, Questions, generator};
use edgecp_method::{Error, Settings, View};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::describe::{ANCHORS, Rows};
use crate::description::Describe;
use crate::inputs::Inputs;
use crate::lesson::Lesson;

/// A small graph is described several times over, until there are about this many rows.
const ENOUGH_ROWS: usize = 30_000;
/// Further copies of the same few edges would add time and nothing new.
const MOST_COPIES: usize = 8;
/// The share of the known weights that each further copy does not see. A network then meets each
/// edge in several surroundings, and is slower to learn it by heart.
const THINNING: f64 = 0.3;
/// The features of all examples, which take a gigabyte. Only hundreds of attributes reach it.
const MOST_FEATURES: usize = 250_000_000;
/// Edges for one task of the thread pool.
const BLOCK: usize = 128;
/// The share of the examples that are drawn in the blanks' pattern, if those go missing one by one, and
/// if they go together. A single one is described like any training edge, so drawing only leans to it.
const PATTERN_SHARES: [f64; 2] = [0.3, 0.7];
/// They are drawn in rounds, each of which hides one training edge in this many.
const ROUND_ONE_IN: usize = 5;
/// A pattern that few edges fit gets no more rounds than this, which would only repeat them.
const MOST_ROUNDS: usize = 5;

/// One description of one edge.
#[derive(Clone, Copy)]
pub(crate) struct Example<'a> {
    pub inputs: &'a [f32],
    pub anchors: &'a [f32; ANCHORS],
    pub scaled: f32,
}

/// Where an example's description is, and its edge's scaled weight.
#[derive(Clone, Copy)]
struct Slot {
    block: u32,
    row: u32,
    scaled: f32,
}

/// The descriptions of up to [`BLOCK`] edges.
type Block = (Vec<u32>, Rows);

pub(crate) struct Examples {
    pub inputs: Inputs,
    /// Each block's inputs and anchors.
    blocks: Vec<(Vec<f32>, Vec<[f32; ANCHORS]>)>,
    /// The copies one after another, each with a slot for each of the `edges`.
    slots: Vec<Slot>,
    edges: Vec<u32>,
}

impl Examples {
    /// Describes at most `most` of the training edges.
    pub fn new(
        describer: &dyn Describe,
        lesson: Lesson,
        most: usize,
        settings: &Settings,
    ) -> Result<Self, Error> {
        settings.progress.check()?;
        let scaled_weights = describer.targets();
        let known = (0..).zip(scaled_weights).filter(|(_, scaled)| scaled.is_finite());
        let known: Vec<u32> = known.map(|(edge, _)| edge).collect();
        let affordable = MOST_FEATURES / describer.feature_count(lesson).max(1);
        let edges = sample(&known, most.min(affordable), &mut generator(settings.seed, "examples"));
        Error::unless(!edges.is_empty(), "weights")?;

        let maker = Maker { describer, lesson, known: &known, settings };
        let count = ((ENOUGH_ROWS + edges.len() / 2) / edges.len()).clamp(1, MOST_COPIES);
        let copies = (0..count).into_par_iter().map(|copy| maker.copy(copy, &edges));
        let copies: Vec<Vec<Block>> = copies.collect::<Result<_, Error>>()?;
        let first_blocks = copies[0].len();
        let (block_edges, rows): (Vec<_>, Vec<_>) = copies.into_iter().flatten().unzip();

        let weights =
            |edges: &Vec<u32>| edges.iter().map(|&edge| scaled_weights[edge as usize]).collect();
        let targets: Vec<_> = block_edges[..first_blocks].iter().map(weights).collect();
        let inputs = Inputs::fit(&rows[..first_blocks], &targets, describer);
        let blocks =
            rows.into_par_iter().map(|mut rows| (inputs.of(&mut rows), rows.anchors)).collect();
        let slots = (0..).zip(&block_edges).flat_map(|(block, edges)| {
            (0..).zip(edges).map(move |(row, &edge)| Slot {
                block,
                row,
                scaled: scaled_weights[edge as usize],
            })
        });
        Ok(Self { inputs, blocks, slots: slots.collect(), edges })
    }

    /// The number of examples in one copy.
    pub fn len(&self) -> usize {
        self.edges.len()
    }

    /// The rows whose edges are wanted.
    pub fn rows_with(&self, is_wanted: impl Fn(u32) -> bool) -> Vec<u32> {
        (0..).zip(&self.edges).filter(|&(_, &edge)| is_wanted(edge)).map(|(row, _)| row).collect()
    }

    /// A row of the copy that `draw` picks.
    pub fn get(&self, row: usize, draw: usize) -> Example<'_> {
        let copy = draw % (self.slots.len() / self.len());
        let Slot { block, row, scaled } = self.slots[copy * self.len() + row];
        let (inputs, anchors) = &self.blocks[block as usize];
        let width = self.inputs.width();
        Example {
            inputs: &inputs[row as usize * width..][..width],
            anchors: &anchors[row as usize],
            scaled,
        }
    }
}

/// Up to `count` of the edges, in ascending order.
fn sample(edges: &[u32], count: usize, random: &mut Generator) -> Vec<u32> {
    let mut chosen = edges.to_vec().partial_shuffle(random, count).0.to_vec();
    chosen.sort_unstable();
    chosen
}

struct Maker<'a> {
    describer: &'a dyn Describe,
    lesson: Lesson<'a>,
    known: &'a [u32],
    settings: &'a Settings,
}

impl Maker<'_> {
    /// As many descriptions as there are `edges`. Without a pattern they are those edges', in order.
    fn copy(&self, copy: usize, edges: &[u32]) -> Result<Vec<Block>, Error> {
        let progress = &self.settings.progress;
        let random = &mut generator(self.settings.seed, &format!("copy {copy}"));
        let mut blocks = Vec::new();
        let mut count = 0;
        if let Lesson::Blanks(Some(pattern)) = self.lesson {
            let [least, most] = PATTERN_SHARES;
            let share = least + (most - least) * pattern.share_together();
            let wanted = (share * edges.len() as f64) as usize;
            for _ in 0..MOST_ROUNDS {
                let hidden =
                    pattern.draw(self.known, self.known.len() / ROUND_ONE_IN, random.random());
                let described = sample(&hidden, wanted - count, random);
                let without = self.describer.without(&hidden, progress)?;
                blocks.extend(self.describe(
                    without.as_deref().unwrap_or(self.describer),
                    &described,
                    random,
                )?);
                count += described.len();
                if count == wanted {
                    break;
                }
            }
        }
        let thinned = (copy > 0).then(|| {
            let hidden = sample(self.known, (THINNING * self.known.len() as f64) as usize, random);
            self.describer.without(&hidden, progress)
        });
        let thinned = thinned.transpose()?.flatten();
        let rest = sample(edges, edges.len() - count, random);
        blocks.extend(self.describe(
            thinned.as_deref().unwrap_or(self.describer),
            &rest,
            random,
        )?);
        Ok(blocks)
    }

    fn describe(
        &self,
        describer: &dyn Describe,
        edges: &[u32],
        random: &mut Generator,
    ) -> Result<Vec<Block>, Error> {
        let graph = describer.graph();
        let views: Vec<_> =
            edges.iter().map(|&edge| describer.draw_view(self.lesson, edge, random)).collect();
        let block = |(edges, views): (&[u32], &[View])| {
            self.settings.progress.check()?;
            let mut questions = Questions::default();
            edges
                .iter()
                .zip(views)
                .for_each(|(&edge, view)| view.ask_about(graph, edge, &mut questions));
            let mut rows = Rows::for_questions(edges.len());
            for (question, &view) in questions.to_vec().iter().zip(views) {
                describer.describe(question, view, &mut rows);
            }
            Ok((edges.to_vec(), rows))
        };
        edges.par_chunks(BLOCK).zip(views.par_chunks(BLOCK)).map(block).collect()
    }
}
