//! An edge's features and anchors. None depends on the edge's own weight, and a pair that is no
//! edge gets the description that it would have as one.

mod attributes;
mod balance;
mod budget;
mod ends;
mod estimates;
mod row;
mod shapes;
#[cfg(test)]
mod tests;
mod triangles;

use std::sync::Arc;

use edgecp_graph::{Graph, Kind, Question};
use edgecp_method::{Arrays, End, Error, Progress, Settings, View};
pub(crate) use estimates::describe_given;
pub(crate) use row::{ANCHORS, BLEND, Rows, Section};

use crate::adjacency::{ABSENT, Adjacency, Link, overlaps, weighted_adjacency};
use crate::description::Describe;
use crate::effort::Effort;
use crate::fields::lane_of;
use crate::node_models::{Known, NodeModels};
use crate::transform::Transform;

/// The parts of a [`Describer`] that are fitted. The rest is sums and lists that follow from them.
#[derive(Debug, Clone)]
pub(crate) struct Surroundings {
    pub transform: Transform,
    /// Each training edge's scaled weight, and NaN for every other edge.
    pub scaled_weights: Vec<f32>,
    overlaps: Arc<Vec<f32>>,
    models: Arc<NodeModels>,
}

#[derive(Debug)]
pub(crate) struct Describer {
    pub graph: Arc<Graph>,
    pub stored: Arc<Surroundings>,
    adjacency: Adjacency,
    ends: ends::Ends,
    balances: Vec<balance::Balance>,
    budgets: Vec<budget::Budget>,
    shapes: shapes::Shapes,
    attributes: attributes::Attributes,
}

/// A question as it is described.
struct Subject {
    /// Whether the question's ends are swapped, as an undirected one's are to put the lesser first.
    is_swapped: bool,
    /// The ends, with [`NOWHERE`] for one that is not in the graph.
    nodes: [u32; 2],
    /// What is seen of each.
    seen: [End; 2],
    /// The ends whose edges are seen, with [`NOWHERE`] for a new one.
    ends: [u32; 2],
    /// What joins the first end to the second in the graph.
    link: Link,
    /// The scaled weight of the reverse edge, as far as it is seen.
    reverse: f32,
    /// 1 if the graph does not join the two, so that counts lack this pair, and else 0.
    unlinked: f32,
    /// The number of neighbours of each end, the other included.
    degrees: [f32; 2],
}

/// A node without edges.
const NOWHERE: u32 = u32::MAX;

/// A pair's lane, which does not go by the number that a newcomer happens to have.
pub(crate) fn lane_in(graph: &Graph, ends: [u32; 2]) -> usize {
    let [source, target] =
        ends.map(|node| if (node as usize) < graph.node_count() { node } else { NOWHERE });
    lane_of(source, target)
}

impl Subject {
    fn lane(&self) -> usize {
        lane_of(self.nodes[0], self.nodes[1])
    }

    /// The link to the other end that an end's sums include.
    fn link_at(&self, end: usize) -> Link {
        if self.ends[end] == NOWHERE { Link::NONE } else { self.link }
    }
}

impl Describer {
    pub fn fit(
        graph: Arc<Graph>,
        transform: Transform,
        scaled_weights: Vec<f32>,
        effort: Effort,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let progress = &settings.progress;
        progress.check()?;
        let adjacency = weighted_adjacency(&graph, &scaled_weights);
        progress.check()?;
        let overlaps = overlaps(&graph, &adjacency, progress)?.into();
        let known = Known { graph: &graph, scaled_weights: &scaled_weights, transform: &transform };
        let models = NodeModels::fit(known, &adjacency, effort, settings)?.into();
        let stored = Surroundings { transform, scaled_weights, overlaps, models };
        Self::index(graph, stored.into(), adjacency, progress)
    }

    /// The same graph with other weights. The node models are kept as they are, since they take the longest to fit.
    pub fn with_weights(
        &self,
        scaled_weights: Vec<f32>,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let Surroundings { transform, overlaps, models, .. } = &*self.stored;
        let stored = Surroundings {
            transform: *transform,
            scaled_weights,
            overlaps: overlaps.clone(),
            models: models.clone(),
        };
        Self::around(self.graph.clone(), stored, progress)
    }

    pub fn take(arrays: &mut Arrays, graph: Arc<Graph>) -> Result<Self, Error> {
        let scaled_weights: Vec<f32> = arrays.take_exactly("scaled_weights", graph.edge_count())?;
        let are_sound =
            !scaled_weights.is_empty() && !scaled_weights.iter().any(|scaled| scaled.is_infinite());
        Error::unless(are_sound, "weights")?;
        let transform = Transform::take(arrays)?;
        let overlaps = arrays.take_exactly("overlaps", graph.edge_count())?.into();
        let known = Known { graph: &graph, scaled_weights: &scaled_weights, transform: &transform };
        let models = NodeModels::take(arrays, known)?.into();
        let stored = Surroundings { transform, scaled_weights, overlaps, models };
        Self::around(graph, stored, &Progress::default())
    }

