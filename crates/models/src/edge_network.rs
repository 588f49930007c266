//! A network that runs over a whole graph and gives outputs for chosen edges.

use std::sync::Arc;

use candle_core::{Device, Tensor};
use edgecp_graph::{Graph, generator};
use edgecp_kernels::{Network, Parameters, Sparse, Step, Workspace};
use edgecp_method::{Error, NodeInputs, Training};
use edgecp_train::{Batch, Scale, Schedule, train_early_stopping, train_one_cycle};
use rayon::prelude::*;

use crate::schedule::informed_schedule;
use crate::{Objective, Targets};

/// The paper's width of every hidden layer and of the embeddings.
pub(crate) const WIDTH: usize = 64;
/// The paper's chance that training drops a hidden value.
pub(crate) const DROPOUT: f32 = 0.1;

/// Edges whose hidden values fit in the cache together.
const BLOCK: usize = 576;

/// What the rows are that a network's body gives.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Rows {
    Nodes,
    Edges { width: usize },
}

/// What a network's body is given.
#[derive(Debug)]
pub(crate) enum Input {
    /// The same rows for the whole graph at every step.
    Fixed(Arc<Vec<f32>>),
    /// The chosen edges' ends alone, each without that edge's weight.
    Informed(Box<dyn NodeInputs>),
}

/// A body that runs over the whole graph, and a head that runs on the chosen edges' rows.
#[derive(Debug)]
pub struct EdgeNetwork {
    pub(crate) graph: Arc<Graph>,
    pub(crate) input: Input,
    pub(crate) body: Vec<Step>,
    pub(crate) rows: Rows,
    pub(crate) head: Vec<Step>,
    pub(crate) workspace: Workspace,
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
        let (network, input) = self.for_edges(edges)?;
        network.forward(input, parameters, noise, &self.workspace)
    }

    /// A scalar loss of those outputs, which `evaluate` computes as for [`Network::loss`].
    pub fn loss(
        &self,
        parameters: &Parameters,
        edges: &[u32],
        noise: Option<u32>,
        evaluate: impl FnOnce(&[f32], &mut [f32]) -> f32,
    ) -> candle_core::Result<Tensor> {
        let (network, input) = self.for_edges(edges)?;
        network.loss(input, parameters, noise, &self.workspace, evaluate)
    }

    /// The body, a step that picks the rows of `edges`, and the head, with their input.
    fn for_edges(&self, edges: &[u32]) -> candle_core::Result<(Network, Arc<Vec<f32>>)> {
        let ends = |&edge: &u32| self.graph.ends().get(edge as usize).copied();
        let ends = edges.iter().map(ends).collect::<Option<Vec<_>>>();
        let ends = ends.ok_or_else(|| candle_core::Error::msg("an edge is not in the graph"))?;
        let (input, picker) = match (&self.input, self.rows) {
            (Input::Informed(nodes), _) => {
                let mut input = Vec::with_capacity(2 * ends.len() * nodes.width());
                for &pair in &ends {
                    let version = nodes.version_without(pair);
                    pair.into_iter().for_each(|node| nodes.append(node, version, &mut input));
                }
                let rows = 2 * ends.len();
                (input.into(), Sparse::select(0..rows as u32, rows)?)
            }
            (Input::Fixed(input), Rows::Nodes) => (
                input.clone(),
                Sparse::select(ends.into_iter().flatten(), self.graph.node_count())?,
            ),
            (Input::Fixed(input), Rows::Edges { .. }) => {
                (input.clone(), Sparse::select(edges.iter().copied(), self.graph.edge_count())?)
            }
        };
        let width = if let Rows::Edges { width } = self.rows { width } else { WIDTH };
        let steps = [&self.body[..], &[Step::sparse(picker.into(), width)], &self.head].concat();
        Ok((Network::new(steps), input))
    }

    /// The body's rows for all nodes or all edges.
    pub fn body_outputs(&self, parameters: &[f32], noise: Option<u32>) -> Result<Vec<f32>, Error> {
        let body = Network::new(self.body.clone());
        let own = &parameters[..body.parameter_count().min(parameters.len())];
        let input = match &self.input {
            Input::Fixed(input) => input.clone(),
            Input::Informed(nodes) => {
                let mut input = Vec::new();
                (0..self.graph.node_count() as u32)
                    .for_each(|node| nodes.append(node, 0, &mut input));
                input.into()
            }
        };
        let run = || {
            let own = Tensor::new(own, &Device::Cpu)?;
            body.forward(input, &own, noise, &self.workspace)?.flatten_all()?.to_vec1()
        };
        run().map_err(Error::backend)
    }

    /// The outputs for every edge of the graph.
    pub fn edge_outputs(&self, parameters: &[f32], noise: Option<u32>) -> Result<Vec<f32>, Error> {
        if let Rows::Edges { .. } = self.rows {
            return self.body_outputs(parameters, noise);
        }
        let edges: Vec<_> = (0..self.graph.edge_count() as u32).collect();
        let of_block = |edges: &[u32]| {
            let parameters = Tensor::new(parameters, &Device::Cpu)?;
            self.forward(&parameters, edges, noise)?.flatten_all()?.to_vec1::<f32>()
        };
        let blocks = edges.par_chunks(BLOCK).map(of_block).collect::<Result<Vec<_>, _>>();
        Ok(blocks.map_err(Error::backend)?.concat())
    }

    /// Trains from scratch on the weights in the units of `scale`, and returns the parameters.
    /// With informed inputs, a step costs only its own edges, and so the `schedule` gives way to many small ones.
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
        let batch_loss = |parameters: &Parameters, batch: Batch| {
            let targets = Targets::of_batch(&training.fit, batch, scale).tamed(training);
            loss(parameters, &targets, Some(batch.noise))
        };
        let settings = &training.settings;
        match self.input {
            Input::Fixed(_) => {
                train_early_stopping(&start, schedule, settings, batch_loss, |parameters| {
                    loss(parameters, &validation, None)
                })
            }
            Input::Informed(_) => {
                train_one_cycle(&start, informed_schedule(schedule), settings, batch_loss)
            }
        }
    }
}
