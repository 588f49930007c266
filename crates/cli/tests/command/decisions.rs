//! Forecasts, decisions and audits.

use crate::{Folder, Outcome};

/// A folder that also has `monthly.csv`: a year of twenty pairs, of which the first stops in March.
fn with_series() -> Folder {
    let folder = Folder::new();
    let cells = (1..=12)
        .flat_map(|month| (0..20).map(move |pair| (pair, month)))
        .filter(|&(pair, month)| pair > 0 || month < 4);
    let rows = cells.map(|(pair, month)| {
        format!("s{},t{pair},{},2020-{month:02}\n", pair % 4, 10 * pair + (pair * month) % 7)
    });
    folder
        .write("monthly.csv", &format!("source,target,trips,Month\n{}", rows.collect::<String>()));
    folder
}

fn header(text: &str) -> &str {
    text.lines().next().unwrap()
}

#[test]
fn the_next_periods_of_the_active_pairs_are_forecast_also_by_a_saved_model() {
    let folder = with_series();
    let Outcome { out, err, .. } = folder.succeed("predict monthly.csv --ahead 2");
    assert_eq!(header(&out), "source,target,prediction,lower,upper,Month,mean,guarantee");
    assert_eq!(
        [",2021-01-01,", ",2021-02-01,", ",t0,"].map(|part| out.matches(part).count()),
        [19, 19, 0]
    );
    assert!(err.contains("2020-01-01 to 2020-12-01, 12 periods of 1 month"), "{err}");
    folder.succeed("fit monthly.csv --save model");
    assert_eq!(folder.succeed("predict --model model --ahead 2").out, out);
    folder.write("pairs.csv", &out);
    assert_eq!(folder.succeed("predict --model model --pairs pairs.csv").out, out);

    let Outcome { out, err, .. } = folder.succeed("evaluate monthly.csv");
    assert!(out.contains("last-value") && err.contains("backtest"), "{out}{err}");
    folder.refuse("predict monthly.csv", "--ahead");
    folder.refuse("predict edges.csv --ahead 1", "--time");
    folder.refuse("predict monthly.csv --ahead 1 --method cqr", "one row for each pair");
    folder.refuse("predict monthly.csv --ahead 4000000000", "limit");
}

#[test]
fn decisions_add_their_columns_after_the_answer() {
    let folder = with_series();
    let added = "mean,guarantee,q0.1,q0.9,chance_above,selected";
    for input in ["edges.csv", "edges.csv --all-columns", "monthly.csv --ahead 1"] {
        let out = folder
            .succeed(&format!("predict {input} --quantiles 0.1,0.9 --above 10 --fdr 0.2"))
            .out;
        assert!(header(&out).ends_with(added) && out.contains(",true\n"), "{out}");
    }
    assert!(
        header(&folder.succeed("predict edges.csv --below -1").out)
            .ends_with("guarantee,chance_below")
    );
    folder.refuse("predict edges.csv --fdr 0.1", "--above");
    folder.refuse("predict edges.csv --quantiles 90", "strictly between 0 and 1");
    folder.refuse("predict edges.csv --above 1 --method edge-cp", "gives only intervals");
    folder.refuse("predict edges.csv --method given", "--prediction");
}

#[test]
fn an_audit_lists_a_wrong_weight_first() {
    let folder = with_series();
    folder.succeed("fit monthly.csv --save model");
    folder.write(
        "monthly.csv",
        &folder.read("monthly.csv").replace("t5,51,2020-03", "t5,151,2020-03"),
    );
    let out = folder.succeed("audit monthly.csv").out;
    assert!(
        out.starts_with("source,target,weight,prediction,lower,upper,Month,chance\ns1,t5,151,"),
        "{out}"
    );

    folder.write(
        "new.csv",
        "source,target,trips,month\ns2,t2,23,2021-01\ns3,t3,300,2021-01\ns1,t1,,2021-01\n",
    );
    let out = folder.succeed("audit new.csv --model model").out;
    let lines: Vec<_> = out.lines().collect();
    assert_eq!(
        (lines[0], lines.len()),
        ("source,target,weight,prediction,lower,upper,Month,p_value,flagged,guarantee", 3)
    );
    assert!(
        lines[1].starts_with("s3,t3,300,")
            && lines[1].contains(",true,")
            && lines[2].contains(",false,"),
        "{out}"
    );
    folder.refuse("audit monthly.csv --fdr 0.1", "--model");
}

#[test]
fn an_evaluation_gives_its_rows_its_groups_and_a_verdict() {
    let folder = Folder::new();
    let json = folder
        .succeed("evaluate edges.csv --by target --output rows.csv --report page.html --json")
        .out;
    let evaluation: serde_json::Value = serde_json::from_str(&json).unwrap();
    let rows = folder.read("rows.csv");
    assert_eq!(header(&rows), "source,target,weight,prediction,lower,upper,mean,guarantee");
    let is_covered = |line: &&str| {
        let number = |at: usize| line.split(',').nth(at).unwrap().parse::<f64>().unwrap();
        (number(4)..=number(5)).contains(&number(2))
    };
    let coverage = rows.lines().skip(1).filter(is_covered).count() as f64
        / evaluation["hidden"].as_f64().unwrap();
    assert!((coverage - evaluation["methods"][0]["coverage"].as_f64().unwrap()).abs() < 1e-9);
    assert!(evaluation["methods"][0]["by_column"][0]["name"].as_str().unwrap().starts_with('m'));
    let page = folder.read("page.html");
    for part in [
        "Too few weights could be hidden",
        "Predicted against true",
        "By target",
        "Sum of means",
        "the other weights at the ends",
    ] {
        assert!(page.contains(part), "{part}");
    }
    folder.refuse("evaluate edges.csv --by colour", "no column \"colour\"");
}
