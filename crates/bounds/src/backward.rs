//! CROWN's backward pass.
//!
//! All the functions that are being bounded lie side by side in the vector lanes, with a row of
//! coefficients for each neuron that can be on. A lower bound is the upper bound of the negation.

use edgecp_linalg::{LANES, Left, Mlp, Start, greater, matmul};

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
        let (coefficients, substituted, constants) = Default::default();
        Self {
            mlp,
            norm,
            radius,
            coefficients,
            substituted,
            constants,
        }
    }

    /// For each of `neurons` in the layer above `relaxed`, the upper bounds of its negation and of
    /// itself. `centre` is the first layer at the middle of the balls.
    #[inline(always)]
    pub fn run(&mut self, relaxed: &[RelaxedLayer], centre: &[f32], neurons: &[usize]) -> &[f32] {
        if neurons.is_empty() {
            return &[];
        }
        let (layers, top) = (self.mlp.layers(), relaxed.len());
        let lanes = (2 * neurons.len()).next_multiple_of(LANES);
        let both_signs = |row: &mut [f32], values: &[f32]| {
            for (pair, &neuron) in row.as_chunks_mut().0.iter_mut().zip(neurons) {
                *pair = [-values[neuron], values[neuron]];
            }
            row[2 * neurons.len()..].fill(0.0);
        };
        both_signs(sized(&mut self.constants, lanes), layers[top].bias());
        let feeding = &relaxed[top - 1].neurons;
        let rows = sized(&mut self.coefficients, feeding.len() * lanes).chunks_exact_mut(lanes);
        for (row, from) in rows.zip(feeding) {
            both_signs(row, layers[top].weights_from(from.neuron));
        }

        for (depth, layer) in relaxed.iter().enumerate().rev() {
            let offsets = if depth == 0 {
                centre
            } else {
                layers[depth].bias()
            };
            let coefficients = &mut self.coefficients[..layer.neurons.len() * lanes];
            for (row, &lines) in coefficients.chunks_exact_mut(lanes).zip(&layer.neurons) {
                substitute_lines(row, &mut self.constants, lines, offsets[lines.neuron]);
            }
            let below = depth
                .checked_sub(1)
                .map(|below| relaxed[below].neurons.len());
            let next = sized(
                &mut self.substituted,
                below.unwrap_or(self.mlp.inputs()) * lanes,
            );
            matmul(
                next,
                Start::Zero,
                Left::Transposed(&layer.weights),
                coefficients,
                lanes,
            );
            std::mem::swap(&mut self.coefficients, &mut self.substituted);
        }

        let per_half = self.mlp.inputs() / 2 * lanes;
        for half in self.coefficients[..2 * per_half].chunks_exact(per_half) {
            let constants = &mut self.constants[..lanes];
            match self.norm {
                Norm::Max => add_norms(constants, half, f32::abs, |sum| self.radius * sum),
                Norm::L2 => add_norms(constants, half, |c| c * c, |sum| self.radius * sum.sqrt()),
            }
        }
        &self.constants[..2 * neurons.len()]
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
fn substitute_lines(row: &mut [f32], constants: &mut [f32], lines: Relaxed, offset: f32) {
    let constants = constants.as_chunks_mut::<LANES>().0;
    for (row, constants) in row.as_chunks_mut::<LANES>().0.iter_mut().zip(constants) {
        let (mut coefficients, mut sums) = (*row, *constants);
        for (coefficient, sum) in coefficients.iter_mut().zip(&mut sums) {
            let rising = greater(*coefficient, 0.0);
            *coefficient = rising * lines.upper_slope + (*coefficient - rising) * lines.lower_slope;
            *sum += rising * lines.upper_intercept + *coefficient * offset;
        }
        (*row, *constants) = (coefficients, sums);
    }
}

/// Adds `finish(Σ term(coefficient))` of each column of `rows` to its constant.
#[inline(always)]
fn add_norms(
    constants: &mut [f32],
    rows: &[f32],
    term: impl Fn(f32) -> f32,
    finish: impl Fn(f32) -> f32,
) {
    let (constants, rows) = (
        constants.as_chunks_mut::<LANES>().0,
        rows.as_chunks::<LANES>().0,
    );
    let vectors = constants.len();
    for (vector, constants) in constants.iter_mut().enumerate() {
        let mut sums = [0.0; LANES];
        for row in rows.chunks_exact(vectors) {
            for (sum, &coefficient) in sums.iter_mut().zip(&row[vector]) {
                *sum += term(coefficient);
            }
        }
        for (constant, sum) in constants.iter_mut().zip(sums) {
            *constant += finish(sum);
        }
    }
}
