//! The other weights at each end, and those one step further out.

use edgecp_method::{End, Error, Progress};
use rayon::prelude::*;

use super::{Describer, NOWHERE, Rows, Subject, Surroundings};
use crate::adjacency::{ABSENT, Adjacency, Link};

/// Keeps rounding in a variance's difference of squares from showing through the root.
const LEAST_VARIANCE: f64 = 1e-4;
/// Made-up neighbours of mean zero, which draw the mean of a few real ones towards that of all.
const NEIGHBOUR_PRIOR: f64 = 0.5;
/// An end sees little if its share of known weights is this much of the usual one.
const LITTLE: f32 = 0.25;

/// Sums over a node's edges in one direction. They are wide enough to give an edge back exactly.
#[derive(Debug, Clone, Copy, Default)]
struct Sums {
    edges: u32,
    known: u32,
    scaled: f64,
    scaled_squares: f64,
    relative: f64,
}

/// What triangles need to know about their third node, in one place.
#[derive(Debug, Clone, Copy)]
pub(super) struct NodeSummary {
    pub degree: f32,
    pub log_degree: f32,
    /// The mean scaled weight of its edges, drawn towards zero.
    pub mean: f32,
}

/// Sums over a node's neighbours.
#[derive(Debug, Clone, Copy, Default)]
struct NeighbourSums {
    log_degrees: f64,
    overlaps: f64,
    /// The neighbours' mean scaled weights apart from their link to this node, drawn towards zero.
    means: f64,
    /// How much those count: each is less than one by as much as it was drawn.
    mass: f64,
}

#[derive(Debug)]
pub(super) struct Ends {
    /// For each direction: each node's sums, and in its span its known scaled weights in ascending
    /// order.
    directions: Vec<(Vec<Sums>, Vec<f32>)>,
    pub summaries: Vec<NodeSummary>,
    neighbour_sums: Vec<NeighbourSums>,
}

impl Ends {
    pub fn new(
        adjacency: &Adjacency,
        stored: &Surroundings,
        directed: bool,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let nodes = || (0..adjacency.node_count() as u32).into_par_iter();
        let direction = |direction: usize| {
            progress.check()?;
            let mut sorted: Vec<_> =
                adjacency.links().par_iter().map(|link| link.scaled_weights[direction]).collect();
            let mut rest = &mut sorted[..];
            let spans = (0..adjacency.node_count() as u32).map(|node| adjacency.span(node).len());
            let own: Vec<_> = spans.filter_map(|len| rest.split_off_mut(..len)).collect();
            let sums = own.into_par_iter().map(|scaled_weights| {
                let mut sums = Sums::default();
                for scaled in scaled_weights.iter_mut() {
                    sums.add(*scaled, 1, stored);
                    *scaled = if scaled.is_finite() { *scaled } else { ABSENT };
                }
                scaled_weights.sort_unstable_by(f32::total_cmp);
                sums
            });
            Ok((sums.collect(), sorted))
        };
        let directions =
            (0..1 + usize::from(directed)).map(direction).collect::<Result<_, Error>>()?;
        progress.check()?;
        let mut ends = Self { directions, summaries: Vec::new(), neighbour_sums: Vec::new() };
        let summary = |node| {
            let degree = adjacency.span(node).len() as f32;
            let [sum, count] = ends.known_apart_from(node, Link::NONE);
            NodeSummary {
                degree,
                log_degree: (1.0 + degree).ln(),
                mean: (sum / (count + 1.0)) as f32,
            }
        };
        ends.summaries = nodes().map(summary).collect();
        let around = |node| {
            let mut around = NeighbourSums::default();
            for (neighbour, link) in adjacency.around(node) {
                around.add(&ends, neighbour, link, 1.0, stored);
            }
            around
        };
        progress.check()?;
        ends.neighbour_sums = nodes().map(around).collect();
        Ok(ends)
    }

    /// The sum and the number of a node's known scaled weights in all directions, without one
    /// link's.
    fn known_apart_from(&self, node: u32, link: Link) -> [f64; 2] {
        let mut totals = [0.0; 2];
        for ((sums, _), scaled) in self.directions.iter().zip(link.scaled_weights) {
            let sums = &sums[node as usize];
            let left_out = scaled.is_finite();
            totals[0] += sums.scaled - if left_out { scaled.into() } else { 0.0 };
            totals[1] += f64::from(sums.known) - f64::from(left_out);
        }
        totals
    }
}

impl Sums {
    /// Adds an edge, or with a `sign` of −1 takes it out.
    fn add(&mut self, scaled: f32, sign: i32, stored: &Surroundings) {
        if scaled != ABSENT {
            self.edges = self.edges.wrapping_add_signed(sign);
        }
        if scaled.is_finite() {
            let signed = f64::from(sign) * f64::from(scaled);
            self.known = self.known.wrapping_add_signed(sign);
            self.scaled += signed;
            self.scaled_squares += signed * f64::from(scaled);
            self.relative += f64::from(sign) * f64::from(stored.transform.relative(scaled));
        }
    }
}

