//! When the weights that a model sees were observed, and so how far a question is from them.

use std::sync::OnceLock;

use edgecp_graph::{Buckets, Graph, Question, Timeline};
use foldhash::HashSet;

use crate::{Arrays, Blackout, Error, Period};

/// A node's empty period is remarkable if a node usually has at least so many rows in one.
const USUAL_ROWS: usize = 4;
/// Stands for the whole graph among the nodes.
const ANY_NODE: u32 = u32::MAX;

/// What is new about a forecast's pair.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Novelty {
    Nothing,
    Pair,
    Node,
}

#[derive(Debug)]
pub(crate) struct Recency {
    /// For each observation, whether the model sees its weight.
    is_seen: Vec<bool>,
    /// The positions of those observations, for each edge.
    positions: Buckets<f32>,
    /// The first of them at each node.
    firsts: Vec<f32>,
    /// The periods that have one at each node, once a question has needed them.
    periods: OnceLock<Periods>,
    distance_classes: u8,
    horizons: Vec<f32>,
}

#[derive(Debug)]
struct Periods {
    occupied: HashSet<(u32, i32)>,
    /// Whether nodes are listed, or only the whole graph.
    has_nodes: bool,
}

impl Recency {
    pub fn new(graph: &Graph, timeline: &Timeline, is_seen: Vec<bool>) -> Self {
        let all = timeline.positions();
        let seen =
            (0..all.len()).filter(|&at| is_seen[at]).map(|at| (timeline.edges()[at], all[at]));
        let positions = Buckets::new(graph.edge_count(), seen);
        let mut firsts = vec![f32::INFINITY; graph.node_count()];
        for (edge, ends) in graph.ends().iter().enumerate() {
            let first = positions.get(edge).first().copied().unwrap_or(f32::INFINITY);
            ends.iter().for_each(|&end| firsts[end as usize] = firsts[end as usize].min(first));
        }
        Self {
            is_seen,
            positions,
            firsts,
            periods: OnceLock::new(),
            distance_classes: Blackout::distance_classes(timeline),
            horizons: Blackout::horizons(timeline),
        }
    }

    pub fn put(&self, arrays: &mut Arrays) {
        arrays.put("support.is_seen", self.is_seen.clone());
    }

    pub fn take(arrays: &mut Arrays, graph: &Graph, timeline: &Timeline) -> Result<Self, Error> {
        Ok(Self::new(
            graph,
            timeline,
            arrays.take_exactly("support.is_seen", graph.observation_count())?,
        ))
    }

    fn of_pair(&self, graph: &Graph, ends: [u32; 2]) -> &[f32] {
        graph.edge(ends).map_or(&[], |edge| self.positions.get(edge as usize))
    }

    /// Whether the reverse of a question is seen at its time.
    pub fn sees_reverse(&self, graph: &Graph, question: &Question) -> bool {
        graph.reverse_at(question.ends, question.time).is_some_and(|at| self.is_seen[at as usize])
    }

    /// What a question inside the history cannot see.
    pub fn blackout(&self, graph: &Graph, question: &Question) -> Blackout {
        let at = position(graph, question.time);
        let own = self.of_pair(graph, question.ends);
        let before = own[..own.partition_point(|&other| other < at)].last();
        let after = own.get(own.partition_point(|&other| other <= at));
        let class = |nearest: Option<&f32>| {
            nearest.map_or(Blackout::ALL, |other| {
                Blackout::class_of((at - other).abs(), self.distance_classes)
            })
        };
        let periods = self.periods.get_or_init(|| self.list_periods(graph));
        let is_empty = |node: u32| !periods.occupied.contains(&(node, at.round() as i32));
        let period = if is_empty(ANY_NODE) {
            Period::Hidden
        } else if periods.has_nodes && question.ends.into_iter().any(is_empty) {
            Period::WithoutEnds
        } else {
            Period::Seen
        };
        Blackout { pair: [before, after].map(class), period, horizon: 0 }
    }

    fn list_periods(&self, graph: &Graph) -> Periods {
        let timeline = graph.timeline().filter(|timeline| timeline.clock().is_regular());
        let node_periods = timeline.map(|timeline| timeline.time_count() * graph.node_count());
        let has_nodes =
            node_periods.is_some_and(|count| 2 * graph.observation_count() >= USUAL_ROWS * count);
        let mut occupied = HashSet::default();
        for (edge, &[source, target]) in graph.ends().iter().enumerate() {
            for position in self.positions.get(edge) {
                let nodes =
                    [ANY_NODE, source, target].into_iter().take(if has_nodes { 3 } else { 1 });
                occupied.extend(nodes.map(|node| (node, position.round() as i32)));
            }
        }
        Periods { occupied, has_nodes }
    }

    /// The class of a forecast's horizon, and whether it is longer than any class.
    pub fn horizon(&self, graph: &Graph, question: &Question) -> (u8, bool) {
        let last = graph.timeline().map_or(f64::NAN, |timeline| timeline.span()[1]);
        let ahead = position(graph, question.time) - position(graph, last);
        let class = self.horizons.partition_point(|&horizon| horizon < ahead);
        (class.min(self.horizons.len() - 1) as u8, class == self.horizons.len())
    }

    /// Whether a node has no weight at any time.
    pub fn is_new(&self, node: u32) -> bool {
        self.firsts.get(node as usize).is_none_or(|first| first.is_infinite())
    }

    /// What is new about a pair, given every weight that is seen.
    pub fn novelty(&self, graph: &Graph, ends: [u32; 2]) -> Novelty {
        self.novelty_at(graph, ends, f32::MAX)
    }

    /// What was new about an observation's pair at the horizon of a blackout.
    pub fn novelty_of(&self, graph: &Graph, observation: u32, blackout: Blackout) -> Novelty {
        let cutoff =
            position(graph, graph.time_of(observation)) - blackout.periods_ahead(&self.horizons);
        self.novelty_at(graph, graph.ends_of(observation), cutoff)
    }

    fn novelty_at(&self, graph: &Graph, ends: [u32; 2], cutoff: f32) -> Novelty {
        let is_earlier = |first: Option<&f32>| first.is_some_and(|&first| first <= cutoff);
        if !ends.iter().all(|&end| is_earlier(self.firsts.get(end as usize))) {
            Novelty::Node
        } else if is_earlier(self.of_pair(graph, ends).first()) {
            Novelty::Nothing
        } else {
            Novelty::Pair
        }
    }
}

fn position(graph: &Graph, time: f64) -> f32 {
    graph.timeline().map_or(f32::NAN, |timeline| timeline.clock().position(time) as f32)
}
