//! An edge's features and anchors. None depends on the edge's own weight, and a pair that is no
//! edge gets the description that it would have as one.

mod attributes;
mod balance;
mod ends;
mod row;
#[cfg(test)]
mod tests;
mod triangles;
mod wide;

use std::sync::Arc;

use edgecp_graph::{Graph, Kind, Question, Questions, generator};
use edgecp_method::{Arrays, Error, Progress, Settings};
use rand::RngExt;
pub(crate) use row::{ANCHORS, Rows};

use crate::adjacency::{Adjacency, Link, overlaps, weighted_adjacency};
use crate::effort::Effort;
use crate::fields::{Factors, Positions};
use crate::transform::Transform;

/// Keeps the logarithm of a layout's error finite where it fits exactly.
const LEAST_ERROR: f32 = 1e-3;

/// The parts of a [`Describer`] that are fitted. The rest is sums and lists that follow from them.
#[derive(Debug, Clone)]
pub(crate) struct Surroundings {
    pub transform: Transform,
    /// Each training edge's scaled weight, and NaN for every other edge.
    pub scaled_weights: Vec<f32>,
    overlaps: Vec<f32>,
    factors: Factors,
    positions: Option<Positions>,
    /// What stands for the node table, if that is too wide.
    node_summary: Option<Arc<wide::Summary>>,
}

#[derive(Debug)]
pub(crate) struct Describer {
    pub graph: Arc<Graph>,
    pub stored: Arc<Surroundings>,
    adjacency: Adjacency,
    ends: ends::Ends,
    balances: Vec<balance::Balance>,
    attributes: attributes::Attributes,
}

/// Which of an end's weights a description does without, so that training meets such ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hidden {
    Nothing,
    /// Those of the edges that point the way of the described one.
    Along,
    All,
}

/// A question as it is described.
struct View {
    /// Source and target, or in an undirected graph the end with fewer neighbours first.
    ends: [u32; 2],
    hidden: [Hidden; 2],
    /// What joins the first end to the second in the graph.
    link: Link,
    /// 1 if the graph does not join the two, so that counts lack this pair, and else 0.
    unlinked: f32,
    /// The number of neighbours of each end, the other included.
    degrees: [f32; 2],
}

impl View {
    /// The scaled weight of a link at an end, by preference in the described edge's direction.
    #[inline(always)]
    fn scaled(&self, end: usize, mut link: Link) -> f32 {
        match self.hidden[end] {
            Hidden::Nothing => {}
            Hidden::Along => link.scaled_weights[end] = f32::NAN,
            Hidden::All => return f32::NAN,
        }
        link.scaled(end)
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
        let overlaps = overlaps(&graph, &adjacency, progress)?;
        let factors = Factors::fit(&adjacency, effort.factor_vectors, settings)?;
        let positions = Positions::suit(&graph, &adjacency, &scaled_weights, &transform)
            .then(|| Positions::fit(&graph, &scaled_weights, &transform, settings))
            .transpose()?;
        let node_summary = wide::Summary::of(&graph, &scaled_weights).map(Arc::new);
        let stored =
            Surroundings { transform, scaled_weights, overlaps, factors, positions, node_summary };
        Self::index(graph, stored.into(), adjacency, progress)
    }

    /// The same graph with a random `share` of its known weights taken away. The node models are
    /// kept as they are, since they take the longest to fit.
    pub fn thinned(&self, share: f64, seed: u64, progress: &Progress) -> Result<Self, Error> {
        let mut stored = Surroundings::clone(&self.stored);
        let mut random = generator(seed, "thinning");
        stored
            .scaled_weights
            .iter_mut()
            .filter(|_| random.random_bool(share))
            .for_each(|scaled| *scaled = f32::NAN);
        Self::around(self.graph.clone(), stored, progress)
    }

    pub fn put(&self, arrays: &mut Arrays) {
        let Surroundings { transform, scaled_weights, overlaps, factors, positions, .. } =
            &*self.stored;
        transform.put(arrays);
        arrays.put("scaled_weights", scaled_weights.clone());
        arrays.put("overlaps", overlaps.clone());
        factors.put(arrays);
        if let Some(positions) = positions {
            positions.put(arrays);
        }
    }

