//! What a user must know about a model and its answers, in words that name no flag.

use std::collections::BTreeMap;

use edgecp_graph::{Attribute, Graph, Timeline};
use edgecp_method::Doubt;

use crate::methods::GENERAL;
use crate::screen::LeftOut;
use crate::{Answer, Basis, Model, Verdict};

pub(crate) const ADAPTED: &str = "the blanks are not a random sample, so they are calibrated on known \
    edges like them, and their guarantee is approximate";

const UNLIKE_SPLIT: &str = "the blanks and the rows that are marked to calibrate are not both random samples, so the \
    guarantee is approximate";

/// What to say of a model that [was fitted again](Model::was_refitted).
pub const REFITTED: &str = "the model was saved by another release, so it was fitted again from the data that it \
    holds; its answers may differ";

impl Model {
    /// What was left out of the model, and whether its blanks are a random sample.
    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = of_columns(&self.left_out);
        let adapted = if self.is_split_by_user() { UNLIKE_SPLIT } else { ADAPTED };
        caveats.extend(of_predictions(self.graph()));
        caveats.extend(self.of_unused_attributes());
        caveats.extend(self.is_adapted().then(|| adapted.into()));
        caveats
    }

    /// The paper's methods know an edge only by its ends.
    fn of_unused_attributes(&self) -> Option<String> {
        let method = self.method();
        let is_unused = !GENERAL.contains(&method) && !self.graph().edge_attributes().is_empty();
        is_unused
            .then(|| format!("{method} uses no edge attribute or time; the method context does"))
    }

    /// The columns that these pairs are answered without, because they give known weights away.
    pub fn caveats_for(&self, pairs: &crate::Pairs) -> Vec<String> {
        self.giveaways_in(pairs).map_or(Vec::new(), |left_out| of_columns(&left_out))
    }

    /// The same for the verdicts of an audit at a false discovery rate, and whether a lone wrong weight could be flagged.
    pub fn caveats_of_audit(&self, verdicts: &[Verdict], fdr: f64) -> Vec<String> {
        let mut caveats =
            self.caveats_of(&verdicts.iter().map(|verdict| verdict.answer).collect::<Vec<_>>());
        let fewest = (verdicts.len() as f64 / (fdr * (self.calibration_size() + 1) as f64)).ceil();
        if fewest > 1.0 && !verdicts.iter().any(|verdict| verdict.flagged) {
            caveats.push(format!(
                "with {} calibration weights, fewer than {fewest} wrong weights among so many rows cannot be flagged; look at the first rows",
                self.calibration_size()
            ));
        }
        caveats
    }

    /// How many of this model's answers have no guarantee, by cause, and how many are for known weights.
    pub fn caveats_of(&self, answers: &[Answer]) -> Vec<String> {
        let mut caveats =
            of_doubts(self.graph(), answers.iter().filter_map(|a| a.doubt), "answers");
        let known = answers.iter().filter(|answer| answer.basis == Basis::Known).count();
        caveats.extend((known > 0).then(|| {
            format!("{known} of the pairs have a known weight, which the model may have trained on; an audit judges those fairly")
        }));
        caveats
    }
}

/// No check can find every fitted prediction, and a split says which they are.
pub(crate) fn of_predictions(graph: &Graph) -> Option<String> {
    let name = graph.edge_attributes()
        [graph.prediction_column().filter(|_| graph.split().is_none())?]
    .name();
    Some(format!(
        "coverage holds only if each known row's {name:?} comes from a model that never saw its weight"
    ))
}

pub(crate) fn of_columns(left_out: &LeftOut) -> Vec<String> {
    let caveat = |name: &String| match left_out.giveaways.contains(name) {
        true => format!(
            "the column {name:?} is left out, because it gives the known rows' own weights away; compute it out of fold, so that no row's value depends on its own weight"
        ),
        false => format!(
            "the column {name:?} is left out, because the blanks lack it much more often than the known rows"
        ),
    };
    left_out.names.iter().map(caveat).collect()
}

/// A line for each cause of doubt about some `things`.
pub(crate) fn of_doubts(
    graph: &Graph,
    doubts: impl Iterator<Item = Doubt>,
    things: &str,
) -> Vec<String> {
    let mut counts = BTreeMap::new();
    doubts.for_each(|doubt| *counts.entry(doubt).or_insert(0) += 1);
    let line = |(doubt, count)| {
        let widened = if matches!(doubt, Doubt::NotConformal | Doubt::Horizon) {
            ""
        } else {
            "; each spans at least the central range of all weights"
        };
        format!(
            "the guarantee is none for {count} of the {things}, because {}{widened}",
            cause(graph, doubt)
        )
    };
    counts.into_iter().map(line).collect()
}

fn cause(graph: &Graph, doubt: Doubt) -> String {
    match doubt {
        Doubt::NotConformal => "the method is not conformal".into(),
        Doubt::NotDescribed => "the method cannot describe such a pair".into(),
        Doubt::ColdEnd => {
            "an end has no known weight, and no such end of its degree could calibrate".into()
        }
        Doubt::EdgeAttribute(at) => {
            let mut columns =
                graph.edge_attributes().iter().chain(graph.timeline().map(Timeline::column));
            format!(
                "no known edge has such a value of {:?}",
                columns.nth(at as usize).map_or("", Attribute::name)
            )
        }
        Doubt::NodeAttribute(at) => format!(
            "no node with a known weight has such a value of {:?}",
            graph.node_attributes().get(at as usize).map_or("", Attribute::name)
        ),
        Doubt::RowOrder => {
            "they lie in one part of the rows, and the weights drift in the order of the rows"
                .into()
        }
        Doubt::Horizon => "they lie further ahead than the history can vouch for".into(),
        _ => "too few known edges are like them".into(),
    }
}
