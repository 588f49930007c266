//! Predicting, fitting and evaluating.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::{Folder, Outcome, edges};

fn ids(line: &str) -> Vec<&str> {
    line.split(',').take(2).collect()
}

#[test]
fn blank_rows_are_answered_in_order_with_a_summary() {
    let Outcome { out, err, .. } = Folder::new().succeed("predict edges.csv");
    assert!(out.starts_with("source,target,prediction,lower,upper,mean,guarantee\n"));
    let edges = edges();
    assert!(
        out.lines().skip(1).map(ids).eq(edges.lines().filter(|line| line.ends_with(',')).map(ids))
    );
    for fact in [
        "120 nodes",
        "257 known, 43 blank",
        "weight \"weight\"",
        "calibrated on 49",
        "43 exact",
        "mean width",
    ] {
        assert!(err.contains(fact), "{fact}: {err}");
    }
}

#[test]
fn every_way_in_and_out_gives_the_same_bytes() {
    let folder = Folder::new();
    let expected = folder.succeed("predict edges.csv").out;
    assert_eq!(folder.succeed("predict edges.csv --threads 1 --output out.csv").out, "");
    assert_eq!(folder.read("out.csv"), expected);

    let mut piped = folder.command("predict -").stdin(Stdio::piped()).spawn().unwrap();
    piped.stdin.take().unwrap().write_all(edges().as_bytes()).unwrap();
    assert_eq!(piped.wait_with_output().unwrap().stdout, expected.as_bytes());

    folder.succeed("fit edges.csv --save model");
    assert_eq!(folder.succeed("predict --model model --pairs out.csv").out, expected);
    assert_ne!(folder.succeed("predict edges.csv --seed 1").out, expected);
}

#[test]
fn pairs_never_alter_the_graph_and_are_counted_apart() {
    let folder = Folder::new();
    folder.write("pairs.csv", "from,to\nn1,n2\nn1,stranger\n");
    let Outcome { out, err, .. } = folder.succeed("predict edges.csv --pairs pairs.csv");
    assert_eq!(
        out.strip_prefix(&folder.succeed("predict edges.csv").out).map(|rest| rest.lines().count()),
        Some(2)
    );
    assert!(err.contains("43 exact, 2 approximate"), "{err}");
}

#[test]
fn a_saved_model_takes_the_attributes_of_new_nodes() {
    let folder = Folder::new();
    let sizes: String = (0..20).map(|node| format!("n{node},{node}.5\n")).collect();
    folder.write("nodes.csv", &format!("id,size\n{sizes}"));
    folder.write("new.csv", "id,size\nsmall,1\nlarge,18\n");
    folder.write("pairs.csv", "from,to\nsmall,m3\nlarge,m3\n");
    folder.succeed("fit edges.csv --directed --nodes nodes.csv --save model");
    let out = folder.succeed("predict --model model --pairs pairs.csv --nodes new.csv").out;
    let prediction = |row: usize| {
        out.lines().nth(row).unwrap().split(',').nth(2).unwrap().parse::<f64>().unwrap()
    };
    assert!(prediction(1) < 5.0 && prediction(2) > 15.0, "{out}");
}

#[test]
fn the_page_has_every_caveat_that_the_terminal_prints() {
    let folder = Folder::new().with_fixtures("cases");
    let err = folder
        .succeed(
            "evaluate seventeenth-column.csv --time none --methods no-model --report page.html",
        )
        .err;
    let page = folder.read("page.html").replace("&quot;", "\"");
    let caveats: Vec<_> = err.lines().skip_while(|line| !line.starts_with("hid ")).collect();
    assert!(caveats.iter().any(|line| line.contains("\"year\"")), "{err}");
    assert!(caveats.iter().all(|line| page.contains(line)), "{err}");
}

#[test]
fn a_saved_model_remembers_its_columns_names() {
    let folder = Folder::new();
    folder.write("edges.csv", &edges().replace("source,target", "shop,mill"));
    folder.write("pairs.csv", "mill,shop\nm0,n0\n");
    folder.succeed("fit edges.csv --directed --save model");
    let answer = folder.succeed("predict --model model --pairs pairs.csv").out;
    assert!(
        answer.lines().count() == 2
            && folder.succeed("predict edges.csv --directed").out.starts_with(&answer)
    );
}

