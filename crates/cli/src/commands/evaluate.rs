//! `edgecp evaluate`.

use std::path::Path;

use anyhow::{Result, bail};
use edgecp::{Evaluation, Grouping, WeightedGraph};

use super::read;
use crate::files::{Output, open};
use crate::flags::Evaluate;
use crate::{Display, summary};

pub fn run(flags: &Evaluate, display: Display) -> Result<()> {
    if [&flags.report, &flags.output].iter().any(|path| path.as_deref() == Some(Path::new("-"))) {
        bail!("the scores go to standard output; give --report and --output a path");
    }
    if flags.report.is_some() && flags.report == flags.output {
        bail!("--report and --output name one file");
    }
    let inputs =
        [Some(flags.edges.as_path()), flags.pairs.as_deref(), flags.reading.nodes.as_deref()];
    let scores = Output::new(None, &inputs)?;
    let page = Output::new(flags.report.as_deref(), &inputs)?;
    let rows = Output::new(flags.output.as_deref(), &inputs)?.for_table()?;
    let options = flags.training.options()?.progress(display.listener());
    let (data, summary, _) = read(&flags.edges, &flags.reading, false, &display)?;
    let grouping = flags.by.as_deref().map(|column| Grouping::new(&data, column)).transpose()?;
    let mut evaluation = match (&flags.pairs, flags.ahead) {
        (Some(path), _) => {
            let (pairs, _) =
                edgecp::read_pairs_about(&data, &open(path)?, &flags.reading.options())?;
            edgecp::evaluate_for(&data, &pairs, &flags.methods, &options)?
        }
        (None, Some(periods)) => edgecp::backtest(&data, periods, &flags.methods, &options)?,
        (None, None) => edgecp::evaluate(&data, &flags.methods, flags.blank, &options)?,
    };
    grouping.iter().for_each(|grouping| grouping.apply(&mut evaluation));

    let hid = what_was_hidden(flags, &data, &evaluation);
    display.note(&hid);
    evaluation.caveats.iter().for_each(|caveat| display.note(caveat));
    drop(display);
    let permissions = data.provenance().permissions;
    if flags.report.is_some() {
        let name = flags.edges.file_name().unwrap_or_default().to_string_lossy();
        let mut lines = summary::of_reading(&data, &summary);
        lines.push(hid);
        let html = evaluation.report(&name, &format!("edgecp {}.", lines.join("; "))).to_html();
        page.write(permissions, |out| out.write_all(html.as_bytes()))?;
    }
    if flags.output.is_some() {
        rows.write_table(permissions, &edgecp::hidden_rows(&evaluation))?;
    }
    let text = if flags.json {
        serde_json::to_string_pretty(&evaluation)? + "\n"
    } else {
        evaluation.to_string()
    };
    scores.write(None, |out| out.write_all(text.as_bytes()))
}

fn what_was_hidden(flags: &Evaluate, data: &WeightedGraph, evaluation: &Evaluation) -> String {
    if evaluation.origins > 0 {
        return format!(
            "backtest: forecast {} known weights from {} earlier times",
            evaluation.hidden, evaluation.origins
        );
    }
    let kind = match (&flags.pairs, flags.blank) {
        _ if data.graph().split().is_some() => "among those that are marked to calibrate".into(),
        (Some(_), _) => "like the pairs".into(),
        (None, Some(hiding)) => format!("in the pattern {}", format!("{hiding:?}").to_lowercase()),
        (None, None) if data.blanks().is_empty() => "at random".into(),
        (None, None) => "like the file's own blanks".to_owned(),
    };
    format!("hid {} known weights {kind}, and predicted them", evaluation.hidden)
}
