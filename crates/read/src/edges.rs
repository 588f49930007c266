//! From a table of edges to a graph.

use edgecp_graph::{GraphBuilder, Kind, WeightedGraph};

use crate::cells::{Cells, is_informative};
use crate::columns::{declared_kind, find_direction, find_ends, find_weight};
use crate::error::{Fault, excerpt};
use crate::formats::{Document, Purpose};
use crate::nodes::Nodes;
use crate::number::{MarkSurvey, is_blank};
use crate::table::Table;
use crate::{Decimal, Error, Problem, ReadOptions, Source, names};

/// What was read, beyond what the graph itself shows.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The file's format.
    pub format: String,
    /// The columns that were the source, the target and the weight.
    pub columns: [String; 3],
    /// Edge and node columns that are not attributes: ignored, empty or constant ones, and ids.
    pub unused: Vec<String>,
    /// Title and comment lines that were passed over.
    pub skipped_lines: usize,
}

/// Reads a graph. `nodes` is a table with an id and attributes for each node, and takes the place
/// of any in the graph's own file.
pub fn read_edges(
    edges: Source,
    nodes: Option<Source>,
    options: &ReadOptions,
) -> Result<(WeightedGraph, Summary), Error> {
    let in_edges = |fault: Fault| fault.in_file(&edges.name);
    let in_nodes = |fault: Fault| fault.in_file(&nodes.as_ref().unwrap_or(&edges).name);
    let document = Document::parse(&edges, Purpose::Edges, options).map_err(in_edges)?;
    let separate = nodes.as_ref().map(|nodes| Document::parse(nodes, Purpose::Nodes, options));
    let separate = separate.transpose().map_err(in_nodes)?;
    let node_table = separate.as_ref().map(|own| own.nodes.as_ref().unwrap_or(&own.table));
    let node_table = node_table.or(document.nodes.as_ref());
    for name in &options.ignore {
        if node_table.is_none_or(|table| table.column(name).is_err()) {
            document.table.column(name).map_err(|problem| in_edges(problem.into()))?;
        }
    }

    let (mut builder, kind, mut summary) = read_rows(&document, options).map_err(in_edges)?;
    let listed =
        node_table.map(|table| Nodes::read(table, options)).transpose().map_err(in_nodes)?;
    listed.iter().for_each(|listed| listed.add_to(&mut builder, kind));
    let mut data = builder.build().map_err(|error| in_edges(error.into()))?;
    if let Some(listed) = listed {
        summary.unused.extend(listed.describe(&mut data).map_err(in_nodes)?);
    }
    let [source, target, _] = summary.columns.clone();
    data.set_end_names([source, target]);
    summary.unused.retain(|name| !name.is_empty());
    Ok((data, summary))
}

fn read_rows(
    document: &Document,
    options: &ReadOptions,
) -> Result<(GraphBuilder, Kind, Summary), Fault> {
    let table = &document.table;
    let ends @ [source, target] =
        find_ends(table, [options.source.as_deref(), options.target.as_deref()], 3)?;
    let weight = find_weight(table, ends, options.weight.as_deref())?;
    let direction = find_direction(table)?;
    let two_sided =
        |order: [usize; 2]| (0..2).all(|end| names::is_side(&table.names[order[end]], end));
    let by_names = (two_sided(ends) || two_sided([target, source])).then_some(Kind::Bipartite);
    let kind =
        settle(document.kind.or(direction.map(|(_, kind)| kind)).or(by_names), options.kind)?;
    let mark = options.decimal.map_or_else(|| decimal_mark(table, weight), Ok)?;

    let mut taken = vec![source, target, weight];
    taken.extend(direction.map(|(column, _)| column));
    let mut others = Cells::of_others(table, &taken, options);
    let mut builder = GraphBuilder::new(kind);
    builder.combine(options.combine);
    let mut count = 0;
    let comments = table.for_each(|line, row| {
        let ids = [table.id(row, source)?, table.id(row, target)?];
        let cell = row.cell(weight);
        let value = mark.parse(cell);
        if value.is_none() && !is_blank(cell) {
            return Err(Problem::BadWeight(excerpt(cell)));
        }
        if direction.is_some_and(|(column, kind)| {
            declared_kind(row.cell(column)).is_some_and(|own| own != kind)
        }) {
            return Err(Problem::MixedDirections);
        }
        others.iter_mut().for_each(|cells| cells.push(line, row.cell(cells.column)));
        count += 1;
        Ok(builder.add_edge(ids[0], ids[1], value, line)?)
    })?;
    if count == 0 {
        return Err(Problem::Empty.into());
    }
    for cells in others {
        let column = cells.column;
        let attribute = cells.into_attribute(&table.names[column], options.decimal)?;
        if is_informative(&attribute) {
            builder.add_edge_attribute(attribute);
            taken.push(column);
        }
    }
    let unused: Vec<_> = (0..table.names.len()).filter(|column| !taken.contains(column)).collect();
    let summary = Summary {
        format: document.format.clone(),
        columns: [source, target, weight].map(|column| table.names[column].clone()),
        unused: table.names_of(&unused),
        skipped_lines: document.skipped_lines + comments,
    };
    Ok((builder, kind, summary))
}

/// A file is believed. A bipartite graph is a directed one whose sides are kept apart, so each of
/// those two gives way to it.
fn settle(declared: Option<Kind>, asked: Option<Kind>) -> Result<Kind, Problem> {
    match (declared, asked) {
        (Some(declared @ Kind::Undirected), Some(asked @ (Kind::Directed | Kind::Bipartite)))
        | (Some(declared @ Kind::Directed), Some(asked @ Kind::Undirected)) => {
            Err(Problem::OtherKind { declared, asked })
        }
        (_, Some(Kind::Bipartite)) => Ok(Kind::Bipartite),
        _ => Ok(declared.or(asked).unwrap_or(Kind::Undirected)),
    }
}

fn decimal_mark(table: &Table, column: usize) -> Result<Decimal, Fault> {
    let mut survey = MarkSurvey::default();
    if table.may_hold_commas() {
        table.for_each(|line, row| {
            survey.see(line, row.cell(column));
            Ok(())
        })?;
    }
    survey.mark()
}
