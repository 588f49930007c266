//! Which calibration edges stand to the model as a question does, and what that promises.

use edgecp_graph::Question;

use super::Calibrated;
use crate::support::{Novelty, Recency};
use crate::{Blackout, Doubt, End, Standing, View};

/// So many calibration rows of one novelty are expected to have five misses, and so can set a threshold.
const LEAST_NOVEL: usize = 50;

/// The calibration edges that give a question its threshold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Peers {
    /// Those that are like the blanks, in a view that hides nothing but what a horizon does. The group is the
    /// number of cold ends, or a forecast's [`Novelty`]. Random blanks are all one group, which keeps their
    /// guarantee exact.
    Blanks { view: View, group: usize },
    /// Those that were drawn at random, seen in a view.
    Random(View),
}

impl Peers {
    pub fn view(self) -> View {
        let (Self::Blanks { view, .. } | Self::Random(view)) = self;
        view
    }
}

impl Calibrated {
    /// What would stand behind a question's answer, as far as that shows without calibrating.
    pub fn standing(&self, question: &Question) -> Standing {
        self.judge(question).1
    }

    /// A question's peers, unless the model cannot describe it, and its standing.
    pub(super) fn judge(&self, question: &Question) -> (Option<Peers>, Standing) {
        if let Some(recency) = self.forecast_recency() {
            return self.judge_forecast(question, recency);
        }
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
            true => Peers::Blanks { view, group: if self.is_adapted() { cold_ends } else { 0 } },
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

    /// When the known weights were observed, if the questions are forecasts.
    pub(super) fn forecast_recency(&self) -> Option<&Recency> {
        self.support.recency.as_ref().filter(|_| self.is_forecast)
    }

    /// A new pair or node is calibrated on the latest rows that were new, if those are enough. Else it is
    /// calibrated on any, with their histories hidden.
    fn judge_forecast(&self, question: &Question, recency: &Recency) -> (Option<Peers>, Standing) {
        let novelty = recency.novelty(&self.graph, question.ends);
        let (horizon, is_too_far) = recency.horizon(&self.graph, question);
        let mut view = View { gaps: self.support.gaps(question), ..View::default() };
        view.blackout.horizon = horizon;
        let is_usual = self.novelty_counts[novelty as usize] >= LEAST_NOVEL;
        match novelty {
            Novelty::Pair if !is_usual => view.blackout.pair = [Blackout::ALL; 2],
            Novelty::Node if !is_usual => {
                for end in (0..2).filter(|&end| recency.is_new(question.ends[end])) {
                    view.ends[end] = End::unlinked(&self.graph, question, end);
                }
            }
            _ => {}
        }
        if !self.forecaster.has_views() {
            view = View::default();
        }
        let peers = if view.is_lacking() {
            Peers::Random(view)
        } else {
            Peers::Blanks { view, group: novelty as usize }
        };
        // With a single known time, no known row has a past.
        let has_no_past = novelty == Novelty::Nothing && self.novelty_counts[0] == 0;
        let doubt = (self.support.doubt(&self.graph, question))
            .or(has_no_past.then_some(Doubt::TooFewAlike))
            .or(is_too_far.then_some(Doubt::Horizon));
        (Some(peers), doubt.map_or(Standing::Approximate, Standing::Doubtful))
    }

    /// The same model, knowing how many of its calibration rows have each novelty at the shortest horizon.
    pub(super) fn with_novelty_counts(self) -> Self {
        let mut novelty_counts = [0; 3];
        if let Some(recency) = self.forecast_recency() {
            for &edge in &self.fold.edges {
                novelty_counts
                    [recency.novelty_of(&self.graph, edge, Blackout::default()) as usize] += 1;
            }
        }
        Self { novelty_counts, ..self }
    }

    /// The group of [`Peers::Blanks`] that a calibration edge belongs to.
    pub(super) fn group_of(&self, edge: u32, view: View) -> usize {
        match self.forecast_recency() {
            Some(recency) => recency.novelty_of(&self.graph, edge, view.blackout) as usize,
            None if self.is_adapted() => self.support.cold(self.graph.ends_of(edge)).count(),
            None => 0,
        }
    }

    /// Whether a forecaster without views has anything to say about a pair that is no edge.
    fn describes(&self, question: &Question, cold_ends: usize) -> bool {
        self.forecaster.answers_new_pairs()
            && question.ends.iter().all(|&end| (end as usize) < self.graph.node_count())
            && (cold_ends == 0 || self.support.holds_whole_nodes)
    }
}
