//! The network for (mean, low, high) that three baselines share: a GCN on the line graph, unless the inputs are informed.

use edgecp_conformal::{Alpha, Ladder};
use edgecp_graph::Question;
use edgecp_method::{Error, Forecaster, Training};
use edgecp_models::{BAND_OUTPUTS, EdgeNetwork, Objective, Scale, converging_schedule, scale_for};
use edgecp_train::Schedule;

pub(crate) struct BandModel {
    pub network: EdgeNetwork,
    pub parameters: Vec<f32>,
    pub scale: Scale,
}

impl BandModel {
    pub fn train(training: &Training) -> Result<Self, Error> {
        let network = match training.inform {
            // The line graph would blur informed inputs as any convolution does.
            Some(_) => EdgeNetwork::for_pairs(training, BAND_OUTPUTS)?,
            None => EdgeNetwork::on_edges(&training.graph, training.settings.seed)?,
        };
        let scale = scale_for(training);
        let schedule = schedule("training the quantile network", training);
        let parameters = network.fit(training, scale, band_objective(training), schedule)?;
        Ok(Self { network, parameters, scale })
    }

    /// (mean, low, high) for each edge of the graph.
    pub fn outputs(&self, noise: Option<u32>) -> Result<Vec<f32>, Error> {
        self.network.edge_outputs(&self.parameters, noise)
    }
}

pub(crate) fn band_objective(training: &Training) -> Objective {
    Objective::Band { alpha: training.settings.alpha.get() as f32 }
}

pub(crate) fn schedule(stage: &'static str, training: &Training) -> Schedule {
    converging_schedule(stage, training.fit.edges.len())
}

/// (mean, low, high) for each edge of the graph. A pair that is no edge has no answer.
pub(crate) struct EdgeBands {
    pub outputs: Vec<f32>,
    pub scale: Scale,
    /// The ladder of one edge's outputs as weights, given the weights' spread.
    pub ladder: fn([f64; 3], f64) -> Ladder,
}

impl Forecaster for EdgeBands {
    fn forecast(&self, questions: &[Question], _: Alpha) -> Result<Vec<Ladder>, Error> {
        let ladder = |question: &Question| {
            let edge = question.edge.unwrap_or(u32::MAX);
            let row = self.outputs.as_chunks().0.get(edge as usize).ok_or(Error::NoEdge(edge))?;
            Ok((self.ladder)(row.map(|output| self.scale.restore(output)), self.scale.spread))
        };
        questions.iter().map(ladder).collect()
    }

    fn answers_new_pairs(&self) -> bool {
        false
    }
}
