//! Facets: ways to sort edges or nodes into cells by something that is visible about them.

use edgecp_conformal::Bins;
use edgecp_graph::{Attribute, Graph, Kind};
use rayon::prelude::*;

/// The most bins for a number. More would follow it more closely, with fewer edges in each.
const BINS: usize = 14;
/// Enough values to place the bins.
const SAMPLE: usize = 20_000;

/// The cell of each item.
#[derive(Debug, Clone)]
pub(crate) struct Facet {
    pub cells: Vec<u32>,
    pub cell_count: usize,
}

impl Facet {
    pub fn new(cells: Vec<u32>) -> Self {
        Self { cell_count: cells.iter().max().map_or(0, |&last| last as usize + 1), cells }
    }

    /// Bins of about equal count, and one for gaps.
    pub fn of_numbers(count: usize, value: impl Fn(usize) -> f64 + Sync) -> Self {
        let bins = Bins::new((0..count).step_by(count / SAMPLE + 1).map(&value), BINS);
        Self::new((0..count).into_par_iter().map(|item| bins.of(value(item)) as u32).collect())
    }

    /// Bins for numbers, and a cell for each category.
    pub fn of_column(
        column: &Attribute,
        count: usize,
        value: impl Fn(usize) -> f64 + Sync,
    ) -> Self {
        let Some(categories) = column.categories() else {
            return Self::of_numbers(count, value);
        };
        // A gap is NaN, which `min` passes over.
        Self::new((0..count).map(|item| value(item).min(categories.len() as f64) as u32).collect())
    }

    /// The facet of some of the items.
    pub fn select(&self, items: impl Iterator<Item = u32>) -> Self {
        Self { cells: items.map(|item| self.cells[item as usize]).collect(), ..*self }
    }
}

/// Something about an edge that does not depend on which edges are blank.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Covariate {
    Degree(Which),
    NodeAttribute(usize, Which),
    EdgeAttribute(usize),
    Time,
}

/// One of an edge's two values of something about a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Which {
    Source,
    Target,
    Lesser,
    Greater,
}

impl Which {
    /// The two that tell the ends of an edge apart in a graph of this kind.
    pub fn both(kind: Kind) -> [Self; 2] {
        if kind == Kind::Undirected {
            [Self::Lesser, Self::Greater]
        } else {
            [Self::Source, Self::Target]
        }
    }

    pub fn of(self, [source, target]: [f64; 2]) -> f64 {
        match self {
            Self::Source => source,
            Self::Target => target,
            Self::Lesser => source.min(target),
            Self::Greater => source.max(target),
        }
    }
}

impl Covariate {
    /// Each end's degree, and every attribute of the edge or of an end.
    pub fn all(graph: &Graph) -> Vec<Self> {
        let mut all = vec![Self::Degree(Which::Lesser), Self::Degree(Which::Greater)];
        if graph.kind() != Kind::Undirected {
            all.extend([Which::Source, Which::Target].map(Self::Degree));
        }
        for column in 0..graph.node_attributes().len() {
            all.extend(Which::both(graph.kind()).map(|which| Self::NodeAttribute(column, which)));
        }
        // Under a split, the predictions of the rows that train are gone, which says nothing about the other rows.
        let thinned = graph.prediction_column().filter(|_| graph.split().is_some());
        let columns = (0..graph.edge_attributes().len()).filter(|&column| Some(column) != thinned);
        all.extend(columns.map(Self::EdgeAttribute));
        all.extend(graph.timeline().map(|_| Self::Time));
        all
    }

    /// The facet of every `stride`th edge of a graph whose nodes have these `degrees`.
    pub fn facet(self, graph: &Graph, degrees: &[u32], stride: usize) -> Facet {
        let count = graph.observation_count().div_ceil(stride);
        let ends = |item: usize| graph.ends_of((item * stride) as u32).map(|node| node as usize);
        match self {
            Self::Degree(which) => Facet::of_numbers(count, |item| {
                which.of(ends(item).map(|node| degrees[node].into()))
            }),
            Self::NodeAttribute(column, which) => {
                let column = &graph.node_attributes()[column];
                // Binning each node once is far quicker than binning each edge.
                let nodes =
                    Facet::of_column(column, graph.node_count(), |node| column.values()[node]);
                let cell = |item| which.of(ends(item).map(|node| nodes.cells[node].into())) as u32;
                Facet::new((0..count).map(cell).collect())
            }
            Self::Time => Facet::of_numbers(count, |item| graph.time_of((item * stride) as u32)),
            Self::EdgeAttribute(column) => {
                let column = &graph.edge_attributes()[column];
                Facet::of_column(column, count, |item| column.values()[item * stride])
            }
        }
    }
}
