//! Whether the paper's three claims hold in the results.

use edgecp_eval::{Block, Cell, Mark, SHORTFALL_ERRORS, coverage_error};
use edgecp_method::{Coverage, Method, Origin};

use crate::paper::RIVALS;
use crate::results::{Figure, Measured, Results};

/// The variant that stands for the paper's method in the claims about width and SSC.
const EDGE_CP: &str = "edge-cp";
const PUBLISHED: &str = "edge-cp-paper";
const CONVERGED: &str = "edge-cp-converged";

fn mean(dataset: &Measured, name: &str, figure: Figure) -> Option<f64> {
    dataset.spread(name, figure).map(|spread| spread.mean)
}

/// Whether a method's mean coverage is above the level, or within three standard errors of it.
pub fn covers(results: &Results, dataset: &Measured, method: &Method) -> bool {
    let (Some(run), Some(coverage)) =
        (dataset.runs_of(method.name).next(), dataset.spread(method.name, Figure::Coverage))
    else {
        return false;
    };
    let aimed_on = if method.coverage == Coverage::Tuned {
        dataset.validation_size
    } else {
        run.calibration_size
    };
    let error =
        coverage_error(results.alpha, aimed_on, dataset.test_size) / (coverage.runs as f64).sqrt();
    coverage.mean / 100.0 >= 1.0 - results.alpha.get() - SHORTFALL_ERRORS * error
}

/// The narrowest of the paper's methods that covers.
pub fn narrowest(results: &Results, dataset: &Measured) -> Option<&'static str> {
    let valid = results
        .methods
        .iter()
        .filter(|method| method.origin == Origin::Paper && covers(results, dataset, method));
    let widths =
        valid.filter_map(|method| Some((method.name, mean(dataset, method.name, Figure::Width)?)));
    widths.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(name, _)| name)
}

pub fn all(results: &Results) -> [Block; 3] {
    let claim = |claim: &str, figure| {
        let (outcomes, mut findings): (Vec<_>, Vec<_>) = comparisons(results, figure).unzip();
        for (name, what) in [
            (PUBLISHED, "without that variant's floor and scaling"),
            (CONVERGED, "the paper read literally"),
        ] {
            let on = |dataset: &Measured| {
                Some(format!("{:.2} on {}", mean(dataset, name, figure)?, dataset.name))
            };
            let values: Vec<_> = results.datasets.iter().filter_map(on).collect();
            findings.extend(
                (!values.is_empty()).then(|| format!("{name}, {what}, has {}.", values.join(", "))),
            );
        }
        verdict(claim, &outcomes, findings)
    };
    [
        coverage(results),
        claim(
            "Width: Edge-CP is narrower than every conformal baseline (the paper excepts Vanilla on cond-mat).",
            Figure::Width,
        ),
        claim(
            "Conditional coverage: Edge-CP has the highest SSC (the paper excepts CQR-ERC on astro-ph).",
            Figure::Ssc,
        ),
    ]
}

pub fn width_findings(results: &Results) -> Vec<String> {
    comparisons(results, Figure::Width).map(|(_, finding)| finding).collect()
}

fn verdict(claim: &str, outcomes: &[bool], mut findings: Vec<String>) -> Block {
    let held = outcomes.iter().filter(|&&held| held).count();
    let verdict = match held {
        _ if outcomes.is_empty() => Cell::from("Not tested"),
        0 => Cell::from("Does not hold").marked(Mark::Bad, true),
        _ if held == outcomes.len() => Cell::from("Holds").marked(Mark::Good, true),
        _ => Cell::from(format!("Holds on {held} of {}", outcomes.len())).marked(Mark::Mixed, true),
    };
    findings
        .extend(findings.is_empty().then(|| "The methods that this needs were not run.".into()));
    Block::Verdict { claim: claim.into(), verdict, findings }
}

fn coverage(results: &Results) -> Block {
    let variants = [
        (EDGE_CP, "is guaranteed, by a final scaling that the paper does not have"),
        (PUBLISHED, "is the published band, whose coverage is tuned and not guaranteed"),
        (CONVERGED, "is the variant that the paper's theory speaks of"),
    ];
    let mut outcomes = vec![None; results.datasets.len()];
    let mut findings = Vec::new();
    for (name, standing) in variants {
        let Some(method) = results.methods.iter().find(|method| method.name == name) else {
            continue;
        };
        let mut parts = Vec::new();
        for (dataset, outcome) in results.datasets.iter().zip(&mut outcomes) {
            let holds = covers(results, dataset, method);
            let coverage = mean(dataset, name, Figure::Coverage);
            *outcome = Some(outcome.unwrap_or(true) && holds);
            parts.extend(coverage.map(|coverage| {
                format!(
                    "{coverage:.1}% on {}{}",
                    dataset.name,
                    if holds { "" } else { " (too little)" }
                )
            }));
        }
        findings.extend(
            (!parts.is_empty())
                .then(|| format!("{name} {standing}. It covers {}.", parts.join(", "))),
        );
    }
    let outcomes: Vec<_> = outcomes.into_iter().flatten().collect();
    verdict("Coverage: Edge-CP reaches the level, within sampling error.", &outcomes, findings)
}

