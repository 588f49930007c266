//! Points in space whose distances are the weights, for weights that behave like distances.
//!
//! Stochastic gradient descent on the stress. Points start with spare dimensions, through which a
//! tangle can pass itself, and those are then squeezed flat. Two independent layouts are kept,
//! since where they disagree neither is to be trusted.

use edgecp_graph::{Graph, generator};
use edgecp_linalg::{LANES, vectorized};
use edgecp_method::{Arrays, Error, Settings};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::lanes::{Lanes, lane_of};
use crate::adjacency::{Adjacency, Triangles};
use crate::transform::Transform;

/// The dimensions of a finished layout: those of physical space.
const KEPT: usize = 3;
/// The extra dimensions at the start. Each makes untangling easier and every move dearer.
const SPARE: usize = 2;
/// Two layouts of more nodes would take over 100 MB.
const MOST_NODES: usize = 200_000;
/// The moves in one layout, as far as the epochs' limits allow.
const MOVES: usize = 10_000_000;
/// Even a large graph needs some epochs to unfold.
const FEWEST_EPOCHS: usize = 30;
/// Keeps a small graph from spending all the moves.
const MOST_EPOCHS: usize = 400;
/// Points start within ± this on each axis, so that they lie about a typical weight apart.
const START_REACH: f32 = 0.5;
/// The share of the spare coordinates that the last wide epoch takes away. The earlier ones take
/// less, which leaves time to untangle.
const FINAL_SQUEEZE: f32 = 0.5;
/// Moves of the flat layout overshoot, which shakes it out of shallow minima. From 2 on they
/// diverge.
const FLAT_RATE: f32 = 1.5;
/// That rate falls to zero over the last of this many parts of the epochs, so that the points
/// settle.
const COOLING: f32 = 3.0;
/// Starts both the sum and the count of a node's errors, so that a node without edges has error
/// one.
const EMPTY_TALLY: f32 = 1e-6;
/// Keeps two points in one place from dividing by zero.
const LEAST_SQUARE: f32 = 1e-12;

/// The edges whose triangles are tested: enough to tell shares of a few percent, at a fixed cost.
const SAMPLED_EDGES: usize = 1000;
/// Fewer triangles could all obey the inequality by chance.
const FEWEST_TRIANGLES: usize = 50;
/// A triangle is broken if its longest side is this many times the other two, which allows for
/// rounded weights.
const BROKEN_RATIO: f32 = 1.05;
/// Fewer than one triangle in this many may be broken, which allows for stray errors.
const BROKEN_ONE_IN: usize = 50;
/// A triangle is flat if its longest side is this share of the other two. Equal sides give a half.
const FLAT_RATIO: f32 = 0.8;
/// More than one triangle in this many must be flat, or the inequality was never put to the test.
const FLAT_ONE_IN: usize = 20;

/// A node's coordinates, and the mean error of its edges.
type Point = [Lanes; KEPT + 1];

#[derive(Debug, Clone)]
pub(crate) struct Positions([Vec<Point>; 2]);

impl Positions {
    /// Whether nearly all known triangles obey the triangle inequality, and not just because their
    /// sides are all much alike.
    pub fn suit(
        graph: &Graph,
        adjacency: &Adjacency,
        scaled_weights: &[f32],
        transform: &Transform,
    ) -> bool {
        let mut triangles = 0;
        let mut broken = 0;
        let mut flat = 0;
        let edges = graph
            .ends()
            .iter()
            .zip(scaled_weights)
            .step_by(scaled_weights.len() / SAMPLED_EDGES + 1);
        for (&ends, &scaled) in edges.filter(|(_, scaled)| scaled.is_finite()) {
            for slots in Triangles::on(ends, adjacency).slots() {
                let [a, b] = slots.map(|slot| adjacency.links()[slot].scaled(0));
                if a.is_finite() && b.is_finite() {
                    let sides = [a, b, scaled].map(|side| transform.relative(side));
                    let longest = sides.into_iter().fold(0.0, f32::max);
                    let others = sides.iter().sum::<f32>() - longest;
                    triangles += 1;
                    broken += usize::from(longest > BROKEN_RATIO * others);
                    flat += usize::from(longest > FLAT_RATIO * others);
                }
            }
        }
        let possible = transform.is_nonnegative() && graph.node_count() <= MOST_NODES;
        let obeyed = broken * BROKEN_ONE_IN < triangles;
        let informative = flat * FLAT_ONE_IN > triangles;
        possible && triangles >= FEWEST_TRIANGLES && obeyed && informative
    }

    pub fn fit(
        graph: &Graph,
        scaled_weights: &[f32],
        transform: &Transform,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let edges = graph.ends().iter().zip(scaled_weights);
        let known =
            edges.filter(|([source, target], scaled)| source != target && scaled.is_finite());
        let known: Vec<_> =
            known.map(|(&ends, &scaled)| (ends, transform.relative(scaled))).collect();
        let layout = |name| layout(graph.node_count(), known.clone(), settings, name);
        let (first, second) = rayon::join(|| layout("first layout"), || layout("second layout"));
        Ok(Self([first?, second?]))
    }

