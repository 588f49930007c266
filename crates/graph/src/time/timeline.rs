//! When each edge was observed.

use std::ops::Range;

use edgecp_table::date_at;
use rayon::prelude::*;

use super::axis::DAY;
use super::{Clock, Time};
use crate::{Attribute, AttributeType};

/// Enough successive rows of one pair to know how far apart they usually are.
const SAMPLE: usize = 50_000;
/// The days in a week.
const WEEK: usize = 7;
/// The periods of a long history. Weekly and yearly series of half as many lost by such learning.
const LONG_HISTORY: f64 = 100.0;

/// The *observations* of a graph over time. Each is an edge at one time, and they are numbered by their
/// edges and then by their times.
#[derive(Debug, Clone)]
pub struct Timeline {
    /// Each observation's time, and its edge.
    column: Attribute,
    edges: Vec<u32>,
    /// Each edge's first observation, and then their number.
    starts: Vec<u32>,
    clock: Clock,
    span: [f64; 2],
    time_count: usize,
}

impl Timeline {
    /// Takes each observation's time and ends, in order. It leaves the `ends` of each edge.
    pub(crate) fn new(column: Attribute, ends: &mut Vec<[u32; 2]>) -> Self {
        let mut edges = Vec::with_capacity(ends.len());
        let mut starts = vec![0];
        for (edge, own) in (0..).zip(ends.chunk_by(|a, b| a == b)) {
            edges.extend(own.iter().map(|_| edge));
            starts.push(edges.len() as u32);
        }
        ends.dedup();
        ends.shrink_to_fit();

        let times = column.values();
        let mut distinct = times.to_vec();
        distinct.par_sort_unstable_by(f64::total_cmp);
        distinct.dedup();
        let mostly_repeats = times.len() >= 2 * ends.len();
        let repeats = (1..times.len()).filter(|&at| mostly_repeats && edges[at - 1] == edges[at]);
        let repeats: Vec<_> = repeats
            .step_by(times.len() / SAMPLE + 1)
            .map(|at| [times[at - 1], times[at]])
            .collect();
        let are_dates = column.value_type() == AttributeType::Dates;
        Self {
            clock: Clock::new(&distinct, are_dates, times.len(), &repeats),
            span: [distinct.first(), distinct.last()].map(|time| time.copied().unwrap_or(f64::NAN)),
            time_count: distinct.len(),
            column,
            edges,
            starts,
        }
    }

    /// The column of times, with a value for each observation.
    pub fn column(&self) -> &Attribute {
        &self.column
    }

    /// Each observation's time: a number, or a date as the seconds since the start of 1970.
    pub fn times(&self) -> &[f64] {
        self.column.values()
    }

    /// Each observation's edge.
    pub fn edges(&self) -> &[u32] {
        &self.edges
    }

    /// The observations of an edge, from the earliest.
    pub fn of_edge(&self, edge: u32) -> Range<usize> {
        match self.starts.get(edge as usize..) {
            Some(&[start, end, ..]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    /// The observation of an edge at a time.
    pub fn find(&self, edge: u32, time: f64) -> Option<u32> {
        let own = self.of_edge(edge);
        let found =
            self.times()[own.clone()].binary_search_by(|other| other.total_cmp(&(time + 0.0)));
        found.ok().map(|at| (own.start + at) as u32)
    }

    /// Whether some edge is observed more than once.
    pub fn has_repeats(&self) -> bool {
        self.edges.len() >= self.starts.len()
    }

    /// Whether pairs have series of so many periods that a model can learn how the whole graph moves. In a
    /// shorter history it would learn each period by heart.
    pub fn is_long(&self) -> bool {
        self.has_repeats() && self.clock.position(self.span[1]) >= LONG_HISTORY
    }

    /// The times of the periods after the last, or NaN once the calendar has ended. Daily times pass over the days of
    /// the week that three weeks or more have never had, such as weekends.
    pub fn next_times(&self) -> impl Iterator<Item = f64> {
        let end = self.clock.position(self.span[1]);
        let is_daily = self.clock.is_regular()
            && self.clock.seconds() == Some(DAY)
            && end >= 3.0 * WEEK as f64;
        let mut is_used = [!is_daily; WEEK];
        if is_daily {
            self.times()
                .iter()
                .for_each(|&time| is_used[self.clock.position(time) as usize % WEEK] = true);
        }
        let aheads =
            (1..).filter(move |ahead| is_used[(end as usize).saturating_add(*ahead) % WEEK]);
        aheads.map(|ahead| self.clock.after(self.span[1], ahead as f64))
    }

    /// What counts its periods.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// Each observation's [position](Clock::position).
    pub fn positions(&self) -> Vec<f32> {
        self.times().par_iter().map(|&time| self.clock.position(time) as f32).collect()
    }

    /// The first and the last time.
    pub fn span(&self) -> [f64; 2] {
        self.span
    }

    /// The number of different times.
    pub fn time_count(&self) -> usize {
        self.time_count
    }

    /// The number or the date that one of its times stands for.
    pub fn time(&self, time: f64) -> Time {
        let date = date_at(time).filter(|_| self.column.value_type() == AttributeType::Dates);
        date.map_or(Time::Number(time), Time::Date)
    }
}
