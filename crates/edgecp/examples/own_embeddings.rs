//! Applies Edge-CP to embeddings and a ReLU decoder that were trained elsewhere.
//!
//! The guarantee needs held-out weights that the training never saw.

use edgecp_latent::{Design, Examples, Layer, Mlp, PairModel, Scale, Wrapped};
use edgecp_method::Settings;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // In place of your own: 100 embeddings of width 1, and a decoder for |source − target| with its
    // weights laid out as in PyTorch's `Linear`.
    let embeddings: Vec<f32> = (0..100).map(|node| (node as f32).sin()).collect();
    let decoder = Mlp::new(vec![
        Layer::from_rows(&[vec![1.0, -1.0], vec![-1.0, 1.0]], &[0.0, 0.0])?,
        Layer::from_rows(&[vec![1.0, 1.0]], &[0.0])?,
    ])?;
    let [held_out, test] = [0, 1].map(|fold| edges(&embeddings, fold));
    let model = PairModel::new(embeddings, decoder, Scale::IDENTITY)?;

    let settings = Settings::default();
    let wrapped = Wrapped::new(model, Design::default(), &held_out, &settings)?;
    let intervals = wrapped.intervals(&test.pairs, &settings)?;
    let covered =
        intervals.iter().zip(&test.weights).filter(|(interval, y)| interval.contains(**y)).count();
    println!("radius {:.3}, {covered} of {} covered", wrapped.band().radius(), test.pairs.len());
    Ok(())
}

/// One of two folds of pairs, whose true weights are the decoder's plus some noise.
fn edges(embeddings: &[f32], fold: usize) -> Examples {
    let pairs = (0..100u32).flat_map(|u| (0..u).map(move |v| [u, v])).skip(fold).step_by(2);
    let weigh = |[u, v]: [u32; 2]| {
        let distance = f64::from(embeddings[u as usize] - embeddings[v as usize]).abs();
        ([u, v], distance * (1.0 + 0.2 * f64::from(u * u + v).sin()))
    };
    let (pairs, weights) = pairs.map(weigh).unzip();
    Examples { pairs, weights }
}
