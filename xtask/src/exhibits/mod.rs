//! The paper's tables and figure, with our results beside its own.

mod tables;
mod verdicts;

use edgecp_eval::plot::{self, Axes, Strip};
use edgecp_eval::{Block, Report, percent};
use edgecp_latent::{Norm, Propagation, Score};

use crate::results::{Figure, Inputs, Measured, Results};

/// The points of coverage shown on each side of the level. A wider window would hide the spread
/// over seeds.
const COVERAGE_REACH: f64 = 2.0;
pub const NORMS: [(Norm, &str); 2] = [(Norm::Max, "max norm"), (Norm::L2, "ℓ2 norm")];
pub const BOUNDS: [(Propagation, &str); 3] = [
    (Propagation::Ibp, "IBP"),
    (Propagation::CrownIbp, "CROWN-IBP"),
    (Propagation::Crown, "CROWN"),
];

/// The name of a run of Table 4.
pub fn score_name(norm: Norm, score: Score) -> String {
    format!("{}, {score:?}", NORMS[norm as usize].1).to_lowercase()
}

impl Results {
    /// The paper's figure, if it was measured at the same level and on the same inputs.
    fn paper(&self, dataset: &Measured, name: &str, figure: Figure) -> Option<f64> {
        crate::paper::figure(&dataset.name, name, figure)
            .filter(|_| self.alpha.get() == crate::paper::ALPHA && self.inputs == Inputs::Paper)
    }

    fn seed_count(&self) -> String {
        format!("{} seed{}", self.seeds, if self.seeds == 1 { "" } else { "s" })
    }

    fn absence(&self) -> impl Iterator<Item = String> {
        self.absent.iter().map(|name| format!("{name}: not run, because it is not downloaded. To get it: cargo xtask fetch --datasets {name}"))
    }
}

/// What the terminal shows.
pub fn summary(results: &Results) -> String {
    let table = |dataset: &Measured| {
        format!("{}\n{}\n", dataset.name, tables::of_dataset(results, dataset))
    };
    let mut text: String = results.datasets.iter().map(table).collect();
    if !results.datasets.is_empty() {
        text += &format!(
            "Mean ± deviation over {}; the paper's figure is in brackets.\n",
            results.seed_count()
        );
        text += "★ is the narrowest of the paper's methods that covers, and ✗ is too little coverage.\n";
    }
    verdicts::width_findings(results)
        .into_iter()
        .chain(results.absence())
        .fold(text, |text, line| text + &line + "\n")
}

/// The whole report.
pub fn report(results: &Results) -> Report {
    let heading = |text: &str| Block::Heading(text.into());
    let text = |text: &str| Block::Text(text.into());
    let mut blocks = vec![Block::Text(format!(
        "The evaluation of “Conformal Edge-Weight Prediction in Latent Space” (Choudhuri et al., SDM 2025), \
         run again. Edges are split at random into 40% training, 40% calibration and 20% test, and intervals \
         aim at {}. Each figure is the mean ± deviation over {}, with the paper's figure after it.",
        percent(1.0 - results.alpha.get()),
        results.seed_count(),
    ))];
    blocks.extend(results.absence().map(Block::Text));
    blocks.push(heading("The paper's claims"));
    blocks.extend(verdicts::all(results));
    blocks.extend([
        heading("Table 1: datasets"),
        text("An undirected pair is one edge here. The paper counts both of BZR-MD's rows for each."),
        Block::Table(tables::datasets(results)),
        heading("Table 2: coverage and width"),
        text("Coverage in percent. ✗ marks a mean more than three standard errors below the level. Guaranteed methods end in a conformal calibration, and a tuned one only has a setting chosen to cover the validation fold."),
        Block::Table(tables::of_methods(results, Figure::Coverage)),
        text("Mean width. ★ marks the narrowest of the paper's methods that covers. The methods marked as ours are not in the paper, and no-model is one range for every edge."),
        Block::Table(tables::of_methods(results, Figure::Width)),
        heading("Table 3: size-stratified coverage"),
        text("The lowest coverage, in percent, among three equal bins by width. It is undefined where all widths are equal."),
        Block::Table(tables::of_methods(results, Figure::Ssc)),
        heading("Figure 2: spread over seeds"),
        text("A dot is one seed, and a cross is the paper's mean. Widths are on a log scale."),
        Block::Figures(results.datasets.iter().flat_map(|dataset| spread_over_seeds(results, dataset)).collect()),
    ]);
    if results.datasets.iter().any(|dataset| !dataset.expansions.is_empty()) {
        let scores =
            NORMS.iter().flat_map(|&(norm, _)| Score::ALL.map(|score| score_name(norm, score)));
        blocks.extend([
            heading("Table 4: the four scores"),
            text("All four use the η and M that were tuned for cat, and none is scaled afterwards, so only cat aims at the level. Under the max norm cat and max are the same score."),
            Block::Table(tables::of_study(results, "Score", &scores.collect::<Vec<_>>())),
            heading("The bound"),
            text("edge-cp with each way of bounding the decoder. Each is tuned and scaled for itself."),
            Block::Table(tables::of_study(results, "Bound", &BOUNDS.map(|(_, name)| name.to_owned()))),
            heading("Theorem 1's expansion condition"),
            text("The theorem assumes that scores lie nearer to their quantile in latent space than in output space. Rescaling the embeddings changes the latent distance at will, so the columns that divide each distance by its quantile are the ones to judge by."),
            Block::Table(tables::expansion(results)),
        ]);
    }
    if let Some(informed) = &results.informed {
        blocks.extend([
            heading("With informed node inputs"),
            text("This is not in the paper. The splits are the same, but each node's inputs are its structure, the training weights around it, and its factors or position, as in edgecp predict. The Winkler score is given as a share of no-model's."),
            Block::Table(tables::of_informed(informed)),
        ]);
        blocks.extend(verdicts::all(informed));
    }
    Report { title: "Edge-CP, reproduced".into(), blocks }
}

fn spread_over_seeds(results: &Results, dataset: &Measured) -> [plot::Plot; 2] {
    let level = 100.0 * (1.0 - results.alpha.get());
    [Figure::Coverage, Figure::Width].map(|figure| {
        let strip = |name: &str| Strip {
            name: name.into(),
            values: dataset.runs_of(name).filter_map(|run| figure.of(&run.metrics)).collect(),
            reference: results.paper(dataset, name, figure),
        };
        let strips: Vec<_> = results.methods.iter().map(|method| strip(method.name)).collect();
        match figure {
            Figure::Coverage => {
                let axes = Axes {
                    title: &format!("{}: coverage", dataset.name),
                    x: "coverage, % (values beyond the ends are drawn at them)",
                    y: "",
                };
                plot::strips(
                    axes,
                    &strips,
                    plot::Ruler::Around { ideal: level, reach: COVERAGE_REACH },
                )
            }
            _ => plot::strips(
                Axes { title: &format!("{}: width", dataset.name), x: "mean width", y: "" },
                &strips,
                plot::Ruler::Logarithmic,
            ),
        }
    })
}
