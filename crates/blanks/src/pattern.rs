//! The pattern of the blanks, and how to draw known edges in it.
//!
//! Each blank belongs to the largest *unit* around it that is blank as a whole: a node's edges, both
//! directions of a pair, or just itself. Known units of each kind are drawn in the blanks' shares, and
//! by their odds of being blank. Where the blanks fill a region, no known unit is like them, and other
//! regions are drawn.

use std::sync::Arc;

use edgecp_graph::{Generator, Graph, Neighbours, Scope, generator, regions};
use edgecp_method::Pattern;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::facets::{Covariate, Facet};
use crate::rake::rake;
use crate::sight::{Reverse, Sight, size_class};

/// No unit is drawn with a higher chance, so that most of its kind is left to train on.
const MOST_CHANCE: f64 = 0.3;
/// No unit's odds are more than this many times the mean.
const MOST_ODDS: f32 = 30.0;
/// A route that is half blank already is so much likelier to be drawn, since it costs one weight.
const HALF_BLANK_PREFERENCE: f32 = 4.0;
/// A node stays if it has more than one in this many known edges, since little would be left.
const HUB_ONE_IN: usize = 8;
/// Blanks have no known edges like them where their odds are this many times those of all edges.
const APART: f64 = 12.0;
/// Regions are drawn if this share of the blanks is so.
const LEAST_APART: f64 = 0.15;
/// But not if they match worse than units by this much, which is half of the most. An attribute then
/// sets the blanks apart.
const MOST_EXCESS: f64 = 1.0;
/// Nor if the blanks' profile is this near to the known edges', as that of a few hundred random ones is.
/// Neither kind of draw matches well then, and chance would decide between them.
const LEAST_DISTANCE: f64 = 0.35;
/// The regions in one draw. A region's edges tend to miss together, so one would say little about the
/// next, while many small ones would be easier than the blanks' own.
const REGIONS: usize = 5;

#[derive(Debug)]
pub(crate) struct Units {
    graph: Arc<Graph>,
    nodes: Vec<NodeUnits>,
    /// Pairs whose two directions are blank, and single edges.
    routes: EdgeUnits,
    singles: EdgeUnits,
    /// Whether whole regions are drawn, in place of those units.
    is_regional: bool,
    neighbours: Neighbours,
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

