//! Timing the library.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::Result;
use edgecp::{
    Column, Format, Model, Options, Pairs, Progress, ReadOptions, Source, WeightedGraph,
    read_edges, write_csv,
};
use edgecp_context::{CONTEXT, UNABRIDGED};
use edgecp_eval::{Cell, Table, Trial};
use edgecp_graph::Split;
use edgecp_method::{Fold, Folds, Settings};

use super::{Case, quality, rounded};

/// The stages in order, under the names by which they report their progress.
const STAGES: [&str; 7] = [
    "reading",
    "choosing the folds",
    "describing edges",
    "training",
    "calibrating",
    "answering",
    "writing",
];

pub fn head() -> impl Iterator<Item = &'static str> {
    ["Graph", "Edges"]
        .into_iter()
        .chain(STAGES)
        .chain(["million CSV rows a second", "million Parquet rows a second"])
}

fn read(case: &Case) -> Result<WeightedGraph> {
    read_file(case, &case.file)
}

fn read_file(case: &Case, file: &Path) -> Result<WeightedGraph> {
    let mut options = ReadOptions::default();
    options.kind = Some(case.graph.kind);
    Ok(read_edges(Source::from_path(file)?, None, &options)?.0)
}

pub fn stages(case: &Case) -> Result<Vec<Cell>> {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let progress = Progress::new({
        let reports = reports.clone();
        move |stage, _, _| {
            reports
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push((stage.to_owned(), Instant::now()))
        }
    });
    progress.report("reading", 0, 1);
    let model = Model::fit(&read(case)?, &Options::default().progress(progress.clone()))?;
    let answers = model.predict_blanks()?;
    progress.report("writing", 0, 1);
    write_csv(&answers, std::io::sink())?;
    progress.report("done", 0, 1);

    let reports = reports.lock().unwrap_or_else(PoisonError::into_inner);
    let seconds = STAGES.map(|stage| {
        reports
            .windows(2)
            .filter(|pair| pair[0].0 == stage)
            .map(|pair| (pair[1].1 - pair[0].1).as_secs_f64())
            .sum::<f64>()
    });
    let rate = |seconds: f64| rounded(case.graph.rows.len() as f64 / seconds / 1e6);
    let rates = [rate(seconds[0]), rate(seconds_to_read_parquet(case)?)];
    Ok(case.labels().into_iter().chain(seconds.map(rounded)).chain(rates).collect())
}

/// The same rows with integer ids, as a data frame would hold them.
fn seconds_to_read_parquet(case: &Case) -> Result<f64> {
    let rows = &case.graph.rows;
    let table = edgecp::Table::new([
        Column::integers("source", rows.iter().map(|row| row.0 as i64)),
        Column::integers("target", rows.iter().map(|row| row.1 as i64)),
        Column::numbers("weight", rows.iter().map(|row| row.2)),
    ])?;
    let path = case.file.with_extension("parquet");
    Format::Parquet.write(&table, std::fs::File::create(&path)?)?;
    let start = Instant::now();
    let _graph = read_file(case, &path)?;
    Ok(start.elapsed().as_secs_f64())
}

fn timed<T>(work: impl FnOnce() -> Result<T, edgecp::Error>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}

pub fn saved_model(case: &Case) -> Result<Table> {
    let path = case.file.with_file_name("model.edgecp");
    let fitted = Model::fit(&read(case)?, &Options::default())?;
    let ((), saving) = timed(|| fitted.save(&path))?;
    let (model, loading) = timed(|| Model::load(&path))?;
    // Half are edges, and half join the ends of two edges and so are mostly new pairs.
    let rows = &case.graph.rows;
    let pair = |row: usize| (rows[row].0.to_string(), rows[row + row % 2].1.to_string());
    let pairs: Pairs = (0..rows.len() / 2).map(pair).collect();
    let (_, answering) = timed(|| model.predict(&pairs))?;
    let singles: Vec<Pairs> = (0..1000).map(|row| Pairs::from_iter([pair(row)])).collect();
    let ((), one_by_one) =
        timed(|| singles.iter().try_for_each(|single| model.predict(single).map(drop)))?;
    let figures = [
        std::fs::metadata(&path)?.len() as f64 / 1e6,
        saving,
        loading,
        pairs.ids.len() as f64 / answering,
        1e6 * one_by_one / singles.len() as f64,
    ];
    let head = ["File, MB", "Save, s", "Load, s", "Pairs a second", "One pair, µs"];
    Ok(Table::new(head, 0, vec![figures.map(rounded).into()]))
}

/// The default, which trains on a sample for a few epochs, beside training on every edge for many.
pub fn savings(case: &Case) -> Result<Table> {
    let data = case.graph.with_blanks(|_| false)?;
    let edges = data.known_edges();
    let split = Split::random(&edges, edges.len() / 25, edges.len() / 5, 0);
    let (folds, test) =
        (Folds::new(&data, &split, Settings::default())?, Fold::new(&data, &split.test)?);
    let (mut rows, mut reference) = (Vec::new(), None);
    for (name, method) in
        [("every edge, 16 epochs, all factors", UNABRIDGED), ("the default", CONTEXT)]
    {
        let Trial { metrics, seconds, .. } = Trial::run(|folds| method.fit(folds), &folds, &test)?;
        let cost = 100.0 * (metrics.width / *reference.get_or_insert(metrics.width) - 1.0);
        let [coverage, width] = quality(&metrics);
        rows.push(vec![
            name.into(),
            rounded(seconds),
            coverage,
            width,
            format!("{cost:+.1}%").into(),
        ]);
    }
    Ok(Table::new(["Training", "Seconds", "Coverage", "Width", "Cost in width"], 1, rows))
}
