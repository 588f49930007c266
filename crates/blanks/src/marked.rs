//! Folds that the user has chosen.

use std::sync::Arc;

use edgecp_graph::{Graph, Split};
use edgecp_method::{Error, Shift};

use crate::sight::Sight;
use crate::{Plan, Study, without};

impl Plan {
    /// Plans by the graph's own [split](Graph::split), for a method that needs `needed` calibration edges.
    ///
    /// A method that `learns_predictions` can do so only from edges that the user's model has not seen, so half of
    /// the marked ones then train. The guarantee stays exact if the blanks and the marked edges both look random.
    pub fn as_marked(
        graph: &Arc<Graph>,
        known: &[u32],
        row_order: &[u32],
        needed: usize,
        seed: u64,
        learns_predictions: bool,
    ) -> Result<Self, Error> {
        let marked: Vec<_> = known.iter().copied().filter(|&edge| graph.calibrates(edge)).collect();
        if marked.len() < needed {
            return Err(Error::TooFewMarked { needed, found: marked.len() });
        }
        let size = if learns_predictions { (marked.len() / 2).max(needed) } else { marked.len() };
        let calibration = Split::random(&marked, size, 0, seed).calibration;
        let training = without(known, &calibration);
        let split = Split { calibration, ..Split::random(&training, 0, 0, seed) };

        let all: Vec<_> = (0..graph.observation_count() as u32).collect();
        let studies = [
            Study::new(graph, known, row_order)?,
            Study::new(graph, &without(&all, &marked), row_order)?,
        ];
        let Some(mut study) = studies.into_iter().flatten().reduce(|mut first, second| {
            first.facets.extend(second.facets);
            first
        }) else {
            return Ok(Self { split, shift: None });
        };
        study.blanks = without(&all, known);
        let sight =
            (graph.observation_count() == graph.edge_count()).then(|| Sight::new(graph, &training));
        let masses: Vec<_> = split.calibration.iter().map(|&edge| (edge, 1.0)).collect();
        let mut importance = vec![1.0; graph.observation_count()];
        for (&edge, own) in
            split.calibration.iter().zip(study.importances(sight.as_ref(), &masses, needed))
        {
            importance[edge as usize] = own;
        }
        Ok(Self { split, shift: Some(Shift { importance, ..Shift::default() }) })
    }
}
