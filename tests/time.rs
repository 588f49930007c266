//! Graphs over time.

use edgecp::graph::{GraphBuilder, generator};
use edgecp::{
    Answer, Attribute, Basis, Doubt, Error, Guarantee, Kind, Model, Options, Pairs, Time,
    WeightedGraph, backtest, evaluate, next_periods,
};
use rand::RngExt;

use crate::{assert_covers, bounds, coverage, fixture, is_drawn, mean_width, truth_of};

const PERIODS: u32 = 40;
const NODES: u32 = 12;

#[derive(Clone, Copy)]
struct Row {
    ends: [u32; 2],
    period: u32,
    weight: f64,
}

/// Each pair's weight wanders around a level of its own, with a season of eight periods and its source's shocks.
fn panel(seed: u64) -> Vec<Row> {
    let mut random = generator(seed, "panel");
    let mut noise = || (0..3).map(|_| random.random_range(-1.0..1.0)).sum::<f64>();
    let shocks: Vec<_> = (0..NODES * PERIODS).map(|_| noise()).collect();
    let mut rows = Vec::new();
    for ends in (0..NODES * NODES).map(|pair| [pair / NODES, pair % NODES]).filter(|[u, v]| u != v)
    {
        let mut level = 100.0 + 20.0 * noise();
        for period in 0..PERIODS {
            level += noise();
            let season = if (period + ends[1]).is_multiple_of(8) { 12.0 } else { 0.0 };
            rows.push(Row {
                ends,
                period,
                weight: level
                    + season
                    + shocks[(ends[0] * PERIODS + period) as usize]
                    + 0.3 * noise(),
            });
        }
    }
    rows
}

/// The graph, and the weights of its blanks.
fn graph(rows: &[Row], is_blank: impl Fn(&Row) -> bool) -> (WeightedGraph, Vec<f64>) {
    let mut builder = GraphBuilder::new(Kind::Directed);
    for row in rows {
        let [source, target] = row.ends.map(|end| end.to_string());
        builder.add_edge(&source, &target, (!is_blank(row)).then_some(row.weight), 0).unwrap();
    }
    builder.set_times(Attribute::numeric(
        "period",
        rows.iter().map(|row| row.period.into()).collect(),
    ));
    (
        builder.build().unwrap(),
        rows.iter().filter(|row| is_blank(row)).map(|row| row.weight).collect(),
    )
}

fn key(row: &Row) -> u64 {
    u64::from(row.ends[0] * NODES + row.ends[1])
}

fn fit(data: &WeightedGraph) -> Model {
    Model::fit(data, &Options::default()).unwrap()
}

fn all_have(answers: &[Answer], guarantee: Guarantee) -> bool {
    answers.iter().all(|answer| answer.guarantee == guarantee)
}

#[test]
fn random_gaps_are_exact_and_use_both_sides_and_the_neighbours() {
    assert_covers("gaps", 2, |seed| {
        let (data, truth) =
            graph(&panel(seed), |row| is_drawn(100 * key(row) + u64::from(row.period)));
        let model = fit(&data);
        let answers = model.predict_blanks().unwrap();
        // Around the mean of the two neighbouring rows, which is blind to the season, they would be 15 wide.
        assert!(
            all_have(&answers, Guarantee::Exact) && mean_width(&answers) < 6.0,
            "{}",
            mean_width(&answers)
        );
        coverage(&answers, &truth)
    });
}

#[test]
fn outages_are_calibrated_on_rows_that_see_as_little() {
    let of_pair = |row: &Row| is_drawn(key(row)) && (15..27).contains(&row.period);
    let to_the_end = |row: &Row| is_drawn(key(row)) && row.period > 32;
    let of_node = |row: &Row| row.ends[0] == row.period / 3;
    for (name, is_blank) in
        [("pairs", &of_pair as &dyn Fn(&Row) -> bool), ("ends", &to_the_end), ("nodes", &of_node)]
    {
        assert_covers(name, 3, |seed| {
            let (data, truth) = graph(&panel(seed), is_blank);
            let model = fit(&data);
            let answers = model.predict_blanks().unwrap();
            assert!(all_have(&answers, Guarantee::Approximate), "{name}");
            coverage(&answers, &truth)
        });
    }
}

#[test]
fn forecasts_cover_find_the_season_and_widen_with_the_horizon() {
    assert_covers("forecasts", 3, |seed| {
        let (data, truth) = graph(&panel(seed), |row| row.period >= 34);
        let model = fit(&data);
        let answers = model.predict_blanks().unwrap();
        let width_at = |period: f64| {
            mean_width(
                &answers
                    .iter()
                    .copied()
                    .filter(|answer| answer.time == Some(Time::Number(period)))
                    .collect::<Vec<_>>(),
            )
        };
        let widths = [34.0, 36.0, 39.0].map(width_at);
        assert!(
            widths.is_sorted() && widths[0] < 9.0 && all_have(&answers, Guarantee::Approximate),
            "{widths:?}"
        );
        coverage(&answers, &truth)
    });
}