impl NeighbourSums {
    fn add(&mut self, ends: &Ends, neighbour: u32, link: Link, sign: f64, stored: &Surroundings) {
        let [sum, count] = ends.known_apart_from(neighbour, link);
        self.log_degrees += sign * f64::from(ends.summaries[neighbour as usize].log_degree);
        self.overlaps += sign * f64::from(stored.overlaps[link.edge as usize]);
        self.means += sign * sum / (count + 1.0);
        self.mass += sign * count / (count + 1.0);
    }
}

impl Describer {
    /// An end's sums over its edges that point the way of the described one if `along`, and else against
    /// it; their known scaled weights in order; and the scaled weight towards the other end among those.
    fn edges_at(&self, subject: &Subject, end: usize, along: bool) -> (Sums, &[f32], f32) {
        let direction = if along { end } else { 1 - end };
        let (sums, sorted) = &self.ends.directions[direction % self.ends.directions.len()];
        let node = subject.ends[end];
        let sums = sums.get(node as usize).copied().unwrap_or_default();
        let sorted = &sorted[self.adjacency.span(node)][..sums.known as usize];
        (sums, sorted, subject.link_at(end).scaled_weights[usize::from(!along)])
    }

    /// Whether none of those edges has a known weight, or far fewer than at other nodes.
    pub(super) fn sees_little(&self, subject: &Subject, end: usize, along: bool) -> bool {
        let (mut sums, _, left_out) = self.edges_at(subject, end, along);
        sums.add(left_out, -1, &self.stored);
        sums.known as f32 <= LITTLE * self.stored.models.known_share * sums.edges as f32
    }

    /// The sum and the number of a node's known scaled weights, apart from those to the other end.
    pub(super) fn other_weights(&self, subject: &Subject, end: usize) -> [f64; 2] {
        match subject.nodes[end] {
            NOWHERE => [0.0; 2],
            node => self.ends.known_apart_from(node, subject.link),
        }
    }

    fn neighbour_sums(&self, subject: &Subject, end: usize) -> NeighbourSums {
        self.ends.neighbour_sums.get(subject.ends[end] as usize).copied().unwrap_or_default()
    }

    /// The share of an end's pairs of neighbours that are linked, given the edge's own triangles.
    pub(super) fn clustering(&self, subject: &Subject, end: usize, triangles: f32) -> f32 {
        let closed = self.neighbour_sums(subject, end).overlaps as f32;
        let counted = self.stored.overlaps.get(subject.link_at(end).edge as usize).unwrap_or(&0.0);
        let degree = subject.degrees[end];
        (closed + 2.0 * (triangles - counted)) / (degree * (degree - 1.0)).max(1.0)
    }

    pub(super) fn describe_ends(&self, subject: &Subject, rows: &mut Rows) {
        for end in 0..2 {
            rows.count(subject.degrees[end]);
            self.describe_weights(subject, end, true, rows);
            if self.ends.directions.len() > 1 {
                self.describe_weights(subject, end, false, rows);
            }
            let mut around = self.neighbour_sums(subject, end);
            if subject.link_at(end).edge != Link::NONE.edge {
                around.add(&self.ends, subject.nodes[1 - end], subject.link, -1.0, &self.stored);
            }
            let others = f64::from(subject.degrees[end]) - 1.0;
            let means =
                [around.log_degrees / others, around.means / (around.mass + NEIGHBOUR_PRIOR)];
            // Where an edge stands in for a new node's, these would tell of that node by its absence.
            let is_seen = subject.seen == [End::Linked; 2];
            rows.feature(if is_seen && others > 0.0 { means[0] as f32 } else { f32::NAN });
            rows.feature(if is_seen { means[1] as f32 } else { f32::NAN });
        }
    }

    /// An end's edges that point the way of the described one if `along`, and else against it,
    /// apart from those to the other end.
    fn describe_weights(&self, subject: &Subject, end: usize, along: bool, rows: &mut Rows) {
        let (mut sums, sorted, left_out) = self.edges_at(subject, end, along);
        sums.add(left_out, -1, &self.stored);
        let count = sums.known as usize;
        rows.count(count as f32);
        rows.count((sums.edges as usize - count) as f32);

        let quartile = |quarters: usize| {
            let Some(last) = count.checked_sub(1) else {
                return f32::NAN;
            };
            let rank = (last * quarters + 2) / 4;
            sorted[rank + usize::from(sorted[rank] >= left_out && left_out.is_finite())]
        };
        let known = if count == 0 { f64::NAN } else { count as f64 };
        let mean = sums.scaled / known;

        let deviation =
            ((sums.scaled_squares / known - mean * mean).abs() + LEAST_VARIANCE).sqrt() as f32;
        let total = if count == 0 { 0.0 } else { sums.relative };
        rows.feature(deviation);
        rows.size(total);
        if along {
            for guess in [mean as f32, quartile(0), quartile(2), quartile(4)] {
                rows.anchor(guess);
            }
            rows.features([quartile(1), quartile(3)]);
        } else {
            rows.features([mean as f32, quartile(0), quartile(4)]);
        }
    }
}
