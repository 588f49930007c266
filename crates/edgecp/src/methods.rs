//! The list of methods.

use edgecp_method::Method;

use crate::Error;

/// Every method. The first is the default.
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
    edgecp_context::GIVEN,
    edgecp_method::NO_MODEL,
];

/// The methods that take a row for each pair and time, and that give the distributions behind quantiles and chances.
pub(crate) const GENERAL: [&str; 3] = ["context", "given", "no-model"];
/// The methods that read the user's own predictions.
pub(crate) const WITH_PREDICTIONS: [&str; 2] = ["context", "given"];

/// The method with a name, in any letter case.
pub fn method(name: &str) -> Result<Method, Error> {
    let found = METHODS.iter().find(|method| method.name.eq_ignore_ascii_case(name.trim()));
    found.copied().ok_or_else(|| Error::UnknownMethod(name.into()))
}

pub(crate) fn names() -> String {
    METHODS.iter().map(|method| method.name).collect::<Vec<_>>().join(", ")
}
