//! Trying methods on a graph's own known weights.

mod backtest;
mod grouping;
mod like_pairs;

pub use backtest::backtest;
use edgecp_context::{CONTEXT, GIVEN};
use edgecp_eval::{Evaluation, Rounds};
use edgecp_graph::{Hiding, Question, Questions, WeightedGraph};
use edgecp_method::{Method, NO_MODEL, Pattern};
use edgecp_read::Pairs;
pub use grouping::Grouping;

use crate::methods::GENERAL;
use crate::screen::{LeftOut, refuse_fitted};
use crate::{Error, Options, Tense, asking, caveats, tense};

/// With the user's own split, one in this many of the rows that are marked to calibrate is hidden. No other row has
/// a prediction to trust.
const MARKED_ONE_IN: usize = 3;

/// A graph as some methods see it.
struct Subject<'a> {
    given: &'a WeightedGraph,
    seen: WeightedGraph,
    left_out: LeftOut,
    methods: Vec<Method>,
    options: &'a Options,
}

/// Hides about a fifth of the known weights, and scores each of the named methods on them. The methods
/// are fitted as [`Model::fit`](crate::Model::fit) fits them, on the same folds. Without any names they are the default
/// method, `given` if the graph has the user's predictions, and `no-model`.
///
/// With `None` for a pattern, the hidden edges are like the graph's own blanks. If most of those are forecasts, or a
/// graph over time has none, that is a [`backtest`].
pub fn evaluate(
    data: &WeightedGraph,
    methods: &[impl AsRef<str>],
    hiding: impl Into<Option<Hiding>>,
    options: &Options,
) -> Result<Evaluation, Error> {
    let subject = Subject::new(data, &Pairs::default(), methods, options)?;
    let seen = &subject.seen;
    let blanks: Vec<_> = data.blanks().iter().map(|blank| blank.edge).collect();
    let asked = asking::about_observations(data.graph(), &blanks, seen.graph());
    let asked = asked.to_vec();
    let hiding = hiding.into();
    if let Some(periods) = subject.horizon_of(&asked).filter(|_| hiding.is_none()) {
        return subject.backtest(periods, &asked);
    }

    let (known, seed) = (seen.known_edges(), options.settings().seed);
    let hidden = match hiding {
        _ if seen.graph().split().is_some() => some_marked(seen, seed),
        Some(hiding) => hiding.choose(seen.graph(), &known, seed),
        None => like_the_blanks(seen, &known, seed)?,
    };
    let mut evaluation = subject.score(
        &seen.hiding(&hidden),
        &Questions::about_edges(seen.graph(), &hidden),
        &hidden,
    )?;
    if hiding.is_some() && !blanks.is_empty() {
        evaluation.caveats.push("the figures hold for the graph's own blanks only if this pattern hides edges like them".into());
    }
    evaluation.caveats.extend(subject.unlike_any(&asked, "blanks")?);
    Ok(evaluation)
}

/// Like [`evaluate`], but takes edges like the `pairs` out of the graph, and asks about them as pairs.
pub fn evaluate_for(
    data: &WeightedGraph,
    pairs: &Pairs,
    methods: &[impl AsRef<str>],
    options: &Options,
) -> Result<Evaluation, Error> {
    let subject = Subject::new(data, pairs, methods, options)?;
    let (seen, seed) = (&subject.seen, options.settings().seed);
    let asked = asking::questions(seen.graph(), pairs, &[]);
    let asked = asked.to_vec();
    if let Some(periods) = subject.horizon_of(&asked) {
        return subject.backtest(periods, &asked);
    }
    let hidden = match seen.graph().split() {
        Some(_) => some_marked(seen, seed),
        None => like_pairs::choose(seen, &asked, seed)?,
    };
    let (rest, questions) = like_pairs::take_out(seen, &hidden, &asked)?;
    let mut evaluation = subject.score(&rest, &questions, &hidden)?;
    evaluation
        .caveats
        .push("the figures hold for pairs that are real edges, which the graph lacks".into());
    evaluation.caveats.extend(subject.unlike_any(&asked, "pairs")?);
    Ok(evaluation)
}

/// Known edges in the pattern of those that are not `known`.
fn like_the_blanks(data: &WeightedGraph, known: &[u32], seed: u64) -> Result<Vec<u32>, Error> {
    let size = (Hiding::SHARE * known.len() as f64) as usize;
    // The folds are drawn from `seed` itself.
    let other_seed = seed.wrapping_add(1);
    let alike = match edgecp_blanks::pattern(data.graph(), known)? {
        Some(pattern) => Some(pattern.draw(known, size, other_seed)),
        None => edgecp_blanks::shifted_in_time(data.graph(), known, size, other_seed)?,
    };
    Ok(alike.unwrap_or_else(|| Hiding::Random.choose(data.graph(), known, seed)))
}

