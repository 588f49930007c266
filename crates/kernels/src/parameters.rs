//! A network's parameters, in tensors that are too small for candle's own thread pool.
//!
//! candle adds each gradient to a tensor of zeros, and hands a sum of 65,536 values or more to a
//! pool whose threads spin while they wait. That takes cores from rayon's, and only an environment
//! variable limits it. So no tensor that has a gradient may be so large.

use std::sync::{Arc, LazyLock};

use candle_core::{DType, Device, Result, Tensor, Var};

use crate::operation::{attach, with_values};

/// The most values in one variable: half of the size from which candle uses its pool.
const PIECE: usize = 32 * 1024;

/// One flat vector of trainable parameters, held as consecutive candle variables.
#[derive(Debug)]
pub struct Parameters(Vec<Var>);

impl Parameters {
    /// Parameters with these values.
    pub fn new(values: &[f32]) -> Result<Self> {
        let pieces = values.chunks(PIECE).map(|piece| Var::new(piece, &Device::Cpu));
        pieces.collect::<Result<_>>().map(Self)
    }

    /// The variables, in order, for an optimiser to update.
    pub fn variables(&self) -> &[Var] {
        &self.0
    }

    /// The present values.
    pub fn to_vec(&self) -> Result<Vec<f32>> {
        let mut values = vec![0.0; self.count()];
        self.copy_to(&mut values)?;
        Ok(values)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.iter().map(|piece| piece.elem_count()).sum()
    }

    pub(crate) fn copy_to(&self, values: &mut [f32]) -> Result<()> {
        for (piece, part) in self.0.iter().zip(values.chunks_mut(PIECE)) {
            with_values(piece, |piece| part.copy_from_slice(piece))?;
        }
        Ok(())
    }

    /// Makes `value` a scalar function of the parameters. `gradient` runs on the first backward
    /// pass, if there is one.
    pub(crate) fn attach_scalar(
        &self,
        value: f32,
        gradient: impl FnOnce() -> Vec<f32> + Send + 'static,
    ) -> Result<Tensor> {
        let gradient = Arc::new(LazyLock::new(gradient));
        let mut total = Tensor::zeros((), DType::F32, &Device::Cpu)?;
        // Each piece adds a term that carries its part of the gradient. The first has the value.
        for (index, piece) in self.0.iter().enumerate() {
            let gradient = gradient.clone();
            let span = index * PIECE..index * PIECE + piece.elem_count();
            let term = if index == 0 { value } else { 0.0 };
            let backward = move |outer: &[f32]| {
                gradient[span.clone()].iter().map(|slope| slope * outer[0]).collect()
            };
            total = (total + attach(piece, vec![term], ().into(), backward)?)?;
        }
        Ok(total)
    }
}
