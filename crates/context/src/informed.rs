//! What this method knows of each node, as inputs for any other network.
//!
//! Whatever rests on weights is kept for each lane, and a version of the inputs is one lane.

use edgecp_graph::{Graph, Kind};
use edgecp_method::{Error, NodeInputs, Settings, Training};
use edgecp_train::Encoding;
use rayon::prelude::*;

use crate::adjacency::{Adjacency, overlaps, weighted_adjacency};
use crate::effort::Effort;
use crate::fields::{Factors, Lanes, Positions, lane_of};
use crate::model::{scale_for, scaled_weights};
use crate::nodes::NodeTable;
use crate::transform::Transform;

/// Means are drawn towards zero by this many made-up weights.
const PRIOR_COUNT: f32 = 0.5;
/// What is taken from a logarithm of a count, so that it lies around zero.
const TYPICAL_LOG: f32 = 2.0;

/// The numbers that sum up the weights in one direction at a node.
const SUMMARY: usize = 5;
const MEAN: usize = 0;

#[derive(Debug)]
struct Informed {
    /// For each node, what no weight enters: its place in the graph and its attributes.
    fixed: Vec<Vec<f32>>,
    /// For leaving edges, and in a directed graph for arriving ones.
    summaries: Vec<Vec<[Lanes; SUMMARY]>>,
    /// The mean of the neighbours' mean weights.
    further: Vec<Lanes>,
    factors: Factors,
    positions: Option<Positions>,
}

/// Informed node inputs: structure, attributes, the weights around a node, its factors, and its position if the
/// weights are distances. Pass it to [`Folds::informed_by`](edgecp_method::Folds::informed_by).
pub fn inform(training: &Training) -> Result<Box<dyn NodeInputs>, Error> {
    let Training { graph, fit, settings, .. } = training;
    settings.progress.report("describing nodes", 0, 1);
    let (_, transform) = scale_for(fit.weights.clone(), false)?;
    let mut weights = scaled_weights(graph, fit.iter(), &transform)?;
    if training.has_questions() {
        return describe(graph, &weights, &transform, settings);
    }
    // A new pair is no part of the structure, so neither may the edges be that calibrate it.
    let fitted: Vec<_> =
        (0..).zip(&weights).filter(|own| !own.1.is_nan()).map(|own| own.0).collect();
    weights.retain(|weight| !weight.is_nan());
    describe(&graph.bare(&fitted), &weights, &transform, settings)
}

fn describe(
    graph: &Graph,
    weights: &[f32],
    transform: &Transform,
    settings: &Settings,
) -> Result<Box<dyn NodeInputs>, Error> {
    let adjacency = weighted_adjacency(graph, weights);
    let nodes = || (0..graph.node_count() as u32).into_par_iter();

    let overlaps = overlaps(graph, &adjacency, &settings.progress)?;
    let table = NodeTable::new(graph, weights);
    let encodings: Vec<_> = table.columns(graph).iter().map(Encoding::of).collect();
    let fixed = |node: u32| {
        let mut inputs = structure(node, &adjacency, &overlaps).to_vec();
        for (column, encoding) in table.columns(graph).iter().zip(&encodings) {
            encoding.encode(column.values()[node as usize], &mut inputs);
        }
        inputs
    };

    let summaries: Vec<Vec<_>> = directions(graph)
        .map(|direction| nodes().map(|node| summary(node, &adjacency, direction)).collect())
        .collect();
    // In a directed graph, of the neighbours' leaving edges.
    let further = |node: u32| {
        let means = adjacency.around(node).map(|(other, _)| summaries[0][other as usize][MEAN]);
        means.fold(Lanes::ZERO, |sum, mean| sum + mean) / Lanes::splat(degree(node, &adjacency))
    };
    let positions = Positions::suit(graph, &adjacency, weights, transform)
        .then(|| Positions::fit(graph, weights, transform, settings));
    Ok(Box::new(Informed {
        fixed: nodes().map(fixed).collect(),
        further: nodes().map(further).collect(),
        factors: Factors::fit(&adjacency, Effort::usual(graph).factor_vectors, settings)?,
        positions: positions.transpose()?,
        summaries,
    }))
}

fn directions(graph: &Graph) -> impl Iterator<Item = usize> {
    0..if graph.kind() == Kind::Directed { 2 } else { 1 }
}

/// A node without edges counts as having one.
fn degree(node: u32, adjacency: &Adjacency) -> f32 {
    adjacency.span(node).len().max(1) as f32
}

