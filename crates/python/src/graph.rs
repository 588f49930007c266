//! A graph that has been read, and what can be done with it.

use std::path::PathBuf;
use std::sync::Arc;

use edgecp::{AskedRows, Grouping, Pairs, ReadOptions, Summary, WeightedGraph, names};
use edgecp_cli::Output;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};

use crate::errors::{Error, exception};
use crate::keywords::Keywords;
use crate::model::{Answers, Model};
use crate::tables::{Input, Table, pack_rows};
use crate::work::Runner;

/// Refuses an output that cannot be written, or is one of the inputs, before any work is done.
#[pyfunction]
pub fn check_output(path: PathBuf, inputs: Vec<PathBuf>, is_table: bool) -> PyResult<()> {
    let inputs: Vec<_> = inputs.iter().map(|input| Some(input.as_path())).collect();
    let output = Output::new(Some(&path), &inputs).map_err(exception)?;
    if is_table { output.for_table().map(drop).map_err(exception) } else { Ok(()) }
}

/// A graph, with the settings that it was read by.
#[pyclass(frozen, module = "edgecp._native")]
#[derive(Clone)]
pub struct Graph {
    data: WeightedGraph,
    summary: Summary,
    /// The blank rows with all of their columns, if those were asked for.
    rows: Option<AskedRows>,
    options: ReadOptions,
    /// The positions of the rows without a weight.
    blank_rows: Arc<[usize]>,
}

impl Graph {
    /// The pairs of a table, or else those of the next periods.
    fn asked(
        &self,
        pairs: Option<Input>,
        ahead: Option<usize>,
    ) -> anyhow::Result<(Pairs, AskedRows)> {
        Ok(match (pairs, ahead) {
            (Some(pairs), _) => {
                edgecp::read_pairs_about(&self.data, &pairs.open()?, &self.options)?
            }
            (None, Some(periods)) => edgecp::next_periods(&self.data, periods)?,
            (None, None) => Default::default(),
        })
    }
}

/// An evaluation in each of its forms.
#[derive(IntoPyObject)]
struct Evaluation {
    json: String,
    text: String,
    page: String,
    hidden: Table,
}

/// Refuses more than one of the keywords that say what to ask.
pub fn refuse_several<const N: usize>(given: [(&str, bool); N]) -> PyResult<()> {
    let names: Vec<_> =
        given.iter().filter(|(_, is_given)| *is_given).map(|(name, _)| *name).collect();
    if names.len() > 1 {
        Err(Error::new_err(format!("{} cannot be given together", names.join(" and "))))
    } else {
        Ok(())
    }
}

