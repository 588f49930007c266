//! A network that runs over a whole graph and gives outputs for chosen edges.

use std::sync::Arc;

use candle_core::{Device, Tensor};
use edgecp_graph::{Graph, generator};
use edgecp_kernels::{Network, Sparse, Step, Workspace};
use edgecp_method::{Error, Fold, Training};

use crate::{Batch, Objective, Scale, Schedule, train};

/// The width of every hidden layer and of the embeddings.
pub(crate) const WIDTH: usize = 64;
pub(crate) const DROPOUT: f32 = 0.1;

/// What the rows are that a network's body gives.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Rows {
    Nodes,
    Edges { width: usize },
}

/// A body that runs over the whole graph, and a head that runs on the chosen edges' rows.
#[derive(Debug)]
pub struct EdgeNetwork {
    pub(crate) graph: Arc<Graph>,
    pub(crate) input: Arc<Vec<f32>>,
    pub(crate) body: Vec<Step>,
    pub(crate) rows: Rows,
    pub(crate) head: Vec<Step>,
    pub(crate) workspace: Workspace,
}

/// Edges with their weights in a network's units.
#[derive(Debug, Clone, Default)]
pub struct Targets {
    /// The edges.
    pub edges: Vec<u32>,
    /// The scaled weight of each.
    pub values: Vec<f32>,
}

impl Targets {
    /// All of a fold.
    pub fn of(fold: &Fold, scale: Scale) -> Self {
        let (edges, values) =
            fold.iter().map(|(edge, weight)| (edge, scale.shrink(weight))).unzip();
        Self { edges, values }
    }

    /// The training edges of a batch, and the seed of its dropout.
    pub fn of_batch(training: &Training, batch: Batch, scale: Scale) -> (Self, Option<u32>) {
        let Batch::Fit { rows, noise } = batch else {
            return (Self::of(&training.validation, scale), None);
        };
        let Fold { edges, weights } = &training.fit;
        let target = |&row: &u32| (edges[row as usize], scale.shrink(weights[row as usize]));
        let (edges, values) = rows.iter().map(target).unzip();
        (Self { edges, values }, Some(noise))
    }
}

impl EdgeNetwork {
    /// Parameters to start training from.
    pub fn initial_parameters(&self, seed: u64) -> Vec<f32> {
        let network = Network::new([&self.body[..], &self.head].concat());
        network.initial_parameters(&mut generator(seed, "parameters"))
    }

    /// A row of outputs for each of the graph's `edges`. `noise` seeds dropout.
    pub fn forward(
        &self,
        parameters: &Tensor,
        edges: &[u32],
        noise: Option<u32>,
    ) -> candle_core::Result<Tensor> {
        let (picker, width) = match self.rows {
            Rows::Nodes => {
                let ends = |&edge: &u32| self.graph.ends().get(edge as usize).copied();
                let nodes = edges.iter().flat_map(|edge| ends(edge).unwrap_or([u32::MAX; 2]));
                (Sparse::select(nodes, self.graph.node_count())?, WIDTH)
            }
            Rows::Edges { width } => {
                (Sparse::select(edges.iter().copied(), self.graph.edge_count())?, width)
            }
        };
        let steps = [&self.body[..], &[Step::sparse(picker.into(), width)], &self.head].concat();
        Network::new(steps).forward(self.input.clone(), parameters, noise, &self.workspace)
    }

    /// The body's rows for all nodes or all edges.
    pub fn body_outputs(&self, parameters: &[f32], noise: Option<u32>) -> Result<Vec<f32>, Error> {
        let body = Network::new(self.body.clone());
        let own = &parameters[..body.parameter_count().min(parameters.len())];
        let run = || {
            let own = Tensor::new(own, &Device::Cpu)?;
            body.forward(self.input.clone(), &own, noise, &self.workspace)?.flatten_all()?.to_vec1()
        };
        run().map_err(Error::backend)
    }

    /// Trains from scratch on the weights in the units of `scale`, and returns the parameters.
    pub fn fit(
        &self,
        training: &Training,
        scale: Scale,
        objective: Objective,
        schedule: Schedule,
    ) -> Result<Vec<f32>, Error> {
        let start = self.initial_parameters(training.settings.seed);
        train(start, schedule, &training.settings, |parameters, batch| {
            let (targets, noise) = Targets::of_batch(training, batch, scale);
            objective.loss(&self.forward(parameters, &targets.edges, noise)?, &targets.values)
        })
    }
}
