//! From a table of edges to a graph.

use edgecp_graph::{EdgeList, Kind, Repeats, WeightedGraph};
use edgecp_table::Values;

use crate::document::{AskedRows, Document, Rows};
use crate::error::Fault;
use crate::nodes::NodeTable;
use crate::roles::{self, Purpose, matrix};
use crate::values::{Spelling, ids};
use crate::{Error, Problem, ReadOptions, Source, direction, layout};

/// A symmetric matrix with a fifth of its entries blanked one by one keeps this share of them mirrored.
const MOSTLY: f64 = 0.6;
const NEARLY_SYMMETRIC: &str = "most edges have a mirror image of the same weight, but not all, so the graph is read as directed";

/// What was read, beyond what the graph itself shows.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The file's format.
    pub format: String,
    /// Whether the table was a matrix, whose cells are the graph's rows.
    pub is_matrix: bool,
    /// The columns that were the source, the target and the weight.
    pub columns: [String; 3],
    /// Edge and node columns that are not attributes: ignored, empty or constant ones, and ids.
    pub unused: Vec<String>,
    /// Title and comment lines that were passed over.
    pub skipped_lines: usize,
    /// If a node table was given: how many of the edges' nodes it lists, and how many there are.
    pub matched_nodes: Option<[usize; 2]>,
    /// What else was decided in reading, such as that a matrix is symmetric.
    pub notes: Vec<&'static str>,
}

impl Summary {
    /// What suggests that the input was not read as it was meant.
    pub fn caveats(&self) -> Vec<String> {
        let asymmetry = self.notes.contains(&NEARLY_SYMMETRIC).then(|| NEARLY_SYMMETRIC.into());
        let few_matched = self.matched_nodes.filter(|&[matched, nodes]| 2 * matched < nodes);
        let few_matched = few_matched.map(|[matched, nodes]| {
            format!("the node table lists only {matched} of the {nodes} nodes")
        });
        asymmetry.into_iter().chain(few_matched).collect()
    }
}

/// Reads a graph. `nodes` is a table with an id and attributes for each node, and takes the place
/// of any in the graph's own file.
pub fn read_edges(
    edges: Source,
    nodes: Option<Source>,
    options: &ReadOptions,
) -> Result<(WeightedGraph, Summary), Error> {
    read(edges, nodes, options).map(|(data, summary, ..)| (data, summary))
}

/// Like [`read_edges`], but also gives the blank rows with all of their own columns.
pub fn read_edges_and_rows(
    edges: Source,
    nodes: Option<Source>,
    options: &ReadOptions,
) -> Result<(WeightedGraph, Summary, AskedRows), Error> {
    let (data, summary, rows, ends) = read(edges, nodes, options)?;
    let table = rows.table.select(&data.blank_rows());
    Ok((data, summary, AskedRows { table, ends }))
}

fn read(
    edges: Source,
    nodes: Option<Source>,
    options: &ReadOptions,
) -> Result<(WeightedGraph, Summary, Rows, [usize; 2]), Error> {
    let sources = [Some(&edges), nodes.as_ref()].into_iter().flatten();
    let permissions = sources.filter_map(Source::permissions).reduce(|a, b| a & b);
    let edges_name = edges.name.clone();
    let nodes_name = nodes.as_ref().unwrap_or(&edges).name.clone();
    let in_edges = |fault: Fault| fault.in_file(&edges_name);
    let in_nodes = |fault: Fault| fault.in_file(&nodes_name);

    let mut document = layout::parse(&edges, Purpose::Edges, options).map_err(in_edges)?;
    drop(edges);
    let has_node_file = nodes.is_some();
    let node_document = match nodes {
        Some(nodes) => Some(NodeTable::parse(&nodes, options).map_err(in_nodes)?),
        None => document.nodes.take().map(|rows| (rows, document.declared)),
    };
    let node_rows = node_document.as_ref().map(|(rows, _)| rows);
    check_named_columns(&document.rows, node_rows, options).map_err(|p| in_edges(p.into()))?;

    let (mut list, mut summary, ends) = edge_list(&mut document, options).map_err(in_edges)?;
    let node_table = node_document.map(|(rows, declared)| {
        let spelling = Spelling::new(options, declared.points_are_decimal);
        NodeTable::read(&rows, &summary.columns[..2], spelling, options)
    });
    let node_table = node_table.transpose().map_err(in_nodes)?;
    if let Some(table) = &node_table {
        table.add_lone_nodes(&mut list);
    }
    let may_be_mirrored = document.declared.is_square && options.kind.is_none();
    let unread_times = roles::unread_times(&list.attributes)
        .filter(|_| list.times.is_none() && options.time.is_none());
    let explain = |error| match (error, unread_times) {
        (edgecp_graph::Error::Repeated(_), Some(problem)) => in_edges(problem.into()),
        (error, _) => in_edges(error.into()),
    };
    let mut data = build(list, may_be_mirrored, &mut summary).map_err(explain)?;
    if let Some(table) = node_table {
        summary.unused.extend_from_slice(&table.unused);
        let matched = table.describe(&mut data).map_err(in_nodes)?;
        summary.matched_nodes = has_node_file.then_some(matched);
    }

    let is_integer = |column| matches!(document.rows.values(column), Values::Integers(_));
    data.set_end_names(ends.map(|column| document.rows.name(column).into()));
    let provenance = data.provenance_mut();
    provenance.integer_ids = ends.into_iter().all(is_integer);
    provenance.permissions = permissions;
    Ok((data, summary, document.rows, ends))
}

