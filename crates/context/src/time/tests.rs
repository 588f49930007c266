//! What a description in time may and may not depend on.

use edgecp_graph::{Attribute, GraphBuilder, Questions, WeightedGraph};
use edgecp_method::Range;
use proptest::prelude::*;

use super::*;

/// `((source, target, time), weight)`.
type Row = ((u8, u8, u8), f64);

fn rows() -> impl Strategy<Value = Vec<Row>> {
    prop::collection::btree_map((0..5u8, 0..5u8, 0..40u8), 0.1..50.0f64, 60..400)
        .prop_map(|rows| rows.into_iter().collect())
}

fn kinds() -> impl Strategy<Value = Kind> {
    prop::sample::select(vec![Kind::Undirected, Kind::Directed, Kind::Bipartite])
}

/// Times that are not regular differ a little from pair to pair.
fn graph(kind: Kind, rows: &[Row], is_regular: bool) -> WeightedGraph {
    let rows: Vec<_> =
        rows.iter().filter(|((u, v, _), _)| kind != Kind::Undirected || u <= v).collect();
    let mut builder = GraphBuilder::new(kind);
    for ((u, v, _), weight) in &rows {
        builder.add_edge(&u.to_string(), &v.to_string(), Some(*weight), 0).unwrap();
    }
    let time = |&&((u, v, time), _): &&Row| {
        f64::from(time) + if is_regular { 0.0 } else { f64::from(5 * u + v) / 29.0 }
    };
    builder.set_times(Attribute::numeric("time", rows.iter().map(time).collect()));
    builder.add_edge_attribute(Attribute::numeric(
        "size",
        rows.iter().map(|row| f64::from(row.0.2 % 7)).collect(),
    ));
    builder.build().unwrap()
}

/// An observation's features and anchors. The scale and the habits, which training fixes, are given, and turn
/// every feature on.
fn description(
    data: &WeightedGraph,
    weights: &[f64],
    is_forecast: bool,
    observation: u32,
    view: View,
) -> Vec<f32> {
    let span = [0.1, 1.0, 2.0, 50.0];
    let transform = Transform::new(&span, &Range::new(span.into()).unwrap());
    let scaled: Vec<_> = weights.iter().map(|&weight| transform.scaled(weight)).collect();
    let habits = Habits { step: 0.5, seasons: [2, 4], has_new_pairs: is_forecast };
    let weights = [scaled.clone(), scaled];
    let describer = TimeDescriber::new(
        data.graph().clone(),
        transform,
        weights,
        habits,
        is_forecast,
        None,
        &Progress::default(),
    );
    let describer = TimeDescriber { sees_whole: true, ..describer.unwrap() };
    let rows = describer
        .describe_all(&Questions::about_edges(data.graph(), &[observation]).to_vec(), view)
        .unwrap();
    [&rows.features[..], &rows.anchors[0]].concat()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn no_later_weight_changes_the_description_of_a_forecast(
        rows in rows(),
        kind in kinds(),
        is_regular: bool,
        pick: prop::sample::Index,
        horizon in 0..6u8,
    ) {
        let data = graph(kind, &rows, is_regular);
        let timeline = data.graph().timeline().unwrap();
        let observation = pick.index(data.weights().len());
        let view = View { blackout: Blackout { horizon, ..Blackout::default() }, ..View::default() };
        let positions = timeline.positions();
        let cutoff = positions[observation] - view.blackout.periods_ahead(&Blackout::horizons(timeline));
        let changed = |is_changed: &dyn Fn(f32) -> bool| {
            let weights = data.weights().iter().zip(&positions).map(|(&weight, &at)| if is_changed(at) { 50.1 - weight } else { weight });
            let found = description(&data, &weights.collect::<Vec<_>>(), true, observation as u32, view);
            found.into_iter().map(f32::to_bits).collect::<Vec<_>>()
        };
        let original = changed(&|_| false);
        prop_assert!(changed(&|at| at > cutoff) == original);
        prop_assert!(cutoff < 20.0 || changed(&|at| at <= cutoff) != original);
    }

    #[test]
    fn a_gaps_own_weight_is_not_in_its_description(rows in rows(), kind in kinds(), is_regular: bool, pick: prop::sample::Index) {
        let data = graph(kind, &rows, is_regular);
        let observation = pick.index(data.weights().len());
        let [known, other, blank] = [1.0, 45.0, f64::NAN].map(|own| {
            let mut weights = data.weights().to_vec();
            weights[observation] = own;
            description(&data, &weights, false, observation as u32, View::default())
        });
        for (at, ((known, other), blank)) in known.into_iter().zip(other).zip(blank).enumerate() {
            // Sums in single precision give a row back to about four digits.
            let is_same = |a: f32, b: f32| (a - b).abs() < 5e-3 || !(a.is_finite() || b.is_finite());
            prop_assert!(is_same(known, other) && is_same(known, blank), "{at}: {known}, {other}, {blank}");
        }
    }
}
