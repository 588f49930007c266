//! Answering questions.

use std::collections::BTreeMap;

use edgecp_conformal::{Alpha, Interval, Reference};
use edgecp_graph::{Question, Questions};
use rayon::prelude::*;

use super::judge::Peers;
use super::{Asks, Calibrated, Decision};
use crate::{Doubt, Error, Forecast, Standing, View};

/// Questions for one task of the thread pool; few enough for their ladders to stay in cache.
const CHUNK: usize = 384;
/// Questions between two reports of progress.
const ROUND: usize = 256 * CHUNK;

/// A calibrated answer to one question.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// Its prediction and bounds.
    pub interval: Interval,
    /// What stands behind them.
    pub standing: Standing,
    /// The expected weight, which no grid has rounded.
    pub mean: f64,
    /// What else was asked for, if anything was.
    pub decision: Option<Box<Decision>>,
}

impl Calibrated {
    /// The intervals of edges of the graph.
    pub fn edge_intervals(&self, edges: &[u32], alpha: Alpha) -> Result<Vec<Interval>, Error> {
        if let Some(&edge) =
            edges.iter().find(|&&edge| edge as usize >= self.graph.observation_count())
        {
            return Err(Error::NoEdge(edge));
        }
        self.intervals(&Questions::about_edges(&self.graph, edges).to_vec(), alpha)
    }

    /// The intervals of any pairs.
    pub fn intervals(&self, questions: &[Question], alpha: Alpha) -> Result<Vec<Interval>, Error> {
        Ok(self
            .replies(questions, alpha, &Asks::default())?
            .iter()
            .map(|reply| reply.interval)
            .collect())
    }

    /// A reply to each question, with what is asked beyond its interval. A question that is an edge of the graph is
    /// taken for one of its blanks.
    pub fn replies(
        &self,
        questions: &[Question],
        alpha: Alpha,
        asks: &Asks,
    ) -> Result<Vec<Reply>, Error> {
        let without_model = self.interval_without_model(alpha)?;
        let (standings, rows_by_peers) = self.sorted_by_peers(questions);
        let unknown =
            |standing| Reply { interval: without_model, standing, mean: f64::NAN, decision: None };
        let mut replies: Vec<_> = standings.into_iter().map(unknown).collect();
        for (peers, rows) in rows_by_peers {
            let Some(strata) = self.strata(peers, alpha)? else {
                rows.iter().for_each(|&row| {
                    replies[row].standing = Standing::Doubtful(Doubt::TooFewAlike)
                });
                continue;
            };
            let grid = self.forecaster.grid();
            let rules = self.rules(peers, asks)?;
            let read = |at: usize, Forecast { ladder, distribution }: &Forecast| Reply {
                interval: grid.interval(ladder, strata.threshold(self.forecaster.size(ladder))),
                standing: replies[rows[at]].standing,
                mean: distribution.map_or(ladder.prediction(), |distribution| distribution.mean()),
                decision: rules
                    .as_ref()
                    .zip(distribution.as_ref())
                    .map(|(rules, own)| rules.decide(own).into()),
            };
            let found = self.read_forecasts(
                "answering",
                peers.view(),
                rows.len(),
                |at| questions[rows[at]],
                read,
            )?;
            rows.iter().zip(found).for_each(|(&row, reply)| replies[row] = reply);
        }
        for reply in &mut replies {
            self.allow_for_doubt(reply, without_model, alpha, asks);
            checked(reply.interval)?;
        }
        Ok(replies)
    }

    /// Gives a reply without a guarantee at least the spread of all known weights.
    fn allow_for_doubt(
        &self,
        reply: &mut Reply,
        without_model: Interval,
        alpha: Alpha,
        asks: &Asks,
    ) {
        let Some(doubt) = reply.standing.doubt().filter(|_| !self.fixed || reply.mean.is_nan())
        else {
            return;
        };
        if reply.mean.is_nan() {
            reply.mean = self.known_range.mean();
        }
        // A far forecast has grown with its horizon, and still knows its pair.
        let is_widened = doubt != Doubt::Horizon && !self.fixed;
        if is_widened {
            widen(&mut reply.interval, self.known_range.central(alpha.get()));
        }
        if is_widened && matches!(doubt, Doubt::EdgeAttribute(_)) {
            self.allow_for_trend(&mut reply.interval, alpha);
        }
        // Of such an end the model knows no more than no model does.
        if doubt == Doubt::ColdEnd {
            widen(&mut reply.interval, [without_model.lower, without_model.upper]);
        }
        if !asks.is_empty() {
            reply.decision =
                Some(self.doubted(reply.decision.take().map(|own| *own), asks, is_widened).into());
        }
    }

