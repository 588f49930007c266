//! How near the dense products come to the processor's peak.

use std::hint::black_box;
use std::time::Instant;

use edgecp_eval::Table;
use edgecp_linalg::{Left, Start, matmul};
use pulp::{Arch, Simd, WithSimd};

use super::rounded;

/// `(use, rows, inner, columns, transposed)`, as the models call them.
const PRODUCTS: [(&str, usize, usize, usize, bool); 6] = [
    ("context layer, forward and backward", 96, 128, 128, false),
    ("context layer, weight gradient", 128, 96, 128, true),
    ("GCN layer and descent, forward and backward", 96, 64, 64, false),
    ("GCN layer, weight gradient", 64, 96, 64, true),
    ("CROWN, back to the inputs", 128, 32, 48, true),
    ("line-graph output layer", 96, 64, 3, false),
];

/// Independent multiply-adds on registers, which nothing can outrun.
struct Peak;

impl WithSimd for Peak {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        const ROUNDS: usize = 10_000;
        let [factor, term] = black_box([simd.splat_f32s(0.5); 2]);
        let mut sums = black_box([term; 12]);
        for _ in 0..ROUNDS {
            for sum in &mut sums {
                *sum = simd.mul_add_e_f32s(*sum, factor, term);
            }
        }
        2 * ROUNDS * black_box(sums).len() * S::F32_LANES
    }
}

/// The best rate in several short bursts of `work`, which returns its operations.
fn gigaflops(mut work: impl FnMut() -> usize) -> f64 {
    let burst = |_| {
        let start = Instant::now();
        (0..200).map(|_| work()).sum::<usize>() as f64 / start.elapsed().as_secs_f64() / 1e9
    };
    (0..30).map(burst).fold(0.0, f64::max)
}

pub fn table() -> Table {
    let peak = gigaflops(|| Arch::new().dispatch(Peak));
    let row = |name: &str, shape: String, rate: f64| {
        vec![
            name.into(),
            shape.into(),
            rounded(rate),
            format!("{:.0}%", 100.0 * rate / peak).into(),
        ]
    };
    let products = PRODUCTS.map(|(name, rows, inner, columns, transposed)| {
        let (left, right) = (vec![0.5; rows * inner], vec![0.25; inner * columns]);
        let mut out = vec![0.0; rows * columns];
        let left = if transposed { Left::Transposed(&left) } else { Left::Plain(&left) };
        let rate = gigaflops(|| {
            matmul(black_box(&mut out), Start::Zero, left, &right, columns);
            2 * rows * inner * columns
        });
        row(name, format!("{rows} × {inner} × {columns}"), rate)
    });
    let rows = [row("measured peak", String::new(), peak)].into_iter().chain(products);
    Table::new(["Kernel", "Shape", "GFLOP/s", "Share of peak"], 2, rows.collect())
}
