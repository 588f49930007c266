//! Faults that people met in similar tools.

use edgecp_graph::Kind;

use crate::{check, check_with, options};

/// Reported as CogDL 18.
#[test]
fn a_pair_listed_both_ways_is_one_edge() {
    check(&[("a,b,1\nb,a,1", "a-b 1"), ("a,b,\nb,a,\nb,c,1", "a-b ?, b-c 1")]);
}

/// Reported as networkx 4989.
#[test]
fn a_hash_in_an_id_keeps_the_edge() {
    check(&[
        ("C# F# 1", "C#-F# 1"),
        ("#a #b 1\n#b %c 2", "#a-#b 1, #b-%c 2"),
        ("#a,b,\nb,c,2", "#a-b ?, b-c 2"),
        ("#a b\nb c 2", "#a-b ?, b-c 2"),
        ("from,to,weight\n#,b,1\n\"# a\",b,2", "#-b 1, # a-b 2"),
        ("from,to,weight\n#a,b,high", "!in, line 2: \"high\""),
    ]);
}

/// Reported as networkx 4543.
#[test]
fn no_direction_is_lost() {
    let lines = "!in: line 1 (\"a\" to \"b\", weight 1) and line 2 (\"b\" to \"a\", weight 2)";
    let text = "a,b,1\nb,a,2";
    check(&[(text, lines), (text, "!in: set directed"), ("a,b,1\nb,a,", "!in: set directed")]);
    check_with(&options(|o| o.kind = Some(Kind::Directed)), &[(text, "a>b 1, b>a 2")]);
}

/// Reported as igraph 301.
#[test]
fn ids_are_text() {
    check(&[("0506,506,1\n100000,1e5,2", "0506-506 1, 100000-1e5 2")]);
}

/// Reported as MAPIE 240.
#[test]
fn zero_is_a_weight() {
    check(&[("a,b,0\nb,c,-0.0\nc,d,", "a-b 0, b-c 0, c-d ?")]);
}

#[test]
fn whole_numbers_written_as_floats_are_the_same_ids() {
    check(&[("1,2.0,5\n2,3.0,6", "1-2 5, 2-3 6"), ("a,2.0,5\n2,b,6", "2-b 6, 2.0-a 5")]);
}

#[test]
fn one_stray_cell_does_not_make_numbers_categories() {
    let text = "from,to,weight,km\na,b,1,2.5\nb,c,2,unknown\nc,d,3,4.5";
    check(&[(text, "!in, line 3: \"unknown\"")]);
    let blank = options(|o| o.na = vec!["unknown".into()]);
    check_with(&blank, &[(text, "a-b 1, b-c 2, c-d 3, km=2.5/?/4.5")]);
}
