//! The band's limit for a small radius (FFCP, arXiv 2412.00653): both arms are proportional to the
//! dual norm of the decoder's gradient.

use std::sync::Arc;

use edgecp_bounds::Norm;
use edgecp_conformal::{Alpha, Ladder};
use edgecp_graph::Question;
use edgecp_method::{Arrays, Error, Forecaster, Recipe};
use edgecp_models::PairModel;

use crate::Examples;
use crate::band::NORMS;
use crate::floor::{self, Arms};

/// A model whose arms need no descent and no bounds.
#[derive(Debug, Clone)]
pub struct FirstOrder {
    model: Arc<PairModel>,
    norm: Norm,
    floor: f64,
}

impl FirstOrder {
    /// How it is restored.
    pub const RECIPE: Recipe = Recipe {
        name: "first-order",
        number: 1,
        restore: |graph, arrays| {
            let model = PairModel::take(arrays, graph)?.into();
            let [floor] = arrays.take_fixed("floor")?;
            Ok(Box::new(Self { model, norm: arrays.take_choice("norm", &NORMS)?, floor }))
        },
    };

    /// Chooses the floor under the arms on `validation`.
    pub fn new(
        model: Arc<PairModel>,
        norm: Norm,
        validation: &Examples,
        alpha: Alpha,
    ) -> Result<Self, Error> {
        model.validate(1)?;
        let (bare, Examples { pairs, weights }) =
            (Self { model, norm, floor: 0.0 }, validation.sample());
        Ok(Self {
            floor: floor::choose(&bare.arms(&pairs)?, &weights, bare.model.scale(), alpha),
            ..bare
        })
    }

    fn arms(&self, pairs: &[[u32; 2]]) -> Result<Vec<Arms>, Error> {
        let decoder = self.model.decoder();
        let trace = decoder.trace(&self.model.points(pairs)?);
        let gradients = decoder.gradients(&trace);
        let arms = |(&centre, gradient)| Arms {
            centre,
            lengths: [self.norm.steepest(gradient).into(); 2],
        };
        Ok(trace.output.iter().zip(gradients.chunks(decoder.inputs())).map(arms).collect())
    }
}

impl Forecaster for FirstOrder {
    fn forecast(&self, questions: &[Question], _: Alpha) -> Result<Vec<Ladder>, Error> {
        let arms = self.arms(&Question::pairs(questions))?;
        Ok(arms.into_iter().map(|arms| arms.ladder(self.floor, self.model.scale())).collect())
    }

    fn store(&self, arrays: &mut Arrays) -> Option<Recipe> {
        self.model.put(arrays);
        arrays.put("floor", [self.floor]);
        arrays.put_choice("norm", self.norm, &NORMS);
        Some(Self::RECIPE)
    }
}
