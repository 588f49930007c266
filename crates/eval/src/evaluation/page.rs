//! The report of an evaluation.

use super::outcome::{BINS, DRAWN};
use super::{Case, Evaluation, Outcome};
use crate::plot::{self, Axes, Plot, Series, WeightAxis};
use crate::{Block, Cell, Report, Table, figure, percent};

/// The dots in a plot of predicted against true. More would only darken it, and swell the page.
const DOTS: usize = 1000;
/// The misses that are listed, and the inputs.
const WORST: usize = 10;
const INPUTS: usize = 25;

/// A method's coverage at some places: each place, the coverage there, and the number of cases behind it.
pub(super) type Coverages = Vec<(f64, f64, usize)>;

impl Evaluation {
    /// The page, for a graph that is called `name` and was read as `description` says.
    pub fn report(&self, name: &str, description: &str) -> Report {
        let mut blocks: Vec<_> = self.verdict_block().into_iter().collect();
        blocks.extend(self.caveats.iter().map(|caveat| Block::Text(format!("Note: {caveat}."))));
        blocks.push(Block::Text(description.into()));
        blocks.push(Block::Table(self.table()));
        blocks.push(Block::Text(
            "Coverage is marked ✗ where it is more than three standard errors short. Winkler is the width plus a \
             penalty for misses, and SSC is the coverage in the worst third of the edges by width."
                .into(),
        ));
        blocks.extend(self.against_the_truth());
        blocks.extend(self.coverage_section());
        blocks.extend(self.time_section());
        if let Some((table, column)) = self.table_by_column().zip(self.column.as_ref()) {
            blocks.extend(section(
                &format!("By {column}"),
                "The first method's coverage, give or take two standard errors.",
                Block::Table(table),
            ));
        }
        blocks.extend(self.totals_section());
        blocks.extend(
            self.methods
                .first()
                .into_iter()
                .flat_map(|first| [self.contributions(first), self.worst_misses(first)].concat()),
        );
        Report { title: format!("Edge-weight intervals for {name}"), blocks }
    }

    fn against_the_truth(&self) -> Vec<Block> {
        let panels = |count: usize, draw: fn(&WeightAxis, &str, &[_]) -> Plot| {
            let samples: Vec<_> =
                self.methods.iter().map(|outcome| outcome.sample(count)).collect();
            let axis = WeightAxis::around(samples.iter().flatten());
            Block::Figures(
                self.methods
                    .iter()
                    .zip(&samples)
                    .map(|(outcome, sample)| draw(&axis, outcome.method, sample))
                    .collect(),
            )
        };
        let dots = "A sample of the hidden edges. On the dashed line a prediction is right, and a red dot was missed by its interval.";
        let bars = "A smaller sample, ordered by prediction. Bars are intervals, and dots are true weights, red where they were missed.";
        [
            section("Predicted against true", dots, panels(DOTS, plot::scatter)),
            section("Intervals against the truth", bars, panels(DRAWN, plot::intervals_on)),
        ]
        .concat()
    }

    fn coverage_section(&self) -> Vec<Block> {
        let by_fifth = |bins: fn(&Outcome) -> &[f64]| -> Vec<Coverages> {
            let fifth = |(bin, &coverage): (u32, &f64)| (bin.into(), coverage, self.hidden / BINS);
            self.methods
                .iter()
                .map(|outcome| (1..).zip(bins(outcome)).map(fifth).collect())
                .collect()
        };
        let [by_width, by_degree] = [
            by_fifth(|outcome| &outcome.coverage_by_width),
            by_fifth(|outcome| &outcome.coverage_by_degree),
        ];
        let scale = self.coverage_scale(&[&by_width, &by_degree]);
        let fifth =
            |place: &f64| if place.fract() == 0.0 { place.to_string() } else { String::new() };
        let levels = |outcome: &Outcome| Series {
            name: outcome.method.into(),
            points: outcome
                .coverage_by_level
                .iter()
                .map(|pair| pair.map(|share| 100.0 * share))
                .collect(),
        };
        let axes = Axes {
            title: "Against the level asked for",
            x: "level asked for, %",
            y: "coverage, %",
        };
        let plots = vec![
            self.coverage_plot(
                ["By width", "fifth of the edges, narrowest first"],
                &by_width,
                scale,
                &fifth,
            ),
            self.coverage_plot(
                ["By degree", "fifth of the edges, by the lesser end's degree"],
                &by_degree,
                scale,
                &fifth,
            ),
            plot::lines(
                axes,
                &self.methods.iter().map(levels).collect::<Vec<_>>(),
                [[50.0; 2], [100.0; 2]],
            ),
        ];
        let text = "The dashed line is what was asked for, and a bar reaches two standard errors each way. The guarantee \
                    is an average over all edges, so single groups may lie above or below it.";
        section("Coverage", text, Block::Figures(plots))
    }

