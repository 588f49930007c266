//! A fitted model and its answers.

use std::fmt;

use edgecp_graph::{Attribute, Blank, Question, Questions, WeightedGraph};
use edgecp_method::{Alpha, Calibrated, Coverage, Method, Progress, Settings, Standing};
use edgecp_read::{AskedRows, NodeTable, Pairs, ReadOptions, Source};
use rayon::prelude::*;

use crate::screen::LeftOut;
use crate::{Answer, Basis, Error, Options, asking};

/// A trained and calibrated model of one graph.
pub struct Model {
    method: Method,
    alpha: Alpha,
    pub(crate) seed: u64,
    /// The graph as it was given.
    pub(crate) data: WeightedGraph,
    /// How many of its last blanks stand for known weights that a format 1 file did not keep.
    pub(crate) lost_weights: usize,
    pub(crate) left_out: LeftOut,
    /// The graph without those.
    used: WeightedGraph,
    pub(crate) calibrated: Calibrated,
    /// For each edge, whether it was blank.
    is_blank: Vec<bool>,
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
        Self::fit_without(data, LeftOut::of(data, pairs), options)
    }

    pub(crate) fn fit_without(
        data: &WeightedGraph,
        left_out: LeftOut,
        options: &Options,
    ) -> Result<Self, Error> {
        let folds = options.folds(&left_out.applied_to(data), &[options.method])?;
        Ok(Self::new(data.clone(), 0, left_out, options.method.fit(&folds)?, options))
    }

    pub(crate) fn new(
        data: WeightedGraph,
        lost_weights: usize,
        left_out: LeftOut,
        calibrated: Calibrated,
        options: &Options,
    ) -> Self {
        let mut is_blank = vec![false; data.graph().edge_count()];
        for blank in &data.blanks()[..data.blanks().len() - lost_weights] {
            is_blank[blank.edge as usize] = true;
        }
        let Settings { alpha, seed, .. } = options.settings();
        let method = options.method;
        Self {
            method,
            alpha,
            seed,
            used: left_out.applied_to(&data),
            data,
            lost_weights,
            left_out,
            calibrated,
            is_blank,
            was_refitted: false,
        }
    }

    /// The same model for another level. It is calibrated again, but not trained again.
    pub fn with_alpha(self, alpha: f64) -> Result<Self, Error> {
        let alpha = Alpha::new(alpha)?;
        self.calibrated.interval_without_model(alpha)?;
        Ok(Self { alpha, ..self })
    }

    /// The same model, reporting its work to `progress`.
    pub fn with_progress(self, progress: Progress) -> Self {
        Self { calibrated: self.calibrated.with_progress(progress), ..self }
    }

    /// An answer for each row that had no weight, in the rows' order.
    pub fn predict_blanks(&self) -> Result<Vec<Answer<'_>>, Error> {
        let graph = self.calibrated.graph();
        let blanks = &self.data.blanks()[..self.data.blanks().len() - self.lost_weights];
        // In the graph's order, where one edge's neighbours are still in cache for the next.
        let mut order: Vec<_> = (0..blanks.len()).collect();
        order.par_sort_unstable_by_key(|&row| blanks[row].edge);
        let edges: Vec<_> = order.iter().map(|&row| blanks[row].edge).collect();
        let answers =
            self.calibrated.answers(&Questions::about_edges(graph, &edges).to_vec(), self.alpha)?;
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &row)| places[row] = place);
        let answer = |(blank, place): (&Blank, usize)| {
            Answer::new(blank.ends.map(|end| graph.id(end)), answers[place], Basis::Blank)
        };
        Ok(blanks.par_iter().zip(places).map(answer).collect())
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
        let are_unnamed = options.source.is_none() && options.target.is_none();
        let options = options.clone().with_end_names(self.data.end_names().filter(|_| are_unnamed));
        Ok(edgecp_read::read_pairs_and_rows(source, self.attributes(), &options)?)
    }

    /// Reads a table of nodes for [`Pairs::nodes`], with the attributes that this model uses.
    pub fn read_nodes(&self, source: &Source, options: &ReadOptions) -> Result<NodeTable, Error> {
        Ok(edgecp_read::read_nodes(source, &self.data, options)?)
    }

    /// An answer for each pair, in order, from whatever is known of it. No pair changes another's answer,
    /// unless together they show that a column gives known weights away; see [`caveats_for`](Self::caveats_for).
    ///
    /// The first pair with a new node, and the first without its reverse edge or an attribute, each train
    /// further networks, unless the model has been saved.
    pub fn predict<'a>(&self, pairs: &'a Pairs) -> Result<Vec<Answer<'a>>, Error> {
        let questions =
            asking::questions(self.calibrated.graph(), pairs, &self.giveaways_in(pairs).names);
        let questions = questions.to_vec();
        let answers = self.calibrated.answers(&questions, self.alpha)?;
        let answer =
            |((ids, question), (interval, standing)): ((&'a [String; 2], &Question), _)| {
                let basis = self.basis(question);
                let standing = match standing {
                    Standing::Exact if basis != Basis::Blank || !self.is_as_listed(question) => {
                        Standing::Approximate
                    }
                    other => other,
                };
                Answer::new(ids.each_ref().map(String::as_str), (interval, standing), basis)
            };
        Ok(pairs.ids.iter().zip(&questions).zip(answers).map(answer).collect())
    }

    /// The columns that some pairs show to give weights away, if no blanks could show it when fitting.
    pub(crate) fn giveaways_in(&self, pairs: &Pairs) -> LeftOut {
        let is_open = self.data.blanks().is_empty() && !self.attributes().is_empty();
        if !is_open || pairs.ids.len() < crate::screen::LEAST_QUESTIONS {
            return LeftOut::default();
        }
        LeftOut::of(&self.used, pairs)
    }

    /// Whether a question is an edge, with that edge's own attributes.
    fn is_as_listed(&self, question: &Question) -> bool {
        let mut columns = self.calibrated.graph().edge_attributes().iter().zip(question.attributes);
        question.edge.is_some_and(|edge| {
            columns
                .all(|(column, value)| value.is_nan() || column.values()[edge as usize] == *value)
        })
    }

    fn basis(&self, question: &Question) -> Basis {
        match question.edge {
            Some(edge) if self.is_blank[edge as usize] => Basis::Blank,
            Some(_) => Basis::Known,
            None if question
                .ends
                .iter()
                .any(|&end| end as usize >= self.data.graph().node_count()) =>
            {
                Basis::UnseenNode
            }
            None => Basis::NewPair,
        }
    }

    /// The method's name.
    pub fn method(&self) -> &'static str {
        self.method.name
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
        self.alpha.get()
    }

    /// How many weights calibrate the model.
    pub fn calibration_size(&self) -> usize {
        self.calibrated.calibration_size()
    }

    /// Whether the method ends in a conformal calibration, without which nothing is guaranteed.
    pub fn is_conformal(&self) -> bool {
        self.method.coverage == Coverage::Guaranteed
    }

    /// Whether the blanks were found not to be a random sample. Calibration then used edges like
    /// them, and their coverage is approximate.
    pub fn is_adapted(&self) -> bool {
        self.calibrated.is_adapted()
    }

    /// How many blanks are like no calibration edge, so that nothing can vouch for their coverage.
    pub fn unmatched(&self) -> usize {
        let blanks = &self.data.blanks()[..self.data.blanks().len() - self.lost_weights];
        let edges: Vec<_> = blanks.iter().map(|blank| blank.edge).collect();
        let questions = Questions::about_edges(self.calibrated.graph(), &edges);
        let is_unmatched =
            |question: &&Question| self.calibrated.standing(question).doubt().is_some();
        if self.is_conformal() { questions.to_vec().iter().filter(is_unmatched).count() } else { 0 }
    }

    /// The edge attributes that the model uses.
    pub fn attributes(&self) -> &[Attribute] {
        let used = self.calibrated.forecaster().uses_edge_attributes();
        if used { self.calibrated.graph().edge_attributes() } else { &[] }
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
