//! Faults that people met in similar tools.

use edgecp_graph::Kind;

use crate::{check, check_with, options};

#[test]
fn cogdl_18_a_pair_listed_both_ways_is_one_edge() {
    check(&[("a,b,1\nb,a,1", "a-b 1"), ("a,b,\nb,a,\nb,c,1", "a-b ?, b-c 1")]);
}

#[test]
fn networkx_4989_a_hash_in_an_id_keeps_the_edge() {
    check(&[
        ("C# F# 1", "C#-F# 1"),
        ("#a #b 1\n#b %c 2", "#a-#b 1, #b-%c 2"),
        ("#a,b,\nb,c,2", "#a-b ?, b-c 2"),
        ("#a b\nb c 2", "#a-b ?, b-c 2"),
        ("from,to,weight\n#,b,1\n\"# a\",b,2", "#-b 1, # a-b 2"),
        ("from,to,weight\n#a,b,high", "!in, line 2: \"high\""),
    ]);
}

#[test]
fn networkx_4543_no_direction_is_lost() {
    let lines = "!in: line 1 (\"a\" to \"b\", weight 1) and line 2 (\"b\" to \"a\", weight 2)";
    let text = "a,b,1\nb,a,2";
    check(&[(text, lines), (text, "!in: --directed"), ("a,b,1\nb,a,", "!in: --directed")]);
    check_with(&options(|o| o.kind = Some(Kind::Directed)), &[(text, "a>b 1, b>a 2")]);
}

#[test]
fn igraph_301_ids_are_text() {
    check(&[("0506,506,1\n100000,1e5,2", "0506-506 1, 100000-1e5 2")]);
}

#[test]
fn mapie_240_zero_is_a_weight() {
    check(&[("a,b,0\nb,c,-0.0\nc,d,", "a-b 0, b-c 0, c-d ?")]);
}
