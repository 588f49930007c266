//! From a user's attribute to a network's inputs.

use std::cmp::Reverse;

use edgecp_graph::Attribute;

/// The pieces in which a column's distribution is kept. More give finer ranks and a larger model.
const KNOTS: usize = 64;
/// Each flagged category widens every row of inputs, and the rare ones have too few examples.
const COMMON_CATEGORIES: usize = 12;
/// Ranks spread evenly over this range have a deviation near one.
const RANK_RANGE: f64 = 3.0;
/// Keeps one absurd value from swamping the other inputs.
const FARTHEST: f64 = 8.0;

/// How one attribute's values become inputs of about unit size. No weight enters it.
#[derive(Debug, Clone)]
pub enum Encoding {
    /// A number's rank, its distance from the median, and whether it is missing.
    Numeric {
        /// Evenly spaced order statistics of the column.
        knots: Vec<f64>,
    },
    /// A flag for each of the most common categories, and whether it is missing.
    Categorical {
        /// Those categories' codes.
        common: Vec<f64>,
    },
}

impl Encoding {
    /// The encoding that suits a column.
    pub fn of(column: &Attribute) -> Self {
        let present = column.values().iter().copied().filter(|value| !value.is_nan());
        let mut values: Vec<_> = present.collect();
        values.sort_unstable_by(f64::total_cmp);
        if column.categories().is_none() {
            let knot = |knot| values.get(knot * values.len().saturating_sub(1) / KNOTS).copied();
            return Self::Numeric { knots: (0..=KNOTS).filter_map(knot).collect() };
        }
        let mut runs: Vec<_> = values.chunk_by(|a, b| a == b).filter(|run| run.len() > 1).collect();
        runs.sort_by_key(|run| Reverse(run.len()));
        Self::Categorical {
            common: runs.iter().take(COMMON_CATEGORIES).map(|run| run[0]).collect(),
        }
    }

    /// The number of inputs.
    pub fn width(&self) -> usize {
        match self {
            Self::Numeric { .. } => 3,
            Self::Categorical { common } => common.len() + 1,
        }
    }

    /// Appends the inputs for one value, which is NaN if it is missing.
    pub fn encode(&self, value: f64, inputs: &mut Vec<f32>) {
        match self {
            Self::Numeric { knots } if value.is_nan() || knots.is_empty() => {
                inputs.extend([0.0; 2])
            }
            Self::Numeric { knots } => {
                let octile = |eighths: usize| knots[eighths * (knots.len() - 1) / 8];
                // The span of the middle three quarters, or of all values where those are equal.
                let spread = [octile(7) - octile(1), octile(8) - octile(0)]
                    .into_iter()
                    .find(|&span| span > 0.0);
                let distance =
                    spread.map_or(0.0, |spread| (2.0 * (value - octile(4)) / spread).asinh());
                inputs.push((RANK_RANGE * (rank(knots, value) - 0.5)) as f32);
                inputs.push(distance.clamp(-FARTHEST, FARTHEST) as f32);
            }
            Self::Categorical { common } => {
                inputs.extend(common.iter().map(|&code| f32::from(code == value)));
            }
        }
        inputs.push(f32::from(value.is_nan()));
    }
}

/// The share of the knots below a value, with straight lines between them and ties at their middle.
fn rank(knots: &[f64], value: f64) -> f64 {
    let below = knots.partition_point(|&knot| knot < value);
    let through = knots.partition_point(|&knot| knot <= value);
    let position = if below == through && (1..knots.len()).contains(&below) {
        below as f64 - 0.5 + (value - knots[below - 1]) / (knots[below] - knots[below - 1])
    } else {
        (below + through) as f64 / 2.0
    };
    position / knots.len() as f64
}
