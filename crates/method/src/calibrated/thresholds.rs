//! From the calibration edges' scores to thresholds.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use edgecp_conformal::{
    Alpha, Interval, Scored, Strata, calibrate_groups, conformal_quantile, effective_count,
    quantile,
};
use edgecp_graph::{Kind, Questions};

use super::Calibrated;
use super::judge::Peers;
use super::reply::checked;
use crate::{Error, Forecast, Forecaster, View};

/// An edge has zero, one or two cold ends, and a forecast one of three novelties.
const GROUPS: usize = 3;
/// About so many edges calibrate a view, unless the level needs more. They fix its coverage to half a
/// point, and pairs may come in hundreds of views.
const ENOUGH_IN_VIEW: usize = 4000;
/// Fewer edges that lack by themselves what a view hides would raise its threshold by their noise.
const LEAST_NATURAL: usize = 40;
/// A smaller group would have too few cases in its tails to calibrate decisions by itself.
const LEAST_GROUP: usize = 100;

/// Dependence lowers alpha to no less than this share, below which single scores would set the threshold.
const LEAST_ALPHA_SHARE: f64 = 0.3;

/// What was worked out for the alpha last asked for.
#[derive(Default)]
pub(super) struct Cache(Mutex<Worked>);

#[derive(Default)]
struct Worked {
    alpha: Option<Alpha>,
    without_model: Option<Interval>,
    strata: BTreeMap<Peers, Option<Strata>>,
}

impl Cache {
    /// The lock must not be held over parallel work, whose other tasks may want it.
    fn at(&self, alpha: Alpha) -> MutexGuard<'_, Worked> {
        let mut worked = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if worked.alpha != Some(alpha) {
            *worked = Worked { alpha: Some(alpha), ..Worked::default() };
        }
        worked
    }
}

impl Calibrated {
    /// The interval for a pair that the model knows nothing about: the calibrated central range of the
    /// training weights. It is an error if the model cannot serve this alpha.
    pub fn interval_without_model(&self, alpha: Alpha) -> Result<Interval, Error> {
        if let Some(known) = self.cache.at(alpha).without_model {
            return Ok(known);
        }
        Error::unless_enough(self.fold.edges.len(), alpha.scores_needed(), alpha)?;
        if self.fixed && alpha != self.alpha {
            return Err(Error::FixedAlpha(self.alpha.get()));
        }
        let ladder = self.range.central_ladder(alpha);
        let grid = self.range.grid();
        let mut rows = self.rows_drawn_at_random();
        if rows.len() < alpha.scores_needed() {
            rows = (0..self.fold.edges.len()).collect();
        }
        let scores: Vec<_> =
            rows.iter().map(|&row| grid.score(&ladder, self.fold.weights[row])).collect();
        // Never narrower than the training weights' own range for this level.
        let interval = checked(grid.interval(&ladder, quantile(&scores, alpha).max(1.0)))?;
        self.cache.at(alpha).without_model = Some(interval);
        Ok(interval)
    }

    /// The thresholds that some peers give, unless they are too few for a view at this alpha.
    pub(super) fn strata(&self, peers: Peers, alpha: Alpha) -> Result<Option<Strata>, Error> {
        if self.fixed {
            return Ok(Some(Strata::uniform(1.0)));
        }
        if let Some(&known) = self.cache.at(alpha).strata.get(&peers) {
            return Ok(known);
        }
        let found: BTreeMap<_, _> = match peers {
            Peers::Random(view) => [(peers, self.strata_in(view, alpha)?)].into(),
            Peers::Blanks { view, .. } => {
                let groups = (0..).map(|group| Peers::Blanks { view, group });
                groups.zip(self.strata_of_blanks(view, alpha)?.map(Some)).collect()
            }
        };
        self.cache.at(alpha).strata.extend(&found);
        Ok(found[&peers])
    }

    fn rows_drawn_at_random(&self) -> Vec<usize> {
        match self.random_rows.is_empty() {
            true => (0..self.fold.edges.len()).collect(),
            false => self.random_rows.iter().map(|&row| row as usize).collect(),
        }
    }

    /// How much a row of the fold counts for the blanks.
    fn importance(&self, row: usize) -> f64 {
        self.importance.as_ref().map_or(1.0, |all| all[row])
    }

    fn rows_like_blanks(&self) -> Vec<usize> {
        (0..self.fold.edges.len()).filter(|&row| self.importance(row) > 0.0).collect()
    }

    /// The random rows that can stand in for a question in a view, or enough of them.
    fn rows_in(&self, view: View) -> Vec<usize> {
        let mut rows = self.rows_drawn_at_random();
        rows.retain(|&row| view.suits(self.graph.ends_of(self.fold.edges[row])));
        let most = ENOUGH_IN_VIEW.max(self.alpha.scores_needed().saturating_mul(2));
        rows.iter().copied().step_by((rows.len() / most).max(1)).collect()
    }

