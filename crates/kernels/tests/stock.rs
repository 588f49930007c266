//! Each fused operation against the same computation in stock candle, forward and backward.

use candle_core::{Device, Result, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use edgecp_kernels::{Adam, AdamSettings, Network, Parameters, Sparse, Step, Workspace};

fn wave(len: usize, pace: f32) -> Vec<f32> {
    (0..len).map(|i| (i as f32 * pace).sin() * 0.3).collect()
}

fn matrix(values: Vec<f32>, columns: usize) -> Result<Tensor> {
    let rows = values.len() / columns;
    Tensor::from_vec(values, (rows, columns), &Device::Cpu)
}

fn assert_close(ours: &Tensor, stock: &Tensor) -> Result<()> {
    let largest = |tensor: &Tensor| tensor.abs()?.flatten_all()?.max(0)?.to_scalar::<f32>();
    let error = largest(&(ours - stock)?)?;
    let size = largest(stock)?;
    assert!(size > 0.0 && error <= 1e-4 * size, "{error} in {size}");
    Ok(())
}

/// Compares two results, and their gradients under an arbitrary loss.
fn assert_same(ours: &Tensor, stock: &Tensor, parameters: &Var) -> Result<()> {
    assert_close(ours, stock)?;
    let probe = Tensor::from_vec(
        wave(ours.elem_count() + 1, 0.77).split_off(1),
        ours.shape(),
        &Device::Cpu,
    )?;
    let gradient = |output: &Tensor| {
        Ok::<_, candle_core::Error>(
            (output * &probe)?.sum_all()?.backward()?.get(parameters).unwrap().clone(),
        )
    };
    assert_close(&gradient(ours)?, &gradient(stock)?)
}

/// Hands out a flat vector's parameters in order.
struct Parts<'a>(&'a Var, usize);

impl Parts<'_> {
    fn next(&mut self, rows: usize, columns: usize) -> Result<Tensor> {
        self.1 += rows * columns;
        self.0.narrow(0, self.1 - rows * columns, rows * columns)?.reshape((rows, columns))
    }

    fn dense(&mut self, input: &Tensor, outputs: usize) -> Result<Tensor> {
        input.matmul(&self.next(input.dim(1)?, outputs)?)?.broadcast_add(&self.next(1, outputs)?)
    }
}

/// A sparse matrix with repeated entries and empty rows, and the same as a dense one.
fn sparse(rows: usize, columns: usize) -> Result<(Sparse, Tensor)> {
    let entries: Vec<_> = (0..3 * rows)
        .map(|i| ((i * i % rows) as u32, (i * 7 % columns) as u32, (i as f32).cos()))
        .collect();
    let mut dense = vec![0.0; rows * columns];
    entries
        .iter()
        .for_each(|&(row, column, value)| dense[row as usize * columns + column as usize] += value);
    Ok((Sparse::new(rows, columns, &entries)?, matrix(dense, columns)?))
}

#[test]
fn dense_and_sparse_steps_match() -> Result<()> {
    // Enough rows for several tasks, and widths that are and are not whole vectors.
    for (rows, width) in [(1300, 64), (50, 71), (2, 3)] {
        let (fused, dense) = sparse(2 * rows, rows)?;
        let network = Network::new(vec![
            Step::dense(5, 20).relu(0.0),
            Step::dense(20, width).bias(false),
            Step::sparse(fused.into(), width).bias(true).relu(0.0),
            Step::dense(2 * width, 17).relu(0.0),
            Step::dense(17, 3),
        ]);
        let parameters = Var::new(wave(network.parameter_count(), 1.3), &Device::Cpu)?;
        let input = wave(rows * 5, 0.9);
        let ours =
            network.forward(input.clone().into(), &parameters, None, &Workspace::default())?;

        let mut parts = Parts(&parameters, 0);
        let hidden =
            parts.dense(&matrix(input, 5)?, 20)?.relu()?.matmul(&parts.next(20, width)?)?;
        let hidden = dense.matmul(&hidden)?.broadcast_add(&parts.next(1, width)?)?.relu()?;
        let hidden = parts.dense(&hidden.reshape((rows, 2 * width))?, 17)?.relu()?;
        assert_same(&ours, &parts.dense(&hidden, 3)?, &parameters)?;
    }
    Ok(())
}

