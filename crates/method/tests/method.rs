//! The folds, what a method is handed, and calibration, with forecasters that need no training.

use edgecp_conformal::Ladder;
use edgecp_graph::{Kind, Question, Split, WeightedGraph};
use edgecp_method::{
    Alpha, Calibrated, Cancel, Coverage, Error, Fold, Folds, Forecaster, Method, NO_MODEL,
    Progress, Settings, Shift, Tuning,
};

/// A star whose edge `i` weighs `i`, for `i` below 100. Edge 100 is blank.
fn star() -> WeightedGraph {
    let rows = (0..=100)
        .map(|i| ("hub".to_owned(), format!("leaf {i:03}"), (i < 100).then_some(f64::from(i))));
    WeightedGraph::from_edges(Kind::Undirected, rows).unwrap()
}

/// The calibration weights are 1 to 19, so the threshold at α = 0.1 is 18.
fn split() -> Split {
    Split {
        calibration: (1..20).collect(),
        fit: (20..80).collect(),
        validation: (80..90).collect(),
        test: (90..100).collect(),
    }
}

fn folds() -> Folds {
    Folds::new(&star(), &split(), Settings::default()).unwrap()
}

/// Predicts one number, with the absolute error as its score.
struct Constant(f64);

impl Forecaster for Constant {
    fn forecast(&self, questions: &[Question], _: Alpha) -> Result<Vec<Ladder>, Error> {
        Ok(vec![Ladder::around(self.0, 1.0, 1.0); questions.len()])
    }
}

const ZERO: Method = Method { train: |_, _| Ok(Box::new(Constant(0.0))), ..NO_MODEL };

fn upper_bound(model: &Calibrated, alpha: f64) -> Result<f64, Error> {
    Ok(model.edge_intervals(&[95], Alpha::new(alpha).unwrap())?[0].upper.round())
}

#[test]
fn an_edge_in_any_two_folds_or_twice_in_one_is_refused() {
    for from in 0..4 {
        for into in 0..4 {
            let mut split = split();
            let folds =
                [&mut split.fit, &mut split.validation, &mut split.calibration, &mut split.test];
            let edge = folds[from][0];
            folds[into].push(edge);
            let outcome = Folds::new(&star(), &split, Settings::default());
            assert!(matches!(outcome, Err(Error::InTwoFolds(found)) if found == edge));
        }
    }
}

#[test]
fn folds_need_known_edges_of_the_graph() {
    let with_fit = |fit| Folds::new(&star(), &Split { fit, ..split() }, Settings::default());
    assert!(matches!(with_fit(vec![]), Err(Error::NothingToTrainOn)));
    assert!(matches!(with_fit(vec![100]), Err(Error::NoWeight(100))));
    assert!(matches!(with_fit(vec![101]), Err(Error::NoEdge(101))));
}

#[test]
fn training_sees_only_the_fit_and_validation_weights() {
    assert_eq!(folds().training().weights(), (20..90).map(f64::from).collect::<Vec<_>>());
}

#[test]
fn a_training_edge_cannot_calibrate() {
    let fold = Fold::new(&star(), &(1..=20).collect::<Vec<_>>()).unwrap();
    let outcome =
        Calibrated::new(Box::new(Constant(0.0)), Coverage::Guaranteed, folds().training(), fold);
    assert!(matches!(outcome, Err(Error::InTwoFolds(20))));
}

#[test]
fn a_method_is_handed_as_much_of_the_calibration_fold_as_it_declares() {
    for (tuning, handed, scored) in
        [(Tuning::None, 0.0, 19), (Tuning::Half, 9.0, 10), (Tuning::All, 19.0, 19)]
    {
        let counting = Method {
            tuning,
            train: |_, fold| Ok(Box::new(Constant(fold.edges.len() as f64))),
            ..ZERO
        };
        let model = counting.fit(&folds()).unwrap();
        assert_eq!(model.edge_intervals(&[95], model.alpha()).unwrap()[0].prediction, handed);
        assert_eq!(model.calibration_size(), scored);
    }
}

#[test]
fn the_halves_divide_a_fold_by_the_seed() {
    let fold = folds().calibration().clone();
    let [first, second] = fold.halves(0);
    let mut rejoined: Vec<_> = first.iter().chain(second.iter()).collect();
    rejoined.sort_by_key(|&(edge, _)| edge);
    assert!(fold.iter().eq(rejoined));
    assert_ne!(first.edges, fold.halves(1)[0].edges);
}

#[test]
fn each_alpha_takes_the_score_of_its_rank() {
    let model = ZERO.fit(&folds()).unwrap();
    let bounds = [0.1, 0.5, 0.05, 0.1].map(|alpha| upper_bound(&model, alpha).unwrap());
    assert_eq!(bounds, [18.0, 10.0, 19.0, 18.0]);
    assert!(matches!(
        upper_bound(&model, 0.01),
        Err(Error::TooFewToCalibrate { needed: 99, found: 19, .. })
    ));
}

#[test]
fn a_method_without_a_guarantee_is_read_at_score_one_and_its_own_alpha() {
    let model = Method { coverage: Coverage::Tuned, ..ZERO }.fit(&folds()).unwrap();
    assert_eq!(upper_bound(&model, 0.1).unwrap(), 1.0);
    assert!(matches!(upper_bound(&model, 0.2), Err(Error::FixedAlpha(_))));
}

#[test]
fn a_shift_weights_the_scores() {
    // Only the scores up to 10 count, and 80% of them and a new case lie within 9.
    let importance = (0..=100).map(|edge| f32::from(edge <= 10)).collect();
    let shift = Shift { importance, ..Shift::default() };
    let model = ZERO.fit(&folds().with_shift(Some(shift))).unwrap();
    assert_eq!(upper_bound(&model, 0.2).unwrap(), 9.0);
}

#[test]
fn a_forecast_that_is_not_finite_is_an_error() {
    let broken = Method { train: |_, _| Ok(Box::new(Constant(f64::NAN))), ..ZERO };
    assert!(matches!(broken.fit(&folds()), Err(Error::Diverged)));
}

#[test]
fn a_shared_model_is_trained_once() {
    let folds = folds();
    assert_eq!(*folds.training().shared(|_| Ok(1u8)).unwrap(), 1);
    assert_eq!(*folds.training().shared(|_| Ok(2u8)).unwrap(), 1);
    assert_eq!(*folds.training().shared(|_| Ok(3u16)).unwrap(), 3);
}

#[test]
fn cancelling_stops_fitting_calibrating_and_answering() {
    let cancel = Cancel::default();
    let progress = Progress::default().with_cancel(cancel.clone()).with_listener(|_, _, _| ());
    let folds =
        Folds::new(&star(), &split(), Settings { progress, ..Settings::default() }).unwrap();
    let model = ZERO.fit(&folds).unwrap();
    cancel.cancel();
    assert!(matches!(ZERO.fit(&folds), Err(Error::Cancelled)));
    for alpha in [0.1, 0.5] {
        assert!(matches!(upper_bound(&model, alpha), Err(Error::Cancelled)));
    }
    assert_eq!(upper_bound(&model.with_progress(Progress::default()), 0.5).unwrap(), 10.0);
}
