//! scaled(u → v) ≈ bias(u) + bias'(v) + factors(u) · factors'(v), by variational Bayes.
//!
//! Each sweep solves for every node in turn with the other side held still, allowing for the other
//! side's uncertainty. The noise and each factor's prior are estimated as it goes, so there is no
//! penalty to tune, and factors that explain nothing shrink away.

use edgecp_graph::generator;
use edgecp_linalg::{LANES, vectorized};
use edgecp_method::{Arrays, Error, Progress, Settings};
use rand::RngExt;
use rayon::prelude::*;

use super::lanes::{Lanes, RoughLanes, lane_of};
use crate::adjacency::Adjacency;

/// A sweep's time grows with the square of the rank.
const MOST_RANK: usize = 10;
/// A node needs more known edges than it has factors, and not all of its edges are known.
const RANK_PER_NEIGHBOUR: f64 = 0.6;
/// Factors start at random within ± this, since all zeros are a fixed point.
const START_REACH: f32 = 0.5;
/// The first prior variance. Scaled weights have a variance of one, which several terms share.
const START_PRIOR: f32 = 0.3;
/// The first variance of the noise. It is low, so that weak factors survive the first sweeps.
const START_NOISE: f32 = 0.2;
/// Keeps the equations well conditioned where the model fits exactly.
const LEAST_NOISE: f32 = 1e-3;
/// The square of one made-up observation, which keeps each estimated variance positive and defined.
const PSEUDO_SQUARE: f32 = 0.1;
/// A smaller factor is set to zero, lest it end in subnormal numbers, which are slow.
const NEGLIGIBLE: f32 = 1e-6;
/// Each sweep reads every edge twice. The networks can correct what is left unconverged.
const SWEEPS: usize = 12;
/// Biases without factors are a convex problem, which settles sooner.
const BIAS_SWEEPS: usize = 4;
/// The last sweeps do not overshoot, so that the fit ends on a solution.
const SETTLING_SWEEPS: usize = 2;
/// The noise and the priors are held for the first sweeps. Estimated from a random start, they
/// would shrink every factor away before it had found anything.
const HELD_SWEEPS: usize = 3;
/// Each node moves this much past its solution, except in the first sweep and the last two. On
/// large sparse graphs that halves the sweeps that the factors need to agree across the graph.
const OVERSHOOT: f32 = 0.8;
/// So many vectors of one side, about 20 MB, stay in a large cache.
const CACHED_VECTORS: usize = 300_000;
/// Nodes for one task of the thread pool.
const BLOCK: usize = 128;

/// For sources and for targets: each node's bias and then its factors.
#[derive(Debug, Clone)]
pub(crate) struct Factors {
    width: usize,
    means: [Vec<Lanes>; 2],
}

/// One side while it is fitted.
struct Side {
    means: Vec<Lanes>,
    variances: Vec<RoughLanes>,
    /// The prior variance of the bias and of each factor.
    priors: Vec<Lanes>,
}

/// The settings of one pass over the nodes.
#[derive(Clone, Copy)]
struct Sweep {
    /// The noise's variance.
    noise: Lanes,
    /// Whether the noise and the priors are estimated anew.
    learns: bool,
    overshoot: f32,
}

/// What a sweep adds up over its nodes.
#[derive(Clone, Copy, Default)]
struct Totals {
    edges: Lanes,
    squared_error: Lanes,
    nodes: Lanes,
    second_moments: [Lanes; MOST_RANK + 1],
}

impl Factors {
    /// One side's biases and factors take at most `budget` vectors, as far as the biases allow.
    pub fn fit(adjacency: &Adjacency, budget: usize, settings: &Settings) -> Result<Self, Error> {
        let nodes = adjacency.node_count();
        let mean_degree = adjacency.links().len() / nodes.max(1);
        let supported_rank = (mean_degree as f64 * RANK_PER_NEIGHBOUR) as usize;
        let affordable_rank = (budget / nodes.max(1)).saturating_sub(1);
        let rank = supported_rank.min(affordable_rank).min(MOST_RANK);
        let width = rank + 1;
        let mut random = generator(settings.seed, "factors");
        let start = |slot| {
            Lanes::splat(if slot % width == 0 {
                0.0
            } else {
                random.random_range(-START_REACH..START_REACH)
            })
        };
        let means: Vec<_> = (0..nodes * width).map(start).collect();
        // On a large graph even filling these takes a while.
        let side = |means| {
            settings.progress.check()?;
            let variances = vec![RoughLanes::default(); nodes * width];
            settings.progress.check()?;
            Ok::<_, Error>(Side {
                means,
                variances,
                priors: vec![Lanes::splat(START_PRIOR); width],
            })
        };
        settings.progress.check()?;
        let mut sources = side(means.clone())?;
        let mut targets = side(means)?;
        let mut noise = Lanes::splat(START_NOISE);
        let sweeps = if rank == 0 { BIAS_SWEEPS } else { SWEEPS };
        for sweep in 0..sweeps {
            let overshoots = sweep > 0 && sweep + SETTLING_SWEEPS < sweeps;
            let sweep = Sweep {
                noise,
                learns: sweep >= HELD_SWEEPS,
                overshoot: if overshoots { OVERSHOOT } else { 0.0 },
            };
            sources.update(&targets, adjacency, 0, sweep, &settings.progress)?;
            let estimate = targets.update(&sources, adjacency, 1, sweep, &settings.progress)?;
            if sweep.learns {
                noise = estimate;
            }
        }
        Ok(Self { width, means: [sources.means, targets.means] })
    }

