//! The node table as the model sees it.
//!
//! One with too many columns for a network to learn from is summarised by the columns that go best with
//! the nodes' training weights, and by its principal components. Two nodes are also compared as wholes,
//! by the similarities of their rows.

use std::borrow::Cow;

use edgecp_graph::{Attribute, Graph, Question, generator};
use edgecp_linalg::{Left, Start, dot, matmul, vectorized};
use edgecp_method::End;
use edgecp_train::Scale;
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
const REACH: f32 = 4.0;
/// Nodes for one task of the thread pool.
const BLOCK: usize = 256;

#[derive(Debug)]
pub(crate) struct NodeTable {
    /// For a wide table, the kept columns and then the components. Else it is empty.
    summary: Vec<Attribute>,
    kept: Vec<usize>,
    /// How each column is standardised, unless it holds categories.
    scales: Vec<Option<Scale>>,
    /// The size of a typical value in any column.
    unit: f64,
    /// Each column's part in each component.
    loadings: Vec<[f32; COMPONENTS]>,
    /// Each node's row in that unit, as embeddings are meant to be compared, and standardised.
    rows: [Vec<f32>; 2],
}

/// What is seen of one node.
pub(crate) struct Profile<'a> {
    /// A value for each column of the table, or of its summary.
    pub values: Vec<f64>,
    rows: [Cow<'a, [f32]>; 2],
}

impl Profile<'_> {
    /// The products, cosines and distances of two nodes' rows, in both forms.
    pub fn similarities(&self, other: &Self) -> impl Iterator<Item = f32> {
        self.rows.iter().zip(&other.rows).flat_map(|(a, b)| {
            let sums = vectorized(
                #[inline(always)]
                || [dot(a, b), dot(a, a), dot(b, b)],
            );
            let [product, a_squared, b_squared] = sums.map(|sum| sum / (a.len() as f32).sqrt());
            let distance = (a_squared + b_squared - 2.0 * product).max(0.0).sqrt();
            [product, product / (a_squared * b_squared).sqrt(), distance]
        })
    }
}

impl NodeTable {
    pub fn new(graph: &Graph, scaled_weights: &[f32]) -> Self {
        let table = graph.node_attributes();
        let scale = |column: &Attribute| {
            let present: Vec<_> = column.values().iter().copied().filter(|v| !v.is_nan()).collect();
            column.categories().is_none().then(|| Scale::of(&present))
        };
        let scales: Vec<_> = table.par_iter().map(scale).collect();
        let sizes = scales.iter().flatten().map(|scale| scale.centre.hypot(scale.spread));
        let unit = sizes.sum::<f64>() / scales.len() as f64;
        let (summary, kept, loadings, rows) = Default::default();
        let mut nodes = Self { summary, kept, scales, unit, loadings, rows };
        nodes.rows = [0, 1].map(|form| {
            let row = |node: usize| {
                nodes.row(form, table.iter().map(move |column| column.values()[node]))
            };
            (0..graph.node_count()).into_par_iter().flat_map_iter(row).collect()
        });

        if table.len() <= WIDEST {
            return nodes;
        }

        let standardised = &nodes.rows[1];
        let mut relevances = vec![0.0; table.len()];
        let means = mean_weights(graph, scaled_weights);
        matmul(&mut relevances, Start::Zero, Left::Plain(&means), standardised, table.len());
        // Categories cannot be ranked so, and are not in the components, so they come first.
        let relevance = |at: usize| nodes.scales[at].map_or(f32::MAX, |_| relevances[at].abs());
        let mut order: Vec<_> = (0..table.len()).collect();
        order.sort_by(|&a, &b| relevance(b).total_cmp(&relevance(a)));
        nodes.kept = order[..KEPT].to_vec();
        nodes.loadings = principal_directions(standardised, table.len());

        let points = project(standardised, &nodes.loadings);
        let component = |axis: usize| {
            let values = points.iter().map(|point| f64::from(point[axis])).collect();
            Attribute::numeric(format!("component {axis}"), values)
        };
        let kept = nodes.kept.iter().map(|&column| table[column].clone());
        nodes.summary = kept.chain((0..COMPONENTS).map(component)).collect();
        nodes
    }

