//! Graphs over time, and their clocks.

use edgecp_graph::{Attribute, Error, GraphBuilder, Kind, Repeats, WeightedGraph};
use edgecp_table::{DateTime, seconds_since_1970};

fn build(
    rows: &[(&str, &str, f64)],
    times: Attribute,
    repeats: Repeats,
) -> Result<WeightedGraph, Error> {
    let mut builder = GraphBuilder::new(Kind::Undirected);
    builder.combine(repeats);
    for (line, &(source, target, weight)) in (1..).zip(rows) {
        builder.add_edge(source, target, Some(weight), line)?;
    }
    builder.set_times(times);
    builder.build()
}

#[test]
fn a_pair_is_one_edge_with_an_observation_for_each_time() {
    let rows = [("b", "a", 3.0), ("a", "c", 7.0), ("a", "b", 1.0), ("a", "b", 2.0)];
    let times = || Attribute::numeric("year", vec![2021.0, 2020.0, 2020.0, 2021.0]);
    let data = build(&rows, times(), Repeats::Sum).unwrap();
    let graph = data.graph();
    assert_eq!((graph.ends(), data.weights()), (&[[0, 1], [0, 2]][..], &[1.0, 5.0, 7.0][..]));
    assert_eq!(
        [graph.observation([1, 0], 2021.0), graph.observation([0, 2], 2021.0)],
        [Some(1), None]
    );
    assert_eq!(data.until(2020.0).weights(), [1.0, 7.0]);
    assert!(data.without_time().is_none() && data.until(2020.0).without_time().is_some());
    assert!(matches!(build(&rows, times(), Repeats::Refuse), Err(Error::BothWays(_))));
    let gappy = Attribute::numeric("year", vec![1.0, 2.0, f64::NAN, 4.0]);
    assert!(matches!(build(&rows, gappy, Repeats::Sum), Err(Error::NoTime(_))));
}

/// The period of one pair's times, and the two times that follow them.
fn continued(times: &str) -> String {
    let numbers: Result<Vec<f64>, _> = times.split(' ').map(str::parse).collect();
    let seconds = || {
        times.split(' ').map(|date| seconds_since_1970(date.parse::<DateTime>().unwrap())).collect()
    };
    let column = numbers.map_or_else(
        |_| Attribute::dates("t", seconds()),
        |numbers| Attribute::numeric("t", numbers),
    );
    let data =
        build(&vec![("a", "b", 1.0); column.values().len()], column, Repeats::Refuse).unwrap();
    let timeline = data.graph().timeline().unwrap();
    let clock = timeline.clock();
    let [next, second] =
        [1.0, 2.0].map(|periods| timeline.time(clock.after(timeline.span()[1], periods)));
    format!(
        "{}{}: {next} {second}",
        if clock.is_regular() { "" } else { "about " },
        clock.period_in_words()
    )
}

#[test]
fn the_next_periods_follow_the_calendar() {
    for (times, expected) in [
        ("2000 2005 2010 2020", "5: 2025 2030"),
        ("0.1 0.2 0.3", "0.1: 0.4 0.5"),
        ("202010 202011 202012", "1 month: 202101 202102"),
        ("202150 202151 202152", "1 week: 202201 202202"),
        ("20202 20203 20204", "3 months: 20211 20212"),
        ("2023010821 2023010822 2023010823", "1 hour: 2023010900 2023010901"),
        ("20200226 20200227 20200228", "1 day: 20200229 20200301"),
        ("2020-09-01 2020-10-01 2020-12-01", "1 month: 2021-01-01 2021-02-01"),
        ("2019-10-31 2019-11-30 2019-12-31", "1 month: 2020-01-31 2020-02-29"),
        ("2020-01-01 2020-04-01 2020-07-01", "3 months: 2020-10-01 2021-01-01"),
        ("2018-01-01 2019-01-01 2020-01-01", "1 year: 2021-01-01 2022-01-01"),
        ("2020-12-07 2020-12-14 2020-12-28", "1 week: 2021-01-04 2021-01-11"),
        (
            "2020-01-01T08:00 2020-01-01T08:15 2020-01-01T08:30",
            "15 minutes: 2020-01-01T08:45:00 2020-01-01T09:00:00",
        ),
        // Local midnights in UTC, across the start of summer time.
        (
            "2020-03-26T23:00 2020-03-27T23:00 2020-03-28T23:00 2020-03-29T22:00",
            "1 day: 2020-03-30T22:00:00 2020-03-31T22:00:00",
        ),
        ("3 10 21 30", "about 9: 39 48"),
    ] {
        assert_eq!(continued(times), expected);
    }
}
