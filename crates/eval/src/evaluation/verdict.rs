//! Whether the first method's answers can be trusted, in plain words.

use super::{Evaluation, Outcome};
use crate::{Block, Cell, Mark, figure, percent};

/// The methods that a real one should beat.
const BASELINES: [&str; 2] = ["last-value", "no-model"];
/// With fewer hidden weights, coverage is known to no better than six points.
const FEW_HIDDEN: usize = 100;
/// A Winkler score above this share of the baseline's is no gain worth a model.
const LEAST_GAIN: f64 = 0.95;
/// A group's coverage may lie this far below the level by design, as that of the widest intervals does.
const ALLOWED_SHORTFALL: f64 = 0.04;
/// More answers than this without a guarantee are worth a warning.
const MOST_UNVOUCHED: f64 = 0.05;

/// One thing that was found, and whether it is cause for care.
struct Finding {
    text: String,
    is_worrying: bool,
}

impl Evaluation {
    /// One sentence on whether the first method's intervals can be trusted, and what bears that out.
    pub fn verdict(&self) -> Option<(Mark, String, Vec<String>)> {
        let outcome = self.methods.first()?;
        let coverage = outcome.metrics.coverage;
        let held = format!(
            "The intervals of {} held {} of {} hidden weights, where {} was asked for. Chance alone moves that by about {}.",
            outcome.method,
            percent(coverage),
            self.hidden,
            percent(self.level()),
            percent(2.0 * self.coverage_error(outcome, self.hidden)),
        );
        let others = [
            self.against_baseline(outcome),
            self.worst_group(outcome),
            total(outcome),
            unvouched(outcome),
        ];
        let findings: Vec<_> = others.into_iter().flatten().collect();
        let (mark, claim) = if self.is_short(outcome, coverage, self.hidden) {
            (Mark::Bad, "The intervals miss more often than they say.")
        } else if self.hidden < FEW_HIDDEN {
            (Mark::Mixed, "Too few weights could be hidden to tell.")
        } else if findings.iter().any(|finding| finding.is_worrying) {
            (Mark::Mixed, "The intervals hold on average, with the limits below.")
        } else {
            (Mark::Good, "The intervals hold as often as they say.")
        };
        Some((
            mark,
            claim.into(),
            [held].into_iter().chain(findings.into_iter().map(|finding| finding.text)).collect(),
        ))
    }

    pub(super) fn verdict_block(&self) -> Option<Block> {
        let (mark, claim, findings) = self.verdict()?;
        let word = match mark {
            Mark::Good => "Trust them",
            Mark::Mixed => "Take care",
            Mark::Bad => "Do not trust them",
        };
        Some(Block::Verdict { claim, verdict: Cell::from(word).marked(mark, true), findings })
    }

    fn against_baseline(&self, outcome: &Outcome) -> Option<Finding> {
        let baseline = BASELINES
            .iter()
            .find_map(|&name| self.methods[1..].iter().find(|other| other.method == name))?;
        let [own, theirs] = [outcome, baseline].map(|outcome| outcome.metrics);
        let what = if baseline.method == BASELINES[0] {
            "carrying the last value forward"
        } else {
            "one range for all edges"
        };
        let is_worrying = own.winkler > LEAST_GAIN * theirs.winkler;
        let text = format!(
            "They are {} wide on average, and a prediction is off by {}. With {what} these are {} and {}{}.",
            figure(own.width),
            figure(own.mae),
            figure(theirs.width),
            figure(theirs.mae),
            if is_worrying { ", so the model adds little" } else { "" },
        );
        Some(Finding { text, is_worrying })
    }

    /// The group that is covered least, if chance does not explain it.
    fn worst_group(&self, outcome: &Outcome) -> Option<Finding> {
        let column = self.column.as_deref().unwrap_or_default();
        let kinds = [
            (column, &outcome.by_column),
            ("the horizon", &outcome.by_horizon),
            ("the time", &outcome.by_period),
        ];
        let groups = kinds
            .into_iter()
            .flat_map(|(kind, groups)| groups.iter().map(move |group| (kind, group)));
        let short = groups.filter(|(_, group)| {
            self.is_short(outcome, group.coverage + ALLOWED_SHORTFALL, group.count)
        });
        let (kind, worst) = short.min_by(|a, b| a.1.coverage.total_cmp(&b.1.coverage))?;
        let text = format!(
            "Where {kind} is {}, only {} of {} were held.",
            worst.name,
            percent(worst.coverage),
            worst.count
        );
        Some(Finding { text, is_worrying: true })
    }
}

/// How far the means' sum is off, where weights add up to something.
fn total(outcome: &Outcome) -> Option<Finding> {
    let [truth, means, predictions] = outcome.totals;
    let text = format!(
        "The means add up to {} of the true total, and the predictions, which are medians, to {}.",
        percent(means / truth),
        percent(predictions / truth),
    );
    outcome.has_total().then_some(Finding { text, is_worrying: false })
}

fn unvouched(outcome: &Outcome) -> Option<Finding> {
    let share = outcome.share_without_guarantee;
    let text = format!("Nothing guarantees {} of the answers.", percent(share));
    (share > 0.0).then_some(Finding { text, is_worrying: share > MOST_UNVOUCHED })
}
