//! The one step from a model's ladders to intervals.
//!
//! Each question is judged (`judge`): which calibration edges stand to the model as it does, and what
//! that promises. Those edges' scores give its threshold (`thresholds`), and calibrate its quantiles and chances
//! (`decide`). `reply` puts these together.

mod decide;
mod drift;
mod judge;
mod reply;
mod thresholds;

use std::sync::Arc;

pub use decide::{Asks, Decision, Threshold};
use edgecp_conformal::Alpha;
use edgecp_graph::Graph;
pub use reply::Reply;

use self::judge::Peers;
use self::thresholds::Cache;
use crate::support::Support;
use crate::{Arrays, Coverage, Error, Fold, Forecaster, Progress, Range, Recipe, Training, View};

/// A model that gives intervals. It keeps its calibration fold, and so serves any alpha.
/// Its clones share all but their progress.
#[derive(Clone)]
pub struct Calibrated {
    graph: Arc<Graph>,
    forecaster: Arc<dyn Forecaster>,
    fold: Arc<Fold>,
    /// How much each edge of the fold counts for the blanks, unless those are a random sample.
    importance: Option<Arc<[f64]>>,
    /// See [`Shift::dependence`](crate::Shift::dependence).
    dependence: f64,
    /// The positions in the fold of the edges that were drawn at random, if only some were.
    random_rows: Arc<[u32]>,
    /// Whether the blanks lie in one part of the rows, along which the errors drift.
    drifts: bool,
    /// Whether the questions are forecasts, and if so how many of the fold's rows have each novelty.
    is_forecast: bool,
    novelty_counts: [usize; 3],
    support: Arc<Support>,
    /// The training weights, and all known weights.
    range: Arc<Range>,
    known_range: Arc<Range>,
    /// The alpha of training. Every ladder is made for it, so that intervals are nested.
    alpha: Alpha,
    /// Whether the ladders stand as they are, at score 1 and for that alpha only.
    fixed: bool,
    cache: Arc<Cache>,
    progress: Progress,
}

impl Calibrated {
    /// Calibrates a forecaster on a fold. For a guarantee, it must not have seen that fold, so one
    /// that holds a training edge is refused.
    pub fn new(
        forecaster: Box<dyn Forecaster>,
        coverage: Coverage,
        training: &Training,
        fold: Fold,
    ) -> Result<Self, Error> {
        training.settings.progress.check()?;
        training.refuse_overlap(&fold)?;
        let shift = training.shift.as_ref();
        let importance = shift.map(|shift| {
            let of = |&edge: &u32| shift.importance.get(edge as usize).map_or(1.0, |&w| w.into());
            fold.edges.iter().map(of).collect()
        });
        let is_random = |edge| shift.is_some_and(|s| s.random_edges.binary_search(edge).is_ok());
        let random_rows = (0..).zip(&fold.edges).filter(|(_, edge)| is_random(edge));
        let mut model = Self {
            graph: training.graph.clone(),
            forecaster: forecaster.into(),
            importance,
            random_rows: random_rows.map(|(row, _)| row).collect(),
            dependence: shift.map_or(0.0, |shift| shift.dependence),
            drifts: false,
            is_forecast: training.is_forecast,
            novelty_counts: [0; 3],
            support: Support::new(training, &fold).into(),
            range: Range::new(training.weights())?.into(),
            known_range: Range::new([training.weights(), fold.weights.clone()].concat())?.into(),
            fold: fold.into(),
            alpha: training.settings.alpha,
            fixed: coverage != Coverage::Guaranteed,
            cache: Arc::default(),
            progress: training.settings.progress.clone(),
        }
        .with_novelty_counts();
        model.interval_without_model(model.alpha)?;
        model.strata(Peers::Blanks { view: View::default(), group: 0 }, model.alpha)?;
        if let Some(shift) = shift {
            model.drifts = model.errors_drift(&shift.row_order)?;
        }
        Ok(model)
    }

