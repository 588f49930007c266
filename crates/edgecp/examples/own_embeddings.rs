//! Applies Edge-CP to embeddings and a ReLU decoder that were trained elsewhere.
//!
//! This uses the `edgecp-latent` and `edgecp-conformal` crates. The guarantee needs calibration
//! weights that the training never saw.

use edgecp_conformal::{Alpha, quantile};
use edgecp_latent::{Design, Examples, LatentBand, Layer, Mlp, PairModel, Scale};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // In place of your own: 100 embeddings of width 1, and a decoder for |source − target| with its
    // weights laid out as in PyTorch's `Linear`.
    let embeddings: Vec<f32> = (0..100).map(|node| (node as f32).sin()).collect();
    let decoder = Mlp::new(vec![
        Layer::from_rows(&[vec![1.0, -1.0], vec![-1.0, 1.0]], &[0.0, 0.0])?,
        Layer::from_rows(&[vec![1.0, 1.0]], &[0.0])?,
    ])?;
    let [validation, tuning, calibration, test] =
        [0, 1, 2, 3].map(|fold| held_out(&embeddings, fold));
    let model = PairModel::new(embeddings, decoder, Scale::IDENTITY)?;

    // Algorithms 1 and 2 give a band, and further weights scale it so that coverage is guaranteed.
    let alpha = Alpha::new(0.1)?;
    let band = LatentBand::tuned(model.into(), Design::default(), &validation, &tuning, alpha)?;
    let band = band.with_floor(&validation, alpha)?;
    let ladders = band.ladders(&calibration.pairs)?;
    let scores: Vec<_> =
        ladders.iter().zip(&calibration.weights).map(|(ladder, &y)| ladder.score(y)).collect();
    let threshold = quantile(&scores, alpha);

    let intervals = band.ladders(&test.pairs)?.into_iter().map(|ladder| ladder.interval(threshold));
    let covered =
        intervals.zip(&test.weights).filter(|(interval, y)| interval.contains(**y)).count();
    println!(
        "radius {:.3}, scale {threshold:.2}, {covered} of {} covered",
        band.radius(),
        test.pairs.len()
    );
    Ok(())
}

/// One of four folds of pairs, whose true weights are the decoder's plus some noise.
fn held_out(embeddings: &[f32], fold: usize) -> Examples {
    let pairs = (0..100u32).flat_map(|u| (0..u).map(move |v| [u, v])).skip(fold).step_by(4);
    let weigh = |[u, v]: [u32; 2]| {
        let distance = f64::from(embeddings[u as usize] - embeddings[v as usize]).abs();
        ([u, v], distance * (1.0 + 0.2 * f64::from(u * u + v).sin()))
    };
    let (pairs, weights) = pairs.map(weigh).unzip();
    Examples { pairs, weights }
}
