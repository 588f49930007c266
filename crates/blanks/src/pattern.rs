//! The pattern of the blanks, and how to draw known edges in it.
//!
//! Each blank belongs to the largest *unit* around it that is blank as a whole: a node's edges, both
//! directions of a pair, or just itself. Known units of each kind are drawn in the blanks' shares, and
//! by their odds of being blank.

use std::collections::VecDeque;
use std::sync::Arc;

use edgecp_graph::{Generator, Graph, Neighbours, Scope, generator};
use edgecp_method::Pattern;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::facets::{Covariate, Facet};
use crate::rake::rake;
use crate::sight::{Sight, size_class};

/// No unit is drawn with a higher chance, so that most of its kind is left to train on.
const MOST_CHANCE: f64 = 0.3;
/// No unit's odds are more than this many times the mean.
const MOST_ODDS: f32 = 30.0;
/// A node stays if it has more than one in this many known edges, since little would be left.
const HUB_ONE_IN: usize = 8;
/// The numbers of neighbouring nodes that are tried as one patch.
const PATCHES: [usize; 5] = [1, 3, 9, 27, 81];
/// A patch has at most one in this many of the edges that are drawn. Its edges tend to miss together,
/// so a few large patches would say little about the next.
const PATCH_ONE_IN: f64 = 8.0;

#[derive(Debug)]
pub(crate) struct Units {
    graph: Arc<Graph>,
    nodes: Vec<NodeUnits>,
    /// Pairs whose two directions are blank, and single edges.
    routes: EdgeUnits,
    singles: EdgeUnits,
    /// How many neighbouring nodes are drawn together, and the lists to find them by.
    patch: usize,
    neighbours: Neighbours<()>,
}

/// Nodes whose edges in one scope are all blank.
#[derive(Debug)]
struct NodeUnits {
    scope: Scope,
    /// Their share of the blanks.
    share: f64,
    /// For each node, the odds that one like it is such a node.
    odds: Vec<f32>,
}

#[derive(Debug)]
struct EdgeUnits {
    share: f64,
    /// For each edge, the odds that one like it is in such a unit.
    odds: Vec<f32>,
}

impl Units {
    /// `facets` are those of the `covariates`, by which blanks differ from known edges.
    pub fn new(
        graph: &Arc<Graph>,
        [known, blanks]: [&[u32]; 2],
        covariates: &[Covariate],
        facets: &[Facet],
    ) -> Self {
        let sight = Sight::new(graph, known);
        let mut rest = blanks.to_vec();
        let of_scope =
            |&scope| NodeUnits::new(graph, scope, known, covariates, &mut rest, blanks.len());
        let nodes = Scope::of(graph.kind()).iter().map(of_scope).collect();

        let facets = [facets, &sight.shares()].concat();
        let of_edges = |given: &dyn Fn(Option<bool>) -> bool,
                        wanted: &dyn Fn(Option<bool>) -> bool| {
            let with_reverse = |edges: &[u32], is_meant: &dyn Fn(Option<bool>) -> bool| -> Vec<_> {
                edges
                    .iter()
                    .filter(|&&edge| is_meant(sight.reverse(edge)))
                    .map(|&edge| (edge, 1.0))
                    .collect()
            };
            let (given, wanted) = (with_reverse(known, given), with_reverse(&rest, wanted));
            let odds =
                spread(&given, rake(&facets, &given, &wanted, MOST_ODDS), graph.edge_count());
            EdgeUnits { share: wanted.len() as f64 / blanks.len() as f64, odds }
        };
        let is_single = |reverse: Option<bool>| reverse != Some(false);
        let mut units = Self {
            graph: graph.clone(),
            nodes,
            routes: of_edges(&|reverse| reverse.is_some(), &|reverse| !is_single(reverse)),
            singles: of_edges(&is_single, &is_single),
            patch: 1,
            neighbours: Neighbours::new(graph).map(drop),
        };
        units.fit_patch(known, blanks, &sight);
        units
    }

