//! The triangles on an edge: how many there are, and the weights on their other two sides.

use edgecp_linalg::{greater, lesser};

use super::{Describer, Rows, Subject};
use crate::adjacency::Triangles;

/// A higher power leaves the mean to the few third nodes that are most alike, and makes it noisier.
const RESEMBLANCE_POWER: i32 = 4;
/// Keeps that mean defined where no third node is alike at all.
const LEAST_MASS: f32 = 1e-12;
/// Below one, so that resemblance only decides between sides with equally many triangles.
const TIE_BREAK: f32 = 0.5;
/// The resource allocation index is mostly below one, where the scale of counts would be flat.
const ALLOCATION_GAIN: f32 = 4.0;
/// The third nodes whose own edges are looked at, and how many of those, which bounds an edge's cost.
const FOLLOWED: usize = 4;
const FOLLOWED_EDGES: usize = 32;

/// A weighted mean, spread and range. It passes over NaN, and is NaN while it is empty.
#[derive(Clone, Copy)]
struct Tally {
    mass: f32,
    sum: f32,
    squares: f32,
    least: f32,
    most: f32,
}

impl Default for Tally {
    fn default() -> Self {
        Self { mass: 0.0, sum: 0.0, squares: 0.0, least: f32::INFINITY, most: f32::NEG_INFINITY }
    }
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, value: f32, mass: f32) {
        self.least = lesser(value, self.least);
        self.most = greater(value, self.most);
        let (value, mass) = if value.is_nan() { (0.0, 0.0) } else { (value, mass) };
        self.mass += mass;
        self.sum += mass * value;
        self.squares += mass * value * value;
    }

    fn mean(&self) -> f32 {
        self.sum / self.mass
    }

    fn deviation(&self) -> f32 {
        (self.squares / self.mass - self.mean().powi(2)).abs().sqrt()
    }
}

/// The known scaled weight that came with the highest key.
#[derive(Clone, Copy)]
struct Best {
    key: f32,
    scaled: f32,
}

impl Default for Best {
    fn default() -> Self {
        Self { key: f32::NEG_INFINITY, scaled: f32::NAN }
    }
}

impl Best {
    #[inline(always)]
    fn offer(&mut self, key: f32, scaled: f32) {
        if key > self.key && !scaled.is_nan() {
            *self = Self { key, scaled };
        }
    }
}

/// The triangles' sides at one end.
#[derive(Default)]
struct Sides {
    scaled_weights: Tally,
    /// Weighted by how much the third node resembles the other end.
    resembling: Tally,
    /// The scaled weights less the third nodes' means.
    residuals: Tally,
    overlaps: Tally,
    most_resembling: Best,
    /// The side that lies in about as many triangles as the edge itself.
    most_alike: Best,
    opposite_lightest: Best,
    opposite_heaviest: Best,
    /// Third nodes whose neighbours are all neighbours of this end.
    followers: f32,
}

