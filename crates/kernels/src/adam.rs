//! Adam (Kingma and Ba 2015), in one pass over each variable.

use candle_core::backprop::GradStore;
use candle_core::{Result, Tensor, Var};
use candle_nn::Optimizer;
use edgecp_linalg::vectorized;

use crate::operation::with_values;

/// The decay rates of the two moments, as Kingma and Ba advise.
const BETAS: [f32; 2] = [0.9, 0.999];
/// Their guard against dividing by zero.
const EPSILON: f32 = 1e-8;
/// Dead neurons decay towards subnormal numbers, which many processors handle slowly. So a smaller
/// gradient, whose square would come near them, is set to zero.
const LEAST_SLOPE: f32 = 1e-15;
/// The same for the two moments, which are only ever multiplied by factors near one.
const LEAST_MOMENTS: [f32; 2] = [1e-30, 1e-35];
/// The same for a parameter, which is multiplied by other small numbers.
const LEAST_VALUE: f32 = 1e-12;

/// The settings of [`Adam`].
#[derive(Debug, Clone, Copy, Default)]
pub struct AdamSettings {
    /// The learning rate.
    pub rate: f32,
    /// This share of each parameter is added to its gradient: `weight_decay` in PyTorch's Adam.
    pub penalty: f32,
    /// Each step shrinks each parameter by this times the rate, as in AdamW.
    pub decay: f32,
}

/// The Adam optimiser.
#[derive(Debug)]
pub struct Adam {
    settings: AdamSettings,
    steps: i32,
    /// Each variable with the running means of its gradient and of that squared.
    variables: Vec<(Var, [Vec<f32>; 2])>,
}

impl Optimizer for Adam {
    type Config = AdamSettings;

    fn new(variables: Vec<Var>, settings: AdamSettings) -> Result<Self> {
        let with_moments = |variable: Var| {
            let zeros = vec![0.0; variable.elem_count()];
            (variable, [zeros.clone(), zeros])
        };
        Ok(Self {
            settings,
            steps: 0,
            variables: variables.into_iter().map(with_moments).collect(),
        })
    }

    fn step(&mut self, gradients: &GradStore) -> Result<()> {
        self.steps += 1;
        let corrections = BETAS.map(|beta| (1.0 - beta.powi(self.steps)).recip());
        for (variable, [first, second]) in &mut self.variables {
            let Some(gradient) = gradients.get(variable) else {
                continue;
            };
            let mut values = with_values(variable, <[f32]>::to_vec)?;
            with_values(gradient, |gradient| {
                vectorized(
                    #[inline(always)]
                    || update(&mut values, gradient, first, second, corrections, self.settings),
                );
            })?;
            variable.set(&Tensor::from_vec(values, variable.shape(), variable.device())?)?;
        }
        Ok(())
    }

    fn learning_rate(&self) -> f64 {
        self.settings.rate.into()
    }

    fn set_learning_rate(&mut self, rate: f64) {
        self.settings.rate = rate as f32;
    }
}

#[inline(always)]
fn update(
    values: &mut [f32],
    gradient: &[f32],
    first: &mut [f32],
    second: &mut [f32],
    corrections: [f32; 2],
    AdamSettings { rate, penalty, decay }: AdamSettings,
) {
    let flush = |value: f32, least: f32| if value.abs() < least { 0.0 } else { value };
    for (((value, slope), first), second) in values.iter_mut().zip(gradient).zip(first).zip(second)
    {
        let slope = flush(slope + penalty * *value, LEAST_SLOPE);
        *first = flush(BETAS[0] * *first + (1.0 - BETAS[0]) * slope, LEAST_MOMENTS[0]);
        *second = flush(BETAS[1] * *second + (1.0 - BETAS[1]) * slope * slope, LEAST_MOMENTS[1]);
        let direction = *first * corrections[0] / ((*second * corrections[1]).sqrt() + EPSILON);
        *value = flush(*value * (1.0 - rate * decay) - rate * direction, LEAST_VALUE);
    }
}
