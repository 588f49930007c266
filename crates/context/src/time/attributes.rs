//! A row's attributes, and how they differ from those of its pair's nearby rows.

use edgecp_graph::Question;

use super::own::Side;
use super::{Moment, TimeDescriber};
use crate::describe::Rows;

/// The rows on each side that are compared, and how much each counts of the next nearer one. They are about
/// those of the pair's usual weight, so that a line through the differences corrects that.
const COMPARED: usize = 8;
const DECAY: f32 = 0.75;

impl TimeDescriber {
    pub(super) fn describe_attributes(
        &self,
        question: &Question,
        moment: &Moment,
        rows: &mut Rows,
    ) {
        if self.encodings.is_empty() {
            return;
        }
        let sides = Side::both(self.history.of(moment.edges[0]), moment.at, moment.own);
        let nearby = || sides.iter().flat_map(|side| side.0.iter().take(COMPARED).zip(0..));
        let columns = self.encodings.iter().zip(self.graph.edge_attributes());
        let mut other = Vec::new();
        for ((encoding, column), &value) in columns.zip(question.attributes) {
            let start = rows.features.len();
            encoding.encode(value, &mut rows.features);
            // The last input only says whether the value is missing.
            let compared = encoding.width() - 1;
            rows.features.extend(std::iter::repeat_n(0.0, compared));
            let (own, differences) = rows.features[start..].split_at_mut(encoding.width());
            let mut mass = 0.0;
            for ((_, point), rank) in nearby() {
                let other_value = column.values()[point.observation as usize];
                if !(value + other_value).is_nan() {
                    other.clear();
                    encoding.encode(other_value, &mut other);
                    mass += DECAY.powi(rank);
                    for ((difference, own), other) in differences.iter_mut().zip(&*own).zip(&other)
                    {
                        *difference += DECAY.powi(rank) * (own - other);
                    }
                }
            }
            differences.iter_mut().for_each(|difference| *difference /= mass);
        }
    }
}
