//! Bounds against auto_LiRPA's, and against the network itself.

use edgecp_bounds::{Bounder, Layer, Mlp, Norm, Propagation};
use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, from_value};

#[test]
fn bounds_match_auto_lirpa() {
    let reference: Value = serde_json::from_str(include_str!("reference.json")).unwrap();
    let rows = |value: &Value| from_value::<Vec<Vec<f32>>>(value.clone()).unwrap();
    let row = |value: &Value| from_value::<Vec<f32>>(value.clone()).unwrap();
    let mut checked = 0;
    for network in reference["networks"].as_array().unwrap() {
        let layer = |layer: &Value| {
            Layer::from_rows(&rows(&layer["weight"]), &row(&layer["bias"])).unwrap()
        };
        let mlp =
            Mlp::new(network["layers"].as_array().unwrap().iter().map(layer).collect()).unwrap();
        let ends = rows(&network["source"]).into_iter().zip(rows(&network["target"]));
        let points: Vec<_> = ends.flat_map(|(source, target)| [source, target].concat()).collect();
        for case in network["cases"].as_array().unwrap() {
            let propagation = match case["method"].as_str() {
                Some("ibp") => Propagation::Ibp,
                Some("crown-ibp") => Propagation::CrownIbp,
                _ => Propagation::Crown,
            };
            let norm = if case["norm"] == "inf" { Norm::Max } else { Norm::L2 };
            let radius = case["radius"].as_f64().unwrap() as f32;
            let [bounds, exact] = [true, false].map(|one_ball| {
                Bounder { propagation, norm, one_ball }.bounds(&mlp, &points, radius).unwrap()
            });
            match (propagation, norm) {
                (Propagation::Ibp, Norm::L2) => {
                    assert!(exact.iter().zip(&bounds).all(|(a, b)| a[0] >= b[0] && a[1] <= b[1]))
                }
                (Propagation::CrownIbp, Norm::L2) => {}
                _ => assert_eq!(exact, bounds),
            }
            for ([lower, upper], expected) in
                bounds.into_iter().zip(row(&case["lower"]).into_iter().zip(row(&case["upper"])))
            {
                assert!(
                    (lower - expected.0).abs() < 1e-4 && (upper - expected.1).abs() < 1e-4,
                    "{case}"
                );
                checked += 1;
            }
        }
    }
    assert_eq!(checked, 3 * 18 * 4);
}

fn bounders() -> impl Strategy<Value = Bounder> {
    let propagations =
        prop::sample::select(vec![Propagation::Ibp, Propagation::CrownIbp, Propagation::Crown]);
    (propagations, prop::sample::select(vec![Norm::Max, Norm::L2]))
        .prop_map(|(propagation, norm)| Bounder { propagation, norm, one_ball: false })
}

fn uniform(random: &mut Xoshiro256PlusPlus, len: usize) -> Vec<f32> {
    (0..len).map(|_| random.random_range(-1.0..1.0)).collect()
}

fn network(random: &mut Xoshiro256PlusPlus, widths: &[usize]) -> Mlp {
    let layer = |pair: &[usize]| {
        Layer::new(uniform(random, pair[0] * pair[1]), uniform(random, pair[1])).unwrap()
    };
    Mlp::new(widths.windows(2).map(layer).collect()).unwrap()
}

/// The point of both balls that lies furthest along `direction`.
fn furthest(centre: &[f32], direction: &[f32], norm: Norm, radius: f32) -> Vec<f32> {
    let unit = |half: &[f32]| -> Vec<f32> {
        let length = half.iter().map(|value| value * value).sum::<f32>().sqrt();
        half.iter()
            .map(|value| if norm == Norm::Max { value.signum() } else { value / length })
            .collect()
    };
    let offsets = direction.chunks(direction.len() / 2).flat_map(unit);
    centre.iter().zip(offsets).map(|(centre, offset)| centre + radius * offset).collect()
}

proptest! {
    #[test]
    fn no_point_of_the_balls_leaves_the_bounds(
        bounder in bounders(),
        half in 1..6usize,
        widths in prop::collection::vec(1..24usize, 1..6),
        radius in 0.0..0.6f32,
        seed: u64,
    ) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mlp = network(&mut random, &[&[2 * half], &widths[..]].concat());
        let centre = uniform(&mut random, 2 * half);
        let bounds = bounder.bounds(&mlp, &centre, radius).unwrap();
        for sample in 0..60 {
            let reach = if sample % 2 == 0 { radius } else { radius * random.random::<f32>() };
            let point = furthest(&centre, &uniform(&mut random, 2 * half), bounder.norm, reach);
            for (value, [lower, upper]) in mlp.forward(&point).into_iter().zip(&bounds) {
                let slack = 1e-4 * (1.0 + value.abs());
                prop_assert!(lower - slack <= value && value <= upper + slack);
            }
        }
    }

    #[test]
    fn one_layers_bounds_are_reached(bounder in bounders(), half in 1..20usize, radius in 0.0..2.0f32, seed: u64) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mlp = network(&mut random, &[2 * half, 1]);
let centre = uniform(&mut random, 2 * half);
        let bounds = bounder.bounds(&mlp, &centre, radius).unwrap()[0];
        for (bound, reach) in bounds.into_iter().zip([-radius, radius]) {
            let point = furthest(&centre, mlp.layers()[0].weights_into(0), bounder.norm, reach);
            prop_assert!((mlp.forward(&point)[0] - bound).abs() < 1e-4);
        }
    }
}

#[test]
fn bad_input_is_an_error() {
    let mlp = network(&mut Xoshiro256PlusPlus::seed_from_u64(0), &[4, 1]);
    for (points, radius) in [(3, 0.1), (4, -0.1), (4, f32::NAN), (4, f32::INFINITY)] {
        assert!(Bounder::default().bounds(&mlp, &vec![0.0; points], radius).is_err());
    }
}
