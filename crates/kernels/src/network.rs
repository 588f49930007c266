//! A chain of steps as one candle operation on a flat vector of parameters.

use std::sync::Arc;

use candle_core::{Error, Result, Tensor, bail};
use edgecp_linalg::{Layer, Mlp, vectorized};
use rand::{Rng, RngExt};
use rayon::prelude::*;

use crate::dense::{self, Bound};
use crate::noise::scramble;
use crate::operation::{attach, with_values};
use crate::step::{Map, add};
use crate::workspace::Buffer;
use crate::{Parameters, Step, Workspace};

/// Rows whose gradient is masked and then summed while it is still in cache.
const CACHED_ROWS: usize = 64;

/// Steps applied in order. Their parameters lie in one vector, in the same order.
#[derive(Debug, Clone)]
pub struct Network(Arc<[Step]>);

impl Network {
    /// Chains the steps.
    pub fn new(steps: Vec<Step>) -> Self {
        Self(steps.into())
    }

    /// The length of the parameter vector.
    pub fn parameter_count(&self) -> usize {
        self.0.iter().map(Step::parameter_count).sum()
    }

    /// Draws each dense layer's parameters from ±1/√inputs, as PyTorch does. Other biases are zero.
    pub fn initial_parameters(&self, random: &mut impl Rng) -> Vec<f32> {
        let mut parameters = Vec::new();
        for step in self.0.iter() {
            let bound = match step.map {
                Map::Dense { inputs } => (inputs as f32).sqrt().recip(),
                Map::Sparse(_) => 0.0,
            };
            let draw = |_| bound * random.random_range(-1.0..1.0);
            parameters.extend((0..step.parameter_count()).map(draw));
        }
        parameters
    }

    /// The trained form of a network of dense layers with biases, and ReLUs between them.
    pub fn to_mlp(&self, parameters: &[f32]) -> Result<Mlp> {
        let layer = |bound: &Bound| Layer::new(bound.weights.to_vec(), bound.bias.to_vec());
        self.check_parameters(parameters.len())?;
        let layers: std::result::Result<_, _> =
            self.bind(parameters, None).iter().map(layer).collect();
        layers.and_then(Mlp::new).map_err(Error::wrap)
    }

    /// Applies the network to the constant rows of `input`. `noise` seeds dropout, which is off
    /// without it. The result has a gradient with respect to `parameters`, and any candle operation
    /// can follow. To train on many rows use [`loss`](Self::loss), which keeps them out of candle.
    pub fn forward(
        &self,
        input: Arc<Vec<f32>>,
        parameters: &Tensor,
        noise: Option<u32>,
        workspace: &Workspace,
    ) -> Result<Tensor> {
        let mut aligned = workspace.take(parameters.elem_count());
        with_values(parameters, |values| aligned.copy_from_slice(values))?;
        let pass = self.run(input, aligned, noise, workspace)?;
        attach(parameters, pass.output().to_vec(), pass.shape.into(), move |outer| {
            pass.gradient(outer)
        })
    }

    /// A scalar loss of the network's outputs, as one operation with the network itself.
    /// `evaluate(outputs, gradient)` returns the loss, and adds its derivative by each output to
    /// `gradient`, which starts at zero.
    pub fn loss(
        &self,
        input: Arc<Vec<f32>>,
        parameters: &Parameters,
        noise: Option<u32>,
        workspace: &Workspace,
        evaluate: impl FnOnce(&[f32], &mut [f32]) -> f32,
    ) -> Result<Tensor> {
        let mut aligned = workspace.take(parameters.count());
        parameters.copy_to(&mut aligned)?;
        let pass = self.run(input, aligned, noise, workspace)?;
        let mut output_gradient = vec![0.0; pass.output().len()];
        let loss = evaluate(pass.output(), &mut output_gradient);
        parameters.attach_scalar(loss, move || pass.gradient(&output_gradient))
    }

    fn run(
        &self,
        input: Arc<Vec<f32>>,
        parameters: Buffer,
        noise: Option<u32>,
        workspace: &Workspace,
    ) -> Result<Pass> {
        self.check_parameters(parameters.len())?;
        let shape = self.output_shape(input.len())?;
        let mut outputs: Vec<Buffer> = Vec::new();
        for run in self.bind(&parameters, noise).chunk_by(both_dense) {
            let values = outputs.last().map_or(&input[..], |last| last);
            let next = forward_run(run, values, workspace);
            outputs.extend(next);
        }
        Ok(Pass {
            network: self.clone(),
            workspace: workspace.clone(),
            input,
            parameters,
            noise,
            outputs,
            shape,
        })
    }

    fn check_parameters(&self, count: usize) -> Result<()> {
        if count != self.parameter_count() {
            bail!("the network has {} parameters, not {count}", self.parameter_count());
        }
        Ok(())
    }

