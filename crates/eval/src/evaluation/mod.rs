//! How methods do on a user's own graph.

mod outcome;
mod over_time;
mod page;
mod rounds;
mod verdict;

use std::collections::BTreeMap;
use std::fmt;

use edgecp_graph::{Graph, Question, Questions, Time, WeightedGraph};
use edgecp_method::{Alpha, Error, Fold, Folds, Method};
pub use outcome::{Contribution, Group, Outcome};
pub use rounds::Rounds;
use serde::Serialize;

use crate::{Cell, Mark, Metrics, SHORTFALL_ERRORS, Table, coverage_error, figure, percent};

/// The rows of one period miss together, so a backtest's coverage varies by about this much however many they are.
const PERIOD_ERROR: f64 = 0.012;

/// One hidden weight.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Case {
    /// Its nodes.
    pub ends: [u32; 2],
    /// Its time, or NaN.
    pub time: f64,
    /// The true weight.
    pub weight: f64,
    shown_time: Option<Time>,
    /// The periods since the last known weight, or NaN unless it is a forecast.
    ahead: f64,
    /// The degree of its lesser end.
    degree: u32,
}

impl Case {
    /// Its observation in the graph that it was hidden from.
    pub fn observation(&self, graph: &Graph) -> Option<u32> {
        // A method that knows no time has one row for each edge.
        if self.time.is_nan() {
            graph.edge(self.ends)
        } else {
            graph.observation(self.ends, self.time)
        }
    }
}

/// How several methods did on the same hidden weights.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The share of intervals that may miss.
    pub alpha: Alpha,
    /// The number of weights that were hidden and scored.
    pub hidden: usize,
    /// The number of times from which a backtest forecast them, or zero.
    pub origins: usize,
    /// Whether the blanks were found not to be a random sample.
    pub adapted: bool,
    /// What a reader of the figures must know.
    pub caveats: Vec<String>,
    /// How each method did.
    pub methods: Vec<Outcome>,
    /// The column that the hidden rows are [grouped by](Self::group_by).
    pub column: Option<String>,
    /// The hidden weights.
    #[serde(skip)]
    pub cases: Vec<Case>,
    /// The graph that they came from, by which a report names them.
    #[serde(skip)]
    pub data: Option<WeightedGraph>,
}

impl Evaluation {
    /// Fits each method to the folds and scores it on `test`.
    pub fn run(methods: &[Method], folds: &Folds, test: &Fold) -> Result<Self, Error> {
        let questions = Questions::about_edges(&folds.training().graph, &test.edges);
        Self::run_on(methods, folds, &questions.to_vec(), &test.weights)
    }

    /// Fits each method to the folds and scores it on questions whose weights are the `truth`.
    pub fn run_on(
        methods: &[Method],
        folds: &Folds,
        questions: &[Question],
        truth: &[f64],
    ) -> Result<Self, Error> {
        let mut rounds = Rounds::new(methods);
        rounds.add(folds, questions, truth)?;
        Ok(rounds.finish())
    }

    /// Scores each method in groups of the cases. `group_of` gives a case's position among the groups' `names`.
    pub fn group_by(&mut self, column: &str, names: &[String], group_of: impl Fn(&Case) -> usize) {
        let mut rows: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        self.cases
            .iter()
            .enumerate()
            .for_each(|(row, case)| rows.entry(group_of(case)).or_default().push(row));
        for outcome in &mut self.methods {
            let group = |(&at, rows): (&usize, &Vec<usize>)| {
                Some(outcome.group(names.get(at)?.clone(), rows))
            };
            outcome.by_column = rows.iter().filter_map(group).collect();
        }
        self.column = Some(column.into());
    }

    fn level(&self) -> f64 {
        1.0 - self.alpha.get()
    }

    /// The standard error of a method's coverage on so many of the cases.
    fn coverage_error(&self, outcome: &Outcome, count: usize) -> f64 {
        let of_periods = if self.origins > 0 { PERIOD_ERROR } else { 0.0 };
        coverage_error(self.alpha, outcome.calibration_size, count).hypot(of_periods)
    }

    /// Whether a method's coverage on so many of the cases is too low for chance.
    fn is_short(&self, outcome: &Outcome, coverage: f64, count: usize) -> bool {
        coverage < self.level() - SHORTFALL_ERRORS * self.coverage_error(outcome, count)
    }

    /// A row of scores for each method.
    pub fn table(&self) -> Table {
        let row = |outcome: &Outcome| {
            let Metrics { coverage, width, median_width, ssc, winkler, mae } = outcome.metrics;
            let coverage = Cell::from(percent(coverage))
                .marked(Mark::Bad, self.is_short(outcome, coverage, self.hidden));
            let mut row = vec![outcome.method.into(), coverage];
            row.extend([width, median_width, winkler, mae].map(|value| figure(value).into()));
            row.extend([
                ssc.map_or("–".into(), percent).into(),
                format!("{:.2}", outcome.seconds).into(),
            ]);
            row
        };
        let head = [
            "Method",
            "Coverage",
            "Mean width",
            "Median width",
            "Winkler",
            "Abs. error",
            "SSC",
            "Seconds",
        ];
        Table::new(head, 1, self.methods.iter().map(row).collect())
    }

    /// The first method's coverage and width by the user's column, if there is one.
    pub fn table_by_column(&self) -> Option<Table> {
        let (outcome, column) = self.methods.first().zip(self.column.as_deref())?;
        let row = |group: &Group| {
            let error = 2.0 * self.coverage_error(outcome, group.count);
            let coverage = Cell::from(format!("{} ± {}", percent(group.coverage), percent(error)));
            let coverage =
                coverage.marked(Mark::Bad, self.is_short(outcome, group.coverage, group.count));
            vec![
                group.name.as_str().into(),
                group.count.to_string().into(),
                coverage,
                figure(group.width).into(),
            ]
        };
        Some(Table::new(
            [column, "Hidden", "Coverage", "Mean width"],
            1,
            outcome.by_column.iter().map(row).collect(),
        ))
    }
}

/// Its tables, for a terminal.
impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.table())?;
        self.table_by_column().map_or(Ok(()), |table| write!(f, "\n{table}"))
    }
}
