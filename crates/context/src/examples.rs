//! The described training edges, which see as much as the questions will.

use edgecp_graph::{Generator, Graph, Kind, Questions, generator};
use edgecp_method::{End, Error, Pattern, Settings, View, node_part};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::describe::{ANCHORS, Describer, Rows};
use crate::inputs::Inputs;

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
/// The chances that an example for new nodes has two new ends, and that a new end has no attributes.
/// Both are the rarer question.
const BOTH_NEW: f64 = 0.12;
const BARE: f64 = 0.25;
/// The chance that an example lacks attributes, where it also has something else to do without.
const GAPS: f64 = 0.3;

/// The questions that some networks are trained for.
#[derive(Clone, Copy)]
pub(crate) enum Lesson<'a> {
    /// The blanks, in their pattern if they have one, and any other question that sees all.
    Blanks(Option<&'a dyn Pattern>),
    /// Pairs with an end whose edges are not seen.
    NewEnds,
    /// Other pairs that do without their reverse edge or an attribute.
    Gaps,
}

impl Lesson<'_> {
    fn draw_view(self, graph: &Graph, random: &mut Generator) -> View {
        let mut view = View::default();
        let has_attributes = !graph.edge_attributes().is_empty();
        let has_gaps = match self {
            Self::Blanks(_) => return view,
            Self::NewEnds => {
                let first = usize::from(random.random_bool(0.5));
                let count = 1 + usize::from(random.random_bool(BOTH_NEW));
                for end in [first, 1 - first].into_iter().take(count) {
                    view.ends[end] = if random.random_bool(BARE) { End::Bare } else { End::New };
                }
                random.random_bool(GAPS)
            }
            Self::Gaps if graph.kind() == Kind::Directed => {
                let has_gaps = has_attributes && random.random_bool(GAPS);
                view.hides_reverse = !has_gaps || random.random_bool(0.5);
                has_gaps
            }
            Self::Gaps => true,
        };
        if has_gaps {
            // A file of pairs often has no attributes at all, and else lacks a few.
            let few = random.random::<u8>() & random.random::<u8>();
            view.gaps = if random.random_bool(0.5) { u8::MAX } else { few };
        }
        view
    }
}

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
        describer: &Describer,
        lesson: Lesson,
        most: usize,
        settings: &Settings,
    ) -> Result<Self, Error> {
        settings.progress.check()?;
        let scaled_weights = &describer.stored.scaled_weights;
        let known = (0..).zip(scaled_weights).filter(|(_, scaled)| scaled.is_finite());
        let known: Vec<u32> = known.map(|(edge, _)| edge).collect();
        let affordable = MOST_FEATURES / describer.feature_count();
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
        let inputs =
            Inputs::fit(&rows[..first_blocks], &targets, describer.stored.transform.emphasis());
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

    /// The rows whose edges have no end in a part of the nodes.
    pub fn rows_outside(&self, part: usize, graph: &Graph) -> Vec<u32> {
        let is_outside =
            |edge: u32| graph.ends()[edge as usize].iter().all(|&end| node_part(end) != part);
        (0..).zip(&self.edges).filter(|&(_, &edge)| is_outside(edge)).map(|(row, _)| row).collect()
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
    describer: &'a Describer,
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
                blocks.extend(self.describe(
                    &self.describer.without(&hidden, progress)?,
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
        let thinned = thinned.transpose()?;
        let rest = sample(edges, edges.len() - count, random);
        blocks.extend(self.describe(thinned.as_ref().unwrap_or(self.describer), &rest, random)?);
        Ok(blocks)
    }

    fn describe(
        &self,
        describer: &Describer,
        edges: &[u32],
        random: &mut Generator,
    ) -> Result<Vec<Block>, Error> {
        let graph = &describer.graph;
        let views: Vec<_> = edges.iter().map(|_| self.lesson.draw_view(graph, random)).collect();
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
