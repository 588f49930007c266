//! The descent against Algorithm 1 as it is written, and the tuning built on it.

use std::sync::Arc;

use edgecp_latent::{
    Bounder, Descent, Design, Examples, LatentBand, Layer, Mlp, Norm, PairModel, Scale, Score,
};
use edgecp_method::Alpha;
use rand::RngExt;

/// A random decoder, and examples whose weights are its predictions plus noise.
fn problem(count: u32) -> (Arc<PairModel>, Examples) {
    let mut random = edgecp_graph::generator(5, "test");
    let mut uniform = |len| (0..len).map(|_| random.random_range(-0.6..0.6)).collect::<Vec<f32>>();
    let layers = [12, 20, 17, 1]
        .windows(2)
        .map(|pair| Layer::new(uniform(pair[0] * pair[1]), uniform(pair[1])).unwrap());
    let decoder = Mlp::new(layers.collect()).unwrap();
    let model =
        PairModel::new(uniform(6 * (count as usize + 1)), decoder, Scale::IDENTITY).unwrap();
    let pairs: Vec<_> = (0..count).map(|node| [node, node + 1]).collect();
    let noisy = |(prediction, noise): (f64, f32)| prediction + f64::from(noise);
    let weights =
        model.predict(&pairs).unwrap().into_iter().zip(uniform(pairs.len())).map(noisy).collect();
    (model.into(), Examples { pairs, weights })
}

/// The score after each plain step.
fn plain_path(
    decoder: &Mlp,
    start: &[f32],
    weight: f32,
    descent: Descent,
    design: Design,
) -> Vec<f32> {
    let length = |moved: &[f32]| match design.bounder.norm {
        Norm::Max => moved.iter().fold(0.0, |most, value| value.abs().max(most)),
        Norm::L2 => moved.iter().map(|value| value * value).sum::<f32>().sqrt(),
    };
    let mut point = start.to_vec();
    let step = |_| {
        let trace = decoder.trace(&point);
        for (value, slope) in point.iter_mut().zip(decoder.gradients(&trace)) {
            *value -= descent.rate * 2.0 * (trace.output[0] - weight) * slope;
        }
        let moved: Vec<_> = point.iter().zip(start).map(|(now, before)| now - before).collect();
        let (source, target) = (length(&moved[..6]), length(&moved[6..]));
        match design.score {
            Score::Cat => length(&moved),
            Score::Max => source.max(target),
            Score::Sum => source + target,
            Score::Min => source.min(target),
        }
    };
    (0..descent.steps).map(step).collect()
}

#[test]
fn jumping_between_kinks_takes_the_plain_steps() {
    let (model, examples) = problem(110);
    let descent = Descent { rate: 0.01, steps: 60 };
    for (norm, score) in
        [Norm::Max, Norm::L2].into_iter().flat_map(|norm| Score::ALL.map(|score| (norm, score)))
    {
        let design = Design { score, bounder: Bounder { norm, ..Bounder::default() } };
        let paths = descent.paths(&model, design, &examples).unwrap();
        let last = descent.scores(&model, design, &examples).unwrap();
        for (row, path) in paths.chunks(descent.steps).enumerate() {
            let start = model.points(&examples.pairs[row..=row]).unwrap();
            let expected =
                plain_path(model.decoder(), &start, examples.weights[row] as f32, descent, design);
            assert!(
                path.iter()
                    .zip(expected)
                    .all(|(ours, plain)| (ours - plain).abs() < 1e-3 * (1.0 + plain)),
                "{design:?}, {row}"
            );
            assert_eq!(last[row], path[descent.steps - 1]);
        }
    }
}

#[test]
fn the_gradient_is_the_decoders_slope() {
    let (model, _) = problem(1);
    let decoder = model.decoder();
    let point = model.points(&[[0, 1]]).unwrap();
    for (input, slope) in decoder.gradients(&decoder.trace(&point)).into_iter().enumerate() {
        let mut moved = point.clone();
        moved[input] += 1e-3;
        assert!(
            ((decoder.forward(&moved)[0] - decoder.forward(&point)[0]) / 1e-3 - slope).abs() < 2e-3
        );
    }
}

#[test]
fn the_tuned_band_just_covers_and_the_converged_one_covers_more() {
    let (model, examples) = problem(1000);
    let design = Design::default();
    let alpha = Alpha::default();
    let coverage = |band: &LatentBand| {
        let ladders = band.ladders(&examples.pairs).unwrap();
        ladders
            .iter()
            .zip(&examples.weights)
            .filter(|&(ladder, &weight)| ladder.interval(1.0).contains(weight))
            .count()
    };
    let tuned = LatentBand::tuned(model.clone(), design, &examples, &examples, alpha).unwrap();
    let shorter = Descent { steps: tuned.descent().steps - 1, ..tuned.descent() };
    assert!(coverage(&tuned) >= 900);
    assert!(
        coverage(&LatentBand::after(shorter, model.clone(), design, &examples, alpha).unwrap())
            < 900
    );
    assert!(coverage(&LatentBand::converged(model, design, &examples, alpha).unwrap()) > 950);
}
