//! The report's part about a graph over time.

use std::collections::BTreeMap;

use edgecp_graph::{Time, Timeline, WeightedGraph};

use super::page::{Coverages, section};
use super::{Evaluation, Group, Outcome};
use crate::Block;
use crate::plot::{self, Axes, Plot, Series};

/// The pairs whose series are drawn, by their ranks in size: the largest, and three ever smaller ones.
const SHOWN_RANKS: [f64; 4] = [1.0, 0.9, 0.6, 0.3];
/// The most rows of a series that are drawn.
const SHOWN_ROWS: usize = 150;
/// From this span in seconds, an axis of dates names the months. Within the second, it names the hours.
const LONG_SPAN: f64 = 200.0 * 86_400.0;
const SHORT_SPAN: f64 = 5.0 * 86_400.0;

impl Evaluation {
    pub(super) fn time_section(&self) -> Vec<Block> {
        let Some((data, timeline)) =
            self.data.as_ref().and_then(|data| Some((data, data.graph().timeline()?)))
        else {
            return Vec::new();
        };
        let coverages = |groups: fn(&Outcome) -> &[Group]| -> Vec<Coverages> {
            let of = |outcome| {
                groups(outcome)
                    .iter()
                    .map(|group| (group.place, group.coverage, group.count))
                    .collect()
            };
            self.methods.iter().map(of).collect()
        };
        let [by_period, by_horizon] =
            [coverages(|outcome| &outcome.by_period), coverages(|outcome| &outcome.by_horizon)];
        let scale = self.coverage_scale(&[&by_period, &by_horizon]);
        let time = labeller(timeline, self.cases.iter().map(|case| case.time));
        let mut plots = vec![
            self.coverage_plot(["Coverage by period", "time"], &by_period, scale, &time),
            self.width_plot(["Width by period", "time"], |outcome| &outcome.by_period, &time),
        ];
        if by_horizon.iter().any(|own| own.len() > 1) {
            let whole =
                |place: &f64| if place.fract() == 0.0 { place.to_string() } else { String::new() };
            plots.push(self.coverage_plot(
                ["Coverage by horizon", "periods ahead"],
                &by_horizon,
                scale,
                &whole,
            ));
            plots.push(self.width_plot(
                ["Width by horizon", "periods ahead"],
                |outcome| &outcome.by_horizon,
                &whole,
            ));
        }
        let text = "All pairs of a period move together, so one period's coverage can lie far from the mean.";
        let mut blocks = section("Over time", text, Block::Figures(plots));
        if timeline.has_repeats() {
            let text = "The largest pair and some smaller ones. Bars are the first method's intervals, and red dots were missed.";
            blocks.extend(section(
                "Some series",
                text,
                Block::Figures(self.series_plots(data, timeline)),
            ));
        }
        blocks
    }

    fn width_plot(
        &self,
        [title, x]: [&str; 2],
        groups: fn(&Outcome) -> &[Group],
        label: &dyn Fn(&f64) -> String,
    ) -> Plot {
        let line = |outcome| Series {
            points: groups(outcome).iter().map(|group| [group.place, group.width]).collect(),
            name: outcome.method.into(),
        };
        let series: Vec<_> = self.methods.iter().map(line).collect();
        plot::lines_with_errors(
            Axes { title, x, y: "mean width" },
            &series,
            &[],
            None,
            &[0.0],
            label,
        )
    }

    fn series_plots(&self, data: &WeightedGraph, timeline: &Timeline) -> Vec<Plot> {
        let mut rows_of: BTreeMap<[u32; 2], Vec<usize>> = BTreeMap::new();
        self.cases
            .iter()
            .enumerate()
            .for_each(|(row, case)| rows_of.entry(case.ends).or_default().push(row));
        let most = rows_of.values().map(Vec::len).max().unwrap_or(0);
        let size = |rows: &[usize]| {
            rows.iter().map(|&row| self.cases[row].weight.abs()).sum::<f64>() / rows.len() as f64
        };
        let mut pairs: Vec<_> =
            rows_of.into_iter().filter(|(_, rows)| 2 * rows.len() >= most).collect();
        pairs.sort_by(|a, b| size(&a.1).total_cmp(&size(&b.1)));
        let mut ranks =
            SHOWN_RANKS.map(|rank| (rank * pairs.len().saturating_sub(1) as f64) as usize).to_vec();
        ranks.dedup();

        let plot = |rank: usize| {
            let (outcome, (ends, rows)) = self.methods.first().zip(pairs.get(rank))?;
            let known = timeline
                .of_edge(data.graph().edge(*ends)?)
                .filter(|&at| !data.weights()[at].is_nan());
            let series: Vec<_> = known
                .rev()
                .take(SHOWN_ROWS)
                .map(|at| [timeline.times()[at], data.weights()[at]])
                .collect();
            let forecast = |&row: &usize| {
                (self.cases[row].time, outcome.intervals[row], self.cases[row].weight)
            };
            let first = series.last()?[0];
            let forecasts: Vec<_> =
                rows.iter().map(forecast).filter(|&(time, ..)| time >= first).collect();
            let label = labeller(timeline, series.iter().map(|[time, _]| *time));
            Some(plot::band(&self.name_of(&self.cases[rows[0]]), &series, &forecasts, &label))
        };
        ranks.into_iter().filter_map(plot).collect()
    }
}

/// What names the places on an axis that holds some `times`.
fn labeller<T: Iterator<Item = f64> + Clone>(
    timeline: &Timeline,
    times: T,
) -> impl Fn(&f64) -> String + use<'_, T> {
    let span = times.clone().fold(f64::MIN, f64::max) - times.fold(f64::MAX, f64::min);
    move |&time| match timeline.time(time) {
        Time::Date(date) if span > LONG_SPAN => date.strftime("%Y-%m").to_string(),
        Time::Date(date) if span > SHORT_SPAN => date.strftime("%b %-d").to_string(),
        Time::Date(date) => date.strftime("%-d, %Hh").to_string(),
        Time::Number(number) if number.fract() != 0.0 && span >= 1.0 => String::new(),
        number => number.to_string(),
    }
}
