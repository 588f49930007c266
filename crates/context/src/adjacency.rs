//! Each node's neighbours, with the known weights towards them.

use edgecp_graph::{Graph, Kind, Neighbours};
use edgecp_method::{Error, Progress};
use rayon::prelude::*;

/// Edges for one task of the thread pool, and between two checks for cancellation.
const BLOCK: usize = 1024;
/// Where one list is this many times longer, a binary search in it replaces stepping through it.
const SEARCH_RATIO: usize = 4;
/// The most neighbours of the lesser end that are searched for triangles, so that an edge costs
/// the same at a hub as anywhere.
const SEARCHED: usize = 192;
/// The most triangles that describe an edge. More would steady their statistics, but cost time.
const TRIANGLES: usize = 48;

/// Stands for the scaled weight of an edge that does not exist. An unknown scaled weight is NaN.
pub(crate) const ABSENT: f32 = f32::INFINITY;

/// What joins a node to one neighbour.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    /// The scaled weights of the edges that leave for the neighbour and arrive from it. Unless the
    /// graph is directed they are one edge.
    pub scaled_weights: [f32; 2],
    /// One of those edges.
    pub edge: u32,
}

impl Link {
    pub const NONE: Self = Self { scaled_weights: [ABSENT; 2], edge: u32::MAX };

    /// The known scaled weight in the direction `preferred`, or else in the other, or else NaN.
    #[inline(always)]
    pub fn scaled(&self, preferred: usize) -> f32 {
        let [first, second] = [self.scaled_weights[preferred], self.scaled_weights[1 - preferred]];
        if first.is_finite() {
            first
        } else if second.is_finite() {
            second
        } else {
            f32::NAN
        }
    }
}

/// The graph with directions merged and without self loops.
pub(crate) type Adjacency = Neighbours<Link>;

/// The adjacency lists of a graph, given each edge's scaled weight or NaN.
pub(crate) fn weighted_adjacency(graph: &Graph, scaled_weights: &[f32]) -> Adjacency {
    let of_edge = |edge: Option<u32>| edge.map_or(ABSENT, |edge| scaled_weights[edge as usize]);
    Neighbours::new(graph).map(|link| Link {
        scaled_weights: [link.leaving(), link.arriving()].map(of_edge),
        edge: link.edge(),
    })
}

/// For each edge, its *overlap*: about how many neighbours its ends share.
pub(crate) fn overlaps(
    graph: &Graph,
    adjacency: &Adjacency,
    progress: &Progress,
) -> Result<Vec<f32>, Error> {
    let mut overlaps = vec![0.0; graph.edge_count()];
    if graph.kind() == Kind::Bipartite {
        return Ok(overlaps);
    }
    let blocks = overlaps.par_chunks_mut(BLOCK).zip(graph.ends().par_chunks(BLOCK));
    blocks.try_for_each(|(overlaps, edges)| {
        for (overlap, &ends) in overlaps.iter_mut().zip(edges) {
            *overlap = Triangles::on(ends, adjacency).estimate;
        }
        progress.check()
    })?;
    Ok(overlaps)
}

/// The triangles on one edge.
pub(crate) struct Triangles {
    slots: [[u32; 2]; TRIANGLES + 1],
    count: usize,
    /// About how many there are in all.
    pub estimate: f32,
}

impl Triangles {
    /// Finds some of the common neighbours of two nodes, by intersecting their sorted lists.
    pub fn on(ends: [u32; 2], adjacency: &Adjacency) -> Self {
        let mut found = Self { slots: [[0; 2]; TRIANGLES + 1], count: 0, estimate: 0.0 };
        let spans = ends.map(|end| adjacency.span(end));
        let lesser = usize::from(spans[1].len() < spans[0].len());
        let few = spans[lesser].clone();
        let many = spans[1 - lesser].clone();
        if ends[0] == ends[1] || few.is_empty() {
            return found;
        }
        let short = &adjacency.nodes()[few.clone()];
        let long = &adjacency.nodes()[many.clone()];
        let searched = &short[..short.len().min(SEARCHED)];
        let (mut i, mut j) = (0, 0);
        // Past this point the longer list can match nothing, and up to it a merge is bounded.
        let reach = long.partition_point(|&node| node <= searched[searched.len() - 1]);
        let far_longer = reach > SEARCH_RATIO * searched.len();
        while i < searched.len() && j < long.len() && found.count < TRIANGLES {
            if far_longer {
                j = long.partition_point(|&node| node < searched[i]).min(long.len() - 1);
            }
            let (a, b) = (searched[i], long[j]);
            found.slots[found.count] = [(few.start + i) as u32, (many.start + j) as u32];
            found.count += usize::from(a == b);
            i += usize::from(a <= b || far_longer);
            j += usize::from(b <= a && !far_longer);
        }
        let seen = if j == long.len() { short.len() } else { i };
        found.estimate = (found.count * short.len()) as f32 / seen.max(1) as f32;
        if lesser == 1 {
            found.slots[..found.count].iter_mut().for_each(|slots| slots.reverse());
        }
        found
    }

    /// For each, where the two ends have its third node.
    #[inline(always)]
    pub fn slots(&self) -> impl ExactSizeIterator<Item = [usize; 2]> {
        self.slots[..self.count].iter().map(|slots| slots.map(|slot| slot as usize))
    }
}
