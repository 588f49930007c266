//! The views of the weights that a method is handed.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use edgecp_conformal::Alpha;
use edgecp_graph::{Graph, Split, WeightedGraph, generator};
use rand::seq::SliceRandom;

use crate::{Error, Inform, Progress, Shift};

/// Edges and their weights.
#[derive(Debug, Clone, Default)]
pub struct Fold {
    /// The edges.
    pub edges: Vec<u32>,
    /// The weight of each.
    pub weights: Vec<f64>,
}

impl Fold {
    /// The given edges with their weights, all of which must be known.
    pub fn new(data: &WeightedGraph, edges: &[u32]) -> Result<Self, Error> {
        let weight = |&edge: &u32| {
            let known = data.weights().get(edge as usize).filter(|weight| !weight.is_nan());
            known.copied().ok_or(Error::NoWeight(edge))
        };
        let weights = edges.iter().map(weight).collect::<Result<_, _>>()?;
        Ok(Self { edges: edges.to_vec(), weights })
    }

    /// Each edge with its weight.
    pub fn iter(&self) -> impl Iterator<Item = (u32, f64)> + Clone {
        self.edges.iter().copied().zip(self.weights.iter().copied())
    }

    /// Two random halves. The second has the odd edge.
    pub fn halves(&self, seed: u64) -> [Self; 2] {
        let mut rows: Vec<_> = self.iter().collect();
        rows.shuffle(&mut generator(seed, "halves"));
        let (first, second) = rows.split_at_mut(self.edges.len() / 2);
        [first, second].map(|half| {
            half.sort_unstable_by_key(|&(edge, _)| edge);
            let (edges, weights) = half.iter().copied().unzip();
            Self { edges, weights }
        })
    }
}

/// What every method is told.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The share of intervals that may miss.
    pub alpha: Alpha,
    /// Fixes every result, whatever the number of threads.
    pub seed: u64,
    /// Hears how far the work has come.
    pub progress: Progress,
}

/// All that training may see: the graph, and the weights of the training edges alone.
///
/// It is only ever lent out by [`Folds::training`], so its fields can be read but not replaced.
#[derive(Debug)]
pub struct Training {
    /// Every node and edge, without weights.
    pub graph: Arc<Graph>,
    /// The edges to fit to.
    pub fit: Fold,
    /// The edges on which to stop early and make every other choice.
    pub validation: Fold,
    /// The alpha, the seed and the listener.
    pub settings: Settings,
    /// Present where the questions are not a random sample.
    pub shift: Option<Shift>,
    /// Whether the questions are forecasts, which are later than every known weight.
    pub is_forecast: bool,
    /// What tells the paper's networks about each node. Without it they get the paper's own inputs.
    pub inform: Option<Inform>,
    /// Whether the questions were drawn together with the folds, as a split's test edges are, and
    /// so are known to be like the calibration edges.
    pub(crate) questions_are_drawn: bool,
    /// For each edge, whether the user has no weight for it.
    pub(crate) is_blank: Vec<bool>,
    shared: Mutex<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    /// Each model, and how long it took to train.
    models: Vec<(Arc<dyn Any + Send + Sync>, Duration)>,
    saved: Duration,
}

impl Training {
    /// Each fit or validation edge with its weight.
    pub fn known(&self) -> impl Iterator<Item = (u32, f64)> + Clone {
        self.fit.iter().chain(self.validation.iter())
    }

    /// The weights of the fit and validation edges.
    pub fn weights(&self) -> Vec<f64> {
        [&self.fit.weights[..], &self.validation.weights].concat()
    }

    /// Whether some edges of the graph are questions. If none is, all that will be asked is pairs that it lacks.
    pub fn has_questions(&self) -> bool {
        self.questions_are_drawn || self.is_blank.contains(&true)
    }

    /// The model of type `T`, which `train` makes for the first method that asks for it.
    pub fn shared<T: Any + Send + Sync>(
        &self,
        train: impl FnOnce(&Self) -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        let find = |(model, took): &(Arc<_>, Duration)| {
            Some((Arc::<dyn Any + Send + Sync>::downcast(Arc::clone(model)).ok()?, *took))
        };
        let found = self.lock().models.iter().find_map(find);
        if let Some((model, took)) = found {
            self.lock().saved += took;
            return Ok(model);
        }
        let start = Instant::now();
        let model = Arc::new(train(self)?);
        self.lock().models.push((model.clone(), start.elapsed()));
        Ok(model)
    }

