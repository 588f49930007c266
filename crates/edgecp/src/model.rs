//! A fitted model.

use std::fmt;
use std::sync::{Arc, OnceLock};

use edgecp_graph::{Attribute, Blank, Graph, Question, Timeline, WeightedGraph};
use edgecp_method::{Alpha, Calibrated, Coverage, Progress};
use edgecp_read::{AskedRows, NodeTable, Pairs, ReadOptions, Source};

use crate::methods::WITH_PREDICTIONS;
use crate::screen::{LeftOut, refuse_fitted};
use crate::{Decisions, Error, Options, Tense, asking, tense};

/// A trained and calibrated model of one graph. Its clones share all that is large, and each has its own
/// level and decisions.
#[derive(Clone)]
pub struct Model {
    pub(crate) options: Options,
    /// The graph as it was given.
    pub(crate) data: WeightedGraph,
    /// How many of its last blanks stand for known weights that a format 1 file did not keep.
    pub(crate) lost_weights: usize,
    pub(crate) left_out: LeftOut,
    /// The graph as the method sees it, without those.
    pub(crate) seen: WeightedGraph,
    /// The model for each tense, once a question has needed it. There is always at least one.
    pub(crate) parts: Arc<[OnceLock<Calibrated>; 2]>,
    /// For each observation, whether it was blank.
    pub(crate) is_blank: Arc<Vec<bool>>,
    pub(crate) was_refitted: bool,
}

impl Model {
    /// Learns from the edges that have a weight.
    pub fn fit(data: &WeightedGraph, options: &Options) -> Result<Self, Error> {
        Self::fit_for(data, &Pairs::default(), options)
    }

    /// Like [`fit`](Self::fit). If the graph has no blanks, the `pairs` take their place in the search for
    /// columns that give known weights away. They do not alter the graph.
    pub fn fit_for(data: &WeightedGraph, pairs: &Pairs, options: &Options) -> Result<Self, Error> {
        let left_out = LeftOut::of(data, pairs)?;
        refuse_fitted(&left_out.applied_to(data), &Pairs::default(), options)?;
        Self::new(data.clone(), 0, left_out, options)?.fitted_for(pairs)
    }

    /// A model that has no part yet.
    pub(crate) fn new(
        data: WeightedGraph,
        lost_weights: usize,
        left_out: LeftOut,
        options: &Options,
    ) -> Result<Self, Error> {
        let method = options.method;
        options.decisions.check_method(method)?;
        if data.graph().prediction_column().is_some() && !WITH_PREDICTIONS.contains(&method.name) {
            return Err(Error::UnusedPredictions(method.name));
        }
        let mut is_blank = vec![false; data.graph().observation_count()];
        for blank in &data.blanks()[..data.blanks().len() - lost_weights] {
            is_blank[blank.edge as usize] = true;
        }
        Ok(Self {
            options: options.clone(),
            seen: tense::seen_by(&[options.method], &left_out.applied_to(&data))?,
            data,
            lost_weights,
            left_out,
            parts: Default::default(),
            is_blank: is_blank.into(),
            was_refitted: false,
        })
    }

    /// Fits the parts that the blanks need, or if there are none the one that the first pair does.
    pub(crate) fn fitted_for(self, pairs: &Pairs) -> Result<Self, Error> {
        self.refuse_second_times(pairs)?;
        let mut times: Vec<_> =
            self.blanks().iter().map(|blank| self.data.graph().time_of(blank.edge)).collect();
        if times.is_empty() {
            let first_pair = self
                .graph()
                .timeline()
                .and_then(|timeline| asking::times(timeline, pairs).first().copied());
            times.push(first_pair.unwrap_or(f64::INFINITY));
        }
        self.refuse_missing_predictions(&self.blank_questions(self.blanks()).to_vec())?;
        for tense in Tense::BOTH {
            if times.iter().any(|&time| Tense::of(time, &self.seen) == tense) {
                self.part(tense)?;
            }
        }
        Ok(self)
    }

    /// The model for a tense, which is fitted if it has not been.
    pub(crate) fn part(&self, tense: Tense) -> Result<Calibrated, Error> {
        let cell = &self.parts[tense as usize];
        // Two threads may fit the same part. Waiting for the other could stall the thread pool.
        let part = match cell.get() {
            Some(part) => part,
            None => {
                let method = self.options.method;
                let fitted = method.fit(&self.options.folds(&self.seen, &[method], tense)?)?;
                cell.get_or_init(|| fitted)
            }
        };
        Ok(part.clone().with_progress(self.options.settings().progress))
    }

    fn fitted_parts(&self) -> impl Iterator<Item = &Calibrated> {
        self.parts.iter().filter_map(OnceLock::get)
    }

    /// The graph that the method sees.
    pub(crate) fn graph(&self) -> &Graph {
        self.seen.graph()
    }

    pub(crate) fn blanks(&self) -> &[Blank] {
        &self.data.blanks()[..self.data.blanks().len() - self.lost_weights]
    }

