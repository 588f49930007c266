//! The networks' check on themselves: none may do clearly worse than the simplest estimate.

use edgecp_linalg::{Layer, Mlp};
use edgecp_method::Error;

use crate::describe::BLEND;
use crate::examples::Examples;
use crate::head::{Head, Loss, OUTPUTS};

/// Each network holds back one example in this many, and each a different one, so the ensemble loses none.
const HELD_BACK_ONE_IN: usize = 16;
/// It holds back, and is judged on, no more than about this many, which show a few percent of loss.
const MOST_HELD_BACK: usize = 2000;
/// Enough errors of the blend to place its quantiles.
const ERRORS: usize = 20_000;
/// A network is clearly worse if its excess loss is this many standard errors above zero,
const STANDARD_ERRORS: f32 = 2.0;
/// or if its loss is this many times as large, however few examples make it so.
const MOST_RATIO: f32 = 2.0;

pub(crate) struct Check<'a> {
    examples: &'a Examples,
    loss: &'a Loss,
    /// The outputs that put the blend's usual errors around it.
    pub simplest: [f32; OUTPUTS],
}

impl<'a> Check<'a> {
    pub fn new(examples: &'a Examples, loss: &'a Loss) -> Self {
        let sample = (0..examples.len())
            .step_by(examples.len() / ERRORS + 1)
            .map(|row| examples.get(row, 0));
        let simplest = Head::around_blend(
            sample.map(|example| example.scaled - example.anchors[BLEND]).collect(),
        );
        Self { examples, loss, simplest }
    }

    /// Whether a row is held back from one of the networks.
    pub fn holds_back(&self, row: usize, member: usize) -> bool {
        let one_in = HELD_BACK_ONE_IN.max(self.examples.len() / MOST_HELD_BACK);
        self.examples.len() >= one_in && row % one_in == member
    }

    /// A network whose outputs are always the simplest ones.
    pub fn simplest_network(&self) -> Result<Mlp, Error> {
        let weights = vec![0.0; self.examples.inputs.width() * OUTPUTS];
        Layer::new(weights, self.simplest.into())
            .and_then(|layer| Mlp::new(vec![layer]))
            .map_err(Error::backend)
    }

    /// The network, unless it does clearly worse than the simplest on the rows that were held back from it.
    pub fn better(&self, network: Mlp, held_back: &[u32]) -> Result<Mlp, Error> {
        let rows = held_back.iter().step_by(held_back.len() / MOST_HELD_BACK + 1);
        let examples: Vec<_> = rows.map(|&row| self.examples.get(row as usize, 0)).collect();
        let outputs = network
            .forward(&examples.iter().map(|example| example.inputs).collect::<Vec<_>>().concat());
        let (mut simple, mut excess, mut squares) = (0.0, 0.0, 0.0);
        for (example, outputs) in examples.iter().zip(outputs.as_chunks().0) {
            let loss = |outputs| {
                Head::new(outputs, example.anchors).loss(
                    self.loss,
                    example.scaled,
                    1.0,
                    &mut [0.0; OUTPUTS],
                )
            };
            let [own, simplest] = [outputs, &self.simplest].map(loss);
            simple += simplest;
            excess += own - simplest;
            squares += (own - simplest).powi(2);
        }
        let is_sound =
            excess <= STANDARD_ERRORS * squares.sqrt() && simple + excess <= MOST_RATIO * simple;
        if is_sound { Ok(network) } else { self.simplest_network() }
    }
}
