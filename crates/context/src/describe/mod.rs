//! An edge's features and anchors. None depends on the edge's own weight, and a pair that is no
//! edge gets the description that it would have as one.

mod attributes;
mod balance;
mod ends;
mod row;
#[cfg(test)]
mod tests;
mod triangles;

use std::sync::Arc;

use edgecp_graph::{Graph, Kind, Question, generator};
use edgecp_method::{Error, Settings};
use rand::RngExt;
pub(crate) use row::{ANCHORS, Rows};
use serde::{Deserialize, Serialize};

use crate::adjacency::{Adjacency, Link, overlaps, weighted_adjacency};
use crate::effort::Effort;
use crate::fields::{Factors, Positions};
use crate::transform::Transform;

/// The parts of a [`Describer`] that are worth storing. The rest is quick to rebuild.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Surroundings {
    pub transform: Transform,
    /// Each training edge's level, and NaN for every other edge.
    pub levels: Vec<f32>,
    overlaps: Vec<f32>,
    factors: Factors,
    positions: Option<Positions>,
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
    /// The level of a link at an end, by preference in the described edge's direction.
    #[inline(always)]
    fn level(&self, end: usize, mut link: Link) -> f32 {
        match self.hidden[end] {
            Hidden::Nothing => {}
            Hidden::Along => link.levels[end] = f32::NAN,
            Hidden::All => return f32::NAN,
        }
        link.level(end)
    }
}

impl Describer {
    pub fn fit(
        graph: Arc<Graph>,
        transform: Transform,
        levels: Vec<f32>,
        effort: Effort,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let progress = &settings.progress;
        progress.check()?;
        let adjacency = weighted_adjacency(&graph, &levels);
        let overlaps = overlaps(&graph, &adjacency, progress)?;
        let factors = Factors::fit(&adjacency, effort.factor_vectors, settings)?;
        let positions = Positions::suit(&graph, &adjacency, &levels, &transform)
            .then(|| Positions::fit(&graph, &levels, &transform, settings))
            .transpose()?;
        let stored = Surroundings { transform, levels, overlaps, factors, positions };
        Ok(Self::index(graph, stored.into(), adjacency))
    }

    /// The same graph with a random `share` of its known weights taken away. The fields are kept
    /// as they are, since they take the longest to fit.
    pub fn thinned(&self, share: f64, seed: u64) -> Self {
        let (mut stored, mut random) =
            (Surroundings::clone(&self.stored), generator(seed, "thinning"));
        stored
            .levels
            .iter_mut()
            .filter(|_| random.random_bool(share))
            .for_each(|level| *level = f32::NAN);
        let adjacency = weighted_adjacency(&self.graph, &stored.levels);

        Self::index(self.graph.clone(), stored.into(), adjacency)
    }

    pub fn restore(graph: Arc<Graph>, stored: Arc<Surroundings>) -> Result<Self, Error> {
        let (nodes, edges) = (graph.node_count(), graph.edge_count());
        let sound = [stored.levels.len(), stored.overlaps.len()] == [edges; 2]
            && !stored.levels.iter().any(|level| level.is_infinite());
        Error::unless(sound, "edges")?;
        stored.factors.validate(nodes)?;
        stored.positions.iter().try_for_each(|positions| positions.validate(nodes))?;
        let adjacency = weighted_adjacency(&graph, &stored.levels);
        Ok(Self::index(graph, stored, adjacency))
    }

    fn index(graph: Arc<Graph>, stored: Arc<Surroundings>, adjacency: Adjacency) -> Self {
        let directed = graph.kind() == Kind::Directed;
        let ends = ends::Ends::new(&adjacency, &stored, directed);
        let balances =
            if directed { balance::of_nodes(&adjacency, &stored.transform) } else { Vec::new() };
        let attributes = attributes::Attributes::new(&graph, &stored.levels);
        Self { graph, stored, adjacency, ends, balances, attributes }
    }

    /// Appends a question's row.
    pub fn describe(&self, question: &Question, hidden: [Hidden; 2], rows: &mut Rows) {
        let view = self.view(question.ends, hidden);
        rows.begin();
        rows.feature(f32::from(view.ends[0] == view.ends[1]));
        self.describe_fields(&view, rows);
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

    fn describe_fields(&self, view: &View, rows: &mut Rows) {
        let Surroundings { factors, positions, transform, .. } = &*self.stored;
        let ([source, target], [a, b]) =
            (view.ends, view.hidden.map(|hidden| hidden == Hidden::All));
        let mut estimate =
            factors.estimate(view.ends, view.hidden.map(|hidden| hidden != Hidden::Nothing));
        if self.graph.kind() != Kind::Bipartite {
            let [to, from, product] = factors.estimate([target, source], [b, a]);
            if self.graph.kind() == Kind::Undirected {
                rows.gap(product, estimate[2]);
                estimate = [estimate[0] + from, estimate[1] + to, estimate[2] + product]
                    .map(|sum| sum / 2.0);
            } else {
                let reverse = if a || b { f32::NAN } else { view.link.levels[1] };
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
            let levels = estimates.map(|[distance, ..]| transform.level_of_amount(distance.into()));
            for (level, [_, errors @ ..]) in levels.into_iter().zip(estimates) {
                rows.anchor(level);
                rows.features(errors.map(|error| (error + 1e-3).ln()));
            }
            rows.gap(levels[0], levels[1]);
        }
    }
}
