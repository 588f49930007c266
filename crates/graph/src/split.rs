//! Seeded ways to deal edges into folds.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::{Graph, generator};

/// One training edge in this many validates. More would steady the choices, and leave less to fit.
const VALIDATION_ONE_IN: usize = 10;
/// The share of the weights that a pattern hides, as in the paper's test fold.
const HIDDEN_SHARE: f64 = 0.2;
/// The chance of hiding goes by this power of an edge's rank. A higher one would make the top ranks
/// certain, and leave no known edge like them.
const LEAN_POWER: i32 = 3;

/// Disjoint folds of edges, each in ascending order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Split {
    /// The training edges that a model is fitted to.
    pub fit: Vec<u32>,
    /// The tenth of the training edges on which early stopping and every other choice is made.
    pub validation: Vec<u32>,
    /// The edges that calibrate a trained model.
    pub calibration: Vec<u32>,
    /// The edges that are scored.
    pub test: Vec<u32>,
}

impl Split {
    /// The paper's protocol: 40% training, 40% calibration and 20% test.
    pub fn paper(edges: &[u32], seed: u64) -> Self {
        Self::random(edges, edges.len() * 2 / 5, edges.len() / 5, seed)
    }

    /// Draws up to `test` and `calibration` edges at random. The rest train.
    pub fn random(edges: &[u32], calibration: usize, test: usize, seed: u64) -> Self {
        let mut rest = edges.to_vec();
        rest.shuffle(&mut generator(seed, "split"));
        let test = take(&mut rest, test);
        let calibration = take(&mut rest, calibration);
        let validation_size = rest.len().div_ceil(VALIDATION_ONE_IN);
        let validation = take(&mut rest, validation_size);
        Self { fit: take(&mut rest, usize::MAX), validation, calibration, test }
    }
}

/// Removes up to `count` edges from the end, and sorts them.
fn take(edges: &mut Vec<u32>, count: usize) -> Vec<u32> {
    let mut taken = edges.split_off(edges.len().saturating_sub(count));
    taken.sort_unstable();
    taken
}

/// A pattern in which about a fifth of the weights go missing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Hiding {
    /// Each edge with the same chance.
    #[default]
    Random,
    /// Every edge of a tenth of the nodes.
    Nodes,
    /// Mostly edges whose ends both have many edges.
    Hubs,
    /// Mostly edges with an end that has few edges.
    Leaves,
}

impl Hiding {
    /// Which of `edges` to hide.
    pub fn choose(self, graph: &Graph, edges: &[u32], seed: u64) -> Vec<u32> {
        let mut random = generator(seed, "hiding");
        let ends = |edge: u32| graph.ends()[edge as usize].map(|node| node as usize);
        let edges = edges.iter().copied().filter(|&edge| (edge as usize) < graph.edge_count());
        match self {
            Self::Random => edges.filter(|_| random.random_bool(HIDDEN_SHARE)).collect(),
            Self::Nodes => {
                // An edge has two ends to lose its weight by.
                let gone: Vec<_> = (0..graph.node_count())
                    .map(|_| random.random_bool(HIDDEN_SHARE / 2.0))
                    .collect();
                edges.filter(|&edge| ends(edge).iter().any(|&node| gone[node])).collect()
            }
            Self::Hubs | Self::Leaves => {
                let degrees = graph.degrees();
                let lesser_degree = |edge| ends(edge).map(|node| degrees[node]).into_iter().min();
                let mut sorted: Vec<_> = edges.clone().map(lesser_degree).collect();
                sorted.sort_unstable();
                let hidden = |&edge: &u32| {
                    let degree = lesser_degree(edge);
                    let below = sorted.partition_point(|&other| other < degree);
                    let through = sorted.partition_point(|&other| other <= degree);
                    let rank = (below + through) as f64 / (2 * sorted.len()) as f64;
                    let lean = if self == Self::Hubs { rank } else { 1.0 - rank };
                    // The power of a uniform rank has the mean 1 / (power + 1).
                    random.random_bool(
                        f64::from(LEAN_POWER + 1) * HIDDEN_SHARE * lean.powi(LEAN_POWER),
                    )
                };
                edges.filter(hidden).collect()
            }
        }
    }
}
