//! Columns that follow the other inputs more or less closely in known rows than in the questions.
//!
//! The predictions of a model that was fitted to the known rows hold each one's own weight, and no
//! question's. So what is left of them after a regression on other inputs has another size in the two.
//! For an honest column and random questions it has the same, since no row's inputs hold its own weight.

use edgecp_graph::{Kind, Question, Questions, WeightedGraph};

use super::statistics::{correlation, every_few, mean, ranks, residuals, standard_errors_apart};

/// The most columns that are inputs: those that best follow the weights.
const MOST_INPUTS: usize = 24;
/// A column that follows the weights less closely than this has little of them to give away.
const LEAST_CORRELATION: f64 = 0.4;
/// A difference of this many standard errors comes by chance in one of 100,000 tests.
const STANDARD_ERRORS: f64 = 4.4;
/// The least ratio of the sizes that counts. Predictions made out of fold reach 1.15, since each fold's
/// model differs. If the questions are unlike the known rows in other inputs, an honest column differs too, and only a large excess in the known rows counts.
const LEAST_RATIO: f64 = 1.2;
const LEAST_RATIO_IF_UNLIKE: f64 = 1.35;
/// Questions whose mean rank in the column is this far from the known rows' were chosen by it.
const MOST_RANK_SHIFT: f64 = 0.08;

/// Those of the edge attributes at the positions `columns` that relate differently to the other inputs.
pub(super) fn differing_columns(
    data: &WeightedGraph,
    mut columns: Vec<usize>,
    asked: &[Question],
) -> Vec<usize> {
    let graph = data.graph();
    columns.retain(|&column| graph.edge_attributes()[column].categories().is_none());
    let known = data.known_edges();
    if columns.is_empty() || known.len().min(asked.len()) < super::LEAST_QUESTIONS {
        return Vec::new();
    }
    let edges = every_few(&known);
    let questions = Questions::about_edges(graph, &edges);
    let rows = [questions.to_vec(), every_few(asked)].concat();
    let samples = Samples { known: edges.len() };
    let weights = ranks(edges.iter().map(|&edge| data.weights()[edge as usize]).collect());

    let ranked = |column: usize| {
        let values = ranks(rows.iter().map(|row| row.attributes[column]).collect());
        Input { column, closeness: correlation(&values[..edges.len()], &weights).abs(), values }
    };
    let has_values = |&column: &usize| {
        2 * rows[edges.len()..].iter().filter(|row| row.attributes[column].is_nan()).count()
            < rows.len() - edges.len()
    };
    let mut inputs: Vec<_> = columns
        .into_iter()
        .filter(has_values)
        .map(ranked)
        .filter(|input| input.closeness > 0.0)
        .collect();
    inputs.sort_by(|a, b| b.closeness.total_cmp(&a.closeness));
    inputs.truncate(MOST_INPUTS);
    let is_tested = |input: &Input| input.closeness >= LEAST_CORRELATION;
    if !inputs.first().is_some_and(is_tested) {
        return Vec::new();
    }

    let surroundings = surroundings(data, &rows);
    let mut found = Vec::new();
    // Only the closest is tested, since beside a column that differs the others seem to differ too.
    while inputs.first().is_some_and(is_tested) && samples.differ(&inputs, &surroundings) {
        found.push(inputs.remove(0).column);
    }
    found
}

struct Input {
    column: usize,
    /// Its rank in each row.
    values: Vec<f64>,
    /// The size of its correlation with the known weights.
    closeness: f64,
}

/// Rows of which the first are `known`, and the rest are questions.
#[derive(Clone, Copy)]
struct Samples {
    known: usize,
}

impl Samples {
    fn means(self, values: &[f64]) -> [f64; 2] {
        [mean(&values[..self.known]), mean(&values[self.known..])]
    }

    /// Whether some ranks are higher in one sample than chance would make them.
    fn are_apart(self, ranks: &[f64]) -> bool {
        standard_errors_apart(ranks, self.known).abs() > STANDARD_ERRORS
    }

    /// Whether the first of the `inputs` relates differently to the rest in the two samples.
    fn differ(self, inputs: &[Input], surroundings: &[Vec<f64>]) -> bool {
        let own = &inputs[0].values;
        let [known_mean, asked_mean] = self.means(own);
        if (known_mean - asked_mean).abs() > MOST_RANK_SHIFT {
            return false;
        }
        let attributes: Vec<_> = inputs[1..].iter().map(|input| &input.values).collect();
        let all: Vec<_> = attributes.iter().copied().chain(surroundings).collect();
        let [by_attributes, by_all] = [&attributes, &all].map(|inputs| residuals(own, inputs));
        let ratios = [&by_attributes, &by_all].map(|residuals| self.ratio_of_sizes(residuals));
        if all.iter().any(|input| self.are_apart(input)) {
            return !attributes.is_empty()
                && ratios.iter().all(|&ratio| ratio > LEAST_RATIO_IF_UNLIKE);
        }
        // A known row's own weight adds to what the attributes leave of a column. It takes the column towards
        // the graph's estimate if that is good, and away from it if not.
        let [by_attributes, by_all] = ratios;
        by_attributes > LEAST_RATIO
            || !(LEAST_RATIO.recip()..=LEAST_RATIO_IF_UNLIKE).contains(&by_all)
    }

    /// The residuals' mean size in the known rows over that in the questions, or 1 if chance explains it.
    fn ratio_of_sizes(self, residuals: &[f64]) -> f64 {
        let sizes: Vec<_> = residuals.iter().map(|residual| residual.abs()).collect();
        let [known, asked] = self.means(&sizes);
        if self.are_apart(&ranks(sizes)) { known / asked } else { 1.0 }
    }
}

/// The ranks of what each row sees of the other known weights: at each end their mean and their number,
/// and its reverse's weight.
fn surroundings(data: &WeightedGraph, rows: &[Question]) -> Vec<Vec<f64>> {
    let graph = data.graph();
    let weights = ranks(data.weights().to_vec());
    let known =
        |edge: u32| (!data.weights()[edge as usize].is_nan()).then_some(weights[edge as usize]);
    let direction = |end: usize| if graph.kind() == Kind::Directed { end } else { 0 };
    let mut totals = vec![[[0.0; 2]; 2]; graph.node_count()];
    for edge in data.known_edges() {
        for (end, node) in graph.ends_of(edge).into_iter().enumerate() {
            let [sum, count] = &mut totals[node as usize][direction(end)];
            *sum += weights[edge as usize];
            *count += 1.0;
        }
    }
    let describe = |row: &Question| {
        let own = row.edge.and_then(known).map_or([0.0; 2], |weight| [weight, 1.0]);
        let [source, target] = [0, 1].map(|end| {
            let [sum, count] =
                totals.get(row.ends[end] as usize).map_or([0.0; 2], |all| all[direction(end)]);
            [(sum - own[0]) / (count - own[1] + 1.0), count - own[1]]
        });
        let reverse = graph.reverse_at(row.ends, row.time).and_then(known);
        [
            source[0],
            source[1],
            target[0],
            target[1],
            reverse.unwrap_or(f64::NAN),
            f64::from(reverse.is_some()),
        ]
    };
    let described: Vec<_> = rows.iter().map(describe).collect();
    (0..described[0].len()).map(|at| ranks(described.iter().map(|row| row[at]).collect())).collect()
}
