//! Finding weights that are wrong.

use edgecp_conformal::benjamini_hochberg;
use edgecp_graph::{Time, WeightedGraph};
use edgecp_read::{AskedRows, Pairs, ReadOptions, Source};

use crate::screen::LeftOut;
use crate::{Answer, Error, Model, Options, Timeline, caveats, decisions, tense};

/// The share of the flagged measurements that may be sound, unless the user says otherwise.
pub const USUAL_FDR: f64 = 0.1;

/// A weight this many widths of its interval away from the prediction is plainly suspect.
const GROSS_MISS: f64 = 3.0;

/// A known weight, as it was judged by a model that never trained on it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Suspect<'a> {
    /// The position of its last row among the graph's rows.
    pub row: usize,
    /// The source's id.
    pub source: &'a str,
    /// The target's id.
    pub target: &'a str,
    /// Its time, in a graph over time.
    pub time: Option<Time>,
    /// The weight.
    pub weight: f64,
    /// The weight that was expected.
    pub prediction: f64,
    /// The lower bound of the interval that was expected.
    pub lower: f64,
    /// Its upper bound.
    pub upper: f64,
    /// The model's chance of a weight at least so far out. It ranks weights, and is no p-value.
    pub chance: f64,
}

/// The verdicts on all known weights of a graph.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Audit<'a> {
    /// Each known weight, from the most surprising.
    pub rows: Vec<Suspect<'a>>,
    /// The columns that were left out, in words.
    pub caveats: Vec<String>,
    pub(crate) data: &'a WeightedGraph,
}

/// Judges every known weight of a graph by the default method, which never trains on the weight that it judges.
pub fn audit<'a>(data: &'a WeightedGraph, options: &Options) -> Result<Audit<'a>, Error> {
    let left_out = LeftOut::of(data, &Pairs::default())?;
    let seen = tense::seen_by(&[edgecp_context::CONTEXT], &left_out.applied_to(data))?;
    let mut findings = edgecp_context::audit(&seen, &options.settings())?;
    findings.sort_by(|a, b| a.chance.total_cmp(&b.chance));

    let graph = seen.graph();
    let rows = data.last_rows();
    let row = |finding: edgecp_context::Finding| {
        let observation =
            data.graph().observation(graph.ends_of(finding.edge), graph.time_of(finding.edge));
        let row = observation.map_or(0, |at| rows[at as usize]);
        let [source, target] = data.row_ends(row).map(|end| data.graph().id(end));
        let edgecp_method::Interval { prediction, lower, upper } = finding.interval;
        let time = graph.timeline().map(|timeline| timeline.time(graph.time_of(finding.edge)));
        Suspect {
            row,
            source,
            target,
            time,
            weight: seen.weights()[finding.edge as usize],
            prediction,
            lower,
            upper,
            chance: finding.chance,
        }
    };
    Ok(Audit {
        rows: findings.into_iter().map(row).collect(),
        caveats: caveats::of_columns(&left_out),
        data,
    })
}

/// A fresh measurement, as a trusted model judged it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Verdict<'a> {
    /// Its position among the measurements.
    pub row: usize,
    /// What the model expected.
    pub answer: Answer<'a>,
    /// The measured weight.
    pub weight: f64,
    /// The chance that a sound weight lies so far out. It is never below one over the calibration weights.
    pub p_value: f64,
    /// Whether it is taken to be wrong. One whose answer has no guarantee never is.
    pub flagged: bool,
}

impl Model {
    /// Reads fresh measurements for this model: what [`read_pairs_and_rows`](Self::read_pairs_and_rows) does, and the
    /// weights.
    pub fn read_measurements(
        &self,
        source: &Source,
        options: &ReadOptions,
    ) -> Result<(Pairs, AskedRows, Vec<f64>), Error> {
        let time = self.timeline().map(Timeline::column);
        Ok(edgecp_read::read_measurements(
            source,
            self.attributes(),
            time,
            &self.pair_options(options),
        )?)
    }

    /// Judges each pair's measured weight, from the most surprising, and passes over those that are NaN. On average at
    /// most a share `fdr` of those that are flagged are sound.
    pub fn audit<'a>(
        &self,
        pairs: &'a Pairs,
        weights: &[f64],
        fdr: f64,
    ) -> Result<Vec<Verdict<'a>>, Error> {
        let rate = decisions::share("the false discovery rate", fdr)?;
        if weights.len() != pairs.ids.len() {
            return Err(edgecp_graph::Error::Lengths {
                ids: pairs.ids.len(),
                weights: weights.len(),
            }
            .into());
        }
        let answers = self.predict(pairs)?;
        let questions = self.questions_about(pairs)?;
        let questions = questions.to_vec();
        let rows: Vec<_> = (0..weights.len()).filter(|&row| weights[row].is_finite()).collect();
        let measured: Vec<_> = rows.iter().map(|&row| questions[row]).collect();
        let mut p_values = self.by_tense(&measured, |part, own, places| {
            part.p_values(own, &places.map(|at| weights[rows[at]]).collect::<Vec<_>>())
        })?;
        for (p_value, _) in
            p_values.iter_mut().zip(&rows).filter(|&(_, &row)| answers[row].doubt.is_some())
        {
            *p_value = 1.0;
        }
        let judged = rows.iter().zip(&p_values).zip(benjamini_hochberg(&p_values, rate));
        let verdict = |((&row, &p_value), flagged)| Verdict {
            row,
            answer: answers[row],
            weight: weights[row],
            p_value,
            flagged,
        };
        let mut verdicts: Vec<Verdict> = judged.map(verdict).collect();
        // The p-values stop at one over the calibration weights, and the misses rank those that do.
        let miss = |own: &Verdict| {
            (own.weight - own.answer.prediction).abs()
                / (own.answer.upper - own.answer.lower).max(f64::MIN_POSITIVE)
        };
        // A row without a guarantee has no p-value to go by, but a gross miss still puts it first.
        let rank = |own: &Verdict| {
            if own.answer.doubt.is_some() && miss(own) > GROSS_MISS { 0.0 } else { own.p_value }
        };
        verdicts.sort_by(|a, b| rank(a).total_cmp(&rank(b)).then(miss(b).total_cmp(&miss(a))));
        Ok(verdicts)
    }
}
