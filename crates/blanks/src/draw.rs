//! Draws the calibration and validation folds by the odds of being blank.

use edgecp_graph::{Generator, Graph, Split, generator};

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::calibration_size;
use crate::odds::{Odds, Wholes};

/// No kind of edge or node is drawn with a higher chance, so that most of it is left to train on.
const MOST_CHANCE: f64 = 0.3;
/// Edges of one node tend to miss together, so it takes more of them to calibrate.
const COLD_CAP: usize = 20_000;
/// Even if every blank is cold, later questions about other pairs need edges like them.
const LEAST_WARM_SHARE: f64 = 0.25;

/// Enough edges for a group of their own, which cold blanks get if they are a fifth of all.
const LEAST_COLD: f64 = 200.0;

/// The folds, and how much each edge counts.
pub(crate) fn like_the_blanks(
    graph: &Graph,
    known: &[u32],
    odds: &Odds,
    size: usize,
    needed: usize,
    seed: u64,
) -> (Split, Vec<f32>) {
    let mut urn = Urn { graph, odds, left: known.to_vec(), random: generator(seed, "folds") };
    let wholes = || odds.wholes.iter().filter(|wholes| wholes.share > 0.0);
    let cold: f64 = wholes().map(|wholes| wholes.share).sum();
    let (warm, most) = (1.0 - cold, calibration_size(known.len(), COLD_CAP) as f64);
    let cold_size = (most * cold).max(LEAST_COLD.min(most / 2.0) * (5.0 * cold).min(1.0));
    let mut calibration: Vec<_> = wholes()
        .flat_map(|wholes| urn.whole_nodes(wholes, cold_size * wholes.share / cold))
        .collect();
    calibration.extend(urn.single_edges(size as f64 * warm.max(LEAST_WARM_SHARE), warm.max(0.02)));
    // Unequal importances count for fewer edges, so a small fold needs some to spare.
    let least = needed.saturating_mul(3).min(known.len() / 2).max(needed);
    if calibration.len() < least {
        calibration.extend(urn.any(least - calibration.len()));
        calibration.iter_mut().for_each(|(_, importance)| *importance = 1.0);
    }

    let tenth = urn.left.len() as f64 / 10.0;
    let mut validation: Vec<_> =
        wholes().flat_map(|wholes| urn.whole_nodes(wholes, tenth * wholes.share)).collect();
    validation.extend(urn.single_edges(tenth * warm, 1.0));
    validation.extend(urn.any((tenth as usize / 2 + 1).saturating_sub(validation.len())));

    let sorted = |fold: &[(u32, f64)]| {
        let mut edges: Vec<_> = fold.iter().map(|&(edge, _)| edge).collect();
        edges.sort_unstable();
        edges
    };
    let (fit, test) = (urn.left, Vec::new());
    let split =
        Split { fit, validation: sorted(&validation), calibration: sorted(&calibration), test };
    let mut importance = odds.edges.clone();
    calibration.iter().for_each(|&(edge, left)| importance[edge as usize] = left as f32);
    (split, importance)
}

/// The known edges that are in no fold yet.
struct Urn<'a> {
    graph: &'a Graph,
    odds: &'a Odds,
    left: Vec<u32>,
    random: Generator,
}

impl Urn<'_> {
    /// Takes every edge of some nodes: about `size` edges, whose importances sum to their share.
    fn whole_nodes(&mut self, wholes: &Wholes, size: f64) -> Vec<(u32, f64)> {
        let degrees = wholes.scope.degrees(self.graph, self.left.iter().copied());
        // A node that holds much of the graph stays, since little would be left to train on.
        let odds = |node: usize| {
            if degrees[node] as usize <= self.left.len() / 8 { wholes.odds[node] } else { 0.0 }
        };
        let total: f64 = (0..degrees.len()).map(|node| odds(node) * f64::from(degrees[node])).sum();
        let drawn: Vec<_> = (0..degrees.len())
            .map(|node| draw(odds(node), size / total, &mut self.random))
            .collect();
        let ends = self.graph.ends();
        self.take(wholes.share, |edge, _| {
            wholes.scope.owners(ends[edge as usize]).find_map(|node| drawn[node])
        })
    }

    /// Takes about `size` edges one by one, whose importances sum to `mass`.
    fn single_edges(&mut self, size: f64, mass: f64) -> Vec<(u32, f64)> {
        let odds = &self.odds.edges;
        let total: f64 = self.left.iter().map(|&edge| f64::from(odds[edge as usize])).sum();
        self.take(mass, |edge, random| draw(odds[edge as usize].into(), size / total, random))
    }

    /// Takes `count` edges at random.
    fn any(&mut self, count: usize) -> Vec<(u32, f64)> {
        let chosen = self.left.clone().partial_shuffle(&mut self.random, count).0.to_vec();
        let chosen: std::collections::BTreeSet<_> = chosen.into_iter().collect();
        self.take(1.0, |edge, _| chosen.contains(&edge).then_some(1.0))
    }

    fn take(
        &mut self,
        mass: f64,
        mut importance: impl FnMut(u32, &mut Generator) -> Option<f64>,
    ) -> Vec<(u32, f64)> {
        let mut taken = Vec::new();
        let spare = self.left.len().saturating_sub(1);
        self.left.retain(|&edge| {
            let drawn = importance(edge, &mut self.random).filter(|_| taken.len() < spare);
            taken.extend(drawn.map(|importance| (edge, importance)));
            drawn.is_none()
        });
        let total: f64 = taken.iter().map(|(_, importance)| importance).sum();
        taken.iter_mut().for_each(|(_, importance)| *importance *= mass / total);
        taken
    }
}

/// Draws with a chance in proportion to `odds`, up to a limit. What the limit holds back is
/// returned as importance.
fn draw(odds: f64, chance_per_odds: f64, random: &mut Generator) -> Option<f64> {
    let wanted = odds * chance_per_odds;
    (wanted > 0.0 && random.random_bool(wanted.min(MOST_CHANCE)))
        .then(|| (wanted / MOST_CHANCE).max(1.0))
}