/// For each dataset, whether Edge-CP beats the baselines that the paper says it beats, and by what.
fn comparisons(results: &Results, figure: Figure) -> impl Iterator<Item = (bool, String)> {
    let better = move |a: f64, b: f64| {
        if figure == Figure::Width { a < b } else { a > b }
    };
    results.datasets.iter().filter_map(move |dataset| {
        let own = mean(dataset, EDGE_CP, figure)?;
        let rivals: Vec<_> =
            RIVALS.iter().filter_map(|&name| Some((name, mean(dataset, name, figure)?))).collect();
        let ahead: Vec<_> = rivals.iter().filter(|&&(_, theirs)| better(theirs, own)).collect();
        let conceded = |name: &str| {
            let [theirs, own] =
                [name, EDGE_CP].map(|name| crate::paper::figure(&dataset.name, name, figure));
            theirs.zip(own).is_some_and(|(theirs, own)| better(theirs, own))
        };
        let (unit, comparative) =
            if figure == Figure::Width { ("width", "narrower") } else { ("SSC", "higher") };
        let names: Vec<_> =
            ahead.iter().map(|(name, theirs)| format!("{name} ({theirs:.2})")).collect();
        let rest = match names.len() {
            0 => format!("no baseline that was run is {comparative}"),
            count => format!(
                "{} {} {comparative}",
                names.join(", "),
                if count == 1 { "is" } else { "are" }
            ),
        };
        let finding = format!("On {}, {EDGE_CP} has {unit} {own:.2}, and {rest}.", dataset.name);
        (!rivals.is_empty()).then(|| (ahead.iter().all(|(name, _)| conceded(name)), finding))
    })
}

#[cfg(test)]
mod tests {
    use edgecp_eval::Metrics;

    use super::*;
    use crate::results::{Inputs, Run};

    /// The three verdicts for `(method, coverage, width, SSC)` on one dataset.
    fn verdicts(dataset: &str, runs: &[(&str, f64, f64, f64)]) -> [String; 3] {
        let run = |&(name, coverage, width, ssc): &(&str, f64, f64, f64)| {
            let metrics = Metrics {
                coverage,
                width,
                median_width: width,
                ssc: Some(ssc),
                winkler: 0.0,
                mae: 0.0,
            };
            Run { name: name.into(), seed: 0, metrics, seconds: 0.0, calibration_size: 10_000 }
        };
        let measured = Measured {
            name: dataset.into(),
            nodes: 0,
            edges: 0,
            weights: [0.0; 2],
            validation_size: 2000,
            test_size: 10_000,
            runs: runs.iter().map(run).collect(),
            expansions: Vec::new(),
        };
        let methods = runs.iter().map(|run| edgecp::method(run.0).unwrap()).collect();
        let results = Results {
            alpha: Default::default(),
            seeds: 1,
            methods,
            datasets: vec![measured],
            absent: Vec::new(),
            inputs: Inputs::Paper,
            informed: None,
        };
        all(&results).map(|block| match block {
            Block::Verdict { verdict, .. } => verdict.text().to_owned(),
            other => panic!("{other:?} is no verdict"),
        })
    }

    #[test]
    fn verdicts_follow_the_figures() {
        let ahead = [("edge-cp", 0.895, 1.0, 0.88), ("cqr", 0.9, 2.0, 0.8)];
        assert_eq!(verdicts("cond-mat", &ahead), ["Holds"; 3]);
        let behind = [("edge-cp", 0.88, 3.0, 0.7), ("cqr", 0.9, 2.0, 0.8)];
        assert_eq!(verdicts("cond-mat", &behind), ["Does not hold"; 3]);
        assert_eq!(verdicts("cond-mat", &[("cqr", 0.9, 2.0, 0.8)]), ["Not tested"; 3]);
    }

    #[test]
    fn a_loss_that_the_paper_concedes_does_not_count_against_it() {
        let runs = [("edge-cp", 0.9, 2.0, 0.9), ("vanilla", 0.9, 1.0, 0.8)];
        assert_eq!(verdicts("cond-mat", &runs)[1], "Holds");
        assert_eq!(verdicts("astro-ph", &runs)[1], "Does not hold");
    }
}
