//! The other weights at each end, and those one step further out.

use rayon::prelude::*;

use super::{Describer, Hidden, Rows, Surroundings, View};
use crate::adjacency::{ABSENT, Adjacency, Link};

/// Sums over a node's edges in one direction. They are wide enough to give an edge back exactly.
#[derive(Debug, Clone, Copy, Default)]
struct Sums {
    edges: u32,
    known: u32,
    levels: f64,
    squares: f64,
    amounts: f64,
}

/// What triangles need to know about their third node, in one place.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sketch {
    pub degree: f32,
    pub log_degree: f32,
    /// The mean level of its edges, drawn towards zero.
    pub mean: f32,
}

/// Sums over a node's neighbours.
#[derive(Debug, Clone, Copy, Default)]
struct Ring {
    log_degrees: f64,
    overlaps: f64,
    /// The neighbours' mean levels apart from their link to this node, and how much they count.
    levels: [f64; 2],
}

#[derive(Debug)]
pub(super) struct Ends {
    /// For each direction: each node's sums, and in its span its known levels in ascending order.
    directions: Vec<(Vec<Sums>, Vec<f32>)>,
    pub sketches: Vec<Sketch>,
    rings: Vec<Ring>,
}

impl Ends {
    pub fn new(adjacency: &Adjacency, stored: &Surroundings, directed: bool) -> Self {
        let nodes = || (0..adjacency.node_count() as u32).into_par_iter();
        let direction = |direction: usize| {
            let mut sorted: Vec<_> =
                adjacency.links().par_iter().map(|link| link.levels[direction]).collect();
            let mut rest = &mut sorted[..];
            let spans = (0..adjacency.node_count() as u32).map(|node| adjacency.span(node).len());
            let own: Vec<_> = spans.filter_map(|len| rest.split_off_mut(..len)).collect();
            let sums = own.into_par_iter().map(|levels| {
                let mut sums = Sums::default();
                for level in levels.iter_mut() {
                    sums.add(*level, 1, stored);
                    *level = if level.is_finite() { *level } else { ABSENT };
                }
                levels.sort_unstable_by(f32::total_cmp);
                sums
            });
            (sums.collect(), sorted)
        };
        let directions = (0..1 + usize::from(directed)).map(direction).collect();
        let mut ends = Self { directions, sketches: Vec::new(), rings: Vec::new() };
        let sketch = |node| {
            let degree = adjacency.span(node).len() as f32;
            let [sum, count] = ends.known_apart_from(node, Link::NONE);
            Sketch { degree, log_degree: (1.0 + degree).ln(), mean: (sum / (count + 1.0)) as f32 }
        };
        ends.sketches = nodes().map(sketch).collect();
        let ring = |node| {
            let mut ring = Ring::default();
            for (neighbour, link) in adjacency.around(node) {
                ring.add(&ends, neighbour, link, 1.0, stored);
            }
            ring
        };
        ends.rings = nodes().map(ring).collect();
        ends
    }

    /// The sum and the number of a node's known levels in all directions, without one link's.
    fn known_apart_from(&self, node: u32, link: Link) -> [f64; 2] {
        let mut totals = [0.0; 2];
        for ((sums, _), level) in self.directions.iter().zip(link.levels) {
            let (sums, left_out) = (&sums[node as usize], level.is_finite());
            totals[0] += sums.levels - if left_out { level.into() } else { 0.0 };
            totals[1] += f64::from(sums.known) - f64::from(left_out);
        }
        totals
    }
}

impl Sums {
    /// Adds an edge, or with a `sign` of −1 takes it out.
    fn add(&mut self, level: f32, sign: i32, stored: &Surroundings) {
        if level != ABSENT {
            self.edges = self.edges.wrapping_add_signed(sign);
        }
        if level.is_finite() {
            let signed = f64::from(sign) * f64::from(level);
            self.known = self.known.wrapping_add_signed(sign);
            self.levels += signed;
            self.squares += signed * f64::from(level);
            self.amounts += f64::from(sign) * f64::from(stored.transform.amount(level));
        }
    }
}

impl Ring {
    fn add(&mut self, ends: &Ends, neighbour: u32, link: Link, sign: f64, stored: &Surroundings) {
        let [sum, count] = ends.known_apart_from(neighbour, link);
        self.log_degrees += sign * f64::from(ends.sketches[neighbour as usize].log_degree);
        self.overlaps += sign * f64::from(stored.overlaps[link.edge as usize]);
        self.levels[0] += sign * sum / (count + 1.0);
        self.levels[1] += sign * count / (count + 1.0);
    }
}

impl Describer {
    /// Whether an end has a known weight apart from those to the other end.
    pub(super) fn has_other_weights(&self, view: &View, end: usize) -> bool {
        self.ends.known_apart_from(view.ends[end], view.link)[1] > 0.0
    }

    /// The share of an end's pairs of neighbours that are linked, given the edge's own triangles.
    pub(super) fn clustering(&self, view: &View, end: usize, triangles: f32) -> f32 {
        let closed = self.ends.rings[view.ends[end] as usize].overlaps as f32;
        let degree = view.degrees[end];
        (closed + 2.0 * view.unlinked * triangles) / (degree * (degree - 1.0)).max(1.0)
    }

    pub(super) fn describe_ends(&self, view: &View, rows: &mut Rows) {
        for end in 0..2 {
            rows.count(view.degrees[end]);
            self.describe_weights(view, end, true, rows);
            if self.ends.directions.len() > 1 {
                self.describe_weights(view, end, false, rows);
            }
            let mut ring = self.ends.rings[view.ends[end] as usize];
            if view.link.edge != Link::NONE.edge {
                ring.add(&self.ends, view.ends[1 - end], view.link, -1.0, &self.stored);
            }
            let others = f64::from(view.degrees[end]) - 1.0;
            rows.feature(if others > 0.0 { (ring.log_degrees / others) as f32 } else { f32::NAN });
            rows.feature((ring.levels[0] / (ring.levels[1] + 0.5)) as f32);
        }
    }

    /// An end's edges that point the way of the described one if `along`, and else against it,
    /// apart from those to the other end.
    fn describe_weights(&self, view: &View, end: usize, along: bool, rows: &mut Rows) {
        let direction = if along { end } else { 1 - end };
        let (sums, sorted) = &self.ends.directions[direction % self.ends.directions.len()];
        let (node, left_out) = (view.ends[end], view.link.levels[usize::from(!along)]);
        let mut sums = sums[node as usize];
        let sorted = &sorted[self.adjacency.span(node)][..sums.known as usize];
        sums.add(left_out, -1, &self.stored);
        let hidden =
            view.hidden[end] == Hidden::All || (along && view.hidden[end] == Hidden::Along);
        let count = if hidden { 0 } else { sums.known as usize };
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
        let mean = sums.levels / known;
        // The constant keeps rounding in the difference from showing through the root.
        let deviation = ((sums.squares / known - mean * mean).abs() + 1e-4).sqrt() as f32;
        let total = if count == 0 { 0.0 } else { sums.amounts };
        rows.features([deviation, (4.0 * total).asinh() as f32]);
        if along {
            [mean as f32, quartile(0), quartile(2), quartile(4)]
                .into_iter()
                .for_each(|l| rows.anchor(l));
            rows.features([quartile(1), quartile(3)]);
        } else {
            rows.features([mean as f32, quartile(0), quartile(4)]);
        }
    }
}
