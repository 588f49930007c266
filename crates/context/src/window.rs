//! From an edge's quantiles to a ladder of shortest windows.

use edgecp_conformal::{Distribution, Grid, Ladder, Ruler, SHARES};
use edgecp_method::{Forecast, Range, outer_rungs};

use crate::head::{MEDIAN, QUANTILES};
use crate::transform::Transform;

/// The quantiles, and the two ends of the distribution.
const KNOTS: usize = QUANTILES + 2;
/// What each rung leaves out. They are closest near a tenth, where calibration mostly lands. No rung
/// goes by α, so that one ladder serves every level.
const MISSES: [f64; 10] = [0.36, 0.22, 0.16, 0.126, 0.1, 0.075, 0.05, 0.027, 0.011, 0.004];
/// The rung that leaves out a tenth, to which the others give way.
const NOMINAL: usize = 4;
/// A quarter of Winkler's penalty costs almost no width, and keeps a window from turning its back
/// on a long tail for a tiny gain.
const LEAST_PENALTY_SHARE: f64 = 0.25;
/// What is added for blanks that are far from random. It brings the tails near to equal.
const ADDED_PENALTY_SHARE: f64 = 0.65;
/// Blanks are that far from random once this share of the evidence is missing or unlike them.
const FULL_UNLIKENESS: f64 = 0.5;
/// The distribution ends this many of its outermost gaps beyond the last quantile, since tails thin
/// out.
const TAIL_GAPS: f32 = 2.0;
/// Where the trend goes beyond the known ones, the weights may go this many times as far.
const EXTRAPOLATION: f32 = 2.0;
/// But no further above them than this many times their span.
const FARTHEST: f64 = 10.0;
/// Costs that differ by this share differ only by rounding.
const ROUNDING: f64 = 1e-9;

/// Windows of one mass are compared by their width plus this share of Winkler's penalty for their
/// expected miss. At 0 the shortest wins, and at 1 the one with equal tails.
///
/// The less the blanks resemble a random sample, the less sure their coverage is, and the
/// more it matters how far the misses fall outside.
pub(crate) fn penalty_share(unlikeness: f64) -> f64 {
    LEAST_PENALTY_SHARE + ADDED_PENALTY_SHARE * (unlikeness / FULL_UNLIKENESS).min(1.0)
}

/// A place in the distribution: a knot, and how far it is from there to the next.
type Place = (usize, f64);

/// A window that is compared, by where its ends lie.
type Candidate = [Place; 2];

/// The width of the rung that leaves out a tenth. A ladder starts with a point, before its windows.
pub(crate) fn nominal_width(ladder: &Ladder) -> f64 {
    ladder.interval(NOMINAL as f64 + 1.0).width()
}

/// The share of the distribution below a knot.
fn share(knot: usize) -> f64 {
    SHARES[knot]
}

/// The windows that are compared. They are the same for every edge.
pub(crate) struct Windows<'a> {
    transform: &'a Transform,
    outer: [[f64; 2]; 6],
    /// The least and the greatest weight that a window reaches.
    reach: [f64; 2],
    grid: Grid,
    ruler: Ruler,
    /// What a unit of expected miss costs, in units of width.
    miss_price: f64,
    candidates: [Vec<Candidate>; MISSES.len()],
}

impl<'a> Windows<'a> {
    pub fn new(transform: &'a Transform, range: &Range, grid: Grid, penalty_share: f64) -> Self {
        let place = |at: f64| {
            let knot = (1..KNOTS - 1).take_while(|&knot| share(knot) <= at).count();
            (knot, (at - share(knot)) / (share(knot + 1) - share(knot)))
        };
        let candidates = MISSES.map(|miss| {
            // The quantile function is straight between knots, so a shortest window has an end on
            // one.
            let tails = (0..KNOTS).map(share).take_while(|&tail| tail <= miss);
            let lowers = tails.flat_map(|tail| [tail, miss - tail]);
            lowers.map(|below| [place(below), place(1.0 - miss + below)]).collect()
        });
        let miss_price = penalty_share * 2.0 / MISSES[NOMINAL];
        let outer = outer_rungs(range);
        // The transform reaches further only where weights may grow with time.
        let ([least, most], [lowest, highest]) = (outer[0], transform.limits());
        let slack = ROUNDING * (most - least);
        let reach = [
            if lowest < least - slack { lowest } else { least },
            if highest > most + slack { highest } else { most },
        ];
        Self {
            transform,
            outer,
            reach,
            grid,
            ruler: transform.ruler(range),
            miss_price,
            candidates,
        }
    }