    /// The same model for another level. It is calibrated again, but not trained again.
    pub fn with_alpha(self, alpha: f64) -> Result<Self, Error> {
        for part in self.fitted_parts() {
            part.interval_without_model(Alpha::new(alpha)?)?;
        }
        Ok(Self { options: self.options.alpha(alpha)?, ..self })
    }

    /// The same model, reporting its work to `progress`.
    pub fn with_progress(self, progress: Progress) -> Self {
        Self { options: self.options.progress(progress), ..self }
    }

    /// The same model, with other decisions for [`decide`](Self::decide) to give.
    pub fn with_decisions(self, decisions: Decisions) -> Result<Self, Error> {
        decisions.check_method(self.options.method)?;
        Ok(Self { options: self.options.decisions(decisions), ..self })
    }

    /// The options for a table of pairs, which has the column names of its own edge list unless they give others.
    pub(crate) fn pair_options(&self, options: &ReadOptions) -> ReadOptions {
        let are_unnamed = options.source.is_none() && options.target.is_none();
        options.clone().with_end_names(self.data.end_names().filter(|_| are_unnamed))
    }

    /// Reads pairs for this model: with the attributes that it uses, and under the column names of
    /// its own edge list unless `options` give others.
    pub fn read_pairs(&self, source: &Source, options: &ReadOptions) -> Result<Pairs, Error> {
        Ok(self.read_pairs_and_rows(source, options)?.0)
    }

    /// Like [`read_pairs`](Self::read_pairs), but also gives the rows with all of their own columns.
    pub fn read_pairs_and_rows(
        &self,
        source: &Source,
        options: &ReadOptions,
    ) -> Result<(Pairs, AskedRows), Error> {
        let time = self.timeline().map(Timeline::column);
        Ok(edgecp_read::read_pairs_and_rows(
            source,
            self.attributes(),
            time,
            &self.pair_options(options),
        )?)
    }

    /// Reads a table of nodes for [`Pairs::nodes`], with the attributes that this model uses.
    pub fn read_nodes(&self, source: &Source, options: &ReadOptions) -> Result<NodeTable, Error> {
        Ok(edgecp_read::read_nodes(source, &self.data, options)?)
    }

    /// The graph as it was given.
    pub fn data(&self) -> &WeightedGraph {
        &self.data
    }

    /// When its graph's edges were observed, if it is a graph over time.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.data.graph().timeline()
    }

    /// The method's name.
    pub fn method(&self) -> &'static str {
        self.options.method.name
    }

    /// Whether it was loaded from a file whose trained part follows another recipe, and so was fitted
    /// again. Its answers then differ a little from the saved model's, and saving it spares that work.
    pub fn was_refitted(&self) -> bool {
        self.was_refitted
    }

    /// The Unix permissions of the files that it was made from.
    pub fn permissions(&self) -> Option<u32> {
        self.data.provenance().permissions
    }

    /// The share of intervals that may miss.
    pub fn alpha(&self) -> f64 {
        self.options.settings().alpha.get()
    }

    /// How many weights calibrate the model.
    pub fn calibration_size(&self) -> usize {
        self.fitted_parts().next().map_or(0, Calibrated::calibration_size)
    }

    /// How many weights calibrate the answers of a tense, if it has been fitted for that.
    pub fn calibration_size_for(&self, tense: Tense) -> Option<usize> {
        self.parts[tense as usize].get().map(Calibrated::calibration_size)
    }

    /// Whether the method ends in a conformal calibration, without which nothing is guaranteed.
    pub fn is_conformal(&self) -> bool {
        self.options.method.coverage == Coverage::Guaranteed
    }

    /// Whether the blanks were found not to be a random sample. Calibration then used edges like
    /// them, and their coverage is approximate.
    pub fn is_adapted(&self) -> bool {
        self.parts[Tense::Within as usize].get().is_some_and(Calibrated::is_adapted)
    }

    /// Whether the user's own split chose the weights that calibrate it.
    pub fn is_split_by_user(&self) -> bool {
        self.graph().split().is_some()
    }

    /// How many blanks are like no calibration edge, so that nothing can vouch for their coverage.
    pub fn unmatched(&self) -> usize {
        let questions = self.blank_questions(self.blanks());
        let is_unmatched = |question: &&Question| {
            let part = self.parts[Tense::of(question.time, &self.seen) as usize].get();
            part.is_some_and(|part| part.standing(question).doubt().is_some())
        };
        if self.is_conformal() { questions.to_vec().iter().filter(is_unmatched).count() } else { 0 }
    }

    /// The edge attributes that the model uses.
    pub fn attributes(&self) -> &[Attribute] {
        let used = self.fitted_parts().any(|part| part.forecaster().uses_edge_attributes());
        if used { self.graph().edge_attributes() } else { &[] }
    }

    /// The edge attributes that were left out, because the blanks lack them or because they
    /// give known weights away. [`caveats`](Self::caveats) says which.
    pub fn left_out(&self) -> &[String] {
        &self.left_out.names
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("method", &self.method())
            .field("alpha", &self.alpha())
            .finish_non_exhaustive()
    }
}