#[test]
fn dropout_matches_given_its_mask() -> Result<()> {
    let network = Network::new(vec![Step::dense(4, 32).relu(0.25)]);
    let parameters = Var::new(wave(network.parameter_count(), 1.3), &Device::Cpu)?;
    let input = wave(4 * 900, 0.9);
    let forward =
        |noise| network.forward(input.clone().into(), &parameters, noise, &Workspace::default());
    let kept = |noise| forward(noise)?.detach().gt(0.0)?.to_dtype(candle_core::DType::F32);
    let stock =
        (Parts(&parameters, 0).dense(&matrix(input.clone(), 4)?, 32)?.relu()? * kept(Some(1))?)?;
    assert_same(&forward(Some(1))?, &(stock / 0.75)?, &parameters)?;

    let share = |mask: Tensor| {
        Ok::<_, candle_core::Error>(
            mask.sum_all()?.to_scalar::<f32>()? / kept(None)?.sum_all()?.to_scalar::<f32>()?,
        )
    };
    assert!((share(kept(Some(1))?)? - 0.75).abs() < 0.02);
    assert!(
        (share((kept(Some(1))? * kept(Some(2))?)?)? - 0.75 * 0.75).abs() < 0.02,
        "two masks are independent"
    );
    Ok(())
}

#[test]
fn a_fused_loss_matches_with_parameters_in_several_variables() -> Result<()> {
    let network = Network::new(vec![Step::dense(300, 250)]);
    let values = wave(network.parameter_count(), 1.3);
    let input = wave(4 * 300, 0.9);
    let pieces = Parameters::new(&values)?;
    assert!(pieces.variables().len() > 2);
    let ours = network.loss(
        input.clone().into(),
        &pieces,
        None,
        &Workspace::default(),
        |outputs, gradient| {
            gradient.iter_mut().zip(outputs).for_each(|(slope, output)| *slope = 2.0 * output);
            outputs.iter().map(|output| output * output).sum()
        },
    )?;
    let whole = Var::new(values, &Device::Cpu)?;
    let stock = Parts(&whole, 0).dense(&matrix(input, 300)?, 250)?.sqr()?.sum_all()?;
    assert_close(&ours, &stock)?;

    let gradients = (ours * 3.0)?.backward()?;
    let parts: Vec<_> =
        pieces.variables().iter().map(|piece| gradients.get(piece).unwrap()).collect();
    assert_close(&Tensor::cat(&parts, 0)?, (stock * 3.0)?.backward()?.get(&whole).unwrap())
}

#[test]
fn adam_matches() -> Result<()> {
    let [ours, stock] = [(); 2].map(|()| Var::new(wave(37, 0.7), &Device::Cpu).unwrap());
    let mut fused =
        Adam::new(vec![ours.clone()], AdamSettings { rate: 0.01, penalty: 0.3, decay: 0.2 })?;
    let mut plain = AdamW::new(
        vec![stock.clone()],
        ParamsAdamW { lr: 0.01, weight_decay: 0.2, ..Default::default() },
    )?;
    for _ in 0..30 {
        fused.backward_step(&ours.sin()?.sum_all()?)?;
        plain.backward_step(&(stock.sin()? + (stock.sqr()? * 0.15)?)?.sum_all()?)?;
    }
    assert_close(&ours, &stock)
}

#[test]
fn shapes_that_do_not_fit_are_errors() -> Result<()> {
    let parameters = Tensor::new(wave(8, 1.0), &Device::Cpu)?;
    let forward = |steps, len| {
        Network::new(steps).forward(vec![0.0; len].into(), &parameters, None, &Workspace::default())
    };
    assert!(forward(vec![Step::dense(3, 2)], 6).is_ok());
    assert!(
        forward(vec![Step::dense(3, 2)], 7).is_err()
            && forward(vec![Step::dense(3, 3)], 6).is_err()
    );
    assert!(Sparse::new(2, 2, &[(0, 2, 1.0)]).is_err());
    Ok(())
}
