//! Groups of the hidden rows, by a column of the user's.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use edgecp_conformal::Bins;
use edgecp_eval::{Case, Evaluation, figure};
use edgecp_graph::{Attribute, AttributeType, Graph, Time, WeightedGraph};

use crate::Error;

/// A column with no more values than this has a group for each, and a longer list would not be read.
const MOST_GROUPS: usize = 20;
/// Numbers with more are cut into fifths.
const BINS: usize = 5;

/// A column to report coverage by: an attribute of the edges, the time, the sources, the targets, or an attribute of
/// the sources.
#[derive(Debug, Clone)]
pub struct Grouping<'a> {
    graph: &'a Graph,
    /// Each observation's ends, as its row has them.
    listed: Vec<[u32; 2]>,
    name: &'a str,
    column: Column<'a>,
}

#[derive(Debug, Clone, Copy)]
enum Column<'a> {
    OfEdges(&'a Attribute),
    OfSources(&'a Attribute),
    End(usize),
}

impl<'a> Grouping<'a> {
    /// Finds the column, in any letter case.
    pub fn new(data: &'a WeightedGraph, name: &str) -> Result<Self, Error> {
        let graph = &**data.graph();
        let of_edges = graph
            .edge_attributes()
            .iter()
            .chain(graph.timeline().map(|timeline| timeline.column()));
        let ends = data
            .end_names()
            .map_or(["source", "target"], |names| names.each_ref().map(String::as_str));
        let mut columns: Vec<_> =
            of_edges.map(|column| (column.name(), Column::OfEdges(column))).collect();
        columns.extend(ends.into_iter().zip([0, 1].map(Column::End)));
        columns.extend(
            graph.node_attributes().iter().map(|column| (column.name(), Column::OfSources(column))),
        );
        match columns.iter().find(|(own, _)| own.trim().eq_ignore_ascii_case(name.trim())) {
            Some(&(name, column)) => Ok(Self { graph, listed: data.listed_ends(), name, column }),
            None => {
                let columns =
                    columns.iter().take(MOST_GROUPS).map(|(name, _)| format!("{name:?}")).collect();
                Err(Error::NoColumn { name: name.into(), columns })
            }
        }
    }

    /// Scores an evaluation of the same graph in these groups.
    pub fn apply(&self, evaluation: &mut Evaluation) {
        let mut values: Vec<_> = evaluation
            .cases
            .iter()
            .map(|case| self.value(case))
            .filter(|value| !value.is_nan())
            .collect();
        values.sort_unstable_by(f64::total_cmp);
        let mut runs: Vec<_> = values.chunk_by(|a, b| a == b).collect();
        let is_ordered = matches!(self.column, Column::OfEdges(column) | Column::OfSources(column) if column.categories().is_none());
        if is_ordered && runs.len() > MOST_GROUPS {
            let bins = Bins::new(values.iter().copied(), BINS);
            let mut names = vec!["missing".to_owned(); bins.count()];
            for own in values.chunk_by(|a, b| bins.of(*a) == bins.of(*b)) {
                names[bins.of(own[0])] =
                    format!("{} to {}", self.show(own[0]), self.show(own[own.len() - 1]));
            }
            return evaluation.group_by(self.name, &names, |case| bins.of(self.value(case)));
        }
        if !is_ordered {
            runs.sort_by_key(|run| Reverse(run.len()));
            runs.truncate(MOST_GROUPS);
        }
        let groups: BTreeMap<_, _> =
            runs.iter().enumerate().map(|(at, run)| (run[0].to_bits(), at)).collect();
        let names: Vec<_> = runs
            .iter()
            .map(|run| self.show(run[0]))
            .chain(["all others".into(), "missing".into()])
            .collect();
        evaluation.group_by(self.name, &names, |case| {
            let value = self.value(case);
            groups
                .get(&value.to_bits())
                .copied()
                .unwrap_or(runs.len() + usize::from(value.is_nan()))
        });
    }

    fn value(&self, case: &Case) -> f64 {
        let observation = case.observation(self.graph);
        let ends = observation.map_or(case.ends, |at| self.listed[at as usize]);
        let (column, row) = match self.column {
            Column::End(end) => return ends[end].into(),
            Column::OfSources(column) => (column, Some(ends[0])),
            Column::OfEdges(column) => (column, observation),
        };
        row.and_then(|row| column.values().get(row as usize)).map_or(f64::NAN, |value| value + 0.0)
    }

    fn show(&self, value: f64) -> String {
        let (Column::OfEdges(column) | Column::OfSources(column)) = self.column else {
            return self.graph.id(value as u32).into();
        };
        let date =
            edgecp_table::date_at(value).filter(|_| column.value_type() == AttributeType::Dates);
        match (column.categories(), date) {
            (Some(categories), _) => categories.get(value as usize).cloned().unwrap_or_default(),
            (None, Some(date)) => Time::Date(date).to_string(),
            (None, None) if value.fract() == 0.0 => Time::Number(value).to_string(),
            (None, None) => figure(value),
        }
    }
}
