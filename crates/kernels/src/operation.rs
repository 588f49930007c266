//! Joins work done on slices to candle's autograd graph.

use std::sync::Mutex;

use candle_core::{CpuStorage, CustomOp1, Error, Layout, Result, Shape, Storage, Tensor};

/// Reads a contiguous `f32` tensor in place.
pub(crate) fn with_values<T>(tensor: &Tensor, read: impl FnOnce(&[f32]) -> T) -> Result<T> {
    let (storage, layout) = tensor.storage_and_layout();
    match (&*storage, layout.contiguous_offsets()) {
        (Storage::Cpu(storage), Some((start, end))) => Ok(read(&storage.as_slice()?[start..end])),
        _ => Err(Error::msg("fused operations need a contiguous tensor on the CPU")),
    }
}

/// Makes `values` the result of an operation on `argument`. `backward` turns the result's gradient
/// into the argument's.
pub(crate) fn attach(
    argument: &Tensor,
    values: Vec<f32>,
    shape: Shape,
    backward: impl Fn(&[f32]) -> Vec<f32> + Send + Sync + 'static,
) -> Result<Tensor> {
    argument.apply_op1(Finished { values: Mutex::new(values), shape, backward })
}

struct Finished<F> {
    values: Mutex<Vec<f32>>,
    shape: Shape,
    backward: F,
}

impl<F: Fn(&[f32]) -> Vec<f32>> CustomOp1 for Finished<F> {
    fn name(&self) -> &'static str {
        "edgecp-fused"
    }

    fn cpu_fwd(&self, _: &CpuStorage, _: &Layout) -> Result<(CpuStorage, Shape)> {
        let mut values = self.values.lock().map_err(Error::msg)?;
        Ok((CpuStorage::F32(std::mem::take(&mut values)), self.shape.clone()))
    }

    fn bwd(&self, argument: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let values = with_values(&gradient.contiguous()?, &self.backward)?;
        Tensor::from_vec(values, argument.shape(), argument.device()).map(Some)
    }
}
