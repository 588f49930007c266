//! From an edge's quantiles to a ladder of shortest windows.

use edgecp_conformal::{Alpha, Grid, Ladder};
use edgecp_method::{Range, outer_rungs};

use crate::head::{MEDIAN, QUANTILES, SHARES};
use crate::knob;
use crate::transform::Transform;

/// The quantiles, and the two ends of the distribution.
const KNOTS: usize = QUANTILES + 2;
/// What each rung leaves out, as a multiple of α.
const MISSES: [f64; 9] = [5.0, 2.5, 1.7, 1.3, 1.0, 0.75, 0.5, 0.25, 0.05];
/// The rung that leaves out α.
const NOMINAL: usize = 4;

/// A place in the distribution: a knot, and how far it is from there to the next.
type Place = (usize, f64);

/// The windows that are compared for one α. They are the same for every edge.
pub(crate) struct Windows<'a> {
    transform: &'a Transform,
    outer: [[f64; 2]; 4],
    step: f64,
    candidates: [Vec<[Place; 2]>; MISSES.len()],
}

impl<'a> Windows<'a> {
    pub fn new(alpha: Alpha, transform: &'a Transform, range: &Range, grid: Grid) -> Self {
        let share = |knot: usize| match knot {
            0 => 0.0,
            1..=QUANTILES => f64::from(SHARES[knot - 1]),
            _ => 1.0,
        };
        let place = |at: f64| {
            let knot = (1..KNOTS - 1).take_while(|&knot| share(knot) <= at).count();
            (knot, (at - share(knot)) / (share(knot + 1) - share(knot)))
        };
        let candidates = MISSES.map(|multiple| {
            // The odds are scaled rather than the share, which therefore stays below 1.
            let miss = multiple * alpha.get() / (1.0 + (multiple - 1.0) * alpha.get());
            // The quantile function is straight between knots, so a shortest window has an end on one.
            let tails = (0..KNOTS).map(share).take_while(|&tail| tail <= miss);
            let lowers = tails.flat_map(|tail| [tail, miss - tail]);
            lowers
                .map(|below| [place(below), place(1.0 - miss + below)])
                .collect()
        });
        Self {
            transform,
            outer: outer_rungs(range),
            step: grid.step(),
            candidates,
        }
    }

    /// `levels` are the edge's quantiles.
    pub fn ladder(&self, levels: &[f32]) -> Ladder {
        let [least, most] = self.outer[0];
        let tail = |outer: f32, inner: f32| outer + 2.0 * (outer - inner);
        let knots: [f64; KNOTS] = std::array::from_fn(|knot| {
            let weight = self.transform.weight(match knot {
                0 => tail(levels[0], levels[1]),
                1..=QUANTILES => levels[knot - 1],
                _ => tail(levels[QUANTILES - 1], levels[QUANTILES - 2]),
            });
            if weight < least {
                least
            } else if weight > most {
                most
            } else {
                weight
            }
        });
        let median = knots[MEDIAN + 1];
        let at = |(knot, part): Place| knots[knot] + part * (knots[knot + 1] - knots[knot]);
        let pad = self.step * f64::from(knob("PAD", 0.5));
        let mut rungs = self.candidates.each_ref().map(|candidates| {
            let (mut best, mut shortest) = ([median; 2], f64::INFINITY);
            for places in candidates {
                let [lower, upper] = places.map(at);
                // Windows of one length are told apart by their order, not by rounding.
                if upper - lower < shortest * (1.0 - 1e-9) {
                    (best, shortest) = ([lower, upper], upper - lower);
                }
            }
            [(best[0] - pad).max(least), (best[1] + pad).min(most)]
        });
        for rung in (0..NOMINAL).rev() {
            let [lower, upper] = rungs[rung + 1];
            rungs[rung] = rungs[rung].map(|end| end.max(lower).min(upper));
        }
        let start = median.max(rungs[0][0]).min(rungs[0][1]);
        Ladder::new(median, [start; 2], rungs.into_iter().chain(self.outer))
    }
}
