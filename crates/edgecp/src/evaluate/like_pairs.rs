//! Known edges that are like some pairs, and the graph that lacks them.

use edgecp_graph::{
    Graph, GraphBuilder, Hiding, Question, Questions, Split, Timeline, WeightedGraph,
};

use crate::Error;

/// The pairs that stand for them all, as a share of the edges. More would swamp the nodes' degrees.
const MOST_PAIRS: f64 = 0.5;

/// Known edges in the pattern that the pairs would have as blanks.
pub(super) fn choose(
    data: &WeightedGraph,
    pairs: &[Question],
    seed: u64,
) -> Result<Vec<u32>, Error> {
    let graph = data.graph();
    if graph.timeline().is_some_and(Timeline::has_repeats) {
        return Ok(in_series(data, pairs, seed));
    }
    let new_pairs = pairs.iter().filter(|pair| pair.edge.is_none());
    // A hash of the two ends keeps or drops both directions of a pair together.
    let kept_share = MOST_PAIRS * graph.edge_count() as f64 / new_pairs.clone().count() as f64;
    let hash = |[a, b]: [u32; 2]| (a ^ b).wrapping_add(a.min(b) << 16).wrapping_mul(0x9E37_79B9);
    let mut added: Vec<_> = new_pairs
        .filter(|pair| f64::from(hash(pair.ends)) <= kept_share * f64::from(u32::MAX))
        .collect();
    added.sort_by_key(|pair| pair.ends);
    added.dedup_by_key(|pair| pair.ends);

    let known = data.known_edges();
    let questions = Questions::about_edges(graph, &known);
    let questions = questions.to_vec();
    let joined = joined(graph, &questions, &added)?;
    let hidden = super::like_the_blanks(&joined, &joined.known_edges(), seed)?;
    // Each known row of the joined graph has its own edge's number as its weight.
    let mut hidden: Vec<_> =
        hidden.iter().map(|&edge| joined.weights()[edge as usize] as u32).collect();
    hidden.sort_unstable();
    Ok(hidden)
}

/// Every row of some edges if most of the pairs are no edges, and else single rows.
fn in_series(data: &WeightedGraph, pairs: &[Question], seed: u64) -> Vec<u32> {
    let graph = data.graph();
    let mut known = data.known_edges();
    if 2 * pairs.iter().filter(|pair| graph.edge(pair.ends).is_none()).count() <= pairs.len() {
        return Hiding::Random.choose(graph, &known, seed);
    }
    let edges: Vec<_> = (0..graph.edge_count() as u32).collect();
    let taken = Split::random(&edges, 0, (Hiding::SHARE * edges.len() as f64) as usize, !seed).test;
    known.retain(|&at| taken.binary_search(&graph.edge_of(at)).is_ok());
    known
}

/// A graph of some edges, weighted by their numbers, and of some pairs as its blanks.
fn joined(graph: &Graph, edges: &[Question], pairs: &[&Question]) -> Result<WeightedGraph, Error> {
    let rows = || edges.iter().chain(pairs.iter().copied());
    let mut builder = GraphBuilder::new(graph.kind());
    for (line, row) in (1..).zip(rows()) {
        let [source, target] = row.ends.map(|node| node.to_string());
        builder.add_edge(&source, &target, row.edge.map(f64::from), line)?;
    }
    for (at, column) in graph.edge_attributes().iter().enumerate() {
        // What the pairs lack is hidden afterwards, and says nothing of which edges are like them.
        if pairs.iter().all(|pair| !pair.attributes[at].is_nan()) {
            builder.add_edge_attribute(
                column.with_values(rows().map(|row| row.attributes[at]).collect()),
            );
        }
    }
    Ok(builder.build()?)
}

/// The graph without the `hidden` edges, and a question for each that lacks what one of the `pairs` does.
pub(super) fn take_out(
    data: &WeightedGraph,
    hidden: &[u32],
    pairs: &[Question],
) -> Result<(WeightedGraph, Questions), Error> {
    let graph = data.graph();
    let mut questions = Questions::default();
    for (at, &edge) in hidden.iter().enumerate() {
        let pair = pairs.get(at * pairs.len() / hidden.len());
        let value = |column: usize| match pair.is_some_and(|pair| pair.attributes[column].is_nan())
        {
            true => f64::NAN,
            false => graph.edge_attributes()[column].values()[edge as usize],
        };
        questions.push_at(graph, graph.ends_of(edge), None, graph.time_of(edge), value);
    }

    let mut rest = data.without_edges(hidden);
    let newcomers = pairs.first().map_or(&[][..], |pair| pair.newcomers);
    let bare = newcomers.iter().filter(|values| values.iter().all(|value| value.is_nan())).count();
    if 2 * bare > newcomers.len() {
        // Most of the pairs' new nodes come without attributes, and so do those that lost their edges.
        let degrees = rest.graph().degrees();
        let linked: Vec<_> =
            (0..degrees.len()).map(|node| (degrees[node] > 0).then_some(node)).collect();
        rest.set_node_attributes(
            graph.node_attributes().iter().map(|c| c.clone().select(&linked)).collect(),
        )?;
    }
    Ok((rest, questions))
}
