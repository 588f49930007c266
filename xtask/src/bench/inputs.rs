//! The files on which each job is timed. Their seed chose no default.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;
use edgecp_graph::generator;
use edgecp_synthetic::Shape;
use rand::RngExt;

use super::{EDGES, is_blank};

const SEED: u64 = 77;
const PERIODS: usize = 50;
const NODE_COLUMNS: usize = 1000;
/// The graph that has those has no more edges than this.
const MOST_WIDE_EDGES: usize = 20_000;

/// Writes every file, each with about `size` rows or cells.
pub fn write(folder: &Path, size: usize) -> Result<()> {
    let mut random = generator(SEED, "bench");
    let mut noise = || random.random_range(0.8..1.25);
    let known = |row: usize, weight: f64| {
        if is_blank(row) { String::new() } else { format!("{weight:.4}") }
    };
    let graph = Shape::PowerLaw.generate(size, SEED);
    graph
        .write_csv(fs::File::create(folder.join(EDGES)).map(std::io::BufWriter::new)?, is_blank)?;

    let mut pairs = String::from("source,target\n");
    let mut own = String::from("source,target,weight,guess\n");
    for (row, &(source, target, weight)) in graph.rows.iter().enumerate() {
        writeln!(pairs, "{source},{}", graph.rows[(row + 1) % graph.rows.len()].1)?;
        writeln!(own, "{source},{target},{},{:.4}", known(row, weight), weight * noise())?;
    }

    let mut series = String::from("source,target,weight,time\n");
    for (source, target, mut level) in Shape::PowerLaw.generate(size / PERIODS, SEED).rows {
        for period in 0..PERIODS {
            level *= f64::powf(noise(), 0.2);
            writeln!(series, "{source},{target},{:.4},{period}", level * noise())?;
        }
    }

    let mut matrix = String::new();
    let factors: Vec<_> = (0..size.isqrt() + 2).map(|_| [noise(), noise()]).collect();
    for [a, b] in &factors[1..] {
        let cell = |[c, d]: &[f64; 2]| {
            if noise() < 0.9 {
                String::new()
            } else {
                format!("{:.4}", a * c - b * d + 0.1 * noise())
            }
        };
        writeln!(matrix, "{}", factors.iter().map(cell).collect::<Vec<_>>().join(","))?;
    }

    let wide = Shape::PowerLaw.generate(size.min(MOST_WIDE_EDGES), SEED);
    wide.write_csv(
        fs::File::create(folder.join("wide.csv")).map(std::io::BufWriter::new)?,
        is_blank,
    )?;
    let mut nodes = (0..NODE_COLUMNS)
        .fold(String::from("id"), |header, column| header + &format!(",x{column}"));
    for node in 0..=wide.rows.iter().map(|row| row.0.max(row.1)).max().unwrap_or(0) {
        write!(nodes, "\n{node}")?;
        (0..NODE_COLUMNS).try_for_each(|_| write!(nodes, ",{:.4}", noise()))?;
    }

    for (name, text) in
        [("pairs", pairs), ("own", own), ("series", series), ("matrix", matrix), ("nodes", nodes)]
    {
        fs::write(folder.join(name).with_extension("csv"), text)?;
    }
    Ok(())
}
