//! An exact test of whether the blanks are a random sample of the edges.
//!
//! Several gamblers go through the edges and bet on which are blank, at the odds that are fair for
//! sampling without replacement. Each learns from the earlier edges in the same cell of its family.
//! If the blanks are random, a gambler's wealth is a martingale, and by Ville's inequality it ever
//! reaches 1/p with probability at most p.

use edgecp_graph::{Graph, Scope};
use rayon::prelude::*;

use crate::cells::{CELLS, Family};

/// How often random blanks are taken for something else.
const LEVEL: f64 = 0.001;
/// A cell's own record counts as much as the fair odds after this many edges.
const CAUTION: f64 = 12.0;

/// The cells of [`history`]. Those past the last are for ever longer runs of only blanks.
const NONE_BLANK: u8 = 0;
const UNREMARKABLE: u8 = 1;
const MOSTLY_BLANK: u8 = 2;

pub(crate) fn is_rejected(graph: &Graph, blank: &[bool], families: &[Family]) -> bool {
    if families.is_empty() {
        return false;
    }
    let history = history(graph, blank);
    let goal = (families.len() + 2) as f64 / LEVEL;
    // Blanks that are spread more evenly than by chance, such as every fifth row, need no remedy. So
    // this gambler bets only that blanks gather at nodes.
    let gathering = |cell: u8, belief: f64, fair: f64| match cell {
        NONE_BLANK => belief.min(fair),
        MOSTLY_BLANK.. => belief.max(fair),
        _ => fair,
    };
    let freely = |family| gambler_reaches(goal, family, blank, |_, belief, _| belief);
    let (by_history, by_family) = rayon::join(
        || gambler_reaches(goal, &history, blank, gathering),
        || families.par_iter().any(freely),
    );
    by_history || by_family || winnings_on_whole_nodes(graph, blank) >= goal
}

/// One more gambler spreads a stake of 1 over the nodes, and bets at fair odds that all of a node's
/// edges are blank. This needs no learning, and so finds even a single such node.
fn winnings_on_whole_nodes(graph: &Graph, blank: &[bool]) -> f64 {
    let edges = 0..blank.len() as u32;
    let blanks: Vec<_> = edges.clone().filter(|&edge| blank[edge as usize]).collect();
    let payout = |degree: u32| {
        (0..degree as usize)
            .map(|i| (blank.len() - i) as f64 / (blanks.len() - i) as f64)
            .product::<f64>()
    };
    let (mut bets, mut winnings) = (0.0, 0.0);
    for scope in Scope::of(graph.kind()) {
        let degrees = scope
            .degrees(graph, edges.clone())
            .into_iter()
            .zip(scope.degrees(graph, blanks.iter().copied()));
        for (degree, lost) in degrees.filter(|&(degree, _)| degree > 0) {
            bets += 1.0;
            winnings += if lost == degree { payout(degree) } else { 0.0 };
        }
    }
    winnings / bets
}

/// `restrain(cell, belief, fair)` gives the chance of a blank that is bet on.
fn gambler_reaches(
    goal: f64,
    family: &Family,
    blank: &[bool],
    restrain: impl Fn(u8, f64, f64) -> f64,
) -> bool {
    let mut blanks_left = blank.iter().filter(|&&blank| blank).count();
    let mut records = [[0.0; 2]; CELLS];
    let mut wealth = 1.0;
    for (edge, (&cell, &is_blank)) in family.iter().zip(blank).enumerate() {
        let fair = blanks_left as f64 / (blank.len() - edge) as f64;
        let [seen, blanks] = &mut records[usize::from(cell)];
        let belief = restrain(cell, (*blanks + CAUTION * fair) / (*seen + CAUTION), fair);
        wealth *= if is_blank { belief / fair } else { (1.0 - belief) / (1.0 - fair) };
        if wealth >= goal {
            return true;
        }
        *seen += 1.0;
        *blanks += f64::from(is_blank);
        blanks_left -= usize::from(is_blank);
    }
    false
}

/// Sorts each edge by how many of the *earlier* edges at its ends were blank.
fn history(graph: &Graph, blank: &[bool]) -> Family {
    let mut records = vec![[0u32; 2]; graph.node_count()];
    let suspicion = |[seen, blanks]: [u32; 2]| match (seen, blanks) {
        (2.., 0) => NONE_BLANK,
        (1.., _) if blanks == seen => MOSTLY_BLANK + seen.min(4) as u8,
        (1.., _) if 2 * blanks >= seen => MOSTLY_BLANK,
        _ => UNREMARKABLE,
    };
    let cell = |(ends, &is_blank): (&[u32; 2], &bool)| {
        let [a, b] = ends.map(|node| suspicion(records[node as usize]));
        for &node in ends {
            let [seen, blanks] = &mut records[node as usize];
            (*seen, *blanks) = (*seen + 1, *blanks + u32::from(is_blank));
        }
        a.max(b)
    };
    graph.ends().iter().zip(blank).map(cell).collect()
}
