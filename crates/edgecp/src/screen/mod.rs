//! Edge attributes that a model must do without, because they would break its coverage.

mod fitted;
mod gaps;
mod group_totals;
mod lookup;
mod relation;
mod statistics;

use edgecp_graph::{Questions, WeightedGraph};
use edgecp_read::Pairs;

pub(crate) use self::fitted::refuse_fitted;
use crate::Error;

/// Fewer questions show nothing, and a regression on them would have about as many inputs as rows.
pub(crate) const LEAST_QUESTIONS: usize = 30;

/// The names of the edge attributes that are left out.
#[derive(Debug, Clone, Default)]
pub(crate) struct LeftOut {
    /// All of them.
    pub names: Vec<String>,
    /// Those that give known weights away. The blanks lack the others.
    pub giveaways: Vec<String>,
}

impl LeftOut {
    /// Compares the known rows with the blanks. `pairs` count only if there are no blanks, whose
    /// answers they must not alter.
    ///
    /// The user's own predictions are never left out: it is an error if they give weights away.
    pub fn of(data: &WeightedGraph, pairs: &Pairs) -> Result<Self, Error> {
        let Some(column) = data.graph().prediction_column() else {
            return Ok(Self::found_in(data, pairs, None));
        };
        let name = data.graph().edge_attributes()[column].name();
        // Rows that are marked to train are known to be fitted, and their predictions are never read.
        let mut found = match data.graph().split() {
            Some(_) => {
                Self::found_in(&data.without_edges(&data.marked_to_train()), pairs, Some(column))
            }
            None => Self::found_in(data, pairs, None),
        };
        found.names.retain(|other| other != name);
        match found.giveaways.iter().any(|other| other == name) {
            true => Err(Error::FittedPredictions(name.into())),
            false => Ok(found),
        }
    }

    /// The column at the position `one_model` is said to come from one model that saw none of the rows, and is spared
    /// the test that little evidence fails.
    fn found_in(data: &WeightedGraph, pairs: &Pairs, one_model: Option<usize>) -> Self {
        let graph = data.graph();
        let columns = graph.edge_attributes();
        if columns.is_empty() {
            return Self::default();
        }
        let blank_edges: Vec<_> = data.blanks().iter().map(|blank| blank.edge).collect();
        let asked = match blank_edges.is_empty() {
            true => crate::asking::questions(graph, pairs, &[]),
            false => Questions::about_edges(graph, &blank_edges),
        };
        let asked = &asked.to_vec();

        let (lacking, rest): (Vec<_>, Vec<_>) =
            (0..columns.len()).partition(|&c| gaps::blanks_lack(data, c));
        let gives_away = |&column: &usize| {
            let others: Vec<_> = rest.iter().copied().filter(|&other| other != column).collect();
            group_totals::holds_them(data, column, asked)
                || (one_model != Some(column)
                    && lookup::is_learned_by_heart(data, column, &others, asked))
        };
        let (mut giveaways, rest): (Vec<_>, Vec<_>) = rest.iter().copied().partition(gives_away);
        giveaways.extend(relation::differing_columns(data, rest, asked));
        let names =
            |chosen: &[usize]| chosen.iter().map(|&c| columns[c].name().to_owned()).collect();
        Self { giveaways: names(&giveaways), names: names(&[lacking, giveaways].concat()) }
    }

    /// The graph without them.
    pub fn applied_to(&self, data: &WeightedGraph) -> WeightedGraph {
        let mut used = data.clone();
        used.drop_edge_attributes(&self.names);
        used
    }
}
