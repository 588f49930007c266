//! The numbers about a pair on which its weight may depend in a straight line, or by a power.

use std::sync::Arc;

use edgecp_graph::{Attribute, Graph, Kind, Question};
use edgecp_method::End;

use crate::nodes::NodeTable;

/// The first so many numeric node columns are tried as coordinates, two or three at a time.
const MOST_AXES: usize = 8;
/// The commonest categories of a column, which each get a flag.
const FLAGS: usize = 8;

/// Node columns that hold a place.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Coordinates {
    pub columns: Vec<u32>,
    /// Whether the two are degrees of latitude and of longitude.
    pub are_degrees: bool,
}

impl Coordinates {
    /// Every way in which a table's columns may hold a place.
    pub fn candidates(columns: &[Attribute]) -> Vec<Self> {
        let numeric = (0..).zip(columns).filter(|(_, column)| column.categories().is_none());
        let numeric: Vec<u32> = numeric.map(|(at, _)| at).collect();
        let axes = &numeric[..numeric.len().min(MOST_AXES)];
        let is_within = |at: u32, limit: f64| {
            !columns[at as usize].values().iter().any(|value| value.abs() > limit)
        };
        let flat = |columns: Vec<u32>| Self { columns, are_degrees: false };
        let mut all = vec![flat(numeric.clone())];
        for (first, &a) in axes.iter().enumerate() {
            for (second, &b) in axes.iter().enumerate().skip(first + 1) {
                all.push(flat(vec![a, b]));
                all.extend(axes[second + 1..].iter().map(|&c| flat(vec![a, b, c])));
                let orders = [[a, b], [b, a]].into_iter();
                let possible = orders
                    .filter(|&[north, east]| is_within(north, 90.0) && is_within(east, 360.0));
                all.extend(possible.map(|order| Self { columns: order.into(), are_degrees: true }));
            }
        }
        all
    }

    /// The distance between two nodes with these values, on a sphere if they are degrees.
    pub fn distance(&self, [a, b]: [&[f64]; 2]) -> f64 {
        let values =
            |at: u32| [a, b].map(|node| node.get(at as usize).copied().unwrap_or(f64::NAN));
        match self.columns[..] {
            [north, east] if self.are_degrees => {
                let [latitudes, longitudes] =
                    [north, east].map(|at| values(at).map(f64::to_radians));
                let haversine = |[a, b]: [f64; 2]| ((a - b) / 2.0).sin().powi(2);
                let cosines = latitudes[0].cos() * latitudes[1].cos();
                (haversine(latitudes) + cosines * haversine(longitudes)).sqrt().min(1.0).asin()
            }
            _ => self
                .columns
                .iter()
                .map(|&at| values(at))
                .map(|[a, b]| (a - b).powi(2))
                .sum::<f64>()
                .sqrt(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Covariates {
    pub graph: Arc<Graph>,
    pub nodes: Arc<NodeTable>,
    pub coordinates: Coordinates,
    /// For each edge attribute of categories, the ones that are flagged.
    flagged: Vec<Option<Vec<f64>>>,
}

impl Covariates {
    pub fn new(graph: Arc<Graph>, nodes: Arc<NodeTable>, coordinates: Coordinates) -> Self {
        let flagged = |(at, column): (usize, &Attribute)| {
            // The user's predictions are left to the blend. Taken out of the weights, their errors would blur the
            // pattern that the nodes' models find.
            if graph.prediction_column() == Some(at) {
                return Some(Vec::new());
            }
            let is_categorical = column.categories().is_some();
            is_categorical.then(|| match edgecp_train::Encoding::of(column) {
                edgecp_train::Encoding::Categorical { common } => {
                    common.into_iter().take(FLAGS).collect()
                }
                _ => Vec::new(),
            })
        };
        Self {
            flagged: graph.edge_attributes().iter().enumerate().map(flagged).collect(),
            graph,
            nodes,
            coordinates,
        }
    }

    /// The distance between the ends, their likeness, their attributes and the edge's. A gap is NaN.
    pub fn of(&self, question: &Question, seen: [End; 2]) -> Vec<f64> {
        let [a, b] = [0, 1].map(|end| self.nodes.profile(&self.graph, question, end, seen[end]));
        let mut values = vec![self.coordinates.distance([&a.values, &b.values])];
        values.extend(a.similarities(&b).map(f64::from));
        let columns = self.nodes.columns(&self.graph).iter().zip(a.values.iter().zip(&b.values));
        for (_, (&a, &b)) in columns.filter(|(column, _)| column.categories().is_none()) {
            let is_swapped = self.graph.kind() == Kind::Undirected && a > b;
            values.extend(if is_swapped { [b, a] } else { [a, b] });
        }
        for (&value, flagged) in question.attributes.iter().zip(&self.flagged) {
            match flagged {
                None => values.push(value),
                Some(codes) if value.is_nan() => values.extend(codes.iter().map(|_| value)),
                Some(codes) => values.extend(codes.iter().map(|&code| f64::from(code == value))),
            }
        }
        values
    }
}