    /// The model as arrays, with the recipe that restores them, unless it cannot be stored. It first
    /// trains whatever a question may need, so that a stored model answers at once.
    pub fn store(&self) -> Result<Option<(Recipe, Arrays)>, Error> {
        for view in View::one_of_each_kind(&self.graph, self.is_forecast)
            .filter(|_| self.forecaster.has_views())
        {
            self.forecaster.in_view(view, &self.progress)?;
        }
        let mut arrays = Arrays::default();
        let Some(recipe) = self.forecaster.store(&mut arrays) else {
            return Ok(None);
        };
        arrays.put("calibration.edges", self.fold.edges.clone());
        arrays.put("calibration.weights", self.fold.weights.clone());
        if let Some(importance) = &self.importance {
            arrays.put("calibration.importance", importance.to_vec());
        }
        arrays.put("calibration.random_rows", self.random_rows.to_vec());
        arrays.put("calibration.dependence", [self.dependence]);
        arrays.put("calibration.drifts", [self.drifts]);
        if self.is_forecast {
            arrays.put("calibration.is_forecast", [true]);
        }
        self.support.put(&mut arrays);
        self.range.put(&mut arrays, "calibration.range");
        self.known_range.put(&mut arrays, "calibration.known_range");
        arrays.put("calibration.alpha", [self.alpha.get()]);
        arrays.put("calibration.fixed", [self.fixed]);
        Ok(Some((recipe, arrays)))
    }

    /// Restores a model, after checking that its arrays fit each other and the graph.
    pub fn restore(graph: Arc<Graph>, recipe: Recipe, mut arrays: Arrays) -> Result<Self, Error> {
        let forecaster = (recipe.restore)(&graph, &mut arrays)?;
        let are_below = |list: &[u32], count: usize| list.iter().all(|&at| (at as usize) < count);
        let edges: Vec<u32> = arrays.take("calibration.edges")?;
        let random_rows: Vec<u32> = arrays.take("calibration.random_rows")?;
        let are_within =
            are_below(&edges, graph.observation_count()) && are_below(&random_rows, edges.len());
        Error::unless(are_within, "calibration edges")?;
        let weights = arrays.take_exactly("calibration.weights", edges.len())?;
        let importance = arrays
            .has("calibration.importance")
            .then(|| arrays.take_exactly("calibration.importance", edges.len()));
        let [dependence] = arrays.take_fixed("calibration.dependence")?;
        let [drifts] = arrays.take_fixed("calibration.drifts")?;
        let [alpha] = arrays.take_fixed("calibration.alpha")?;
        let [fixed] = arrays.take_fixed("calibration.fixed")?;
        Ok(Self {
            forecaster: forecaster.into(),
            fold: Fold { edges, weights }.into(),
            importance: importance.transpose()?.map(Arc::from),
            random_rows: random_rows.into(),
            dependence,
            drifts,
            is_forecast: arrays.has("calibration.is_forecast"),
            novelty_counts: [0; 3],
            support: Support::take(&mut arrays, &graph)?.into(),
            range: Range::take(&mut arrays, "calibration.range")?.into(),
            known_range: Range::take(&mut arrays, "calibration.known_range")?.into(),
            alpha: Alpha::new(alpha).map_err(|_| Error::BadArray("calibration.alpha".into()))?,
            fixed,
            cache: Arc::default(),
            progress: Progress::default(),
            graph,
        }
        .with_novelty_counts())
    }

    /// The same model, reporting its work to `progress`.
    pub fn with_progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// The graph that the model was trained on.
    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// The trained model.
    pub fn forecaster(&self) -> &dyn Forecaster {
        self.forecaster.as_ref()
    }

    /// How many weights calibrate the model.
    pub fn calibration_size(&self) -> usize {
        self.fold.edges.len()
    }

    /// Whether it is calibrated for blanks that are not a random sample.
    pub fn is_adapted(&self) -> bool {
        self.importance.is_some()
    }

    /// The alpha that the model was trained for.
    pub fn alpha(&self) -> Alpha {
        self.alpha
    }
}