    pub fn take(arrays: &mut Arrays, graph: Arc<Graph>) -> Result<Self, Error> {
        let scaled_weights: Vec<f32> = arrays.take_exactly("scaled_weights", graph.edge_count())?;
        Error::unless(!scaled_weights.iter().any(|scaled| scaled.is_infinite()), "weights")?;
        let stored = Surroundings {
            transform: Transform::take(arrays)?,
            overlaps: arrays.take_exactly("overlaps", graph.edge_count())?,
            factors: Factors::take(arrays, graph.node_count())?,
            positions: Positions::take(arrays, graph.node_count())?,
            node_summary: wide::Summary::of(&graph, &scaled_weights).map(Arc::new),
            scaled_weights,
        };
        Self::around(graph, stored, &Progress::default())
    }

    fn around(graph: Arc<Graph>, stored: Surroundings, progress: &Progress) -> Result<Self, Error> {
        let adjacency = weighted_adjacency(&graph, &stored.scaled_weights);
        Self::index(graph, stored.into(), adjacency, progress)
    }

    /// The number of features in a description.
    pub fn feature_count(&self) -> usize {
        let mut rows = Rows::default();
        let first_edge = Questions::about_edges(&self.graph, &[0]);
        for question in first_edge.to_vec().iter().filter(|question| question.fits(&self.graph)) {
            self.describe(question, [Hidden::Nothing; 2], &mut rows);
        }
        rows.width()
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
        let attributes = attributes::Attributes::new(&graph, &stored);
        Ok(Self { graph, stored, adjacency, ends, balances, attributes })
    }

    /// Appends a question's row.
    pub fn describe(&self, question: &Question, hidden: [Hidden; 2], rows: &mut Rows) {
        let view = self.view(question.ends, hidden);
        rows.begin();
        rows.feature(f32::from(view.ends[0] == view.ends[1]));
        self.describe_node_models(&view, rows);
        self.describe_ends(&view, rows);
        if self.graph.kind() != Kind::Bipartite {
            self.describe_triangles(&view, rows);
        }
        if self.graph.kind() == Kind::Directed {
            self.describe_balance(&view, rows);
        }
        self.describe_attributes(&view, question, rows);
        rows.end();
    }

    fn view(&self, mut ends: [u32; 2], hidden: [Hidden; 2]) -> View {
        let degree = |end: u32| self.adjacency.span(end).len();
        if self.graph.kind() == Kind::Undirected && degree(ends[0]) > degree(ends[1]) {
            ends.reverse();
        }
        let link = self.adjacency.link(ends[0], ends[1]);
        let unlinked = f32::from(link.is_none() && ends[0] != ends[1]);
        let link = link.unwrap_or(Link::NONE);
        View {
            ends,
            hidden,
            link,
            unlinked,
            degrees: ends.map(|end| degree(end) as f32 + unlinked),
        }
    }

    /// What the factors and the positions estimate for the pair.
    fn describe_node_models(&self, view: &View, rows: &mut Rows) {
        let Surroundings { factors, positions, transform, .. } = &*self.stored;
        let [source, target] = view.ends;
        let [source_hidden, target_hidden] = view.hidden.map(|hidden| hidden == Hidden::All);
        let mut estimate =
            factors.estimate(view.ends, view.hidden.map(|hidden| hidden != Hidden::Nothing));
        if self.graph.kind() != Kind::Bipartite {
            let [to, from, product] =
                factors.estimate([target, source], [target_hidden, source_hidden]);
            if self.graph.kind() == Kind::Undirected {
                rows.gap(product, estimate[2]);
                estimate = [estimate[0] + from, estimate[1] + to, estimate[2] + product]
                    .map(|sum| sum / 2.0);
            } else {
                let reverse = if source_hidden || target_hidden {
                    f32::NAN
                } else {
                    view.link.scaled_weights[1]
                };
                rows.features([to + from + product, reverse - (to + from + product)]);
            }
        }
        rows.anchor(estimate.iter().sum());
        rows.features(estimate);
        if let Some(positions) = positions {
            let placed = (0..2)
                .all(|end| view.hidden[end] != Hidden::All && self.has_other_weights(view, end));
            let estimates =
                if placed { positions.estimates(view.ends) } else { [[f32::NAN; 3]; 2] };
            let scaled_weights =
                estimates.map(|[distance, ..]| transform.scaled_from_relative(distance.into()));
            for (scaled, [_, errors @ ..]) in scaled_weights.into_iter().zip(estimates) {
                rows.anchor(scaled);
                rows.features(errors.map(|error| (error + LEAST_ERROR).ln()));
            }
            rows.gap(scaled_weights[0], scaled_weights[1]);
        }
    }
}
