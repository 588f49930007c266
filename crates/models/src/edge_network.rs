//! A network that runs over a whole graph and gives outputs for chosen edges.

use std::sync::Arc;

use candle_core::{Device, Tensor};
use edgecp_graph::{Graph, generator};
use edgecp_kernels::{Network, Parameters, Sparse, Step, Workspace};
use edgecp_method::{Error, Fold, Training};
use edgecp_train::{Batch, Scale, Schedule, train_early_stopping};

use crate::Objective;

/// The paper's width of every hidden layer and of the embeddings.
pub(crate) const WIDTH: usize = 64;
/// The paper's chance that training drops a hidden value.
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

    /// A batch of a fold's edges. Rows beyond the fold are left out.
    pub fn of_batch(fold: &Fold, batch: Batch, scale: Scale) -> Self {
        let target = |&row: &u32| {
            let edge = *fold.edges.get(row as usize)?;
            Some((edge, scale.shrink(*fold.weights.get(row as usize)?)))
        };
        let (edges, values) = batch.rows.iter().filter_map(target).unzip();
        Self { edges, values }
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
        self.for_edges(edges)?.forward(self.input.clone(), parameters, noise, &self.workspace)
    }

    /// A scalar loss of those outputs, which `evaluate` computes as for [`Network::loss`].
    pub fn loss(
        &self,
        parameters: &Parameters,
        edges: &[u32],
        noise: Option<u32>,
        evaluate: impl FnOnce(&[f32], &mut [f32]) -> f32,
    ) -> candle_core::Result<Tensor> {
        self.for_edges(edges)?.loss(
            self.input.clone(),
            parameters,
            noise,
            &self.workspace,
            evaluate,
        )
    }

    /// The body, a step that picks the rows of `edges`, and the head.
    fn for_edges(&self, edges: &[u32]) -> candle_core::Result<Network> {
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
        Ok(Network::new(steps))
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
        let validation = Targets::of(&training.validation, scale);
        let loss = |parameters: &Parameters, targets: &Targets, noise| {
            self.loss(parameters, &targets.edges, noise, |outputs, gradient| {
                objective.accumulate(outputs, &targets.values, gradient)
            })
        };
        train_early_stopping(
            &start,
            schedule,
            &training.settings,
            |parameters, batch| {
                loss(parameters, &Targets::of_batch(&training.fit, batch, scale), Some(batch.noise))
            },
            |parameters| loss(parameters, &validation, None),
        )
    }
}
