//! Answers, verdicts and hidden rows as columns.

use edgecp_eval::Evaluation;
use edgecp_graph::WeightedGraph;
use edgecp_method::Threshold;
use edgecp_read::AskedRows;
use edgecp_table::{Column, Table, Values};

use super::joined::with_rows;
use crate::{Answer, Audit, Decided, Error, Guarantee, Model, Time, Verdict};

/// What every table says about a row.
#[derive(Clone, Copy)]
struct Row<'a> {
    ids: [&'a str; 2],
    /// Its known weight, if the table has those.
    weight: Option<f64>,
    /// The prediction and its bounds.
    interval: [f64; 3],
    time: Option<Time>,
}

impl<'a> From<&Answer<'a>> for Row<'a> {
    fn from(answer: &Answer<'a>) -> Self {
        let Answer { source, target, prediction, lower, upper, time, .. } = *answer;
        Self { ids: [source, target], weight: None, interval: [prediction, lower, upper], time }
    }
}

/// The ids, any weights, the intervals, any times, and then the `last` columns. `data` is the rows' graph.
fn table<'a>(
    count: usize,
    row: impl Fn(usize) -> Row<'a> + Sync,
    data: Option<&WeightedGraph>,
    last: Vec<Column>,
) -> Table {
    let rows = || (0..count).map(&row);
    let has_integer_ids = data.is_some_and(|data| data.provenance().integer_ids);
    let ids = |name: &str, end: usize| {
        let integer = |id: &str| id.parse::<i64>().ok().filter(|number| number.to_string() == id);
        let integers = || rows().map(|row| integer(row.ids[end])).collect::<Option<Vec<_>>>();
        match has_integer_ids.then(integers).flatten() {
            Some(integers) => Column::integers(name, integers),
            None => Column::text(name, rows().map(|row| row.ids[end])),
        }
    };
    let mut columns =
        Vec::from(<[_; 2]>::from(rayon::join(|| ids("source", 0), || ids("target", 1))));
    if rows().any(|row| row.weight.is_some()) {
        columns.push(Column::numbers("weight", rows().map(|row| row.weight)));
    }
    columns.extend(interval_columns(rows));
    if rows().any(|row| row.time.is_some()) {
        let own_name =
            data.and_then(|data| data.graph().timeline()).map(|timeline| timeline.column().name());
        let is_free = |name: &&str| columns.iter().chain(&last).all(|column| column.name != *name);
        let name = own_name.filter(is_free).unwrap_or("time");
        columns.push(Column::new(name, Time::column(rows().map(|row| row.time))));
    }
    // Every column has a value for each row.
    Table::new(columns.into_iter().chain(last)).unwrap_or_default()
}

fn interval_columns<'a, Rows: Iterator<Item = Row<'a>>>(
    rows: impl Fn() -> Rows,
) -> impl Iterator<Item = Column> {
    let names = ["prediction", "lower", "upper"].into_iter().enumerate();
    names.map(move |(at, name)| Column::numbers(name, rows().map(|row| row.interval[at])))
}

fn guarantees(all: impl Iterator<Item = Guarantee>) -> Column {
    Column::text("guarantee", all.map(Guarantee::name))
}

/// The columns of answers that follow their intervals.
fn last_columns(answers: &[Answer]) -> Vec<Column> {
    vec![
        Column::numbers("mean", answers.iter().map(|answer| answer.mean)),
        guarantees(answers.iter().map(|answer| answer.guarantee)),
    ]
}

pub(super) fn of_answers(
    answers: &[Answer],
    data: Option<&WeightedGraph>,
    decided: Vec<Column>,
) -> Table {
    let last = last_columns(answers).into_iter().chain(decided).collect();
    table(answers.len(), |at| (&answers[at]).into(), data, last)
}

fn beside_rows(
    parts: &[AskedRows],
    answers: &[Answer],
    decided: Vec<Column>,
) -> Result<Table, Error> {
    let intervals = interval_columns(|| answers.iter().map(Row::from));
    with_rows(parts, intervals.chain(last_columns(answers)).chain(decided).collect())
}

