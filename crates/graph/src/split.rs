//! Seeded ways to deal edges into folds.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::{Graph, generator};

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
        let (test, calibration) = (take(&mut rest, test), take(&mut rest, calibration));
        let tenth = rest.len().div_ceil(10);
        let validation = take(&mut rest, tenth);
        Self { fit: take(&mut rest, usize::MAX), validation, calibration, test }
    }
}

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
            Self::Random => edges.filter(|_| random.random_bool(0.2)).collect(),
            Self::Nodes => {
                let gone: Vec<_> =
                    (0..graph.node_count()).map(|_| random.random_bool(0.1)).collect();
                edges.filter(|&edge| ends(edge).iter().any(|&node| gone[node])).collect()
            }
            Self::Hubs | Self::Leaves => {
                let degrees = graph.degrees();
                let lesser = |edge| ends(edge).map(|node| degrees[node]).into_iter().min();
                let mut sorted: Vec<_> = edges.clone().map(lesser).collect();
                sorted.sort_unstable();
                let hidden = |&edge: &u32| {
                    let degree = lesser(edge);
                    let below = sorted.partition_point(|&other| other < degree);
                    let through = sorted.partition_point(|&other| other <= degree);
                    let rank = (below + through) as f64 / (2 * sorted.len()) as f64;
                    let lean = if self == Self::Hubs { rank } else { 1.0 - rank };
                    random.random_bool(0.8 * lean.powi(3))
                };
                edges.filter(hidden).collect()
            }
        }
    }
}
