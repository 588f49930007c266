//! Trying methods on a graph's own known weights.

use edgecp_eval::Evaluation;
use edgecp_graph::{Hiding, WeightedGraph};
use edgecp_method::Fold;
use edgecp_read::Pairs;

use crate::gaps::lacking;
use crate::{Error, Options};

/// Hides about a fifth of the known weights in a pattern, and scores each of the named methods on
/// them. The methods are fitted as [`Model::fit`](crate::Model::fit) fits them, on the same folds.
pub fn evaluate(
    data: &WeightedGraph,
    methods: &[impl AsRef<str>],
    hiding: Hiding,
    options: &Options,
) -> Result<Evaluation, Error> {
    let methods: Vec<_> =
        methods.iter().map(|name| crate::method(name.as_ref())).collect::<Result<_, _>>()?;
    let mut data = data.clone();
    data.drop_edge_attributes(&lacking(&data, &Pairs::default()));
    let test = Fold::new(
        &data,
        &hiding.choose(data.graph(), &data.known_edges(), options.settings().seed),
    )?;
    let folds =
        options.folds(&data.hiding(&test.edges), &methods).map_err(|error| match error {
            Error::Method(edgecp_method::Error::TooFewKnown { needed, found }) => {
                Error::TooFewLeft { needed, found }
            }
            other => other,
        })?;
    if test.edges.is_empty() {
        return Err(Error::NothingHidden);
    }
    Ok(Evaluation::run(&methods, &folds, &test)?)
}
