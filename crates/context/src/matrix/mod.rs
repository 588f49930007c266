//! Estimates for a graph that is dense enough to be a matrix with holes.
//!
//! Each cell is estimated from the rest of its row and from similar rows, and the same for its column.
//! No estimate uses the cell's own weight.

mod gaussian;
mod similar;

use edgecp_graph::{Graph, Kind, Side};
use edgecp_method::{Error, Progress};

/// A matrix of up to so many cells costs little, however few are known.
const FREE_CELLS: usize = 250_000;
/// A larger one must have a known weight in one of so many, and is at most so large. Its estimates take
/// about 50 bytes a cell.
const CELLS_PER_WEIGHT: usize = 25;
const MOST_CELLS: usize = 5_000_000;
/// The most rows, or columns, that are compared with each other. More are dealt into groups of this
/// size, so that a cell's cost is bounded.
const GROUP: usize = 768;
/// A matrix of more cells has groups of half that size. They cost a third as much, and its rows are long
/// enough to lose little by them.
const LARGE_CELLS: usize = 1_000_000;

/// Scaled weights row by row, with NaN for a hole.
pub(super) struct Matrix {
    pub columns: usize,
    pub cells: Vec<f32>,
}

impl Matrix {
    fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    fn row(&self, row: usize) -> &[f32] {
        &self.cells[row * self.columns..][..self.columns]
    }

    /// Deals `count` rows or columns in turn into groups of at most [`GROUP`].
    fn groups(&self, count: usize) -> impl Iterator<Item = Vec<usize>> + use<> {
        let size = if self.cells.len() > LARGE_CELLS { GROUP / 2 } else { GROUP };
        let groups = count.div_ceil(size);
        (0..groups).map(move |first| (first..count).step_by(groups).collect())
    }

    fn transposed(&self) -> Self {
        let mut cells = vec![0.0; self.cells.len()];
        edgecp_linalg::transpose(&mut cells, &self.cells, self.columns);
        Self { columns: self.rows(), cells }
    }
}

/// What a cell's row says about it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RowEstimate {
    /// From the rest of the row, by the other rows' covariance.
    pub gaussian: f32,
    pub similar: similar::Estimate,
}

#[derive(Debug)]
pub(crate) struct Completion {
    /// Each node's row, and each node's column, if it has a known weight there.
    places: [Vec<Option<u32>>; 2],
    /// The numbers of rows and of columns.
    shape: [usize; 2],
    /// For the matrix, and unless that is symmetric for its transpose.
    estimates: Vec<Vec<RowEstimate>>,
}

impl Completion {
    /// The estimates for a graph, if it is dense enough.
    pub fn of(
        graph: &Graph,
        scaled_weights: &[f32],
        progress: &Progress,
    ) -> Result<Option<Self>, Error> {
        let is_symmetric = graph.kind() == Kind::Undirected;
        let known = || {
            let edges = graph.ends().iter().zip(scaled_weights);
            let edges =
                edges.filter(|([source, target], scaled)| source != target && scaled.is_finite());
            edges.flat_map(|(&[a, b], &scaled)| {
                [([a, b], scaled), ([b, a], scaled)].into_iter().take(1 + usize::from(is_symmetric))
            })
        };
        let mut places = Side::BOTH.map(|_| vec![None; graph.node_count()]);
        let mut nodes = [Vec::new(), Vec::new()];
        for (ends, _) in known() {
            for side in 0..2 {
                if places[side][ends[side] as usize].is_none() {
                    places[side][ends[side] as usize] = Some(nodes[side].len() as u32);
                    nodes[side].push(ends[side]);
                }
            }
        }
        let shape = nodes.each_ref().map(Vec::len);
        let affordable = (CELLS_PER_WEIGHT * known().count()).clamp(FREE_CELLS, MOST_CELLS);
        if shape[0].min(shape[1]) < 2 || shape[0] * shape[1] > affordable {
            return Ok(None);
        }

        let mut matrix = Matrix { columns: shape[1], cells: vec![f32::NAN; shape[0] * shape[1]] };
        for (ends, scaled) in known() {
            let [row, column] =
                [0, 1].map(|side| places[side][ends[side] as usize].unwrap_or(0) as usize);
            matrix.cells[row * shape[1] + column] = scaled;
        }
        let mut estimates = vec![by_rows(&matrix, progress)?];
        if !is_symmetric {
            estimates.push(by_rows(&matrix.transposed(), progress)?);
        }
        Ok(Some(Self { places, shape, estimates }))
    }

    /// What an end's own edges, as a row of the matrix, say about the pair.
    pub fn estimate(&self, ends: [u32; 2], end: usize) -> Option<RowEstimate> {
        let form = end % self.estimates.len();
        let place =
            |side: usize, node: u32| self.places[side].get(node as usize).copied().flatten();
        let [row, column] = [place(form, ends[end])?, place(1 - form, ends[1 - end])?];
        Some(self.estimates[form][row as usize * self.shape[1 - form] + column as usize])
    }
}

fn by_rows(matrix: &Matrix, progress: &Progress) -> Result<Vec<RowEstimate>, Error> {
    let similar = similar::estimates(matrix, progress)?;
    let gaussian = gaussian::estimates(matrix, progress)?;
    Ok(gaussian
        .into_iter()
        .zip(similar)
        .map(|(gaussian, similar)| RowEstimate { gaussian, similar })
        .collect())
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_known_cell_gets_the_estimates_that_it_would_get_as_a_hole() {
        let mut random = edgecp_graph::generator(0, "cells");
        let cell = |at: usize| {
            let value = ((at / 40) as f32).sin() * ((at % 40) as f32).cos()
                + random.random_range(-0.2..0.2);
            if random.random_bool(0.2) { f32::NAN } else { value }
        };
        let cells: Vec<_> = (0..40 * 60).map(cell).collect();
        let estimates = |cells: Vec<f32>| {
            by_rows(&Matrix { columns: 40, cells }, &Progress::default()).unwrap()
        };
        let all = estimates(cells.clone());
        for at in (0..cells.len()).step_by(97).filter(|&at| cells[at].is_finite()) {
            let mut holed = cells.clone();
            holed[at] = f32::NAN;
            let [known, hole] = [all[at], estimates(holed)[at]];
            let guesses = known
                .similar
                .guesses
                .as_flattened()
                .iter()
                .zip(hole.similar.guesses.as_flattened());
            assert!(
                guesses.map(|(a, b)| (a - b).abs()).all(|gap| gap < 1e-4),
                "{known:?}, {hole:?}"
            );
            // The other rows' holes are filled around the columns' means, of which this cell is a part.
            assert!((known.gaussian - hole.gaussian).abs() < 0.02, "{known:?}, {hole:?}");
            assert!((known.gaussian - cells[at]).abs() < 0.5);
        }
    }
}
