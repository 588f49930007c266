//! A short stand-in for a node table with too many columns for a network to learn from.
//!
//! It has the columns that go best with the nodes' training weights, and the table's principal
//! components, through which two nodes are compared as wholes.

use edgecp_graph::{Attribute, Graph, generator};
use edgecp_linalg::{Left, Start, dot, matmul};
use rand::RngExt;
use rayon::prelude::*;

/// A table with more columns is summarised. Each column gives a network seven inputs.
const WIDEST: usize = 32;
/// The columns that are kept as they are.
const KEPT: usize = 12;
/// The principal components, which fill one vector.
const COMPONENTS: usize = 16;
/// Rounds of subspace iteration. The components need to span the table's main directions, and need
/// not be exact.
const ROUNDS: usize = 4;
/// No value lies further out than this many deviations, so that no component goes to an outlier.
const REACH: f64 = 4.0;
/// Columns for one task of the thread pool.
const BLOCK: usize = 256;

#[derive(Debug)]
pub(crate) struct Summary {
    /// The kept columns, and then the components.
    pub columns: Vec<Attribute>,
    /// Each node's components.
    pub points: Vec<[f32; COMPONENTS]>,
}

impl Summary {
    /// The summary of a graph's node table, if it needs one.
    pub fn of(graph: &Graph, scaled_weights: &[f32]) -> Option<Self> {
        let table = graph.node_attributes();
        if table.len() <= WIDEST {
            return None;
        }
        let standardised: Vec<_> = table.par_iter().flat_map_iter(standardised).collect();
        let means = mean_weights(graph, scaled_weights);
        let relevance = |column: &[f32]| dot(column, &means).abs();
        let relevances: Vec<_> =
            standardised.par_chunks(graph.node_count()).map(relevance).collect();
        let mut order: Vec<_> = (0..table.len()).collect();
        order.sort_by(|&a, &b| relevances[b].total_cmp(&relevances[a]));

        let points = principal_components(&standardised, graph.node_count());
        let component = |axis: usize| {
            let values = points.iter().map(|point| f64::from(point[axis])).collect();
            Attribute::numeric(format!("component {axis}"), values)
        };
        let kept = order[..KEPT].iter().map(|&column| table[column].clone());
        Some(Self { columns: kept.chain((0..COMPONENTS).map(component)).collect(), points })
    }
}

/// A column with a mean of zero and a deviation of one, and zero for a gap.
fn standardised(column: &Attribute) -> impl Iterator<Item = f32> {
    let present: Vec<_> = column.values().iter().copied().filter(|value| !value.is_nan()).collect();
    let scale = edgecp_train::Scale::of(&present);
    column.values().iter().map(move |&value| match f64::from(scale.shrink(value)) {
        scaled if scaled.is_nan() => 0.0,
        scaled => scaled.clamp(-REACH, REACH) as f32,
    })
}

/// Each node's mean scaled weight, drawn towards zero where it has few.
fn mean_weights(graph: &Graph, scaled_weights: &[f32]) -> Vec<f32> {
    let mut totals = vec![[0.0, 1.0]; graph.node_count()];
    let known = graph.ends().iter().zip(scaled_weights).filter(|(_, scaled)| scaled.is_finite());
    for (ends, scaled) in known {
        for &end in ends {
            let [sum, count] = &mut totals[end as usize];
            *sum += scaled;
            *count += 1.0;
        }
    }
    totals.into_iter().map(|[sum, count]| sum / count).collect()
}

/// Each node's coordinates along the main directions of `columns`, which lie one after another.
fn principal_components(columns: &[f32], nodes: usize) -> Vec<[f32; COMPONENTS]> {
    let mut random = generator(0, "components");
    let mut basis: Vec<[f32; COMPONENTS]> =
        (0..nodes).map(|_| std::array::from_fn(|_| random.random_range(-1.0..1.0))).collect();
    let mut lengths = [0.0; COMPONENTS];
    for _ in 0..ROUNDS {
        // X · Xᵀ · basis, a block of columns at a time, and summed in order.
        let through_block = |block: &[f32]| {
            let mut loadings = vec![0.0; block.len() / nodes * COMPONENTS];
            matmul(
                &mut loadings,
                Start::Zero,
                Left::Plain(block),
                basis.as_flattened(),
                COMPONENTS,
            );
            let mut part = vec![0.0; nodes * COMPONENTS];
            matmul(&mut part, Start::Zero, Left::Transposed(block), &loadings, COMPONENTS);
            part
        };
        let parts: Vec<_> = columns.par_chunks(BLOCK * nodes).map(through_block).collect();
        for (at, value) in basis.as_flattened_mut().iter_mut().enumerate() {
            *value = parts.iter().map(|part| part[at]).sum();
        }
        lengths = orthonormalise(&mut basis);
    }
    // A length is the square of the component's singular value.
    let spreads = lengths.map(|length| (length * nodes as f32 / lengths[0].max(1.0)).sqrt());
    basis.iter().map(|point| std::array::from_fn(|axis| point[axis] * spreads[axis])).collect()
}

/// Gram–Schmidt on the axes. Gives each axis's length before it was made 1.
fn orthonormalise(points: &mut [[f32; COMPONENTS]]) -> [f32; COMPONENTS] {
    let product = |points: &[[f32; COMPONENTS]], a: usize, b: usize| {
        points.iter().map(|point| f64::from(point[a]) * f64::from(point[b])).sum::<f64>() as f32
    };
    std::array::from_fn(|axis| {
        for earlier in 0..axis {
            let overlap = product(points, axis, earlier);
            points.iter_mut().for_each(|point| point[axis] -= overlap * point[earlier]);
        }
        let length = product(points, axis, axis).sqrt();
        points.iter_mut().for_each(|point| point[axis] /= length.max(f32::MIN_POSITIVE));
        length
    })
}