#[test]
fn blank_rows_pairs_and_a_saved_model_give_one_forecast() {
    let mut rows = panel(0);
    rows.sort_by_key(|row| (row.period, row.ends.map(|end| end.to_string())));
    let is_gap = |row: &Row| row.period == 7 && row.ends[0] == row.ends[1] + 1;
    let with_blanks = fit(&graph(&rows, |row| is_gap(row) || row.period >= 38).0);
    let expected = with_blanks.predict_blanks().unwrap();
    let (gaps, forecasts) = expected.split_at(NODES as usize - 1);

    rows.retain(|row| row.period < 38);
    let (data, _) = graph(&rows, is_gap);
    let model = fit(&data);
    let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    let (pairs, _) = next_periods(&data, 2).unwrap();
    for model in [model, loaded] {
        assert_eq!(bounds(&model.predict_blanks().unwrap()), bounds(gaps));
        assert_eq!(bounds(&model.predict(&pairs).unwrap()), bounds(forecasts));
        let without_time: Pairs = [("0", "1")].into_iter().collect();
        let next = model.predict(&without_time).unwrap()[0];
        assert_eq!(
            (next.time, next.basis, next.upper),
            (Some(Time::Number(38.0)), Basis::NewTime, forecasts[0].upper)
        );
    }
}

#[test]
fn new_pairs_and_nodes_are_forecast_from_the_graph() {
    let covered = |seed, is_new: &dyn Fn(&Row) -> bool| {
        let mut rows = panel(seed);
        rows.retain(|row| row.period < 12 && is_new(row) == (row.period == 11));
        let (data, truth) = graph(&rows, is_new);
        coverage(&fit(&data).predict_blanks().unwrap(), &truth)
    };
    assert_covers("pairs", 8, |seed| covered(seed, &|row| is_drawn(key(row))));
    // A dozen nodes are so few to stand in for a new one that the level is raised to 97%.
    let mean = (0..8).map(|seed| covered(seed, &|row| row.ends.contains(&0))).sum::<f64>() / 8.0;
    assert!((0.93..0.995).contains(&mean), "nodes: {mean}");
}

/// Among so few nodes, a network could tell a hidden one by the sums that lack it.
#[test]
fn new_nodes_inside_the_history_of_a_small_graph_are_covered() {
    let covered = |seed| {
        let mut random = generator(seed, "small graph");
        let levels: Vec<f64> = (0..2 * NODES).map(|_| random.random_range(-2.0..2.0)).collect();
        let mut row = |ends: [u32; 2], period| {
            let level: f64 = ends.iter().map(|&end| levels[end as usize]).sum();
            Row { ends, period, weight: level + random.random_range(-0.5..0.5) }
        };
        let (mut known, mut asked) = (Vec::new(), Vec::new());
        for source in 0..NODES {
            for target in 0..NODES {
                known.extend((0..20).map(|period| row([source, target], period)));
                asked.push(row([source, NODES + target], 10));
            }
        }
        let ids = |row: &Row| (row.ends[0].to_string(), row.ends[1].to_string());
        let mut pairs: Pairs = asked.iter().map(ids).collect();
        pairs.attributes.push(Attribute::numeric("period", vec![10.0; asked.len()]));
        let model =
            Model::fit_for(&graph(&known, |_| false).0, &pairs, &Options::default()).unwrap();
        let truth: Vec<_> = asked.iter().map(|row| row.weight).collect();
        coverage(&model.predict(&pairs).unwrap(), &truth)
    };
    let mean = (0..6).map(covered).sum::<f64>() / 6.0;
    assert!(mean > 0.86, "{mean}");
}

#[test]
fn a_forecast_beyond_what_the_history_can_show_is_marked() {
    let (data, _) = graph(&panel(0), |row| row.period >= 4);
    let model = fit(&data);
    for answer in model.predict_blanks().unwrap() {
        let is_near = [4.0, 5.0].map(|period| Some(Time::Number(period))).contains(&answer.time);
        assert_eq!(answer.doubt, (!is_near).then_some(Doubt::Horizon));
    }
    let (data, _) = graph(&panel(0), |row| row.period >= 1);
    assert!(all_have(&fit(&data).predict_blanks().unwrap(), Guarantee::None));
}

