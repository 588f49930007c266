//! A fitted model and its answers.

use std::fmt;

use edgecp_graph::{Attribute, Blank, Question, Questions, Side, WeightedGraph};
use edgecp_method::{Alpha, Calibrated, Coverage, Method, Progress};
use edgecp_read::{Pairs, ReadOptions, Source};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::gaps::{Gaps, column_for, pairs_lack, without_lacking};
use crate::{Answer, Basis, Error, Options};

/// A trained and calibrated model of one graph.
pub struct Model {
    pub(crate) method: Method,
    pub(crate) calibrated: Calibrated,
    pub(crate) facts: Facts,
    pub(crate) alpha: Alpha,
}

/// What a model remembers of its data, beyond the graph.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub blanks: Vec<Blank>,
    /// For each edge attribute, its share of gaps in the known rows.
    pub gaps: Vec<f64>,
    pub left_out: Vec<String>,
    pub end_names: Option<[String; 2]>,
    /// For each edge, whether it was blank.
    pub is_blank: Vec<bool>,
}

impl Model {
    /// Learns from the edges that have a weight.
    pub fn fit(data: &WeightedGraph, options: &Options) -> Result<Self, Error> {
        Self::fit_for(data, &Pairs::default(), options)
    }

    /// Like [`fit`](Self::fit), but also leaves out the attributes that `pairs` lack, so that the
    /// model can answer them. The pairs do not alter the graph.
    pub fn fit_for(data: &WeightedGraph, pairs: &Pairs, options: &Options) -> Result<Self, Error> {
        let (data, left_out) = without_lacking(data, pairs);
        let method = options.method;
        let calibrated = method.fit(&options.folds(&data, &[method])?)?;
        let columns = data.graph().edge_attributes().iter();
        let facts = Facts {
            blanks: data.blanks().to_vec(),
            gaps: columns.map(|column| Gaps::in_rows(column, &data, true).share).collect(),
            left_out,
            end_names: data.end_names().cloned(),
            is_blank: data.weights().iter().map(|weight| weight.is_nan()).collect(),
        };
        Ok(Self { method, calibrated, facts, alpha: options.settings.alpha })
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
        let (graph, blanks) = (self.calibrated.graph(), &self.facts.blanks);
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
        let names = self
            .facts
            .end_names
            .as_ref()
            .filter(|_| options.source.is_none() && options.target.is_none());
        Ok(edgecp_read::read_pairs(
            source,
            self.attributes(),
            &options.clone().with_end_names(names),
        )?)
    }

    /// An answer for each pair, in order. The pairs must have the edge attributes that the model
    /// [uses](Self::attributes).
    pub fn predict<'a>(&self, pairs: &'a Pairs) -> Result<Vec<Answer<'a>>, Error> {
        let graph = self.calibrated.graph();
        let mut used = self.attributes().iter().zip(&self.facts.gaps);
        if let Some((column, _)) = used.find(|&(column, &usual)| pairs_lack(pairs, column, usual)) {
            return Err(Error::MissingAttribute(column.name().into()));
        }
        let columns: Vec<_> =
            graph.edge_attributes().iter().map(|own| (own, column_for(pairs, own))).collect();
        let value = |row: usize, column: usize| match columns[column] {
            (own, Some(given)) if own.levels().is_some() => {
                // A category that the graph lacks is a category all the same, and no gap.
                given.level(row).map_or(f64::NAN, |level| own.code(level).unwrap_or(f64::MAX))
            }
            (_, given) => given.map_or(f64::NAN, |given| given.values()[row]),
        };
        let find = |[source, target]: &[String; 2]| {
            let ends = [graph.node(source, Side::Source)?, graph.node(target, Side::Target)?];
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
            Some(edge) if self.facts.is_blank[edge as usize] => Basis::Blank,
            Some(_) => Basis::Known,
            None => Basis::NewPair,
        }
    }

    /// The method's name.
    pub fn method(&self) -> &'static str {
        self.method.name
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
        &self.facts.left_out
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
