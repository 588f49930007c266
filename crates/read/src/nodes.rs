//! A table of nodes and their attributes.

use edgecp_graph::{Attribute, GraphBuilder, Kind, Side, WeightedGraph};
use foldhash::HashMap;

use crate::cells::{Cells, is_informative};
use crate::columns::find_node_ids;
use crate::error::{Fault, excerpt};
use crate::table::Table;
use crate::{Problem, ReadOptions};

pub(crate) struct Nodes {
    id_column: String,
    rows: HashMap<String, usize>,
    attributes: Vec<Attribute>,
    unused: Vec<String>,
}

impl Nodes {
    pub fn read(table: &Table, options: &ReadOptions) -> Result<Self, Fault> {
        let id = find_node_ids(table);
        let (mut rows, mut others) = (HashMap::default(), Cells::of_others(table, &[id], options));
        table.for_each(|line, row| {
            let node = table.id(row, id)?;
            others.iter_mut().for_each(|cells| cells.push(line, row.cell(cells.column)));
            match rows.insert(node.to_owned(), rows.len()) {
                Some(_) => Err(Problem::RepeatedNode(excerpt(node))),
                None => Ok(()),
            }
        })?;
        let attribute = |cells: Cells| {
            let name = &table.names[cells.column];
            cells.into_attribute(name, options.decimal)
        };
        let mut attributes = others.into_iter().map(attribute).collect::<Result<Vec<_>, _>>()?;
        attributes.retain(is_informative);
        let mut unused = table.names.clone();
        let id_column = unused.remove(id);
        unused.retain(|name| attributes.iter().all(|kept| kept.name() != name));
        Ok(Self { id_column, rows, attributes, unused })
    }

    /// Adds the nodes that have no edge. In a bipartite graph their side would be unknown.
    pub fn add_to(&self, builder: &mut GraphBuilder, kind: Kind) {
        if kind != Kind::Bipartite {
            self.rows.keys().for_each(|id| builder.add_node(id, Side::Source));
        }
    }

    /// Gives the graph's nodes their attributes, and returns the columns that are none.
    pub fn describe(self, data: &mut WeightedGraph) -> Result<Vec<String>, Fault> {
        let graph = data.graph();
        let rows: Vec<_> = (0..graph.node_count() as u32)
            .map(|node| self.rows.get(graph.id(node)).copied())
            .collect();
        let listed = |&node: &u32| rows[node as usize].is_some();
        if !self.rows.is_empty() && !graph.ends().as_flattened().iter().any(listed) {
            return Err(Problem::NoSuchNodes(self.id_column).into());
        }
        data.set_node_attributes(
            self.attributes.into_iter().map(|column| column.select(&rows)).collect(),
        )?;
        Ok(self.unused)
    }
}