    /// A node's values in the first or the second form of [`rows`](Self::rows). A gap is the mean.
    fn row(&self, form: usize, values: impl Iterator<Item = f64>) -> impl Iterator<Item = f32> {
        values.zip(&self.scales).map(move |(value, scale)| {
            let Some(scale) = scale else {
                return 0.0;
            };
            let standard =
                if value.is_nan() { 0.0 } else { scale.shrink(value).clamp(-REACH, REACH) };
            if form == 0 { (scale.restore(standard) / self.unit) as f32 } else { standard }
        })
    }

    /// The columns that a profile has values for.
    pub fn columns<'a>(&'a self, graph: &'a Graph) -> &'a [Attribute] {
        if self.summary.is_empty() { graph.node_attributes() } else { &self.summary }
    }

    /// What is seen of one of a question's ends.
    pub fn profile(
        &self,
        graph: &Graph,
        question: &Question,
        end: usize,
        seen: End,
    ) -> Profile<'_> {
        let width = self.scales.len();
        let node = question.ends[end] as usize;
        if seen != End::Bare && node < graph.node_count() {
            let values = self.columns(graph).iter().map(|column| column.values()[node]).collect();
            return Profile {
                values,
                rows: self.rows.each_ref().map(|all| all[node * width..][..width].into()),
            };
        }
        let given = question.newcomer(graph, end).filter(|_| seen != End::Bare);
        let mut values = given.map_or(vec![f64::NAN; width], <[f64]>::to_vec);
        let rows = [0, 1].map(|form| self.row(form, values.iter().copied()).collect::<Vec<_>>());
        if !self.summary.is_empty() {
            let point = project(&rows[1], &self.loadings)[0].map(f64::from);
            values = self.kept.iter().map(|&column| values[column]).chain(point).collect();
        }
        Profile { values, rows: rows.map(Cow::Owned) }
    }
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

/// Each row's coordinates along some directions.
fn project(rows: &[f32], directions: &[[f32; COMPONENTS]]) -> Vec<[f32; COMPONENTS]> {
    let mut points = vec![[0.0; COMPONENTS]; rows.len() / directions.len()];
    matmul(
        points.as_flattened_mut(),
        Start::Zero,
        Left::Plain(rows),
        directions.as_flattened(),
        COMPONENTS,
    );
    points
}

/// The main directions of rows of `width` values.
fn principal_directions(rows: &[f32], width: usize) -> Vec<[f32; COMPONENTS]> {
    let mut random = generator(0, "components");
    let mut directions: Vec<[f32; COMPONENTS]> =
        (0..width).map(|_| std::array::from_fn(|_| random.random_range(-1.0..1.0))).collect();
    for _ in 0..ROUNDS {
        // Xᵀ · X · directions, a block of rows at a time, and summed in order.
        let through_block = |block: &[f32]| {
            let points = project(block, &directions);
            let mut part = vec![0.0; width * COMPONENTS];
            matmul(
                &mut part,
                Start::Zero,
                Left::Transposed(block),
                points.as_flattened(),
                COMPONENTS,
            );
            part
        };
        let parts: Vec<_> = rows.par_chunks(BLOCK * width).map(through_block).collect();
        for (at, value) in directions.as_flattened_mut().iter_mut().enumerate() {
            *value = parts.iter().map(|part| part[at]).sum();
        }
        orthonormalise(&mut directions);
    }
    directions
}

/// Gram–Schmidt on the axes.
fn orthonormalise(points: &mut [[f32; COMPONENTS]]) {
    let product = |points: &[[f32; COMPONENTS]], a: usize, b: usize| {
        points.iter().map(|point| f64::from(point[a]) * f64::from(point[b])).sum::<f64>() as f32
    };
    for axis in 0..COMPONENTS {
        for earlier in 0..axis {
            let overlap = product(points, axis, earlier);
            points.iter_mut().for_each(|point| point[axis] -= overlap * point[earlier]);
        }
        let length = product(points, axis, axis).sqrt();
        points.iter_mut().for_each(|point| point[axis] /= length.max(f32::MIN_POSITIVE));
    }
}
