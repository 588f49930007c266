//! The next periods of the pairs that were recently active.

use edgecp_graph::{Time, WeightedGraph};
use edgecp_read::{AskedRows, Pairs};
use edgecp_table::{Column, Table};

use crate::{Error, Model};

/// A pair is active if it has a row in this last share of the history, or in so many last periods.
const RECENT_SHARE: f64 = 0.1;
const RECENT_PERIODS: f64 = 3.0;
/// Each takes about 300 bytes until it is written.
const MOST_QUESTIONS: usize = 30_000_000;

/// Each recently active pair at each of the `periods` that follow the last known weight, in the order of
/// time. Those that the graph has as blank rows are left out. The rows hold the same as a table.
pub fn next_periods(data: &WeightedGraph, periods: usize) -> Result<(Pairs, AskedRows), Error> {
    list(data, periods, |ends, time| data.graph().observation(ends, time).is_none())
}

fn list(
    data: &WeightedGraph,
    periods: usize,
    is_wanted: impl Fn([u32; 2], f64) -> bool,
) -> Result<(Pairs, AskedRows), Error> {
    let last = data.last_known_time().ok_or(Error::NoTime)?;
    let known = data.until(last);
    let graph = known.graph();
    let timeline = graph.timeline().ok_or(Error::NoTime)?;
    let clock = timeline.clock();
    let end = clock.position(last);
    let recent = RECENT_PERIODS.max(RECENT_SHARE * end);
    let is_active = |&edge: &u32| {
        clock.position(timeline.times()[timeline.of_edge(edge).end - 1]) > end - recent
    };
    let active: Vec<_> = (0..graph.edge_count() as u32).filter(is_active).collect();
    let count = active.len().saturating_mul(periods);
    if count > MOST_QUESTIONS {
        let (count, limit) = (count as u64, MOST_QUESTIONS as u64);
        return Err(edgecp_graph::Error::TooLarge { what: "forecasts", count, limit }.into());
    }

    let listed = known.listed_ends();
    let (mut pairs, mut times) = (Pairs::default(), Vec::new());
    for time in timeline.next_times().take(periods) {
        if !time.is_finite() {
            return Err(Error::BadTime(format!("{periods} periods after {}", timeline.time(last))));
        }
        let ends = active.iter().map(|&edge| listed[timeline.of_edge(edge).end - 1]);
        for ends in ends.filter(|&ends| is_wanted(ends, time)) {
            pairs.ids.push(ends.map(|end| graph.id(end).to_owned()));
            times.push(time);
        }
    }

    let names = data.end_names().cloned().unwrap_or(["source", "target"].map(String::from));
    let ids = [0, 1].map(|end| Column::text(&names[end], pairs.ids.iter().map(|ids| &ids[end])));
    let when = Time::column(times.iter().map(|&time| Some(timeline.time(time))));
    let mut rows = AskedRows::default();
    rows.table = Table::new(ids.into_iter().chain([Column::new(timeline.column().name(), when)]))?;
    rows.ends = [0, 1];
    pairs.attributes.push(timeline.column().with_values(times));
    Ok((pairs, rows))
}

impl Model {
    /// The [`next_periods`] of its own graph, with those that are blank rows.
    pub fn next_periods(&self, periods: usize) -> Result<(Pairs, AskedRows), Error> {
        list(&self.data, periods, |_, _| true)
    }
}
