//! Raking: weighting some items until their cells are as full as those of others, in every facet.

use crate::facets::Facet;

/// Made-up items in each cell, which keep a thin cell's factor near one.
const PRIOR: f64 = 10.0;
/// Passes over the facets. More would fit the noise in thin cells.
const PASSES: usize = 3;

/// A factor for each of the `given` items, up to `most`, with which they resemble the `wanted` ones.
/// Each item is its position in the facets, and how much it counts. The factors have a mean of about one.
pub(crate) fn rake(
    facets: &[Facet],
    given: &[(u32, f32)],
    wanted: &[(u32, f32)],
    most: f32,
) -> Vec<f32> {
    let total = |items: &[(u32, f32)]| items.iter().map(|&(_, mass)| f64::from(mass)).sum::<f64>();
    // Both are scaled to the smaller number of items, which is the evidence that there is.
    let evidence = given.len().min(wanted.len()) as f64;
    let [given_unit, wanted_unit] = [given, wanted].map(|items| evidence / total(items));
    let mut factors = vec![1.0f32; given.len()];
    if evidence == 0.0 {
        return factors;
    }
    for facet in facets.iter().cycle().take(PASSES * facets.len()) {
        let cell = |item: u32| facet.cells[item as usize] as usize;
        let mut sums = vec![[PRIOR; 2]; facet.cell_count];
        for &(item, mass) in wanted {
            sums[cell(item)][0] += wanted_unit * f64::from(mass);
        }
        for (&(item, mass), factor) in given.iter().zip(&factors) {
            sums[cell(item)][1] += given_unit * f64::from(mass * factor);
        }
        for (&(item, _), factor) in given.iter().zip(&mut factors) {
            let [wanted, reached] = sums[cell(item)];
            *factor = (*factor * (wanted / reached) as f32).min(most);
        }
    }
    factors
}
