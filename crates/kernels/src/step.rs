//! One layer: a linear map, then a bias, a ReLU and dropout, each if wanted.

use std::sync::Arc;

use edgecp_linalg::vectorized;

use crate::Sparse;
use crate::noise::scramble;

#[derive(Debug, Clone)]
pub(crate) enum Map {
    Dense { inputs: usize },
    Sparse(Arc<Sparse>),
}

/// One layer of a [`Network`](crate::Network). It reads the values before it as rows of its own
/// width, so two rows of 64 can become one of 128.
#[derive(Debug, Clone)]
pub struct Step {
    pub(crate) map: Map,
    pub(crate) width: usize,
    pub(crate) bias: bool,
    relu: bool,
    dropout: f32,
}

impl Step {
    /// x ↦ x · W + b. Its parameters are W, as `inputs × outputs`, and then b.
    pub fn dense(inputs: usize, outputs: usize) -> Self {
        Self { map: Map::Dense { inputs }, width: outputs, bias: true, relu: false, dropout: 0.0 }
    }

    /// x ↦ `matrix` · x, on rows of `width` values.
    pub fn sparse(matrix: Arc<Sparse>, width: usize) -> Self {
        Self { map: Map::Sparse(matrix), width, bias: false, relu: false, dropout: 0.0 }
    }

    /// Sets whether a bias is added.
    pub fn bias(self, bias: bool) -> Self {
        Self { bias, ..self }
    }

    /// Adds a ReLU, after which training drops each value with probability `dropout`.
    pub fn relu(self, dropout: f32) -> Self {
        Self { relu: true, dropout, ..self }
    }

    pub(crate) fn weight_count(&self) -> usize {
        match self.map {
            Map::Dense { inputs } => inputs * self.width,
            Map::Sparse(_) => 0,
        }
    }

    pub(crate) fn parameter_count(&self) -> usize {
        self.weight_count() + if self.bias { self.width } else { 0 }
    }

    /// What dropout multiplies the kept values by.
    fn gain(&self, noise: Option<u32>) -> f32 {
        noise.map_or(1.0, |_| (1.0 - self.dropout).recip())
    }

    /// Applies the ReLU and dropout to the rows from `first_row` on.
    pub(crate) fn activate(&self, block: &mut [f32], first_row: usize, noise: Option<u32>) {
        if !self.relu {
            return;
        }
        let gain = self.gain(noise);
        let dropped_below = (f64::from(self.dropout) * f64::from(u32::MAX)) as u32;
        vectorized(
            #[inline(always)]
            move || match noise.filter(|_| dropped_below > 0) {
                None => {
                    block.iter_mut().for_each(|value| *value = edgecp_linalg::greater(0.0, *value))
                }
                Some(noise) => {
                    let mut counter = noise.wrapping_add((first_row * self.width) as u32);
                    for value in block {
                        let off = (*value <= 0.0) | (scramble(counter) < dropped_below);
                        let kept = *value * gain;
                        *value = if off { 0.0 } else { kept };
                        counter = counter.wrapping_add(1);
                    }
                }
            },
        );
    }

    /// Takes a gradient back through the activation, and adds it to the bias's. A value that was
    /// dropped or switched off shows as a zero in `output`, so no mask is kept.
    pub(crate) fn deactivate(
        &self,
        gradient: &mut [f32],
        output: &[f32],
        bias_gradient: &mut [f32],
        noise: Option<u32>,
    ) {
        let gain = self.gain(noise);
        vectorized(
            #[inline(always)]
            move || {
                if self.relu {
                    for (slope, &value) in gradient.iter_mut().zip(output) {
                        let passed = *slope * gain;
                        *slope = if value > 0.0 { passed } else { 0.0 };
                    }
                }
                if self.bias {
                    gradient.chunks_exact(self.width).for_each(|row| add(bias_gradient, row));
                }
            },
        );
    }
}

#[inline(always)]
pub(crate) fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}
