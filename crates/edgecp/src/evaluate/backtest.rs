//! Forecasting known weights from several earlier times.

use edgecp_eval::{Evaluation, Rounds};
use edgecp_graph::{Question, WeightedGraph};
use edgecp_method::LAST_VALUE;
use edgecp_read::Pairs;

use super::Subject;
use crate::{Error, Options, Tense, asking};

/// The origins. One says little, since the rows of a period miss together, and each is a whole fit.
const ORIGINS: usize = 5;
/// A graph of more rows than this has only so many.
const LARGE: usize = 1_000_000;
const LARGE_ORIGINS: usize = 3;
/// The earliest origin leaves at least this share of the history, and of the known rows, to fit to.
const LEAST_LEFT: f64 = 0.5;
/// Where times are not regular, an origin's forecasts reach far enough to have this share of the known rows.
const LEAST_ROW_SHARE: f64 = 0.02;

/// Forecasts the next `periods` from each of several origins, as [`Model::fit`](crate::Model::fit) would have then,
/// and scores each of the named methods beside carrying the last value forward.
pub fn backtest(
    data: &WeightedGraph,
    periods: usize,
    methods: &[impl AsRef<str>],
    options: &Options,
) -> Result<Evaluation, Error> {
    Subject::new(data, &Pairs::default(), methods, options)?.backtest(periods as f64, &[])
}

impl Subject<'_> {
    /// How many periods ahead the furthest of some questions lies, if most of them are forecasts. Without any
    /// questions, a graph over time is taken to be asked about its next period.
    pub(super) fn horizon_of(&self, asked: &[Question]) -> Option<f64> {
        let timeline = self.seen.graph().timeline()?;
        let ahead = |question: &Question| {
            timeline.clock().position(question.time) - timeline.clock().position(timeline.span()[1])
        };
        let forecasts =
            asked.iter().filter(|question| Tense::of(question.time, &self.seen) == Tense::Ahead);
        (2 * forecasts.clone().count() >= asked.len())
            .then(|| forecasts.map(ahead).fold(1.0, f64::max).ceil())
    }

    /// `asked` are the user's own questions.
    pub(super) fn backtest(
        mut self,
        periods: f64,
        asked: &[Question],
    ) -> Result<Evaluation, Error> {
        let seen = self.seen.clone();
        let (graph, known) = (seen.graph(), seen.known_edges());
        let timeline = graph.timeline().ok_or(Error::NoTime)?;
        let mut times: Vec<_> = known.iter().map(|&at| graph.time_of(at)).collect();
        times.sort_unstable_by(f64::total_cmp);
        let position = |time: f64| timeline.clock().position(time);
        let span = position(timeline.span()[1]);
        let reach = periods.min((span * (1.0 - LEAST_LEFT)).floor()).max(1.0);
        let least_rows = if timeline.clock().is_regular() {
            1
        } else {
            (LEAST_ROW_SHARE * times.len() as f64) as usize
        };

        self.methods.push(LAST_VALUE);
        let mut rounds = Rounds::new(&self.methods);
        // The rows that are known at each origin, from the latest.
        let mut left = times.len();
        for round in 0..if times.len() > LARGE { LARGE_ORIGINS } else { ORIGINS } {
            let end = times[left - 1];
            let by_time = times.partition_point(|&time| position(time) <= position(end) - reach);
            let by_rows =
                times.partition_point(|&time| time < times[left.saturating_sub(least_rows.max(1))]);
            left = by_time.min(by_rows);
            let has_history = left > 0 && times[0] < times[left - 1];
            if round == 0 && !has_history {
                return Err(Error::ShortHistory);
            }
            if round > 0 && !(has_history && left as f64 >= LEAST_LEFT * times.len() as f64) {
                break;
            }
            let origin = times[left - 1];
            let hidden: Vec<_> = known
                .iter()
                .copied()
                .filter(|&at| graph.time_of(at) > origin && graph.time_of(at) <= end)
                .collect();
            let past = seen.until(origin);
            let questions = asking::about_observations(graph, &hidden, past.graph());
            self.add_round(&mut rounds, &past, Tense::Ahead, &questions, &hidden)?;
        }

        let mut evaluation = self.finish(rounds);
        if reach < periods {
            evaluation.caveats.push(format!(
                "the history is too short to try more than {reach} of the {periods} periods ahead"
            ));
        }
        let gaps = asked
            .iter()
            .filter(|question| Tense::of(question.time, &seen) == Tense::Within)
            .count();
        evaluation.caveats.extend(
            (gaps > 0)
                .then(|| format!("no figure here speaks for the {gaps} gaps inside the history")),
        );
        Ok(evaluation)
    }
}