    /// The share of the blanks that belong to blank nodes.
    pub fn node_share(&self) -> f64 {
        self.nodes.iter().map(|nodes| nodes.share).sum()
    }

    /// Takes the size of patch with which drawn edges have two cold ends as often as the blanks do.
    fn fit_patch(&mut self, known: &[u32], blanks: &[u32], sight: &Sight) {
        let both_cold = |edges: &[u32], sight: &Sight| {
            let cold_ends =
                |&edge: &u32| sight.counts(edge).iter().filter(|&&count| count == 0).count();
            let with = |least: usize| edges.iter().filter(|edge| cold_ends(edge) >= least).count();
            with(2) as f64 / with(1).max(1) as f64
        };
        let wanted = both_cold(blanks, sight);
        let mut best = (f64::INFINITY, 1);
        for patch in PATCHES {
            self.patch = patch;
            let drawn = self.draw(known, known.len() / crate::HELD_OUT_ONE_IN, 0);
            let found = both_cold(&drawn, &Sight::new(&self.graph, &crate::without(known, &drawn)));
            if (found - wanted).abs() < best.0 {
                best = ((found - wanted).abs(), patch);
            }
            if found >= wanted {
                break;
            }
        }
        self.patch = best.1;
    }

    /// Takes every edge of some nodes out of `left`: about `size` edges.
    fn draw_nodes(
        &self,
        units: &NodeUnits,
        size: f64,
        left: &mut Vec<u32>,
        random: &mut Generator,
    ) {
        let degrees = units.scope.degrees(&self.graph, left.iter().copied());
        let is_hub = |node: usize| degrees[node] as usize > left.len() / HUB_ONE_IN;
        let odds = |node: usize| if is_hub(node) { 0.0 } else { f64::from(units.odds[node]) };
        let total: f64 = (0..degrees.len()).map(|node| odds(node) * f64::from(degrees[node])).sum();
        let is_drawn = |&node: &usize| {
            odds(node) > 0.0 && chance((odds(node) * size / total).min(MOST_CHANCE), random)
        };
        let mut centres: Vec<_> = (0..degrees.len()).filter(is_drawn).collect();
        centres.shuffle(random);

        let mut edges_wanted: f64 = centres.iter().map(|&node| f64::from(degrees[node])).sum();
        let mut is_taken = vec![false; degrees.len()];
        for centre in centres {
            let mut queue = VecDeque::from([centre]);
            let (mut nodes, mut edges) = (0, 0.0);
            while nodes < self.patch
                && edges < edges_wanted.min(size / PATCH_ONE_IN)
                && let Some(node) = queue.pop_front()
            {
                // A patch spreads only to nodes of the kind that is blank.
                if is_taken[node] || (node != centre && !chance(odds(node) / odds(centre), random))
                {
                    continue;
                }
                is_taken[node] = true;
                nodes += 1;
                edges += f64::from(degrees[node]);
                queue.extend(self.neighbours.around(node as u32).map(|(next, ())| next as usize));
            }
            edges_wanted -= edges;
        }
        let owners = |edge: u32| units.scope.owners(self.graph.ends()[edge as usize]);
        left.retain(|&edge| !owners(edge).any(|node| is_taken[node]));
    }

    /// Takes about `size` edges out of `left`, each with its reverse if `as_routes`.
    fn draw_edges(
        &self,
        units: &EdgeUnits,
        as_routes: bool,
        size: f64,
        left: &mut Vec<u32>,
        random: &mut Generator,
    ) {
        let odds = |edge: u32| f64::from(units.odds[edge as usize]);
        let total: f64 = left.iter().map(|&edge| odds(edge)).sum();
        let mut is_taken = vec![false; self.graph.edge_count()];
        for &edge in left.iter() {
            let reverse =
                as_routes.then(|| self.graph.reverse(self.graph.ends()[edge as usize])).flatten();
            // A route with two known edges has a turn at each.
            let turns = if reverse.is_some_and(|reverse| odds(reverse) > 0.0) { 2.0 } else { 1.0 };
            if odds(edge) > 0.0
                && chance((odds(edge) * size / total).min(MOST_CHANCE) / turns, random)
            {
                [edge].into_iter().chain(reverse).for_each(|edge| is_taken[edge as usize] = true);
            }
        }
        left.retain(|&edge| !is_taken[edge as usize]);
    }
}

