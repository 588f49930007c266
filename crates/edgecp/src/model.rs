//! A fitted model and its answers.

use std::fmt;

use edgecp_graph::{Attribute, Blank, Question, Questions, Side, WeightedGraph};
use edgecp_method::{Alpha, Calibrated, Coverage, Method, Progress, Settings};
use edgecp_read::{AskedRows, Pairs, ReadOptions, Source, find_node};
use rayon::prelude::*;

use crate::gaps::{Gaps, column_for, lacking, pairs_lack};
use crate::{Answer, Basis, Error, Options};

/// A trained and calibrated model of one graph.
pub struct Model {
    method: Method,
    alpha: Alpha,
    pub(crate) seed: u64,
    /// The graph as it was given.
    pub(crate) data: WeightedGraph,
    /// How many of its last blanks stand for known weights that a format 1 file did not keep.
    pub(crate) lost_weights: usize,
    left_out: Vec<String>,
    pub(crate) calibrated: Calibrated,
    /// For each edge attribute that is not left out, its share of gaps in the known rows.
    gaps: Vec<f64>,
    /// For each edge, whether it was blank.
    is_blank: Vec<bool>,
    pub(crate) was_refitted: bool,
}

impl Model {
    /// Learns from the edges that have a weight.
    pub fn fit(data: &WeightedGraph, options: &Options) -> Result<Self, Error> {
        Self::fit_for(data, &Pairs::default(), options)
    }

    /// Like [`fit`](Self::fit), but also leaves out the attributes that `pairs` lack, so that the
    /// model can answer them. The pairs do not alter the graph.
    pub fn fit_for(data: &WeightedGraph, pairs: &Pairs, options: &Options) -> Result<Self, Error> {
        Self::fit_without(data, lacking(data, pairs), options)
    }

    pub(crate) fn fit_without(
        data: &WeightedGraph,
        left_out: Vec<String>,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut used = data.clone();
        used.drop_edge_attributes(&left_out);
        let calibrated = options.method.fit(&options.folds(&used, &[options.method])?)?;
        Ok(Self::new(data.clone(), 0, left_out, calibrated, options))
    }

    pub(crate) fn new(
        data: WeightedGraph,
        lost_weights: usize,
        left_out: Vec<String>,
        calibrated: Calibrated,
        options: &Options,
    ) -> Self {
        let columns = calibrated.graph().edge_attributes().iter();
        let gaps = columns.map(|column| Gaps::in_rows(column, &data, true).share).collect();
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
            data,
            lost_weights,
            left_out,
            calibrated,
            gaps,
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
        let intervals = self.calibrated.edge_intervals(&edges, self.alpha)?;
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &row)| places[row] = place);
        let answer = |(blank, place): (&Blank, usize)| {
            Answer::new(blank.ends.map(|end| graph.id(end)), intervals[place], Basis::Blank)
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

    /// An answer for each pair, in order. The pairs must have the edge attributes that the model
    /// [uses](Self::attributes).
    pub fn predict<'a>(&self, pairs: &'a Pairs) -> Result<Vec<Answer<'a>>, Error> {
        let graph = self.calibrated.graph();
        let mut used = self.attributes().iter().zip(&self.gaps);
        if let Some((column, _)) = used.find(|&(column, &usual)| pairs_lack(pairs, column, usual)) {
            return Err(Error::MissingAttribute(column.name().into()));
        }
        let columns: Vec<_> =
            graph.edge_attributes().iter().map(|own| (own, column_for(pairs, own))).collect();
        let value = |row: usize, column: usize| match columns[column] {
            (own, Some(given)) if own.categories().is_some() => {
                // A category that the graph lacks is a category all the same, and no gap.
                given.category(row).map_or(f64::NAN, |name| own.code(name).unwrap_or(f64::MAX))
            }
            (_, given) => given.map_or(f64::NAN, |given| given.values()[row]),
        };
        let find = |[source, target]: &[String; 2]| {
            let ends =
                [find_node(graph, source, Side::Source)?, find_node(graph, target, Side::Target)?];
            Some((ends, graph.edge(ends)))
        };
        let found: Vec<_> = pairs.ids.par_iter().map(find).collect();
        let mut questions = Questions::default();
        for (row, &(ends, edge)) in
            found.iter().enumerate().filter_map(|(row, found)| Some((row, found.as_ref()?)))
        {
            questions.push(graph, ends, edge, |column| value(row, column));
        }
        let questions = questions.to_vec();
        let mut answered =
            self.calibrated.intervals(&questions, self.alpha)?.into_iter().zip(&questions);
        let unseen = self.calibrated.interval_without_model(self.alpha)?;
        let answer = |(ids, found): (&'a [String; 2], &Option<_>)| {
            let (interval, basis) = match found.and_then(|_| answered.next()) {
                Some((interval, question)) => (interval, self.basis(question)),
                None => (unseen, Basis::UnseenNode),
            };
            Answer::new(ids.each_ref().map(String::as_str), interval, basis)
        };
        Ok(pairs.ids.iter().zip(&found).map(answer).collect())
    }

    fn basis(&self, question: &Question) -> Basis {
        match question.edge {
            Some(edge) if self.is_blank[edge as usize] => Basis::Blank,
            Some(_) => Basis::Known,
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

    /// How many blanks have a degree or an attribute value in a range where no known edge is. Nothing
    /// can vouch for their coverage.
    pub fn unmatched(&self) -> usize {
        self.calibrated.unmatched()
    }

    /// The edge attributes that the model uses.
    pub fn attributes(&self) -> &[Attribute] {
        let used = self.calibrated.forecaster().uses_edge_attributes();
        if used { self.calibrated.graph().edge_attributes() } else { &[] }
    }

    /// The edge attributes that were left out, because the questions lack them much more often
    /// than the known rows do.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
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
