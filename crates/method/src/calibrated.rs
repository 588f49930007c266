//! The one step from a model's ladders to intervals.

use std::sync::{Arc, Mutex, PoisonError};

use edgecp_conformal::{Alpha, Interval, Ladder, Scored, Strata, calibrate_groups, quantile};
use edgecp_graph::{Graph, Question, Questions};
use rayon::prelude::*;

use crate::familiar::Familiar;
use crate::{Arrays, Coverage, Error, Fold, Forecaster, Progress, Range, Recipe, Training};

/// Questions for one task of the thread pool; few enough for their ladders to stay in cache.
const CHUNK: usize = 384;
/// Questions between two reports of progress.
const ROUND: usize = 256 * CHUNK;
/// An edge has zero, one or two ends without a training weight.
const GROUPS: usize = 3;

/// What a [`Calibrated`] model keeps so that it can serve any alpha without training.
#[derive(Debug)]
struct Calibration {
    fold: Fold,
    /// How much each edge of the fold counts, where the questions are not a random sample.
    importance: Option<Vec<f64>>,
    familiar: Familiar,
    /// How many questions resemble no known edge.
    unmatched: usize,
    range: Range,
    /// The alpha of training.
    alpha: Alpha,
    /// Whether the ladders stand as they are, at score 1 and for that alpha only.
    fixed: bool,
    /// The alpha last asked for, and what it came to.
    latest: Mutex<Option<(Alpha, Thresholds)>>,
}

#[derive(Debug, Clone, Copy)]
struct Thresholds {
    by_group: [Strata; GROUPS],
    without_model: Interval,
}

