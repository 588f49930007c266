//! The description of a pair at one time: its own series, what its ends and the whole graph have been doing,
//! and the graph around it.
//!
//! A gap inside the history looks both ways. A forecast sees only what is at least its horizon earlier.

mod around;
mod attributes;
mod hedge;
mod history;
mod own;
mod seasons;
mod snapshots;
#[cfg(test)]
mod tests;
mod totals;

use std::sync::Arc;

use edgecp_graph::{Clock, Generator, Graph, Kind, Question};
use edgecp_method::{Arrays, Blackout, End, Error, Period, Progress, View};
use edgecp_train::Encoding;
use rand::RngExt;
use rand::seq::IndexedRandom;

use self::history::{Habits, History, Point};
use self::snapshots::Snapshots;
use crate::describe::{Rows, describe_given, lane_in};
use crate::description::Describe;
use crate::head::QUANTILES;
use crate::lesson::Lesson;
use crate::transform::Transform;

/// The share of the examples for forecasts that have the shortest horizon, which is asked for most.
const SHORTEST_SHARE: f64 = 0.3;
/// The distances within a class that its stand-ins have.
const SPREAD_STEPS: u32 = 7;
/// Forecasts from a short history train for this share of the usual epochs, and are better for it.
const SHORT_EPOCH_SHARE: f32 = 0.4;
/// What the examples that lack something see of their period, with each entry as likely.
const PERIODS: [Period; 4] = [Period::Seen, Period::Seen, Period::WithoutEnds, Period::Hidden];

#[derive(Debug)]
pub(crate) struct TimeDescriber {
    graph: Arc<Graph>,
    clock: Clock,
    transform: Transform,
    /// The scaled weights that are seen, and those that are trained on.
    scaled_weights: Vec<f32>,
    targets: Vec<f32>,
    history: History,
    snapshots: Snapshots,
    encodings: Arc<Vec<Encoding>>,
    /// For forecasts, the horizons that are trained for. For gaps there are none.
    horizons: Vec<f32>,
    /// Whether the whole graph's changes are features. For forecasts that takes a long history.
    sees_whole: bool,
    /// If not, the deviation of the whole graph's level over each horizon.
    shocks: Vec<f32>,
}

/// A question's place in time, and what it sees from there.
#[derive(Clone, Copy)]
struct Moment {
    at: f32,
    /// The latest position that a forecast sees.
    cutoff: Option<f32>,
    /// The pair's own rows are seen up to the first position, and from the second.
    own: [f32; 2],
    /// The pair's edge and its reverse, if the graph has them.
    edges: [Option<u32>; 2],
    view: View,
}

impl TimeDescriber {
    pub fn fit(
        graph: Arc<Graph>,
        transform: Transform,
        scaled_weights: Vec<f32>,
        is_forecast: bool,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let habits = Habits::of(&graph, &scaled_weights)?;
        let mut targets = scaled_weights.clone();
        if let Some(timeline) = graph.timeline().filter(|_| is_forecast) {
            // The first rows have no past to learn from, which matters unless they are most of the rows.
            let shortest = Blackout::horizons(timeline)[0];
            let positions = timeline.positions();
            let known =
                || positions.iter().zip(&scaled_weights).filter(|(_, scaled)| scaled.is_finite());
            if 4 * known().filter(|&(&at, _)| at >= shortest).count() >= known().count() {
                targets
                    .iter_mut()
                    .zip(&positions)
                    .filter(|&(_, &at)| at < shortest)
                    .for_each(|(target, _)| *target = f32::NAN);
            }
        }
        Self::new(graph, transform, [scaled_weights, targets], habits, is_forecast, None, progress)
    }

    /// `earlier` are snapshots of the training weights, of which those that still hold are kept.
    fn new(
        graph: Arc<Graph>,
        transform: Transform,
        [scaled_weights, targets]: [Vec<f32>; 2],
        habits: Habits,
        is_forecast: bool,
        earlier: Option<&Snapshots>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let timeline = graph.timeline().ok_or(Error::Inconsistent("times"))?;
        let history =
            History::new(&graph, timeline, &scaled_weights, habits, is_forecast, progress)?;
        let snapshots = match is_forecast {
            true => {
                Snapshots::for_forecasts(&graph, &history, &targets, transform, earlier, progress)?
            }
            false => Snapshots::for_gaps(&graph, &history, transform, progress)?,
        };
        let horizons = if is_forecast { Blackout::horizons(timeline) } else { Vec::new() };
        let sees_whole = !is_forecast || timeline.is_long();
        Ok(Self {
            shocks: if sees_whole { Vec::new() } else { hedge::shocks(&history, &horizons) },
            sees_whole,
            clock: *timeline.clock(),
            encodings: Arc::new(graph.edge_attributes().iter().map(Encoding::of).collect()),
            horizons,
            graph,
            transform,
            scaled_weights,
            targets,
            history,
            snapshots,
        })
    }

