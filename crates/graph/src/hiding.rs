//! Seeded patterns in which to hide weights.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::{Generator, Graph, Neighbours, generator};

/// The chance of hiding goes by this power of an edge's rank. A higher one would make the top ranks
/// certain, and leave no known edge like them.
const LEAN_POWER: i32 = 3;
/// The lengths of steps in a region. One step is seldom longer than two, so it stays about round.
const STEP_LENGTHS: Range<u64> = 500_000..1_500_000;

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
    /// The edges that lie nearest to one node.
    Region,
}

impl Hiding {
    /// The share of the weights that a pattern hides, as in the paper's test fold.
    pub const SHARE: f64 = 0.2;

    /// Which of `edges` to hide.
    pub fn choose(self, graph: &Graph, edges: &[u32], seed: u64) -> Vec<u32> {
        let mut random = generator(seed, "hiding");
        let ends = |edge: u32| graph.ends_of(edge).map(|node| node as usize);
        let edges =
            edges.iter().copied().filter(|&edge| (edge as usize) < graph.observation_count());
        match self {
            Self::Random => edges.filter(|_| random.random_bool(Self::SHARE)).collect(),
            Self::Nodes => {
                // An edge has two ends to lose its weight by.
                let gone: Vec<_> = (0..graph.node_count())
                    .map(|_| random.random_bool(Self::SHARE / 2.0))
                    .collect();
                edges.filter(|&edge| ends(edge).iter().any(|&node| gone[node])).collect()
            }
            Self::Region => {
                let edges: Vec<_> = edges.collect();
                let size = (Self::SHARE * edges.len() as f64) as usize;
                regions(graph, &Neighbours::new(graph), &edges, [1, size], &mut random)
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
                        f64::from(LEAN_POWER + 1) * Self::SHARE * lean.powi(LEAN_POWER),
                    )
                };
                edges.filter(hidden).collect()
            }
        }
    }
}

/// The `size` of the `edges` whose ends are nearest to those of some random ones, which are the
/// `centres` of as many regions. Each step has a random length, which breaks ties.
pub fn regions(
    graph: &Graph,
    neighbours: &Neighbours,
    edges: &[u32],
    [centres, size]: [usize; 2],
    random: &mut Generator,
) -> Vec<u32> {
    let lengths: Vec<u64> =
        (0..graph.edge_count()).map(|_| random.random_range(STEP_LENGTHS)).collect();
    let ends =
        |edge: u32| graph.ends().get(graph.edge_of(edge) as usize).copied().unwrap_or_default();
    let start = |&edge: &u32| Reverse((0, ends(edge)[0]));
    let mut queue: BinaryHeap<_> = edges.sample(random, centres).map(start).collect();
    // Dijkstra's algorithm, from all centres at once.
    let mut distances = vec![u64::MAX / 2; graph.node_count()];
    queue.iter().for_each(|&Reverse((_, centre))| distances[centre as usize] = 0);
    while let Some(Reverse((distance, node))) = queue.pop() {
        if distance > distances[node as usize] {
            continue;
        }
        for (next, link) in neighbours.around(node) {
            let further = distance + lengths[link.edge() as usize];
            if further < distances[next as usize] {
                distances[next as usize] = further;
                queue.push(Reverse((further, next)));
            }
        }
    }
    let with_distance =
        |&edge: &u32| (ends(edge).map(|end| distances[end as usize]).iter().sum::<u64>(), edge);
    let mut ranked: Vec<_> = edges.iter().map(with_distance).collect();
    if size < ranked.len() {
        ranked.select_nth_unstable(size);
    }
    let mut nearest: Vec<_> = ranked.into_iter().take(size).map(|(_, edge)| edge).collect();
    nearest.sort_unstable();
    nearest
}
