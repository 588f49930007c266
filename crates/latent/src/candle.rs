//! Edge-CP and the bounds for a network that was built in candle.
//!
//! A decoder is its [`Linear`] layers in order, with a ReLU between each two. It takes two embeddings joined.
//! Pairs are integers. Other tensors may have any number type, and all may lie on any device.
//!
//! ```
//! use candle_core::{Device, Tensor};
//! use candle_nn::Linear;
//! use edgecp_latent::{Bounder, candle};
//!
//! // 2·source − target around (1, 1): each may move by 0.5, so the output by 1.5.
//! let decoder = [Linear::new(Tensor::new(&[[2f32, -1.0]], &Device::Cpu)?, None)];
//! let points = Tensor::new(&[[1f32, 1.0]], &Device::Cpu)?;
//! let [lower, upper] = candle::bounds(Bounder::default(), &decoder, &points, 0.5)?;
//! assert_eq!([lower.to_vec2::<f32>()?, upper.to_vec2()?], [[[-0.5]], [[2.5]]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::Path;

use candle_core::{DType, Device, Tensor, WithDType};
use candle_nn::Linear;
use edgecp_bounds::{Bounder, Layer, Mlp, ShapeError};
use edgecp_method::Settings;
use edgecp_models::{PairModel, Scale};

use crate::{Design, Examples, Wrapped};

/// Why a network or its tensors cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A tensor or a file cannot be read.
    #[error(transparent)]
    Candle(#[from] candle_core::Error),
    /// A tensor is not a matrix of the width that the decoder needs.
    #[error("{what} must have a row of {width} values each, but their shape is {shape:?}")]
    Width {
        /// What the tensor holds.
        what: &'static str,
        /// The width that it needs.
        width: usize,
        /// Its shape.
        shape: Vec<usize>,
    },
    /// The pairs are not of a type for whole numbers.
    #[error("the pairs must hold nodes' numbers as integers, not as floats")]
    FloatPairs,
    /// The layers do not fit together.
    #[error(transparent)]
    Layers(#[from] ShapeError),
    /// A file lacks a layer.
    #[error("the file has no tensor {0:?}")]
    NoTensor(String),
    /// There are no bounds.
    #[error(transparent)]
    Bounds(#[from] edgecp_bounds::Error),
    /// Calibration failed.
    #[error(transparent)]
    Method(#[from] edgecp_method::Error),
}

/// Calibrates Edge-CP around `embeddings`, which has a row for each node, and a decoder with one output.
///
/// `pairs` has a row of two nodes for each of the held-out `weights`, which training must never have seen.
pub fn wrap(
    embeddings: &Tensor,
    decoder: &[Linear],
    pairs: &Tensor,
    weights: &Tensor,
    settings: &Settings,
) -> Result<Wrapped, Error> {
    let decoder = to_mlp(decoder)?;
    let embeddings = rows("the embeddings", embeddings, decoder.inputs() / 2)?;
    let model = PairModel::new(embeddings, decoder, Scale::IDENTITY)?;
    let held_out = Examples { pairs: to_pairs(pairs)?, weights: values(weights)? };
    Ok(Wrapped::new(model, Design::default(), &held_out, settings)?)
}

/// The predictions, lower bounds and upper bounds of the rows of `pairs`, as `f64` on their device.
pub fn intervals(
    wrapped: &Wrapped,
    pairs: &Tensor,
    settings: &Settings,
) -> Result<[Tensor; 3], Error> {
    let intervals = wrapped.intervals(&to_pairs(pairs)?, settings)?;
    let all = intervals.iter().flat_map(|own| [own.prediction, own.lower, own.upper]).collect();
    let all = Tensor::from_vec(all, (intervals.len(), 3), pairs.device())?;
    Ok([all.get_on_dim(1, 0)?, all.get_on_dim(1, 1)?, all.get_on_dim(1, 2)?])
}

/// The least and the greatest that each output can be, while each half of a row of `points` moves by `radius`.
/// Both have a row for each point, and a column for each output.
pub fn bounds(
    bounder: Bounder,
    decoder: &[Linear],
    points: &Tensor,
    radius: f32,
) -> Result<[Tensor; 2], Error> {
    let decoder = to_mlp(decoder)?;
    let found = bounder.bounds(&decoder, &rows("the points", points, decoder.inputs())?, radius)?;
    let both = Tensor::from_vec(
        found.into_flattened(),
        (points.dim(0)?, decoder.outputs(), 2),
        points.device(),
    )?;
    Ok([both.get_on_dim(2, 0)?, both.get_on_dim(2, 1)?])
}

/// The layers of these `names` in a safetensors file, each from `NAME.weight` and any `NAME.bias`. Both candle and
/// PyTorch save them so. The file does not say what lies between them, which must be ReLUs.
pub fn load_decoder(path: impl AsRef<Path>, names: &[&str]) -> Result<Vec<Linear>, Error> {
    let tensors = candle_core::safetensors::load(path, &Device::Cpu)?;
    let layer = |name: &&str| {
        let key = format!("{name}.weight");
        let weight = tensors.get(&key).ok_or(Error::NoTensor(key))?;
        Ok(Linear::new(weight.clone(), tensors.get(&format!("{name}.bias")).cloned()))
    };
    names.iter().map(layer).collect()
}

/// The decoder in the form that the rest of this crate takes.
pub fn to_mlp(decoder: &[Linear]) -> Result<Mlp, Error> {
    let layer = |linear: &Linear| {
        let rows: Vec<Vec<f32>> = linear.weight().to_dtype(DType::F32)?.to_vec2()?;
        let bias = linear.bias().map_or_else(|| Ok(vec![0.0; rows.len()]), values)?;
        Ok(Layer::from_rows(&rows, &bias)?)
    };
    Ok(Mlp::new(decoder.iter().map(layer).collect::<Result<_, Error>>()?)?)
}

/// A number that no node can have stands for the last that it can, which is then refused.
fn to_pairs(pairs: &Tensor) -> Result<Vec<[u32; 2]>, Error> {
    if !pairs.dtype().is_int() {
        return Err(Error::FloatPairs);
    }
    let ends: Vec<i64> = rows("the pairs", pairs, 2)?;
    Ok(ends
        .as_chunks()
        .0
        .iter()
        .map(|pair| pair.map(|node| node.try_into().unwrap_or(u32::MAX)))
        .collect())
}

fn rows<T: WithDType>(what: &'static str, tensor: &Tensor, width: usize) -> Result<Vec<T>, Error> {
    match *tensor.dims() {
        [_, columns] if columns == width => values(tensor),
        _ => Err(Error::Width { what, width, shape: tensor.dims().to_vec() }),
    }
}

fn values<T: WithDType>(tensor: &Tensor) -> Result<Vec<T>, Error> {
    Ok(tensor.to_dtype(T::DTYPE)?.flatten_all()?.to_vec1()?)
}