impl Describer {
    pub(super) fn describe_triangles(&self, subject: &Subject, rows: &mut Rows) {
        let triangles = Triangles::on(subject.ends, &self.adjacency);
        let common = triangles.estimate;
        let transform = &self.stored.transform;
        let mut sides = [Sides::default(), Sides::default()];
        let [mut degrees, mut thirds, mut lighter, mut heavier] = [Tally::default(); 4];
        let [mut differences, mut products, mut detours, mut shortfalls] = [Tally::default(); 4];
        let mut resource_allocation = 0.0;
        let mut nearest = [(0.0, super::NOWHERE); FOLLOWED];
        for slots in triangles.slots() {
            let third = self.ends.summaries[self.adjacency.nodes()[slots[0]] as usize];
            let links = slots.map(|slot| self.adjacency.links()[slot]);
            let scaled_weights = [0, 1].map(|end| links[end].scaled(end));
            let overlaps =
                links.map(|link| self.stored.overlaps[link.edge as usize] + subject.unlinked);
            for (end, side) in sides.iter_mut().enumerate() {
                let scaled = scaled_weights[end];
                let other = 1 - end;
                let union = third.degree + subject.degrees[other] - overlaps[other];
                // The Jaccard index of the two nodes' neighbourhoods, each with the node itself.
                let resemblance = lesser(1.0, (overlaps[other] + 2.0) / union);
                side.scaled_weights.add(scaled, 1.0);
                side.resembling.add(scaled, resemblance.powi(RESEMBLANCE_POWER) + LEAST_MASS);
                side.residuals.add(scaled - third.mean, 1.0);
                side.overlaps.add(overlaps[end], 1.0);
                side.most_resembling.offer(resemblance, scaled);
                side.most_alike
                    .offer(TIE_BREAK * resemblance - (overlaps[end] - common).abs(), scaled);
                side.opposite_lightest.offer(-scaled_weights[other], scaled);
                side.opposite_heaviest.offer(scaled_weights[other], scaled);
                side.followers += f32::from(overlaps[end] + 1.0 >= third.degree);
            }
            let likeness =
                (lesser(overlaps[0], overlaps[1]) + 1.0) / greater(third.degree, common + 1.0);
            if likeness > nearest[FOLLOWED - 1].0 {
                let rank = nearest.partition_point(|&(other, _)| other >= likeness);
                nearest[rank..].rotate_right(1);
                nearest[rank] = (likeness, self.adjacency.nodes()[slots[0]]);
            }
            degrees.add(third.log_degree, 1.0);
            thirds.add(third.mean, third.degree.recip());
            resource_allocation += third.degree.recip();
            let [a, b] = scaled_weights;
            if !(a + b).is_nan() {
                lighter.add(lesser(a, b), 1.0);
                heavier.add(greater(a, b), 1.0);
                differences.add(a - b, 1.0);
                products.add(a * b, 1.0);
                let [a, b] = scaled_weights.map(|scaled| transform.relative(scaled));
                detours.add(a + b, 1.0);
                shortfalls.add((a - b).abs(), 1.0);
            }
        }

        let scaled_up = common / triangles.slots().len().max(1) as f32;
        self.describe_shape(subject, common, rows);
        self.describe_further(subject, common, &nearest, rows);
        rows.count(common);
        rows.count(ALLOCATION_GAIN * resource_allocation * scaled_up);
        rows.feature(common / (subject.degrees[0] + subject.degrees[1] - common - 2.0).max(1.0));
        rows.features([degrees.least, degrees.mean(), degrees.most, thirds.mean()]);
        for (end, side) in sides.iter().enumerate() {
            rows.count((subject.degrees[end] - 1.0 - common).max(0.0));
            rows.feature(self.clustering(subject, end, common));
            side.describe(common, rows);
        }
        rows.gap(sides[0].most_resembling.scaled, sides[1].most_resembling.scaled);
        rows.count(lighter.mass);
        rows.anchor(lighter.most);
        rows.features([lighter.mean(), heavier.least, differences.mean(), products.mean()]);
        rows.gap(differences.deviation(), 0.0);
        for bound in [detours.least, shortfalls.most] {
            rows.anchor(if lighter.mass > 0.0 {
                transform.scaled_from_relative(bound.into())
            } else {
                f32::NAN
            });
        }
    }
}

impl Describer {
    /// The weights one step further out: at the third nodes that are most like both ends, each given with
    /// its likeness, on edges that lie in about as many triangles. In a clique they are often all equal.
    fn describe_further(
        &self,
        subject: &Subject,
        common: f32,
        thirds: &[(f32, u32)],
        rows: &mut Rows,
    ) {
        let mut best = Best::default();
        let mut tally = Tally::default();
        for &(likeness, third) in thirds {
            for (node, link) in self.adjacency.around(third).take(FOLLOWED_EDGES) {
                let scaled = link.scaled(0);
                if scaled.is_nan() || subject.nodes.contains(&node) {
                    continue;
                }
                let overlap = self.stored.overlaps[link.edge as usize];
                let likeness =
                    likeness * (1.0 + lesser(overlap, common)) / (1.0 + greater(overlap, common));
                best.offer(likeness, scaled);
                tally.add(scaled, likeness.powi(RESEMBLANCE_POWER));
            }
        }
        rows.anchor(best.scaled);
        rows.anchor(tally.mean());
        rows.gap(best.key, 1.0);
        rows.gap(tally.mass, 0.0);
    }
}

impl Sides {
    fn describe(&self, common: f32, rows: &mut Rows) {
        rows.count(self.scaled_weights.mass);
        rows.count(self.followers);
        for overlap in [self.overlaps.least, self.overlaps.mean(), self.overlaps.most] {
            rows.feature(((1.0 + overlap) / (1.0 + common)).ln());
        }
        let picks =
            [self.most_resembling, self.most_alike, self.opposite_lightest, self.opposite_heaviest];
        picks.iter().for_each(|pick| rows.anchor(pick.scaled));
        rows.anchor(self.resembling.mean());
        rows.anchor(self.scaled_weights.least);
        rows.gap(self.most_resembling.key, 1.0);
        rows.gap(self.most_alike.key, TIE_BREAK);
        rows.gap(self.resembling.deviation(), 0.0);
        rows.features([self.opposite_lightest.key, self.opposite_heaviest.key]);
        rows.features([
            self.scaled_weights.mean(),
            self.scaled_weights.most,
            self.residuals.mean(),
        ]);
    }
}
