//! The user's attributes of the edge and of its ends.

use edgecp_graph::{Attribute, Graph, Question};
use edgecp_train::Encoding;

use super::{Describer, Rows, View};

/// The most edges at an end that are compared with the described one.
const COMPARED: usize = 64;
/// The most numeric edge attributes by which they are compared.
const COMPARING: usize = 3;

#[derive(Debug)]
pub(super) struct Attributes {
    edges: Vec<Column>,
    nodes: Vec<Column>,
}

#[derive(Debug)]
struct Column {
    encoding: Encoding,
    /// For each category, the sum and the number of the known levels that go with it.
    by_category: Vec<[f64; 2]>,
}

impl Column {
    /// `owners` gives the rows of the column that an edge goes with.
    fn new<const N: usize>(
        column: &Attribute,
        levels: &[f32],
        owners: impl Fn(usize) -> [usize; N],
    ) -> Self {
        let mut by_category = vec![[0.0; 2]; column.levels().map_or(0, <[_]>::len)];
        let known = levels.iter().enumerate().filter(|(_, level)| level.is_finite());
        for (edge, &level) in known.take_while(|_| column.levels().is_some()) {
            for code in owners(edge).map(|row| column.values()[row]) {
                if let Some([sum, count]) =
                    by_category.get_mut(code as usize).filter(|_| !code.is_nan())
                {
                    (*sum, *count) = (*sum + f64::from(level), *count + 1.0);
                }
            }
        }
        Self { encoding: Encoding::of(column), by_category }
    }

    fn is_numeric(&self) -> bool {
        matches!(self.encoding, Encoding::Numeric { .. })
    }

    /// A value's inputs, and for a category its mean level. The described edge's `own` level was
    /// counted once for each of its `own_codes`, and is taken out again.
    fn describe(&self, value: f64, own: f32, own_codes: &[f64], rows: &mut Rows) {
        self.encoding.encode(value, &mut rows.features);
        if self.is_numeric() {
            return;
        }
        let totals = self.by_category.get(value as usize).filter(|_| !value.is_nan());
        let [mut sum, mut count] = totals.copied().unwrap_or_default();
        for _ in own_codes.iter().filter(|&&code| code == value && own.is_finite()) {
            (sum, count) = (sum - f64::from(own), count - 1.0);
        }
        rows.feature((sum / (count + 2.0)) as f32);
        rows.count(count as f32);
    }
}

impl Attributes {
    pub fn new(graph: &Graph, levels: &[f32]) -> Self {
        let ends = |edge: usize| graph.ends()[edge].map(|node| node as usize);
        Self {
            edges: graph
                .edge_attributes()
                .iter()
                .map(|c| Column::new(c, levels, |edge| [edge]))
                .collect(),
            nodes: graph.node_attributes().iter().map(|c| Column::new(c, levels, ends)).collect(),
        }
    }
}

impl Describer {
    pub(super) fn describe_attributes(&self, view: &View, question: &Question, rows: &mut Rows) {
        let own = question.edge.map_or(f32::NAN, |edge| self.stored.levels[edge as usize]);
        let columns = self.attributes.edges.iter().zip(self.graph.edge_attributes());
        let mut compared = 0;
        for ((column, stored), &value) in columns.zip(question.attributes) {
            let own_code = question.edge.map(|edge| stored.values()[edge as usize]);
            column.describe(value, own, own_code.as_slice(), rows);
            if column.is_numeric() && compared < COMPARING {
                compared += 1;
                (0..2).for_each(|end| self.compare_at_end(view, end, stored.values(), value, rows));
            }
        }
        let mut squares = 0.0;
        for (column, stored) in self.attributes.nodes.iter().zip(self.graph.node_attributes()) {
            let values = view.ends.map(|end| stored.values()[end as usize]);
            let starts = values.map(|value| {
                let start = rows.features.len();
                column.describe(value, own, &values, rows);
                start
            });
            if column.is_numeric() {
                let [a, b] = starts.map(|start| rows.features[start + 1]);
                rows.gap(a, b);
                squares += (a - b).powi(2);
            } else {
                rows.feature(f32::from(values[0] == values[1]));
            }
        }
        rows.feature((squares + 1e-8).ln());
    }

    /// The levels of the edges at an end whose attribute is nearest to `value`, and the share of
    /// that end's edges with a lower one.
    fn compare_at_end(&self, view: &View, end: usize, values: &[f64], value: f64, rows: &mut Rows) {
        let mut nearest = [(f64::INFINITY, f32::NAN); 4];
        let (mut lower, mut all) = (0.0, 0.0);
        let others =
            self.adjacency.around(view.ends[end]).filter(|&(node, _)| node != view.ends[1 - end]);
        for (_, link) in others.take(COMPARED) {
            let (offset, level) = (values[link.edge as usize] - value, view.level(end, link));
            lower += f32::from(offset < 0.0) + 0.5 * f32::from(offset == 0.0);
            all += f32::from(!offset.is_nan());
            if offset.abs() < nearest[3].0 && !level.is_nan() {
                let rank = nearest.partition_point(|&(distance, _)| distance <= offset.abs());
                nearest[rank..].rotate_right(1);
                nearest[rank] = (offset.abs(), level);
            }
        }
        let found = nearest.iter().map(|&(_, level)| level).filter(|level| !level.is_nan());
        let mean = found.clone().sum::<f32>() / found.count() as f32;
        rows.features([lower / all, nearest[0].1, mean, f32::from(nearest[0].0 == 0.0)]);
    }
}
