//! The trained method.

use std::mem::discriminant;
use std::sync::{Arc, OnceLock};

use edgecp_conformal::{Alpha, Grid, Ladder};
use edgecp_graph::{Graph, Question, generator};
use edgecp_method::{
    Arrays, Coverage, End, Error, Forecast, Forecaster, Method, Origin, Progress, Range, Recipe,
    Settings, Training, Tuning, View, node_part,
};
use rand::RngExt;

use crate::describe::{BLEND, Describer, Rows};
use crate::description::Describe;
use crate::effort::Effort;
use crate::ensemble::Ensemble;
use crate::lesson::Lesson;
use crate::time::TimeDescriber;
use crate::transform::Transform;
use crate::window::{Windows, nominal_width, penalty_share};

/// The lessons of the networks for views, and the names under which those are stored.
const VIEW_LESSONS: [(Lesson, &str); 3] =
    [(Lesson::NewEnds, "new_ends"), (Lesson::NewPairs, "new_pairs"), (Lesson::Lacking, "lacking")];

/// The further ahead a forecast lies, the less sure its coverage is. Its windows then lean to equal tails
/// as those of unlike blanks do, by this much for each class of horizon, and at most by the second.
const UNLIKENESS_PER_HORIZON: f64 = 0.1;
const MOST_FORECAST_UNLIKENESS: f64 = 0.3;

/// Shortest intervals from the known weights around each edge.
pub const CONTEXT: Method = Method {
    name: "context",
    origin: Origin::Ours,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::None,
    train: |training, _| Ok(Box::new(Context::train(training, Effort::usual(&training.graph))?)),
};

/// [`CONTEXT`] without its savings on large graphs, to measure what they cost.
pub const UNABRIDGED: Method = Method {
    name: "context-unabridged",
    train: |training, _| Ok(Box::new(Context::train(training, Effort::UNLIMITED)?)),
    ..CONTEXT
};

/// The user's own predictions as they are, inside the intervals that [`CONTEXT`] would give with their help.
pub const GIVEN: Method = Method {
    name: "given",
    train: |training, _| {
        let given = Some(training.graph.prediction_column().ok_or(Error::NoPredictions)?);
        Ok(Box::new(Context { given, ..Context::train(training, Effort::usual(&training.graph))? }))
    },
    ..CONTEXT
};

/// The trained model of [`CONTEXT`].
#[derive(Debug)]
pub struct Context {
    describer: Box<dyn Describe>,
    range: Range,
    ensemble: Ensemble,
    /// How unlike a random sample the blanks are, from 0 to 1.
    unlikeness: f64,
    /// For the [`VIEW_LESSONS`], once a question has needed them, and the seed to train them with.
    view_ensembles: [OnceLock<Ensemble>; VIEW_LESSONS.len()],
    view_seed: u32,
    /// The position of the edge attribute that is answered as the prediction.
    given: Option<usize>,
}

/// The range of some weights, and the scale on which to model them.
pub(crate) fn scale_for(weights: Vec<f64>, is_forecast: bool) -> Result<(Range, Transform), Error> {
    let range = Range::new(weights.clone())?;
    let transform = Transform::new(&weights, &range);
    let transform = if is_forecast { transform.opened(&range) } else { transform };
    Ok((range, transform))
}

/// The scaled weight of each of the `known` observations, and NaN for every other.
pub(crate) fn scaled_weights(
    graph: &Graph,
    known: impl Iterator<Item = (u32, f64)>,
    transform: &Transform,
) -> Result<Vec<f32>, Error> {
    let mut scaled_weights = vec![f32::NAN; graph.observation_count()];
    for (edge, weight) in known {
        let scaled = Some(transform.scaled(weight)).filter(|scaled| scaled.is_finite());
        *scaled_weights.get_mut(edge as usize).ok_or(Error::NoEdge(edge))? =
            scaled.ok_or(Error::Diverged)?;
    }
    Ok(scaled_weights)
}

