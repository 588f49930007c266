//! Stretches in which a pair's series jumps away and later back, as with a stuck sensor or a change of units.
//!
//! Their rows vouch for each other, so that none looks wrong beside its neighbours.

use std::ops::Range;

use edgecp_graph::WeightedGraph;

use crate::transform::Transform;

/// A jump is this many times the upper quartile of a series' steps: about seven deviations of normal steps.
const JUMP: f32 = 6.0;
/// A stretch is at most one row in this many of its series. A longer one is as likely to be the sound part.
const LONGEST_ONE_IN: usize = 4;
/// With more jumps than two stretches have, they are the series' habit, such as a season.
const MOST_JUMPS: usize = 4;

/// The observations in such stretches, in ascending order.
pub(crate) fn excursions(data: &WeightedGraph, transform: &Transform) -> Vec<u32> {
    let Some(timeline) = data.graph().timeline().filter(|timeline| timeline.has_repeats()) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for edge in 0..data.graph().edge_count() as u32 {
        let known: Vec<_> =
            timeline.of_edge(edge).filter(|&at| !data.weights()[at].is_nan()).collect();
        let series: Vec<_> = known.iter().map(|&at| transform.scaled(data.weights()[at])).collect();
        found.extend(stretches(&series).into_iter().flatten().map(|row| known[row] as u32));
    }
    found
}

fn stretches(series: &[f32]) -> Vec<Range<usize>> {
    let steps: Vec<_> = series.array_windows().map(|[earlier, later]| later - earlier).collect();
    let mut sizes: Vec<_> = steps.iter().map(|step| step.abs()).collect();
    sizes.sort_unstable_by(f32::total_cmp);
    let usual = sizes.get(3 * sizes.len() / 4).copied().unwrap_or(0.0);
    let jumps: Vec<_> = (0..steps.len()).filter(|&at| steps[at].abs() > JUMP * usual).collect();
    if usual == 0.0 || jumps.len() > MOST_JUMPS {
        return Vec::new();
    }
    let comes_back = |&&[away, back]: &&[usize; 2]| {
        steps[away] * steps[back] < 0.0 && LONGEST_ONE_IN * (back - away) <= series.len()
    };
    jumps.as_chunks().0.iter().filter(comes_back).map(|&[away, back]| away + 1..back + 1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(is_raised: impl Fn(usize) -> bool) -> Vec<f32> {
        (0..40).map(|at| (at as f32).sin() + if is_raised(at) { 20.0 } else { 0.0 }).collect()
    }

    #[test]
    fn only_a_short_and_rare_stretch_is_an_excursion() {
        assert_eq!(stretches(&series(|at| (9..14).contains(&at) || at == 30)), [9..14, 30..31]);
        assert!(stretches(&series(|at| at > 30)).is_empty());
        assert!(stretches(&series(|at| (5..30).contains(&at))).is_empty());
        assert!(stretches(&series(|at| at % 12 == 5)).is_empty());
    }
}
