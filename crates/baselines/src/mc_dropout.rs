//! MC dropout (Gal and Ghahramani 2016): the spread of predictions with dropout left on.

use edgecp_conformal::Ladder;
use edgecp_graph::generator;
use edgecp_method::{Coverage, Error, Fold, Forecaster, Method, Origin, Training, Tuning};
use edgecp_models::BAND_OUTPUTS;
use rand::RngExt;
use rayon::prelude::*;

use crate::band_model::{BandModel, EdgeBands};

/// Edges for one task of the thread pool, and between two checks for cancellation.
const BLOCK: usize = 1024;
/// Each pass runs over the whole graph. A hundred leave five draws in each tail at α = 0.1.
const PASSES: usize = 100;

/// The α/2 and 1 − α/2 quantiles of 100 noisy predictions. Nothing calibrates them.
pub const MC_DROPOUT: Method = Method {
    name: "mc-dropout",
    origin: Origin::Paper,
    coverage: Coverage::Uncalibrated,
    tuning: Tuning::None,
    train,
};

fn train(training: &Training, _: &Fold) -> Result<Box<dyn Forecaster>, Error> {
    let model = training.shared(BandModel::train)?;
    let settings = &training.settings;
    let mut random = generator(settings.seed, "dropout passes");
    let mut passes: Vec<Vec<f32>> = Vec::new();
    for pass in 0..PASSES {
        settings.progress.report("sampling dropout", pass, PASSES);
        settings.progress.check()?;
        passes.push(
            model.outputs(Some(random.random()))?.into_iter().step_by(BAND_OUTPUTS).collect(),
        );
    }
    let tail = settings.alpha.get() as f32 / 2.0;
    let summary = |edge: usize| {
        let mut draws: [f32; PASSES] = std::array::from_fn(|pass| passes[pass][edge]);
        draws.sort_unstable_by(f32::total_cmp);
        let quantile = |share: f32| {
            let position = share * (PASSES - 1) as f32;
            let [below, above] =
                [position.floor(), position.ceil()].map(|rank| draws[rank as usize]);
            below + position.fract() * (above - below)
        };
        [draws.iter().sum::<f32>() / PASSES as f32, quantile(tail), quantile(1.0 - tail)]
    };
    let mut rows = vec![[0.0; BAND_OUTPUTS]; training.graph.edge_count()];
    rows.par_chunks_mut(BLOCK).enumerate().try_for_each(|(block, rows)| {
        (block * BLOCK..).zip(rows).for_each(|(edge, row)| *row = summary(edge));
        settings.progress.check()
    })?;
    let ladder = |[mean, low, high]: [f64; 3], _| Ladder::new(mean, [low, high], []);
    Ok(Box::new(EdgeBands { outputs: rows.into_flattened(), scale: model.scale, ladder }))
}
