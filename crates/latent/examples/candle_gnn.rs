//! Trains a small GNN in stock candle-nn, and wraps it in Edge-CP.

use candle_core::{DType, Device, Module, Result, Tensor};
use candle_nn::{AdamW, Linear, Optimizer, VarBuilder, VarMap, linear, loss};
use edgecp_latent::candle;
use edgecp_method::Settings;

const NODES: usize = 100;
const WIDTH: usize = 8;
/// The edges that train, those that are held out, and those that test.
const FOLD: usize = 1000;

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let Graph { features, adjacency, pairs, weights } = Graph::made_up()?;
    let [pairs, weights] = [pairs.chunk(3, 0)?, weights.chunk(3, 0)?];

    let variables = VarMap::new();
    let builder = VarBuilder::from_varmap(&variables, DType::F32, &Device::Cpu);
    let own = linear(1, WIDTH, builder.pp("own"))?;
    let neighbours = linear(1, WIDTH, builder.pp("neighbours"))?;
    let decoder =
        [linear(2 * WIDTH, 16, builder.pp("hidden"))?, linear(16, 1, builder.pp("output"))?];
    let encode =
        || (own.forward(&features)? + neighbours.forward(&adjacency.matmul(&features)?)?)?.tanh();

    let mut optimizer = AdamW::new_lr(variables.all_vars(), 0.02)?;
    for _ in 0..150 {
        let predictions = decode(&decoder, &encode()?, &pairs[0])?;
        optimizer.backward_step(&loss::mse(&predictions, &weights[0])?)?;
    }

    // All that Edge-CP takes.
    let settings = Settings::default();
    let wrapped = candle::wrap(&encode()?, &decoder, &pairs[1], &weights[1], &settings)?;
    let [_prediction, lower, upper] = candle::intervals(&wrapped, &pairs[2], &settings)?;

    let truth = weights[2].to_dtype(DType::F64)?;
    let covered = (truth.ge(&lower)? * truth.le(&upper)?)?.to_dtype(DType::F64)?;
    println!("coverage: {:.3}", covered.mean_all()?.to_scalar::<f64>()?);
    println!("mean width: {:.3}", (upper - lower)?.mean_all()?.to_scalar::<f64>()?);
    Ok(())
}

fn decode([hidden, output]: &[Linear; 2], embeddings: &Tensor, pairs: &Tensor) -> Result<Tensor> {
    let joined = embeddings.index_select(&pairs.flatten_all()?, 0)?.reshape(((), 2 * WIDTH))?;
    output.forward(&hidden.forward(&joined)?.relu()?)?.squeeze(1)
}

struct Graph {
    features: Tensor,
    /// Each row takes the mean over a node's neighbours.
    adjacency: Tensor,
    pairs: Tensor,
    weights: Tensor,
}

impl Graph {
    /// Random pairs, whose weight is the distance between their ends' features, give or take a tenth.
    fn made_up() -> Result<Self> {
        let device = &Device::Cpu;
        let features = Tensor::randn(0f32, 1.0, (NODES, 1), device)?;
        let pairs =
            Tensor::rand(0f32, NODES as f32 - 0.01, (3 * FOLD, 2), device)?.to_dtype(DType::U32)?;
        let ends = features.index_select(&pairs.flatten_all()?, 0)?.reshape(((), 2))?;
        let distances = (ends.get_on_dim(1, 0)? - ends.get_on_dim(1, 1)?)?.abs()?;
        let weights = (distances * Tensor::randn(1f32, 0.1, 3 * FOLD, device)?)?;

        let mut links = vec![0f32; NODES * NODES];
        for pair in pairs.to_vec2::<u32>()? {
            links[pair[0] as usize * NODES + pair[1] as usize] = 1.0;
        }
        let links = Tensor::from_vec(links, (NODES, NODES), device)?;
        let adjacency = links.broadcast_div(&links.sum_keepdim(1)?.maximum(1f32)?)?;
        Ok(Self { features, adjacency, pairs, weights })
    }
}