    pub fn take(arrays: &mut Arrays, graph: Arc<Graph>) -> Result<Self, Error> {
        let mut take = |name| arrays.take_exactly::<f32>(name, graph.observation_count());
        let weights = [take("scaled_weights")?, take("targets")?];
        Error::unless(!weights.iter().flatten().any(|scaled| scaled.is_infinite()), "weights")?;
        let [is_forecast] = arrays.take_fixed("is_forecast")?;
        let (transform, habits) = (Transform::take(arrays)?, Habits::take(arrays)?);
        Self::new(graph, transform, weights, habits, is_forecast, None, &Progress::default())
    }

    fn has_repeats(&self) -> bool {
        self.graph.observation_count() > self.graph.edge_count()
    }

    /// Whether a view's pairs may lack a history. Where they have one, the graph adds nothing but noise.
    fn needs_graph(&self, view: View) -> bool {
        view.is_lacking() || self.history.habits.has_new_pairs
    }

    /// What a question sees of a snapshot. Beside a new end, that is only the attributes of the other: its many rows
    /// would teach a network to read the hidden pair's weight from what the snapshot's sums lack.
    fn view_of_graph(&self, view: View) -> View {
        let hides_both = view.has_new_end() && !self.history.habits.has_new_pairs;
        let seen = |end| if hides_both && end == End::Linked { End::New } else { end };
        View { ends: view.ends.map(seen), blackout: Blackout::default(), ..view }
    }

    fn moment(&self, question: &Question, view: View) -> Moment {
        let at = self.clock.position(question.time) as f32;
        // An observation stands in for a forecast at the view's horizon, and a true forecast sees all.
        let cutoff = self.is_forecast().then(|| match question.edge {
            Some(_) => at - view.blackout.periods_ahead(&self.horizons),
            None => self.history.end,
        });
        let sees_own = self.has_repeats() && !view.has_new_end();
        let edge = question
            .edge
            .map(|own| self.graph.edge_of(own))
            .or_else(|| self.graph.edge(question.ends));
        let distances = if sees_own { view.blackout.pair } else { [Blackout::ALL; 2] };
        let [before, after] =
            [0, 1].map(|side| self.hidden_reach(question, edge, side, distances[side]));
        let own = match cutoff {
            Some(cutoff) => [cutoff.min(at - before), f32::INFINITY],
            None => [(at - before).min(at.next_down()), (at + after).max(at.next_up())],
        };
        Moment { at, cutoff, own, edges: [edge, self.graph.reverse(question.ends)], view }
    }

    /// The periods before a question (`side` 0) or after it in which a class of distance hides its edge's rows.
    fn hidden_reach(&self, question: &Question, edge: Option<u32>, side: usize, class: u8) -> f32 {
        let least = Blackout::distance(class);
        if class == 0 {
            return least;
        }
        let at = self.clock.position(question.time) as f32;
        let distance = |point: &Point| if side == 0 { at - point.at } else { point.at - at };
        let points = self.history.of(edge);
        let next = points.partition_point(|point| point.at < at);
        let mut nearest = points.iter().skip(next.saturating_sub(1)).take(3).map(distance);
        if !nearest.any(|distance| 0.0 < distance && distance < least) {
            return least;
        }
        // It has a nearer row, and so only stands in for the class. Such rows are spread over all of the class's
        // distances by their numbers.
        let step = question.edge.unwrap_or(0).wrapping_add(side as u32) % SPREAD_STEPS;
        least * Blackout::distance(1).powf(step as f32 / SPREAD_STEPS as f32)
    }

    /// How far ahead a forecast lies, as far as the networks have met that.
    fn ahead(&self, moment: &Moment) -> f32 {
        let ahead = moment.cutoff.map(|cutoff| moment.at - cutoff);
        let limits = self.horizons.first().zip(self.horizons.last());
        ahead
            .zip(limits)
            .map_or(0.0, |(ahead, (&shortest, &longest))| ahead.max(shortest).min(longest))
    }
}

impl Describe for TimeDescriber {
    fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    fn transform(&self) -> &Transform {
        &self.transform
    }

    fn targets(&self) -> &[f32] {
        &self.targets
    }

    fn is_forecast(&self) -> bool {
        !self.horizons.is_empty()
    }