#[test]
fn forecasts_are_evaluated_by_a_backtest_beside_the_last_value() {
    let (data, _) = graph(&panel(1), |row| row.period >= 38);
    let evaluation = evaluate(&data, &["context"], None, &Options::default()).unwrap();
    let [context, last_value] = &evaluation.methods[..] else {
        panic!("{:?}", evaluation.methods.len());
    };
    assert_eq!(
        (evaluation.origins, evaluation.hidden, last_value.method),
        (5, 10 * 132, "last-value")
    );
    assert_eq!((context.by_horizon.len(), context.by_period.len()), (2, 10));
    assert!(context.metrics.winkler < 0.5 * last_value.metrics.winkler);
    assert!(evaluation.methods.iter().all(|outcome| outcome.metrics.coverage > 0.86));
    let page = evaluation.report("panel", "").to_html();
    assert!(
        ["Coverage by horizon", "Width by period", "Some series"]
            .iter()
            .all(|part| page.contains(part))
    );

    let (short, _) = graph(&panel(1), |row| row.period >= 2);
    assert!(matches!(
        backtest(&short, 1, &["context"], &Options::default()),
        Err(Error::ShortHistory)
    ));
}

#[test]
fn the_papers_methods_take_one_row_for_each_pair() {
    let options = Options::default().method("edge-cp").unwrap();
    let mut rows = panel(0);
    assert!(matches!(
        Model::fit(&graph(&rows, |_| false).0, &options),
        Err(Error::OneRowForEachPair("edge-cp"))
    ));
    rows.retain(|row| u64::from(row.period) == key(row) % 40);
    let (data, truth) = graph(&rows, |row| is_drawn(key(row)));
    assert_eq!(Model::fit(&data, &options).unwrap().predict_blanks().unwrap().len(), truth.len());
    let (later, _) = edgecp::next_periods(&data, 1).unwrap();
    assert!(matches!(Model::fit_for(&data, &later, &options), Err(Error::OneRowForEachPair(_))));
}

/// Each pair has one row, the weights rise with the years, and the last two years are blank.
#[test]
fn later_edges_are_covered_where_all_weights_rise() {
    let model = fit(&edgecp::read(fixture("cases/seventeenth-column.csv")).unwrap());
    let coverage = coverage(&model.predict_blanks().unwrap(), &truth_of("seventeenth-column"));
    assert!(coverage > 0.85, "{coverage}");
}

#[test]
fn two_periods_are_enough_to_carry_each_pair_forward() {
    let mut rows = panel(0);
    rows.retain(|row| row.period < 3);
    let (data, truth) = graph(&rows, |row| row.period == 2);
    let model = fit(&data);
    let answers = model.predict_blanks().unwrap();
    let error =
        answers.iter().zip(&truth).map(|(answer, weight)| (answer.prediction - weight).abs());
    // The pairs' levels differ by 16 on average.
    assert!(error.sum::<f64>() < 7.0 * truth.len() as f64);
}

#[test]
fn no_forecast_is_selected_where_there_is_nothing_to_find() {
    for seed in 0..4 {
        let mut rows = panel(seed);
        rows.retain(|row| row.period < 24 && row.ends[0] < 2);
        let model = fit(&graph(&rows, |row| row.period >= 20).0);
        let decisions = edgecp::Decisions::default().below(-50.0).unwrap().fdr(0.1).unwrap();
        let (model, pairs) = (model.with_decisions(decisions).unwrap(), Pairs::default());
        assert!(!model.decide(true, &pairs).unwrap().selected.unwrap().contains(&true));
    }
}

#[test]
fn a_stuck_sensor_does_not_vouch_for_itself() {
    let mut rows = panel(0);
    let is_wrong = |row: &Row| row.ends[1] == row.ends[0] + 9 && (17..22).contains(&row.period);
    rows.iter_mut().filter(|row| is_wrong(row)).for_each(|row| row.weight *= 3.0);
    let data = graph(&rows, |_| false).0;
    let audit = edgecp::audit(&data, &Options::default()).unwrap();
    assert!(audit.rows[..15].iter().all(|suspect| is_wrong(&rows[suspect.row])));
}

#[test]
fn weekdays_are_followed_by_weekdays() {
    // 4 January 2021 was a Monday, and these end on a Friday.
    let days = (4..30).filter(|day| (day - 4) % 7 < 5).map(|day| Row {
        ends: [0, 1],
        period: 20_210_100 + day,
        weight: 1.0,
    });
    let (pairs, _) = next_periods(&graph(&days.collect::<Vec<_>>(), |_| false).0, 2).unwrap();
    assert_eq!(pairs.attributes[0].values(), [20_210_201.0, 20_210_202.0]);
}
