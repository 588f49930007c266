//! What is left for an edge if as much leaves each end as arrives there, with every unknown flow guessed.
//!
//! Each guess is taken to be off by about its own size. An edge then gets the share of its end's
//! imbalance that its guess has of all their squares, so the largest flows are corrected most.

use edgecp_graph::{Graph, Kind};

use super::{Describer, Rows, Subject, Surroundings};
use crate::adjacency::ABSENT;
use crate::fields::Lanes;

/// A known flow is taken to be off by this share, so that no node counts as balanced exactly.
const KNOWN_ERROR: f32 = 0.1;
/// An imbalance takes a guess down to no less than this share of what it would be with nothing left.
const LEAST_SHARE: f32 = 0.5;
/// What is left of a variance without the edge's own part is at least this share, the rest being rounding.
const LEAST_LEFT: f32 = 1e-4;
/// Budgets take 128 bytes a node, which a graph of more nodes spares.
const MOST_NODES: usize = 500_000;

/// A node's flows as relative weights, by each lane's guesses.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Budget {
    /// What arrives less what leaves.
    surplus: Lanes,
    /// The sum of the squares of the flows' errors.
    variance: Lanes,
}

/// An edge's flow in each lane, and its error.
#[inline(always)]
fn flow(edge: usize, ends: [u32; 2], stored: &Surroundings) -> (Lanes, Lanes) {
    let offset = stored.models.offsets.get(edge).copied().unwrap_or(0.0);
    let relative = |scaled: f32| stored.transform.relative(stored.transform.limited(scaled));
    match stored.scaled_weights[edge] {
        scaled if scaled.is_finite() => {
            (Lanes::splat(relative(scaled)), Lanes::splat(KNOWN_ERROR * relative(scaled)))
        }
        _ => {
            let guesses =
                stored.models.factors.in_every_lane(ends).map(|scaled| relative(offset + scaled));
            (guesses, guesses)
        }
    }
}

/// Each node's budget, if the graph can be one of flows.
pub(super) fn of_nodes(graph: &Graph, stored: &Surroundings) -> Vec<Budget> {
    if graph.kind() != Kind::Directed
        || !stored.transform.is_nonnegative()
        || graph.node_count() > MOST_NODES
    {
        return Vec::new();
    }
    let mut budgets = vec![Budget::default(); graph.node_count()];
    for (edge, &ends) in graph.ends().iter().enumerate().filter(|(_, ends)| ends[0] != ends[1]) {
        let (flow, error) = flow(edge, ends, stored);
        for (node, sign) in ends.into_iter().zip([-1.0, 1.0]) {
            budgets[node as usize].surplus += Lanes::splat(sign) * flow;
            budgets[node as usize].variance += error * error;
        }
    }
    budgets
}

impl Describer {
    /// `guess` is the edge's scaled weight by the node models.
    pub(super) fn describe_budgets(&self, subject: &Subject, guess: f32, rows: &mut Rows) {
        if self.budgets.is_empty() {
            return;
        }
        let transform = &self.stored.transform;
        let guess = transform.relative(transform.limited(guess));
        let lane = subject.lane();
        let counted = |ends: [u32; 2]| {
            let edge = self.graph.edge(ends).filter(|_| ends[0] != ends[1]);
            edge.map_or((0.0, 0.0), |edge| {
                let (flow, error) = flow(edge as usize, ends, &self.stored);
                (flow.0[lane], error.0[lane])
            })
        };
        let [source, target] = subject.nodes;
        let (own, own_error) = counted([source, target]);
        // A reverse edge that is not to be seen goes out of the sums too.
        let (back, back_error) =
            if subject.reverse == ABSENT { counted([target, source]) } else { (0.0, 0.0) };

        // The guess and both ends together, each weighted by one over its variance.
        let mut mass = guess.powi(-2);
        let mut sum = mass * guess;
        for (end, sign) in [1.0, -1.0].into_iter().enumerate() {
            let budget = self.budgets.get(subject.ends[end] as usize);
            let [surplus, variance] = budget
                .map_or([f32::NAN; 2], |budget| [budget.surplus.0[lane], budget.variance.0[lane]]);
            let left = sign * surplus + own - back;
            let variance =
                (variance - own_error.powi(2) - back_error.powi(2)).max(LEAST_LEFT * variance);
            let trust = guess.powi(2) / (guess.powi(2) + variance);
            let corrected =
                (guess + trust * (left - guess)).max(LEAST_SHARE * (1.0 - trust) * guess);
            rows.anchor(transform.scaled_from_relative(corrected.into()));
            rows.feature(trust);
            if variance > 0.0 {
                sum += left.max(0.0) / variance;
                mass += variance.recip();
            }
        }
        rows.anchor(transform.scaled_from_relative((sum / mass).into()));
    }
}
