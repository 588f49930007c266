//! Training starts none of candle's threads. The test is alone in its process, to count them.
#![cfg(target_os = "linux")]

use candle_core::Result;
use candle_nn::Optimizer;
use edgecp_kernels::{Adam, AdamSettings, Network, Parameters, Step, Workspace};

#[test]
fn a_step_with_many_parameters_and_outputs_starts_no_thread() -> Result<()> {
    let threads = || std::fs::read_dir("/proc/self/task").unwrap().count();
    rayon::broadcast(|_| ());
    let before = threads();

    let network = Network::new(vec![Step::dense(400, 400)]);
    let parameters = Parameters::new(&vec![0.1; network.parameter_count()])?;
    let mut adam = Adam::new(parameters.variables().to_vec(), AdamSettings::default())?;
    let input = vec![1.0; 400 * 400].into();
    adam.backward_step(&network.loss(
        input,
        &parameters,
        None,
        &Workspace::default(),
        |_, _| 0.0,
    )?)?;
    assert_eq!(threads(), before);
    Ok(())
}
