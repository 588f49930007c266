//! Algorithm 2's band: the decoder's bounds over a ball around each endpoint.

use std::sync::Arc;

use edgecp_bounds::Bounder;
use edgecp_conformal::{Alpha, Ladder};
use edgecp_graph::{Graph, Question};
use edgecp_method::{Error, Forecaster};
use edgecp_models::PairModel;
use serde::{Deserialize, Serialize};

use crate::floor::{self, Arms};
use crate::{Descent, Examples, Score};

/// The choices that the paper leaves open. The default is `cat`, the max norm and CROWN.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Design {
    /// How the two distances are combined.
    pub score: Score,
    /// The norm, and how bounds pass through the decoder.
    pub bounder: Bounder,
}

/// A model with the radius that a descent gave.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LatentBand {
    pub(crate) model: Arc<PairModel>,
    pub(crate) design: Design,
    pub(crate) descent: Descent,
    pub(crate) radius: f32,
    pub(crate) floor: f64,
}

impl LatentBand {
    /// The conformal quantile Q of the latent scores.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The descent that gave the radius.
    pub fn descent(&self) -> Descent {
        self.descent
    }

    /// The same band with the floor under its arms that suits `validation` best, so that it can
    /// be scaled.
    pub fn with_floor(self, validation: &Examples, alpha: Alpha) -> Result<Self, Error> {
        let Examples { pairs, weights } = validation.sample();
        Ok(Self {
            floor: floor::choose(&self.arms(&pairs)?, &weights, self.model.scale(), alpha),
            ..self
        })
    }

    /// For each pair, the prediction at score 0 and the band at score 1.
    pub fn ladders(&self, pairs: &[[u32; 2]]) -> Result<Vec<Ladder>, Error> {
        Ok(self
            .arms(pairs)?
            .into_iter()
            .map(|arms| arms.ladder(self.floor, self.model.scale()))
            .collect())
    }

    fn arms(&self, pairs: &[[u32; 2]]) -> Result<Vec<Arms>, Error> {
        let decoder = self.model.decoder();
        let points = self.model.points(pairs)?;
        let bounds =
            self.design.bounder.bounds(decoder, &points, self.radius).map_err(Error::backend)?;
        let arms = |(centre, [lower, upper]): (f32, [f32; 2])| Arms {
            centre,
            lengths: [centre - lower, upper - centre].map(f64::from),
        };
        Ok(decoder.forward(&points).into_iter().zip(bounds).map(arms).collect())
    }
}

impl Forecaster for LatentBand {
    fn forecast(&self, questions: &[Question], _: Alpha) -> Result<Vec<Ladder>, Error> {
        self.ladders(&Question::pairs(questions))
    }

    fn validate(&self, _: &Graph) -> Result<(), Error> {
        self.model.validate(1)
    }
}