    /// Applies `read` to the forecast, the weight and the importance of each of some peers.
    pub(super) fn read_peers<T: Send>(
        &self,
        peers: Peers,
        read: impl Fn(&Forecast, f64, f64) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let Peers::Blanks { view, group } = peers else {
            let view = peers.view();
            return self.read_fold(&self.rows_in(view), view, |row, forecast| {
                read(forecast, self.fold.weights[row], 1.0)
            });
        };
        let all = self.rows_like_blanks();
        let own: Vec<_> = all
            .iter()
            .copied()
            .filter(|&row| self.group_of(self.fold.edges[row], view) == group)
            .collect();
        let rows = if own.len() >= LEAST_GROUP { own } else { all };
        self.read_fold(&rows, view, |row, forecast| {
            read(forecast, self.fold.weights[row], self.importance(row))
        })
    }

    fn strata_of_blanks(&self, view: View, alpha: Alpha) -> Result<[Strata; GROUPS], Error> {
        let rows = self.rows_like_blanks();
        let mut groups: [Vec<_>; GROUPS] = Default::default();
        for (&row, case) in rows.iter().zip(self.cases(&rows, view)?) {
            let group = self.group_of(self.fold.edges[row], view);
            groups[group].push(Scored { importance: self.importance(row), ..case });
        }
        let lowered = cautious(alpha, self.dependence, &groups.concat());
        let strata = calibrate_groups(&groups, self.alpha, lowered);
        match (strata.iter().all(Strata::is_bounded), self.is_adapted()) {
            (true, _) => Ok(strata),
            (false, true) => {
                Err(Error::TooFewAlike { alpha: alpha.get(), needed: alpha.scores_needed() })
            }
            (false, false) => Err(Error::Diverged),
        }
    }

    /// How much the stand-ins for a view miss together. In a graph over time, all rows of a period do, and so do
    /// the many rows of each node that stands in for a new one.
    fn dependence_in(&self, view: View) -> f64 {
        let by_period = if self.is_forecast { self.dependence } else { 0.0 };
        let shares_nodes = view.has_new_end() && self.graph.timeline().is_some();
        let by_node =
            if shares_nodes { (self.graph.node_count() as f64 + 1.0).recip() } else { 0.0 };
        by_period + by_node
    }

    /// A pair may lack what a view hides because it is new, or as some edges do by themselves. Nothing
    /// tells which, so the threshold must serve for all edges and for those.
    fn strata_in(&self, view: View, alpha: Alpha) -> Result<Option<Strata>, Error> {
        let edge = |row: usize| self.fold.edges[row];
        let rows = self.rows_in(view);
        let cases = self.cases(&rows, view)?;
        let alpha = cautious(alpha, self.dependence_in(view), &cases);
        let mut strata = Strata::new(&cases, alpha);

        let is_natural =
            |&(&row, _): &(&usize, Scored)| view.is_natural_for(&self.graph, edge(row));
        let natural: Vec<_> =
            rows.iter().zip(cases).filter(is_natural).map(|(_, case)| case).collect();
        if natural.len() >= LEAST_NATURAL && 2 * natural.len() < rows.len() {
            let largest = natural.iter().map(|case| case.score).fold(f64::NEG_INFINITY, f64::max);
            strata = strata.at_least(conformal_quantile(&natural, alpha).min(largest));
        }
        Ok(Some(strata).filter(Strata::is_bounded))
    }

    /// The scores of some rows of the fold, seen in a view.
    fn cases(&self, rows: &[usize], view: View) -> Result<Vec<Scored>, Error> {
        let grid = self.forecaster.grid();
        self.read_fold(rows, view, |row, Forecast { ladder, .. }| Scored {
            score: grid.score(ladder, self.fold.weights[row]),
            size: self.forecaster.size(ladder),
            importance: 1.0,
        })
    }

    /// Applies `read` to each of some rows of the fold, and its forecast in a view.
    fn read_fold<T: Send>(
        &self,
        rows: &[usize],
        view: View,
        read: impl Fn(usize, &Forecast) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let mut questions = Questions::default();
        rows.iter()
            .for_each(|&row| view.ask_about(&self.graph, self.fold.edges[row], &mut questions));
        let questions = questions.to_vec();
        let takes_turns = view.has_new_end() && self.graph.kind() == Kind::Undirected;
        let question = |at: usize| {
            let mut question = questions[at];
            // Either end of an undirected edge may be the new one.
            if takes_turns && at % 2 == 1 {
                question.ends.reverse();
            }
            question
        };
        self.read_forecasts("calibrating", view, rows.len(), question, |at, forecast| {
            read(rows[at], forecast)
        })
    }
}

/// The alpha at which cases that miss together cover as independent ones would at `alpha`.
fn cautious(alpha: Alpha, dependence: f64, cases: &[Scored]) -> Alpha {
    let miss = alpha.get();
    let lowered = miss - (1.0 - miss) * dependence;
    // The cases must still be enough for it.
    let least = (LEAST_ALPHA_SHARE * miss).max(1.0 / effective_count(cases)).min(miss);
    Alpha::new(lowered.max(least)).unwrap_or(alpha)
}
