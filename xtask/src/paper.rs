//! The figures that the paper reports (Choudhuri et al., SDM 2025), all at α = 0.1.

use crate::results::Figure;

/// The alpha of all the paper's tables.
pub const ALPHA: f64 = 0.1;

/// The order of the columns below.
const DATASETS: [&str; 4] = ["hs-pi", "cond-mat", "astro-ph", "bzr-md"];
const NONE: f64 = f64::NAN;

/// Table 1: nodes, edges and the range of the weights.
const SIZES: [[&str; 3]; 4] = [
    ["17849", "633460", "1.77 to 4.90"],
    ["16264", "47594", "0.05 to 22.33"],
    ["16046", "121251", "0.01 to 16.50"],
    ["6520", "137734", "1.14 to 16.64"],
];

/// Coverage and width (Table 2) and SSC (Table 3), and the same for each score (Table 4).
#[rustfmt::skip]
const RESULTS: [(&str, [[f64; 4]; 3]); 10] = [
    ("vanilla",    [[89.96, 90.13, 90.27, 89.93], [1.31, 1.51, 1.93, 7.86],  [NONE; 4]]),
    ("mc-dropout", [[30.26, 68.57, 72.24, 73.44], [1.16, 2.06, 0.28, 4.11],  [NONE; 4]]),
    ("cqr",        [[90.04, 89.89, 89.99, 90.42], [4.93, 4.39, 2.08, 12.83], [83.08, 80.13, 81.22, 74.33]]),
    ("cqr-erc",    [[89.98, 90.16, 90.04, 90.77], [2.73, 3.58, 1.73, 8.21],  [85.21, 81.38, 83.58, 79.91]]),
    ("cf-gnn",     [[90.04, 90.01, 90.13, 90.25], [3.93, 3.36, 2.51, 9.47],  [83.98, 81.16, 78.59, 79.67]]),
    ("edge-cp",    [[90.37, 90.38, 90.00, 90.30], [0.81, 2.60, 1.30, 7.56],  [88.37, 82.79, 82.03, 80.73]]),
    ("max norm, cat", [[90.68, 90.38, NONE, NONE], [0.83, 2.60, NONE, NONE], [87.98, 82.79, NONE, NONE]]),
    ("max norm, max", [[90.31, 90.58, NONE, NONE], [0.82, 2.79, NONE, NONE], [88.51, 80.36, NONE, NONE]]),
    ("max norm, sum", [[91.75, 93.35, NONE, NONE], [0.98, 3.17, NONE, NONE], [88.92, 90.52, NONE, NONE]]),
    ("max norm, min", [[90.37, 90.13, NONE, NONE], [0.81, 2.65, NONE, NONE], [88.37, 78.95, NONE, NONE]]),
];

/// The baselines that Edge-CP is compared with in width, and those of them that have an SSC.
pub const RIVALS: [&str; 4] = ["vanilla", "cqr", "cqr-erc", "cf-gnn"];

fn column(dataset: &str) -> Option<usize> {
    DATASETS.iter().position(|&name| name == dataset)
}

pub fn size(dataset: &str) -> Option<[&'static str; 3]> {
    Some(SIZES[column(dataset)?])
}

/// The paper's figure for a run's name. Its Edge-CP is both `edge-cp` and `edge-cp-paper` here.
pub fn figure(dataset: &str, name: &str, figure: Figure) -> Option<f64> {
    let (_, figures) = RESULTS.iter().find(|(own, _)| *own == name.trim_end_matches("-paper"))?;
    Some(figures[figure as usize][column(dataset)?]).filter(|value| !value.is_nan())
}
