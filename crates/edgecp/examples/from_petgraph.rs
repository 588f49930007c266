//! Fills in the unknown distances of a petgraph graph.

use edgecp::petgraph::graph::UnGraph;
use edgecp::{Model, Options, WeightedGraph};

fn main() -> Result<(), edgecp::Error> {
    // Fifty towns on a spiral, with one distance in a hundred unknown.
    let mut map = UnGraph::<String, Option<f64>>::default();
    let towns: Vec<_> = (0..50).map(|town| map.add_node(format!("town {town}"))).collect();
    let place = |town: usize| [f64::cos, f64::sin].map(|axis| town as f64 * axis(town as f64));
    for (road, (a, b)) in (0..50).flat_map(|a| (0..a).map(move |b| (a, b))).enumerate() {
        let distance = f64::hypot(place(a)[0] - place(b)[0], place(a)[1] - place(b)[1]);
        map.add_edge(towns[a], towns[b], (road % 100 > 0).then_some(distance));
    }

    let model = Model::fit(&WeightedGraph::from_petgraph(&map)?, &Options::default())?;
    for answer in model.predict_blanks()? {
        println!(
            "{} to {}: {:.2} to {:.2}",
            answer.source, answer.target, answer.lower, answer.upper
        );
    }
    Ok(())
}
