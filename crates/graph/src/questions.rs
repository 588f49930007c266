//! Pairs of nodes whose weight is asked for.

use crate::Graph;

/// One pair of nodes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Question<'a> {
    /// The two nodes, in the order in which the graph would store them. Numbers after the graph's last
    /// node stand for the `newcomers`.
    pub ends: [u32; 2],
    /// The graph's edge between them if it has one, or in a graph over time their observation at this time.
    pub edge: Option<u32>,
    /// The time that is asked about, which is NaN unless the graph is one over time.
    pub time: f64,
    /// The pair's value of each of the graph's edge attributes. A gap is NaN.
    pub attributes: &'a [f64],
    /// Nodes that are not in the graph, each with its value of each of the graph's node attributes.
    pub newcomers: &'a [Vec<f64>],
}

impl Question<'_> {
    /// Whether the question's nodes, edge and attributes suit a graph.
    pub fn fits(&self, graph: &Graph) -> bool {
        let is_node = |end: usize| match self.newcomer(graph, end) {
            Some(values) => values.len() == graph.node_attributes().len(),
            None => (self.ends[end] as usize) < graph.node_count(),
        };
        (0..2).all(is_node)
            && self.edge.is_none_or(|edge| (edge as usize) < graph.observation_count())
            && graph
                .timeline()
                .is_none_or(|timeline| timeline.clock().position(self.time).is_finite())
            && self.attributes.len() == graph.edge_attributes().len()
    }

    /// The attributes of the first or the second end, if that is not in the graph.
    pub fn newcomer(&self, graph: &Graph, end: usize) -> Option<&[f64]> {
        let position = (*self.ends.get(end)? as usize).checked_sub(graph.node_count())?;
        self.newcomers.get(position).map(Vec::as_slice)
    }

    /// An end's value of the graph's node attribute at a position. A gap is NaN.
    pub fn node_value(&self, graph: &Graph, end: usize, column: usize) -> f64 {
        let in_graph =
            || graph.node_attributes().get(column)?.values().get(*self.ends.get(end)? as usize);
        let value = self.newcomer(graph, end).map_or_else(in_graph, |values| values.get(column));
        value.copied().unwrap_or(f64::NAN)
    }

    /// The ends of each question.
    pub fn pairs(questions: &[Self]) -> Vec<[u32; 2]> {
        questions.iter().map(|question| question.ends).collect()
    }
}

/// A list of [`Question`]s about one graph.
#[derive(Debug, Clone, Default)]
pub struct Questions {
    pairs: Vec<([u32; 2], Option<u32>)>,
    /// Empty unless the graph is one over time.
    times: Vec<f64>,
    attributes: Vec<f64>,
    newcomers: Vec<Vec<f64>>,
}

impl Questions {
    /// Asks about edges of the graph. A number that is none of its edges gives a question that does
    /// not [fit](Question::fits) it.
    pub fn about_edges(graph: &Graph, edges: &[u32]) -> Self {
        let mut questions = Self { pairs: Vec::with_capacity(edges.len()), ..Self::default() };
        for &edge in edges {
            let ends = graph.ends_of(edge);
            let value = |column: usize| graph.edge_attributes()[column].values().get(edge as usize);
            questions
                .push(graph, ends, Some(edge), |column| value(column).copied().unwrap_or(f64::NAN));
        }
        questions
    }

    /// No questions yet, about a graph and these [`newcomers`](Question::newcomers).
    pub fn with_newcomers(newcomers: Vec<Vec<f64>>) -> Self {
        Self { newcomers, ..Self::default() }
    }

    /// Adds a pair of nodes, with the edge between them if there is one. `attribute`
    /// gives the pair's value of the graph's edge attribute at a position.
    pub fn push(
        &mut self,
        graph: &Graph,
        ends: [u32; 2],
        edge: Option<u32>,
        attribute: impl FnMut(usize) -> f64,
    ) {
        let time = edge.map_or(f64::NAN, |edge| graph.time_of(edge));
        self.push_at(graph, ends, edge, time, attribute);
    }

    /// Like [`push`](Self::push), for a pair at a time.
    pub fn push_at(
        &mut self,
        graph: &Graph,
        ends: [u32; 2],
        edge: Option<u32>,
        time: f64,
        attribute: impl FnMut(usize) -> f64,
    ) {
        self.times.extend(graph.timeline().map(|_| time));
        self.pairs.push((graph.kind().arrange(ends), edge));
        self.attributes.extend((0..graph.edge_attributes().len()).map(attribute));
    }

    /// The number of questions.
    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// Whether there is no question.
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// The questions in order.
    pub fn to_vec(&self) -> Vec<Question<'_>> {
        self.iter().collect()
    }

    /// The same, one by one.
    pub fn iter(&self) -> impl Iterator<Item = Question<'_>> {
        let width = self.attributes.len().checked_div(self.len()).unwrap_or(0);
        let question = move |(row, &(ends, edge)): (usize, _)| Question {
            ends,
            edge,
            time: self.times.get(row).copied().unwrap_or(f64::NAN),
            attributes: &self.attributes[row * width..][..width],
            newcomers: &self.newcomers,
        };
        self.pairs.iter().enumerate().map(question)
    }
}