/// A node's degree, its neighbours' degrees, and the neighbours that it shares with them.
fn structure(node: u32, adjacency: &Adjacency, overlaps: &[f32]) -> [f32; 6] {
    let own = degree(node, adjacency);
    let mut sums = [0.0; 4];
    for (other, link) in adjacency.around(node) {
        let overlap = overlaps[link.edge as usize];
        let terms = [
            degree(other, adjacency).ln(),
            overlap.ln_1p(),
            (overlap + 1.0).recip(),
            (overlap + 1.0) / own,
        ];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    let [log_degree, log_overlap, inverse_overlap, clustering] = sums.map(|sum| sum / own);
    [
        own.ln() - TYPICAL_LOG,
        own.recip(),
        log_degree - TYPICAL_LOG,
        log_overlap,
        inverse_overlap,
        clustering,
    ]
}

/// The mean, deviation, least, greatest and number of a node's scaled weights in one direction.
fn summary(node: u32, adjacency: &Adjacency, direction: usize) -> [Lanes; SUMMARY] {
    let [mut count, mut sum, mut squares] = [Lanes::ZERO; 3];
    // NaN until a lane has seen a weight.
    let [mut least, mut greatest] = [Lanes::splat(f32::NAN); 2];
    for (other, link) in adjacency.around(node) {
        let scaled = link.scaled_weights[direction];
        if !scaled.is_finite() {
            continue;
        }
        let sees = Lanes::seeing(node, other);
        count += sees;
        sum += sees * Lanes::splat(scaled);
        squares += sees * Lanes::splat(scaled * scaled);
        for lane in (0..sees.0.len()).filter(|&lane| sees.0[lane] > 0.0) {
            least.0[lane] = least.0[lane].min(scaled);
            greatest.0[lane] = greatest.0[lane].max(scaled);
        }
    }
    let mass = count + Lanes::splat(PRIOR_COUNT);
    let mean = sum / mass;
    let deviation = (squares / mass - mean * mean).map(|variance| variance.max(0.0).sqrt());
    let [least, greatest] =
        [least, greatest].map(|own| own.map(|value| if value.is_nan() { 0.0 } else { value }));
    [mean, deviation, least, greatest, count.map(|count| count.ln_1p() - TYPICAL_LOG)]
}

impl NodeInputs for Informed {
    fn width(&self) -> usize {
        let mut inputs = Vec::new();
        self.append(0, 0, &mut inputs);
        inputs.len()
    }

    fn version_without(&self, [source, target]: [u32; 2]) -> usize {
        lane_of(source, target)
    }

    fn append(&self, node: u32, lane: usize, inputs: &mut Vec<f32>) {
        let at = node as usize;
        inputs.extend(&self.fixed[at]);
        let summaries = self.summaries.iter().flat_map(|all| &all[at]).chain([&self.further[at]]);
        let position = self.positions.iter().flat_map(|positions| positions.of_node(node));
        summaries
            .chain(self.factors.of_node(node))
            .chain(position)
            .for_each(|lanes| inputs.push(lanes.0[lane]));
    }
}

#[cfg(test)]
mod tests {
    use edgecp_graph::{Split, WeightedGraph};
    use edgecp_method::Folds;
    use edgecp_synthetic::Shape;

    use super::*;

    /// Both ends' inputs for an edge, in the version that it trains on or in another.
    fn inputs(data: &WeightedGraph, split: &Split, edge: u32, shift: usize) -> Vec<f32> {
        let nodes =
            inform(Folds::new(data, split, Settings::default()).unwrap().training()).unwrap();
        let ends = data.graph().ends_of(edge);
        let mut inputs = Vec::new();
        ends.iter()
            .for_each(|&node| nodes.append(node, nodes.version_without(ends) ^ shift, &mut inputs));
        inputs
    }

    #[test]
    fn an_edge_trains_on_inputs_that_lack_its_weight() {
        for shape in [Shape::PowerLaw, Shape::Grid, Shape::Complete, Shape::Ratings] {
            let mut graph = shape.generate(1500, 1);
            let data = graph.with_blanks(|_| false).unwrap();
            let split = Split::paper(&data.known_edges(), 0);
            // Two weights trade places within one version, which leaves the scale of all weights as it is.
            let row_of = |edge: u32| data.last_rows()[edge as usize];
            let lane =
                |edge: u32| lane_of(data.graph().ends_of(edge)[0], data.graph().ends_of(edge)[1]);
            let (edge, weight) = (split.fit[0], data.weights()[split.fit[0] as usize]);
            let is_partner = |&&other: &&u32| {
                lane(other) == lane(edge) && data.weights()[other as usize] != weight
            };
            let partner = *split.fit.iter().find(is_partner).unwrap();
            graph.rows[row_of(edge)].2 =
                std::mem::replace(&mut graph.rows[row_of(partner)].2, weight);
            let traded = graph.with_blanks(|_| false).unwrap();

            let change = |shift| {
                let [before, after] =
                    [&data, &traded].map(|data| inputs(data, &split, edge, shift));
                before.iter().zip(after).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
            };
            assert!(change(0) < 1e-4 && change(1) > 1e-3, "{shape:?}: {} {}", change(0), change(1));
        }
    }
}
