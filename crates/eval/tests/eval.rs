//! Metrics against MAPIE's, and text that must stay text.

use edgecp_eval::{Block, Metrics, Report, Spread, Table, plot, size_stratified_coverage};
use edgecp_method::{Alpha, Interval};
use serde_json::{Value, from_value};

#[test]
fn metrics_match_mapie() {
    let reference: Value = serde_json::from_str(include_str!("reference.json")).unwrap();
    let cases = reference["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 3);
    for case in cases {
        let [truth, lower, upper] =
            ["y", "lower", "upper"].map(|name| from_value::<Vec<f64>>(case[name].clone()).unwrap());
        let intervals: Vec<_> = lower
            .into_iter()
            .zip(upper)
            .map(|(lower, upper)| Interval { prediction: lower, lower, upper })
            .collect();
        let metrics =
            Metrics::new(&intervals, &truth, Alpha::new(case["alpha"].as_f64().unwrap()).unwrap());
        for (name, found) in [
            ("coverage", metrics.coverage),
            ("mean_width", metrics.width),
            ("winkler", metrics.winkler),
            ("ssc_3_bins", metrics.ssc.unwrap()),
            ("ssc_5_bins", size_stratified_coverage(&intervals, &truth, 5).unwrap()),
        ] {
            assert!((found - case[name].as_f64().unwrap()).abs() < 1e-9, "{name}: {found}");
        }
    }
}

#[test]
fn equal_widths_have_no_ssc_and_ends_are_covered() {
    let intervals = [0.1, 0.7, 1e3].map(|prediction| Interval {
        prediction,
        lower: prediction - 0.3,
        upper: prediction + 0.3,
    });
    let metrics =
        Metrics::new(&intervals, &intervals.map(|interval| interval.upper), Alpha::default());
    assert_eq!((metrics.ssc, metrics.coverage), (None, 1.0));
    assert!((metrics.median_width - 0.6).abs() < 1e-9);
}

#[test]
fn a_spread_uses_the_sample_deviation() {
    assert_eq!(Spread::of([1.0, 2.0, 3.0]).unwrap().text(10.0, 1), "20.0 ± 10.0");
    assert_eq!(Spread::of([]), None);
}

#[test]
fn markup_in_any_text_stays_text() {
    let hostile = "\"></svg><script>alert(1)</script>";
    let point = Interval { prediction: 1.0, lower: 1.0, upper: 1.0 };
    let blocks = vec![
        Block::Text(hostile.into()),
        Block::Table(Table::new([hostile], 1, vec![vec![hostile.into()]])),
        Block::Figures(vec![plot::intervals(hostile, &[(point, 1.0)])]),
    ];
    let html = Report { title: hostile.into(), blocks }.to_html();
    assert!(!html.contains("<script") && html.matches("&lt;script&gt;").count() == 7, "{html}");
}