    /// From each layout, the better first: the distance, and the mean error at each end.
    pub fn estimates(&self, ends: [u32; 2]) -> [[f32; 3]; 2] {
        let lane = lane_of(ends[0], ends[1]);
        let [first, second] = self.0.each_ref().map(|points| {
            let [a, b] = ends.map(|end| points[end as usize].map(|lanes| lanes.0[lane]));
            let squares: f32 = (0..KEPT).map(|axis| (a[axis] - b[axis]).powi(2)).sum();
            [squares.sqrt(), a[KEPT], b[KEPT]]
        });
        if first[1] + first[2] <= second[1] + second[2] { [first, second] } else { [second, first] }
    }

    /// A node's coordinates and mean error in each layout.
    pub fn of_node(&self, node: u32) -> impl Iterator<Item = &Lanes> {
        self.0.iter().flat_map(move |points| &points[node as usize])
    }

    pub fn put(&self, arrays: &mut Arrays) {
        arrays.put("positions", Lanes::flatten(self.0.concat().as_flattened()));
    }

    /// Restores them, if any were stored.
    pub fn take(arrays: &mut Arrays, nodes: usize) -> Result<Option<Self>, Error> {
        if !arrays.has("positions") {
            return Ok(None);
        }
        let lanes =
            Lanes::gather(&arrays.take_exactly("positions", 2 * nodes * (KEPT + 1) * LANES)?);
        let (first, second) = lanes.as_chunks().0.split_at(nodes);
        Ok(Some(Self([first.to_vec(), second.to_vec()])))
    }
}

/// Minimises the stress from a random start. `purpose` tells the layouts' random numbers apart.
fn layout(
    nodes: usize,
    mut edges: Vec<([u32; 2], f32)>,
    settings: &Settings,
    purpose: &str,
) -> Result<Vec<Point>, Error> {
    let mut random = generator(settings.seed, purpose);
    let mut scatter =
        |_| Lanes(std::array::from_fn(|_| random.random_range(-START_REACH..START_REACH)));
    let mut wide: Vec<[Lanes; KEPT + SPARE]> =
        (0..nodes).map(|_| std::array::from_fn(&mut scatter)).collect();
    edges.shuffle(&mut random);
    // Half of the epochs have the spare dimensions, and half do not.
    let epochs = (MOVES / edges.len().max(1)).clamp(FEWEST_EPOCHS, MOST_EPOCHS) / 2;
    for epoch in 0..epochs {
        settings.progress.check()?;
        relax(&mut wide, &edges, 1.0);
        let done = epoch as f32 / epochs as f32;
        let squeeze = Lanes::splat(1.0 - FINAL_SQUEEZE * done.powi(2));
        wide.iter_mut()
            .flat_map(|point| &mut point[KEPT..])
            .for_each(|spare| *spare = *spare * squeeze);
    }
    let mut flat: Vec<[Lanes; KEPT]> =
        wide.iter().map(|p| std::array::from_fn(|axis| p[axis])).collect();
    for epoch in 0..epochs {
        settings.progress.check()?;
        let left = 1.0 - epoch as f32 / epochs as f32;
        relax(&mut flat, &edges, FLAT_RATE * (COOLING * left).min(1.0));
    }
    let mut errors = vec![[Lanes::splat(EMPTY_TALLY); 2]; nodes];
    for &([a, b], length) in &edges {
        let (_, distance) = separation(&flat[a as usize], &flat[b as usize]);
        let sees = Lanes::seeing(a, b);
        for end in [a, b] {
            errors[end as usize][0] += sees * (distance - Lanes::splat(length)).map(f32::abs);
            errors[end as usize][1] += sees;
        }
    }
    Ok(flat.iter().zip(errors).map(|(&[x, y, z], [sum, count])| [x, y, z, sum / count]).collect())
}

/// Moves each edge's ends, in turn, by `rate` of the way to its length.
fn relax<const D: usize>(points: &mut [[Lanes; D]], edges: &[([u32; 2], f32)], rate: f32) {
    vectorized(
        #[inline(always)]
        || {
            for &([a, b], length) in edges {
                let (offsets, distance) = separation(&points[a as usize], &points[b as usize]);
                let stretch = Lanes::splat(1.0) - Lanes::splat(length) / distance;
                let pull = Lanes::seeing(a, b) * stretch * Lanes::splat(rate / 2.0);
                for (axis, offset) in offsets.into_iter().enumerate() {
                    points[a as usize][axis] = points[a as usize][axis] - pull * offset;
                    points[b as usize][axis] += pull * offset;
                }
            }
        },
    );
}

#[inline(always)]
fn separation<const D: usize>(a: &[Lanes; D], b: &[Lanes; D]) -> ([Lanes; D], Lanes) {
    let mut offsets = *a;
    let mut squares = Lanes::splat(LEAST_SQUARE);
    for axis in 0..D {
        offsets[axis] = a[axis] - b[axis];
        squares += offsets[axis] * offsets[axis];
    }
    (offsets, squares.map(f32::sqrt))
}
