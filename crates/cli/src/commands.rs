//! The three commands.

use std::path::Path;

use anyhow::{Result, bail};
use edgecp::{AskedRows, Format, Model, Pairs, Source, Summary, WeightedGraph};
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

fn read(
    edges: &Path,
    reading: &Reading,
    keeps_rows: bool,
    display: &Display,
) -> Result<(WeightedGraph, Summary, AskedRows)> {
    display.listener().report("reading", 0, 1);
    let nodes = reading.nodes.as_deref().map(open).transpose()?;
    let (edges, options) = (open(edges)?, reading.options());
    let (data, summary, rows) = if keeps_rows {
        edgecp::read_edges_and_rows(edges, nodes, &options)?
    } else {
        let (data, summary) = edgecp::read_edges(edges, nodes, &options)?;
        (data, summary, AskedRows::default())
    };
    display.note(summary::of_reading(&data, &summary).join("\n"));
    Ok((data, summary, rows))
}

fn read_pairs(
    source: &Source,
    data: &WeightedGraph,
    reading: &Reading,
) -> Result<(Pairs, AskedRows)> {
    let options = reading.options().with_end_names(data.end_names());
    Ok(edgecp::read_pairs_and_rows(
        source,
        data.graph().edge_attributes(),
        data.graph().timeline().map(edgecp::Timeline::column),
        &options,
    )?)
}

fn load(path: &Path, alpha: Option<f64>, display: &Display) -> Result<Model> {
    let model = Model::load_with_progress(path, display.listener())?;
    Ok(alpha.into_iter().try_fold(model, Model::with_alpha)?)
}

/// A model, and what it is asked.
struct Job {
    model: Model,
    answers_blanks: bool,
    pairs: Pairs,
    /// The blank rows and the pairs, with all of their own columns.
    rows: Vec<AskedRows>,
}

fn predict(flags: &Predict, display: Display) -> Result<()> {
    let inputs =
        [&flags.edges, &flags.pairs, &flags.model, &flags.reading.nodes].map(Option::as_deref);
    let output = Output::new(flags.output.as_deref(), &inputs)?;
    let format = flags.output.as_ref().map_or(Ok(Format::Csv), Format::of)?;
    let pairs = flags.pairs.as_deref().map(open).transpose()?;
    let pairs_permissions = pairs.as_ref().and_then(Source::permissions);
    let Job { model, answers_blanks, pairs, rows } = match (&flags.model, &flags.edges) {
        (Some(path), _) => job_of_saved_model(path, pairs, flags, &display)?,
        (None, Some(edges)) => job_of_edges(edges, pairs, flags, &display)?,
        (None, None) => bail!("give an edge list or --model"),
    };

    let mut answers = if answers_blanks { model.predict_blanks()? } else { Vec::new() };
    answers.extend(model.predict(&pairs)?);
    if answers.is_empty() {
        bail!("there is nothing to answer; give --pairs with at least one pair");
    }
    display.note(
        [
            summary::of_model(&model),
            model.caveats_for(&pairs),
            summary::of_answers(&model, &answers),
        ]
        .concat()
        .join("\n"),
    );
    drop(display);
    let table = match flags.all_columns {
        true => edgecp::table_with_rows(&rows, &answers)?,
        false => model.table(&answers),
    };
    let permissions = [model.permissions(), pairs_permissions].into_iter().flatten();
    output.write(permissions.reduce(|a, b| a & b), |out| format.write(&table, out))
}

fn job_of_saved_model(
    path: &Path,
    pairs: Option<Source>,
    flags: &Predict,
    display: &Display,
) -> Result<Job> {
    if flags.all_columns && pairs.is_none() {
        bail!("a model does not keep every column of its rows; give --pairs with --all-columns");
    }
    let model = load(path, flags.training.alpha, display)?;
    if model.was_refitted() {
        display.note(summary::REFITTED);
        display.note(format_args!("to keep it: edgecp fit --model {} --save NEW", path.display()));
    }
    let mut options = flags.reading.options();
    options.pairs_header = options.header;
    let read = pairs.map(|source| model.read_pairs_and_rows(&source, &options)).transpose()?;
    let (mut pairs, rows) = read.unwrap_or_default();
    if let Some(nodes) = &flags.reading.nodes {
        pairs.nodes = Some(model.read_nodes(&open(nodes)?, &flags.reading.options())?);
    }
    Ok(Job { model, answers_blanks: flags.pairs.is_none(), pairs, rows: vec![rows] })
}

