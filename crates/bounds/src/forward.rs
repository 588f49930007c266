//! Bounds for one point, layer by layer.
//!
//! Each layer first gets interval bounds. For CROWN these are taken over the *relaxed* neurons
//! below, so they are never tighter than a backward pass would be. A neuron that they show to be
//! always on or always off therefore needs no such pass, and the result is still CROWN's exactly.

use edgecp_linalg::Mlp;
use pulp::{Simd, WithSimd};

use crate::backward::{Backward, Relaxed, RelaxedLayer};
use crate::{Bounder, Propagation};

/// Where this many eighths of a layer are undecided, picking them out takes longer than bounding
/// the rest too.
const NEARLY_ALL_EIGHTHS: usize = 7;

/// The buffers for bounding one point after another.
pub(crate) struct Pass<'a> {
    propagation: Propagation,
    mlp: &'a Mlp,
    /// How far each neuron of the first layer can move.
    spreads: &'a [f32],
    backward: Backward<'a>,
    relaxed: Vec<RelaxedLayer>,
    lower: Vec<f32>,
    upper: Vec<f32>,
    undecided: Vec<usize>,
}

/// A block of points, by what the first layer gives at each, and the place for their bounds.
pub(crate) struct Block<'a> {
    pub pass: Pass<'a>,
    pub centres: &'a [f32],
    pub bounds: &'a mut [[f32; 2]],
}

impl WithSimd for Block<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let centres = self.centres.chunks(self.pass.spreads.len());
        for (centre, bounds) in centres.zip(self.bounds.chunks_mut(self.pass.mlp.outputs())) {
            self.pass.bound(simd, centre, bounds);
        }
    }
}

impl<'a> Pass<'a> {
    pub fn new(bounder: Bounder, mlp: &'a Mlp, radius: f32, spreads: &'a [f32]) -> Self {
        Self {
            propagation: bounder.propagation,
            mlp,
            spreads,
            backward: Backward::new(mlp, bounder.norm, radius),
            relaxed: vec![RelaxedLayer::default(); mlp.layers().len() - 1],
            lower: Vec::new(),
            upper: Vec::new(),
            undecided: Vec::new(),
        }
    }

    /// Bounds the outputs around the point at which the first layer gives `centre`.
    #[inline(always)]
    fn bound<S: Simd>(&mut self, simd: S, centre: &[f32], bounds: &mut [[f32; 2]]) {
        self.lower.clear();
        self.lower.extend(centre.iter().zip(self.spreads).map(|(centre, spread)| centre - spread));
        self.upper.clear();
        self.upper.extend(centre.iter().zip(self.spreads).map(|(centre, spread)| centre + spread));
        let last = self.relaxed.len();
        for depth in 1..=last {
            self.relax(depth - 1);
            self.interval_step(depth);
            self.undecided.clear();
            let neurons = 0..self.lower.len();
            match self.propagation {
                Propagation::Crown | Propagation::CrownIbp if depth == last => {
                    self.undecided.extend(neurons);
                }
                Propagation::Crown => {
                    let open =
                        |&neuron: &usize| self.lower[neuron] < 0.0 && self.upper[neuron] > 0.0;
                    self.undecided.extend(neurons.clone().filter(open));
                    if 8 * self.undecided.len() >= NEARLY_ALL_EIGHTHS * neurons.len() {
                        self.undecided.clear();
                        self.undecided.extend(neurons);
                    }
                }
                _ => continue,
            }
            let [down, up] =
                self.backward.run(simd, &self.relaxed[..depth], centre, &self.undecided);
            for ((&neuron, down), &up) in self.undecided.iter().zip(down).zip(up) {
                (self.lower[neuron], self.upper[neuron]) = (-down, up);
            }
        }
        for (bound, (&lower, &upper)) in bounds.iter_mut().zip(self.lower.iter().zip(&self.upper)) {
            *bound = [lower, upper];
        }
    }

    /// Replaces each ReLU of a hidden layer by two lines, and drops those that are always off.
    #[inline(always)]
    fn relax(&mut self, depth: usize) {
        let (below, rest) = self.relaxed.split_at_mut(depth);
        let RelaxedLayer { neurons, weights } = &mut rest[0];
        neurons.clear();
        for (neuron, (&lower, &upper)) in self.lower.iter().zip(&self.upper).enumerate() {
            if upper > 0.0 {
                neurons.push(Relaxed::new(neuron, lower, upper));
            }
        }
        weights.clear();
        if self.propagation == Propagation::Ibp {
            return;
        }
        for relaxed in neurons.iter() {
            let row = self.mlp.layers()[depth].weights_into(relaxed.neuron);
            match below.last() {
                None => weights.extend_from_slice(row),
                Some(below) => weights.extend(below.neurons.iter().map(|from| row[from.neuron])),
            }
        }
    }

    /// Interval bounds on the layer at `depth`, from the neurons below it.
    #[inline(always)]
    fn interval_step(&mut self, depth: usize) {
        let layer = &self.mlp.layers()[depth];
        for bound in [&mut self.lower, &mut self.upper] {
            bound.clear();
            bound.extend_from_slice(layer.bias());
        }
        for from in &self.relaxed[depth - 1].neurons {
            let least = match self.propagation {
                Propagation::Crown => from.lower_slope * from.lower,
                _ => from.lower.max(0.0),
            };
            let middle = (from.upper + least) / 2.0;
            let half = (from.upper - least) / 2.0;
            let bounds = self.lower.iter_mut().zip(&mut self.upper);
            for ((lower, upper), weight) in bounds.zip(layer.weights_from(from.neuron)) {
                *lower += middle * weight - half * weight.abs();
                *upper += middle * weight + half * weight.abs();
            }
        }
    }
}