    /// A prediction that an unseen attribute has taken beyond most weights may as well fall short as overshoot.
    /// So its outer arm is as long as its inner one, but does not cross zero where no known weight does.
    fn allow_for_trend(&self, interval: &mut Interval, alpha: Alpha) {
        let [low, high] = self.known_range.central(alpha.get());
        let [least, most] = self.known_range.central(0.0);
        let Interval { prediction, lower, upper } = *interval;
        if prediction > high {
            let ceiling = if most <= 0.0 { 0.0 } else { f64::INFINITY };
            interval.upper = upper.max((2.0 * prediction - lower).min(ceiling));
        } else if prediction < low {
            let floor = if least >= 0.0 { 0.0 } else { f64::NEG_INFINITY };
            interval.lower = lower.min((2.0 * prediction - upper).max(floor));
        }
    }

    /// For each question, the chance that a sound weight lies as far out as its weight does. They are conformal
    /// p-values (Bates et al. 2023), and 1 where no calibration edge is like the question.
    pub fn p_values(&self, questions: &[Question], weights: &[f64]) -> Result<Vec<f64>, Error> {
        Error::unless(questions.len() == weights.len(), "questions and weights")?;
        let grid = self.forecaster.grid();
        let oddity = |forecast: &Forecast, weight: f64| match &forecast.distribution {
            Some(distribution) => -distribution.chance_so_far_out(weight, grid.step() / 2.0),
            None => grid.score(&forecast.ladder, weight),
        };
        let mut p_values = vec![1.0; questions.len()];
        for (peers, rows) in self.sorted_by_peers(questions).1 {
            let scored = self.read_peers(peers, |forecast, weight, importance| {
                (oddity(forecast, weight), importance)
            })?;
            let reference = Reference::new(scored);
            let read = |at: usize, forecast: &Forecast| {
                reference.p_value(oddity(forecast, weights[rows[at]]))
            };
            let found = self.read_forecasts(
                "judging",
                peers.view(),
                rows.len(),
                |at| questions[rows[at]],
                read,
            )?;
            rows.iter().zip(found).for_each(|(&row, p_value)| p_values[row] = p_value);
        }
        Ok(p_values)
    }

    /// Whether a question sees all that the calibration edges do.
    pub fn sees_all(&self, question: &Question) -> bool {
        self.judge(question).0.is_some_and(|peers| !peers.view().is_lacking())
    }

    /// Each question's standing, and the positions of the questions that have the same peers.
    fn sorted_by_peers(
        &self,
        questions: &[Question],
    ) -> (Vec<Standing>, BTreeMap<Peers, Vec<usize>>) {
        let (peers, standings): (Vec<_>, Vec<_>) =
            questions.par_iter().map(|question| self.judge(question)).unzip();
        let mut rows_by_peers: BTreeMap<Peers, Vec<usize>> = BTreeMap::new();
        for (row, peers) in peers.into_iter().enumerate() {
            peers.into_iter().for_each(|peers| rows_by_peers.entry(peers).or_default().push(row));
        }
        // In the graph's order, where one pair's surroundings are still in cache for the next.
        for rows in rows_by_peers.values_mut() {
            let mut keyed: Vec<_> = rows.iter().map(|&row| (questions[row].ends, row)).collect();
            keyed.par_sort_unstable();
            *rows = keyed.into_iter().map(|(_, row)| row).collect();
        }
        (standings, rows_by_peers)
    }

    /// Forecasts `count` questions in a view, and applies `read` to each one's position and forecast.
    pub(super) fn read_forecasts<'a, T: Send>(
        &self,
        stage: &str,
        view: View,
        count: usize,
        question: impl Fn(usize) -> Question<'a> + Sync,
        read: impl Fn(usize, &Forecast) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let progress = &self.progress;
        let is_plain = view == View::default();
        let in_view = (!is_plain).then(|| self.forecaster.in_view(view, progress)).transpose()?;
        let forecaster = in_view.as_deref().unwrap_or(self.forecaster.as_ref());
        let read_chunk = |start: usize| {
            progress.check()?;
            let chunk: Vec<_> = (start..count.min(start + CHUNK)).map(&question).collect();
            let forecasts = forecaster.forecast_fully(&chunk, self.alpha)?;
            if forecasts.len() != chunk.len()
                || !forecasts.iter().all(|forecast| forecast.ladder.is_finite())
            {
                return Err(Error::Diverged);
            }
            Ok((start..)
                .zip(&forecasts)
                .map(|(at, forecast)| read(at, forecast))
                .collect::<Vec<_>>())
        };
        let mut results = Vec::with_capacity(count);
        for done in (0..count).step_by(ROUND) {
            progress.report(stage, done, count);
            let starts = (done..count.min(done + ROUND)).into_par_iter().step_by(CHUNK);
            let chunks: Result<Vec<_>, _> = starts.map(read_chunk).collect();
            results.extend(chunks?.into_iter().flatten());
        }
        Ok(results)
    }
}

fn widen(interval: &mut Interval, [lower, upper]: [f64; 2]) {
    interval.lower = interval.lower.min(lower);
    interval.upper = interval.upper.max(upper);
}

/// No interval leaves unless it is finite and holds its prediction.
pub(super) fn checked(interval: Interval) -> Result<Interval, Error> {
    let sound = interval.width().is_finite() && interval.contains(interval.prediction);
    sound.then_some(interval).ok_or(Error::Diverged)
}
