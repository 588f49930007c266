//! What a question cannot see, though the graph's own edges can.
//!
//! A pair may have an end without edges, or lack its reverse edge or an attribute, only because it is
//! new. So it is answered by a model that was trained on edges with the same things hidden, and is
//! calibrated on such edges too.

use edgecp_graph::{Graph, Kind, Question, Questions};

use crate::Blackout;

/// The parts into which nodes are dealt, so that a model can be tried on nodes that it never met.
pub const NODE_PARTS: usize = 4;

/// A node's part. It is the top of a hash, since neighbours often have neighbouring numbers.
pub fn node_part(node: u32) -> usize {
    (node.wrapping_mul(0x9E37_79B9) >> (u32::BITS - NODE_PARTS.ilog2())) as usize
}

/// What is seen of one end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    /// Its edges, their weights and its attributes.
    #[default]
    Linked,
    /// Only its attributes.
    New,
    /// Nothing.
    Bare,
}

impl End {
    /// What is seen of a question's first or second end without its edges.
    pub(crate) fn unlinked(graph: &Graph, question: &Question, end: usize) -> Self {
        let mut values =
            (0..graph.node_attributes().len()).map(|c| question.node_value(graph, end, c));
        if values.all(f64::is_nan) { Self::Bare } else { Self::New }
    }
}

/// What a description must do without. By default that is nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct View {
    /// What is seen of each end.
    pub ends: [End; 2],
    /// Whether it is hidden if there is a reverse edge, and what that weighs.
    pub hides_reverse: bool,
    /// The edge attributes that are hidden, as a set of [`gap`](Self::gap)s.
    pub gaps: u8,
    /// What is hidden around its time.
    pub blackout: Blackout,
}

impl View {
    /// The bit that hides the edge attribute at a position. Attributes share eight bits, which bounds
    /// the number of views that are calibrated.
    pub fn gap(column: usize) -> u8 {
        1 << (column % u8::BITS as usize)
    }

    /// Whether an end is seen without its edges.
    pub fn has_new_end(self) -> bool {
        self.ends != [End::Linked; 2]
    }

    /// Whether it hides anything but what lies beyond a forecast's horizon.
    pub fn is_lacking(self) -> bool {
        Self { blackout: Blackout { horizon: 0, ..self.blackout }, ..self } != Self::default()
    }

    /// Adds a question about an edge of the graph, without the attributes that this view hides.
    pub fn ask_about(self, graph: &Graph, edge: u32, questions: &mut Questions) {
        let value = |column: usize| {
            let value = graph.edge_attributes()[column].values().get(edge as usize);
            value.copied().filter(|_| self.gaps & Self::gap(column) == 0).unwrap_or(f64::NAN)
        };
        let ends = graph.ends_of(edge);
        questions.push(graph, ends, Some(edge), value);
    }

    /// One view of each kind that a graph's questions can have, where a kind has networks of its own.
    pub(crate) fn one_of_each_kind(graph: &Graph, is_forecast: bool) -> impl Iterator<Item = Self> {
        let new_end = Self { ends: [End::Bare, End::Linked], ..Self::default() };
        let has_series = graph.timeline().is_some_and(|timeline| timeline.has_repeats());
        let mut new_pair = Self::default();
        new_pair.blackout.pair = [if has_series || is_forecast { Blackout::ALL } else { 0 }; 2];
        let hides_reverse = graph.kind() == Kind::Directed && !is_forecast;
        let gaps = u8::from(!graph.edge_attributes().is_empty());
        let mut lacking = Self { hides_reverse, gaps, ..Self::default() };
        lacking.blackout.pair[0] = u8::from(has_series && !is_forecast);
        [new_end, new_pair, lacking].into_iter().filter(|&view| view != Self::default())
    }

    /// Whether an edge can stand in for a question in this view: one model must never have met any of
    /// its new ends.
    pub(crate) fn suits(self, [source, target]: [u32; 2]) -> bool {
        match self.ends.map(|end| end != End::Linked) {
            [false, false] => true,
            [true, true] => source != target && node_part(source) == node_part(target),
            _ => source != target,
        }
    }

    /// Whether an edge lacks by itself all that this view hides.
    pub(crate) fn is_natural_for(self, graph: &Graph, edge: u32) -> bool {
        let columns = graph.edge_attributes().iter().enumerate();
        let lacking = columns.filter(|(_, column)| column.values()[edge as usize].is_nan());
        let gaps = lacking.fold(0, |gaps, (column, _)| gaps | Self::gap(column));
        let has_reverse = || graph.reverse(graph.ends_of(edge)).is_some();
        let hides_rows = self.has_new_end() || self.blackout != Blackout::default();
        !hides_rows && self.gaps & !gaps == 0 && !(self.hides_reverse && has_reverse())
    }
}
