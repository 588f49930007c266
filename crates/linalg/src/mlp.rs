//! A trained network of dense layers with ReLU between them.

use serde::{Deserialize, Serialize};

use crate::{Left, Start, greater, matmul, transpose, vectorized};

/// Sizes that do not fit together.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{what}: {found} does not fit {expected}")]
pub struct ShapeError {
    /// What was measured.
    pub what: &'static str,
    /// Its size.
    pub found: usize,
    /// The size that it must equal, or be a multiple of.
    pub expected: usize,
}

impl ShapeError {
    /// Checks that `found` equals `expected`.
    fn unless_equal(what: &'static str, found: usize, expected: usize) -> Result<(), Self> {
        Self { what, found, expected }.unless(found == expected)
    }

    /// Checks that `found` is a multiple of `expected`, which is not zero.
    pub fn unless_multiple(what: &'static str, found: usize, expected: usize) -> Result<(), Self> {
        Self { what, found, expected }.unless(expected > 0 && found.is_multiple_of(expected))
    }

    fn unless(self, fits: bool) -> Result<(), Self> {
        if fits { Ok(()) } else { Err(self) }
    }
}

/// The map x ↦ x · W + b.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "(Vec<f32>, Vec<f32>)", into = "(Vec<f32>, Vec<f32>)")]
pub struct Layer {
    by_input: Vec<f32>,
    by_output: Vec<f32>,
    bias: Vec<f32>,
}

impl Layer {
    /// A layer whose `weight` is `inputs × outputs`, with a bias for each output.
    pub fn new(weight: Vec<f32>, bias: Vec<f32>) -> Result<Self, ShapeError> {
        ShapeError::unless_multiple("a layer's weights", weight.len(), bias.len())?;
        ShapeError::unless_multiple("a layer's inputs", weight.len(), weight.len())?;
        let mut by_output = vec![0.0; weight.len()];
        transpose(&mut by_output, &weight, bias.len());
        Ok(Self { by_input: weight, by_output, bias })
    }

    /// A layer with a row of weights for each output, as PyTorch stores one.
    pub fn from_rows(rows: &[Vec<f32>], bias: &[f32]) -> Result<Self, ShapeError> {
        ShapeError::unless_equal("a layer's rows", rows.len(), bias.len())?;
        let inputs = rows.first().map_or(0, Vec::len);
        rows.iter().try_for_each(|row| ShapeError::unless_equal("a row", row.len(), inputs))?;
        let weight = (0..inputs).flat_map(|input| rows.iter().map(move |row| row[input]));
        Self::new(weight.collect(), bias.to_vec())
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.by_input.len() / self.bias.len()
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// The weights that leave one input.
    #[inline]
    pub fn weights_from(&self, input: usize) -> &[f32] {
        &self.by_input[input * self.outputs()..][..self.outputs()]
    }

    /// The weights that enter one output.
    #[inline]
    pub fn weights_into(&self, output: usize) -> &[f32] {
        &self.by_output[output * self.inputs()..][..self.inputs()]
    }

    /// The bias of each output.
    pub fn bias(&self) -> &[f32] {
        &self.bias
    }

    /// The outputs for each whole row of `inputs`.
    pub fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        product(Start::Bias(&self.bias), inputs, &self.by_input, self.outputs())
    }
}

impl TryFrom<(Vec<f32>, Vec<f32>)> for Layer {
    type Error = ShapeError;

    fn try_from((weight, bias): (Vec<f32>, Vec<f32>)) -> Result<Self, ShapeError> {
        Self::new(weight, bias)
    }
}

impl From<Layer> for (Vec<f32>, Vec<f32>) {
    fn from(layer: Layer) -> Self {
        (layer.by_input, layer.bias)
    }
}

/// Dense layers with a ReLU after each but the last.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Vec<Layer>")]
pub struct Mlp(Vec<Layer>);

/// Each layer's values before its ReLU, a row for each point.
#[derive(Debug, Clone)]
pub struct Trace {
    /// The hidden layers.
    pub hidden: Vec<Vec<f32>>,
    /// The last layer.
    pub output: Vec<f32>,
}

impl Mlp {
    /// Checks that there is a layer, and that each feeds the next.
    pub fn new(layers: Vec<Layer>) -> Result<Self, ShapeError> {
        ShapeError::unless_equal("the fewest layers", layers.len().min(1), 1)?;
        for pair in layers.windows(2) {
            ShapeError::unless_equal("a layer's inputs", pair[1].inputs(), pair[0].outputs())?;
        }
        Ok(Self(layers))
    }

    /// The layers, first to last.
    pub fn layers(&self) -> &[Layer] {
        &self.0
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.0[0].inputs()
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.0[self.0.len() - 1].outputs()
    }

    /// The outputs for each whole row of `points`.
    pub fn forward(&self, points: &[f32]) -> Vec<f32> {
        self.0[1..].iter().fold(self.0[0].apply(points), |mut values, layer| {
            vectorized(
                #[inline(always)]
                || values.iter_mut().for_each(|value| *value = greater(0.0, *value)),
            );
            layer.apply(&values)
        })
    }

    /// Like [`forward`](Self::forward), keeping the hidden layers.
    pub fn trace(&self, points: &[f32]) -> Trace {
        let mut trace = Trace { hidden: Vec::new(), output: self.0[0].apply(points) };
        for layer in &self.0[1..] {
            let next = layer.apply(&gated(trace.output.clone(), &trace.output));
            trace.hidden.push(std::mem::replace(&mut trace.output, next));
        }
        trace
    }

    /// The gradient of the first output at each traced point.
    pub fn gradients(&self, trace: &Trace) -> Vec<f32> {
        let last = self.0[self.0.len() - 1].weights_into(0);
        let start = last.repeat(trace.output.len() / self.outputs());
        self.0.iter().zip(&trace.hidden).rev().fold(start, |gradient, (layer, hidden)| {
            product(Start::Zero, &gated(gradient, hidden), &layer.by_output, layer.inputs())
        })
    }

    /// How fast each hidden layer changes as each traced point moves along its direction.
    pub fn hidden_slopes(&self, trace: &Trace, directions: &[f32]) -> Vec<Vec<f32>> {
        let mut slopes: Vec<Vec<f32>> = Vec::new();
        for (depth, layer) in self.0[..trace.hidden.len()].iter().enumerate() {
            let passed = slopes.last().map(|last| gated(last.clone(), &trace.hidden[depth - 1]));
            let inputs = passed.as_deref().unwrap_or(directions);
            slopes.push(product(Start::Zero, inputs, &layer.by_input, layer.outputs()));
        }
        slopes
    }
}

impl TryFrom<Vec<Layer>> for Mlp {
    type Error = ShapeError;

    fn try_from(layers: Vec<Layer>) -> Result<Self, ShapeError> {
        Self::new(layers)
    }
}

fn product(start: Start, left: &[f32], right: &[f32], columns: usize) -> Vec<f32> {
    let inner = right.len() / columns;
    let rows = left.len() / inner;
    let mut out = vec![0.0; rows * columns];
    matmul(&mut out, start, Left::Plain(&left[..rows * inner]), right, columns);
    out
}

/// Zeroes the values whose neuron is off.
fn gated(mut values: Vec<f32>, neurons: &[f32]) -> Vec<f32> {
    vectorized(
        #[inline(always)]
        || {
            for (value, &neuron) in values.iter_mut().zip(neurons) {
                *value = if neuron <= 0.0 { 0.0 } else { *value };
            }
        },
    );
    values
}
