//! What each input contributes: the predictions when it is shuffled among the questions.

use edgecp_graph::Question;
use edgecp_method::{Error, View};

use crate::describe::{BLEND, Rows, Section};
use crate::model::InView;

/// A wider table's columns are too many to try one by one, or to read about.
const MOST_ATTRIBUTES: usize = 40;

impl InView<'_> {
    /// For each edge attribute and each kind of feature, its name and the predictions without it.
    pub fn shuffle_each(&self, questions: &[Question]) -> Result<Vec<(String, Vec<f64>)>, Error> {
        // Questions come in the graph's order, so those half the list apart have little in common.
        let other = |row: usize| (row + questions.len() / 2) % questions.len();
        let medians = |questions: &[Question], rows: Rows| {
            self.forecasts(questions, rows).iter().map(|own| own.ladder.prediction()).collect()
        };
        let mut found = Vec::new();
        let columns = self.describer().graph().edge_attributes();
        for (at, column) in columns.iter().enumerate().take(MOST_ATTRIBUTES) {
            let mut values: Vec<_> =
                questions.iter().map(|question| question.attributes.to_vec()).collect();
            values
                .iter_mut()
                .enumerate()
                .for_each(|(row, own)| own[at] = questions[other(row)].attributes[at]);
            let changed: Vec<_> = questions
                .iter()
                .zip(&values)
                .map(|(question, attributes)| Question { attributes, ..*question })
                .collect();
            found.push((
                format!("attribute {:?}", column.name()),
                medians(&changed, self.describe(&changed)?),
            ));
        }

        let sections = self.sections(questions);
        let mut names: Vec<_> =
            sections.iter().map(|section| &section.name).filter(|name| !name.is_empty()).collect();
        names.sort();
        names.dedup();
        let original = self.describe(questions)?;
        let width = original.width();
        for name in names {
            let mut rows = original.clone();
            for (at, section) in
                sections.iter().enumerate().filter(|(_, section)| section.name == *name)
            {
                let next = sections.get(at + 1);
                let features = section.first_feature..next.map_or(width, |next| next.first_feature);
                let anchors = section.first_anchor..next.map_or(BLEND, |next| next.first_anchor);
                for row in 0..questions.len() {
                    let theirs = &original.features[other(row) * width..][features.clone()];
                    rows.features[row * width..][features.clone()].copy_from_slice(theirs);
                    rows.anchors[row][anchors.clone()]
                        .copy_from_slice(&original.anchors[other(row)][anchors.clone()]);
                }
            }
            if rows.features.iter().zip(&original.features).any(|(a, b)| a.to_bits() != b.to_bits())
            {
                found.push((name.clone(), medians(questions, rows)));
            }
        }
        Ok(found)
    }

    /// The parts of a description.
    fn sections(&self, questions: &[Question]) -> Vec<Section> {
        let mut rows = Rows::default();
        rows.sections = Some(Vec::new());
        questions
            .iter()
            .take(1)
            .for_each(|first| self.describer().describe(first, View::default(), &mut rows));
        rows.sections.unwrap_or_default()
    }
}
