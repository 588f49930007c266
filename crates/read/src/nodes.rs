//! A table of nodes and their attributes.

use edgecp_graph::{Attribute, EdgeList, Graph, Kind, Side, WeightedGraph};
use edgecp_table::Categories;

use crate::document::{Declared, Rows};
use crate::error::{Fault, excerpt};
use crate::roles::{self, Purpose, names};
use crate::values::{Spelling, ids};
use crate::{Problem, ReadOptions, Source, layout};

pub(crate) struct NodeTable {
    id_column: String,
    ids: Categories,
    /// For each distinct id, its row as a source and as a target.
    rows: Vec<[Option<usize>; 2]>,
    attributes: Vec<Attribute>,
    /// The columns that are not attributes.
    pub unused: Vec<String>,
}

impl NodeTable {
    /// The table of nodes in a file of its own.
    pub fn parse(source: &Source, options: &ReadOptions) -> Result<(Rows, Declared), Fault> {
        let document = layout::parse(source, Purpose::Nodes, options)?;
        Ok((document.nodes.unwrap_or(document.rows), document.declared))
    }

    /// `end_names` are the names of the graph's columns of sources and of targets.
    pub fn read(
        rows: &Rows,
        end_names: &[String],
        spelling: Spelling,
        options: &ReadOptions,
    ) -> Result<Self, Fault> {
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
        let (attributes, unused) = roles::find_attributes(rows, &taken, spelling, options)?;
        Ok(Self { id_column: rows.name(id_column).into(), ids, rows: by_id, attributes, unused })
    }

    /// Adds the nodes that have no edge. In a bipartite graph, only those whose side is known.
    pub fn add_lone_nodes(&self, list: &mut EdgeList) {
        let is_bipartite = list.kind == Kind::Bipartite;
        for (id, rows) in self.ids.names().iter().zip(&self.rows) {
            let is_on = |side: Side| {
                ids::look_up(id, |id| list.ids[side as usize].contains(id).then_some(())).is_some()
            };
            let lone_side = match rows {
                _ if !is_bipartite => {
                    Some(Side::Source).filter(|_| !Side::BOTH.into_iter().any(is_on))
                }
                [Some(_), None] => Some(Side::Source).filter(|&side| !is_on(side)),
                [None, Some(_)] => Some(Side::Target).filter(|&side| !is_on(side)),
                _ => None,
            };
            if let Some(side) = lone_side {
                list.more_nodes[side as usize].push(id);
            }
        }
    }

    /// Gives the graph's nodes their attributes. The result is how many of the nodes with an edge
    /// are listed, and how many there are.
    pub fn describe(self, data: &mut WeightedGraph) -> Result<[usize; 2], Fault> {
        let graph = data.graph();
        let rows = (0..graph.node_count() as u32).map(|node| self.row_of(graph, node));
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        let linked = graph.degrees().into_iter().zip(&rows).filter(|&(degree, _)| degree > 0);
        let matched = linked.clone().filter(|(_, row)| row.is_some()).count();
        let counts = [matched, linked.count()];
        if matched == 0 && !self.rows.is_empty() {
            return Err(Problem::NoSuchNodes(self.id_column).into());
        }
        data.set_node_attributes(self.attributes.into_iter().map(|c| c.select(&rows)).collect())?;
        Ok(counts)
    }

    fn row_of(&self, graph: &Graph, node: u32) -> Result<Option<usize>, Problem> {
        let id = graph.id(node);
        let names = self.ids.names();
        let Some(code) = ids::look_up(id, |id| names.search(0..names.len(), id)) else {
            return Ok(None);
        };
        let [as_source, as_target] = self.rows[code];
        if graph.kind() != Kind::Bipartite {
            return Ok(as_source.or(as_target));
        }
        let is_on_both = || Side::BOTH.iter().all(|&side| graph.node(id, side).is_some());
        if as_source == as_target && !self.attributes.is_empty() && is_on_both() {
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
