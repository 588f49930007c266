//! The products against plain loops.

use edgecp_linalg::{Layer, Left, Mlp, Start, exp, matmul, transpose};
use proptest::prelude::*;

/// Small whole numbers, whose sums are exact in any order.
fn values(len: usize, salt: usize) -> Vec<f32> {
    (0..len).map(|i| ((i * i + salt * i + salt) % 11) as f32 - 5.0).collect()
}

proptest! {
    #[test]
    fn every_shape_matches_the_plain_loop(rows in 1..20usize, inner in 1..9usize, columns in 1..150usize, start in 0..3usize) {
        let left = values(rows * inner, 1);
let right = values(inner * columns, 2);
let bias = values(columns, 3);
        let mut flipped = left.clone();
        transpose(&mut flipped, &left, inner);
        let old = values(rows * columns, 4);
        let element = |at: usize| {
            let terms = (0..inner).map(|k| left[at / columns * inner + k] * right[k * columns + at % columns]);
            [0.0, bias[at % columns], old[at]][start] + terms.sum::<f32>()
        };
        for left in [Left::Plain(&left), Left::Transposed(&flipped)] {
            let mut out = old.clone();
            matmul(&mut out, [Start::Zero, Start::Bias(&bias), Start::Output][start], left, &right, columns);
            prop_assert_eq!(out, (0..rows * columns).map(element).collect::<Vec<_>>());
        }
    }

    #[test]
    fn exp_is_as_close_as_it_says(x in -80.0..80.0f32) {
        prop_assert!((exp(x) / x.exp() - 1.0).abs() < 2e-5);
    }

    #[test]
    fn a_rows_result_does_not_depend_on_its_batch(points in prop::collection::vec(-1.0..1.0f32, 7 * 23)) {
        let mlp = Mlp::new(vec![Layer::new(points[..7 * 20].to_vec(), vec![0.1; 20]).unwrap()]).unwrap();
        let singly: Vec<_> = points.chunks(7).flat_map(|point| mlp.forward(point)).collect();
        prop_assert_eq!(mlp.forward(&points), singly);
    }
}

#[test]
fn shapes_that_do_not_fit_are_errors() {
    let layer =
        |inputs: usize, outputs| Layer::new(vec![0.0; inputs * outputs], vec![0.0; outputs]);
    assert!(layer(0, 2).is_err() && layer(2, 0).is_err());
    assert!(Layer::from_rows(&[vec![1.0], vec![]], &[0.0; 2]).is_err());
    assert!(Mlp::new(Vec::new()).is_err());
    assert!(Mlp::new(vec![layer(2, 3).unwrap(), layer(4, 1).unwrap()]).is_err());
}

#[test]
fn an_inverse_of_several_blocks_agrees_with_the_cholesky_solution() {
    const SIZE: usize = 70;
    let entry = |at: usize| (-((at / SIZE).abs_diff(at % SIZE) as f64) / 3.0).exp();
    let matrix: Vec<f64> = (0..SIZE * SIZE).map(entry).collect();
    let mut inverse: Vec<f32> = matrix.iter().map(|&entry| entry as f32).collect();
    edgecp_linalg::invert(&mut inverse);
    let factor = edgecp_linalg::Cholesky::new(matrix).unwrap();
    for (row, found) in inverse.chunks(SIZE).enumerate() {
        let expected = factor.solve((0..SIZE).map(|at| f64::from(at == row)).collect());
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(&found, expected)| (f64::from(found) - expected).abs() < 1e-4)
        );
    }
    // This matrix's inverse is known: next to its diagonal it has −ρ / (1 − ρ²).
    let rho = (-1.0f32 / 3.0).exp();
    assert!((inverse[1] + rho / (1.0 - rho * rho)).abs() < 1e-4);
}
