//! What remains of the paper's network once it is trained.

use edgecp_graph::Graph;
use edgecp_kernels::Network;
use edgecp_linalg::{Mlp, ShapeError};
use edgecp_method::{Arrays, Error, Training};
use edgecp_train::Schedule;

use crate::{EdgeNetwork, Objective, Scale, paper_schedule, scale_for};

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
        let scale = scale_for(training);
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
