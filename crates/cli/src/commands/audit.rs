//! `edgecp audit`.

use std::path::Path;

use anyhow::{Result, ensure};
use edgecp::{Table, USUAL_FDR};
use edgecp_eval::percent;

use super::{load, read, shared_permissions};
use crate::Display;
use crate::files::{Output, open};
use crate::flags::Audit;

pub fn run(flags: &Audit, display: Display) -> Result<()> {
    let inputs =
        [Some(flags.edges.as_path()), flags.model.as_deref(), flags.reading.nodes.as_deref()];
    let output = Output::new(flags.output.as_deref(), &inputs)?.for_table()?;
    let (table, permissions) = match &flags.model {
        Some(model) => against_model(model, flags, &display)?,
        None => against_itself(flags, &display)?,
    };
    drop(display);
    output.write_table(permissions, &table)
}

fn against_itself(flags: &Audit, display: &Display) -> Result<(Table, Option<u32>)> {
    ensure!(
        flags.fdr.is_none(),
        "--fdr needs --model, since weights that judge each other give no p-values"
    );
    let options = flags.training.options()?.progress(display.listener());
    let (data, ..) = read(&flags.edges, &flags.reading, false, display)?;
    let audit = edgecp::audit(&data, &options)?;
    audit.caveats.iter().for_each(|caveat| display.note(caveat));
    display.note(format_args!(
        "judged {} known weights, each by a model that never trained on it",
        audit.rows.len()
    ));
    display.note("the chances rank the rows, and are no p-values: some rows come first even where none is wrong");
    Ok((audit.table(), data.provenance().permissions))
}

fn against_model(path: &Path, flags: &Audit, display: &Display) -> Result<(Table, Option<u32>)> {
    let source = open(&flags.edges)?;
    let model = load(path, flags.training.alpha, display)?;
    let (mut pairs, _, weights) = model.read_measurements(&source, &flags.reading.options())?;
    if let Some(nodes) = &flags.reading.nodes {
        pairs.nodes = Some(model.read_nodes(&open(nodes)?, &flags.reading.options())?);
    }
    let fdr = flags.fdr.unwrap_or(USUAL_FDR);
    let verdicts = model.audit(&pairs, &weights, fdr)?;
    ensure!(!verdicts.is_empty(), "there is nothing to judge, because no row has a weight");
    let flagged = verdicts.iter().filter(|verdict| verdict.flagged).count();
    display.note(format_args!(
        "flagged {flagged} of {} weights, at a false discovery rate of {}",
        verdicts.len(),
        percent(fdr)
    ));
    model.caveats_of_audit(&verdicts, fdr).iter().for_each(|caveat| display.note(caveat));
    Ok((
        model.verdict_table(&verdicts),
        shared_permissions([model.permissions(), source.permissions()]),
    ))
}
