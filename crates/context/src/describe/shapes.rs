//! The weights of edges anywhere in the graph that have the same shape around them.
//!
//! Some weights follow from the structure exactly, as a co-authorship's does from the number of authors.
//! A network only comes near such a value, but can choose it as an anchor.

use edgecp_graph::{Buckets, Graph};

use super::{Describer, Rows, Subject, Surroundings};
use crate::adjacency::Adjacency;
use crate::fields::lane_of;

/// Shapes tell overlaps apart up to this, and an end's further neighbours by their doublings up to this.
const OVERLAPS: usize = 64;
const DOUBLINGS: usize = 4;
/// The folds, each of which leaves out some lanes' pairs.
const FOLDS: usize = 8;
/// The most edges that are looked at, which is some hundreds for each usual shape.
const SAMPLE: usize = 100_000;
/// A low weight, which is often the exact one, the median, and a high one to show the spread.
const SHARES: [f32; 3] = [0.1, 0.5, 0.9];

/// For each shape and fold, the scaled weights at [`SHARES`] among the other folds' edges.
#[derive(Debug, Clone)]
pub(super) struct Shapes(Vec<[[f32; SHARES.len()]; FOLDS]>);

/// The shape of an edge whose ends share `overlap` neighbours.
fn shape(overlap: f32, degrees: [f32; 2]) -> usize {
    let further =
        |degree: f32| ((degree - overlap).max(1.0).log2().ceil() as usize).min(DOUBLINGS - 1);
    let [lesser, greater] = [degrees[0].min(degrees[1]), degrees[0].max(degrees[1])].map(further);
    ((overlap as usize).min(OVERLAPS - 1) * DOUBLINGS + lesser) * 2 + usize::from(greater > lesser)
}

impl Shapes {
    pub fn new(graph: &Graph, adjacency: &Adjacency, stored: &Surroundings) -> Self {
        let known_count = (stored.models.known_share * graph.edge_count() as f32) as usize;
        let edges = (0..graph.edge_count()).step_by(known_count / SAMPLE + 1);
        let keyed = edges.filter(|&edge| stored.scaled_weights[edge].is_finite()).map(|edge| {
            let ends = graph.ends()[edge];
            let shape =
                shape(stored.overlaps[edge], ends.map(|end| adjacency.span(end).len() as f32));
            (shape as u32, (stored.scaled_weights[edge], lane_of(ends[0], ends[1]) % FOLDS))
        });
        let by_shape = Buckets::new(OVERLAPS * DOUBLINGS * 2, keyed);
        let of_shape = |shape: usize| {
            let mut sorted = by_shape.get(shape).to_vec();
            sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            std::array::from_fn(|fold| {
                let others: Vec<_> = sorted.iter().filter(|(_, own)| *own != fold).collect();
                SHARES.map(|share| {
                    others
                        .get((share * others.len() as f32) as usize)
                        .map_or(f32::NAN, |edge| edge.0)
                })
            })
        };
        Self((0..by_shape.key_count()).map(of_shape).collect())
    }
}

impl Describer {
    pub(super) fn describe_shape(&self, subject: &Subject, overlap: f32, rows: &mut Rows) {
        let [low, median, high] =
            self.shapes.0[shape(overlap, subject.degrees)][subject.lane() % FOLDS];
        rows.anchor(low);
        rows.anchor(median);
        rows.gap(high, median);
    }
}
