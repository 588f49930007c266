//! A user's own predictions and split.

use edgecp::graph::{GraphBuilder, generator};
use edgecp::{Attribute, Error, Guarantee, Model, Options, WeightedGraph};
use edgecp_synthetic::Shape;
use rand::RngExt;

use crate::{assert_covers, coverage, is_drawn, mean_width};

/// A graph with a model of the user's, which is five times as far off where the attribute `hard` is 1.
struct Study {
    seed: u64,
    has_predictions: bool,
    /// Whether the model has learned the rows that train by heart. Without a split, those are all known rows.
    is_fitted: bool,
    has_split: bool,
}

const HONEST: Study = Study { seed: 0, has_predictions: true, is_fitted: false, has_split: false };

impl Study {
    /// The graph, and for each blank its weight, its prediction and whether it is hard.
    fn data(&self) -> (WeightedGraph, Vec<f64>, Vec<(f64, bool)>) {
        let graph = Shape::Complete.generate(5000, self.seed);
        let mut random = generator(self.seed, "own model");
        let mut builder = GraphBuilder::new(graph.kind);
        let (mut predictions, mut hard, mut marks, mut truth, mut asked) =
            (vec![], vec![], vec![], vec![], vec![]);
        for (row, &(source, target, weight)) in (0..).zip(&graph.rows) {
            let (is_blank, is_hard) = (is_drawn(row), random.random_bool(0.5));
            let calibrates = self.has_split && random.random_bool(0.4);
            let is_by_heart = self.is_fitted && !is_blank && !calibrates;
            let error = random.random_range(-1.0..1.0) * if is_hard { 3.0 } else { 0.6 };
            let prediction = weight + if is_by_heart { 0.05 * error } else { error };
            builder
                .add_edge(
                    &source.to_string(),
                    &target.to_string(),
                    (!is_blank).then_some(weight),
                    0,
                )
                .unwrap();
            predictions.push(prediction);
            hard.push(f64::from(is_hard));
            marks.push(calibrates);
            if is_blank {
                truth.push(weight);
                asked.push((prediction, is_hard));
            }
        }
        builder.add_edge_attribute(Attribute::numeric("hard", hard));
        if self.has_predictions {
            builder.set_predictions(Attribute::numeric("guess", predictions));
        }
        if self.has_split {
            builder.set_split(marks);
        }
        (builder.build().unwrap(), truth, asked)
    }
}

fn fit(data: &WeightedGraph, method: &str) -> Result<Model, Error> {
    Model::fit(data, &Options::default().method(method)?)
}

#[test]
fn context_is_no_worse_than_itself_or_the_predictions_alone() {
    let width = |study: Study, method| {
        mean_width(&fit(&study.data().0, method).unwrap().predict_blanks().unwrap())
    };
    let together = width(HONEST, "context");
    let alone =
        [width(Study { has_predictions: false, ..HONEST }, "context"), width(HONEST, "given")];
    assert!(alone.iter().all(|&alone| together < 0.95 * alone), "{together}, {alone:?}");
}

#[test]
fn given_keeps_the_predictions_and_is_wider_where_they_are_worse() {
    let (data, truth, asked) = HONEST.data();
    let model = Model::from_bytes(&fit(&data, "given").unwrap().to_bytes().unwrap()).unwrap();
    let answers = model.predict_blanks().unwrap();
    assert!(
        answers
            .iter()
            .zip(&asked)
            .all(|(answer, &(prediction, _))| answer.prediction == prediction)
    );
    let width = |wanted: bool| {
        let own = answers.iter().zip(&asked).filter(|(_, (_, is_hard))| *is_hard == wanted);
        mean_width(&own.map(|(answer, _)| *answer).collect::<Vec<_>>())
    };
    assert!(width(true) > 1.5 * width(false) && (coverage(&answers, &truth) - 0.9).abs() < 0.04);
}

#[test]
fn fitted_predictions_need_a_split_and_then_cover() {
    let fitted = Study { is_fitted: true, ..HONEST };
    assert!(matches!(fit(&fitted.data().0, "context"), Err(Error::FittedPredictions(_))));
    for method in ["context", "given"] {
        assert_covers(method, 3, |seed| {
            let (data, truth, _) = Study { seed, has_split: true, ..fitted }.data();
            coverage(&fit(&data, method).unwrap().predict_blanks().unwrap(), &truth)
        });
    }
}

#[test]
fn every_method_calibrates_on_the_marked_rows() {
    let (data, ..) = Study { has_predictions: false, has_split: true, ..HONEST }.data();
    let marked = data.known_edges().len() - data.marked_to_train().len();
    for method in ["context", "vanilla", "no-model"] {
        let model = fit(&data, method).unwrap();
        assert_eq!(
            (model.calibration_size(), model.predict_blanks().unwrap()[0].guarantee),
            (marked, Guarantee::Exact)
        );
    }
    assert!(matches!(
        fit(&data, "given"),
        Err(Error::Method(edgecp::method::Error::NoPredictions))
    ));
    assert!(matches!(fit(&HONEST.data().0, "vanilla"), Err(Error::UnusedPredictions("vanilla"))));
}

#[test]
fn a_random_split_keeps_the_exact_guarantee() {
    let model =
        fit(&Study { is_fitted: true, has_split: true, ..HONEST }.data().0, "context").unwrap();
    assert!(
        model.predict_blanks().unwrap().iter().all(|answer| answer.guarantee == Guarantee::Exact)
    );
}
