//! What the command says about its work.

use edgecp::{
    Attribute, AttributeType, Decided, Guarantee, Model, Summary, Tense, Timeline, WeightedGraph,
};
use edgecp_eval::{figure, percent};

/// The most names in one line. A wide table has thousands.
const SHOWN_NAMES: usize = 20;

/// What a graph's file held, and which columns were used.
pub fn of_reading(data: &WeightedGraph, summary: &Summary) -> Vec<String> {
    let (graph, known) = (data.graph(), data.known_edges().len());
    let [source, target, weight] = &summary.columns;
    let mut lines = vec![
        format!(
            "read {}: {} graph, {} nodes, {} edges{} ({known} known, {} blank)",
            summary.format,
            graph.kind(),
            graph.node_count(),
            graph.edge_count(),
            graph
                .timeline()
                .map(|_| format!(" in {} rows", graph.observation_count()))
                .unwrap_or_default(),
            graph.observation_count() - known,
        ),
        format!("columns: source {source:?}, target {target:?}, weight {weight:?}"),
    ];
    lines.extend(graph.timeline().map(of_time));
    let prediction = graph.prediction_column().map(|at| graph.edge_attributes()[at].name());
    lines.extend(prediction.map(|name| format!("your predictions: {name:?}")));
    if let Some(split) = graph.split() {
        let training = data.marked_to_train().len();
        lines.push(format!(
            "split {:?}: {training} rows to train, {} to calibrate",
            split.name(),
            known - training
        ));
    }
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
    let repeats = data.row_count() - graph.observation_count();
    lines.extend(
        (repeats > 0).then(|| format!("rows that repeat an edge, merged with it: {repeats}")),
    );
    lines.extend(
        (summary.skipped_lines > 0)
            .then(|| format!("title or comment lines skipped: {}", summary.skipped_lines)),
    );
    lines
}

fn of_time(timeline: &Timeline) -> String {
    let [first, last] = timeline.span().map(|time| timeline.time(time));
    let (count, period) = (timeline.time_count(), timeline.clock().period_in_words());
    let periods = match timeline.clock().is_regular() {
        true => format!("{count} periods of {period}"),
        false => format!("{count} irregular times, counted in periods of {period}"),
    };
    format!("time {:?}: {first} to {last}, {periods}", timeline.column().name())
}

/// How the model was calibrated, and what that promises.
pub fn of_model(model: &Model) -> Vec<String> {
    let (method, level) = (model.method(), percent(1.0 - model.alpha()));
    if !model.is_conformal() {
        let aim =
            format!("{method}: aims at {level}, but this method's coverage is not guaranteed");
        return [vec![aim], model.caveats()].concat();
    }
    let drawn =
        if model.is_adapted() || model.is_split_by_user() { "" } else { " drawn at random" };
    let within = model.calibration_size_for(Tense::Within).map(|size| {
        format!("{method}: {level} intervals, calibrated on {size} known weights{drawn}")
    });
    let latest = if model.is_split_by_user() { "known" } else { "of the latest known" };
    let ahead = model
        .calibration_size_for(Tense::Ahead)
        .map(|size| format!("{method}: {level} forecasts, calibrated on {size} {latest} weights"));
    within.into_iter().chain(ahead).chain(model.caveats()).collect()
}

pub fn of_answers(model: &Model, decided: &Decided) -> Vec<String> {
    let answers = &decided.answers;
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
    let selected =
        decided.selected.as_ref().map(|all| all.iter().filter(|&&is_selected| is_selected).count());
    lines.extend(selected.map(|count| format!("selected: {count}")));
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