    fn around(graph: Arc<Graph>, stored: Surroundings, progress: &Progress) -> Result<Self, Error> {
        let adjacency = weighted_adjacency(&graph, &stored.scaled_weights);
        Self::index(graph, stored.into(), adjacency, progress)
    }

    /// Builds the sums over nodes and categories from which descriptions are read.
    fn index(
        graph: Arc<Graph>,
        stored: Arc<Surroundings>,
        adjacency: Adjacency,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let directed = graph.kind() == Kind::Directed;
        let ends = ends::Ends::new(&adjacency, &stored, directed, progress)?;
        progress.check()?;
        let balances =
            if directed { balance::of_nodes(&adjacency, &stored.transform) } else { Vec::new() };
        let shapes = shapes::Shapes::new(&graph, &adjacency, &stored);
        let budgets = budget::of_nodes(&graph, &stored);
        let attributes = attributes::Attributes::new(&graph, &stored);
        Ok(Self { graph, stored, adjacency, ends, balances, budgets, shapes, attributes })
    }

    /// Whether the graph joins a node to another.
    pub fn has_edges(&self, node: u32) -> bool {
        !self.adjacency.span(node).is_empty()
    }

    /// Adds to the row that has been begun for a question.
    pub fn append(&self, question: &Question, view: View, rows: &mut Rows) {
        let subject = self.subject(question, view);
        rows.section("");
        rows.features([question.ends[0] == question.ends[1], view.hides_reverse].map(f32::from));
        rows.features(subject.seen.map(|seen| f32::from(seen != End::Linked)));
        rows.section("models of the whole graph");
        let guess = self.describe_estimates(&subject, question, view, rows);
        rows.section("the other weights at the ends");
        self.describe_ends(&subject, rows);
        if self.graph.kind() != Kind::Bipartite {
            rows.section("shared neighbours");
            self.describe_triangles(&subject, rows);
        }
        if self.graph.kind() == Kind::Directed {
            rows.section("the reverse edge and flows");
            self.describe_balance(&subject, rows);
            self.describe_budgets(&subject, guess, rows);
        }
        rows.section("");
        self.describe_attributes(&subject, question, rows);
    }

    fn subject(&self, question: &Question, view: View) -> Subject {
        let in_graph =
            |node: u32| if (node as usize) < self.graph.node_count() { node } else { NOWHERE };
        let mut nodes = question.ends.map(in_graph);
        let mut seen = view.ends;
        let mut ends =
            [0, 1].map(|end| if seen[end] == End::Linked { nodes[end] } else { NOWHERE });
        let degree = |end: u32| self.adjacency.span(end).len();
        let is_swapped = self.graph.kind() == Kind::Undirected && degree(ends[0]) > degree(ends[1]);
        if is_swapped {
            nodes.reverse();
            seen.reverse();
            ends.reverse();
        }
        let link = self.adjacency.link(nodes[0], nodes[1]);
        let unlinked = f32::from(link.is_none() && question.ends[0] != question.ends[1]);
        let link = link.unwrap_or(Link::NONE);
        let hides_reverse = view.hides_reverse || view.has_new_end();
        let reverse = if hides_reverse { ABSENT } else { link.scaled_weights[1] };
        let degrees =
            ends.map(|end| if end == NOWHERE { 1.0 } else { degree(end) as f32 + unlinked });
        Subject { is_swapped, nodes, seen, ends, link, reverse, unlinked, degrees }
    }
}

impl Describe for Describer {
    fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    fn transform(&self) -> &Transform {
        &self.stored.transform
    }

    fn targets(&self) -> &[f32] {
        &self.stored.scaled_weights
    }

    fn describe(&self, question: &Question, view: View, rows: &mut Rows) {
        rows.begin(lane_in(&self.graph, question.ends));
        self.append(question, view, rows);
    }

    fn without(
        &self,
        edges: &[u32],
        progress: &Progress,
    ) -> Result<Option<Box<dyn Describe>>, Error> {
        let mut scaled_weights = self.stored.scaled_weights.clone();
        edges.iter().for_each(|&edge| scaled_weights[edge as usize] = f32::NAN);
        Ok(Some(Box::new(self.with_weights(scaled_weights, progress)?)))
    }

    fn put(&self, arrays: &mut Arrays) {
        let Surroundings { transform, scaled_weights, overlaps, models } = &*self.stored;
        transform.put(arrays);
        arrays.put("scaled_weights", scaled_weights.clone());
        arrays.put("overlaps", overlaps.to_vec());
        models.put(arrays);
    }
}
