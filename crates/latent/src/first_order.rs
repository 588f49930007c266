//! The band's limit for a small radius (FFCP, arXiv 2412.00653): both arms are proportional to the
//! dual norm of the decoder's gradient.

use std::sync::Arc;

use edgecp_bounds::Norm;
use edgecp_conformal::{Alpha, Ladder};
use edgecp_graph::{Graph, Question};
use edgecp_method::{Error, Forecaster};
use edgecp_models::PairModel;
use serde::{Deserialize, Serialize};

use crate::band::ARM_FLOOR;

/// A model whose arms need no descent and no bounds.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FirstOrder {
    model: Arc<PairModel>,
    norm: Norm,
    /// The mean dual norm, so that the floor does not depend on the embeddings' units.
    typical: f64,
}

impl FirstOrder {
    /// Measures the typical gradient on `pairs`, whose weights are not needed.
    pub fn new(model: Arc<PairModel>, norm: Norm, pairs: &[[u32; 2]]) -> Result<Self, Error> {
        model.validate(1)?;
        let unit = Self {
            model,
            norm,
            typical: 1.0,
        };
        let mut total = 0.0;
        for block in pairs.chunks(512) {
            total += unit
                .slopes(block)?
                .iter()
                .map(|&(_, slope)| slope)
                .sum::<f64>();
        }
        Ok(if total > 0.0 {
            Self {
                typical: total / pairs.len() as f64,
                ..unit
            }
        } else {
            unit
        })
    }

    /// Each pair's output, and its gradient's dual norm.
    fn slopes(&self, pairs: &[[u32; 2]]) -> Result<Vec<(f32, f64)>, Error> {
        let decoder = self.model.decoder();
        let trace = decoder.trace(&self.model.points(pairs)?);
        let gradients = decoder.gradients(&trace);
        let slopes = gradients
            .chunks(decoder.inputs())
            .map(|row| self.norm.steepest(row).into());
        Ok(trace.output.into_iter().zip(slopes).collect())
    }
}

impl Forecaster for FirstOrder {
    fn forecast(&self, questions: &[Question], _: Alpha) -> Result<Vec<Ladder>, Error> {
        let scale = self.model.scale();
        let ladder = |(output, slope): (f32, f64)| {
            let arm = scale.spread * (slope / self.typical).max(ARM_FLOOR);
            Ladder::around(scale.restore(output), arm, arm)
        };
        Ok(self
            .slopes(&Question::pairs(questions))?
            .into_iter()
            .map(ladder)
            .collect())
    }

    fn validate(&self, _: &Graph) -> Result<(), Error> {
        self.model.validate(1)
    }
}
