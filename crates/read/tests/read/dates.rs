//! Dates and times.

use edgecp_read::DateOrder;

use crate::{check, check_with, options};

fn file([one, other]: [&str; 2]) -> String {
    format!("from;to;weight;opened\na;b;1;{one}\nb;c;2;{other}")
}

/// The seconds are those of `date -u +%s` for 2020-11-26 and 2020-12-01.
const DAYS: &str = "a-b 1, b-c 2, opened=1606348800/1606780800";

#[test]
fn every_usual_spelling_gives_the_same_days() {
    check(
        &[
            ["2020-11-26", "2020-12-01"],
            ["2020/11/26", "2020/12/01"],
            ["26/11/2020", "01/12/2020"],
            ["26.11.2020", "1.12.2020"],
            ["11/26/2020", "12/1/2020"],
            ["26 Nov 2020", "1 December 2020"],
            ["Nov 26, 2020", "Dec 1, 2020"],
            ["2020-11-26T00:00:00Z", "2020-12-01T01:00:00+01:00"],
            ["2020-11-26 01:00:00 +0100", "2020-11-30 19:00:00 -0500"],
            ["Thu, 26 Nov 2020", "Tuesday, 1 December 2020"],
            ["11/26/2020 12:00 AM", "12/1/2020 0:00"],
        ]
        .map(|cells| (file(cells), DAYS)),
    );
}

#[test]
fn an_open_order_of_day_and_month_must_be_settled() {
    let text = file(["01/12/2020", "02/12/2020"]);
    check(&[(&text, "!in, line 2: set date_order")]);
    for (order, expected) in [
        (DateOrder::DayFirst, "a-b 1, b-c 2, opened=1606780800/1606867200"),
        (DateOrder::MonthFirst, "a-b 1, b-c 2, opened=1578787200/1581465600"),
    ] {
        check_with(&options(|o| o.date_order = Some(order)), &[(&text, expected)]);
    }
}

#[test]
fn a_day_that_does_not_exist_is_an_error() {
    let text = file(["26/11/2020", "27/11/2020"]) + "\nc;d;3;31/11/2020";
    check(&[(text, "!in, line 4: \"31/11/2020\"")]);
}

#[test]
fn a_month_is_its_first_day() {
    let months = [
        ["2020-11", "2020-12"],
        ["2020/11", "2020/12"],
        ["11/2020", "12/2020"],
        ["Nov 2020", "December 2020"],
    ];
    check(&months.map(|cells| (file(cells), "a-b 1, b-c 2, opened=1604188800/1606780800")));
}
