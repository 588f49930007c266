//! Matrices with holes, and wide tables.

use edgecp_graph::Kind;
use edgecp_read::read_edges;

use crate::{check, check_with, options, read, source};

#[test]
fn labels_that_agree_make_a_matrix() {
    let directed = "a>b 1, a>c 2, b>a 3, b>c ?, c>a 5, c>b 6";
    check(&[
        (",a,b,c\na,0,1,2\nb,3,0,\nc,5,6,0", directed),
        ("town,c,b,a\na,2,1,\nb,NA,,3\nc,,6,5", directed),
        ("a b c\na 0 1 2\nb 3 0 NA\nc 5 6 0", directed),
        (",a,b,c\na,0,1,2\nb,1,0,\nc,2,,0", "a-b 1, a-c 2, b-c ?"),
        (",a,b,c\na,,1,2\nb,,,\nc,,,", "a-b 1, a-c 2, b-c ?"),
        (",a,b,c\na,0,1,2\nb,3,0,x\nc,5,6,0", "!in, line 3: \"x\""),
    ]);
}

#[test]
fn other_matrices_are_never_taken_for_edge_lists() {
    let cases = [
        ("1.5,2.5,3.5\n4.5,,6.5", "1:1 1.5, 1:2 2.5, 1:3 3.5, 2:1 4.5, 2:2 ?, 2:3 6.5"),
        (",x,y,z\na,1.5,2.5,\nb,4.5,5.5,6", "a:x 1.5, a:y 2.5, a:z ?, b:x 4.5, b:y 5.5, b:z 6"),
    ];
    check(&cases.map(|(text, _)| (text, "!in: set matrix")));
    check_with(&options(|o| o.matrix = true), &cases);
}

#[test]
fn labels_may_be_numbers_in_any_order() {
    check(&[(",7,3,9\n7,,1.5,2\n3,3,,4\n9,5,6,", "3>7 3, 3>9 4, 7>3 1.5, 7>9 2, 9>3 6, 9>7 5")]);
    check_with(
        &options(|o| o.matrix = true),
        &[
            ("country,2020,2019\na,1,2\nb,3,", "a:2019 2, a:2020 1, b:2019 ?, b:2020 3"),
            ("Flows,,,\nYear,2020,,\n,x,y,z\na,1,2,3", "a:x 1, a:y 2, a:z 3"),
            (",5,3,9\n4,1,2,3\n8,4,5,6", "!in, line 1: set header"),
        ],
    );
    check(&[(",x,y,z\na,1,2,3\nb,4,5,6", "!in: set matrix")]);
}

const WIDE: usize = 20_000;

fn wide_table(ids: [&str; 3]) -> String {
    let header: String = (0..WIDE).map(|column| format!(",c{column}")).collect();
    let cells = |row| (0..WIDE).map(move |column| format!(",{}.5", column * 3 + row));
    let rows =
        ids.iter().enumerate().map(|(row, id)| id.to_string() + &String::from_iter(cells(row)));
    format!("id{header}\n{}", rows.collect::<Vec<_>>().join("\n"))
}

#[test]
fn a_matrix_may_be_wide() {
    let (data, _) = read(wide_table(["a", "b", "c"]), &options(|o| o.matrix = true)).unwrap();
    assert_eq!((data.graph().kind(), data.graph().edge_count()), (Kind::Bipartite, 3 * WIDE));
}

#[test]
fn a_node_table_may_be_wide() {
    let edges = source("in", "a,b,1\nb,c,2").unwrap();
    let nodes = source("nodes", wide_table(["a", "b", "c"])).unwrap();
    let (data, _) = read_edges(edges, Some(nodes), &options(|_| {})).unwrap();
    assert_eq!(data.graph().node_attributes().len(), WIDE);
}
