//! A fitted model.

use std::path::PathBuf;

use edgecp::{AskedRows, Pairs, ReadOptions, USUAL_FDR, WeightedGraph};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyDict};

use crate::errors::Error;
use crate::graph::refuse_several;
use crate::keywords::Keywords;
use crate::tables::{Input, Table, pack_rows};
use crate::work::Runner;

/// A table of answers, and what a caller must know about it.
#[derive(IntoPyObject)]
pub struct Answers {
    table: Table,
    pub caveats: Vec<String>,
    /// The names of the asked rows' own columns of sources, of targets and of any times.
    key_names: Vec<String>,
}

impl Answers {
    /// `pair_rows` are the pairs as they were given. With `parts`, the table has all of those rows' columns.
    pub fn of(
        model: &edgecp::Model,
        with_blanks: bool,
        pairs: &Pairs,
        pair_rows: &AskedRows,
        parts: Option<Vec<AskedRows>>,
    ) -> anyhow::Result<Self> {
        let decided = model.decide(with_blanks, pairs)?;
        let table = parts
            .map_or_else(|| Ok(decided.table(model)), |parts| decided.table_with_rows(&parts))?;
        Ok(Self {
            table: Table::new(table, model.permissions()),
            caveats: [model.caveats_for(pairs), model.caveats_of(&decided.answers)].concat(),
            key_names: key_names(model, pair_rows),
        })
    }
}

fn key_names(model: &edgecp::Model, rows: &AskedRows) -> Vec<String> {
    let ends = rows.ends.iter().filter_map(|&end| rows.table.columns().get(end));
    let time = model.timeline().and_then(|timeline| rows.table.column(timeline.column().name()));
    ends.chain(time).map(|column| column.name.clone()).collect()
}

/// A graph in a few words.
pub fn describe(data: &WeightedGraph) -> String {
    let graph = data.graph();
    let article = if graph.kind() == edgecp::Kind::Undirected { "an" } else { "a" };
    let when = graph.timeline().map(|timeline| {
        let [first, last] = timeline.span().map(|time| timeline.time(time));
        format!(" from {first} to {last}")
    });
    let (nodes, edges, blanks) = (graph.node_count(), graph.edge_count(), data.blanks().len());
    format!(
        "{article} {} graph of {nodes} nodes and {edges} edges{}, with {blanks} blanks",
        graph.kind(),
        when.unwrap_or_default()
    )
}

/// A trained and calibrated model.
#[pyclass(frozen, module = "edgecp._native")]
pub struct Model(pub edgecp::Model);

impl Model {
    /// Does some work with the model, at the level `alpha` if that is given.
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        runner: &Runner,
        alpha: Option<f64>,
        work: impl FnOnce(edgecp::Model) -> anyhow::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let model = self.0.clone();
        runner.run(py, move |progress| {
            work(
                alpha
                    .into_iter()
                    .try_fold(model.with_progress(progress), edgecp::Model::with_alpha)?,
            )
        })
    }
}

fn add_nodes(
    pairs: &mut Pairs,
    nodes: Option<Input>,
    model: &edgecp::Model,
    options: &ReadOptions,
) -> anyhow::Result<()> {
    if let Some(nodes) = nodes {
        pairs.nodes = Some(model.read_nodes(&nodes.open()?, options)?);
    }
    Ok(())
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, runner: Runner) -> PyResult<Self> {
        runner.run(py, move |progress| Ok(Self(edgecp::Model::load_with_progress(path, progress)?)))
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: PyBackedBytes, runner: Runner) -> PyResult<Self> {
        runner.run(py, move |progress| {
            Ok(Self(edgecp::Model::from_bytes_with_progress(&bytes, progress)?))
        })
    }

    fn to_bytes(&self, py: Python<'_>, runner: Runner) -> PyResult<Vec<u8>> {
        self.run(py, &runner, None, |model| Ok(model.to_bytes()?))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, runner: Runner) -> PyResult<()> {
        self.run(py, &runner, None, |model| Ok(model.save(path)?))
    }

    #[getter]
    fn method(&self) -> &'static str {
        self.0.method()
    }

    #[getter]
    fn alpha(&self) -> f64 {
        self.0.alpha()
    }

    #[getter]
    fn calibration_size(&self) -> usize {
        self.0.calibration_size()
    }

    #[getter]
    fn description(&self) -> String {
        describe(self.0.data())
    }

    #[getter]
    fn caveats(&self) -> Vec<String> {
        let refitted = self.0.was_refitted().then(|| edgecp::REFITTED.into());
        refitted.into_iter().chain(self.0.caveats()).collect()
    }

    /// Answers the pairs or the next periods, or else the blanks.
    fn predict(
        &self,
        py: Python<'_>,
        pairs: Option<Input>,
        nodes: Option<Input>,
        keywords: &Bound<'_, PyDict>,
        runner: Runner,
    ) -> PyResult<Answers> {
        let keywords = Keywords::new(keywords)?;
        let (alpha, decisions, ahead) =
            (keywords.take("alpha")?, keywords.of_decisions()?, keywords.ahead()?);
        let mut options = keywords.of_table()?;
        options.pairs_header = options.header;
        let all_columns = keywords.take("all_columns")?.unwrap_or(false);
        keywords.finish()?;
        refuse_several([("pairs", pairs.is_some()), ("ahead", ahead.is_some())])?;
        let with_blanks = pairs.is_none() && ahead.is_none();
        if with_blanks && all_columns {
            return Err(Error::new_err(
                "a model does not keep every column of its rows; pass pairs with all_columns=True",
            ));
        }
        if with_blanks && self.0.data().blanks().is_empty() {
            return Err(Error::new_err(
                "there is nothing to answer, because every row has a weight; pass pairs or ahead=...",
            ));
        }
        self.run(py, &runner, alpha, move |model| {
            let model = model.with_decisions(decisions)?;
            let (mut pairs, rows) = match (pairs, ahead) {
                (Some(pairs), _) => model.read_pairs_and_rows(&pairs.open()?, &options)?,
                (None, Some(periods)) => model.next_periods(periods)?,
                (None, None) => Default::default(),
            };
            add_nodes(&mut pairs, nodes, &model, &options)?;
            Answers::of(&model, with_blanks, &pairs, &rows, all_columns.then(|| vec![rows.clone()]))
        })
    }

    /// The verdicts on fresh measurements, and each one's position among those.
    fn audit<'py>(
        &self,
        py: Python<'py>,
        new: Input,
        nodes: Option<Input>,
        keywords: &Bound<'_, PyDict>,
        runner: Runner,
    ) -> PyResult<(Answers, Bound<'py, PyByteArray>)> {
        let keywords = Keywords::new(keywords)?;
        let (alpha, options) = (keywords.take("alpha")?, keywords.of_table()?);
        let fdr = keywords.take("fdr")?.unwrap_or(USUAL_FDR);
        keywords.finish()?;
        let (answers, rows) = self.run(py, &runner, alpha, move |model| {
            let (mut pairs, given, weights) = model.read_measurements(&new.open()?, &options)?;
            add_nodes(&mut pairs, nodes, &model, &options)?;
            let verdicts = model.audit(&pairs, &weights, fdr)?;
            let rows: Vec<_> = verdicts.iter().map(|verdict| verdict.row).collect();
            let answers = Answers {
                table: Table::new(model.verdict_table(&verdicts), model.permissions()),
                caveats: model.caveats_of_audit(&verdicts, fdr),
                key_names: key_names(&model, &given),
            };
            Ok((answers, rows))
        })?;
        Ok((answers, pack_rows(py, rows)))
    }
}
