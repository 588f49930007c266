//! Holds out known edges the way the blanks are held out.
//!
//! Which edges are blank is visible, so whether they could be a random sample can be tested
//! without a single weight, and this crate is never handed one. If they could, a [`Plan`] is a
//! random split with the exact guarantee. If not, it sets aside whole nodes where whole nodes are
//! blank, and draws the other calibration edges by their odds of being blank.
//!
//! ```
//! use edgecp_blanks::Plan;
//! use edgecp_graph::{Kind, WeightedGraph};
//!
//! // Every edge of the first five of forty nodes is blank.
//! let pairs = (0..40).flat_map(|u| (0..u).map(move |v| (u, v)));
//! let rows = pairs.map(|(u, v)| (u.to_string(), v.to_string(), (v >= 5).then_some(1.0)));
//! let data = WeightedGraph::from_edges(Kind::Undirected, rows)?;
//! let plan = Plan::new(data.graph(), &data.known_edges(), 9, 0)?;
//! assert!(plan.shift.unwrap().cold_share() > 0.9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cells;
mod draw;
mod odds;
mod randomness;

use edgecp_graph::{Graph, Split};
use edgecp_method::{Error, Shift};

/// The folds for a graph's known edges.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The folds. There is no test fold.
    pub split: Split,
    /// Present if the blanks are not a random sample.
    pub shift: Option<Shift>,
}

impl Plan {
    /// Plans for a method that needs at least `needed` calibration edges. Edges that are not
    /// `known` are the blanks.
    pub fn new(graph: &Graph, known: &[u32], needed: usize, seed: u64) -> Result<Self, Error> {
        let mut blank = vec![true; graph.edge_count()];
        for &edge in known {
            *blank.get_mut(edge as usize).ok_or(Error::NoEdge(edge))? = false;
        }
        // At least half of the known weights train, and two of them validate and fit.
        let total = needed.saturating_add(needed.max(2));
        if known.len() < total {
            return Err(Error::TooFewKnown { needed: total, found: known.len() });
        }
        let size = calibration_size(known.len(), 2000).max(needed);
        let families = if known.len() < blank.len() { cells::families(graph) } else { Vec::new() };
        if !randomness::is_rejected(graph, &blank, &families) {
            return Ok(Self { split: Split::random(known, size, 0, seed), shift: None });
        }
        let odds = odds::Odds::new(graph, known, &blank, &families);
        let (split, importance) = draw::like_the_blanks(graph, known, &odds, size, needed, seed);
        let wholes = odds.wholes.iter().map(|wholes| (wholes.scope, wholes.share)).collect();
        let shift = Shift {
            importance,
            blank_nodes: wholes,
            unmatched: cells::unmatched(&families, &blank),
        };
        Ok(Self { split, shift: Some(shift) })
    }
}

/// A fifth of the known weights, but no more than `cap` or a twentieth, whichever is larger.
fn calibration_size(known: usize, cap: usize) -> usize {
    (known / 5).min(cap.max(known / 20))
}
