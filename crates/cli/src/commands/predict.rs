//! `edgecp predict`.

use std::path::Path;

use anyhow::{Result, bail};
use edgecp::{AskedRows, Model, Pairs, Source};

use super::{load, read, shared_permissions};
use crate::files::{Output, open};
use crate::flags::Predict;
use crate::{Display, summary};

/// A model, and what it is asked.
struct Job {
    model: Model,
    answers_blanks: bool,
    pairs: Pairs,
    /// The blank rows and the pairs, with all of their own columns.
    rows: Vec<AskedRows>,
}

pub fn run(flags: &Predict, display: Display) -> Result<()> {
    let inputs =
        [&flags.edges, &flags.pairs, &flags.model, &flags.reading.nodes].map(Option::as_deref);
    let output = Output::new(flags.output.as_deref(), &inputs)?.for_table()?;
    let pairs = flags.pairs.as_deref().map(open).transpose()?;
    let pairs_permissions = pairs.as_ref().and_then(Source::permissions);
    let Job { model, answers_blanks, pairs, rows } = match (&flags.model, &flags.edges) {
        (Some(path), _) => job_of_saved_model(path, pairs, flags, &display)?,
        (None, Some(edges)) => job_of_edges(edges, pairs, flags, &display)?,
        (None, None) => bail!("give an edge list or --model"),
    };

    let decided = model.decide(answers_blanks, &pairs)?;
    if decided.answers.is_empty() {
        bail!("there is nothing to answer; give --pairs with at least one pair");
    }
    let lines = [
        summary::of_model(&model),
        model.caveats_for(&pairs),
        summary::of_answers(&model, &decided),
    ];
    display.note(lines.concat().join("\n"));
    drop(display);
    let table =
        if flags.all_columns { decided.table_with_rows(&rows)? } else { decided.table(&model) };
    output.write_table(shared_permissions([model.permissions(), pairs_permissions]), &table)
}

fn job_of_saved_model(
    path: &Path,
    pairs: Option<Source>,
    flags: &Predict,
    display: &Display,
) -> Result<Job> {
    let answers_blanks = pairs.is_none() && flags.ahead.is_none();
    if flags.all_columns && answers_blanks {
        bail!("a model does not keep every column of its rows; give --pairs with --all-columns");
    }
    let decisions = flags.deciding.decisions()?;
    let model = load(path, flags.training.alpha, display)?.with_decisions(decisions)?;
    if model.was_refitted() {
        display.note(format_args!("to keep it: edgecp fit --model {} --save NEW", path.display()));
    }
    let mut options = flags.reading.options();
    options.pairs_header = options.header;
    let (mut pairs, rows) = match (pairs, flags.ahead) {
        (Some(source), _) => model.read_pairs_and_rows(&source, &options)?,
        (None, Some(periods)) => model.next_periods(periods)?,
        (None, None) => Default::default(),
    };
    if let Some(nodes) = &flags.reading.nodes {
        pairs.nodes = Some(model.read_nodes(&open(nodes)?, &flags.reading.options())?);
    }
    let rows = if flags.all_columns { vec![rows] } else { Vec::new() };
    Ok(Job { model, answers_blanks, pairs, rows })
}

fn job_of_edges(
    edges: &Path,
    pairs: Option<Source>,
    flags: &Predict,
    display: &Display,
) -> Result<Job> {
    let options = flags
        .training
        .options()?
        .method(&flags.choice.method)?
        .decisions(flags.deciding.decisions()?);
    let (data, _, blank_rows) = read(edges, &flags.reading, flags.all_columns, display)?;
    let (pairs, pair_rows) = match (pairs, flags.ahead) {
        (Some(source), _) => edgecp::read_pairs_about(&data, &source, &flags.reading.options())?,
        (None, Some(periods)) => edgecp::next_periods(&data, periods)?,
        (None, None) => Default::default(),
    };
    if data.blanks().is_empty() && pairs.ids.is_empty() {
        let ask = if data.graph().timeline().is_some() { "--ahead or --pairs" } else { "--pairs" };
        bail!(
            "there is nothing to answer, because every row has a weight. Leave some weights \
             empty, give {ask}, or run `edgecp evaluate` to see how well they can be predicted"
        );
    }
    let rows = if flags.all_columns { vec![blank_rows, pair_rows] } else { Vec::new() };
    let model = Model::fit_for(&data, &pairs, &options.progress(display.listener()))?;
    Ok(Job { model, answers_blanks: true, pairs, rows })
}
