//! Edge-CP and the bounds, for a network that was trained in Python.

use std::sync::Arc;

use edgecp::method::{Alpha, Settings};
use edgecp::names::Names;
use edgecp_latent::{
    Bounder, Design, Examples, Layer, Mlp, Norm, PairModel, Propagation, Scale, Score,
};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};

use crate::errors::exception;
use crate::keywords::Keywords;
use crate::tables::{Packed, pack};
use crate::work::Runner;

const PROPAGATIONS: Names<Propagation> = &[
    ("ibp", Propagation::Ibp),
    ("crown-ibp", Propagation::CrownIbp),
    ("crown", Propagation::Crown),
];
const NORMS: Names<Norm> = &[("max", Norm::Max), ("l2", Norm::L2)];
const SCORES: Names<Score> =
    &[("cat", Score::Cat), ("max", Score::Max), ("sum", Score::Sum), ("min", Score::Min)];

/// Each layer's weights, with a row for each input, and its biases.
type Layers = Vec<(Packed, Packed)>;

fn network(layers: &Layers) -> PyResult<Mlp> {
    let layers = layers.iter().map(|(weights, biases)| Layer::new(weights.f32s(), biases.f32s()));
    layers.collect::<Result<_, _>>().and_then(Mlp::new).map_err(exception)
}

fn bounder(keywords: &Keywords) -> PyResult<Bounder> {
    Ok(Bounder {
        propagation: keywords.choice("propagation", PROPAGATIONS)?.unwrap_or_default(),
        norm: keywords.choice("norm", NORMS)?.unwrap_or_default(),
        one_ball: false,
    })
}

/// The two ends of each pair in turn. A number that no node can have stands for the last that it can.
fn pairs(ends: &Packed) -> Vec<[u32; 2]> {
    ends.i64s()
        .map(|node| node.try_into().unwrap_or(u32::MAX))
        .collect::<Vec<_>>()
        .as_chunks()
        .0
        .to_vec()
}

/// The lower and the upper bound of each output at each point, in turn.
#[pyfunction]
pub fn bounds<'py>(
    py: Python<'py>,
    layers: Layers,
    points: Packed,
    radius: f32,
    keywords: &Bound<'_, PyDict>,
    runner: Runner,
) -> PyResult<Bound<'py, PyByteArray>> {
    let keywords = Keywords::new(keywords)?;
    let (decoder, bounder) = (network(&layers)?, bounder(&keywords)?);
    keywords.finish()?;
    let found = runner.run(py, move |_| Ok(bounder.bounds(&decoder, &points.f32s(), radius)?))?;
    Ok(pack(py, found.as_flattened().iter().map(|&bound| f64::from(bound).to_ne_bytes())))
}

/// A user's embeddings and decoder, calibrated by Edge-CP.
#[pyclass(frozen, module = "edgecp._native")]
pub struct Wrapped(Arc<edgecp_latent::Wrapped>);

#[pymethods]
impl Wrapped {
    /// `held_out` has the pairs and their weights.
    #[new]
    fn new(
        py: Python<'_>,
        embeddings: Packed,
        layers: Layers,
        held_out: (Packed, Packed),
        keywords: &Bound<'_, PyDict>,
        runner: Runner,
    ) -> PyResult<Self> {
        let keywords = Keywords::new(keywords)?;
        let model = PairModel::new(embeddings.f32s(), network(&layers)?, Scale::IDENTITY)
            .map_err(exception)?;
        let design = Design {
            score: keywords.choice("score", SCORES)?.unwrap_or_default(),
            bounder: bounder(&keywords)?,
        };
        let alpha = keywords
            .take("alpha")?
            .map(Alpha::new)
            .transpose()
            .map_err(exception)?
            .unwrap_or_default();
        let seed = keywords.take("seed")?.unwrap_or(0);
        keywords.finish()?;
        let held_out = Examples { pairs: pairs(&held_out.0), weights: held_out.1.f64s() };
        runner.run(py, move |progress| {
            let settings = Settings { alpha, seed, progress };
            Ok(Self(edgecp_latent::Wrapped::new(model, design, &held_out, &settings)?.into()))
        })
    }

    #[getter]
    fn radius(&self) -> f32 {
        self.0.band().radius()
    }

    #[getter]
    fn calibration_size(&self) -> usize {
        self.0.calibration_size()
    }

    /// Each pair's prediction, lower bound and upper bound, in turn.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        ends: Packed,
        alpha: f64,
        runner: Runner,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let (wrapped, alpha) = (self.0.clone(), Alpha::new(alpha).map_err(exception)?);
        let intervals = runner.run(py, move |progress| {
            Ok(wrapped
                .intervals(&pairs(&ends), &Settings { alpha, progress, ..Settings::default() })?)
        })?;
        Ok(pack(
            py,
            intervals
                .iter()
                .flat_map(|own| [own.prediction, own.lower, own.upper])
                .map(f64::to_ne_bytes),
        ))
    }
}
