//! Gives columns in memory, with integer ids and attributes, and takes the answers as columns.

use edgecp::{Column, Model, Options, ReadOptions, Source, Table, read_edges};

fn main() -> Result<(), edgecp::Error> {
    // Trips between sixty towns grow with their sizes and fall with their distance.
    let pairs: Vec<(i64, i64)> = (0..60).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    let size = |town: i64| (100 + town * town % 97) as f64;
    let distance = |&(a, b): &(i64, i64)| (a - b) as f64;
    let trips = |pair: &(i64, i64)| size(pair.0) * size(pair.1) / distance(pair);
    let is_counted = |&(a, b): &(i64, i64)| (7 * a + b) % 200 > 0;
    let edges = Table::new([
        Column::integers("source", pairs.iter().map(|pair| pair.0)),
        Column::integers("target", pairs.iter().map(|pair| pair.1)),
        Column::numbers("weight", pairs.iter().map(|pair| is_counted(pair).then(|| trips(pair)))),
        Column::numbers("distance", pairs.iter().map(distance)),
    ])?;
    let nodes =
        Table::new([Column::integers("id", 0..60), Column::numbers("size", (0..60).map(size))])?;

    let [edges, nodes] =
        [("trips", edges), ("towns", nodes)].map(|(name, table)| Source::from_table(name, table));
    let (data, _) = read_edges(edges, Some(nodes), &ReadOptions::default())?;
    let model = Model::fit(&data, &Options::default())?;
    for column in model.table(&model.predict_blanks()?).columns() {
        println!("{}: {:?}", column.name, column.values);
    }
    Ok(())
}
