//! Seeded graphs whose weights can be learned from their neighbours, for tests and benchmarks.
//!
//! ```
//! use edgecp_synthetic::Shape;
//!
//! let graph = Shape::Star.generate(100, 0);
//! let data = graph.with_blanks(|row| row % 5 == 0)?;
//! assert_eq!((data.graph().node_count(), data.blanks().len()), (101, 20));
//! # Ok::<(), edgecp_graph::Error>(())
//! ```

use std::io::{self, Write};

use edgecp_graph::{Error, Generator, Kind, WeightedGraph, generator};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

/// Weights have four decimals, as in a file.
const STEPS_PER_ONE: f64 = 1e4;
/// The edges that each new node of a power-law graph brings: enough to learn its traits from.
const EDGES_PER_NODE: usize = 10;
/// The chance that such an edge closes a triangle, rather than going to a node by its degree.
const TRIANGLE_CHANCE: f64 = 0.5;
/// Users have fewer ratings than items, as in most real tables of ratings.
const RATINGS_PER_USER: u32 = 40;
const RATINGS_PER_ITEM: f64 = 100.0;
/// Keeps the users of a small graph from drawing the same items again and again.
const FEWEST_ITEMS: f64 = 100.0;

/// A family of graphs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Preferential attachment that closes triangles, ten edges to a node, with heavy-tailed weights.
    PowerLaw,
    /// A directed grid whose flows vary smoothly and are much the same both ways.
    Grid,
    /// Users who give one to five stars to items, of which some are far more popular.
    Ratings,
    /// Every pair of nodes, with low-rank weights of both signs.
    Complete,
    /// One hub and its leaves.
    Star,
}

/// A generated graph's rows, in random order.
#[derive(Debug, Clone)]
pub struct Synthetic {
    /// Its kind.
    pub kind: Kind,
    /// `(source, target, weight)`.
    pub rows: Vec<(u32, u32, f64)>,
}

/// A node's hidden traits: an offset, and two factors.
type Traits = [f64; 3];

impl Shape {
    /// A graph with about this many edges.
    pub fn generate(self, edges: usize, seed: u64) -> Synthetic {
        let mut random = generator(seed, "synthetic");
        let (kind, mut pairs) = match self {
            Self::PowerLaw => (Kind::Undirected, power_law(edges, &mut random)),
            Self::Grid => (Kind::Directed, grid((edges as u32 / 4).isqrt() + 1)),
            Self::Ratings => (Kind::Bipartite, ratings(edges, &mut random)),
            Self::Complete => {
                let nodes = 0..(2 * edges as u32).isqrt() + 1;
                (Kind::Undirected, nodes.flat_map(|u| (0..u).map(move |v| [u, v])).collect())
            }
            Self::Star => (Kind::Undirected, (1..=edges as u32).map(|leaf| [0, leaf]).collect()),
        };
        pairs.shuffle(&mut random);
        let nodes = pairs.as_flattened().iter().max().map_or(0, |&last| last + 1);
        let mut normal = || random.sample::<f64, _>(StandardNormal);
        let traits: Vec<Traits> = (0..nodes).map(|_| [normal(), normal(), normal()]).collect();
        let row = |[source, target]: [u32; 2]| {
            let [a, b] = [source, target].map(|node| traits[node as usize]);
            let offset = a[0] + b[0];
            let affinity = a[1] * b[1] + a[2] * b[2];
            // The coefficients only define each shape: offsets matter most, then factors, then noise.
            let weight = match self {
                Self::PowerLaw | Self::Star => {
                    (0.5 * offset + 0.2 * affinity + 0.25 * normal()).exp()
                }
                Self::Grid => {
                    let trend = (f64::from(source + target) / 40.0).sin();
                    1000.0 * (trend + 0.3 * offset + 0.1 * normal()).exp()
                }
                Self::Ratings => {
                    (3.3 + 0.5 * offset + 0.4 * affinity + 0.5 * normal()).round().clamp(1.0, 5.0)
                }
                Self::Complete => offset + affinity + 0.3 * normal(),
            };
            (source, target, (weight * STEPS_PER_ONE).round() / STEPS_PER_ONE)
        };
        Synthetic { kind, rows: pairs.into_iter().map(row).collect() }
    }
}

impl Synthetic {
    /// The graph, without the weights of the rows for which `is_blank` holds.
    pub fn with_blanks(&self, is_blank: impl Fn(usize) -> bool) -> Result<WeightedGraph, Error> {
        let row = |(index, &(source, target, weight)): (usize, &(u32, u32, f64))| {
            (source.to_string(), target.to_string(), (!is_blank(index)).then_some(weight))
        };
        WeightedGraph::from_edges(self.kind, self.rows.iter().enumerate().map(row))
    }

    /// The same as CSV.
    pub fn write_csv(
        &self,
        mut out: impl Write,
        is_blank: impl Fn(usize) -> bool,
    ) -> io::Result<()> {
        writeln!(out, "source,target,weight")?;
        for (index, (source, target, weight)) in self.rows.iter().enumerate() {
            if is_blank(index) {
                writeln!(out, "{source},{target},")?
            } else {
                writeln!(out, "{source},{target},{weight}")?
            }
        }
        out.flush()
    }

    /// The weights of those rows, in order.
    pub fn truth(&self, is_blank: impl Fn(usize) -> bool) -> Vec<f64> {
        self.rows
            .iter()
            .enumerate()
            .filter(|&(index, _)| is_blank(index))
            .map(|(_, row)| row.2)
            .collect()
    }
}

/// Holme and Kim's model.
fn power_law(edges: usize, random: &mut Generator) -> Vec<[u32; 2]> {
    let mut pairs = vec![[1, 0]];
    let mut neighbours = vec![vec![1], vec![0]];
    while pairs.len() < edges {
        let node = neighbours.len() as u32;
        let mut chosen = Vec::new();
        while chosen.len()
            < neighbours.len().div_ceil(2).min(EDGES_PER_NODE).min(edges - pairs.len())
        {
            let pool = match chosen.last() {
                Some(&last) if random.random_bool(TRIANGLE_CHANCE) => {
                    &neighbours[last as usize][..]
                }
                _ => pairs.as_flattened(),
            };
            let other = pool[random.random_range(0..pool.len())];
            if !chosen.contains(&other) {
                chosen.push(other);
            }
        }
        for &other in &chosen {
            neighbours[other as usize].push(node);
            pairs.push([node, other]);
        }
        neighbours.push(chosen);
    }
    pairs
}

fn grid(side: u32) -> Vec<[u32; 2]> {
    let across = (0..side * side).filter(|node| node % side > 0).map(|node| [node - 1, node]);
    let down = (side..side * side).map(|node| [node - side, node]);
    across.chain(down).flat_map(|[u, v]| [[u, v], [v, u]]).collect()
}

fn ratings(edges: usize, random: &mut Generator) -> Vec<[u32; 2]> {
    let users = edges as u32 / RATINGS_PER_USER + 1;
    let items = edges as f64 / RATINGS_PER_ITEM + FEWEST_ITEMS;
    let rating = |_| {
        [random.random_range(0..users), users + (items * random.random::<f64>().powi(2)) as u32]
    };
    let mut pairs: Vec<_> = (0..edges).map(rating).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