fn job_of_edges(
    edges: &Path,
    pairs: Option<Source>,
    flags: &Predict,
    display: &Display,
) -> Result<Job> {
    let options = flags.training.options()?.method(&flags.choice.method)?;
    let (data, _, blank_rows) = read(edges, &flags.reading, flags.all_columns, display)?;
    let read = pairs.map(|source| read_pairs(&source, &data, &flags.reading));
    let (pairs, pair_rows) = read.transpose()?.unwrap_or_default();
    if data.blanks().is_empty() && pairs.ids.is_empty() {
        bail!(
            "there is nothing to answer, because every row has a weight. Leave some weights \
             empty, give --pairs, or run `edgecp evaluate` to see how well they can be predicted"
        );
    }
    let rows = if flags.all_columns { vec![blank_rows, pair_rows] } else { Vec::new() };
    let model = Model::fit_for(&data, &pairs, &options.progress(display.listener()))?;
    Ok(Job { model, answers_blanks: true, pairs, rows })
}

fn evaluate(flags: &Evaluate, display: Display) -> Result<()> {
    if flags.report.as_deref() == Some(Path::new("-")) {
        bail!("a report is written to a file; give --report a path");
    }
    let inputs =
        [Some(flags.edges.as_path()), flags.pairs.as_deref(), flags.reading.nodes.as_deref()];
    let table = Output::new(None, &inputs)?;
    let page = Output::new(flags.report.as_deref(), &inputs)?;
    let options = flags.training.options()?.progress(display.listener());
    let (data, summary, _) = read(&flags.edges, &flags.reading, false, &display)?;
    let evaluation = match &flags.pairs {
        Some(path) => {
            let (pairs, _) = read_pairs(&open(path)?, &data, &flags.reading)?;
            edgecp::evaluate_for(&data, &pairs, &flags.methods, &options)?
        }
        None => edgecp::evaluate(&data, &flags.methods, flags.blank, &options)?,
    };
    let kind = match (&flags.pairs, flags.blank) {
        (Some(_), _) => "like the pairs".into(),
        (None, Some(hiding)) => format!("in the pattern {}", format!("{hiding:?}").to_lowercase()),
        (None, None) if data.blanks().is_empty() => "at random".into(),
        (None, None) => "like the file's own blanks".to_owned(),
    };
    let hid = format!("hid {} known weights {kind}, and predicted them", evaluation.hidden);
    display.note(&hid);
    evaluation.caveats.iter().for_each(|caveat| display.note(caveat));
    drop(display);
    if flags.report.is_some() {
        let name = flags.edges.file_name().unwrap_or_default().to_string_lossy();
        let mut lines = summary::of_reading(&data, &summary);
        lines.push(hid);
        let html = evaluation.report(&name, &format!("edgecp {}.", lines.join("; "))).to_html();
        page.write(data.provenance().permissions, |out| out.write_all(html.as_bytes()))?;
    }
    let text = if flags.json {
        serde_json::to_string_pretty(&evaluation)? + "\n"
    } else {
        evaluation.table().to_string()
    };
    table.write(None, |out| out.write_all(text.as_bytes()))
}

fn fit(flags: &Fit, display: &Display) -> Result<()> {
    if flags.save == Path::new("-") {
        bail!("a model is saved to a file; give --save a path");
    }
    let inputs = [&flags.edges, &flags.model, &flags.reading.nodes].map(Option::as_deref);
    Output::new(Some(&flags.save), &inputs)?;
    let model = match (&flags.model, &flags.edges) {
        (Some(path), _) => load(path, flags.training.alpha, display)?,
        (None, Some(edges)) => {
            let options = flags.training.options()?.method(&flags.choice.method)?.savable()?;
            let (data, ..) = read(edges, &flags.reading, false, display)?;
            Model::fit(&data, &options.progress(display.listener()))?
        }
        (None, None) => bail!("give an edge list or --model"),
    };
    if model.was_refitted() {
        display.note(summary::REFITTED);
    }
    model.save(&flags.save)?;
    display.note(summary::of_model(&model).join("\n"));
    display.note(format_args!("saved the model to {}", flags.save.display()));
    Ok(())
}