    fn output_shape(&self, mut len: usize) -> Result<(usize, usize)> {
        let mut dense_width = None;
        for (depth, step) in self.0.iter().enumerate() {
            let rows = match &step.map {
                &Map::Dense { inputs } => {
                    let fits = dense_width.replace(step.width).is_none_or(|width| width == inputs);
                    len.checked_div(inputs).filter(|rows| fits && rows * inputs == len)
                }
                Map::Sparse(matrix) => {
                    dense_width = None;
                    (matrix.columns() * step.width == len).then(|| matrix.rows())
                }
            };
            match rows {
                Some(rows) if step.width > 0 => len = rows * step.width,
                _ => bail!("step {depth} does not fit the {len} values before it"),
            }
        }
        let last = self.0.last().ok_or_else(|| Error::msg("the network has no steps"))?;
        Ok((len / last.width, last.width))
    }

    fn bind<'a>(&'a self, mut parameters: &'a [f32], noise: Option<u32>) -> Vec<Bound<'a>> {
        let bind = |(depth, step): (u32, &'a Step)| {
            let (own, rest) = parameters.split_at(step.parameter_count());
            let (weights, bias) = own.split_at(step.weight_count());
            parameters = rest;
            Bound { step, weights, bias, noise: noise.map(|seed| scramble(scramble(seed) ^ depth)) }
        };
        (1..).zip(self.0.iter()).map(bind).collect()
    }
}

/// A forward pass, with all that its backward pass needs.
struct Pass {
    network: Network,
    workspace: Workspace,
    input: Arc<Vec<f32>>,
    /// A copy that starts on a cache line, since every product streams through the weights.
    parameters: Buffer,
    noise: Option<u32>,
    /// Each step's output.
    outputs: Vec<Buffer>,
    /// The rows and columns of the last.
    shape: (usize, usize),
}

impl Pass {
    fn output(&self) -> &[f32] {
        self.outputs.last().map_or(&[], |last| last)
    }

    /// The parameters' gradient, given the output's.
    fn gradient(&self, outer: &[f32]) -> Vec<f32> {
        let mut values = vec![&self.input[..]];
        values.extend(self.outputs.iter().map(|output| &output[..]));
        backward(&self.network.bind(&self.parameters, self.noise), &values, outer, &self.workspace)
    }
}

fn both_dense(a: &Bound, b: &Bound) -> bool {
    matches!((&a.step.map, &b.step.map), (Map::Dense { .. }, Map::Dense { .. }))
}

fn forward_run(run: &[Bound], input: &[f32], workspace: &Workspace) -> Vec<Buffer> {
    let Bound { step, bias, noise, .. } = run[0];
    let Map::Sparse(matrix) = &step.map else {
        return dense::forward(run, input, workspace);
    };
    let mut output = workspace.take(matrix.rows() * step.width);
    matrix.by_row.multiply(&mut output, input, step.width, |block, first_row| {
        if step.bias {
            vectorized(
                #[inline(always)]
                || block.chunks_exact_mut(step.width).for_each(|row| add(row, bias)),
            );
        }
        step.activate(block, first_row, noise);
    });
    vec![output]
}

/// The parameters' gradient. `values` are the input and then each step's output.
fn backward(steps: &[Bound], values: &[&[f32]], outer: &[f32], workspace: &Workspace) -> Vec<f32> {
    let count = |run: &[Bound]| run.iter().map(|bound| bound.step.parameter_count()).sum::<usize>();
    let mut result = vec![0.0; count(steps)];
    let mut gradient = workspace.take(outer.len());
    gradient.copy_from_slice(outer);
    let mut end = steps.len();
    for run in steps.chunk_by(both_dense).rev() {
        let start = end - run.len();
        let own = &mut result[count(&steps[..start])..][..count(run)];
        let Bound { step, noise, .. } = run[0];
        gradient = match &step.map {
            Map::Dense { .. } => {
                dense::backward(run, &values[start..=end], &gradient, own, start > 0, workspace)
            }
            Map::Sparse(matrix) => {
                let per_task = dense::task_rows(matrix.rows()) * step.width;
                let tasks = gradient.par_chunks_mut(per_task).zip(values[end].par_chunks(per_task));
                let parts = tasks.map(|(gradient, output)| {
                    let mut sums = workspace.take(own.len());
                    sums.fill(0.0);
                    let blocks = gradient.chunks_mut(CACHED_ROWS * step.width);
                    for (gradient, output) in blocks.zip(output.chunks(CACHED_ROWS * step.width)) {
                        step.deactivate(gradient, output, &mut sums, noise);
                    }
                    sums
                });
                let parts = parts.collect();
                dense::sum_into(own, parts);
                let mut passed = workspace.take(if start > 0 { values[start].len() } else { 0 });
                matrix.by_column.multiply(&mut passed, &gradient, step.width, |_, _| ());
                passed
            }
        };
        end = start;
    }
    result
}
