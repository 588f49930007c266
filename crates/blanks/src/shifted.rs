//! Known rows that are like the blanks of some series: those at the blanks' places, at another time.

use std::sync::Arc;

use edgecp_graph::{Graph, generator};
use edgecp_method::Error;
use rand::RngExt;

use crate::Study;

/// A few blanks are copied to no more places than this.
const MOST_SHIFTS: usize = 30;

/// About `size` of the ascending `known` observations, which lie in runs as the others do. It is `None` if those could
/// be a random sample, or if no pair has a series to move them along.
pub fn shifted_in_time(
    graph: &Arc<Graph>,
    known: &[u32],
    size: usize,
    seed: u64,
) -> Result<Option<Vec<u32>>, Error> {
    let Some(timeline) = graph.timeline().filter(|timeline| timeline.has_repeats()) else {
        return Ok(None);
    };
    let Some(study) = Study::new(graph, known, &[])? else {
        return Ok(None);
    };
    let random = &mut generator(seed, "shifts");
    let mut hidden = Vec::new();
    for _ in 0..(size / study.blanks.len()).clamp(1, MOST_SHIFTS) {
        // Every series turns by the same share of its length, so an outage at a node stays one.
        let share: f64 = random.random();
        hidden.extend(study.blanks.iter().map(|&blank| {
            let own = timeline.of_edge(graph.edge_of(blank));
            let steps = blank as usize - own.start + (share * own.len() as f64) as usize;
            (own.start + steps % own.len()) as u32
        }));
    }
    hidden.sort_unstable();
    hidden.dedup();
    hidden.retain(|at| known.binary_search(at).is_ok());
    Ok(Some(hidden).filter(|hidden| !hidden.is_empty() && 2 * hidden.len() <= known.len()))
}
