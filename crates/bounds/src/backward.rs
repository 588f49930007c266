//! CROWN's backward pass.
//!
//! All the functions that are being bounded lie side by side in the vector lanes, with a row of
//! coefficients for each neuron that can be on. A lower bound is the upper bound of the negation.

use edgecp_linalg::{LANES, Left, Mlp, Start, greater, matmul};
use pulp::Simd;

use crate::Norm;

/// The two lines between which a ReLU lies while its input is in `lower..=upper`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Relaxed {
    pub neuron: usize,
    pub lower: f32,
    pub upper: f32,
    pub lower_slope: f32,
    upper_slope: f32,
    upper_intercept: f32,
}

impl Relaxed {
    #[inline(always)]
    pub fn new(neuron: usize, lower: f32, upper: f32) -> Self {
        let negative = greater(-lower, 0.0);
        let upper_slope = upper / (upper + negative);
        let lower_slope = f32::from(upper > negative);
        Self {
            neuron,
            lower,
            upper,
            lower_slope,
            upper_slope,
            upper_intercept: upper_slope * negative,
        }
    }
}

/// The neurons of a hidden layer that can be on.
#[derive(Debug, Clone, Default)]
pub(crate) struct RelaxedLayer {
    pub neurons: Vec<Relaxed>,
    /// For each of them, its weights from the inputs or from the neurons kept below.
    pub weights: Vec<f32>,
}

pub(crate) struct Backward<'a> {
    mlp: &'a Mlp,
    norm: Norm,
    radius: f32,
    coefficients: Vec<f32>,
    substituted: Vec<f32>,
    constants: Vec<f32>,
}

impl<'a> Backward<'a> {
    pub fn new(mlp: &'a Mlp, norm: Norm, radius: f32) -> Self {
        Self {
            mlp,
            norm,
            radius,
            coefficients: Vec::new(),
            substituted: Vec::new(),
            constants: Vec::new(),
        }
    }

    /// For the ascending `neurons` of the layer above `relaxed`, the upper bounds of their
    /// negations and of themselves. `centre` is the first layer at the middle of the balls.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        relaxed: &[RelaxedLayer],
        centre: &[f32],
        neurons: &[usize],
    ) -> [&[f32]; 2] {
        if neurons.is_empty() {
            return [&[]; 2];
        }
        let layers = self.mlp.layers();
        let top = relaxed.len();
        let lanes = (2 * neurons.len()).next_multiple_of(LANES);
        let both_signs = |row: &mut [f32], values: &[f32]| {
            let (negated, plain) = row.split_at_mut(lanes / 2);
            if neurons.len() == values.len() {
                plain[..values.len()].copy_from_slice(values);
            } else {
                plain.iter_mut().zip(neurons).for_each(|(slot, &neuron)| *slot = values[neuron]);
            }
            plain[neurons.len()..].fill(0.0);
            negated.iter_mut().zip(plain).for_each(|(slot, value)| *slot = -*value);
        };
        both_signs(sized(&mut self.constants, lanes), layers[top].bias());
        let feeding = &relaxed[top - 1].neurons;
        let rows = sized(&mut self.coefficients, feeding.len() * lanes).chunks_exact_mut(lanes);
        for (row, from) in rows.zip(feeding) {
            both_signs(row, layers[top].weights_from(from.neuron));
        }

        for (depth, layer) in relaxed.iter().enumerate().rev() {
            let offsets = if depth == 0 { centre } else { layers[depth].bias() };
            let coefficients = &mut self.coefficients[..layer.neurons.len() * lanes];
            for (row, &lines) in coefficients.chunks_exact_mut(lanes).zip(&layer.neurons) {
                substitute_lines(simd, row, &mut self.constants, lines, offsets[lines.neuron]);
            }
            let below = depth.checked_sub(1).map(|below| relaxed[below].neurons.len());
            let next = sized(&mut self.substituted, below.unwrap_or(self.mlp.inputs()) * lanes);
            matmul(next, Start::Zero, Left::Transposed(&layer.weights), coefficients, lanes);
            std::mem::swap(&mut self.coefficients, &mut self.substituted);
        }

        let per_half = self.mlp.inputs() / 2 * lanes;
        for half in self.coefficients[..2 * per_half].chunks_exact(per_half) {
            add_norms(simd, &mut self.constants[..lanes], half, self.norm, self.radius);
        }
        [0, lanes / 2].map(|start| &self.constants[start..][..neurons.len()])
    }
}

/// The first `len` values of a buffer that only ever grows.
#[inline(always)]
fn sized(buffer: &mut Vec<f32>, len: usize) -> &mut [f32] {
    if buffer.len() < len {
        buffer.resize(len, 0.0);
    }
    &mut buffer[..len]
}

/// Takes the upper line where a coefficient is positive, and the lower one elsewhere.
#[inline(always)]
fn substitute_lines<S: Simd>(
    simd: S,
    row: &mut [f32],
    constants: &mut [f32],
    lines: Relaxed,
    offset: f32,
) {
    let zero = simd.splat_f32s(0.0);
    let offset = simd.splat_f32s(offset);
    let upper = simd.splat_f32s(lines.upper_slope);
    let lower = simd.splat_f32s(lines.lower_slope);
    let intercept = simd.splat_f32s(lines.upper_intercept);
    for (coefficient, sum) in
        S::as_mut_simd_f32s(row).0.iter_mut().zip(S::as_mut_simd_f32s(constants).0)
    {
        let (rising, falling) =
            (simd.max_f32s(*coefficient, zero), simd.min_f32s(*coefficient, zero));
        *coefficient = simd.mul_add_e_f32s(rising, upper, simd.mul_f32s(falling, lower));
        *sum =
            simd.mul_add_e_f32s(*coefficient, offset, simd.mul_add_e_f32s(rising, intercept, *sum));
    }
}

/// Adds `radius` times the dual norm of each column of `rows` to its constant.
#[inline(always)]
fn add_norms<S: Simd>(simd: S, constants: &mut [f32], rows: &[f32], norm: Norm, radius: f32) {
    let constants = S::as_mut_simd_f32s(constants).0;
    let rows = S::as_simd_f32s(rows).0;
    let vectors = constants.len();
    for (vector, constant) in constants.iter_mut().enumerate() {
        let mut sum = simd.splat_f32s(0.0);
        for &coefficient in rows[vector..].iter().step_by(vectors) {
            sum = match norm {
                Norm::Max => simd.add_f32s(sum, simd.abs_f32s(coefficient)),
                Norm::L2 => simd.mul_add_e_f32s(coefficient, coefficient, sum),
            };
        }
        let dual = if norm == Norm::L2 { simd.sqrt_f32s(sum) } else { sum };
        *constant = simd.mul_add_e_f32s(dual, simd.splat_f32s(radius), *constant);
    }
}
