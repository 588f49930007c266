//! The forecaster's baseline: a pair's last weight, carried forward.

use std::sync::Arc;

use edgecp_conformal::{Alpha, Grid, Ladder};
use edgecp_graph::{Graph, Question};

use crate::{Blackout, Coverage, Error, Forecaster, Method, Origin, Progress, Range, Tuning, View};

/// For forecasts: the pair's last known weight, or else the median of all, with a margin for each horizon.
pub const LAST_VALUE: Method = Method {
    name: "last-value",
    origin: Origin::Ours,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::None,
    train: |training, _| {
        let timeline = training.graph.timeline().filter(|_| training.is_forecast);
        let horizons = Blackout::horizons(timeline.ok_or(Error::Inconsistent("times"))?).into();
        let range = Range::new(training.weights())?.into();
        Ok(Box::new(LastValue {
            graph: training.graph.clone(),
            weights: Arc::new([]),
            range,
            horizons,
            view: View::default(),
        }))
    },
};

#[derive(Clone)]
struct LastValue {
    graph: Arc<Graph>,
    weights: Arc<[f64]>,
    range: Arc<Range>,
    horizons: Arc<[f32]>,
    view: View,
}

impl LastValue {
    fn last(&self, question: &Question) -> Option<f64> {
        let is_hidden = self.view.has_new_end() || self.view.blackout.pair[0] == Blackout::ALL;
        let timeline = self.graph.timeline().filter(|_| !is_hidden)?;
        let position = |time: f64| timeline.clock().position(time);
        let ahead = question.edge.map_or(0.0, |_| self.view.blackout.periods_ahead(&self.horizons));
        let own = timeline.of_edge(self.graph.edge(question.ends)?);
        let is_seen = |&time: &f64| position(time) <= position(question.time) - f64::from(ahead);
        let seen = timeline.times()[own.clone()].partition_point(is_seen);
        self.weights.get(own)?[..seen].iter().copied().rfind(|weight| !weight.is_nan())
    }
}

impl Forecaster for LastValue {
    fn forecast(&self, questions: &[Question], _: Alpha) -> Result<Vec<Ladder>, Error> {
        let [least, most] = self.range.central(0.0);
        let arm = if most > least { most - least } else { 1.0 };
        let ladder = |question| {
            Ladder::around(self.last(question).unwrap_or(self.range.quantile(0.5)), arm, arm)
        };
        Ok(questions.iter().map(ladder).collect())
    }

    fn grid(&self) -> Grid {
        self.range.grid()
    }

    fn has_views(&self) -> bool {
        true
    }

    fn in_view(&self, view: View, _: &Progress) -> Result<Box<dyn Forecaster + '_>, Error> {
        Ok(Box::new(Self { view, ..self.clone() }))
    }

    fn observe(&mut self, weights: &[f64], _: &Progress) -> Result<(), Error> {
        self.weights = weights.into();
        Ok(())
    }
}
