//! Edge-CP's three costly stages on the bundled graphs, with the trained decoder and at the radius
//! and step size that the method selects.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use candle_nn::Optimizer;
use criterion::{Criterion, SamplingMode, Throughput};
use edgecp_graph::Split;
use edgecp_kernels::{Adam, Parameters};
use edgecp_latent::{Descent, Design, Examples, LatentBand, PairModel, Scale};
use edgecp_method::{Fold, Folds, Settings};
use edgecp_models::{EdgeNetwork, Objective, Targets, paper_schedule};
use edgecp_train::Batch;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(1));
    let mut criterion = criterion.measurement_time(Duration::from_secs(3)).configure_from_args();
    for name in ["cond-mat", "astro-ph"] {
        let data =
            edgecp::read(format!("{}/../datasets/{name}.csv.gz", env!("CARGO_MANIFEST_DIR")))?;
        let split = Split::paper(&data.known_edges(), 0);
        let folds = Folds::new(&data, &split, Settings::default())?;
        let training = folds.training();
        let calibration = folds.calibration();
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);

        let network = EdgeNetwork::on_nodes(data.graph(), 1, 0)?;
        let parameters = Parameters::new(&network.initial_parameters(0))?;
        let schedule = paper_schedule("bench", split.fit.len());
        let mut adam = Adam::new(parameters.variables().to_vec(), schedule.adam)?;
        let rows: Vec<_> = (0..schedule.batch as u32).collect();
        let batch = Batch { rows: &rows, noise: 1 };
        let scale = Scale::of(&training.weights());
        group.bench_function("training step", |bencher| {
            bencher.iter(|| {
                let targets = Targets::of_batch(&training.fit, batch, scale);
                let loss = network.loss(
                    &parameters,
                    &targets.edges,
                    Some(batch.noise),
                    |outputs, gradient| {
                        Objective::Mean.accumulate(outputs, &targets.values, gradient)
                    },
                );
                adam.backward_step(&loss.unwrap()).unwrap();
            });
        });

        let model = Arc::new(PairModel::train(training)?);
        let design = Design::default();
        let folds =
            [&training.validation, &calibration.halves(0)[0], &Fold::new(&data, &split.test)?];
        let [validation, half, test] = folds.map(|fold| Examples::of(data.graph(), fold));
        let band =
            LatentBand::tuned(model.clone(), design, &validation, &half, training.settings.alpha)?;
        println!("{name}: radius {}, {:?}", band.radius(), band.descent());

        // The first hundred steps, which cross the most kinks, with the score after each.
        let descent = Descent { steps: 100, ..band.descent() };
        group.throughput(Throughput::Elements((half.pairs.len() * descent.steps) as u64));
        group.bench_function("surrogate search", |bencher| {
            bencher.iter(|| descent.paths(&model, design, &half).unwrap())
        });

        let points = model.points(&test.pairs)?;
        group.throughput(Throughput::Elements(test.pairs.len() as u64));
        group.bench_function("CROWN", |bencher| {
            bencher.iter(|| {
                design.bounder.bounds(model.decoder(), black_box(&points), band.radius()).unwrap()
            });
        });
    }
    criterion.final_summary();
    Ok(())
}
