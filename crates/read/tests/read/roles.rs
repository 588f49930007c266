//! The columns of times, of a user's predictions and of a user's split.

use crate::{check, check_with, options};

#[test]
fn a_time_is_found_by_its_name() {
    check(&[
        ("source,target,weight,year\na,b,2,2021\na,b,1,2020\n", "a-b 1 @2020, a-b 2 @2021"),
        ("Week,A,B,Trips\n1,a,b,5\n2,a,b,6\n", "a-b 5 @1, a-b 6 @2"),
        (
            "from;to;Date;n\na;b;31.01.2020;1\na;b;29.02.2020;\n",
            "a-b 1 @2020-01-31, a-b ? @2020-02-29",
        ),
        (
            "source,target,weight,period\na,b,1,2020Q4\na,b,2,Q1 2021\n",
            "a-b 1 @2020-10-01, a-b 2 @2021-01-01",
        ),
        (
            "source,target,weight,week\na,b,1,2020-W53\na,b,2,2021-W01\n",
            "a-b 1 @2020-12-28, a-b 2 @2021-01-04",
        ),
        // The year only repeats part of the date.
        (
            "source,target,weight,year,date\na,b,1,2020,2020-05-01\na,b,2,2020,2020-06-01\na,b,3,2021,2021-01-01\n",
            "a-b 1 @2020-05-01, a-b 2 @2020-06-01, a-b 3 @2021-01-01",
        ),
        // A lone time is the weight, words are categories, and one time is none.
        ("source,target,time\na,b,4\nb,c,5\n", "a-b 4, b-c 5"),
        (
            "source,target,weight,period\na,b,1,am\nb,c,2,pm\nc,d,2,pm\n",
            "a-b 1, b-c 2, c-d 2, period=am/pm/pm",
        ),
        ("source,target,weight,year\na,b,1,2020\nb,c,2,2020\n", "a-b 1, b-c 2"),
        (
            "source,target,weight,year,month\na,b,1,2020,1\na,b,2,2020,2\na,b,3,2021,1\n",
            "!in: join them into one date; set time",
        ),
        (
            "source,target,weight,year\na,b,1,2020\na,b,2,\na,b,3,2021\n",
            "!in: lacks a time; set time",
        ),
        (
            "source,target,weight,year\na,b,1,2020\na,b,2,2020\na,b,3,2021\n",
            "!in: repeat one edge and disagree; set combine",
        ),
    ]);
}

#[test]
fn a_time_can_be_named_ignored_or_made_an_attribute() {
    let text = "source,target,weight,year,round\na,b,1,2020,7\nb,c,2,2022,9\n";
    let with_time = |name: &str| options(|options| options.time = Some(name.into()));
    check_with(&with_time("ROUND"), &[(text, "a-b 1 @7, b-c 2 @9")]);
    check_with(&with_time("none"), &[(text, "a-b 1, b-c 2, round=7/9, year=2020/2022")]);
    check_with(&with_time("4"), &[("a,b,1,50\na,b,2,60\n", "a-b 1 @50, a-b 2 @60")]);
    check_with(&with_time("source"), &[(text, "!in: two roles")]);
    check_with(
        &with_time("day"),
        &[("source,target,weight,day\na,b,1,Mon\n", "!in, line 2: must be numbers or dates")],
    );
    let summed = options(|options| {
        (options.ignore, options.combine) = (vec!["year".into()], edgecp_graph::Repeats::Sum)
    });
    check_with(&summed, &[("source,target,weight,year\na,b,1,2020\na,b,2,2021\n", "a-b 3")]);
}

#[test]
fn predictions_and_a_split_are_read_where_they_are_named() {
    let own = options(|options| {
        (options.prediction, options.split) = (Some("guess".into()), Some("fold".into()))
    });
    check_with(
        &own,
        &[
            (
                "source,target,guess,flow,fold\na,b,1,2,Train\nb,c,1,3,calibration\nc,d,1,,test\n",
                "a-b 2, b-c 3, c-d ?, guess=1/1/1, fold=0/1/?",
            ),
            (
                "source,target,weight,guess,fold\na,b,1,2,train\nb,c,1,3,test\n",
                "!in, line 3: but this cell is \"test\"",
            ),
            ("source,target,weight,guess,fold\na,b,1,high,train\n", "!in, line 2: holds numbers"),
        ],
    );
}
