//! Small files as people save them, and what is read from each.

mod columns;
mod dates;
mod delimited;
mod formats;
mod limits;
mod matrices;
mod properties;
mod reports;
mod roles;
mod side_tables;

use edgecp_graph::{Attribute, WeightedGraph};
use edgecp_read::{Error, ReadOptions, Source, Summary, read_edges};

fn source(name: &str, bytes: impl AsRef<[u8]>) -> Result<Source, Error> {
    Source::from_reader(name, bytes.as_ref())
}

fn read(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<(WeightedGraph, Summary), Error> {
    read_edges(source("in", bytes)?, None, options)
}

fn options(set: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    set(&mut options);
    options
}

fn show_attribute(column: &Attribute) -> String {
    let value =
        |(row, value): (usize, &f64)| column.category(row).map_or(value.to_string(), String::from);
    let values: Vec<_> = column.values().iter().enumerate().map(value).collect();
    format!("{}={}", column.name(), values.join("/"))
}

/// Edges as `a-b 1` (undirected), `a>b 1` (directed) or `a:b 1` (bipartite) with any `@time`, then attributes.
fn show((data, _): (WeightedGraph, Summary)) -> String {
    use edgecp_graph::Kind::{Bipartite, Directed, Undirected};
    let graph = data.graph();
    let link = match graph.kind() {
        Undirected => '-',
        Directed => '>',
        Bipartite => ':',
    };
    let edges = (0..).zip(data.weights()).map(|(at, weight)| {
        let [a, b] = graph.ends_of(at).map(|end| graph.id(end));
        let time =
            graph.timeline().map(|timeline| format!(" @{}", timeline.time(graph.time_of(at))));
        format!("{a}{link}{b} {weight}{}", time.unwrap_or_default())
    });
    let attributes =
        graph.edge_attributes().iter().chain(graph.node_attributes()).chain(graph.split());
    let parts: Vec<_> = edges.chain(attributes.map(show_attribute)).collect();
    parts.join(", ").replace("NaN", "?")
}

/// An error as `!message`, followed by `set NAME` for each setting that can settle it.
fn show_error(error: &Error) -> String {
    let settings = error.problem.remedies().into_iter().map(|remedy| remedy.setting);
    settings.fold(format!("!{error}"), |text, setting| format!("{text}; set {setting}"))
}

/// Checks each case's result. `!place: cause` expects an error at that place that names the cause.
#[track_caller]
fn check_by<T: AsRef<[u8]>>(run: impl Fn(&[u8]) -> Result<String, Error>, cases: &[(T, &str)]) {
    let mut failures = Vec::new();
    for (input, expected) in cases {
        let found = run(input.as_ref()).unwrap_or_else(|error| show_error(&error));
        let right = match expected.split_once(": ").filter(|_| expected.starts_with('!')) {
            Some((place, cause)) => {
                found.starts_with(&format!("{place}: ")) && found.contains(cause)
            }
            None => found == *expected,
        };
        if !right {
            let input = String::from_utf8_lossy(input.as_ref());
            let input: String = input.chars().take(300).collect();
            failures.push(format!("{input:?}\n  expected {expected}\n  found    {found:.300}"));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[track_caller]
fn check_with<T: AsRef<[u8]>>(options: &ReadOptions, cases: &[(T, &str)]) {
    check_by(|bytes| read(bytes, options).map(show), cases);
}

#[track_caller]
fn check<T: AsRef<[u8]>>(cases: &[(T, &str)]) {
    check_with(&ReadOptions::default(), cases);
}
