//! The user's attributes of the edge and of its ends.

use edgecp_graph::{Attribute, Graph, Question};
use edgecp_method::End;
use edgecp_train::Encoding;

use super::{Describer, Rows, Subject, Surroundings};

/// Made-up edges of mean zero, which draw a rare category's mean towards that of all.
const CATEGORY_PRIOR: f64 = 2.0;

#[derive(Debug)]
pub(super) struct Attributes {
    edges: Vec<Column>,
    nodes: Vec<Column>,
}

#[derive(Debug)]
struct Column {
    encoding: Encoding,
    /// For each category, the sum and the number of the known scaled weights that go with it.
    by_category: Vec<[f64; 2]>,
}

impl Column {
    /// `owners` gives the rows of the column that an edge goes with.
    fn new<const N: usize>(
        column: &Attribute,
        scaled_weights: &[f32],
        owners: impl Fn(usize) -> [usize; N],
    ) -> Self {
        let mut by_category = vec![[0.0; 2]; column.categories().map_or(0, <[_]>::len)];
        let known = scaled_weights.iter().enumerate().filter(|(_, scaled)| scaled.is_finite());
        for (edge, &scaled) in known.take_while(|_| column.categories().is_some()) {
            for code in owners(edge).map(|row| column.values()[row]) {
                if let Some([sum, count]) =
                    by_category.get_mut(code as usize).filter(|_| !code.is_nan())
                {
                    *sum += f64::from(scaled);
                    *count += 1.0;
                }
            }
        }
        Self { encoding: Encoding::of(column), by_category }
    }

    fn is_numeric(&self) -> bool {
        matches!(self.encoding, Encoding::Numeric { .. })
    }

    /// A value's inputs, and for a category its mean scaled weight. `unseen` has the weights to leave out
    /// of that, each as the category that they were counted for, their sum and their number.
    fn describe(&self, value: f64, unseen: &[(f64, [f64; 2])], rows: &mut Rows) {
        self.encoding.encode(value, &mut rows.features);
        if self.is_numeric() {
            return;
        }
        let totals = self.by_category.get(value as usize).filter(|_| !value.is_nan());
        let [mut sum, mut count] = totals.copied().unwrap_or_default();
        for (_, [own_sum, own_count]) in unseen.iter().filter(|(code, _)| *code == value) {
            sum -= own_sum;
            count = (count - own_count).max(0.0);
        }
        rows.feature((sum / (count + CATEGORY_PRIOR)) as f32);
        rows.count(count as f32);
    }
}

impl Attributes {
    pub fn new(graph: &Graph, stored: &Surroundings) -> Self {
        let scaled_weights = &stored.scaled_weights;
        let ends = |edge: usize| graph.ends()[edge].map(|node| node as usize);
        Self {
            edges: graph
                .edge_attributes()
                .iter()
                .map(|c| Column::new(c, scaled_weights, |edge| [edge]))
                .collect(),
            nodes: stored
                .models
                .nodes
                .columns(graph)
                .iter()
                .map(|c| Column::new(c, scaled_weights, ends))
                .collect(),
        }
    }
}

impl Describer {
    pub(super) fn describe_attributes(
        &self,
        subject: &Subject,
        question: &Question,
        rows: &mut Rows,
    ) {
        let own = question.edge.map_or(f32::NAN, |edge| self.stored.scaled_weights[edge as usize]);
        let own = if own.is_finite() { [own.into(), 1.0] } else { [0.0; 2] };
        let columns = self.attributes.edges.iter().zip(self.graph.edge_attributes());
        for ((column, stored), &value) in columns.zip(question.attributes) {
            let unseen = question.edge.map(|edge| (stored.values()[edge as usize], own));
            column.describe(value, unseen.as_slice(), rows);
        }
        if !self.attributes.nodes.is_empty() {
            self.describe_node_attributes(subject, question, own, rows);
        }
    }

    /// `own` is the sum and the number of the described edge's own known scaled weights.
    fn describe_node_attributes(
        &self,
        subject: &Subject,
        question: &Question,
        own: [f64; 2],
        rows: &mut Rows,
    ) {
        let asked_end = |end: usize| if subject.is_swapped { 1 - end } else { end };
        let profile = |end| {
            self.stored.models.nodes.profile(
                &self.graph,
                question,
                asked_end(end),
                subject.seen[end],
            )
        };
        let profiles = [0, 1].map(profile);
        let unseen = [0, 1].map(|end| match subject.seen[end] {
            End::Linked => own,
            _ => {
                let [sum, count] = self.other_weights(subject, end);
                [sum + own[0], count + own[1]]
            }
        });
        let stored = self.stored.models.nodes.columns(&self.graph);
        for (at, (column, stored)) in self.attributes.nodes.iter().zip(stored).enumerate() {
            rows.section(format_args!("node attribute {:?}", stored.name()));
            let values = profiles.each_ref().map(|profile| profile.values[at]);
            let code = |end: usize| stored.values().get(subject.nodes[end] as usize).copied();
            let unseen = [0, 1].map(|end| (code(end).unwrap_or(f64::NAN), unseen[end]));
            let starts = values.map(|value| {
                let start = rows.features.len();
                column.describe(value, &unseen, rows);
                start
            });
            if column.is_numeric() {
                let [a, b] = starts.map(|start| rows.features[start + 1]);
                rows.gap(a, b);
            } else {
                rows.feature(f32::from(values[0] == values[1]));
            }
        }
        rows.section("the likeness of the ends' attributes");
        profiles[0].similarities(&profiles[1]).for_each(|similarity| rows.feature(similarity));
    }
}
