//! How methods do on a user's own graph.

use edgecp_graph::{Question, Questions};
use edgecp_method::{Alpha, Error, Fold, Folds, Guarantee, Interval, Method, Standing};
use serde::Serialize;

use crate::metrics::coverage_by;
use crate::plot::{self, Axes, Series};
use crate::{
    Block, Cell, Mark, Metrics, Report, SHORTFALL_ERRORS, Table, Trial, coverage_error, figure,
    percent,
};

/// Coverage is plotted by fifths, which show a trend and still hold enough edges each.
const BINS: usize = 5;
/// The alphas at which coverage is plotted: the usual ones, and enough others to draw a line.
const ALPHAS: [f64; 7] = [0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.01];
/// The edges whose intervals are drawn. More bars would run together.
const DRAWN: usize = 120;
/// The edges that are answered again for each alpha. More would take time and hardly move the line.
const REPEATED: usize = 20_000;

/// How one method did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The method's name.
    pub method: &'static str,
    /// Whether its coverage is guaranteed, which takes random blanks too.
    pub guaranteed: bool,
    /// The share of its answers whose guarantee is `none`.
    pub share_without_guarantee: f64,
    /// Its scores.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// The time to train, calibrate and answer.
    pub seconds: f64,
    /// The number of weights that calibrated it.
    pub calibration_size: usize,
    /// `[asked for, reached]` at each level that the method can serve without training again.
    pub coverage_by_level: Vec<[f64; 2]>,
    /// The coverage in each fifth of the hidden edges, from the narrowest intervals up.
    pub coverage_by_width: Vec<f64>,
    /// The same by the degree of the edge's lesser end.
    pub coverage_by_degree: Vec<f64>,
    #[serde(skip)]
    drawn: Vec<(Interval, f64)>,
}

impl Outcome {
    /// A sample of the intervals against the truth.
    pub fn picture(&self, title: &str) -> plot::Plot {
        plot::intervals(title, &self.drawn)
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
    /// Whether the blanks were found not to be a random sample.
    pub adapted: bool,
    /// What a reader of the figures must know.
    pub caveats: Vec<String>,
    /// How each method did.
    pub methods: Vec<Outcome>,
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
        let alpha = folds.training().settings.alpha;
        let degrees = folds.training().graph.degrees();
        let degree = |end: u32| degrees.get(end as usize).map_or(0.0, |&degree| f64::from(degree));
        let lesser_degree =
            |question: &Question| degree(question.ends[0]).min(degree(question.ends[1]));
        let outcome = |method: &Method| {
            let Trial { model, intervals, standings, metrics, seconds } =
                Trial::run_on(|folds| method.fit(folds), folds, questions, truth)?;
            let stride = |most: usize| questions.len().div_ceil(most).max(1);
            let repeated =
                questions.iter().copied().zip(truth.iter().copied()).step_by(stride(REPEATED));
            let (repeated, repeated_truth): (Vec<_>, Vec<_>) = repeated.unzip();
            let at_level = |alpha: f64| {
                let alpha = Alpha::new(alpha).ok()?;
                let intervals = model.intervals(&repeated, alpha).ok()?;
                Some([1.0 - alpha.get(), Metrics::new(&intervals, &repeated_truth, alpha).coverage])
            };
            let binned = |keys: Vec<f64>| coverage_by(&keys, &intervals, truth, BINS);
            let mut drawn: Vec<_> = intervals.iter().copied().zip(truth.iter().copied()).collect();
            drawn.sort_by(|a, b| a.0.prediction.total_cmp(&b.0.prediction));
            let unvouched =
                standings.iter().filter(|standing| standing.guarantee() == Guarantee::None);
            Ok(Outcome {
                method: method.name,
                guaranteed: standings.iter().all(|&standing| standing == Standing::Exact),
                share_without_guarantee: unvouched.count() as f64 / standings.len() as f64,
                metrics,
                seconds,
                calibration_size: model.calibration_size(),
                coverage_by_level: ALPHAS.into_iter().filter_map(at_level).collect(),
                coverage_by_width: if metrics.ssc.is_some() {
                    binned(intervals.iter().map(Interval::width).collect())
                } else {
                    Vec::new()
                },
                coverage_by_degree: binned(questions.iter().map(lesser_degree).collect()),
                drawn: drawn.into_iter().step_by(stride(DRAWN)).collect(),
            })
        };
        let methods = methods.iter().map(outcome).collect::<Result<_, Error>>()?;
        // A level that was cancelled must not pass for one that a method cannot serve.
        folds.training().settings.progress.check()?;
        Ok(Self {
            alpha,
            hidden: questions.len(),
            caveats: Vec::new(),
            adapted: folds.training().shift.is_some(),
            methods,
        })
    }

