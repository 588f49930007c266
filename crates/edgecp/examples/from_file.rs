//! Answers the blank rows of an edge list: `cargo run --release --example from_file edges.csv`.

use edgecp::{Model, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of an edge list with blank weights")?;
    let data = edgecp::read(path)?;
    let model = Model::fit(&data, &Options::default())?;
    edgecp::write_csv(&model.predict_blanks()?, std::io::stdout())?;
    Ok(())
}