    fn describe(&self, question: &Question, view: View, rows: &mut Rows) {
        let moment = self.moment(question, view);
        rows.begin(lane_in(&self.graph, question.ends));
        let around = self.around(question, &moment);
        rows.section("the pair's own series");
        let level = self.describe_own(&moment, &around, rows);
        rows.section("");
        describe_given(&self.graph, &self.transform, question, rows);
        rows.section("what the ends and the whole graph have been doing");
        self.describe_around(&around, &moment, level, rows);
        rows.section("seasons");
        self.describe_seasons(&moment, &around, level, rows);
        if self.graph.kind() == Kind::Directed {
            rows.section("the reverse edge and flows");
            self.describe_reverse(&moment, level, rows);
        }
        rows.section("");
        self.describe_attributes(question, &moment, rows);
        rows.feature(if self.is_forecast() {
            self.ahead(&moment).ln()
        } else {
            moment.at / self.history.end.max(1.0)
        });
        if self.needs_graph(view) {
            self.snapshots.describe(question, moment.cutoff, self.view_of_graph(view), rows);
        }
    }

    fn without(
        &self,
        observations: &[u32],
        progress: &Progress,
    ) -> Result<Option<Box<dyn Describe>>, Error> {
        let Some(timeline) = self.graph.timeline().filter(|_| !self.is_forecast()) else {
            return Ok(None);
        };
        let mut scaled_weights = self.scaled_weights.clone();
        observations.iter().for_each(|&at| scaled_weights[at as usize] = f32::NAN);
        let history = History::new(
            &self.graph,
            timeline,
            &scaled_weights,
            self.history.habits,
            false,
            progress,
        )?;
        Ok(Some(Box::new(Self {
            graph: self.graph.clone(),
            snapshots: self.snapshots.with_history(&history, progress)?,
            history,
            scaled_weights,
            targets: Vec::new(),
            encodings: self.encodings.clone(),
            horizons: Vec::new(),
            shocks: Vec::new(),
            ..*self
        })))
    }

    fn put(&self, arrays: &mut Arrays) {
        self.transform.put(arrays);
        self.history.habits.put(arrays);
        arrays.put("scaled_weights", self.scaled_weights.clone());
        arrays.put("targets", self.targets.clone());
        arrays.put("is_forecast", [self.is_forecast()]);
    }

    fn observe(&mut self, weights: &[f64], progress: &Progress) -> Result<(), Error> {
        Error::unless(self.is_forecast() && weights.len() == self.targets.len(), "weights")?;
        self.history.clear();
        let mut scaled_weights = std::mem::take(&mut self.scaled_weights);
        scaled_weights
            .iter_mut()
            .zip(weights)
            .for_each(|(scaled, &weight)| *scaled = self.transform.scaled(weight));
        let weights = [scaled_weights, std::mem::take(&mut self.targets)];
        *self = Self::new(
            self.graph.clone(),
            self.transform,
            weights,
            self.history.habits,
            true,
            Some(&self.snapshots),
            progress,
        )?;
        Ok(())
    }

    fn draw_view(&self, lesson: Lesson, observation: u32, random: &mut Generator) -> View {
        let mut view = lesson.draw_view(&self.graph, random);
        view.hides_reverse &= !self.is_forecast();
        let has_blackout =
            matches!(lesson, Lesson::Lacking | Lesson::NewPairs) && !self.is_forecast();
        if let Some(timeline) = self.graph.timeline().filter(|_| has_blackout && self.has_repeats())
        {
            view.blackout.period = PERIODS.choose(random).copied().unwrap_or_default();
            if let Lesson::Lacking = lesson {
                view.hides_reverse &= random.random_bool(0.5);
                let classes = Blackout::distance_classes(timeline);
                let class =
                    |_| Some(random.random_range(0..=classes)).filter(|&class| class < classes);
                view.blackout.pair = [0; 2].map(class).map(|class| class.unwrap_or(Blackout::ALL));
            }
        }
        // Every example of a lesson must have the same features, which go by whether it lacks anything.
        if !view.is_lacking() {
            view.gaps = lesson.typical_view().gaps;
        }
        if self.is_forecast() && !random.random_bool(SHORTEST_SHARE) {
            let at = self.clock.position(self.graph.time_of(observation)) as f32;
            let possible = self.horizons.partition_point(|&horizon| horizon <= at).max(1);
            view.blackout.horizon = random.random_range(0..possible) as u8;
        }
        view
    }

    fn hedged(
        &self,
        question: &Question,
        mut quantiles: [f32; QUANTILES],
        blend: f32,
    ) -> [f32; QUANTILES] {
        if !self.sees_whole && self.has_repeats() {
            quantiles = self.leaning(quantiles, blend);
        }
        // An observation that stands in for a forecast has met its period's shock in calibration.
        if self.is_forecast() && question.edge.is_none() {
            quantiles = self
                .widened(quantiles, self.clock.position(question.time) as f32 - self.history.end);
        }
        quantiles
    }

    fn epoch_share(&self) -> f32 {
        if self.sees_whole { 1.0 } else { SHORT_EPOCH_SHARE }
    }
}
