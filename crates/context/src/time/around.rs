//! What the other pairs at a question's ends, and in the whole graph, have been doing.

use std::ops::RangeInclusive;

use edgecp_graph::{Kind, Question};
use edgecp_method::{End, Period};

use super::totals::{Series, Totals};
use super::{Moment, TimeDescriber};
use crate::describe::Rows;
use crate::description::Describe;

/// How many of an end's nearest rows are averaged: the last, a few, and enough for a deviation.
const ROW_COUNTS: [f64; 3] = [1.0, 4.0, 16.0];
/// The periods over which the changes before a forecast are averaged.
const PAST_PERIODS: [f32; 3] = [1.0, 3.0, 10.0];
/// The periods on each side of a gap over which they are: its own, and those next to it.
const NEARBY_PERIODS: [f32; 2] = [0.5, 1.5];
/// The rows that give the whole graph's recent weight.
const WHOLE_ROWS: f64 = 300.0;

/// A series of other pairs' rows, as far as a question sees it.
#[derive(Clone, Copy, Default)]
pub(super) struct Others<'a> {
    all: Series<'a>,
    /// The question's pair and its reverse, where `all` includes them.
    own: [Series<'a>; 2],
    /// Ticks are seen up to the first and from the second, and between them only if the flag says so.
    seen: [i32; 2],
    sees_between: bool,
}

impl Others<'_> {
    fn all_within(&self, ticks: RangeInclusive<i32>) -> Totals {
        self.own.iter().fold(self.all.within(&ticks), |totals, own| totals - own.within(&ticks))
    }

    pub fn within(&self, ticks: RangeInclusive<i32>) -> Totals {
        if self.sees_between {
            return self.all_within(ticks);
        }
        let (first, last) = ticks.into_inner();
        let earlier = self.all_within(first..=last.min(self.seen[0]));
        if last < self.seen[1] {
            earlier
        } else {
            earlier + self.all_within(first.max(self.seen[1])..=last)
        }
    }

    /// The ticks with the nearest `count` rows on each side.
    fn nearest(&self, count: f64) -> RangeInclusive<i32> {
        let first = self.all.back_from(self.seen[0], count);
        let last = if self.seen[1] == i32::MAX {
            self.seen[0]
        } else {
            self.all.on_from(self.seen[1], count)
        };
        first..=last
    }

    fn ever(&self) -> Totals {
        self.within(i32::MIN..=i32::MAX - 1)
    }
}

/// The series around a question.
pub(super) struct Around<'a> {
    /// Each end's rows that point the way of the question, and in a directed graph those against it.
    pub along: [Others<'a>; 2],
    against: Option<[Others<'a>; 2]>,
    pub whole: Others<'a>,
}

impl Around<'_> {
    /// The scaled weight that a pair without a history would have.
    pub fn level(&self) -> f32 {
        let mean = |others: &Others, count: f64| {
            let totals = others.within(others.nearest(count));
            // One made-up row of the mean weight.
            if totals.count > 0.0 { (totals.scaled / (totals.count + 1.0)) as f32 } else { 0.0 }
        };
        self.along.iter().map(|others| mean(others, ROW_COUNTS[2])).sum::<f32>() / 2.0
    }
}

impl TimeDescriber {
    pub(super) fn tick(&self, position: f32) -> i32 {
        (position * self.history.ticks_in_period).ceil() as i32
    }

