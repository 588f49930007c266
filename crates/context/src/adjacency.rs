//! Each node's neighbours, with the known weights towards them.

use std::ops::Range;

use edgecp_graph::{Graph, Kind};
use rayon::prelude::*;

/// The most neighbours of the lesser end that are searched for triangles, so that an edge costs
/// the same at a hub as anywhere.
const SEARCHED: usize = 192;
/// The most triangles that describe an edge.
const TRIANGLES: usize = 48;

/// Stands for the level of an edge that does not exist. An unknown level is NaN.
pub(crate) const ABSENT: f32 = f32::INFINITY;

/// What joins a node to one neighbour.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    /// The levels of the edges that leave for the neighbour and arrive from it. Unless the graph is
    /// directed they are one edge.
    pub levels: [f32; 2],
    /// One of those edges.
    pub edge: u32,
}

impl Link {
    pub const NONE: Self = Self { levels: [ABSENT; 2], edge: u32::MAX };

    /// The known level in the direction `preferred`, or else in the other, or else NaN.
    #[inline(always)]
    pub fn level(&self, preferred: usize) -> f32 {
        let [first, second] = [self.levels[preferred], self.levels[1 - preferred]];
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
#[derive(Debug)]
pub(crate) struct Adjacency {
    starts: Vec<u32>,
    /// Each node's neighbours, ascending.
    pub neighbours: Vec<u32>,
    /// The link to each of them.
    pub links: Vec<Link>,
}

impl Adjacency {
    /// `levels` has each edge's level, or NaN.
    pub fn new(graph: &Graph, levels: &[f32]) -> Self {
        let directed = graph.kind() == Kind::Directed;
        let edges = || (0u32..).zip(graph.ends()).filter(|(_, [source, target])| source != target);
        let mut starts = vec![0u32; graph.node_count() + 2];
        edges().flat_map(|(_, ends)| ends).for_each(|&node| starts[node as usize + 2] += 1);
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let count = starts[starts.len() - 1] as usize;
        let (mut neighbours, mut links) = (vec![0; count], vec![Link::NONE; count]);
        // Edges are sorted, so a node's sources come in order, and so do its targets.
        for arriving in [true, false] {
            for (edge, &[source, target]) in edges() {
                let (node, other) = if arriving { (target, source) } else { (source, target) };
                let mut both = [levels[edge as usize]; 2];
                if directed {
                    both[usize::from(!arriving)] = ABSENT;
                }
                let slot = &mut starts[node as usize + 1];
                (neighbours[*slot as usize], links[*slot as usize]) =
                    (other, Link { levels: both, edge });
                *slot += 1;
            }
        }
        starts.pop();
        let adjacency = Self { starts, neighbours, links };
        if directed { adjacency.with_directions_merged() } else { adjacency }
    }

    fn with_directions_merged(mut self) -> Self {
        let (mut starts, mut kept, mut own) = (vec![0], 0, Vec::new());
        for node in 0..self.node_count() as u32 {
            own.clear();
            own.extend(self.span(node).map(|slot| (self.neighbours[slot], self.links[slot])));
            own.sort_by_key(|&(neighbour, _)| neighbour);
            for both in own.chunk_by(|a, b| a.0 == b.0) {
                let (neighbour, mut link) = both[both.len() - 1];
                link.levels[1] = both[0].1.levels[1];
                (self.neighbours[kept], self.links[kept]) = (neighbour, link);
                kept += 1;
            }
            starts.push(kept as u32);
        }
        self.neighbours.truncate(kept);
        self.links.truncate(kept);
        Self { starts, ..self }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a node's neighbours and links lie.
    #[inline(always)]
    pub fn span(&self, node: u32) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    /// A node's neighbours with their links.
    #[inline(always)]
    pub fn around(&self, node: u32) -> impl Iterator<Item = (u32, Link)> + Clone {
        let span = self.span(node);
        self.neighbours[span.clone()].iter().copied().zip(self.links[span].iter().copied())
    }

    /// Where `node` has `neighbour`, or would have it.
    pub fn find(&self, node: u32, neighbour: u32) -> Result<usize, usize> {
        let span = self.span(node);
        let found = self.neighbours[span.clone()].binary_search(&neighbour);
        found.map(|at| span.start + at).map_err(|at| span.start + at)
    }

    /// Some of the common neighbours of two nodes.
    pub fn triangles(&self, ends: [u32; 2]) -> Triangles {
        let mut found = Triangles { slots: [[0; 2]; TRIANGLES + 1], count: 0, estimate: 0.0 };
        let spans = ends.map(|end| self.span(end));
        let lesser = usize::from(spans[1].len() < spans[0].len());
        let (few, many) = (spans[lesser].clone(), spans[1 - lesser].clone());
        if ends[0] == ends[1] || few.is_empty() {
            return found;
        }
        let (short, long) = (&self.neighbours[few.clone()], &self.neighbours[many.clone()]);
        let searched = &short[..short.len().min(SEARCHED)];
        let (mut i, mut j) = (0, 0);
        // Past this point the longer list can match nothing, and up to it a merge is bounded.
        let reach = long.partition_point(|&node| node <= searched[searched.len() - 1]);
        let far_longer = reach > 4 * searched.len();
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

    /// For each edge, about how many neighbours its ends share.
    pub fn overlaps(&self, graph: &Graph) -> Vec<f32> {
        if graph.kind() == Kind::Bipartite {
            return vec![0.0; graph.edge_count()];
        }
        graph.ends().par_iter().map(|&ends| self.triangles(ends).estimate).collect()
    }
}

/// The triangles on one edge.
pub(crate) struct Triangles {
    slots: [[u32; 2]; TRIANGLES + 1],
    count: usize,
    /// About how many there are in all.
    pub estimate: f32,
}

impl Triangles {
    /// For each, where the two ends have its third node.
    #[inline(always)]
    pub fn slots(&self) -> impl ExactSizeIterator<Item = [usize; 2]> {
        self.slots[..self.count].iter().map(|slots| slots.map(|slot| slot as usize))
    }
}