fn some_marked(data: &WeightedGraph, seed: u64) -> Vec<u32> {
    let mut marked = data.known_edges();
    marked.retain(|&at| data.graph().calibrates(at));
    edgecp_graph::Split::random(&marked, 0, marked.len() / MARKED_ONE_IN, !seed).test
}

impl<'a> Subject<'a> {
    fn new(
        given: &'a WeightedGraph,
        pairs: &Pairs,
        methods: &[impl AsRef<str>],
        options: &'a Options,
    ) -> Result<Self, Error> {
        let mut methods: Vec<_> =
            methods.iter().map(|name| crate::method(name.as_ref())).collect::<Result<_, _>>()?;
        if methods.is_empty() {
            let given = given.graph().prediction_column().map(|_| GIVEN);
            methods.extend([CONTEXT].into_iter().chain(given).chain([NO_MODEL]));
        }
        let left_out = LeftOut::of(given, pairs)?;
        refuse_fitted(&left_out.applied_to(given), pairs, options)?;
        let seen = tense::seen_by(&methods, &left_out.applied_to(given))?;
        Ok(Self { given, seen, left_out, methods, options })
    }

    /// Fits the methods to what is left of the graph, and has them answer some questions.
    fn add_round(
        &self,
        rounds: &mut Rounds,
        rest: &WeightedGraph,
        tense: Tense,
        questions: &Questions,
        hidden: &[u32],
    ) -> Result<(), Error> {
        let folds =
            self.options.folds(rest, &self.methods, tense).map_err(|error| match error {
                Error::Method(edgecp_method::Error::TooFewKnown { needed, found }) => {
                    Error::TooFewLeft { needed, found }
                }
                other => other,
            })?;
        if hidden.is_empty() {
            return Err(Error::NothingHidden);
        }
        let truth: Vec<_> = hidden.iter().map(|&edge| self.seen.weights()[edge as usize]).collect();
        Ok(rounds.add(&folds, &questions.to_vec(), &truth)?)
    }

    /// Scores the methods on the `hidden` observations, of which the `questions` ask.
    fn score(
        &self,
        rest: &WeightedGraph,
        questions: &Questions,
        hidden: &[u32],
    ) -> Result<Evaluation, Error> {
        let mut rounds = Rounds::new(&self.methods);
        self.add_round(&mut rounds, rest, Tense::Within, questions, hidden)?;
        Ok(self.finish(rounds))
    }

    fn finish(&self, rounds: Rounds) -> Evaluation {
        let mut evaluation = rounds.finish();
        evaluation.data = Some(self.given.clone());
        evaluation.caveats.extend(evaluation.adapted.then(|| caveats::ADAPTED.into()));
        for outcome in
            evaluation.methods.iter().filter(|outcome| outcome.share_without_guarantee > 0.0)
        {
            let share = edgecp_eval::percent(outcome.share_without_guarantee);
            evaluation.caveats.push(format!(
                "{share} of the answers of {} have the guarantee none",
                outcome.method
            ));
        }
        evaluation.caveats.extend(caveats::of_columns(&self.left_out));
        evaluation.caveats.extend(caveats::of_predictions(self.given.graph()));
        if self.given.graph().timeline().is_some() && self.seen.graph().timeline().is_none() {
            let general = GENERAL.join(", ");
            evaluation.caveats.push(format!(
                "no figure here speaks for later times, which only the methods {general} forecast"
            ));
        }
        evaluation
    }

    /// Says how many of the user's own questions are like no known edge, and so like no hidden one.
    fn unlike_any(&self, asked: &[Question], things: &str) -> Result<Vec<String>, Error> {
        use edgecp_method::Doubt::{EdgeAttribute, NodeAttribute, RowOrder};
        let (within, ahead): (Vec<&Question>, Vec<_>) = asked
            .iter()
            .partition(|question| Tense::of(question.time, &self.seen) == Tense::Within);
        let mut lines = Vec::new();
        if !within.is_empty() {
            // These doubts hardly depend on the method.
            let model =
                NO_MODEL.fit(&self.options.folds(&self.seen, &[NO_MODEL], Tense::Within)?)?;
            let doubts = within.iter().filter_map(|question| model.standing(question).doubt());
            let doubts = doubts
                .filter(|doubt| matches!(doubt, EdgeAttribute(_) | NodeAttribute(_) | RowOrder));
            lines = caveats::of_doubts(self.seen.graph(), doubts, things);
        }
        lines.extend((!ahead.is_empty()).then(|| {
            format!("{} of the {things} are forecasts, which take a backtest", ahead.len())
        }));
        Ok(lines
            .into_iter()
            .map(|line| format!("no figure here speaks for these: {line}"))
            .collect())
    }
}