/// What describes a graph's questions from its `known` observations and their weights.
pub(crate) fn describer_of(
    graph: &Arc<Graph>,
    known: impl Iterator<Item = (u32, f64)>,
    transform: Transform,
    is_forecast: bool,
    effort: Effort,
    settings: &Settings,
) -> Result<Box<dyn Describe>, Error> {
    let scaled_weights = scaled_weights(graph, known, &transform)?;
    let graph = graph.clone();
    Ok(match graph.timeline() {
        Some(_) => Box::new(TimeDescriber::fit(
            graph,
            transform,
            scaled_weights,
            is_forecast,
            &settings.progress,
        )?),
        None => Box::new(Describer::fit(graph, transform, scaled_weights, effort, settings)?),
    })
}

impl Context {
    /// How it is restored. Any change to the features, the head or the windows raises the number.
    pub const RECIPE: Recipe = Recipe {
        name: "context",
        number: 2,
        restore: |graph, arrays| Ok(Box::new(Self::take(arrays, graph)?)),
    };

    fn train(training: &Training, effort: Effort) -> Result<Self, Error> {
        training.settings.progress.report("describing edges", 0, 1);
        let (range, transform) = scale_for(training.weights(), training.is_forecast)?;
        training.settings.progress.check()?;
        let known = training.known();
        let describer = describer_of(
            &training.graph,
            known,
            transform,
            training.is_forecast,
            effort,
            &training.settings,
        )?;
        let pattern = training.shift.as_ref().and_then(|shift| shift.pattern.as_deref());
        Ok(Self {
            ensemble: Ensemble::train(
                &*describer,
                Lesson::Blanks(pattern),
                effort,
                &training.settings,
            )?,
            describer,
            range,
            unlikeness: pattern.map_or(0.0, |pattern| pattern.unlikeness()),
            view_ensembles: Default::default(),
            view_seed: generator(training.settings.seed, "views").random(),
            given: None,
        })
    }

    fn take(arrays: &mut Arrays, graph: &Arc<Graph>) -> Result<Self, Error> {
        let describer: Box<dyn Describe> = match graph.timeline() {
            Some(_) => Box::new(TimeDescriber::take(arrays, graph.clone())?),
            None => Box::new(Describer::take(arrays, graph.clone())?),
        };
        let mut view_ensembles: [OnceLock<_>; VIEW_LESSONS.len()] = Default::default();
        for (ensemble, (lesson, name)) in view_ensembles.iter_mut().zip(VIEW_LESSONS) {
            if arrays.has(name) {
                *ensemble = Ensemble::take(arrays, name, describer.feature_count(lesson))?.into();
            }
        }
        let [unlikeness] = arrays.take_fixed("unlikeness")?;
        let [view_seed] = arrays.take_fixed("view_seed")?;
        let ensemble =
            Ensemble::take(arrays, "blanks", describer.feature_count(Lesson::Blanks(None)))?;
        let range = Range::take(arrays, "range")?;
        let [keeps_given] = arrays.take_fixed("keeps_given")?;
        let given = graph.prediction_column().filter(|_| keeps_given);
        Ok(Self { describer, range, ensemble, unlikeness, view_ensembles, view_seed, given })
    }

    fn plain(&self) -> InView<'_> {
        InView { context: self, ensemble: &self.ensemble, view: View::default() }
    }
}

impl Forecaster for Context {
    fn forecast(&self, questions: &[Question], alpha: Alpha) -> Result<Vec<Ladder>, Error> {
        self.plain().forecast(questions, alpha)
    }

    fn forecast_fully(&self, questions: &[Question], alpha: Alpha) -> Result<Vec<Forecast>, Error> {
        self.plain().forecast_fully(questions, alpha)
    }

    fn shuffled_predictions(
        &self,
        questions: &[Question],
    ) -> Result<Vec<(String, Vec<f64>)>, Error> {
        if self.given.is_some() { Ok(Vec::new()) } else { self.plain().shuffle_each(questions) }
    }

    fn size(&self, ladder: &Ladder) -> f64 {
        nominal_width(ladder)
    }

    fn has_views(&self) -> bool {
        true
    }

