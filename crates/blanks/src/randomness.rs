//! An exact test of whether the blanks are a random sample of the edges.
//!
//! Several gamblers go through the edges and bet on which are blank, at the odds that are fair for
//! sampling without replacement. Each learns from the earlier edges in the same cell of its family.
//! If the blanks are random, a gambler's wealth is a martingale, and by Ville's inequality it ever
//! reaches 1/p with probability at most p.

use edgecp_graph::Graph;
use rayon::prelude::*;

use crate::cells::{CELLS, Family};

/// How often random blanks are taken for something else.
const LEVEL: f64 = 0.001;
/// A cell's own record counts as much as the fair odds after this many edges.
const CAUTION: f64 = 12.0;

pub(crate) fn is_rejected(graph: &Graph, blank: &[bool], families: &[Family]) -> bool {
    if families.is_empty() {
        return false;
    }
    let history = history(graph, blank);
    let goal = (families.len() + 1) as f64 / LEVEL;
    families
        .par_iter()
        .chain([&history])
        .any(|family| gambler_reaches(goal, family, blank))
}

fn gambler_reaches(goal: f64, family: &Family, blank: &[bool]) -> bool {
    let mut blanks_left = blank.iter().filter(|&&blank| blank).count();
    let mut records = [[0.0; 2]; CELLS];
    let mut wealth = 1.0;
    for (edge, (&cell, &is_blank)) in family.iter().zip(blank).enumerate() {
        let fair = blanks_left as f64 / (blank.len() - edge) as f64;
        let [seen, blanks] = &mut records[usize::from(cell)];
        let belief = (*blanks + CAUTION * fair) / (*seen + CAUTION);
        wealth *= if is_blank {
            belief / fair
        } else {
            (1.0 - belief) / (1.0 - fair)
        };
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
        (2.., 0) => 0,
        (0, _) => 2,
        _ if blanks == seen => 3 + seen.min(4) as u8,
        _ if 2 * blanks >= seen => 3,
        _ => 1,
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