    /// How much training [`shared`](Self::shared) has spared so far.
    pub fn time_saved(&self) -> Duration {
        self.lock().saved
    }

    /// Refuses a fold that repeats an edge, or shares one with training.
    pub(crate) fn refuse_overlap(&self, fold: &Fold) -> Result<(), Error> {
        refuse_repeats(&self.graph, [&self.fit.edges, &self.validation.edges, &fold.edges])
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The training view and the calibration fold. No edge is in both, and no test weight in either.
///
/// Only [`Folds::new`] makes them, and neither can be changed afterwards:
///
/// ```compile_fail,E0594
/// fn leak(folds: &mut edgecp_method::Folds) {
///     folds.training().fit = folds.calibration().clone();
/// }
/// ```
#[derive(Debug)]
pub struct Folds {
    training: Training,
    calibration: Fold,
    /// For forecasts, every known weight.
    history: Option<WeightedGraph>,
}

impl Folds {
    /// Cuts the folds of a split from a graph. No edge may be in two of them.
    pub fn new(data: &WeightedGraph, split: &Split, settings: Settings) -> Result<Self, Error> {
        if split.fit.is_empty() || split.validation.is_empty() {
            return Err(Error::NothingToTrainOn);
        }
        refuse_repeats(
            data.graph(),
            [&split.fit, &split.validation, &split.calibration, &split.test],
        )?;
        let training = Training {
            graph: data.graph().clone(),
            fit: Fold::new(data, &split.fit)?,
            validation: Fold::new(data, &split.validation)?,
            settings,
            shift: None,
            is_forecast: false,
            inform: None,
            questions_are_drawn: !split.test.is_empty(),
            is_blank: data.weights().iter().map(|weight| weight.is_nan()).collect(),
            shared: Mutex::default(),
        };
        Ok(Self { training, calibration: Fold::new(data, &split.calibration)?, history: None })
    }

    /// The same folds, for questions that differ from a random sample by `shift`, if there is one.
    pub fn with_shift(mut self, shift: Option<Shift>) -> Self {
        self.training.shift = shift;
        // A model that was trained before knew nothing of this shift.
        self.training.shared = Mutex::default();
        self
    }

    /// The same folds, on which the paper's networks have informed node inputs.
    pub fn informed_by(mut self, inform: Inform) -> Self {
        self.training.inform = Some(inform);
        self.training.shared = Mutex::default();
        self
    }

    /// Like [`new`](Self::new), for forecasts about a graph over time. Once it is trained, a model
    /// [is shown](crate::Forecaster::observe) every known weight.
    pub fn for_forecasts(
        data: &WeightedGraph,
        split: &Split,
        settings: Settings,
    ) -> Result<Self, Error> {
        Error::unless(data.graph().timeline().is_some(), "times")?;
        let mut folds = Self::new(data, split, settings)?;
        folds.training.is_forecast = true;
        folds.history = Some(data.hiding(&split.test));
        Ok(folds)
    }

    /// For forecasts, each observation's weight or NaN.
    pub(crate) fn history(&self) -> Option<&[f64]> {
        self.history.as_ref().map(WeightedGraph::weights)
    }

    /// What training may see.
    pub fn training(&self) -> &Training {
        &self.training
    }

    /// What calibration may see.
    pub fn calibration(&self) -> &Fold {
        &self.calibration
    }
}

/// Checks that each edge of the folds is in the graph, and in only one place.
fn refuse_repeats<const N: usize>(graph: &Graph, folds: [&[u32]; N]) -> Result<(), Error> {
    let mut seen = vec![false; graph.observation_count()];
    for &edge in folds.into_iter().flatten() {
        let seen = seen.get_mut(edge as usize).ok_or(Error::NoEdge(edge))?;
        if *seen {
            return Err(Error::InTwoFolds(edge));
        }
        *seen = true;
    }
    Ok(())
}