/// A model that gives intervals.
pub struct Calibrated {
    graph: Arc<Graph>,
    forecaster: Box<dyn Forecaster>,
    calibration: Calibration,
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
        let graph = training.graph.clone();
        let familiar = Familiar::new(training, &fold, forecaster.uses_edge_attributes());
        training.settings.progress.check()?;
        let importance = training.shift.as_ref().map(|shift| {
            let of = |&edge: &u32| shift.importance.get(edge as usize).map_or(1.0, |&w| w.into());
            fold.edges.iter().map(of).collect()
        });
        let calibration = Calibration {
            fold,
            importance,
            familiar,
            unmatched: training.shift.as_ref().map_or(0, |shift| shift.unmatched),
            range: Range::new(training.weights())?,
            alpha: training.settings.alpha,
            fixed: coverage != Coverage::Guaranteed,
            latest: Mutex::default(),
        };
        let progress = training.settings.progress.clone();
        let model = Self { graph, forecaster, calibration, progress };
        model.thresholds(model.alpha())?;
        Ok(model)
    }

    /// The model as arrays, with the recipe that restores them, unless it cannot be stored.
    pub fn store(&self) -> Option<(Recipe, Arrays)> {
        let mut arrays = Arrays::default();
        let recipe = self.forecaster.store(&mut arrays)?;
        let Calibration { fold, importance, familiar, unmatched, range, alpha, fixed, .. } =
            &self.calibration;
        arrays.put("calibration.edges", fold.edges.clone());
        arrays.put("calibration.weights", fold.weights.clone());
        if let Some(importance) = importance {
            arrays.put("calibration.importance", importance.clone());
        }
        familiar.put(&mut arrays);
        arrays.put("calibration.unmatched", [*unmatched as u32]);
        range.put(&mut arrays, "calibration.range");
        arrays.put("calibration.alpha", [alpha.get()]);
        arrays.put("calibration.fixed", [*fixed]);
        Some((recipe, arrays))
    }

    /// Restores a model, after checking that its arrays fit each other and the graph.
    pub fn restore(graph: Arc<Graph>, recipe: Recipe, mut arrays: Arrays) -> Result<Self, Error> {
        let forecaster = (recipe.restore)(&graph, &mut arrays)?;
        let edges: Vec<u32> = arrays.take("calibration.edges")?;
        let are_within = edges.iter().all(|&edge| (edge as usize) < graph.edge_count());
        Error::unless(are_within, "calibration edges")?;
        let weights = arrays.take_exactly("calibration.weights", edges.len())?;
        let importance = arrays
            .has("calibration.importance")
            .then(|| arrays.take_exactly("calibration.importance", edges.len()));
        let [unmatched]: [u32; 1] = arrays.take_fixed("calibration.unmatched")?;
        let [alpha] = arrays.take_fixed("calibration.alpha")?;
        let [fixed] = arrays.take_fixed("calibration.fixed")?;
        let calibration = Calibration {
            fold: Fold { edges, weights },
            importance: importance.transpose()?,
            familiar: Familiar::take(&mut arrays, &graph)?,
            unmatched: unmatched as usize,
            range: Range::take(&mut arrays, "calibration.range")?,
            alpha: Alpha::new(alpha).map_err(|_| Error::BadArray("calibration.alpha".into()))?,
            fixed,
            latest: Mutex::default(),
        };
        Ok(Self { graph, forecaster, calibration, progress: Progress::default() })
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
        self.calibration.fold.edges.len()
    }

    /// Whether it is calibrated for questions that are not a random sample.
    pub fn is_adapted(&self) -> bool {
        self.calibration.importance.is_some()
    }

    /// How many of the blanks resemble no known edge, so that nothing can vouch for their coverage.
    pub fn unmatched(&self) -> usize {
        self.calibration.unmatched
    }

    /// The alpha that the model was trained for.
    pub fn alpha(&self) -> Alpha {
        self.calibration.alpha
    }

    /// The interval for a pair that the model knows nothing about: the calibrated central range
    /// of the training weights.
    pub fn interval_without_model(&self, alpha: Alpha) -> Result<Interval, Error> {
        checked(self.thresholds(alpha)?.without_model)
    }

    /// Whether the model answers a question itself. It leaves a new pair to
    /// [`interval_without_model`](Self::interval_without_model) if it cannot describe one, or if
    /// an end has no training weight and no such edges were set aside to calibrate.
    fn answers(&self, question: &Question) -> bool {
        let familiar = &self.calibration.familiar;
        let calibrated = familiar.holds_whole_nodes || familiar.cold_ends(question) == 0;
        question.edge.is_some() || (calibrated && self.forecaster.answers_new_pairs())
    }

    /// The intervals of edges of the graph.
    pub fn edge_intervals(&self, edges: &[u32], alpha: Alpha) -> Result<Vec<Interval>, Error> {
        if let Some(&edge) = edges.iter().find(|&&edge| edge as usize >= self.graph.edge_count()) {
            return Err(Error::NoEdge(edge));
        }
        self.intervals(&Questions::about_edges(&self.graph, edges).to_vec(), alpha)
    }

    /// The intervals of pairs of the graph's nodes.
    pub fn intervals(&self, questions: &[Question], alpha: Alpha) -> Result<Vec<Interval>, Error> {
        let thresholds = self.thresholds(alpha)?;
        let grid = self.forecaster.grid();
        let asked: Vec<_> = questions.iter().copied().filter(|q| self.answers(q)).collect();
        let answers = self.read_ladders("answering", &asked, alpha, |row, ladder| {
            let strata = &thresholds.by_group[self.group(&asked[row])];
            grid.interval(ladder, strata.threshold(self.forecaster.size(ladder)))
        })?;
        let mut answers = answers.into_iter();
        let interval = |question| {
            let own = if self.answers(question) { answers.next() } else { None };
            let mut interval = own.unwrap_or(thresholds.without_model);
            // Widening cannot cost coverage, and the model's own interval means little here.
            if !self.calibration.fixed && !self.calibration.familiar.has_met(question) {
                interval.lower = interval.lower.min(thresholds.without_model.lower);
                interval.upper = interval.upper.max(thresholds.without_model.upper);
            }
            checked(interval)
        };
        questions.iter().map(interval).collect()
    }

    /// Calibrates for an alpha, unless that was the last one asked for.
    fn thresholds(&self, alpha: Alpha) -> Result<Thresholds, Error> {
        let latest = || self.calibration.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, thresholds)) = latest().filter(|&(known, _)| known == alpha) {
            return Ok(thresholds);
        }
        let Calibration { fold, range, fixed, .. } = &self.calibration;
        Error::unless_enough(fold.edges.len(), alpha.scores_needed(), alpha)?;
        let by_group = match fixed {
            true if alpha != self.alpha() => return Err(Error::FixedAlpha(self.alpha().get())),
            true => [Strata::uniform(1.0); GROUPS],
            false => self.group_thresholds(alpha)?,
        };
        let ladder = range.central_ladder(alpha);
        let grid = range.grid();
        let scores: Vec<_> = fold.weights.iter().map(|&y| grid.score(&ladder, y)).collect();
        // Never narrower than the training weights' own range for this level.
        let without_model = grid.interval(&ladder, quantile(&scores, alpha).max(1.0));
        let thresholds = Thresholds { by_group, without_model };
        *latest() = Some((alpha, thresholds));
        Ok(thresholds)
    }

    /// Random questions are all one group, which keeps their guarantee exact.
    fn group(&self, question: &Question) -> usize {
        if self.is_adapted() { self.calibration.familiar.cold_ends(question) } else { 0 }
    }

    /// The conformal quantiles of the calibration fold's scores, in each group.
    fn group_thresholds(&self, alpha: Alpha) -> Result<[Strata; GROUPS], Error> {
        let Calibration { fold, importance, .. } = &self.calibration;
        let questions = Questions::about_edges(&self.graph, &fold.edges);
        let questions = questions.to_vec();
        let grid = self.forecaster.grid();
        let cases = self.read_ladders("calibrating", &questions, alpha, |row, ladder| Scored {
            score: grid.score(ladder, fold.weights[row]),
            size: self.forecaster.size(ladder),
            importance: importance.as_ref().map_or(1.0, |importance| importance[row]),
        })?;
        let mut groups: [Vec<_>; GROUPS] = Default::default();
        for (question, case) in questions.iter().zip(cases) {
            groups[self.group(question)].push(case);
        }
        let thresholds = calibrate_groups(&groups, alpha);
        match (thresholds.iter().all(Strata::is_bounded), self.is_adapted()) {
            (true, _) => Ok(thresholds),
            (false, true) => {
                Err(Error::TooFewAlike { alpha: alpha.get(), needed: alpha.scores_needed() })
            }
            (false, false) => Err(Error::Diverged),
        }
    }

    /// Applies `read` to each question's position and ladder, without keeping the ladders.
    fn read_ladders<T: Send>(
        &self,
        stage: &str,
        questions: &[Question],
        alpha: Alpha,
        read: impl Fn(usize, &Ladder) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let mut results = Vec::with_capacity(questions.len());
        for round in questions.chunks(ROUND) {
            let done = results.len();
            self.progress.report(stage, done, questions.len());
            let read_chunk = |(index, chunk): (usize, &[Question])| {
                self.progress.check()?;
                let ladders = self.forecaster.forecast(chunk, alpha)?;
                if ladders.len() != chunk.len() || !ladders.iter().all(Ladder::is_finite) {
                    return Err(Error::Diverged);
                }
                let rows = (done + index * CHUNK..).zip(&ladders);
                Ok(rows.map(|(row, ladder)| read(row, ladder)).collect::<Vec<_>>())
            };
            let chunks: Result<Vec<_>, _> =
                round.par_chunks(CHUNK).enumerate().map(read_chunk).collect();
            results.extend(chunks?.into_iter().flatten());
        }
        Ok(results)
    }
}

/// No interval leaves unless it is finite and holds its prediction.
fn checked(interval: Interval) -> Result<Interval, Error> {
    let sound = interval.width().is_finite() && interval.contains(interval.prediction);
    sound.then_some(interval).ok_or(Error::Diverged)
}
