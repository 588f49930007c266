//! Which calibration edges stand to the model as a question does, and what that promises.

use edgecp_graph::Question;

use super::Calibrated;
use crate::{Doubt, Standing, View};

/// The calibration edges that give a question its threshold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Peers {
    /// Those that are like the blanks, with this many cold ends. Random blanks are all one group,
    /// which keeps their guarantee exact.
    Blanks { cold_ends: usize },
    /// Those that were drawn at random, seen in a view.
    Random(View),
}

impl Peers {
    pub fn view(self) -> View {
        if let Self::Random(view) = self { view } else { View::default() }
    }
}

impl Calibrated {
    /// What would stand behind a question's answer, as far as that shows without calibrating.
    pub fn standing(&self, question: &Question) -> Standing {
        self.judge(question).1
    }

    /// A question's peers, unless the model cannot describe it, and its standing.
    pub(super) fn judge(&self, question: &Question) -> (Option<Peers>, Standing) {
        let is_blank = question.edge.is_some();
        let cold_ends = self.support.cold(question.ends).count();
        let is_strange = (0..2).any(|end| self.support.is_strange(question, end));
        let is_outsized = is_strange && self.support.is_outsized(question);
        let mut view = View::default();
        if self.forecaster.has_views() {
            view = self.support.view(&self.graph, question);
        } else if !is_blank && !self.describes(question, cold_ends) {
            return (None, Standing::Doubtful(Doubt::NotDescribed));
        }

        let has_random_part = !self.random_rows.is_empty();
        let is_like_blanks = is_blank || cold_ends > 0 || !has_random_part;
        let peers = match view == View::default() && is_like_blanks {
            true => Peers::Blanks { cold_ends: if self.is_adapted() { cold_ends } else { 0 } },
            false => Peers::Random(view),
        };
        let doubt = if self.fixed {
            Some(Doubt::NotConformal)
        } else if is_outsized || (is_strange && !view.has_new_end()) {
            Some(Doubt::ColdEnd)
        } else {
            let of_order = (is_blank && self.drifts).then_some(Doubt::RowOrder);
            self.support.doubt(&self.graph, question).or(of_order)
        };
        let standing = match doubt {
            Some(doubt) => Standing::Doubtful(doubt),
            None if is_blank && !self.is_adapted() && view == View::default() => Standing::Exact,
            None => Standing::Approximate,
        };
        (Some(peers), standing)
    }

    /// Whether a forecaster without views has anything to say about a pair that is no edge.
    fn describes(&self, question: &Question, cold_ends: usize) -> bool {
        self.forecaster.answers_new_pairs()
            && question.ends.iter().all(|&end| (end as usize) < self.graph.node_count())
            && (cold_ends == 0 || self.support.holds_whole_nodes)
    }
}
