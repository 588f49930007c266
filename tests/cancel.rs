//! Stopping a method in each stage of its work.

use std::sync::{Arc, Mutex};

use edgecp::METHODS;
use edgecp_graph::Split;
use edgecp_method::{Cancel, Error, Folds, Method, Progress, Settings};
use edgecp_synthetic::Shape;

/// Fits and answers, and cancels when `last_stage` is first reported. Returns every report's stage.
fn run(method: &Method, last_stage: Option<String>) -> (Result<(), Error>, Vec<String>) {
    let data = Shape::PowerLaw.generate(200, 0).with_blanks(|_| false).unwrap();
    let split = Split::paper(&data.known_edges(), 0);
    let cancel = Cancel::default();
    let heard = Arc::new(Mutex::new(Vec::new()));
    let progress = Progress::default().with_cancel(cancel.clone()).with_listener({
        let heard = heard.clone();
        move |stage, _, _| {
            heard.lock().unwrap().push(stage.to_owned());
            if last_stage.as_deref() == Some(stage) {
                cancel.cancel();
            }
        }
    });
    let folds = Folds::new(&data, &split, Settings { progress, ..Settings::default() }).unwrap();
    let outcome =
        method.fit(&folds).and_then(|model| model.edge_intervals(&split.test, model.alpha()));
    let heard = heard.lock().unwrap().clone();
    (outcome.map(drop), heard)
}

#[test]
fn every_method_stops_in_the_stage_in_which_it_is_cancelled() {
    // Each of the default method's networks may begin an epoch before it looks at the flag.
    const MOST_REPORTS: usize = 4;
    for method in METHODS.iter() {
        let (outcome, mut stages) = run(method, None);
        outcome.unwrap();
        stages.dedup();
        assert!(!stages.is_empty());
        for stage in stages {
            let (outcome, heard) = run(method, Some(stage.clone()));
            assert!(matches!(outcome, Err(Error::Cancelled)), "{} in {stage}", method.name);
            assert_eq!(heard.last(), Some(&stage), "{}", method.name);
            assert!(heard.iter().filter(|&other| *other == stage).count() <= MOST_REPORTS);
        }
    }
}

#[test]
fn a_fit_is_cancelled_through_its_options() {
    let data = Shape::PowerLaw.generate(200, 0).with_blanks(|_| false).unwrap();
    let cancel = edgecp::Cancel::default();
    let progress = edgecp::Progress::default().with_listener({
        let cancel = cancel.clone();
        move |_, _, _| cancel.cancel()
    });
    let options = edgecp::Options::default().cancel(cancel).progress(progress);
    assert!(edgecp::Model::fit(&data, &options).unwrap_err().is_cancelled());
}
