//! A table of nodes and their attributes.

use edgecp_graph::{Attribute, EdgeList, Graph, Kind, Side, WeightedGraph};
use edgecp_table::Categories;

use crate::document::{Declared, Rows};
use crate::error::{Fault, excerpt};
use crate::roles::{self, Purpose, names};
use crate::values::{Spelling, ids};
use crate::{Error, Problem, ReadOptions, Source, layout};

/// Nodes' ids and attributes.
#[derive(Debug, Clone)]
pub struct NodeTable {
    id_column: String,
    ids: Categories,
    /// For each distinct id, its row as a source and as a target.
    rows: Vec<[Option<usize>; 2]>,
    attributes: Vec<Attribute>,
    /// The columns that are not attributes.
    pub(crate) unused: Vec<String>,
}

/// Reads a table of nodes that are not in a graph, for [`Pairs::nodes`](crate::Pairs::nodes). Its columns
/// with the name of one of that graph's node attributes are read, and as that one's type.
pub fn read_nodes(
    source: &Source,
    data: &WeightedGraph,
    options: &ReadOptions,
) -> Result<NodeTable, Error> {
    let read = || {
        let (rows, declared) = NodeTable::parse(source, options)?;
        let end_names = data.end_names().cloned().unwrap_or(["source", "target"].map(String::from));
        let (table, _) = NodeTable::of_ids(&rows, &end_names, options)?;
        let spelling = Spelling::new(options, declared.points_are_decimal);
        let attributes = roles::attributes_like(&rows, data.graph().node_attributes(), spelling)?;
        Ok(NodeTable { attributes, ..table })
    };
    read().map_err(|fault: Fault| fault.in_file(&source.name))
}

impl NodeTable {
    /// The columns, with a value for each row.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// The row of the node with an id, on one side of a bipartite graph or in any other.
    pub fn row(&self, id: &str, side: Option<Side>) -> Option<usize> {
        let rows = self.rows_of(id)?;
        side.map_or(rows[0].or(rows[1]), |side| rows[side as usize])
    }

    fn rows_of(&self, id: &str) -> Option<[Option<usize>; 2]> {
        let names = self.ids.names();
        Some(self.rows[ids::look_up(id, |id| names.search(0..names.len(), id))?])
    }

    /// The table of nodes in a file of its own.
    pub(crate) fn parse(source: &Source, options: &ReadOptions) -> Result<(Rows, Declared), Fault> {
        let document = layout::parse(source, Purpose::Nodes, options)?;
        Ok((document.nodes.unwrap_or(document.rows), document.declared))
    }

    /// `end_names` are the names of the graph's columns of sources and of targets.
    pub(crate) fn read(
        rows: &Rows,
        end_names: &[String],
        spelling: Spelling,
        options: &ReadOptions,
    ) -> Result<Self, Fault> {
        let (table, taken) = Self::of_ids(rows, end_names, options)?;
        let (attributes, unused) = roles::find_attributes(rows, &taken, spelling, options)?;
        Ok(Self { attributes, unused, ..table })
    }

    /// The table without attributes, and the positions of the columns that it was read from.
    fn of_ids(
        rows: &Rows,
        end_names: &[String],
        options: &ReadOptions,
    ) -> Result<(Self, Vec<usize>), Fault> {
        if rows.width() == 0 {
            return Err(Problem::Empty.into());
        }
        let id_column = roles::find_node_ids(rows, end_names);
        let ids = ids::read(rows, id_column)?;
        let side_column = side_column(rows);
        let is_named_for =
            |side: &Side| names::matches(&end_names[*side as usize], rows.name(id_column));
        let whole_side = options.node_side.or(Side::BOTH.into_iter().find(is_named_for));

        let mut by_id = vec![[None; 2]; ids.names().len()];
        for (row, &code) in ids.codes().iter().enumerate() {
            let own_side = side_column.and_then(|column| side_of(&rows.values(column).cell(row)));
            let only = own_side.or(whole_side);
            for side in Side::BOTH.into_iter().filter(|&side| only.is_none_or(|only| only == side))
            {
                if by_id[code as usize][side as usize].replace(row).is_some() {
                    return Err(rows.fault(row, Problem::RepeatedNode(excerpt(ids.get(row)))));
                }
            }
        }
        let taken: Vec<_> = [id_column].into_iter().chain(side_column).collect();
        let id_column = rows.name(id_column).into();
        Ok((
            Self { id_column, ids, rows: by_id, attributes: Vec::new(), unused: Vec::new() },
            taken,
        ))
    }

    /// Adds the nodes that have no edge. In a bipartite graph, one whose side is open is put on both.
    pub(crate) fn add_lone_nodes(&self, list: &mut EdgeList) {
        for (id, rows) in self.ids.names().iter().zip(&self.rows) {
            let has_edge = list
                .ids
                .each_ref()
                .map(|ids| ids::look_up(id, |id| ids.contains(id).then_some(())).is_some());
            let has_own_side = list.kind == Kind::Bipartite && rows[0] != rows[1];
            for side in 0..2 {
                let is_lone = match has_own_side {
                    true => rows[side].is_some() && !has_edge[side],
                    false => has_edge == [false; 2],
                };
                if is_lone {
                    list.more_nodes[side].push(id);
                }
            }
        }
    }

    /// Gives the graph's nodes their attributes. The result is how many of the nodes with an edge
    /// are listed, and how many there are.
    pub(crate) fn describe(self, data: &mut WeightedGraph) -> Result<[usize; 2], Fault> {
        let graph = data.graph();
        let degrees = graph.degrees();
        let rows = (0..).zip(&degrees).map(|(node, &degree)| self.row_of(graph, node, degree > 0));
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        let linked = degrees.iter().copied().zip(&rows).filter(|&(degree, _)| degree > 0);
        let matched = linked.clone().filter(|(_, row)| row.is_some()).count();
        let counts = [matched, linked.count()];
        if matched == 0 && !self.rows.is_empty() {
            return Err(Problem::NoSuchNodes(self.id_column).into());
        }
        data.set_node_attributes(self.attributes.into_iter().map(|c| c.select(&rows)).collect())?;
        Ok(counts)
    }

    fn row_of(&self, graph: &Graph, node: u32, has_edge: bool) -> Result<Option<usize>, Problem> {
        let id = graph.id(node);
        let Some([as_source, as_target]) = self.rows_of(id) else {
            return Ok(None);
        };
        if graph.kind() != Kind::Bipartite {
            return Ok(as_source.or(as_target));
        }
        let is_on_both = || Side::BOTH.iter().all(|&side| graph.node(id, side).is_some());
        if has_edge && as_source == as_target && !self.attributes.is_empty() && is_on_both() {
            return Err(Problem::WhichSide(excerpt(id)));
        }
        Ok(if graph.nodes(Side::Source).contains(&node) { as_source } else { as_target })
    }
}

fn side_of(cell: &str) -> Option<Side> {
    let named = Side::BOTH.into_iter().zip(["source", "target"]);
    named.into_iter().find(|(_, name)| cell.eq_ignore_ascii_case(name)).map(|(side, _)| side)
}

/// A column `side` that says `source` or `target` in every row.
fn side_column(rows: &Rows) -> Option<usize> {
    let column = (0..rows.width()).find(|&column| names::matches("side", rows.name(column)))?;
    (0..rows.len()).all(|row| side_of(&rows.values(column).cell(row)).is_some()).then_some(column)
}