    /// The least and the greatest weight for an edge whose trend lies `beyond` the training edges' own.
    fn limits(&self, beyond: f32) -> [f64; 2] {
        let [least, most] = self.reach;
        let moved = |weight: f64| {
            self.transform.weight(self.transform.scaled(weight) + EXTRAPOLATION * beyond)
        };
        let floor = if least >= 0.0 { 0.0 } else { f64::MIN };
        match beyond {
            0.0 => [least, most],
            0.0.. => [least, moved(most).min(most + FARTHEST * (most - least)).max(most)],
            _ => [moved(least).min(least).max(floor), most],
        }
    }

    /// The distribution and its ladder, from an edge's quantiles as scaled weights. The ladder grows from the
    /// `given` prediction if there is one, and else from the median.
    pub fn forecast(
        &self,
        quantiles: [f32; QUANTILES],
        beyond: f32,
        given: Option<f64>,
    ) -> Forecast {
        let knots = self.knots(quantiles, beyond);
        // Every interval holds this, so no level moves it.
        let centre = given.unwrap_or(self.grid.round(knots[MEDIAN + 1]));
        let rungs = self.windows(&knots, self.limits(beyond));
        let ladder = Ladder::new(centre, [centre; 2], rungs.into_iter().chain(self.outer));
        Forecast { ladder, distribution: Some(Distribution::new(knots, self.ruler)) }
    }

    /// The quantiles as weights, with the two ends of the distribution.
    fn knots(&self, mut quantiles: [f32; QUANTILES], beyond: f32) -> [f64; KNOTS] {
        let [least, most] = self.limits(beyond);
        if beyond == 0.0 {
            // Cutting off a guess that overshoots the known weights would leave it narrow, and seeming sure.
            let excess = quantiles[MEDIAN] - self.transform.limited(quantiles[MEDIAN]);
            quantiles = quantiles.map(|quantile| quantile - excess);
        } else {
            let median = quantiles[MEDIAN];
            quantiles = quantiles
                .map(|quantile| median + (quantile - median) * (1.0 + beyond.abs().min(1.0)));
        }
        let tail = |outer: f32, inner: f32| outer + TAIL_GAPS * (outer - inner);
        std::array::from_fn(|knot| {
            let weight = self.transform.weight(match knot {
                0 => tail(quantiles[0], quantiles[1]),
                1..=QUANTILES => quantiles[knot - 1],
                _ => tail(quantiles[QUANTILES - 1], quantiles[QUANTILES - 2]),
            });
            if weight < least {
                least
            } else if weight > most {
                most
            } else {
                weight
            }
        })
    }

    /// The cheapest window of each mass, nested, within some limits.
    fn windows(&self, knots: &[f64; KNOTS], [least, most]: [f64; 2]) -> [[f64; 2]; MISSES.len()] {
        // The expected distance by which the weight falls below each knot, and above it.
        let (mut under, mut over) = ([0.0; KNOTS], [0.0; KNOTS]);
        for (rising, falling) in (1..KNOTS).zip((0..KNOTS - 1).rev()) {
            under[rising] = under[rising - 1]
                + (knots[rising] - knots[rising - 1]) * share(rising).midpoint(share(rising - 1));
            over[falling] = over[falling + 1]
                + (knots[falling + 1] - knots[falling])
                    * (1.0 - share(falling).midpoint(share(falling + 1)));
        }
        let as_lower: [f64; KNOTS] =
            std::array::from_fn(|knot| self.miss_price * under[knot] - knots[knot]);
        let as_upper: [f64; KNOTS] =
            std::array::from_fn(|knot| self.miss_price * over[knot] + knots[knot]);
        let at = |values: &[f64; KNOTS], (knot, part): Place| {
            values[knot] + part * (values[knot + 1] - values[knot])
        };

        // Half a step, so that rounding inwards goes to the nearest one.
        let margin = self.grid.step() / 2.0;
        let mut rungs: [[f64; 2]; MISSES.len()] = std::array::from_fn(|rung| {
            let (mut best, mut cheapest) = ([(0, 0.0); 2], f64::INFINITY);
            for &[lower, upper] in &self.candidates[rung] {
                let cost = at(&as_lower, lower) + at(&as_upper, upper);
                // Windows of one cost are told apart by their order, not by rounding.
                if cost < cheapest * (1.0 - ROUNDING) {
                    (best, cheapest) = ([lower, upper], cost);
                }
            }
            let [lower, upper] = best.map(|place| at(knots, place));
            [(lower - margin).max(least), (upper + margin).min(most)]
        });
        for rung in (0..NOMINAL).rev() {
            let [lower, upper] = rungs[rung + 1];
            rungs[rung] = rungs[rung].map(|end| end.max(lower).min(upper));
        }
        rungs
    }
}
