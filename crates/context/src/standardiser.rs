//! From features to a network's inputs.

use edgecp_linalg::{greater, lesser, vectorized};
use edgecp_method::{Arrays, Error};

use crate::describe::Rows;

/// No input lies further out than this many deviations, so that one outlier cannot swamp the rest.
const REACH: f32 = 6.0;
/// Enough blocks of rows to know each feature's spread.
const SAMPLE: usize = 128;
/// A feature with a smaller deviation varies only by rounding, and is dropped.
const CONSTANT_BELOW: f64 = 1e-4;
/// Limits how far a feature that hardly varies is magnified.
const LEAST_DEVIATION: f64 = 0.05;

/// Picks the features that vary, and gives them a mean of zero and a deviation of one.
#[derive(Debug, Clone)]
pub(crate) struct Standardiser {
    /// The number of features, and the positions of those that vary.
    features: usize,
    kept: Vec<u32>,
    means: Vec<f32>,
    factors: Vec<f32>,
    /// The least and the greatest that each input may be.
    limits: [Vec<f32>; 2],
}

impl Standardiser {
    /// If it `is_bounded`, no input will lie beyond those of these rows.
    pub fn new(blocks: &[Rows], is_bounded: bool) -> Self {
        let width = blocks.first().map_or(1, Rows::width);
        let mut moments = vec![[0.0; 3]; width];
        let sample = blocks.iter().step_by(blocks.len() / SAMPLE + 1);
        for row in sample.clone().flat_map(|block| block.features.chunks(width)) {
            let present = moments.iter_mut().zip(row).filter(|(_, value)| value.is_finite());
            for ([count, sum, squares], value) in
                present.map(|(moments, &value)| (moments, f64::from(value)))
            {
                *count += 1.0;
                *sum += value;
                *squares += value * value;
            }
        }
        let column = |(index, [count, sum, squares]): (usize, [f64; 3])| {
            let deviation = (squares / count - (sum / count).powi(2)).sqrt();
            // A network needs an input, even where nothing varies.
            (deviation > CONSTANT_BELOW || index == 0).then(|| {
                (index as u32, (sum / count) as f32, deviation.max(LEAST_DEVIATION).recip() as f32)
            })
        };
        let (kept, means, factors): (Vec<_>, _, _) =
            moments.into_iter().enumerate().filter_map(column).collect();
        let limits = [-REACH, REACH].map(|limit| vec![limit; kept.len()]);
        let standardiser = Self { features: width, kept, means, factors, limits };
        if is_bounded { standardiser.bounded_by(sample) } else { standardiser }
    }

    fn bounded_by<'a>(self, blocks: impl Iterator<Item = &'a Rows>) -> Self {
        let [mut least, mut greatest] = [(); 2].map(|()| vec![0f32; self.width()]);
        for block in blocks {
            for (at, input) in (0..self.width()).cycle().zip(self.inputs(block)) {
                least[at] = least[at].min(input);
                greatest[at] = greatest[at].max(input);
            }
        }
        Self { limits: [least, greatest], ..self }
    }

    pub fn put(&self, arrays: &mut Arrays, name: &str) {
        arrays.put(&format!("{name}.features"), [self.features as u32]);
        arrays.put(&format!("{name}.kept"), self.kept.clone());
        arrays.put(&format!("{name}.means"), self.means.clone());
        arrays.put(&format!("{name}.factors"), self.factors.clone());
        arrays.put(&format!("{name}.least"), self.limits[0].clone());
        arrays.put(&format!("{name}.greatest"), self.limits[1].clone());
    }

    /// Restores it for descriptions of this many `features`.
    pub fn take(arrays: &mut Arrays, name: &str, features: usize) -> Result<Self, Error> {
        let [stored]: [u32; 1] = arrays.take_fixed(&format!("{name}.features"))?;
        let kept: Vec<u32> = arrays.take(&format!("{name}.kept"))?;
        let fits = stored as usize == features && kept.iter().all(|&index| index < stored);
        Error::unless(fits, "features")?;
        let mut take = |part| arrays.take_exactly(&format!("{name}.{part}"), kept.len());
        let (means, factors) = (take("means")?, take("factors")?);
        let limits = [take("least")?, take("greatest")?];
        Ok(Self { features, kept, means, factors, limits })
    }

    pub fn width(&self) -> usize {
        self.kept.len()
    }

    /// A row of inputs for each row of features. A missing feature is given its mean.
    pub fn inputs(&self, rows: &Rows) -> Vec<f32> {
        let mut inputs = Vec::with_capacity(rows.anchors.len() * self.width());
        for row in rows.features.chunks(rows.width().max(1)) {
            inputs.extend(self.kept.iter().map(|&index| row[index as usize]));
        }
        vectorized(
            #[inline(always)]
            || {
                for row in inputs.chunks_mut(self.width()) {
                    let scales = self.means.iter().zip(&self.factors);
                    let limits = self.limits[0].iter().zip(&self.limits[1]);
                    for ((value, (mean, factor)), (&least, &greatest)) in
                        row.iter_mut().zip(scales).zip(limits)
                    {
                        let scaled = lesser(greatest, greater(least, (*value - mean) * factor));
                        *value = if value.abs() < f32::INFINITY { scaled } else { 0.0 };
                    }
                }
            },
        );
        inputs
    }
}
