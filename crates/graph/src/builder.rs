//! Collecting an edge list row by row.

use edgecp_table::{Categories, Place, Places, Texts};

use crate::{Attribute, EdgeList, Error, Kind, Listing, Repeats, Side, WeightedGraph};

/// Collects the rows of an [`EdgeList`].
#[derive(Debug)]
pub struct GraphBuilder {
    ids: [Texts; 2],
    lines: Vec<u32>,
    /// All but the ids and their lines.
    list: EdgeList,
}

impl GraphBuilder {
    /// A builder with no rows.
    pub fn new(kind: Kind) -> Self {
        let list = EdgeList::new(kind, Default::default(), Vec::new());
        Self { ids: Default::default(), lines: Vec::new(), list }
    }

    /// Sets what happens to rows that repeat an edge.
    pub fn combine(&mut self, repeats: Repeats) {
        self.list.repeats = repeats;
    }

    /// Adds a node that need not have an edge.
    pub fn add_node(&mut self, id: &str, side: Side) {
        self.list.more_nodes[side as usize].push(id);
    }

    /// Adds a row. Errors name it by `line`.
    pub fn add_edge(
        &mut self,
        source: &str,
        target: &str,
        weight: Option<f64>,
        line: u32,
    ) -> Result<(), Error> {
        if weight.is_some_and(|weight| !weight.is_finite()) {
            let place = Place::Line(line);
            let listing = Listing { place, source: source.into(), target: target.into(), weight };
            return Err(Error::NotFinite(Box::new(listing)));
        }
        self.ids[0].push(source);
        self.ids[1].push(target);
        self.list.weights.push(weight.unwrap_or(f64::NAN));
        self.lines.push(line);
        Ok(())
    }

    /// Adds a column with a value for each row.
    pub fn add_edge_attribute(&mut self, column: Attribute) {
        self.list.attributes.push(column);
    }

    /// Gives each row a time, so that a pair may have a row for each.
    pub fn set_times(&mut self, column: Attribute) {
        self.list.times = Some(column);
    }

    /// Adds the user's own prediction of each row's weight.
    pub fn set_predictions(&mut self, column: Attribute) {
        self.list.prediction = Some(column.name().into());
        self.list.attributes.push(column);
    }

    /// Says for each row whether it is to calibrate, and not to train.
    pub fn set_split(&mut self, calibrates: impl IntoIterator<Item = bool>) {
        self.list.split =
            Some(Attribute::numeric("split", calibrates.into_iter().map(f64::from).collect()));
    }

    /// Builds the graph.
    pub fn build(self) -> Result<WeightedGraph, Error> {
        let ids = self.ids.each_ref().map(Categories::of);
        EdgeList { ids, places: Places::Lines(self.lines), ..self.list }.build()
    }
}
