//! Separators, titles, comments, quotes, numbers and encodings.

use std::io::Write;

use edgecp_read::Decimal;
use flate2::{Compression, write::GzEncoder};

use crate::{check, check_with, options, read};

const PATH: &str = "a-b 1.5, b-c 2";

#[test]
fn separators_line_endings_and_padding() {
    check(
        &[
            "source,target,weight\na,b,1.5\nb,c,2",
            "source;target;weight\r\na;b;1,5\r\nb;c;2\r\n",
            "source\ttarget\tweight\ra\tb\t1.5\rb\tc\t2\r",
            "a|b|1.5\nb|c|2",
            "  a   b\t1.5 \nb c  2",
            "a b 1,5\nb c 2",
            "sep=;\na;b;1.5\nb;c;2",
            "\u{FEFF}source , target , weight\n a , b , 1.5\n\n,,\nb, \"c\", 2\n\n",
            "source,target,weight,,\na,b,1.5,,\nb,c,2,,",
            "a,b,\"1,5\"\nb,c,2",
        ]
        .map(|text| (text, PATH)),
    );
}

#[test]
fn titles_and_comments() {
    check(
        &[
            "Traffic counts\n\nsource,target,weight\na,b,1.5\nb,c,2",
            "Counts,,\nExported,2020-01-01,\nsource,target,weight\na,b,1.5\nb,c,2",
            "Flows from north to south\ntown,village,cars\na,b,1.5\nb,c,2",
            "Flows from north to south\nsource target weight\na b 1.5\nb c 2",
            "Report,,\nYear,2020,\n,,\ntown,village,cars\na,b,1.5\nb,c,2",
            "Traffic\na,b,1.5\nb,c,2",
            "# made, by hand\na,b,1.5\n# a,c,7\n%end\nb,c,2",
            "#my graph\n#Nodes: 3 Edges: 2\na b 1.5\nb c 2",
            "# source to target\na b 1.5\nb c 2",
            "# Columns: source target\na b 1.5\nb c 2",
            "# weight is distance\na b 1.5\nb c 2",
            "# weight source target\n1.5 a b\n2 b c",
            "#node1\tnode2\tcombined_score\na\tb\t1.5\nb\tc\t2",
        ]
        .map(|text| (text, PATH)),
    );
    check(&[("# note\n".repeat(20_000) + "a b 1.5\nb c 2", PATH)]);
    check(&[("Traffic counts\n1 2 3\n2 3 4", "1-2 3, 2-3 4")]);
    let text = "Title\n# note\nfrom,to,weight\na,b,1\n# note\nb,c,2";
    assert_eq!(read(text, &options(|_| {})).unwrap().1.skipped_lines, 3);
}

#[test]
fn a_first_row_is_never_taken_for_a_header() {
    check(&[
        ("x,y,\na,b,1", "a-b 1, x-y ?"),
        ("x y\na b 1", "a-b 1, x-y ?"),
        ("x,y,NA\na,b,1", "a-b 1, x-y ?"),
        ("u,v,\na,b,1", "a-b 1, u-v ?"),
        ("node1,node2,\nnode3,node4,1", "node1-node2 ?, node3-node4 1"),
        ("node1,node2,5\nnode3,node4,1", "node1-node2 5, node3-node4 1"),
        ("score,value,NA\na,b,1", "a-b 1, score-value ?"),
        ("source,target,5\nsource,a,1", "a-source 1, source-target 5"),
        ("0,1,2\n1,2,3\n2,3,4", "!in, line 1: set header"),
        ("x,y,inf\na,b,1", "!in, line 1: \"inf\""),
        ("x,y,12kg\na,b,1", "!in, line 1: \"12kg\""),
        ("x,y,#DIV/0!\na,b,1", "!in, line 1: \"#DIV/0!\""),
        ("x,y,-\na,b,1", "!in, line 1: \"-\""),
        ("a,y,high\na,b,1", "!in, line 1: \"high\""),
        ("7,8,high\n1,2,1", "!in, line 1: \"high\""),
        ("x,y,high\nz,q,low\na,b,1", "!in, line 1: \"high\""),
        ("a\na,b,1\nb,c,1", "!in, line 1: has no \"column 2\""),
    ]);
}

