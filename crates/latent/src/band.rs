//! Algorithm 2's band: the decoder's bounds over a ball around each endpoint.

use std::sync::Arc;

use edgecp_bounds::{Bounder, Norm, Propagation};
use edgecp_conformal::{Alpha, Ladder};
use edgecp_graph::{Graph, Question};
use edgecp_method::{Arrays, Error, Forecaster, Recipe};
use edgecp_models::PairModel;

use crate::floor::{self, Arms};
use crate::{Descent, Examples, Score};

/// A choice is stored as its position in one of these lists, so they may only grow at their ends.
pub(crate) const NORMS: [Norm; 2] = [Norm::Max, Norm::L2];
const PROPAGATIONS: [Propagation; 3] =
    [Propagation::Ibp, Propagation::CrownIbp, Propagation::Crown];

/// The choices that the paper leaves open. The default is `cat`, the max norm and CROWN.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Design {
    /// How the two distances are combined.
    pub score: Score,
    /// The norm, and how bounds pass through the decoder.
    pub bounder: Bounder,
}

/// A model with the radius that a descent gave.
#[derive(Debug, Clone)]
pub struct LatentBand {
    pub(crate) model: Arc<PairModel>,
    pub(crate) design: Design,
    pub(crate) descent: Descent,
    pub(crate) radius: f32,
    pub(crate) floor: f64,
}

impl LatentBand {
    /// How it is restored.
    pub const RECIPE: Recipe = Recipe {
        name: "latent-band",
        number: 1,
        restore: |graph, arrays| Ok(Box::new(Self::take(arrays, graph)?)),
    };

    fn take(arrays: &mut Arrays, graph: &Graph) -> Result<Self, Error> {
        let [one_ball] = arrays.take_fixed("one_ball")?;
        let propagation = arrays.take_choice("propagation", &PROPAGATIONS)?;
        let bounder = Bounder { propagation, norm: arrays.take_choice("norm", &NORMS)?, one_ball };
        let [rate] = arrays.take_fixed("descent.rate")?;
        let [steps]: [u32; 1] = arrays.take_fixed("descent.steps")?;
        let [radius] = arrays.take_fixed("radius")?;
        let [floor] = arrays.take_fixed("floor")?;
        Ok(Self {
            model: PairModel::take(arrays, graph)?.into(),
            design: Design { score: arrays.take_choice("score", &Score::ALL)?, bounder },
            descent: Descent { rate, steps: steps as usize },
            radius,
            floor,
        })
    }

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

    fn store(&self, arrays: &mut Arrays) -> Option<Recipe> {
        let Design { score, bounder } = self.design;
        self.model.put(arrays);
        arrays.put_choice("score", score, &Score::ALL);
        arrays.put_choice("propagation", bounder.propagation, &PROPAGATIONS);
        arrays.put_choice("norm", bounder.norm, &NORMS);
        arrays.put("one_ball", [bounder.one_ball]);
        arrays.put("descent.rate", [self.descent.rate]);
        arrays.put("descent.steps", [self.descent.steps as u32]);
        arrays.put("radius", [self.radius]);
        arrays.put("floor", [self.floor]);
        Some(Self::RECIPE)
    }
}
