//! How likely edges and whole nodes are to be blank.

use edgecp_graph::Graph;

use crate::cells::{CELLS, Family};

/// Made-up blanks in each cell, which keep a thin cell's odds near the rest's.
const PRIOR: f64 = 10.0;
/// No edge counts more than this many average ones.
const MOST: f32 = 30.0;

pub(crate) struct Odds {
    /// For each edge, its odds of being blank although both ends have a known weight, with a mean
    /// of about 1 over the known edges.
    pub edges: Vec<f32>,
    /// For each node, the odds that one of its degree has no known weight.
    pub nodes: Vec<f64>,
    /// The share of blanks with an end that has no known weight.
    pub cold_share: f64,
}

impl Odds {
    pub fn new(graph: &Graph, known: &[u32], blank: &[bool], families: &[Family]) -> Self {
        let known_degrees = graph.degrees_among(known.iter().copied());
        let is_cold = |node: usize| known_degrees[node] == 0;
        let blanks = (0..blank.len()).filter(|&edge| blank[edge]);
        let (cold, warm): (Vec<_>, Vec<_>) =
            blanks.partition(|&edge| graph.ends()[edge].iter().any(|&end| is_cold(end as usize)));
        Self {
            edges: edge_odds(known, &warm, families, blank.len()),
            nodes: node_odds(&graph.degrees(), is_cold),
            cold_share: cold.len() as f64 / (cold.len() + warm.len()) as f64,
        }
    }
}

/// Iterative proportional fitting: scales each cell's known edges until they match its blanks.
fn edge_odds(known: &[u32], blanks: &[usize], families: &[Family], edges: usize) -> Vec<f32> {
    let mut odds = vec![1.0f32; edges];
    let per_known = blanks.len() as f64 / known.len() as f64;
    for family in families.iter().cycle().take(3 * families.len()) {
        let [mut wanted, mut reached] = [[PRIOR; CELLS]; 2];
        blanks
            .iter()
            .for_each(|&edge| wanted[usize::from(family[edge])] += 1.0);
        for &edge in known {
            reached[usize::from(family[edge as usize])] +=
                per_known * f64::from(odds[edge as usize]);
        }
        let factors: [f32; CELLS] =
            std::array::from_fn(|cell| (wanted[cell] / reached[cell]) as f32);
        for (odds, &cell) in odds.iter_mut().zip(family) {
            *odds = (*odds * factors[usize::from(cell)]).min(MOST);
        }
    }
    odds
}

/// Cold nodes over the others, among nodes whose degrees are within a factor of two. A class with
/// few nodes leans on the class below it.
fn node_odds(degrees: &[u32], is_cold: impl Fn(usize) -> bool) -> Vec<f64> {
    let mut counts = [[0.0; 2]; 32];
    for (node, degree) in degrees.iter().enumerate() {
        if let Some(class) = degree.checked_ilog2() {
            counts[class as usize][usize::from(is_cold(node))] += 1.0;
        }
    }
    let mut below = 0.0;
    let by_class = counts.map(|[warm, cold]| {
        below = (cold + PRIOR * below) / (warm + PRIOR);
        below
    });
    degrees
        .iter()
        .map(|degree| degree.checked_ilog2().map_or(0.0, |c| by_class[c as usize]))
        .collect()
}
