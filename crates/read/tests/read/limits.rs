//! Each limit, and the largest input within it.

use std::io;

use edgecp_read::Source;

use crate::check;

#[test]
fn line_length() {
    let file = |bytes: usize| format!("a,b,1\nb,c,2{}\n", " ".repeat(bytes - 5));
    check(&[
        (file(8 << 20), "a-b 1, b-c 2"),
        (file((8 << 20) + 1), "!in, line 2: 8388608 bytes in a line"),
    ]);
    let endless = Source::from_reader("in", io::repeat(b'a')).unwrap_err();
    assert!(endless.to_string().contains("bytes in a line"));
}

#[test]
fn columns() {
    let header = |columns: usize| {
        format!("from,to,weight{}\na,b{}", ",x".repeat(columns - 3), ",1".repeat(columns - 2))
    };
    let keys: String = (0..99_999).map(|key| format!("<key id='k{key}'/>")).collect();
    let values: String = (0..99_999).map(|key| format!("k{key} 1 ")).collect();
    check(&[
        (header(100_000), "a-b 1"),
        (header(100_001), "!in: 100000 columns"),
        (format!("<graphml>{keys}</graphml>"), "!in, line 1: 100000 columns"),
        (format!("graph [ edge [ {values} ] ]"), "!in, line 1: 100000 columns"),
    ]);
}

#[test]
fn cells_that_rows_leave_out() {
    let header = format!("from,to,weight{}\n", ",x".repeat(997));
    let key = format!("<key id='k'><default>{}</default></key>", "x".repeat(100_000));
    let edges = "<edge source='a' target='b'/>".repeat(2000);
    check(&[
        (header.clone() + &"a,b,1\n".repeat(100), "a-b 1"),
        (header + &"a,b,1\n".repeat(20_000), "!in: cells for a file of this size"),
        (
            format!("<graphml>{key}<graph>{edges}</graph></graphml>"),
            "!in: cells for a file of this size",
        ),
    ]);
}

#[test]
fn nesting() {
    let gml = |depth: usize| {
        let lists = "x [ ".repeat(depth - 1) + &"] ".repeat(depth - 1);
        format!("graph [ {lists} edge [ source 1 target 2 weight 3 ] ]")
    };
    check(&[
        (gml(64), "1-2 3"),
        (gml(65), "!in, line 1: 64 nested lists"),
        (format!("<graphml>{}", "<x>".repeat(64)), "!in, line 1: 64 nested elements"),
    ]);
}

#[test]
fn declared_sizes() {
    let file = |sizes| format!("%%MatrixMarket matrix coordinate real general\n{sizes}\n1 2 3");
    check(&[
        (file("1000000000 1000000000 1"), "1>2 3"),
        (file("2 2 1000000000000"), "!in, line 2: 1000000000 declared"),
        (file("1000000001 2 1"), "!in, line 2: 1000000000 declared"),
    ]);
}
