//! The three commands.

use std::path::Path;

use anyhow::{Result, bail};
use edgecp::{Model, Pairs, Summary, WeightedGraph, read_edges, read_pairs, write_csv};
use edgecp_cli::Display;

use crate::files::{Output, open};
use crate::flags::{Command, Evaluate, Fit, Predict, Reading};
use crate::summary;

pub fn run(command: Command) -> Result<()> {
    let display = Display::start();
    match command {
        Command::Predict(flags) => predict(&flags, display),
        Command::Evaluate(flags) => evaluate(&flags, display),
        Command::Fit(flags) => fit(&flags, &display),
    }
}

fn read(edges: &Path, reading: &Reading, display: &Display) -> Result<(WeightedGraph, Summary)> {
    display.listener().report("reading", 0, 1);
    let nodes = reading.nodes.as_deref().map(open).transpose()?;
    let (data, summary) = read_edges(open(edges)?, nodes, &reading.options())?;
    display.note(summary::of_reading(&data, &summary).join("\n"));
    Ok((data, summary))
}

fn predict(flags: &Predict, display: Display) -> Result<()> {
    let inputs =
        [&flags.edges, &flags.pairs, &flags.model, &flags.reading.nodes].map(Option::as_deref);
    let output = Output::new(flags.output.as_deref(), &inputs)?;
    let options =
        flags.training.options()?.method(&flags.choice.method)?.progress(display.listener());
    let (reading, questions) =
        (flags.reading.options(), flags.pairs.as_deref().map(open).transpose()?);

    let (model, pairs) = match (&flags.model, &flags.edges) {
        (Some(path), _) => {
            let model = Model::load(path)?.with_progress(display.listener());
            let model = flags.training.alpha.into_iter().try_fold(model, Model::with_alpha)?;
            let pairs = questions.map(|source| model.read_pairs(&source, &reading)).transpose()?;
            (model, pairs.unwrap_or_default())
        }
        (None, Some(edges)) => {
            let (data, _) = read(edges, &flags.reading, &display)?;
            let (wanted, reading) =
                (data.graph().edge_attributes(), reading.with_end_names(data.end_names()));
            let pairs: Pairs = questions
                .map(|source| read_pairs(&source, wanted, &reading))
                .transpose()?
                .unwrap_or_default();
            if data.blanks().is_empty() && pairs.ids.is_empty() {
                bail!(
                    "there is nothing to answer, because every row has a weight. Leave some weights \
                     empty, give --pairs, or run `edgecp evaluate` to see how well they can be predicted"
                );
            }
            (Model::fit_for(&data, &pairs, &options)?, pairs)
        }
        (None, None) => bail!("give an edge list or --model"),
    };
    let only_pairs = flags.model.is_some() && flags.pairs.is_some();
    let mut answers = if only_pairs { Vec::new() } else { model.predict_blanks()? };
    answers.extend(model.predict(&pairs)?);
    if answers.is_empty() {
        bail!("there is nothing to answer; give --pairs with at least one pair");
    }
    display.note([summary::of_model(&model), summary::of_answers(&answers)].concat().join("\n"));
    drop(display);
    output.write(|out| write_csv(&answers, out))
}

fn evaluate(flags: &Evaluate, display: Display) -> Result<()> {
    if flags.report.as_deref() == Some(Path::new("-")) {
        bail!("a report is written to a file; give --report a path");
    }
    let inputs = [Some(flags.edges.as_path()), flags.reading.nodes.as_deref()];
    let (table, page) =
        (Output::new(None, &inputs)?, Output::new(flags.report.as_deref(), &inputs)?);
    let options = flags.training.options()?.progress(display.listener());
    let (data, summary) = read(&flags.edges, &flags.reading, &display)?;
    let evaluation = edgecp::evaluate(&data, &flags.methods, flags.blank, &options)?;
    display.note(format_args!("hid {} known weights and predicted them", evaluation.hidden));
    if !data.blanks().is_empty() {
        display.note("the figures are for those, and hold for the file's own blanks only if --blank hides edges like them");
    }
    if evaluation.adapted {
        display.note(summary::ADAPTED);
    }
    drop(display);
    if flags.report.is_some() {
        let name = flags.edges.file_name().unwrap_or_default().to_string_lossy();
        let mut lines = summary::of_reading(&data, &summary);
        lines.extend(evaluation.adapted.then(|| summary::ADAPTED.into()));
        let html = evaluation.report(&name, &format!("edgecp {}.", lines.join("; "))).to_html();
        page.write(|out| out.write_all(html.as_bytes()))?;
    }
    let text = if flags.json {
        serde_json::to_string_pretty(&evaluation)? + "\n"
    } else {
        evaluation.table().to_string()
    };
    table.write(|out| out.write_all(text.as_bytes()))
}

fn fit(flags: &Fit, display: &Display) -> Result<()> {
    if flags.save == Path::new("-") {
        bail!("a model is saved to a file; give --save a path");
    }
    Output::new(Some(&flags.save), &[Some(&flags.edges), flags.reading.nodes.as_deref()])?;
    let options = flags
        .training
        .options()?
        .method(&flags.choice.method)?
        .savable()?
        .progress(display.listener());
    let (data, _) = read(&flags.edges, &flags.reading, display)?;
    let model = Model::fit(&data, &options)?;
    model.save(&flags.save)?;
    display.note(summary::of_model(&model).join("\n"));
    display.note(format_args!("saved the model to {}", flags.save.display()));
    Ok(())
}
