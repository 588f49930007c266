//! What the models of the whole graph estimate for a pair.

use edgecp_graph::{Graph, Kind, Question};
use edgecp_method::View;

use super::{Describer, Rows, Subject};
use crate::transform::Transform;

/// Keeps the logarithm of a layout's error finite where it fits exactly.
const LEAST_ERROR: f32 = 1e-3;

/// The user's own prediction, if the graph has any.
pub(crate) fn describe_given(
    graph: &Graph,
    transform: &Transform,
    question: &Question,
    rows: &mut Rows,
) {
    if let Some(column) = graph.prediction_column() {
        rows.anchor(transform.scaled_guess(question.attributes[column]));
    }
}

impl Describer {
    /// Returns the first anchor, which every row has: the trend and the factors together.
    pub(super) fn describe_estimates(
        &self,
        subject: &Subject,
        question: &Question,
        view: View,
        rows: &mut Rows,
    ) -> f32 {
        let models = &self.stored.models;
        let trend = models.trend.as_ref().map(|trend| {
            let (relative, distance) = trend.estimate(question, view.ends, subject.lane());
            (self.stored.transform.extrapolated(relative), distance)
        });
        let offset = trend.filter(|_| !models.offsets.is_empty()).map_or(0.0, |(scaled, _)| scaled);
        // The models may know more of an end than this description is to see.
        // Where an edge stands in for a new node's, that node has shaped the other end's factors too.
        let is_cold = [true, false].map(|along| {
            [0, 1].map(|end| view.has_new_end() || self.sees_little(subject, end, along))
        });
        let guess = self.describe_factors(subject, offset, is_cold, rows);
        describe_given(&self.graph, &self.stored.transform, question, rows);
        if let Some((scaled, distance)) = trend {
            rows.anchor(scaled);
            rows.feature(distance);
            let is_outside = !models.offsets.is_empty() && models.is_outside(question);
            let [least, most] = models.trend_range;
            rows.set_beyond(if is_outside { scaled - scaled.max(least).min(most) } else { 0.0 });
        }
        self.describe_cell(subject, offset, is_cold[0] == [false; 2], rows);
        self.describe_positions(
            subject,
            (0..2).all(|end| !(is_cold[0][end] && is_cold[1][end])),
            rows,
        );
        guess
    }

    /// `is_cold` is for the ends' edges along the described one, and against it.
    fn describe_factors(
        &self,
        subject: &Subject,
        offset: f32,
        is_cold: [[bool; 2]; 2],
        rows: &mut Rows,
    ) -> f32 {
        let factors = &self.stored.models.factors;
        let [source, target] = subject.nodes;
        let mut parts = factors.estimate([source, target], is_cold[0]);
        let backwards = || factors.estimate([target, source], [is_cold[1][1], is_cold[1][0]]);
        match self.graph.kind() {
            Kind::Bipartite => {}
            Kind::Undirected => {
                let [to, from, product] = backwards();
                rows.gap(product, parts[2]);
                parts = [parts[0] + from, parts[1] + to, parts[2] + product].map(|sum| sum / 2.0);
            }
            Kind::Directed => {
                let reverse = offset + backwards().iter().sum::<f32>();
                rows.features([reverse, subject.reverse - reverse]);
            }
        }
        let guess = offset + parts.iter().sum::<f32>();
        rows.anchor(guess);
        rows.features(parts);
        guess
    }

    /// The pair as a cell of a matrix.
    fn describe_cell(&self, subject: &Subject, offset: f32, is_seen: bool, rows: &mut Rows) {
        let Some(completion) = &self.stored.models.completion else {
            return;
        };
        for end in 0..2 {
            let estimate = completion.estimate(subject.nodes, end).filter(|_| is_seen);
            let similar = estimate.map(|estimate| estimate.similar);
            let guesses = similar.map_or([[f32::NAN; 2]; 2], |similar| similar.guesses);
            rows.anchor(offset + estimate.map_or(f32::NAN, |estimate| estimate.gaussian));
            guesses.as_flattened().iter().for_each(|guess| rows.anchor(offset + guess));
            rows.gap(similar.map_or(f32::NAN, |similar| similar.distance), 0.0);
            rows.gap(similar.map_or(f32::NAN, |similar| similar.deviation), 0.0);
        }
    }

    fn describe_positions(&self, subject: &Subject, is_seen: bool, rows: &mut Rows) {
        let Some(positions) = &self.stored.models.positions else {
            return;
        };
        let estimates =
            if is_seen { positions.estimates(subject.ends) } else { [[f32::NAN; 3]; 2] };
        let scaled_weights = estimates
            .map(|[distance, ..]| self.stored.transform.scaled_from_relative(distance.into()));
        for (scaled, [_, errors @ ..]) in scaled_weights.into_iter().zip(estimates) {
            rows.anchor(scaled);
            rows.features(errors.map(|error| (error + LEAST_ERROR).ln()));
        }
        rows.gap(scaled_weights[0], scaled_weights[1]);
    }
}
