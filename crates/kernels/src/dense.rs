//! A run of dense layers, taken a block of rows at a time so that the block stays in cache.

use edgecp_linalg::{Left, Start, matmul, transpose};
use rayon::prelude::*;

use crate::step::add;
use crate::workspace::Buffer;
use crate::{Step, Workspace};

/// Rows that go through all the layers together: whole tiles of the product, and few enough to stay
/// in cache.
const BLOCK: usize = 96;
/// Each task sums a gradient of its own, so more tasks balance better but take memory and adding
/// up.
const MOST_TASKS: usize = 24;
/// A smaller task would not repay that gradient.
const FEWEST_TASK_ROWS: usize = 6 * BLOCK;

/// A step with its share of one pass.
#[derive(Clone, Copy)]
pub(crate) struct Bound<'a> {
    pub step: &'a Step,
    pub weights: &'a [f32],
    pub bias: &'a [f32],
    pub noise: Option<u32>,
}

impl Bound<'_> {
    fn inputs(&self) -> usize {
        self.weights.len() / self.step.width
    }
}

/// The rows for one task. It depends on the rows alone, so that sums keep their order.
pub(crate) fn task_rows(rows: usize) -> usize {
    rows.div_ceil(MOST_TASKS).max(FEWEST_TASK_ROWS).next_multiple_of(BLOCK)
}

/// Adds the tasks' gradients to `total`, in order.
pub(crate) fn sum_into(total: &mut [f32], parts: Vec<Buffer>) {
    edgecp_linalg::vectorized(
        #[inline(always)]
        || parts.iter().for_each(|part| add(total, part)),
    );
}

/// Each layer's output.
pub(crate) fn forward(run: &[Bound], input: &[f32], workspace: &Workspace) -> Vec<Buffer> {
    let rows = input.len() / run[0].inputs();
    let per_task = task_rows(rows);
    let mut outputs: Vec<_> = run.iter().map(|l| workspace.take(rows * l.step.width)).collect();
    let mut tasks: Vec<Vec<_>> = (0..rows.div_ceil(per_task)).map(|_| Vec::new()).collect();
    for (output, layer) in outputs.iter_mut().zip(run) {
        for (task, part) in tasks.iter_mut().zip(output.chunks_mut(per_task * layer.step.width)) {
            task.push(part);
        }
    }
    let inputs = input.par_chunks(per_task * run[0].inputs());
    tasks.into_par_iter().zip(inputs).enumerate().for_each(|(task, (mut parts, input))| {
        for (first, mut values) in (0..).step_by(BLOCK).zip(input.chunks(BLOCK * run[0].inputs())) {
            let count = values.len() / run[0].inputs();
            for (layer, part) in run.iter().zip(&mut parts) {
                let width = layer.step.width;
                let block = &mut part[first * width..][..count * width];
                let start = if layer.step.bias { Start::Bias(layer.bias) } else { Start::Zero };
                matmul(block, start, Left::Plain(values), layer.weights, width);
                layer.step.activate(block, task * per_task + first, layer.noise);
                values = block;
            }
        }
    });
    outputs
}

/// Adds to the run's parameter gradient. `values` are its input and then each layer's output.
/// Returns the input's gradient, which is empty unless `input_needed`.
pub(crate) fn backward(
    run: &[Bound],
    values: &[&[f32]],
    gradient: &[f32],
    parameter_gradient: &mut [f32],
    input_needed: bool,
    workspace: &Workspace,
) -> Buffer {
    let inputs = run[0].inputs();
    let outputs = run[run.len() - 1].step.width;
    let rows = values[0].len() / inputs;
    let per_task = task_rows(rows);
    let widest = run.iter().map(|layer| layer.step.width).max().unwrap_or(0);
    let transposed = |(depth, layer): (usize, &Bound)| {
        let weights = if depth > 0 || input_needed { layer.weights } else { &[] };
        let mut flipped = workspace.take(weights.len());
        transpose(&mut flipped, weights, layer.step.width);
        flipped
    };
    let transposed: Vec<_> = run.iter().enumerate().map(transposed).collect();
    let mut input_gradient = workspace.take(if input_needed { rows * inputs } else { 0 });
    let mut targets: Vec<_> = input_gradient.chunks_mut(per_task * inputs).map(Some).collect();
    targets.resize_with(rows.div_ceil(per_task), || None);

    let task = |(task, mut target): (usize, Option<&mut [f32]>)| {
        let mut sums = workspace.take(parameter_gradient.len());
        sums.fill(0.0);
        let [mut above, mut below] = [(); 2].map(|()| workspace.take(BLOCK * widest));
        let task_start = task * per_task;
        for first in (task_start..rows.min(task_start + per_task)).step_by(BLOCK) {
            let count = BLOCK.min(rows - first);
            above[..count * outputs]
                .copy_from_slice(&gradient[first * outputs..][..count * outputs]);
            let mut rest = &mut sums[..];
            for (depth, layer) in run.iter().enumerate().rev() {
                let from = layer.inputs();
                let width = layer.step.width;
                let (earlier, own) = rest.split_at_mut(rest.len() - layer.step.parameter_count());
                let (weight_sums, bias_sums) = own.split_at_mut(layer.weights.len());
                rest = earlier;
                let slopes = &mut above[..count * width];
                layer.step.deactivate(
                    slopes,
                    &values[depth + 1][first * width..],
                    bias_sums,
                    layer.noise,
                );
                let input = Left::Transposed(&values[depth][first * from..][..count * from]);
                matmul(weight_sums, Start::Output, input, slopes, width);
                let passed = match (depth, &mut target) {
                    (0, None) => break,
                    (0, Some(target)) => &mut target[(first - task_start) * from..],
                    _ => &mut below[..],
                };
                let passed = &mut passed[..count * from];
                matmul(passed, Start::Zero, Left::Plain(slopes), &transposed[depth], from);
                std::mem::swap(&mut above, &mut below);
            }
        }
        sums
    };
    let parts = targets.into_par_iter().enumerate().map(task).collect();
    sum_into(parameter_gradient, parts);
    input_gradient
}