    pub(super) fn around(&self, question: &Question, moment: &Moment) -> Around<'_> {
        let history = &self.history;
        let whole_ticks_until = |position: f32| (position * history.ticks_in_period).floor() as i32;
        let others = |all, own, is_blacked_out: bool| {
            let seen = match moment.cutoff {
                Some(cutoff) => [whole_ticks_until(cutoff), i32::MAX],
                None if is_blacked_out => {
                    let [until, from] = moment.unseen_around();
                    [whole_ticks_until(until), self.tick(from)]
                }
                None => {
                    [self.tick(moment.at).saturating_sub(1), self.tick(moment.at).saturating_add(1)]
                }
            };
            Others { all, own, seen, sees_between: moment.cutoff.is_none() && !is_blacked_out }
        };
        let series =
            |edge: Option<u32>| edge.map_or(Series::default(), |edge| history.pairs.get(edge));
        let in_whole = |edge: Option<u32>| edge.filter(|edge| edge % history.whole_stride == 0);
        let [pair, reverse] = moment.edges.map(series);
        let is_loop = question.ends[0] == question.ends[1];
        let period = moment.view.blackout.period;
        let at_end = |end: usize, is_along: bool| {
            if moment.view.ends[end] != End::Linked {
                return others(Series::default(), Default::default(), false);
            }
            let direction = if is_along { end } else { 1 - end };
            let all = history.nodes[direction % history.nodes.len()].get(question.ends[end]);
            let own = if is_along || is_loop { pair } else { reverse };
            others(all, [own, Series::default()], period != Period::Seen)
        };
        let mut along = [0, 1].map(|end| at_end(end, true));
        // An undirected pair's ends have no order, so the one with less of a history comes first.
        if self.graph.kind() == Kind::Undirected && along[0].ever().count > along[1].ever().count {
            along.reverse();
        }
        Around {
            along,
            against: (self.graph.kind() == Kind::Directed)
                .then(|| [0, 1].map(|end| at_end(end, false))),
            whole: others(
                history.whole.get(0),
                moment.edges.map(in_whole).map(series),
                period == Period::Hidden,
            ),
        }
    }

    /// The stretches of time over which changes are averaged, from the nearest.
    fn stretches(&self, moment: &Moment) -> impl Iterator<Item = RangeInclusive<i32>> {
        let periods = if self.is_forecast() { &PAST_PERIODS[..] } else { &NEARBY_PERIODS[..] };
        let ticks_in_period = self.history.ticks_in_period;
        let (own, cutoff) = (self.tick(moment.at), moment.cutoff.map(|cutoff| self.tick(cutoff)));
        periods.iter().map(move |periods| {
            let ticks = (periods * ticks_in_period) as i32;
            match cutoff {
                Some(cutoff) => cutoff.saturating_sub(ticks - 1)..=cutoff,
                None => own.saturating_sub(ticks)..=own.saturating_add(ticks),
            }
        })
    }

    /// `level` is the pair's usual scaled weight.
    pub(super) fn describe_around(
        &self,
        around: &Around,
        moment: &Moment,
        level: f32,
        rows: &mut Rows,
    ) {
        let mut nearest_change = None;
        for ticks in self.stretches(moment) {
            let whole = around.whole.within(ticks.clone());
            let ends = around.along.each_ref().map(|others| others.within(ticks.clone()));
            let beyond_whole = ends.map(|end| end.mean_change() - whole.mean_change());
            rows.features(beyond_whole.map(|change| self.in_steps(change)));
            if self.sees_whole {
                rows.feature(self.in_steps(whole.mean_change()));
            }
            if nearest_change.is_none() {
                nearest_change = Some(whole.mean_change() + beyond_whole[0] + beyond_whole[1]);
                self.describe_period(around, ticks, ends, whole, rows);
            }
        }
        rows.anchor(level + nearest_change.unwrap_or(0.0));
        for others in &around.along {
            rows.anchor(others.within(others.nearest(ROW_COUNTS[1])).mean());
        }
        if self.needs_graph(moment.view) {
            self.describe_weights(around, moment, rows);
        }
    }

    /// How busy and how unsettled the nearest stretch of time is.
    fn describe_period(
        &self,
        around: &Around,
        ticks: RangeInclusive<i32>,
        ends: [Totals; 2],
        whole: Totals,
        rows: &mut Rows,
    ) {
        for totals in ends.into_iter().chain(self.sees_whole.then_some(whole)) {
            rows.feature(totals.mean_surprise());
            rows.count(totals.count as f32);
        }
        for others in around.against.iter().flatten() {
            rows.feature(
                self.in_steps(others.within(ticks.clone()).mean_change() - whole.mean_change()),
            );
        }
    }

    /// The weights themselves, which say most about a pair that has none of its own.
    fn describe_weights(&self, around: &Around, moment: &Moment, rows: &mut Rows) {
        let now = self.tick(moment.cutoff.unwrap_or(moment.at)) as f32;
        let oldest = self.history.end * self.history.ticks_in_period;
        for others in &around.along {
            let nearest = ROW_COUNTS.map(|count| others.nearest(count));
            let [last, few, more] = nearest.clone().map(|ticks| others.within(ticks));
            let ever = others.ever();
            rows.features([last.mean(), more.mean(), ever.mean()]);
            rows.features([few.deviation(), more.deviation(), ever.deviation()]);
            rows.count(ever.count as f32);
            for ticks in &nearest[..2] {
                let age = (now - *ticks.start() as f32).min(oldest).max(0.0);
                rows.count(if ever.count > 0.0 { age } else { f32::NAN });
            }
        }
        for others in around.against.iter().flatten() {
            let ever = others.ever();
            rows.features([others.within(others.nearest(ROW_COUNTS[1])).mean(), ever.mean()]);
            rows.count(ever.count as f32);
        }
        // Without the pair's own rows this mean would be a little lower the higher they are, and so give them away.
        let whole = Others { own: Default::default(), ..around.whole };
        rows.feature(whole.within(whole.nearest(WHOLE_ROWS)).mean());
    }
}
