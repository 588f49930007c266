//! Ways to sort edges into cells by what is visible about them.

use edgecp_conformal::Bins;
use edgecp_graph::{Graph, Kind};
use rayon::prelude::*;

/// The most bins in a family. Gaps have one more.
const BINS: usize = 14;
/// No family has more cells.
pub(crate) const CELLS: usize = BINS + 1;
const MOST_ATTRIBUTES: usize = 16;
const SAMPLE: usize = 20_000;

/// The cell of each edge.
pub(crate) type Family = Vec<u8>;

/// A family for each end's degree, and for each attribute of the edge or of an end.
pub(crate) fn families(graph: &Graph) -> Vec<Family> {
    let degrees: Vec<_> = graph.degrees().into_iter().map(f64::from).collect();
    let at_ends =
        |values: &[f64], edge: usize| graph.ends()[edge].map(|node| values[node as usize]);
    let mut families = Vec::new();
    let mut add_ends = |values: &[f64], ordered: bool| {
        for end in 0..2 {
            families.push(family(graph, |edge| {
                let [a, b] = at_ends(values, edge);
                if ordered { [a, b][end] } else { [a.min(b), a.max(b)][end] }
            }));
        }
    };
    let ordered = graph.kind() != Kind::Undirected;
    add_ends(&degrees, false);
    if ordered {
        add_ends(&degrees, true);
    }
    for column in graph.node_attributes().iter().take(MOST_ATTRIBUTES) {
        add_ends(column.values(), ordered);
    }
    let columns = graph.edge_attributes().iter().take(MOST_ATTRIBUTES);
    families.extend(columns.map(|column| family(graph, |edge| column.values()[edge])));
    families
}

fn family(graph: &Graph, value: impl Fn(usize) -> f64 + Sync) -> Family {
    let edges = 0..graph.edge_count();
    let bins = Bins::new(edges.clone().step_by(edges.len() / SAMPLE + 1).map(&value), BINS);
    edges.into_par_iter().map(|edge| bins.of(value(edge)) as u8).collect()
}

/// How many blanks lie in a cell that has no known edge.
pub(crate) fn unmatched(families: &[Family], blank: &[bool]) -> usize {
    let known_cells = |family: &Family| {
        let mut known = [false; CELLS];
        family.iter().zip(blank).for_each(|(&cell, &blank)| known[usize::from(cell)] |= !blank);
        known
    };
    let known: Vec<_> = families.iter().map(known_cells).collect();
    let is_alone = |&edge: &usize| {
        families.iter().zip(&known).any(|(family, known)| !known[usize::from(family[edge])])
    };
    (0..blank.len()).filter(is_alone).count()
}
