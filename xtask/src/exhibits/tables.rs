//! The tables.

use edgecp_eval::{Cell, Mark, Spread, Table, figure};
use edgecp_latent::study::{Dispersion, Expansion};
use edgecp_method::{Coverage, Method, NO_MODEL, Origin};

use super::verdicts::{covers, narrowest};
use crate::paper;
use crate::results::{Figure, Measured, Results};

const FIGURES: [Figure; 3] = [Figure::Coverage, Figure::Width, Figure::Ssc];

fn cell(results: &Results, dataset: &Measured, name: &str, figure: Figure) -> Cell {
    let ours = dataset.spread(name, figure).map_or("–".into(), |spread| figure.text(spread));
    Cell::from(ours)
        .beside(results.paper(dataset, name, figure).map(|value| format!("paper {value:.2}")))
}

fn method_cell(results: &Results, dataset: &Measured, method: &Method, figure: Figure) -> Cell {
    let cell = cell(results, dataset, method.name, figure);
    match figure {
        Figure::Coverage => cell.marked(Mark::Bad, !covers(results, dataset, method)),
        Figure::Width => cell.marked(Mark::Good, narrowest(results, dataset) == Some(method.name)),
        Figure::Ssc => cell,
    }
}

fn labels(method: &Method) -> Vec<Cell> {
    let name =
        format!("{}{}", method.name, if method.origin == Origin::Ours { " (ours)" } else { "" });
    let coverage = match method.coverage {
        Coverage::Guaranteed => "guaranteed",
        Coverage::Tuned => "tuned",
        Coverage::Uncalibrated => "not calibrated",
    };
    vec![name.into(), coverage.into()]
}

/// One figure, for each method and dataset.
pub fn of_methods(results: &Results, figure: Figure) -> Table {
    let row = |method: &Method| {
        let cells =
            results.datasets.iter().map(|dataset| method_cell(results, dataset, method, figure));
        labels(method)
            .into_iter()
            .chain(cells)
            .chain(results.absent.iter().map(|_| "not run".into()))
            .collect()
    };
    let names = results.datasets.iter().map(|dataset| &dataset.name).chain(&results.absent);
    let head = ["Method", "Coverage is"].into_iter().chain(names.map(String::as_str));
    Table::new(head, 2, results.methods.iter().map(row).collect())
}

/// Every figure on one dataset.
pub fn of_dataset(results: &Results, dataset: &Measured) -> Table {
    let row = |method: &Method| {
        let mut row = labels(method);
        row.extend(FIGURES.map(|figure| method_cell(results, dataset, method, figure)));
        let runs = || dataset.runs_of(method.name);
        let [winkler, seconds] = [
            Spread::of(runs().map(|run| run.metrics.winkler)),
            Spread::of(runs().map(|run| run.seconds)),
        ];
        row.extend(
            [
                winkler.map(|winkler| winkler.text(1.0, 2)),
                seconds.map(|seconds| format!("{:.1}", seconds.mean)),
            ]
            .map(|text| text.unwrap_or_default().into()),
        );
        row
    };
    let head = ["Method", "Coverage is", "Coverage, %", "Width", "SSC, %", "Winkler", "Seconds"];
    Table::new(head, 2, results.methods.iter().map(row).collect())
}

/// Every figure and the Winkler score over `no-model`'s, for each dataset and method.
pub fn of_informed(results: &Results) -> Table {
    let row = |dataset: &Measured, method: &Method| {
        let winklers = |name| dataset.runs_of(name).map(|run| run.metrics.winkler);
        let shares =
            winklers(method.name).zip(winklers(NO_MODEL.name)).map(|(own, plain)| own / plain);
        let mut row = vec![dataset.name.as_str().into(), method.name.into()];
        row.extend(FIGURES.map(|figure| method_cell(results, dataset, method, figure)));
        row.push(Spread::of(shares).map(|share| share.text(1.0, 2)).unwrap_or_default().into());
        row
    };
    let rows = results
        .datasets
        .iter()
        .flat_map(|dataset| results.methods.iter().map(move |method| row(dataset, method)));
    Table::new(
        ["Dataset", "Method", "Coverage, %", "Width", "SSC, %", "Winkler"],
        2,
        rows.collect(),
    )
}

/// Every figure, for each dataset and each named run of a side study.
pub fn of_study(results: &Results, varied: &str, names: &[String]) -> Table {
    let row = |dataset: &Measured, name: &String| {
        let figures = FIGURES.map(|figure| cell(results, dataset, name, figure));
        [dataset.name.as_str().into(), name.into()].into_iter().chain(figures).collect()
    };
    let rows = results
        .datasets
        .iter()
        .flat_map(|dataset| names.iter().map(move |name| row(dataset, name)));
    Table::new(["Dataset", varied, "Coverage, %", "Width", "SSC, %"], 2, rows.collect())
}

pub fn datasets(results: &Results) -> Table {
    let row = |name: &str, ours: [String; 3]| {
        let theirs =
            |column: usize| paper::size(name).map(|size| format!("paper {}", size[column]));
        let cells = ours
            .into_iter()
            .enumerate()
            .map(|(column, text)| Cell::from(text).beside(theirs(column)));
        [name.into()].into_iter().chain(cells).collect()
    };
    let measured = results.datasets.iter().map(
        |Measured { name, nodes, edges, weights: [least, most], .. }| {
            row(name, [nodes.to_string(), edges.to_string(), format!("{least:.2} to {most:.2}")])
        },
    );
    let absent = results.absent.iter().map(|name| row(name, ["not run"; 3].map(String::from)));
    Table::new(["Dataset", "Nodes", "Edges", "Weights"], 1, measured.chain(absent).collect())
}

pub fn expansion(results: &Results) -> Table {
    type Side = fn(&Expansion) -> Dispersion;
    let descents: [(&str, Side); 2] =
        [("stopped early", |all| all.early_stopped), ("converged", |all| all.converged)];
    let row = |dataset: &Measured, (descent, latent): (&str, Side)| {
        let mut row = vec![dataset.name.as_str().into(), descent.into()];
        for relative in [false, true] {
            let [latent, output] = [latent, |all: &Expansion| all.output].map(|side| {
                let distance =
                    |of: Dispersion| of.mean_distance / if relative { of.quantile } else { 1.0 };
                Spread::of(dataset.expansions.iter().map(side).map(distance))
                    .map_or(f64::NAN, |spread| spread.mean)
            });
            row.extend([
                figure(latent).into(),
                figure(output).into(),
                if latent < output { "yes" } else { "no" }.into(),
            ]);
        }
        row
    };
    let rows =
        results.datasets.iter().flat_map(|dataset| descents.map(|descent| row(dataset, descent)));
    let head =
        ["Dataset", "Descent", "Latent", "Output", "Holds", "Latent / Q", "Output / Q", "Holds"];
    Table::new(head, 2, rows.collect())
}