    /// A row of scores for each method.
    pub fn table(&self) -> Table {
        let level = 1.0 - self.alpha.get();
        let row = |outcome: &Outcome| {
            let Metrics { coverage, width, median_width, ssc, winkler, mae } = outcome.metrics;
            let error = coverage_error(self.alpha, outcome.calibration_size, self.hidden);
            let coverage = Cell::from(percent(coverage))
                .marked(Mark::Bad, coverage < level - SHORTFALL_ERRORS * error);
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

    /// The page, for a graph that is called `name` and was read as `description` says.
    pub fn report(&self, name: &str, description: &str) -> Report {
        let level = 1.0 - self.alpha.get();
        let series = |points: &dyn Fn(&Outcome) -> Vec<[f64; 2]>| -> Vec<_> {
            self.methods
                .iter()
                .map(|outcome| Series { name: outcome.method.into(), points: points(outcome) })
                .collect()
        };
        let by_fifth = |title, x, bins: fn(&Outcome) -> &[f64]| {
            let points = |outcome: &Outcome| {
                (1..).zip(bins(outcome)).map(|(bin, c)| [bin.into(), 100.0 * c]).collect()
            };
            let ideal = [1.0, BINS as f64].map(|bin| [bin, 100.0 * level]);
            plot::lines(Axes { title, x, y: "coverage, %" }, &series(&points), ideal)
        };
        let levels = series(&|outcome| {
            outcome.coverage_by_level.iter().map(|pair| pair.map(|c| 100.0 * c)).collect()
        });
        let axes = Axes {
            title: "Against the level asked for",
            x: "level asked for, %",
            y: "coverage, %",
        };
        let mut blocks = vec![Block::Text(description.into())];
        blocks.extend(self.caveats.iter().map(|caveat| Block::Text(format!("Note: {caveat}."))));
        blocks.extend([
            Block::Text(format!(
                "{} known weights were hidden and predicted with {} intervals. Coverage is marked ✗ where \
                 it is more than three standard errors short. Winkler is the width plus a penalty for \
                 misses, and SSC is the coverage in the worst third of the edges by width.",
                self.hidden,
                percent(level),
            )),
            Block::Table(self.table()),
            Block::Heading("Intervals against the truth".into()),
            Block::Text("A sample of the hidden edges, ordered by prediction. Bars are intervals, and dots are true weights, red where they were missed.".into()),
            Block::Figures(self.methods.iter().map(|outcome| outcome.picture(outcome.method)).collect()),
            Block::Heading("Coverage".into()),
            Block::Text("The dashed line is what was asked for. The guarantee is an average over all edges, so single groups may lie above or below it.".into()),
            Block::Figures(vec![
                plot::lines(axes, &levels, [[50.0; 2], [100.0; 2]]),
                by_fifth("By width", "fifth of the edges, narrowest first", |outcome| &outcome.coverage_by_width),
                by_fifth("By degree", "fifth of the edges, by the lesser end's degree", |outcome| &outcome.coverage_by_degree),
            ]),
        ]);
        Report { title: format!("Edge-weight intervals for {name}"), blocks }
    }
}
