//! Networks from candle, with stock candle as the reference.

use candle_core::{DType, Device, Module, Tensor};
use candle_nn::Linear;
use edgecp_latent::{Bounder, candle};
use edgecp_method::Settings;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Fixed values that look random.
fn wave(shape: (usize, usize), pace: f32) -> Result<Tensor> {
    let values = (0..shape.0 * shape.1).map(|at| (pace * (at * at % 1009) as f32).sin());
    Ok(Tensor::from_iter(values, &Device::Cpu)?.reshape(shape)?)
}

fn decoder() -> Result<[Linear; 2]> {
    Ok([
        Linear::new(wave((6, 4), 0.7)?, Some(wave((1, 6), 1.3)?.squeeze(0)?)),
        Linear::new(wave((1, 6), 2.1)?, None),
    ])
}

fn forward([hidden, output]: &[Linear; 2], points: &Tensor) -> Result<Tensor> {
    Ok(output.forward(&hidden.forward(points)?.relu()?)?)
}

fn greatest(tensor: Tensor) -> Result<f64> {
    Ok(tensor.to_dtype(DType::F64)?.max_all()?.to_scalar()?)
}

#[test]
fn a_wrapped_network_predicts_as_candle_does_and_covers() -> Result {
    let (decoder, embeddings) = (decoder()?, wave((50, 2), 0.3)?);
    let pairs = Tensor::from_iter(
        (0..2500i64).flat_map(|at| [at * 7 % 2500 / 50, at * 7 % 50]),
        &Device::Cpu,
    )?;
    let outputs = forward(&decoder, &embeddings.index_select(&pairs, 0)?.reshape(((), 4))?)?;
    let weights = (&outputs + (wave((2500, 1), 1.9)? * 0.2)?)?;
    let pairs = pairs.reshape(((), 2))?;

    let settings = Settings::default();
    let wrapped = candle::wrap(&embeddings, &decoder, &pairs, &weights, &settings)?;
    let [predictions, lower, upper] = candle::intervals(&wrapped, &pairs, &settings)?;
    let [outputs, weights] =
        [outputs.squeeze(1)?.to_dtype(DType::F64)?, weights.squeeze(1)?.to_dtype(DType::F64)?];
    assert!(greatest((predictions - outputs)?.abs()?)? < 1e-5);
    let covered: f64 = (weights.ge(&lower)? * weights.le(&upper)?)?
        .to_dtype(DType::F64)?
        .mean_all()?
        .to_scalar()?;
    assert!((0.87..0.93).contains(&covered), "{covered}");

    let too_wide = candle::wrap(&wave((50, 4), 0.3)?, &decoder, &pairs, &weights, &settings);
    assert!(matches!(too_wide, Err(candle::Error::Width { width: 2, .. })));
    Ok(())
}

#[test]
fn a_saved_decoder_is_bounded() -> Result {
    let (decoder, folder) = (decoder()?, tempfile::tempdir()?);
    let path = folder.path().join("decoder.safetensors");
    let tensors = [
        ("0.weight", decoder[0].weight()),
        ("0.bias", decoder[0].bias().unwrap()),
        ("2.weight", decoder[1].weight()),
    ];
    candle_core::safetensors::save(
        &tensors.map(|(name, tensor)| (name, tensor.clone())).into(),
        &path,
    )?;
    assert!(
        matches!(candle::load_decoder(&path, &["0", "1"]), Err(candle::Error::NoTensor(name)) if name == "1.weight")
    );

    let points = wave((200, 4), 0.9)?;
    let [lower, upper] = candle::bounds(
        Bounder::default(),
        &candle::load_decoder(&path, &["0", "2"])?,
        &points,
        0.1,
    )?;
    let moved = forward(&decoder, &(&points + (wave((200, 4), 1.7)? * 0.1)?)?)?;
    assert!(greatest((&lower - &moved)?)? < 1e-5 && greatest((&moved - &upper)?)? < 1e-5);
    assert!(greatest((upper - lower)?)? < 3.0);
    Ok(())
}