    /// The source's bias, the target's bias and the factors' product. A hidden end is treated as
    /// one of which nothing is known.
    pub fn estimate(&self, ends: [u32; 2], hidden: [bool; 2]) -> [f32; 3] {
        let lane = lane_of(ends[0], ends[1]);
        let of = |side: usize, slot: usize| {
            if hidden[side] {
                0.0
            } else {
                self.means[side][ends[side] as usize * self.width + slot].0[lane]
            }
        };
        [of(0, 0), of(1, 0), (1..self.width).map(|slot| of(0, slot) * of(1, slot)).sum()]
    }

    /// A node's bias and factors as a source, and then as a target.
    pub fn of_node(&self, node: u32) -> impl Iterator<Item = &Lanes> {
        self.means.iter().flat_map(move |side| &side[node as usize * self.width..][..self.width])
    }

    /// The whole estimate for two nodes of the graph, by each lane's fit.
    #[inline(always)]
    pub fn in_every_lane(&self, ends: [u32; 2]) -> Lanes {
        let [source, target] =
            [0, 1].map(|side| &self.means[side][ends[side] as usize * self.width..][..self.width]);
        source.iter().zip(target).skip(1).fold(source[0] + target[0], |sum, (&a, &b)| sum + a * b)
    }

    pub fn put(&self, arrays: &mut Arrays) {
        arrays.put("factors.width", [self.width as u32]);
        arrays.put("factors.sources", Lanes::flatten(&self.means[0]));
        arrays.put("factors.targets", Lanes::flatten(&self.means[1]));
    }

    pub fn take(arrays: &mut Arrays, nodes: usize) -> Result<Self, Error> {
        let [width] = arrays.take_fixed::<u32, 1>("factors.width")?.map(|width| width as usize);
        Error::unless((1..=MOST_RANK + 1).contains(&width), "factors")?;
        let mut side = |name| arrays.take_exactly(name, nodes * width * LANES);
        let means =
            [Lanes::gather(&side("factors.sources")?), Lanes::gather(&side("factors.targets")?)];
        Ok(Self { width, means })
    }
}

impl Side {
    /// Brings some nodes into the cache. In a loop that does nothing else, the waits for them overlap.
    #[inline(always)]
    fn fetch(&self, nodes: impl Iterator<Item = u32>) {
        let width = self.priors.len();
        let mut bits = 0;
        for start in nodes.map(|node| node as usize * width) {
            self.means[start..][..width].iter().for_each(|lanes| bits ^= lanes.0[0].to_bits());
            self.variances[start..][..width].iter().for_each(|lanes| bits ^= u32::from(lanes.0[0]));
        }
        std::hint::black_box(bits);
    }

    /// Solves for each node from its edges in `direction`, and returns the noise's variance.
    fn update(
        &mut self,
        other: &Self,
        adjacency: &Adjacency,
        direction: usize,
        Sweep { noise, learns, overshoot }: Sweep,
        progress: &Progress,
    ) -> Result<Lanes, Error> {
        let priors = &self.priors;
        let width = priors.len();
        let blocks = self
            .means
            .par_chunks_mut(BLOCK * width)
            .zip(self.variances.par_chunks_mut(BLOCK * width));
        let solve_block =
            |(block, (means, variances)): (usize, (&mut [Lanes], &mut [RoughLanes]))| {
                progress.check()?;
                let mut totals = Totals::default();
                let mut system = System::default();
                let rows = means.chunks_mut(width).zip(variances.chunks_mut(width));
                vectorized(
                    #[inline(always)]
                    || {
                        for (node, (means, variances)) in ((block * BLOCK) as u32..).zip(rows) {
                            system.collect(node, other, adjacency, direction);
                            system.solve(means, variances, priors, noise, overshoot, &mut totals);
                        }
                    },
                );
                Ok(totals)
            };
        let parts = blocks.enumerate().map(solve_block).collect::<Result<Vec<_>, Error>>()?;
        let total =
            |of: &dyn Fn(&Totals) -> Lanes| parts.iter().map(of).fold(Lanes::ZERO, |a, b| a + b);

        let mean = |sum: Lanes, count: Lanes| {
            (sum + Lanes::splat(PSEUDO_SQUARE)) / (count + Lanes::splat(1.0))
        };
        for (slot, prior) in self.priors.iter_mut().enumerate().filter(|_| learns) {
            *prior = mean(total(&|part| part.second_moments[slot]), total(&|part| part.nodes));
        }
        let noise = mean(total(&|part| part.squared_error), total(&|part| part.edges));
        Ok(noise.map(|noise| noise.max(LEAST_NOISE)))
    }
}

