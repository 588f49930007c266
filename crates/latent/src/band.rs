//! Algorithm 2's band: the decoder's bounds over a ball around each endpoint.

use std::sync::Arc;

use edgecp_bounds::Bounder;
use edgecp_conformal::{Alpha, Ladder};
use edgecp_graph::{Graph, Question};
use edgecp_method::{Error, Forecaster};
use edgecp_models::PairModel;
use serde::{Deserialize, Serialize};

use crate::{Descent, Score};

/// The shortest arm, in the decoder's units. Where the decoder is flat an arm would be zero, and
/// no scaling could make it reach anything.
pub(crate) const ARM_FLOOR: f64 = 0.01;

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

    /// The same band with a floor under its arms, so that it can be scaled.
    pub fn with_floor(self) -> Self {
        Self {
            floor: ARM_FLOOR,
            ..self
        }
    }

    /// For each pair, the prediction at level 0 and the band at level 1.
    pub fn ladders(&self, pairs: &[[u32; 2]]) -> Result<Vec<Ladder>, Error> {
        let (decoder, scale) = (self.model.decoder(), self.model.scale());
        let points = self.model.points(pairs)?;
        let bounds = self.design.bounder.bounds(decoder, &points, self.radius);
        let arm = |length: f32| scale.spread * f64::from(length).max(self.floor);
        let ladder = |(centre, [lower, upper]): (f32, [f32; 2])| {
            Ladder::around(
                scale.restore(centre),
                arm(centre - lower),
                arm(upper - centre),
            )
        };
        let bounds = bounds.map_err(Error::backend)?;
        Ok(decoder
            .forward(&points)
            .into_iter()
            .zip(bounds)
            .map(ladder)
            .collect())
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
