//! The list of methods.

use edgecp_method::Method;

use crate::Error;

/// Every method that needs only a graph. The first is the default. `given` needs the user's predictions too.
pub const METHODS: &[Method] = &[
    edgecp_context::CONTEXT,
    edgecp_latent::EDGE_CP,
    edgecp_latent::EDGE_CP_PAPER,
    edgecp_latent::EDGE_CP_CONVERGED,
    edgecp_latent::EDGE_CP_FAST,
    edgecp_baselines::VANILLA,
    edgecp_baselines::CQR,
    edgecp_baselines::CQR_ERC,
    edgecp_baselines::CF_GNN,
    edgecp_baselines::MC_DROPOUT,
    edgecp_method::NO_MODEL,
];

/// The methods that take a row for each pair and time, and that give the distributions behind quantiles and chances.
pub(crate) const GENERAL: [&str; 3] = ["context", "given", "no-model"];
/// The methods that read the user's own predictions.
pub(crate) const WITH_PREDICTIONS: [&str; 2] = ["context", "given"];

/// The method with a name, in any letter case.
pub fn method(name: &str) -> Result<Method, Error> {
    let found = all().find(|method| method.name.eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| Error::UnknownMethod(name.into()))
}

fn all() -> impl Iterator<Item = Method> {
    METHODS.iter().copied().chain([edgecp_context::GIVEN])
}

/// Every name that [`method`] knows.
pub fn method_names() -> Vec<&'static str> {
    all().map(|method| method.name).collect()
}
