//! The paper's model: a GCN encoder for nodes, and an MLP decoder for pairs of them.
//!
//! With Â = D^-½ (A + I) D^-½, the encoder is two layers relu(Â·H·W + b) and two dense ones, all
//! 64 wide. The decoder takes both embeddings joined: 128 → 64 → 64 → 64 → outputs.

use std::sync::Arc;

use edgecp_graph::{Graph, Neighbours};
use edgecp_kernels::{Network, Sparse, Step, Workspace};
use edgecp_linalg::{Mlp, ShapeError};
use edgecp_method::{Arrays, Error, Training};
use edgecp_train::Schedule;

use crate::edge_network::{DROPOUT, Input, Rows, WIDTH};
use crate::inputs::node_inputs;
use crate::{EdgeNetwork, Objective, Scale, paper_schedule};

impl EdgeNetwork {
    /// The paper's encoder and decoder.
    pub fn on_nodes(graph: &Arc<Graph>, outputs: usize, seed: u64) -> Result<Self, Error> {
        let adjacency = Arc::new(normalised_adjacency(graph).map_err(Error::backend)?);
        let (inputs, width) = node_inputs(graph, seed);
        // The inputs never change, so the first layer's Â is applied once.
        let input = adjacency.product(&inputs, width).map_err(Error::backend)?.into();
        let hidden = Step::dense(WIDTH, WIDTH);
        let body = vec![
            Step::dense(width, WIDTH).relu(DROPOUT),
            Step::sparse(adjacency, WIDTH),
            hidden.clone().relu(DROPOUT),
            hidden.clone().relu(DROPOUT),
            hidden.relu(0.0),
        ];
        Ok(Self::with_decoder(graph, Input::Fixed(input), body, outputs))
    }

    /// The same with the node inputs that `training` asks for.
    ///
    /// Informed ones already hold means over the neighbours, and pass through dense layers alone. A convolution would
    /// blur them, and on a complete graph would give every node the same embedding.
    pub fn for_pairs(training: &Training, outputs: usize) -> Result<Self, Error> {
        let Some(inform) = training.inform else {
            return Self::on_nodes(&training.graph, outputs, training.settings.seed);
        };
        let nodes = inform(training)?;
        let body = vec![
            Step::dense(nodes.width(), WIDTH).relu(DROPOUT),
            Step::dense(WIDTH, WIDTH).relu(0.0),
        ];
        Ok(Self::with_decoder(&training.graph, Input::Informed(nodes), body, outputs))
    }

    fn with_decoder(graph: &Arc<Graph>, input: Input, body: Vec<Step>, outputs: usize) -> Self {
        let hidden = Step::dense(WIDTH, WIDTH).relu(0.0);
        let head = vec![
            Step::dense(2 * WIDTH, WIDTH).relu(0.0),
            hidden.clone(),
            hidden,
            Step::dense(WIDTH, outputs),
        ];
        Self {
            graph: graph.clone(),
            input,
            body,
            rows: Rows::Nodes,
            head,
            workspace: Workspace::default(),
        }
    }
}

/// Messages pass both ways along every edge, and once between a pair with an edge each way.
fn normalised_adjacency(graph: &Graph) -> candle_core::Result<Sparse> {
    let nodes = graph.node_count();
    let neighbours = Neighbours::new(graph);
    let degree_with_loop = |node: u32| (neighbours.span(node).len() + 1) as f64;
    let mut entries = Vec::with_capacity(nodes + neighbours.nodes().len());
    for row in 0..nodes as u32 {
        for &column in [row].iter().chain(&neighbours.nodes()[neighbours.span(row)]) {
            let value = (degree_with_loop(row) * degree_with_loop(column)).sqrt().recip();
            entries.push((row, column, value as f32));
        }
    }
    Sparse::new(nodes, nodes, &entries)
}

/// An embedding for each node, and a decoder for two of them joined.
#[derive(Debug, Clone)]
pub struct PairModel {
    embeddings: Vec<f32>,
    decoder: Mlp,
    scale: Scale,
}

impl PairModel {
    /// A model that was trained elsewhere. `embeddings` has a row for each node, half as wide as
    /// the decoder's input, and `scale` turns the decoder's outputs into weights.
    pub fn new(embeddings: Vec<f32>, decoder: Mlp, scale: Scale) -> Result<Self, ShapeError> {
        ShapeError::unless_multiple("the decoder's inputs", decoder.inputs(), 2)?;
        ShapeError::unless_multiple("the embeddings", embeddings.len(), decoder.inputs() / 2)?;
        Ok(Self { embeddings, decoder, scale })
    }

    /// Trains the paper's model on squared error.
    pub fn train(training: &Training) -> Result<Self, Error> {
        let schedule = paper_schedule("training the network", training.fit.edges.len());
        Self::train_for(training, Objective::Mean, schedule)
    }

    /// Trains the same encoder and decoder for any objective.
    pub fn train_for(
        training: &Training,
        objective: Objective,
        schedule: Schedule,
    ) -> Result<Self, Error> {
        training.settings.progress.check()?;
        let network = EdgeNetwork::for_pairs(training, objective.outputs())?;
        let scale = Scale::of(&training.weights());
        let parameters = network.fit(training, scale, objective, schedule)?;
        let head = Network::new(network.head.clone());
        let decoder = head.to_mlp(&parameters[parameters.len() - head.parameter_count()..]);
        let embeddings = network.body_outputs(&parameters, None)?;
        Ok(Self { embeddings, decoder: decoder.map_err(Error::backend)?, scale })
    }

    /// The decoder.
    pub fn decoder(&self) -> &Mlp {
        &self.decoder
    }

    /// What turns the decoder's outputs into weights.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// The decoder's input for each pair of nodes.
    pub fn points(&self, pairs: &[[u32; 2]]) -> Result<Vec<f32>, Error> {
        let width = self.decoder.inputs() / 2;
        let mut points = Vec::with_capacity(pairs.len() * 2 * width);
        for &node in pairs.as_flattened() {
            let start = node as usize * width;
            points.extend(self.embeddings.get(start..start + width).ok_or(Error::NoNode(node))?);
        }
        Ok(points)
    }

    /// The decoder's outputs for each pair of nodes, as weights.
    pub fn predict(&self, pairs: &[[u32; 2]]) -> Result<Vec<f64>, Error> {
        let outputs = self.decoder.forward(&self.points(pairs)?);
        Ok(outputs.into_iter().map(|output| self.scale.restore(output)).collect())
    }

    /// Adds the model to `arrays`.
    pub fn put(&self, arrays: &mut Arrays) {
        arrays.put("embeddings", self.embeddings.clone());
        arrays.put_network("decoder", &self.decoder);
        arrays.put("scale", [self.scale.centre, self.scale.spread]);
    }

    /// Restores a model with one output.
    pub fn take(arrays: &mut Arrays, graph: &Graph) -> Result<Self, Error> {
        let decoder = arrays.take_network("decoder")?;
        let len = graph.node_count() * (decoder.inputs() / 2);
        let embeddings = arrays.take_exactly("embeddings", len)?;
        let [centre, spread] = arrays.take_fixed("scale")?;
        let model = Self { embeddings, decoder, scale: Scale { centre, spread } };
        model.validate(1)?;
        Ok(model)
    }

    /// Checks that the decoder has this many outputs and an input of two halves.
    pub fn validate(&self, outputs: usize) -> Result<(), Error> {
        let sound = self.decoder.outputs() == outputs && self.decoder.inputs().is_multiple_of(2);
        Error::unless(sound, "decoder's shapes")
    }
}
