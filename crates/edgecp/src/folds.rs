//! Dealing the known weights into folds.

use edgecp_blanks::Plan;
use edgecp_graph::WeightedGraph;
use edgecp_method::{Folds, Method, Settings};
use edgecp_read::OutOfMemory;

use crate::methods::WITH_PREDICTIONS;
use crate::{Error, Options, Tense};

impl Options {
    /// Deals the known weights into folds that suit the questions of a tense, and all of `methods`.
    pub(crate) fn folds(
        &self,
        data: &WeightedGraph,
        methods: &[Method],
        tense: Tense,
    ) -> Result<Folds, Error> {
        let settings = self.settings();
        let Settings { alpha, seed, progress } = &settings;
        progress.check()?;
        OutOfMemory::unless_free(least_bytes(data.graph().observation_count() as u64))?;
        progress.report("choosing the folds", 0, 1);
        let needed =
            methods.iter().map(|method| method.calibration_needed(*alpha)).max().unwrap_or(1);
        let needed = needed.max(self.decisions.asks.calibration_needed());
        let (graph, known) = (data.graph(), data.known_edges());
        let Plan { split, shift } = match tense {
            _ if graph.split().is_some() => {
                let reads_predictions =
                    methods.iter().any(|method| WITH_PREDICTIONS.contains(&method.name));
                let learns_predictions = reads_predictions && graph.prediction_column().is_some();
                Plan::as_marked(
                    graph,
                    &known,
                    &data.edges_by_row(),
                    needed,
                    *seed,
                    learns_predictions,
                )?
            }
            Tense::Within => Plan::new(graph, &known, &data.edges_by_row(), needed, *seed)?,
            Tense::Ahead => Plan::for_forecasts(graph, &known, needed, *seed)?,
        };
        let cut = if tense == Tense::Within { Folds::new } else { Folds::for_forecasts };
        Ok(cut(data, &split, settings)?.with_shift(shift).informed_by(edgecp_context::inform))
    }
}

/// The memory that fitting takes at least, beside the graph. It is a little under what the default method
/// was measured to take, which is more for each of the first observations, which are described for training.
fn least_bytes(observations: u64) -> u64 {
    90 * observations + 300 * observations.min(300_000)
}
