//! How likely edges and whole nodes are to be blank.

use edgecp_graph::{Graph, Scope};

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
    pub wholes: Vec<Wholes>,
}

/// Nodes whose edges in one scope are blank as a whole.
pub(crate) struct Wholes {
    pub scope: Scope,
    /// For each node, the odds that one of its degree is such a node.
    pub odds: Vec<f64>,
    /// The share of the blanks that belong to such nodes.
    pub share: f64,
}

impl Odds {
    pub fn new(graph: &Graph, known: &[u32], blank: &[bool], families: &[Family]) -> Self {
        // Each blank, and how much of it is not yet put down to a whole node.
        let mut blanks: Vec<_> =
            (0..blank.len()).filter(|&edge| blank[edge]).map(|edge| (edge, 1.0)).collect();
        let per_known = blanks.len() as f32 / known.len() as f32;
        let mut chances = edge_odds(known, &blanks, families, blank.len());
        chances.iter_mut().for_each(|odds| *odds = per_known * *odds / (1.0 + per_known * *odds));
        let mut taken = vec![false; graph.node_count()];
        let wholes = |&scope| Wholes::new(scope, graph, known, &chances, &mut taken, &mut blanks);
        let wholes = Scope::of(graph.kind()).iter().map(wholes).collect();
        Self { edges: edge_odds(known, &blanks, families, blank.len()), wholes }
    }
}

impl Wholes {
    /// Passes over the nodes that are `taken` by an earlier scope. It marks those that are blank
    /// altogether, and takes its own part out of `blanks`.
    fn new(
        scope: Scope,
        graph: &Graph,
        known: &[u32],
        chances: &[f32],
        taken: &mut [bool],
        blanks: &mut [(usize, f64)],
    ) -> Self {
        let degrees = scope.degrees(graph, 0..graph.edge_count() as u32);
        let class = |node: usize| (u32::BITS - degrees[node].leading_zeros()) as usize;
        let known = scope.degrees(graph, known.iter().copied());
        let is_cold: Vec<_> =
            (0..known.len()).map(|node| known[node] == 0 && !taken[node]).collect();

        // A node with few edges often loses them all by chance. Only the excess is blank as a whole.
        let mut by_chance = vec![1.0; graph.node_count()];
        for (&ends, &chance) in graph.ends().iter().zip(chances) {
            scope.owners(ends).for_each(|node| by_chance[node] *= f64::from(chance));
        }
        let [mut warm, mut cold, mut expected] = [[0.0; CLASSES]; 3];
        for node in (0..degrees.len()).filter(|&node| degrees[node] > 0 && !taken[node]) {
            (if is_cold[node] { &mut cold } else { &mut warm })[class(node)] += 1.0;
            expected[class(node)] += by_chance[node];
        }
        let excess: [f64; CLASSES] = std::array::from_fn(|c| {
            (cold[c] - expected[c] - 2.0 * f64::sqrt(expected[c])).max(0.0)
        });
        let mut explained = 0.0;
        for (edge, single) in blanks.iter_mut() {
            for node in scope.owners(graph.ends()[*edge]).filter(|&node| is_cold[node]) {
                let part = *single * excess[class(node)] / cold[class(node)];
                (*single, explained) = (*single - part, explained + part);
            }
        }
        if scope == Scope::All {
            taken.copy_from_slice(&is_cold);
        }

        // A class with few nodes leans on the class below it.
        let mut below = 0.0;
        let by_class: [f64; CLASSES] = std::array::from_fn(|class| {
            below = (excess[class] + PRIOR * below) / (warm[class] + PRIOR);
            below
        });
        let odds = (0..degrees.len()).map(|node| by_class[class(node)]).collect();
        Self { scope, odds, share: explained / blanks.len() as f64 }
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
        blanks.iter().for_each(|&(edge, count)| wanted[usize::from(family[edge])] += count);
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