impl Pattern for Units {
    fn draw(&self, known: &[u32], size: usize, seed: u64) -> Vec<u32> {
        let random = &mut generator(seed, "units");
        let mut left = known.to_vec();
        for units in self.nodes.iter().filter(|units| units.share > 0.0) {
            self.draw_nodes(units, units.share * size as f64, &mut left, random);
        }
        for (units, as_routes) in [(&self.routes, true), (&self.singles, false)] {
            if units.share > 0.0 {
                self.draw_edges(units, as_routes, units.share * size as f64, &mut left, random);
            }
        }
        crate::without(known, &left)
    }

    fn unlikeness(&self) -> f64 {
        // The share of the known edges that weighting by their odds would in effect give up.
        let given_up = |units: &EdgeUnits| {
            let odds = || units.odds.iter().map(|&odds| f64::from(odds)).filter(|&odds| odds > 0.0);
            let effective =
                odds().sum::<f64>().powi(2) / odds().map(|odds| odds * odds).sum::<f64>();
            units.share * (1.0 - effective / odds().count() as f64).max(0.0)
        };
        self.node_share() + given_up(&self.routes) + given_up(&self.singles)
    }
}

impl NodeUnits {
    /// Takes the blanks that belong to such nodes out of the `rest`.
    fn new(
        graph: &Graph,
        scope: Scope,
        known: &[u32],
        covariates: &[Covariate],
        rest: &mut Vec<u32>,
        blank_count: usize,
    ) -> Self {
        let known_degrees = scope.degrees(graph, known.iter().copied());
        let is_at_blank_node = |edge: &mut u32| {
            scope.owners(graph.ends()[*edge as usize]).any(|node| known_degrees[node] == 0)
        };
        let own: Vec<_> = rest.extract_if(.., is_at_blank_node).collect();
        let with_degrees = |degrees: &[u32], is_blank: bool| -> Vec<_> {
            let nodes = (0..).zip(degrees).filter(|&(node, &degree)| {
                degree > 0 && is_blank == (known_degrees[node as usize] == 0)
            });
            nodes.map(|(node, &degree)| (node, degree as f32)).collect()
        };
        let given = with_degrees(&known_degrees, false);
        let wanted = with_degrees(&scope.degrees(graph, own.iter().copied()), true);

        let degrees = scope.degrees(graph, 0..graph.edge_count() as u32);
        let mut facets = vec![Facet::new(degrees.into_iter().map(size_class).collect())];
        for covariate in covariates {
            if let &Covariate::NodeAttribute(column, _) = covariate {
                let column = &graph.node_attributes()[column];
                facets.push(Facet::of_column(column, graph.node_count(), |node| {
                    column.values()[node]
                }));
            }
        }
        let odds = spread(&given, rake(&facets, &given, &wanted, MOST_ODDS), graph.node_count());
        Self { scope, share: own.len() as f64 / blank_count as f64, odds }
    }
}

/// A list of `count` odds: those of the `items` in their places, and else zero.
fn spread(items: &[(u32, f32)], odds: Vec<f32>, count: usize) -> Vec<f32> {
    let mut all = vec![0.0; count];
    items.iter().zip(odds).for_each(|(&(item, _), odds)| all[item as usize] = odds);
    all
}

/// True with a chance that may be above one.
fn chance(chance: f64, random: &mut Generator) -> bool {
    random.random::<f64>() < chance
}
