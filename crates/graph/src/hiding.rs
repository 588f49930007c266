//! Seeded patterns in which to hide weights.

use petgraph::graph::{NodeIndex, UnGraph};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::{Generator, Graph, generator};

/// The chance of hiding goes by this power of an edge's rank. A higher one would make the top ranks
/// certain, and leave no known edge like them.
const LEAN_POWER: i32 = 3;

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
        let ends = |edge: u32| graph.ends()[edge as usize].map(|node| node as usize);
        let edges = edges.iter().copied().filter(|&edge| (edge as usize) < graph.edge_count());
        match self {
            Self::Random => edges.filter(|_| random.random_bool(Self::SHARE)).collect(),
            Self::Nodes => {
                // An edge has two ends to lose its weight by.
                let gone: Vec<_> = (0..graph.node_count())
                    .map(|_| random.random_bool(Self::SHARE / 2.0))
                    .collect();
                edges.filter(|&edge| ends(edge).iter().any(|&node| gone[node])).collect()
            }
            Self::Region => region(graph, edges.collect(), &mut random),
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

/// The edges whose ends are nearest to a random one's, over steps whose random lengths break ties.
fn region(graph: &Graph, mut edges: Vec<u32>, random: &mut Generator) -> Vec<u32> {
    let Some(&centre) = edges.choose(random) else {
        return edges;
    };
    let step = |&[source, target]: &[u32; 2]| (source, target, random.random_range(0.5..1.5));
    let map = UnGraph::<(), f64>::from_edges(graph.ends().iter().map(step));
    let start = NodeIndex::from(graph.ends()[centre as usize][0]);
    let distances = petgraph::algo::dijkstra(&map, start, None, |step| *step.weight());
    let of_node = |node: u32| distances.get(&NodeIndex::from(node)).map_or(f64::INFINITY, |&d| d);
    let of_edge = |&edge: &u32| graph.ends()[edge as usize].map(of_node).iter().sum::<f64>();
    // The bits of positive floats sort as the floats do.
    edges.sort_by_cached_key(|edge| of_edge(edge).to_bits());
    edges.truncate((Hiding::SHARE * edges.len() as f64) as usize);
    edges.sort_unstable();
    edges
}