#[pymethods]
impl Graph {
    /// Reads a graph, and gives the keywords that were not for that.
    #[staticmethod]
    fn read<'py>(
        edges: Input,
        nodes: Option<Input>,
        keywords: &Bound<'py, PyDict>,
        runner: Runner,
    ) -> PyResult<(Self, Bound<'py, PyDict>)> {
        let (py, keywords) = (keywords.py(), Keywords::new(keywords)?);
        let options = keywords.of_graph()?;
        let keeps_rows = keywords.take("all_columns")?.unwrap_or(false);
        let graph = runner.run(py, move |_| {
            let (edges, nodes) = (edges.open()?, nodes.map(Input::open).transpose()?);
            let (data, summary, rows) = match keeps_rows {
                true => edgecp::read_edges_and_rows(edges, nodes, &options)
                    .map(|(data, summary, rows)| (data, summary, Some(rows)))?,
                false => edgecp::read_edges(edges, nodes, &options)
                    .map(|(data, summary)| (data, summary, None))?,
            };
            Ok(Self { blank_rows: data.blank_rows().into(), data, summary, rows, options })
        })?;
        Ok((graph, keywords.rest()))
    }

    /// The names of the columns of sources, of targets and of any times, unless it was a matrix.
    #[getter]
    fn key_names(&self) -> Option<Vec<String>> {
        let time = self.data.graph().timeline().map(|timeline| timeline.column().name().into());
        (!self.summary.is_matrix)
            .then(|| self.summary.columns[..2].iter().cloned().chain(time).collect())
    }

    /// What the command's summary would show to be amiss.
    #[getter]
    fn caveats(&self) -> Vec<String> {
        self.summary.caveats()
    }

    #[getter]
    fn is_undirected(&self) -> bool {
        self.data.graph().kind() == edgecp::Kind::Undirected
    }

    fn blank_rows<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        pack_rows(py, self.blank_rows.iter().copied())
    }

    fn fit(&self, py: Python<'_>, keywords: &Bound<'_, PyDict>, runner: Runner) -> PyResult<Model> {
        let (keywords, data) = (Keywords::new(keywords)?, self.data.clone());
        let options = keywords.of_method()?;
        keywords.finish()?;
        runner.run(py, move |progress| {
            Ok(Model(edgecp::Model::fit(&data, &options.progress(progress))?))
        })
    }

    fn predict(
        &self,
        py: Python<'_>,
        pairs: Option<Input>,
        keywords: &Bound<'_, PyDict>,
        runner: Runner,
    ) -> PyResult<Answers> {
        let (keywords, graph) = (Keywords::new(keywords)?, self.clone());
        let options = keywords.of_method()?.decisions(keywords.of_decisions()?);
        let ahead = keywords.ahead()?;
        keywords.finish()?;
        refuse_several([("pairs", pairs.is_some()), ("ahead", ahead.is_some())])?;
        if self.data.blanks().is_empty() && pairs.is_none() && ahead.is_none() {
            return Err(Error::new_err(
                "there is nothing to answer, because every row has a weight. Leave some weights empty, pass pairs=... or \
                 ahead=..., or call edgecp.evaluate to see how well they can be predicted",
            ));
        }
        runner.run(py, move |progress| {
            let options = options.progress(progress);
            let (pairs, pair_rows) = graph.asked(pairs, ahead)?;
            let model = edgecp::Model::fit_for(&graph.data, &pairs, &options)?;
            let parts = graph.rows.map(|blank_rows| vec![blank_rows, pair_rows.clone()]);
            let mut answers = Answers::of(&model, true, &pairs, &pair_rows, parts)?;
            answers.caveats.splice(..0, model.caveats());
            Ok(answers)
        })
    }

    /// The audit's table, each of its rows' position in the graph's table, and its caveats.
    fn audit<'py>(
        &self,
        py: Python<'py>,
        keywords: &Bound<'_, PyDict>,
        runner: Runner,
    ) -> PyResult<(Table, Bound<'py, PyByteArray>, Vec<String>)> {
        let (keywords, data) = (Keywords::new(keywords)?, self.data.clone());
        let options = keywords.of_training()?;
        keywords.finish()?;
        let (table, rows, caveats) = runner.run(py, move |progress| {
            let options = options.progress(progress);
            let audit = edgecp::audit(&data, &options)?;
            let rows: Vec<_> = audit.rows.iter().map(|suspect| suspect.row).collect();
            Ok((Table::new(audit.table(), data.provenance().permissions), rows, audit.caveats))
        })?;
        Ok((table, pack_rows(py, rows), caveats))
    }

    /// The evaluation, and the positions of its hidden rows in the graph's table.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        name: String,
        pairs: Option<Input>,
        keywords: &Bound<'_, PyDict>,
        runner: Runner,
    ) -> PyResult<(Evaluation, Bound<'py, PyByteArray>)> {
        let (keywords, graph) = (Keywords::new(keywords)?, self.clone());
        let options = keywords.of_training()?;
        let (methods, by) = (keywords.texts("methods")?, keywords.column("by")?);
        let (hiding, ahead) = (keywords.choice("blank", names::HIDINGS)?, keywords.ahead()?);
        let report: Option<PathBuf> = keywords.take("report")?;
        keywords.finish()?;
        refuse_several([
            ("pairs", pairs.is_some()),
            ("ahead", ahead.is_some()),
            ("blank", hiding.is_some()),
        ])?;
        let (evaluation, rows) = runner.run(py, move |progress| {
            let options = options.progress(progress);
            let data = &graph.data;
            let grouping = by.map(|column| Grouping::new(data, &column)).transpose()?;
            let mut evaluation = match ahead {
                Some(periods) => edgecp::backtest(data, periods, &methods, &options)?,
                None if pairs.is_some() => {
                    edgecp::evaluate_for(data, &graph.asked(pairs, None)?.0, &methods, &options)?
                }
                None => edgecp::evaluate(data, &methods, hiding, &options)?,
            };
            grouping.iter().for_each(|grouping| grouping.apply(&mut evaluation));
            let page = evaluation
                .report(&name, &format!("It is {}.", crate::model::describe(data)))
                .to_html();
            let permissions = data.provenance().permissions;
            if let Some(path) = report {
                Output::new(Some(&path), &[])?
                    .write(permissions, |out| out.write_all(page.as_bytes()))?;
            }
            let last_rows = data.last_rows();
            let hidden = evaluation.cases.iter().filter_map(|case| case.observation(data.graph()));
            let rows: Vec<_> = hidden.map(|at| last_rows[at as usize]).collect();
            let found = Evaluation {
                json: serde_json::to_string(&evaluation)?,
                text: evaluation.to_string(),
                page,
                hidden: Table::new(edgecp::hidden_rows(&evaluation), permissions),
            };
            Ok((found, rows))
        })?;
        Ok((evaluation, pack_rows(py, rows)))
    }
}
