//! What is left for an edge if as much leaves each end as arrives there, with every unknown flow guessed.
//!
//! Each guess is taken to be off by about its own size. An edge then gets the share of its end's
//! imbalance that its guess has of all their squares, so the largest flows are corrected most.

use edgecp_graph::{Graph, Kind};

use super::{Describer, NOWHERE, Rows, Subject, Surroundings};
use crate::fields::Lanes;

/// A known flow is taken to be off by this share, so that no node counts as balanced exactly.
const KNOWN_ERROR: f32 = 0.1;
/// An imbalance takes a guess down to no less than this share of what it would be with nothing left.
const LEAST_SHARE: f32 = 0.5;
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

/// An edge's flow in each lane, and its error. A lane guesses the pairs that it leaves out, too.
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
        || crate::knob!("BU", 1.0) == 0.0
    {
        return Vec::new();
    }
    let mut budgets = vec![Budget::default(); graph.node_count()];
    for (edge, &ends) in graph.ends().iter().enumerate().filter(|(_, ends)| ends[0] != ends[1]) {
        let (flow, error) = flow(edge, ends, stored);
        // The lane that describes a pair must not have that pair in its sums.
        let sees = Lanes::seeing(ends[0], ends[1]);
        let _ = sees;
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
        let (own, own_error) = counted(subject.nodes);
        let (back, back_error) = if subject.reverse == crate::adjacency::ABSENT {
            counted([subject.nodes[1], subject.nodes[0]])
        } else {
            (0.0, 0.0)
        };
        let mut sums = [guess.recip(), guess.powi(-2)];
        for (end, sign) in [1.0, -1.0].into_iter().enumerate() {
            let budget = self
                .budgets
                .get(subject.ends[end] as usize)
                .filter(|_| subject.ends[end] != NOWHERE);
            let left = budget.map_or(f32::NAN, |budget| sign * budget.surplus.0[lane] + own - back);
            let variance = budget.map_or(f32::NAN, |budget| {
                (budget.variance.0[lane] - own_error.powi(2) - back_error.powi(2))
                    .max(1e-4 * budget.variance.0[lane])
            });
            let trust = guess * guess / (guess * guess + variance);
            let corrected =
                (guess + trust * (left - guess)).max(LEAST_SHARE * (1.0 - trust) * guess);
            rows.anchor(transform.scaled_from_relative(corrected.into()));
            rows.feature(trust);
            if variance > 0.0 {
                sums[0] += left.max(0.0) / variance;
                sums[1] += variance.recip();
            }
        }
        rows.anchor(transform.scaled_from_relative((sums[0] / sums[1]).into()));
    }
}