    /// The least and the greatest percentage that some plots of coverage share.
    pub(super) fn coverage_scale(&self, plots: &[&[Coverages]]) -> [f64; 2] {
        let coverages = plots.iter().copied().flatten().flatten().map(|&(_, coverage, _)| coverage);
        [100.0 * (coverages.fold(self.level(), f64::min) - self.alpha.get() / 2.0).max(0.0), 100.0]
    }

    /// Each method's coverages, under a title and over the name of their places.
    pub(super) fn coverage_plot(
        &self,
        [title, x]: [&str; 2],
        coverages: &[Coverages],
        scale: [f64; 2],
        label: &dyn Fn(&f64) -> String,
    ) -> Plot {
        let line = |(outcome, own): (&Outcome, &Coverages)| {
            let points =
                own.iter().map(|&(place, coverage, _)| [place, 100.0 * coverage]).collect();
            let errors: Vec<_> = own
                .iter()
                .map(|&(.., count)| 200.0 * self.coverage_error(outcome, count))
                .collect();
            (Series { name: outcome.method.into(), points }, errors)
        };
        let (series, errors): (Vec<_>, Vec<_>) =
            self.methods.iter().zip(coverages).map(line).unzip();
        let places = || coverages.iter().flatten().map(|&(place, ..)| place);
        let ends = places().reduce(f64::min).zip(places().reduce(f64::max));
        let ideal =
            ends.map(|(first, last)| [first, last].map(|place| [place, 100.0 * self.level()]));
        plot::lines_with_errors(
            Axes { title, x, y: "coverage, %" },
            &series,
            &errors,
            ideal,
            &scale,
            label,
        )
    }

    fn totals_section(&self) -> Vec<Block> {
        let row = |outcome: &Outcome| {
            let [truth, means, predictions] = outcome.totals;
            let beside_truth = |sum: f64| {
                Cell::from(figure(sum)).beside(
                    outcome.has_total().then(|| format!("{:+.1}%", 100.0 * (sum / truth - 1.0))),
                )
            };
            vec![
                outcome.method.into(),
                figure(truth).into(),
                beside_truth(means),
                beside_truth(predictions),
            ]
        };
        let table = Table::new(
            ["Method", "True total", "Sum of means", "Sum of predictions"],
            1,
            self.methods.iter().map(row).collect(),
        );
        section(
            "Totals",
            "Add up the column mean. A prediction is a median, and those fall short where weights have a long tail.",
            Block::Table(table),
        )
    }

    fn contributions(&self, outcome: &Outcome) -> Vec<Block> {
        let rows = outcome.contributions.iter().take(INPUTS);
        let rows: Vec<_> = rows
            .map(|own| vec![own.name.as_str().into(), percent(own.error_growth.max(0.0)).into()])
            .collect();
        if rows.is_empty() {
            return Vec::new();
        }
        let text = format!(
            "How much the absolute error of {} grows when an input is shuffled among the hidden edges. Inputs that say the \
             same cover for each other, so a small figure need not mean that one is useless.",
            outcome.method
        );
        section(
            "What the model leans on",
            &text,
            Block::Table(Table::new(["Input", "Error grows by"], 1, rows)),
        )
    }

    fn worst_misses(&self, outcome: &Outcome) -> Vec<Block> {
        let miss = |row: usize| {
            let (interval, weight) = (outcome.intervals[row], self.cases[row].weight);
            (interval.lower - weight).max(weight - interval.upper)
        };
        let mut missed: Vec<_> = (0..self.cases.len()).filter(|&row| miss(row) > 0.0).collect();
        missed.sort_by(|&a, &b| miss(b).total_cmp(&miss(a)));
        let row = |&row: &usize| {
            let (case, interval) = (&self.cases[row], outcome.intervals[row]);
            let when = case.shown_time.map(|time| format!(", {time}")).unwrap_or_default();
            let figures = [case.weight, interval.prediction, interval.lower, interval.upper]
                .map(|value| figure(value).into());
            [Cell::from(self.name_of(case) + &when)].into_iter().chain(figures).collect()
        };
        if missed.is_empty() {
            return Vec::new();
        }
        let table = Table::new(
            ["Edge", "True", "Prediction", "Lower", "Upper"],
            1,
            missed.iter().take(WORST).map(row).collect(),
        );
        section(
            "The worst misses",
            "The hidden weights that lay furthest outside their intervals. Some may be errors in the data.",
            Block::Table(table),
        )
    }

    /// A case's pair, by its ids if the graph is at hand.
    pub(super) fn name_of(&self, case: &Case) -> String {
        let id = |node: u32| {
            self.data.as_ref().map_or(node.to_string(), |data| data.graph().id(node).into())
        };
        case.ends.map(id).join(" → ")
    }
}

pub(super) fn section(heading: &str, text: &str, content: Block) -> Vec<Block> {
    vec![Block::Heading(heading.into()), Block::Text(text.into()), content]
}
