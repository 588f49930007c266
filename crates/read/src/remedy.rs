//! The settings that can settle a problem, for a front end to put in its own words.

use edgecp_graph::Error as GraphError;

use crate::Problem;

/// A setting that can settle a problem.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// The setting: a field of [`ReadOptions`](crate::ReadOptions), a kind of graph, or `model`.
    pub setting: &'static str,
    /// The values to choose from. A switch has none, and nor has a setting that takes any column.
    pub values: Vec<String>,
    /// When or why to use it, as the rest of a sentence.
    pub purpose: &'static str,
}

impl Remedy {
    /// A setting, any values to choose from, and when or why to use it.
    pub fn new(setting: &'static str, values: &[&str], purpose: &'static str) -> Self {
        Self { setting, values: values.iter().map(|&value| value.into()).collect(), purpose }
    }
}

impl Problem {
    /// The settings of which any one can settle the problem.
    pub fn remedies(&self) -> Vec<Remedy> {
        let remedy = |setting, values: &[&str], purpose| Remedy::new(setting, values, purpose);
        let combine =
            || remedy("combine", &["sum", "mean", "min", "max"], "to make one edge of them");
        let matrix = || remedy("matrix", &[], "if it is a matrix");
        let na = |cell: &str| remedy("na", &[cell], "if it stands for a blank");
        let no_time = || remedy("time", &["none"], "if the rows are not observations over time");
        match self {
            Self::SavedModel => vec![remedy("model", &[], "to answer with it")],
            Self::NumberedHeader | Self::OpenLabels => {
                vec![remedy("header", &["yes", "no"], "to say which")]
            }
            Self::SizeLine => vec![
                remedy("header", &["yes"], "to pass over it"),
                remedy("header", &["no"], "if it is an edge"),
            ],
            Self::LikeMatrix => {
                vec![matrix(), remedy("weight", &[], "with the column of weights if it is not")]
            }
            Self::BadWeight(cell) => vec![na(cell)],
            Self::StrayCell { column, cell, .. } => {
                vec![na(cell), remedy("categorical", &[column], "if the column holds categories")]
            }
            Self::AmbiguousNumber(_) => {
                vec![remedy("decimal", &["comma", "point"], "to name the decimal mark")]
            }
            Self::AmbiguousDate(_) => vec![remedy("date_order", &["dmy", "mdy"], "to say which")],
            Self::Unclear { role, .. } => vec![remedy(role, &[], "to name it"), matrix()],
            Self::UnnamedTimes(column) => {
                vec![
                    remedy("time", &[column], "if they are the times"),
                    remedy("time", &["none"], "to ask about the next period"),
                ]
            }
            Self::SeveralTimes(_) => vec![remedy("time", &[], "to name it"), no_time()],
            Self::Graph(GraphError::NoTime(_)) => vec![no_time()],
            Self::WhichSide(_) => {
                vec![remedy("node_side", &["source", "target"], "if it describes one side")]
            }
            Self::Graph(GraphError::BothWays(_)) => vec![
                remedy("directed", &[], "if the two directions are different edges"),
                remedy("bipartite", &[], "if sources and targets are different things"),
            ],
            Self::Graph(GraphError::Repeated(rows)) if rows.iter().all(|r| r.weight.is_some()) => {
                vec![
                    combine(),
                    remedy("time", &[], "with the column that says when each was measured"),
                ]
            }
            Self::Graph(GraphError::RepeatedEntry(_)) => vec![combine()],
            Self::Graph(GraphError::OtherAttribute { attribute, rows }) => {
                let mut remedies =
                    vec![combine(), remedy("ignore", &[attribute], "to leave it out")];
                if rows[0].source != rows[1].source {
                    remedies.push(remedy("directed", &[], "if they are different edges"));
                }
                remedies
            }
            _ => Vec::new(),
        }
    }
}