/// Reported as igraph 301 and brainGraph 13.
#[test]
fn ids_come_out_as_they_went_in_unless_they_would_run() {
    let folder = Folder::new();
    let given =
        ["100000", "0506", "@ann", "-5", "\"a,\"\"b\"", "Zoë", "=1+1", "+cmd|x", "-A1", "@SUM(A1)"];
    folder.write("edges.csv", &(edges() + &given.map(|id| format!("{id},n1,\n")).concat()));
    let out = folder.succeed("predict edges.csv").out;
    for (index, (line, id)) in out.lines().skip(44).zip(given).enumerate() {
        assert!(
            line.starts_with(&format!("{}{id},n1,", if index < 6 { "" } else { "'" })),
            "{line}"
        );
    }
    assert_eq!(out.lines().count(), 54);
}

#[test]
fn a_failure_names_its_cause_and_changes_no_file() {
    let folder = Folder::new();
    folder.write("old", "old");
    folder.write("full.csv", &edges().replace(",\n", ",1\n"));
    folder.write("bad.csv", &(edges() + "a,b,heavy\n"));
    folder.succeed("fit edges.csv --save model");
    let model = fs::read(folder.path("model")).unwrap();
    fs::write(folder.path("short"), &model[..model.len() / 2]).unwrap();
    for (arguments, cause) in [
        ("predict full.csv -o old", "edgecp evaluate"),
        ("predict bad.csv -o old", "bad.csv, line 302"),
        ("fit bad.csv --save old", "\"heavy\""),
        ("predict absent.csv -o old", "absent.csv"),
        ("predict edges.csv -o ./edges.csv", "is an input"),
        ("predict --model model -o model", "is an input"),
        ("fit edges.csv --save edges.csv", "is an input"),
        ("evaluate edges.csv --report edges.csv", "is an input"),
        ("predict bad.csv -o no/folder", "cannot write to no/folder"),
        ("predict edges.csv --alpha 90", "between 0 and 1"),
        ("predict edges.csv --alpha 0.001", "at least 1998 known weights"),
        ("predict edges.csv --method best", "edge-cp-fast"),
        ("fit edges.csv --method cqr --save old", "cannot be saved"),
        ("predict --model short -o old", "truncated"),
        ("predict --model edges.csv -o old", "other kind of file"),
    ] {
        folder.refuse(arguments, cause);
    }
    assert_eq!([folder.read("old"), folder.read("edges.csv")], ["old".into(), edges()]);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 6);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut child = folder.command("predict edges.csv").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"));
}

#[test]
fn evaluate_writes_json_and_a_page_in_which_names_stay_text() {
    let folder = Folder::new();
    folder.write("a&b.csv", &edges().replace("weight", "<img>"));
    let out =
        folder.succeed("evaluate a&b.csv --methods context,vanilla --json --report page.html").out;
    let json: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert_eq!(
        [&json["methods"][0]["method"], &json["methods"][1]["method"]],
        ["context", "vanilla"]
    );
    assert!(json["methods"][0]["coverage"].as_f64().unwrap() > 0.7);
    let page = folder.read("page.html");
    assert!(page.contains("a&amp;b.csv") && page.contains("&lt;img&gt;") && !page.contains("<img"));
    assert_eq!(page.matches("<svg").count(), 7);
}

#[test]
fn an_older_context_model_is_fitted_again_and_can_be_stored() {
    let folder = Folder::new().with_fixtures("format-1");
    let old = folder.succeed("predict --model context.edgecp");
    assert!(old.err.contains("fitted again") && old.err.contains("--save NEW"), "{}", old.err);
    folder.succeed("fit --model context.edgecp --save new.edgecp");
    let new = folder.succeed("predict --model new.edgecp");
    assert!(!new.err.contains("fitted again"), "{}", new.err);
    assert_eq!(new.out, old.out);
}
