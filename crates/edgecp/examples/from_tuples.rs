//! Learns a multiplication table from plain tuples, and answers pairs that were left out of it.

use edgecp::{Kind, Model, Options, Pairs, WeightedGraph};

fn main() -> Result<(), edgecp::Error> {
    let table =
        (1..=40).flat_map(|a| (1..=40).map(move |b| (a, b))).filter(|(a, b)| (a + 3 * b) % 11 > 0);
    let rows = table.map(|(a, b)| (a.to_string(), b.to_string(), Some(f64::from(a * b))));
    let data = WeightedGraph::from_edges(Kind::Bipartite, rows)?;

    let model = Model::fit(&data, &Options::default().alpha(0.05)?)?;
    for answer in model.predict(&Pairs::from_iter([("7", "5"), ("20", "19")]))? {
        println!(
            "{} × {} lies between {} and {}",
            answer.source, answer.target, answer.lower, answer.upper
        );
    }
    Ok(())
}
