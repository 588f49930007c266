//! The reverse edge, and what the weight would be if as much left each end as arrives there.

use rayon::prelude::*;

use super::{Describer, NOWHERE, Rows, Subject};
use crate::adjacency::{ABSENT, Adjacency};
use crate::transform::Transform;

/// Keeps ratios to the reverse edge finite where it is zero, absent or unknown.
const LEAST_SIZE: f64 = 0.05;

/// A node's flows, over the neighbours with which both directions are known or absent. With any
/// other neighbour the two directions are taken to cancel.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Balance {
    /// What arrives less what leaves.
    surplus: f64,
    /// The sum of each neighbour's surplus without its sign.
    turnover: f64,
    /// The other neighbours.
    unsettled: f64,
    /// What is known to flow between the node and those.
    unsettled_flow: f64,
}

/// What an edge carries, as a relative weight: zero if it is absent, and NaN if that is unknown.
fn flow(scaled: f32, transform: &Transform) -> f64 {
    match scaled {
        ABSENT => 0.0,
        _ if scaled.is_nan() => f64::NAN,
        _ => transform.relative(scaled).into(),
    }
}

impl Balance {
    /// Adds a neighbour's link, or with a `sign` of −1 takes it out.
    fn add(&mut self, scaled_weights: [f32; 2], sign: f64, transform: &Transform) {
        let [leaving, arriving] = scaled_weights.map(|scaled| flow(scaled, transform));
        let surplus = arriving - leaving;
        if surplus.is_nan() {
            self.unsettled += sign;
            self.unsettled_flow += sign * leaving.abs().max(arriving.abs()).max(0.0);
        } else {
            self.surplus += sign * surplus;
            self.turnover += sign * surplus.abs();
        }
    }
}

pub(super) fn of_nodes(adjacency: &Adjacency, transform: &Transform) -> Vec<Balance> {
    let of_node = |node| {
        let mut balance = Balance::default();
        adjacency
            .around(node)
            .for_each(|(_, link)| balance.add(link.scaled_weights, 1.0, transform));
        balance
    };
    (0..adjacency.node_count() as u32).into_par_iter().map(of_node).collect()
}

impl Describer {
    pub(super) fn describe_balance(&self, subject: &Subject, rows: &mut Rows) {
        let transform = &self.stored.transform;
        let shown = subject.reverse;
        rows.features([f32::from(shown == ABSENT), f32::from(shown.is_nan())]);
        rows.anchor(shown);
        let returning = flow(shown, transform);
        let mut scaled_weights = [0.0; 2];
        for (end, sign) in [1.0, -1.0].into_iter().enumerate() {
            let own = subject.link_at(end).scaled_weights;
            let mut balance =
                self.balances.get(subject.ends[end] as usize).copied().unwrap_or_default();
            balance.add([own[end], own[1 - end]], -1.0, transform);
            // A balance in which nothing is settled says nothing.
            let blind = balance.unsettled > 0.0
                && balance.unsettled >= f64::from(subject.degrees[end]) - 1.0;
            let visible = if blind || subject.ends[end] == NOWHERE { f64::NAN } else { 1.0 };
            let surplus = sign * balance.surplus * visible;
            scaled_weights[end] = transform.scaled_from_relative(returning + surplus);
            rows.anchor(scaled_weights[end]);
            rows.count((balance.unsettled * visible) as f32);
            // Relative to the reverse edge, which is the first guess at this one's size.
            let size = returning.abs().max(0.0) + LEAST_SIZE;
            for flow in [surplus, balance.turnover * visible, balance.unsettled_flow * visible] {
                rows.size(flow / size);
            }
            rows.gap(scaled_weights[end], shown);
        }
        rows.gap(scaled_weights[0], scaled_weights[1]);
    }
}