        // Drawing at the blanks' own ends takes away what they see, so it is the last resort.
        let shares = facets.is_empty().then(|| sight.shares(0..graph.edge_count() as u32));
        let facets = shares.as_ref().map_or(facets, |shares| shares);
        let of_edges = |given: &[Reverse], wanted: &[Reverse]| {
            let with_reverse = |edges: &[u32], meant: &[Reverse]| -> Vec<_> {
                edges
                    .iter()
                    .filter(|&&edge| meant.contains(&sight.reverse(edge)))
                    .map(|&edge| (edge, 1.0))
                    .collect()
            };
            let (given, wanted) = (with_reverse(known, given), with_reverse(&rest, wanted));
            let odds = spread(&given, rake(facets, &given, &wanted, MOST_ODDS), graph.edge_count());
            EdgeUnits { share: wanted.len() as f64 / blanks.len() as f64, odds }
        };
        let single = [Reverse::Absent, Reverse::Known];
        let mut units = Self {
            graph: graph.clone(),
            nodes,
            routes: of_edges(&[Reverse::Known, Reverse::Unknown], &[Reverse::Unknown]),
            singles: of_edges(&single, &single),
            is_regional: false,
            neighbours: Neighbours::new(graph),
        };
        for &edge in known.iter().filter(|&&edge| sight.reverse(edge) == Reverse::Unknown) {
            units.routes.odds[edge as usize] *= HALF_BLANK_PREFERENCE;
        }
        units.is_regional = units.suit_regions(known, blanks, &sight);
        units
    }

    /// The share of a draw whose edges go together with many others, at a node or in a region.
    pub fn clustered_share(&self) -> f64 {
        if self.is_regional { 1.0 } else { self.nodes.iter().map(|nodes| nodes.share).sum() }
    }

    /// One over the number of regions in a draw, or else zero.
    pub fn region_concentration(&self) -> f64 {
        f64::from(self.is_regional) / REGIONS as f64
    }

    /// Whether the blanks are more like regions than like units. Either many of those without a cold end
    /// see what no known edge does, or drawn regions see more nearly what the blanks do.
    fn suit_regions(&self, known: &[u32], blanks: &[u32], sight: &Sight) -> bool {
        let wanted = sight.profile(blanks);
        let distance_to =
            |found: &[f64]| found.iter().zip(&wanted).map(|(a, b)| (a - b).abs()).sum::<f64>();
        let usual = sight.profile(known);
        if distance_to(&usual) < LEAST_DISTANCE {
            return false;
        }
        let cells = wanted.iter().zip(usual).enumerate();
        let is_apart = |&(cell, (&blank, known)): &(usize, (&f64, f64))| {
            !Sight::is_cold(cell) && blank > APART * known
        };
        let apart: f64 = cells.filter(is_apart).map(|(_, (blank, _))| blank).sum();
        let size = known.len() / crate::HELD_OUT_ONE_IN;
        let distance = |drawn: Vec<u32>| {
            distance_to(&Sight::new(&self.graph, &crate::without(known, &drawn)).profile(&drawn))
        };
        let excess =
            distance(self.draw_regions(known, size, 0)) - distance(self.draw_units(known, size, 0));
        excess < 0.0 || (apart > LEAST_APART && excess < MOST_EXCESS)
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
        let chances = (0..degrees.len())
            .map(|node| (node, (odds(node) * size / total).min(most_chance(units.share))));
        let mut chances: Vec<_> = chances.filter(|&(node, _)| odds(node) > 0.0).collect();
        chances.shuffle(random);
        // Systematic sampling: each node has its chance, but their number hardly varies.
        let mut is_taken = vec![false; degrees.len()];
        let mut due: f64 = random.random();
        for (node, chance) in chances {
            due += chance;
            is_taken[node] = due >= 1.0;
            due = due.fract();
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
                && random
                    .random_bool((odds(edge) * size / total).min(most_chance(units.share)) / turns)
            {
                [edge].into_iter().chain(reverse).for_each(|edge| is_taken[edge as usize] = true);
            }
        }
        left.retain(|&edge| !is_taken[edge as usize]);
    }

    fn draw_regions(&self, known: &[u32], size: usize, seed: u64) -> Vec<u32> {
        regions(
            &self.graph,
            &self.neighbours,
            known,
            [REGIONS, size],
            &mut generator(seed, "units"),
        )
    }

    fn draw_units(&self, known: &[u32], size: usize, seed: u64) -> Vec<u32> {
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
}

impl Pattern for Units {
    fn draw(&self, known: &[u32], size: usize, seed: u64) -> Vec<u32> {
        if self.is_regional {
            self.draw_regions(known, size, seed)
        } else {
            self.draw_units(known, size, seed)
        }
    }

    fn share_together(&self) -> f64 {
        if self.is_regional { 1.0 } else { 1.0 - self.singles.share }
    }

    fn unlikeness(&self) -> f64 {
        // The share of the known edges that weighting by their odds would in effect give up.
        let given_up = |units: &EdgeUnits| {
            let odds = || units.odds.iter().map(|&odds| f64::from(odds)).filter(|&odds| odds > 0.0);
            let effective =
                odds().sum::<f64>().powi(2) / odds().map(|odds| odds * odds).sum::<f64>();
            units.share * (1.0 - effective / odds().count() as f64).max(0.0)
        };
        (self.clustered_share() + given_up(&self.routes) + given_up(&self.singles)).min(1.0)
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

/// The highest chance for a kind of unit with a share of the blanks. An edge may be in several kinds,
/// which share its chance; one with two thirds of the blanks has it all.
fn most_chance(share: f64) -> f64 {
    MOST_CHANCE * (1.5 * share).min(1.0)
}

/// A list of `count` odds: those of the `items` in their places, and else zero.
fn spread(items: &[(u32, f32)], odds: Vec<f32>, count: usize) -> Vec<f32> {
    let mut all = vec![0.0; count];
    items.iter().zip(odds).for_each(|(&(item, _), odds)| all[item as usize] = odds);
    all
}
