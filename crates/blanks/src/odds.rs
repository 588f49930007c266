//! How likely edges and whole nodes are to be blank.

use edgecp_graph::Graph;

use crate::cells::{CELLS, Family};

/// Made-up blanks in each cell, which keep a thin cell's odds near the rest's.
const PRIOR: f64 = 10.0;
/// No edge counts more than this many average ones.
const MOST: f32 = 30.0;

/// Degrees within a factor of two are one class.
const CLASSES: usize = 33;

pub(crate) struct Odds {
    /// For each edge, its odds of being blank by itself, with a mean of about 1 over the known edges.
    pub edges: Vec<f32>,
    /// For each node, the odds that one of its degree is blank as a whole.
    pub nodes: Vec<f64>,
    /// The share of the blanks that belong to such nodes.
    pub cold_share: f64,
}

impl Odds {
    pub fn new(graph: &Graph, known: &[u32], blank: &[bool], families: &[Family]) -> Self {
        let class: Vec<_> = graph
            .degrees()
            .iter()
            .map(|degree| (u32::BITS - degree.leading_zeros()) as usize)
            .collect();
        let is_cold: Vec<_> = graph
            .degrees_among(known.iter().copied())
            .iter()
            .map(|&count| count == 0)
            .collect();
        let mut blanks: Vec<_> = (0..blank.len())
            .filter(|&edge| blank[edge])
            .map(|edge| (edge, 1.0))
            .collect();

        // A node with few edges often loses them all by chance. Only the excess is blank as a whole.
        let per_known = blanks.len() as f64 / known.len() as f64;
        let mut by_chance = vec![1.0; graph.node_count()];
        for (ends, odds) in
            graph
                .ends()
                .iter()
                .zip(edge_odds(known, &blanks, families, blank.len()))
        {
            let odds = per_known * f64::from(odds);
            ends.iter()
                .for_each(|&end| by_chance[end as usize] *= odds / (1.0 + odds));
        }
        let [mut warm, mut cold, mut expected] = [[0.0; CLASSES]; 3];
        for node in (0..class.len()).filter(|&node| class[node] > 0) {
            (if is_cold[node] { &mut cold } else { &mut warm })[class[node]] += 1.0;
            expected[class[node]] += by_chance[node];
        }
        let excess: [f64; CLASSES] = std::array::from_fn(|c| {
            (cold[c] - expected[c] - 2.0 * f64::sqrt(expected[c])).max(0.0)
        });
        for (edge, single) in &mut blanks {
            let cold_ends = graph.ends()[*edge]
                .iter()
                .map(|&end| end as usize)
                .filter(|&end| is_cold[end]);
            *single = cold_ends
                .map(|end| 1.0 - excess[class[end]] / cold[class[end]])
                .product();
        }

        // A class with few nodes leans on the class below it.
        let mut below = 0.0;
        let by_class: [f64; CLASSES] = std::array::from_fn(|class| {
            below = (excess[class] + PRIOR * below) / (warm[class] + PRIOR);
            below
        });
        Self {
            edges: edge_odds(known, &blanks, families, blank.len()),
            nodes: class.iter().map(|&class| by_class[class]).collect(),
            cold_share: blanks.iter().map(|(_, single)| 1.0 - single).sum::<f64>()
                / blanks.len() as f64,
        }
    }
}

/// Iterative proportional fitting: scales each cell's known edges until they match its blanks, each
/// of which counts by the number that comes with it.
fn edge_odds(
    known: &[u32],
    blanks: &[(usize, f64)],
    families: &[Family],
    edges: usize,
) -> Vec<f32> {
    let mut odds = vec![1.0f32; edges];
    let per_known = blanks.iter().map(|(_, count)| count).sum::<f64>() / known.len() as f64;
    for family in families.iter().cycle().take(3 * families.len()) {
        let [mut wanted, mut reached] = [[PRIOR; CELLS]; 2];
        blanks
            .iter()
            .for_each(|&(edge, count)| wanted[usize::from(family[edge])] += count);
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
