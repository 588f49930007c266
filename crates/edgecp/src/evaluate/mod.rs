//! Trying methods on a graph's own known weights.

mod like_pairs;

use edgecp_eval::Evaluation;
use edgecp_graph::{Hiding, Questions, WeightedGraph};
use edgecp_method::{Folds, Method, NO_MODEL, Pattern};
use edgecp_read::Pairs;

use crate::screen::LeftOut;
use crate::{Error, Options, asking, caveats};

/// Hides about a fifth of the known weights, and scores each of the named methods on them. The methods
/// are fitted as [`Model::fit`](crate::Model::fit) fits them, on the same folds.
///
/// With `None` for a pattern, the hidden edges are like the graph's own blanks.
pub fn evaluate(
    data: &WeightedGraph,
    methods: &[impl AsRef<str>],
    hiding: impl Into<Option<Hiding>>,
    options: &Options,
) -> Result<Evaluation, Error> {
    let left_out = LeftOut::of(data, &Pairs::default());
    let data = left_out.applied_to(data);
    let (graph, known, seed) = (data.graph(), data.known_edges(), options.settings().seed);
    let hiding = hiding.into();
    let hidden = match hiding {
        Some(hiding) => hiding.choose(graph, &known, seed),
        None => like_the_blanks(&data, &known, seed)?,
    };
    let mut evaluation = score(
        &data.hiding(&hidden),
        &Questions::about_edges(graph, &hidden),
        &weights(&data, &hidden),
        methods,
        options,
    )?;

    evaluation.caveats.extend(caveats::of_columns(&left_out));
    let blanks: Vec<_> = data.blanks().iter().map(|blank| blank.edge).collect();
    if hiding.is_some() && !blanks.is_empty() {
        evaluation.caveats.push("the figures hold for the graph's own blanks only if this pattern hides edges like them".into());
    }
    evaluation.caveats.extend(unlike_any(
        &data,
        &Questions::about_edges(graph, &blanks),
        "blanks",
        options,
    )?);
    Ok(evaluation)
}

/// Like [`evaluate`], but takes edges like the `pairs` out of the graph, and asks about them as pairs.
pub fn evaluate_for(
    data: &WeightedGraph,
    pairs: &Pairs,
    methods: &[impl AsRef<str>],
    options: &Options,
) -> Result<Evaluation, Error> {
    let left_out = LeftOut::of(data, pairs);
    let data = left_out.applied_to(data);
    let asked = asking::questions(data.graph(), pairs, &[]);
    let hidden = like_pairs::choose(&data, &asked.to_vec(), options.settings().seed)?;
    let (rest, questions) = like_pairs::take_out(&data, &hidden, &asked.to_vec())?;
    let mut evaluation = score(&rest, &questions, &weights(&data, &hidden), methods, options)?;
    evaluation.caveats.extend(caveats::of_columns(&left_out));
    evaluation
        .caveats
        .push("the figures hold for pairs that are real edges, which the graph lacks".into());
    evaluation.caveats.extend(unlike_any(&data, &asked, "pairs", options)?);
    Ok(evaluation)
}

fn weights(data: &WeightedGraph, edges: &[u32]) -> Vec<f64> {
    edges.iter().map(|&edge| data.weights()[edge as usize]).collect()
}

/// Known edges in the pattern of those that are not `known`.
fn like_the_blanks(data: &WeightedGraph, known: &[u32], seed: u64) -> Result<Vec<u32>, Error> {
    let size = (Hiding::SHARE * known.len() as f64) as usize;
    Ok(match edgecp_blanks::pattern(data.graph(), known)? {
        // The folds are drawn from `seed` itself.
        Some(pattern) => pattern.draw(known, size, seed.wrapping_add(1)),
        None => Hiding::Random.choose(data.graph(), known, seed),
    })
}

/// Fits the methods to what is left of a graph, and scores them on what was hidden.
fn score(
    rest: &WeightedGraph,
    questions: &Questions,
    truth: &[f64],
    methods: &[impl AsRef<str>],
    options: &Options,
) -> Result<Evaluation, Error> {
    let methods: Vec<Method> =
        methods.iter().map(|name| crate::method(name.as_ref())).collect::<Result<_, _>>()?;
    let folds: Folds =
        options.folds(rest, &methods, crate::Tense::Within).map_err(|error| match error {
            Error::Method(edgecp_method::Error::TooFewKnown { needed, found }) => {
                Error::TooFewLeft { needed, found }
            }
            other => other,
        })?;
    if questions.is_empty() {
        return Err(Error::NothingHidden);
    }
    let mut evaluation = Evaluation::run_on(&methods, &folds, &questions.to_vec(), truth)?;
    evaluation.caveats.extend(evaluation.adapted.then(|| caveats::ADAPTED.into()));
    for outcome in evaluation.methods.iter().filter(|outcome| outcome.share_without_guarantee > 0.0)
    {
        let share = edgecp_eval::percent(outcome.share_without_guarantee);
        evaluation
            .caveats
            .push(format!("{share} of the answers of {} have the guarantee none", outcome.method));
    }
    Ok(evaluation)
}

/// Says how many of the user's own questions are like no known edge, and so like no hidden one.
fn unlike_any(
    data: &WeightedGraph,
    questions: &Questions,
    things: &str,
    options: &Options,
) -> Result<Vec<String>, Error> {
    use edgecp_method::Doubt::{EdgeAttribute, NodeAttribute, RowOrder};
    if questions.is_empty() {
        return Ok(Vec::new());
    }
    // These doubts hardly depend on the method.
    let model = NO_MODEL.fit(&options.folds(data, &[NO_MODEL], crate::Tense::Within)?)?;
    let questions = questions.to_vec();
    let doubts = questions.iter().filter_map(|question| model.standing(question).doubt());
    let doubts =
        doubts.filter(|doubt| matches!(doubt, EdgeAttribute(_) | NodeAttribute(_) | RowOrder));
    let lines = caveats::of_doubts(data.graph(), doubts, things);
    Ok(lines.into_iter().map(|line| format!("no figure here speaks for these: {line}")).collect())
}
