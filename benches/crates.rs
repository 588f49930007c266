//! Each crate's main operations, on power-law graphs of a small and a large size.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use edgecp::{Hiding, Model, Options, ReadOptions, Source};
use edgecp_blanks::Plan;
use edgecp_conformal::{Scored, Strata, quantile};
use edgecp_eval::Metrics;
use edgecp_graph::{LineOperator, Split};
use edgecp_kernels::{Network, Parameters, Step, Workspace};
use edgecp_latent::{Bounder, Descent, Design, Examples, PairModel, Propagation};
use edgecp_method::{Alpha, Fold, Folds, Settings};
use edgecp_models::EdgeNetwork;
use edgecp_synthetic::Shape;

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// The cheapest loss, so that the network is what is timed.
fn sum_of_outputs(outputs: &[f32], gradient: &mut [f32]) -> f32 {
    gradient.fill(1.0);
    outputs.iter().sum()
}

/// Times operations on a graph of one size.
struct Suite<'a> {
    criterion: &'a mut Criterion,
    edges: usize,
}

impl Suite<'_> {
    fn time<T>(&mut self, owner: &str, operation: &str, mut work: impl FnMut() -> T) {
        let mut group = self.criterion.benchmark_group(owner);
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function(BenchmarkId::new(operation, self.edges), |bencher| {
            bencher.iter(&mut work)
        });
    }

    fn run(&mut self) -> Outcome {
        let graph = Shape::PowerLaw.generate(self.edges, 0);
        let alpha = Alpha::default();
        let mut text = Vec::new();
        graph.write_csv(&mut text, |row| row % 5 == 0)?;
        let read = || {
            edgecp::read_edges(
                Source::from_reader("bench", &text[..]).unwrap(),
                None,
                &ReadOptions::default(),
            )
            .unwrap()
            .0
        };
        self.time("read", "CSV to graph", read);

        let data = graph.with_blanks(|_| false)?;
        let edges = data.known_edges();
        self.time("graph", "split", || Split::paper(&edges, 0));
        self.time("graph", "line operator", || LineOperator::new(data.graph()));
        let known = data.hiding(&Hiding::Nodes.choose(data.graph(), &edges, 0)).known_edges();
        self.time("blanks", "plan for blank nodes", || {
            Plan::new(data.graph(), &known, &[], 9, 0).unwrap()
        });
        let cases: Vec<_> = graph
            .rows
            .iter()
            .map(|row| Scored { score: row.2, size: row.0.into(), importance: 1.0 })
            .collect();
        self.time("conformal", "quantile", || quantile(data.weights(), alpha));
        self.time("conformal", "strata", || Strata::new(&cases, alpha));

        let split = Split::paper(&edges, 0);
        let folds = || Folds::new(&data, &split, Settings::default()).unwrap();
        self.networks(&folds(), &Examples::of(data.graph(), &Fold::new(&data, &split.test)?))?;
        let [context, vanilla] = [edgecp::method("context")?, edgecp::method("vanilla")?];
        self.time("baselines", "fit vanilla", || vanilla.fit(&folds()).unwrap());
        self.time("context", "fit", || context.fit(&folds()).unwrap());
        let model = context.fit(&folds())?;
        self.time("method", "answer every edge with context", || {
            model.edge_intervals(&edges, alpha).unwrap()
        });
        let intervals = model.edge_intervals(&edges, alpha)?;
        self.time("eval", "metrics", || Metrics::new(&intervals, data.weights(), alpha));

        let model = Model::fit(&read(), &Options::default())?;
        let file = tempfile::NamedTempFile::new()?;
        model.save(&file)?;
        self.time("store", "save a model", || model.save(&file).unwrap());
        self.time("edgecp", "load a model", || Model::load(&file).unwrap());
        Ok(())
    }

    /// The paper's networks, and the work on a fifth of the edges that follows their training.
    fn networks(&mut self, folds: &Folds, test: &Examples) -> Outcome {
        let training = folds.training();
        let model = PairModel::train(training)?;
        let points = std::sync::Arc::new(model.points(&test.pairs)?);
        self.time("linalg", "decoder forward", || model.decoder().forward(&points));
        let network = Network::new(vec![Step::dense(128, 64).relu(0.1), Step::dense(64, 1)]);
        let workspace = Workspace::default();
        let start = network.initial_parameters(&mut edgecp_graph::generator(0, "bench"));
        let parameters = Parameters::new(&start)?;
        self.time("kernels", "dense layers, both ways", || {
            network
                .loss(points.clone(), &parameters, Some(1), &workspace, sum_of_outputs)
                .unwrap()
                .backward()
                .unwrap()
        });
        for (name, network) in [
            ("GCN, both ways", EdgeNetwork::on_nodes(&training.graph, 1, 0)?),
            ("line-graph GCN, both ways", EdgeNetwork::on_edges(&training.graph, 0)?),
        ] {
            let parameters = Parameters::new(&network.initial_parameters(0))?;
            self.time("models", name, || {
                network
                    .loss(&parameters, &training.validation.edges, Some(1), sum_of_outputs)
                    .unwrap()
                    .backward()
                    .unwrap()
            });
        }
        for propagation in [Propagation::Ibp, Propagation::CrownIbp, Propagation::Crown] {
            let bounder = Bounder { propagation, ..Bounder::default() };
            self.time("bounds", &format!("{propagation:?}"), || {
                bounder.bounds(model.decoder(), &points, 0.05).unwrap()
            });
        }
        let descent = Descent { rate: 1e-3, steps: 100 };
        self.time("latent", "descent", || descent.scores(&model, Design::default(), test).unwrap());
        Ok(())
    }
}

fn main() -> Outcome {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    let mut criterion =
        criterion.measurement_time(Duration::from_millis(800)).configure_from_args();
    for edges in [2000, 100_000] {
        Suite { criterion: &mut criterion, edges }.run()?;
    }
    criterion.final_summary();
    Ok(())
}