#[test]
fn weights_may_come_after_many_blank_rows() {
    let blanks: String = (0..500).map(|at| format!("x{at} y{at}\n")).collect();
    for header in ["", "town village cars\n"] {
        let (data, _) = read(format!("{header}{blanks}a b 1"), &options(|_| {})).unwrap();
        assert_eq!((data.blanks().len(), data.known_edges().len()), (500, 1));
    }
}

#[test]
fn quotes() {
    check(&[
        ("\"Lee, A\",\"B \"\"b\"\"\",1", "B \"b\"-Lee, A 1"),
        ("\"New York\" Rome 1", "New York-Rome 1"),
        ("from,to,weight,note\na,b,1,\"so,\nthen, so\"\nb,c,x,", "!in, line 4: \"x\""),
        ("a,b,1\n\"b,c,2\nc,d,3\n# end", "!in, line 2: a quote opens"),
        ("a,b,1\n\n\"b,c,2\nc\",d,3\nd,e,4", "!in, line 3: a quote opens"),
        ("a,b,1\nb,c,\"2", "!in, line 2: a quote opens"),
    ]);
}

#[test]
fn faulty_rows() {
    check(&[
        ("from,to,weight\n\n\na,b,1,5", "!in, line 4: 4 cells"),
        ("from to year weight\na b 1 2\nb c 3 4\nc d 5", "!in, line 4: 3 cells"),
        ("from,to,weight\na,b,1\nTotal,,1", "!in, line 3: has no \"to\""),
        ("from,to,weight\na,b,1\nfrom,to,weight", "!in, line 3: \"weight\""),
        ("a b {'weight': 1}\nb c {'weight': 2}", "!in, line 1: not a finite number"),
        ("from,to,weight", "!in: no rows"),
        ("# nothing\n \n", "!in: no rows"),
        ("", "!in: no rows"),
    ]);
}

#[test]
fn blanks_and_numbers() {
    let file = |weight| format!("from;to;weight\na;b;{weight}");
    check(&["", "NA", "nan", "NULL", "?", "n/a", "#N/A"].map(|blank| (file(blank), "a-b ?")));
    check(
        &[
            (".5", "a-b 0.5"),
            ("+1E-9", "a-b 0.000000001"),
            ("−2", "a-b -2"),
            ("1.234", "a-b 1.234"),
            ("1,234.5", "a-b 1234.5"),
            ("1.234,5", "a-b 1234.5"),
            ("1 234", "a-b 1234"),
            ("1,234\nb;c;0,5", "a-b 1.234, b-c 0.5"),
            ("1,234", "!in, line 2: set decimal"),
            ("1,5\nb;c;2.5", "!in, line 3: \"2.5\""),
            ("-inf", "!in, line 2: \"-inf\""),
            ("1e999", "!in, line 2: \"1e999\""),
        ]
        .map(|(weight, expected)| (file(weight), expected)),
    );
    for (mark, expected) in [(Decimal::Point, "a-b 1234"), (Decimal::Comma, "a-b 1.234")] {
        check_with(&options(|o| o.decimal = Some(mark)), &[(file("1,234"), expected)]);
    }
    check(&[("from,to,weight\nNA,null,1", "NA-null 1")]);
}

#[test]
fn encodings_and_gzip() {
    let text = "\u{FEFF}from\tto\tweight\r\na\té\t1\r\n";
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    check(&[
        (text.encode_utf16().flat_map(u16::to_le_bytes).collect(), "a-é 1"),
        (text.encode_utf16().flat_map(u16::to_be_bytes).collect(), "a-é 1"),
        (packed[..packed.len() - 9].to_vec(), "!in: "),
        (packed, "a-é 1"),
        (b"a,b,1\r\xE9,b,2".to_vec(), "!in, line 2: UTF-8"),
        (b"a,b,1\nb\0,c,2".to_vec(), "!in, line 2: NUL"),
    ]);
}
