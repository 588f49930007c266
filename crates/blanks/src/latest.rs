//! Folds for forecasts: the latest known rows calibrate.
//!
//! A long history keeps all of those from training. A short one cannot spare its latest periods, so there
//! only some pairs' rows calibrate, and the other pairs' train.

use edgecp_graph::{Graph, Split, Timeline, generator};
use edgecp_method::{Error, Shift};
use rand::seq::SliceRandom;

use crate::{FEWEST, HELD_OUT_ONE_IN, Plan, USUAL_ONE_IN, refuse_too_few, without};

/// The rows of a time are held out together, unless that takes more than one known row in this many.
const MOST_ONE_IN: usize = 3;
/// No more than this many rows calibrate, since each horizon describes them anew.
const MOST_SCORED: usize = 4000;
/// In a short history this share of the latest rows calibrates, but at least so many.
const SCORED_SHARE: f64 = 0.4;
const FEWEST_SCORED: usize = 500;
/// How strongly the misses of one period go together. A holiday or a crisis moves all pairs at once.
const PERIOD_CORRELATION: f64 = 0.005;
/// Rows in more periods than this are worth no more, since nearby periods are alike too.
const MOST_PERIODS: f64 = 4.0;

impl Plan {
    /// Plans for forecasts about a graph over time, by a method that needs at least `needed` calibration rows.
    pub fn for_forecasts(
        graph: &Graph,
        known: &[u32],
        needed: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        refuse_too_few(known, needed)?;
        let random = &mut generator(seed, "latest");
        let wanted =
            (known.len() / USUAL_ONE_IN).max(FEWEST).min(known.len() / HELD_OUT_ONE_IN).max(needed);
        let mut times: Vec<_> = known.iter().map(|&at| graph.time_of(at)).collect();
        let first_time =
            *times.select_nth_unstable_by(known.len() - wanted.max(1), f64::total_cmp).1;
        let with_time = |is_meant: fn(&f64, &f64) -> bool| -> Vec<u32> {
            known.iter().copied().filter(|&at| is_meant(&graph.time_of(at), &first_time)).collect()
        };
        let (mut held_out, mut at_first_time) = (with_time(f64::gt), with_time(f64::eq));
        if MOST_ONE_IN * (held_out.len() + at_first_time.len()) > known.len() {
            at_first_time.shuffle(random);
            at_first_time.truncate(wanted - held_out.len());
        }
        held_out.extend(at_first_time);

        // The rows of one pair stay together, so that the other pairs' series are whole.
        let mut pairs: Vec<_> = (0..graph.edge_count() as u32).collect();
        pairs.shuffle(random);
        held_out.shuffle(random);
        let mut scored = MOST_SCORED.max(2 * needed);
        if !graph.timeline().is_some_and(Timeline::is_long) {
            let share = (SCORED_SHARE * held_out.len() as f64) as usize;
            scored = scored.min(share.max(FEWEST_SCORED).max(needed));
            held_out.sort_by_cached_key(|&at| pairs[graph.edge_of(at) as usize]);
            held_out.truncate(scored);
        }
        let mut split = Split::random(&without(known, &held_out), 0, 0, seed);
        split.calibration = held_out.into_iter().take(scored).collect();
        split.calibration.sort_unstable();
        let periods = graph.timeline().map_or(0.0, |timeline| {
            timeline.clock().position(timeline.span()[1]) - timeline.clock().position(first_time)
        });
        let dependence = PERIOD_CORRELATION / (periods + 1.0).min(MOST_PERIODS);
        Ok(Self { split, shift: Some(Shift { dependence, ..Shift::default() }) })
    }
}
