//! What the command says about its work.

use edgecp::{Answer, Attribute, AttributeType, Guarantee, Model, Summary, WeightedGraph};
use edgecp_eval::{figure, percent};

/// The most names in one line. A wide table has thousands.
const SHOWN_NAMES: usize = 20;

pub const REFITTED: &str = "the model was saved by another release, so it was fitted again from the \
    data that it holds; its answers may differ";

/// What a graph's file held, and which columns were used.
pub fn of_reading(data: &WeightedGraph, summary: &Summary) -> Vec<String> {
    let (graph, known) = (data.graph(), data.known_edges().len());
    let [source, target, weight] = &summary.columns;
    let mut lines = vec![
        format!(
            "read {}: {} graph, {} nodes, {} edges ({known} known, {} blank)",
            summary.format,
            graph.kind(),
            graph.node_count(),
            graph.edge_count(),
            graph.edge_count() - known,
        ),
        format!("columns: source {source:?}, target {target:?}, weight {weight:?}"),
    ];
    for (owner, columns) in [("edge", graph.edge_attributes()), ("node", graph.node_attributes())] {
        let name = |column: &Attribute| {
            let meaning = match column.value_type() {
                AttributeType::Categories => " (categories)",
                AttributeType::Dates => " (dates)",
                _ => "",
            };
            format!("{:?}{meaning}", column.name())
        };
        if !columns.is_empty() {
            let names = listed(columns.iter().map(name));
            lines.push(format!("{owner} attributes: {names} (leave some out with --ignore)"));
        }
    }
    let lone = graph.degrees().into_iter().filter(|&degree| degree == 0).count();
    lines.extend((lone > 0).then(|| format!("nodes without an edge: {lone}")));
    if let Some([matched, nodes]) = summary.matched_nodes {
        lines
            .push(format!("the node table lists {matched} of the {nodes} nodes that have an edge"));
    }
    lines.extend(summary.notes.iter().map(|&note| note.into()));
    if !summary.unused.is_empty() {
        lines.push(format!("columns not used: {}", quoted(&summary.unused)));
    }
    let repeats = data.row_count() - graph.edge_count();
    lines.extend(
        (repeats > 0).then(|| format!("rows that repeat an edge, merged with it: {repeats}")),
    );
    lines.extend(
        (summary.skipped_lines > 0)
            .then(|| format!("title or comment lines skipped: {}", summary.skipped_lines)),
    );
    lines
}

/// How the model was calibrated, and what that promises.
pub fn of_model(model: &Model) -> Vec<String> {
    let (method, level, size) =
        (model.method(), percent(1.0 - model.alpha()), model.calibration_size());
    let mut lines = Vec::new();
    lines.push(match (model.is_conformal(), model.is_adapted()) {
        (true, false) => format!(
            "{method}: {level} intervals, calibrated on {size} known weights drawn at random"
        ),
        (true, true) => format!("{method}: {level} intervals, calibrated on {size} known weights"),
        (false, _) => {
            format!("{method}: aims at {level}, but this method's coverage is not guaranteed")
        }
    });
    lines.extend(model.caveats());
    lines
}

pub fn of_answers(model: &Model, answers: &[Answer]) -> Vec<String> {
    let width: f64 =
        answers.iter().map(|answer| (answer.upper - answer.lower) / answers.len() as f64).sum();
    let counted = |guarantee: Guarantee| {
        let count = answers.iter().filter(|answer| answer.guarantee == guarantee).count();
        (count > 0).then(|| format!("{count} {guarantee}"))
    };
    let counts = [Guarantee::Exact, Guarantee::Approximate, Guarantee::None].map(counted);
    let mut lines = vec![
        format!("answers: {}, mean width {}", answers.len(), figure(width)),
        format!("guarantee: {}", counts.into_iter().flatten().collect::<Vec<_>>().join(", ")),
    ];
    lines.extend(model.caveats_of(answers));
    lines
}

fn quoted(names: &[String]) -> String {
    listed(names.iter().map(|name| format!("{name:?}")))
}

fn listed(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(SHOWN_NAMES);
    let shown = names.take(SHOWN_NAMES).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{shown} and {more} more") } else { shown }
}