/// Each asked row with all of its own columns, and then its answer.
///
/// `answers` has those of each of the `parts` in turn. The parts' ids share the first one's columns,
/// and their other columns are joined by name. A column that has the name of one of the answer's gets
/// `input_` before it.
pub fn table_with_rows(parts: &[AskedRows], answers: &[Answer]) -> Result<Table, Error> {
    beside_rows(parts, answers, Vec::new())
}

impl Decided<'_> {
    fn columns(&self) -> Vec<Column> {
        let numbers =
            |name: String, values: &Vec<f64>| Column::new(name, Values::Numbers(values.clone()));
        let mut columns: Vec<_> = self
            .quantiles
            .iter()
            .map(|(share, values)| numbers(format!("q{share}"), values))
            .collect();
        columns.extend(self.chances.as_ref().map(|(threshold, chances)| match threshold {
            Threshold::Above(_) => numbers("chance_above".into(), chances),
            Threshold::Below(_) => numbers("chance_below".into(), chances),
        }));
        columns.extend(
            self.selected
                .as_ref()
                .map(|selected| Column::flags("selected", selected.iter().copied())),
        );
        columns
    }

    /// The columns of [`Model::table`], and then `q0.1` and the like, `chance_above` or `chance_below`, and `selected`.
    pub fn table(&self, model: &Model) -> Table {
        of_answers(&self.answers, Some(&model.data), self.columns())
    }

    /// The same after the rows' own columns, as [`table_with_rows`] has them.
    pub fn table_with_rows(&self, parts: &[AskedRows]) -> Result<Table, Error> {
        beside_rows(parts, &self.answers, self.columns())
    }
}

impl Model {
    /// Answers as the columns `source`, `target`, `prediction`, `lower`, `upper`, the time if there is one, `mean` and
    /// `guarantee`. The ids are integers if the graph's were given as such and these are too, and else text.
    pub fn table(&self, answers: &[Answer]) -> Table {
        of_answers(answers, Some(&self.data), Vec::new())
    }

    /// Verdicts as the ids, `weight`, `prediction`, `lower`, `upper`, any time, `p_value`, `flagged` and `guarantee`.
    pub fn verdict_table(&self, verdicts: &[Verdict]) -> Table {
        let last = vec![
            Column::numbers("p_value", verdicts.iter().map(|own| own.p_value)),
            Column::flags("flagged", verdicts.iter().map(|own| own.flagged)),
            guarantees(verdicts.iter().map(|own| own.answer.guarantee)),
        ];
        let row =
            |at: usize| Row { weight: Some(verdicts[at].weight), ..(&verdicts[at].answer).into() };
        table(verdicts.len(), row, Some(&self.data), last)
    }
}

impl Audit<'_> {
    /// Its rows as the ids, `weight`, `prediction`, `lower`, `upper`, any time, and `chance`.
    pub fn table(&self) -> Table {
        let row = |at: usize| {
            let own = &self.rows[at];
            Row {
                ids: [own.source, own.target],
                weight: Some(own.weight),
                interval: [own.prediction, own.lower, own.upper],
                time: own.time,
            }
        };
        table(
            self.rows.len(),
            row,
            Some(self.data),
            vec![Column::numbers("chance", self.rows.iter().map(|own| own.chance))],
        )
    }
}

/// The rows that an evaluation hid, each with its true `weight` and the first method's answer.
pub fn hidden_rows(evaluation: &Evaluation) -> Table {
    let Some((data, outcome)) = evaluation.data.as_ref().zip(evaluation.methods.first()) else {
        return Table::default();
    };
    let graph = data.graph();
    let listed = data.listed_ends();
    let row = |at: usize| {
        let (case, interval) = (evaluation.cases[at], outcome.intervals[at]);
        let observation = case.observation(graph);
        let ends = observation.map_or(case.ends, |at| listed[at as usize]);
        Row {
            ids: ends.map(|end| graph.id(end)),
            weight: Some(case.weight),
            interval: [interval.prediction, interval.lower, interval.upper],
            time: graph
                .timeline()
                .zip(observation)
                .map(|(timeline, at)| timeline.time(graph.time_of(at))),
        }
    };
    let last = vec![
        Column::numbers("mean", outcome.means.iter().copied()),
        guarantees(outcome.standings.iter().map(|own| own.guarantee())),
    ];
    table(evaluation.cases.len(), row, Some(data), last)
}