/// A column that the user names must be in one of the tables.
fn check_named_columns(
    edges: &Rows,
    nodes: Option<&Rows>,
    options: &ReadOptions,
) -> Result<(), Problem> {
    for name in options.ignore.iter().chain(&options.categorical) {
        if nodes.is_none_or(|nodes| roles::find_column(nodes, name).is_err()) {
            roles::find_column(edges, name)?;
        }
    }
    Ok(())
}

/// The rows as the columns of a graph, and the positions of its ends' columns.
fn edge_list(
    document: &mut Document,
    options: &ReadOptions,
) -> Result<(EdgeList, Summary, [usize; 2]), Fault> {
    let given = [&options.source, &options.target, &options.weight].map(Option::as_deref);
    let is_matrix = options.matrix || matrix::labels_agree(&document.rows);
    let notes = if is_matrix { matrix::into_cells(document, options)? } else { Vec::new() };
    let Document { rows, declared, .. } = &*document;

    let ends @ [source, target] = roles::find_ends(rows, given, Purpose::Edges)?;
    let own_model = roles::OwnModel::find(rows, options)?;
    let named: Vec<_> = ends
        .into_iter()
        .chain(roles::named_time(rows, options)?)
        .chain(own_model.columns())
        .collect();
    if (1..named.len()).any(|at| named[..at].contains(&named[at])) {
        return Err(Problem::malformed("one column is named for two roles").into());
    }
    let weight = roles::find_weight(rows, &named, given[2])?;
    if rows.len() == 0 {
        return Err(Problem::Empty.into());
    }
    let type_column = direction::type_column(rows)?;
    let declared_kind = (declared.kind)
        .or(type_column.map(|(_, kind)| kind))
        .or(direction::by_names(rows.name(source), rows.name(target)));
    let usual_kind = if declared.is_square { Kind::Directed } else { Kind::Undirected };
    let kind = direction::settle(declared_kind, options.kind)?.unwrap_or(usual_kind);

    let (sources, targets) = rayon::join(|| ids::read(rows, source), || ids::read(rows, target));
    let ids = ids::unify([sources?, targets?]);
    let spelling = Spelling::new(options, declared.points_are_decimal);
    let weights =
        spelling.weights(rows.values(weight)).map_err(|(row, why)| rows.fault(row, why))?;
    let mut taken = vec![source, target, weight];
    taken.extend(own_model.columns());
    taken.extend(type_column.map(|(column, _)| column));
    let times = if is_matrix { None } else { roles::find_times(rows, &taken, spelling, options)? };
    let implied = times.as_ref().map_or(Vec::new(), |times| times.implied.clone());
    taken.extend(times.iter().map(|times| times.column).chain(implied.iter().copied()));
    let (attributes, mut unused) = roles::find_attributes(rows, &taken, spelling, options)?;
    unused.extend(rows.names(implied));

    let mut list = EdgeList::new(kind, ids, weights);
    let predictions = own_model.predictions(rows, spelling)?;
    list.prediction = predictions.as_ref().map(|column| column.name().into());
    list.split = own_model.split(rows, &list.weights)?;
    list.attributes = attributes.into_iter().chain(predictions).collect();
    list.times = times.map(|times| times.values);
    list.repeats = options.combine;
    list.ignores_copies = !declared.copies_count;
    if declared.has_counts {
        let left_out = (0..rows.len()).filter(|&row| rows.values(weight).is_gap(row));
        left_out.for_each(|row| list.weights[row] = 1.0);
        if list.repeats == Repeats::Refuse {
            list.repeats = Repeats::Sum;
        }
    }
    let summary = Summary {
        format: document.format.clone(),
        is_matrix,
        columns: [source, target, weight].map(|column| rows.name(column).into()),
        unused,
        skipped_lines: document.skipped_lines,
        matched_nodes: None,
        notes,
    };
    list.places = std::mem::take(&mut document.rows.places);
    Ok((list, summary, ends))
}

/// Read as directed, a symmetric matrix would give each held-out weight away by its mirror image.
fn build(
    mut list: EdgeList,
    may_be_mirrored: bool,
    summary: &mut Summary,
) -> Result<WeightedGraph, edgecp_graph::Error> {
    let data = list.build()?;
    let is_open = may_be_mirrored && list.kind == Kind::Directed;
    let share = if is_open { direction::mirrored_share(&data) } else { 0.0 };
    if share < 1.0 {
        summary.notes.extend((share > MOSTLY).then_some(NEARLY_SYMMETRIC));
        return Ok(data);
    }
    summary.notes.push("the matrix is symmetric, and is read as undirected");
    list.kind = Kind::Undirected;
    if list.repeats == Repeats::Sum {
        // Both triangles would be added. Each row gets its own triangle's sum, and equal rows then merge.
        list.weights.iter_mut().zip(data.row_edges()).for_each(|(weight, edge)| {
            *weight = data.weights()[edge as usize];
        });
        list.repeats = Repeats::Max;
    }
    list.build()
}