    fn in_view(&self, view: View, progress: &Progress) -> Result<Box<dyn Forecaster + '_>, Error> {
        if !view.is_lacking() {
            return Ok(Box::new(InView { view, ..self.plain() }));
        }
        let lesson = Lesson::for_view(view);
        let kind =
            VIEW_LESSONS.iter().position(|(own, _)| discriminant(own) == discriminant(&lesson));
        let cell = &self.view_ensembles[kind.ok_or(Error::Inconsistent("views"))?];
        // Two threads may train the same networks. Waiting for the other could stall the thread pool.
        let ensemble = match cell.get() {
            Some(ensemble) => ensemble,
            None => {
                let settings = Settings {
                    seed: self.view_seed.into(),
                    progress: progress.clone(),
                    ..Settings::default()
                };
                let effort = Effort::usual(self.describer.graph());
                let trained = Ensemble::train(&*self.describer, lesson, effort, &settings)?;
                cell.get_or_init(|| trained)
            }
        };
        Ok(Box::new(InView { context: self, ensemble, view }))
    }

    fn observe(&mut self, weights: &[f64], progress: &Progress) -> Result<(), Error> {
        self.describer.observe(weights, progress)
    }

    fn uses_edge_attributes(&self) -> bool {
        true
    }

    fn grid(&self) -> Grid {
        // A grid would round the user's predictions.
        if self.given.is_some() { Grid::default() } else { self.range.grid() }
    }

    fn store(&self, arrays: &mut Arrays) -> Option<Recipe> {
        self.describer.put(arrays);
        self.range.put(arrays, "range");
        self.ensemble.put(arrays, "blanks");
        for (ensemble, (_, name)) in self.view_ensembles.iter().zip(VIEW_LESSONS) {
            ensemble.get().into_iter().for_each(|ensemble| ensemble.put(arrays, name));
        }
        arrays.put("unlikeness", [self.unlikeness]);
        arrays.put("keeps_given", [self.given.is_some()]);
        arrays.put("view_seed", [self.view_seed]);
        Some(Self::RECIPE)
    }
}

/// The model for the questions in one view.
pub(crate) struct InView<'a> {
    context: &'a Context,
    ensemble: &'a Ensemble,
    view: View,
}

impl Forecaster for InView<'_> {
    fn forecast(&self, questions: &[Question], alpha: Alpha) -> Result<Vec<Ladder>, Error> {
        Ok(self
            .forecast_fully(questions, alpha)?
            .into_iter()
            .map(|forecast| forecast.ladder)
            .collect())
    }

    fn forecast_fully(&self, questions: &[Question], _: Alpha) -> Result<Vec<Forecast>, Error> {
        Ok(self.forecasts(questions, self.describe(questions)?))
    }
}

impl InView<'_> {
    pub fn describer(&self) -> &dyn Describe {
        &*self.context.describer
    }

    pub fn describe(&self, questions: &[Question]) -> Result<Rows, Error> {
        self.describer().describe_all(questions, self.view)
    }

    /// The forecasts for some questions, from their descriptions.
    pub fn forecasts(&self, questions: &[Question], mut rows: Rows) -> Vec<Forecast> {
        let Context { describer, range, unlikeness, given, .. } = self.context;
        // An observation stands in for a new pair only before the network that never met it, or its new end.
        let new_end = usize::from(self.view.ends[0] == End::Linked);
        let lesson = Lesson::for_view(self.view);
        let only = |question: &Question| match lesson {
            Lesson::NewEnds => question.edge.map(|_| node_part(question.ends[new_end])),
            _ => lesson.parts(describer.graph(), question.edge?).map(|[part, _]| part),
        };
        let only: Vec<_> = questions.iter().map(only).collect();
        let unlikeness = match self.view {
            view if view == View::default() => *unlikeness,
            view => (UNLIKENESS_PER_HORIZON * f64::from(view.blackout.horizon))
                .min(MOST_FORECAST_UNLIKENESS),
        };
        let windows = Windows::new(
            describer.transform(),
            range,
            self.context.grid(),
            penalty_share(unlikeness),
        );
        let quantiles = self.ensemble.quantiles(&mut rows, &only);
        let forecast = |(row, quantiles): (usize, _)| {
            let quantiles = describer.hedged(&questions[row], quantiles, rows.anchors[row][BLEND]);
            let given = given
                .map(|column| questions[row].attributes[column])
                .filter(|given| !given.is_nan());
            windows.forecast(quantiles, rows.beyond[row], given)
        };
        quantiles.into_iter().enumerate().map(forecast).collect()
    }
}
