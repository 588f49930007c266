//! CF-GNN (Huang et al. 2023): a second GNN corrects a frozen one so that CQR's intervals shrink.
//!
//! After a warm-up on the base's loss, the correction adds λ·(mean width + 2·quantile of the CQR
//! score) and the squared distance of its low and high from the base's.

use edgecp_conformal::Alpha;
use edgecp_kernels::Parameters;
use edgecp_method::{Coverage, Error, Fold, Forecaster, Method, Origin, Training, Tuning};
use edgecp_models::{BAND_OUTPUTS, EdgeNetwork, Targets};
use edgecp_train::train_early_stopping;

use crate::band_model::{BandModel, band_objective, schedule};

/// λ, in units of the weights' spread. More would favour narrow bands over staying near the base's.
const SIZE_WEIGHT: f32 = 1.0;

/// CQR on a corrected line-graph GCN. The correction spends half of the calibration fold.
pub const CF_GNN: Method = Method {
    name: "cf-gnn",
    origin: Origin::Paper,
    coverage: Coverage::Guaranteed,
    tuning: Tuning::Half,
    train,
};

fn train(training: &Training, half: &Fold) -> Result<Box<dyn Forecaster>, Error> {
    let base = training.shared(BandModel::train)?;
    let scale = base.scale;
    let frozen = base.outputs(None)?;
    training.settings.progress.check()?;
    let network = EdgeNetwork::on_edge_outputs(&training.graph, &frozen)?;
    let objective = band_objective(training);
    let warm = network.fit(training, scale, objective, schedule("warming up CF-GNN", training))?;

    let [half, validation] =
        [half, &training.validation].map(|fold| Targets::of(fold, scale).tamed(training));
    let settings = &training.settings;
    // The base's loss is taken on the edges of `fit`, and the correction's on those of `sized`.
    let loss = |parameters: &Parameters, fit: &Targets, sized: &Targets, noise| {
        let edges = [&fit.edges[..], &sized.edges].concat();
        network.loss(parameters, &edges, noise, |outputs, gradient| {
            let (for_fit, for_size) = outputs.split_at(BAND_OUTPUTS * fit.edges.len());
            let (fit_gradient, size_gradient) = gradient.split_at_mut(for_fit.len());
            objective.accumulate(for_fit, &fit.values, fit_gradient)
                + correction_loss(for_size, sized, &frozen, settings.alpha, size_gradient)
        })
    };
    let parameters = train_early_stopping(
        &warm,
        schedule("training CF-GNN", training),
        settings,
        |parameters, batch| {
            let fit = Targets::of_batch(&training.fit, batch, scale).tamed(training);
            loss(parameters, &fit, &half, Some(batch.noise))
        },
        |parameters| loss(parameters, &validation, &validation, None),
    )?;
    crate::cqr::forecaster(&BandModel { network, parameters, scale })
}

/// The size loss and the distance from the base. The derivative is added to `gradient`.
fn correction_loss(
    outputs: &[f32],
    targets: &Targets,
    base: &[f32],
    alpha: Alpha,
    gradient: &mut [f32],
) -> f32 {
    let rows = outputs.as_chunks::<BAND_OUTPUTS>().0;
    let slopes = gradient.as_chunks_mut::<BAND_OUTPUTS>().0;
    let per_row = (rows.len() as f32).recip();
    let mut total = 0.0;
    for ((row, slopes), &edge) in rows.iter().zip(slopes.iter_mut()).zip(&targets.edges) {
        for (output, sign) in [(1, -1.0), (2, 1.0)] {
            let drift = row[output] - base[BAND_OUTPUTS * edge as usize + output];
            total += f64::from(SIZE_WEIGHT * sign * row[output] + drift * drift);
            slopes[output] += (SIZE_WEIGHT * sign + 2.0 * drift) * per_row;
        }
    }
    // The quantile is one edge's score, so its gradient flows to one end of that edge.
    let misses =
        |row: usize| [rows[row][1] - targets.values[row], targets.values[row] - rows[row][2]];
    let score = |row| f32::max(misses(row)[0], misses(row)[1]);
    let mut scores: Vec<_> = (0..rows.len()).map(|row| (score(row), row)).collect();
    let rank = alpha.rank(rows.len()).min(rows.len());
    let &mut (quantile, row) =
        scores.select_nth_unstable_by(rank - 1, |a, b| a.0.total_cmp(&b.0)).1;
    let (output, sign) = if quantile == misses(row)[0] { (1, 1.0) } else { (2, -1.0) };
    slopes[row][output] += 2.0 * SIZE_WEIGHT * sign;
    total as f32 * per_row + 2.0 * SIZE_WEIGHT * quantile
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, IndexOp, Result, Tensor, Var};

    use super::*;

    #[test]
    fn correction_loss_matches_stock_candle() -> Result<()> {
        let wave =
            |len: usize, pace: f32| (0..len).map(|i| (i as f32 * pace).sin()).collect::<Vec<_>>();
        for pace in [0.3, 0.7, 1.9, 2.3] {
            let values = wave(90, 1.3);
            let base = wave(90, 0.4);
            let targets = Targets { edges: (0..30).collect(), values: wave(30, pace) };
            let mut gradient = vec![0.0; 90];
            let loss = correction_loss(&values, &targets, &base, Alpha::default(), &mut gradient);

            let outputs = Var::from_vec(values, (30, 3), &Device::Cpu)?;
            let base = Tensor::from_vec(base, (30, 3), &Device::Cpu)?;
            let truth = Tensor::new(targets.values, &Device::Cpu)?;
            let (low, high) = (outputs.i((.., 1))?, outputs.i((.., 2))?);
            let scores = (&low - &truth)?.maximum(&(&truth - &high)?)?;
            let quantile = scores.sort_last_dim(true)?.0.i(27)?;
            let size = ((high - low)?.mean_all()? + (quantile * 2.0)?)?;
            let drift = (outputs.as_tensor() - base)?.i((.., 1..))?.sqr()?.sum(1)?.mean_all()?;
            let stock = ((size * f64::from(SIZE_WEIGHT))? + drift)?;
            assert!((loss - stock.to_scalar::<f32>()?).abs() < 1e-5);
            let expected =
                stock.backward()?.get(&outputs).unwrap().flatten_all()?.to_vec1::<f32>()?;
            assert!(gradient.iter().zip(expected).all(|(ours, stock)| (ours - stock).abs() < 1e-5));
        }
        Ok(())
    }
}
