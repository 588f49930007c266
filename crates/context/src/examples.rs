//! The described training edges.

use edgecp_graph::{Generator, Questions, Scope, generator};
use edgecp_method::{Error, Training};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::describe::{ANCHORS, Describer, Hidden, Rows};
use crate::standardiser::Standardiser;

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
/// Ends are hidden at this multiple of the questions' rate, so that some examples are always whole.
const HIDING_RATE: f64 = 0.85;
/// Of this many examples with a blank node, [`ONE_END_CASES`] hide the first end, as many the
/// second, and the rest both: few edges join two blank nodes.
const HIDING_CASES: i32 = 20;
const ONE_END_CASES: i32 = 9;

/// One description of one edge.
#[derive(Clone, Copy)]
pub(crate) struct Example<'a> {
    pub inputs: &'a [f32],
    pub anchors: &'a [f32; ANCHORS],
    pub scaled: f32,
    pub importance: f32,
}

/// The inputs and the anchors of up to [`BLOCK`] edges.
type Block = (Vec<f32>, Vec<[f32; ANCHORS]>);

pub(crate) struct Examples {
    pub standardiser: Standardiser,
    copies: Vec<Vec<Block>>,
    /// Each edge's scaled weight, and how much it counts.
    targets: Vec<(f32, f32)>,
}

impl Examples {
    /// Describes at most `most` of the training edges.
    pub fn new(describer: &Describer, training: &Training, most: usize) -> Result<Self, Error> {
        let progress = &training.settings.progress;
        progress.check()?;
        let mut random = generator(training.settings.seed, "examples");
        let mut edges: Vec<_> = training.known().map(|(edge, _)| edge).collect();
        let affordable = MOST_FEATURES / describer.feature_count();
        let edges = edges.partial_shuffle(&mut random, most.min(affordable)).0;
        edges.sort_unstable();
        let blank_nodes = training.shift.as_ref().map_or(&[][..], |shift| &shift.blank_nodes);
        let described = |copy: usize| {
            let mut random = generator(training.settings.seed, &format!("copy {copy}"));
            let hidden: Vec<_> =
                edges.iter().map(|_| draw_hidden(blank_nodes, &mut random)).collect();
            let thinned = (copy > 0)
                .then(|| describer.thinned(THINNING, random.random(), progress))
                .transpose()?;
            let describer = thinned.as_ref().unwrap_or(describer);
            let block = |(edges, hidden): (&[u32], &[[Hidden; 2]])| {
                progress.check()?;
                let questions = Questions::about_edges(&describer.graph, edges);
                let mut rows = Rows::for_questions(edges.len());
                for (question, &hidden) in questions.to_vec().iter().zip(hidden) {
                    describer.describe(question, hidden, &mut rows);
                }
                Ok(rows)
            };
            edges.par_chunks(BLOCK).zip(hidden.par_chunks(BLOCK)).map(block).collect()
        };
        let count = ((ENOUGH_ROWS + edges.len() / 2) / edges.len()).clamp(1, MOST_COPIES);
        let copies: Vec<Vec<Rows>> =
            (0..count).into_par_iter().map(described).collect::<Result<_, Error>>()?;

        let standardiser = Standardiser::new(&copies[0]);
        let standardised = |rows: Rows| (standardiser.inputs(&rows), rows.anchors);
        let copies = copies
            .into_iter()
            .map(|blocks| blocks.into_par_iter().map(standardised).collect())
            .collect();
        let target = |&edge: &u32| {
            let odds =
                training.shift.as_ref().and_then(|shift| shift.importance.get(edge as usize));
            // The root leans towards the questions, without letting a few edges carry the loss.
            (describer.stored.scaled_weights[edge as usize], odds.map_or(1.0, |odds| odds.sqrt()))
        };
        Ok(Self { standardiser, copies, targets: edges.iter().map(target).collect() })
    }

    /// The number of edges.
    pub fn len(&self) -> usize {
        self.targets.len()
    }

    /// An edge in the copy that `draw` picks.
    pub fn get(&self, row: usize, draw: usize) -> Example<'_> {
        let (inputs, anchors) = &self.copies[draw % self.copies.len()][row / BLOCK];
        let width = self.standardiser.width();
        let (scaled, importance) = self.targets[row];
        Example {
            inputs: &inputs[row % BLOCK * width..][..width],
            anchors: &anchors[row % BLOCK],
            scaled,
            importance,
        }
    }
}

/// Hides an end's weights nearly as often as the questions lack them, and in the same scope.
fn draw_hidden(blank_nodes: &[(Scope, f64)], random: &mut Generator) -> [Hidden; 2] {
    let mut draw: f64 = random.random();
    let scope = blank_nodes.iter().find(|(_, share)| {
        draw -= HIDING_RATE * share;
        draw < 0.0
    });
    match (scope.map(|&(scope, _)| scope), random.random_range(0..HIDING_CASES)) {
        (None, _) => [Hidden::Nothing; 2],
        (Some(Scope::Leaving), _) => [Hidden::Along, Hidden::Nothing],
        (Some(Scope::Arriving), _) => [Hidden::Nothing, Hidden::Along],
        (Some(Scope::All), case) if case < ONE_END_CASES => [Hidden::All, Hidden::Nothing],
        (Some(Scope::All), case) if case < 2 * ONE_END_CASES => [Hidden::Nothing, Hidden::All],
        (Some(Scope::All), _) => [Hidden::All; 2],
    }
}