/// One node's normal equations.
#[derive(Default)]
struct System {
    /// The lower triangle.
    gram: [[Lanes; MOST_RANK + 1]; MOST_RANK + 1],
    moments: [Lanes; MOST_RANK + 1],
    squares: Lanes,
}

impl System {
    /// Sums the equations over the node's known edges in `direction`.
    #[inline(always)]
    fn collect(&mut self, node: u32, other: &Side, adjacency: &Adjacency, direction: usize) {
        let width = other.priors.len();
        for slot in 0..width {
            self.gram[slot][..=slot].fill(Lanes::ZERO);
            self.moments[slot] = Lanes::ZERO;
        }
        self.squares = Lanes::ZERO;
        if other.means.len() > CACHED_VECTORS {
            other.fetch(
                adjacency
                    .around(node)
                    .filter(|(_, link)| link.scaled_weights[direction].is_finite())
                    .map(|(other, _)| other),
            );
        }
        for (neighbour, link) in adjacency.around(node) {
            let scaled = link.scaled_weights[direction];
            if !scaled.is_finite() {
                continue;
            }
            let start = neighbour as usize * width;
            let means = &other.means[start..][..width];
            let variances = &other.variances[start..][..width];
            let sees = Lanes::seeing(node, neighbour);
            let rest = sees * (Lanes::splat(scaled) - means[0]);
            self.squares += rest * rest + sees * variances[0].widened();
            self.gram[0][0] += sees;
            self.moments[0] += rest;
            for slot in 1..width {
                let factor = sees * means[slot];
                let row = &mut self.gram[slot];
                self.moments[slot] += rest * factor;
                row[0] += factor;
                for earlier in 1..slot {
                    row[earlier] += factor * means[earlier];
                }
                row[slot] += factor * factor + sees * variances[slot].widened();
            }
        }
    }

    /// Two rounds of Gauss–Seidel from the last solution, and then `overshoot` times as far again.
    #[inline(always)]
    fn solve(
        &self,
        means: &mut [Lanes],
        variances: &mut [RoughLanes],
        priors: &[Lanes],
        noise: Lanes,
        overshoot: f32,
        totals: &mut Totals,
    ) {
        let width = means.len();
        let mut before = [Lanes::ZERO; MOST_RANK + 1];
        before[..width].copy_from_slice(means);
        for slot in (0..width).chain(0..width) {
            let mut rest = self.moments[slot];
            for other in (0..width).filter(|&other| other != slot) {
                rest = rest - self.gram[slot.max(other)][slot.min(other)] * means[other];
            }
            let inverse = Lanes::splat(1.0) / (self.gram[slot][slot] + noise / priors[slot]);
            means[slot] = rest * inverse;
            variances[slot] = RoughLanes::of(noise * inverse);
        }
        for (mean, &before) in means.iter_mut().zip(&before) {
            *mean = (*mean + (*mean - before) * Lanes::splat(overshoot))
                .map(|mean| if mean.abs() < NEGLIGIBLE { 0.0 } else { mean });
        }
        let present = self.gram[0][0].map(|count| if count > 0.0 { 1.0 } else { 0.0 });
        totals.edges += self.gram[0][0];
        totals.nodes += present;
        totals.squared_error += self.squares;
        for slot in 0..width {
            let second = means[slot] * means[slot] + variances[slot].widened();
            let mut cross = Lanes::ZERO - self.moments[slot];
            for (&product, &earlier) in self.gram[slot].iter().zip(&means[..slot]) {
                cross += product * earlier;
            }
            totals.squared_error += (cross + cross) * means[slot] + self.gram[slot][slot] * second;
            totals.second_moments[slot] += present * second;
        }
    }
}
