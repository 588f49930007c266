//! Node tables and pairs files.

use edgecp_graph::Attribute;
use edgecp_read::{read_edges, read_pairs};

use crate::{check_by, options, show, show_attribute, source};

#[test]
fn node_tables() {
    let run = |bytes: &[u8]| {
        let (edges, nodes) = (source("in", "a,b,1")?, source("nodes", bytes)?);
        read_edges(edges, Some(nodes), &options(|_| {})).map(show)
    };
    check_by(
        run,
        &[
            ("id,x\nb,7\na,5", "a-b 1, x=5/7"),
            ("x;Name\n5,5;a\n7;b", "a-b 1, x=5.5/7"),
            ("town,x\na,5\nc,7", "a-b 1, x=5/?/7"),
            (",x\na,5\nb,7", "a-b 1, x=5/7"),
            (",town,x\n0,a,5\n1,b,7", "a-b 1, x=5/7"),
            ("id,2020\na,5\nb,7", "a-b 1, 2020=5/7"),
            ("a 5\nb 7", "a-b 1, column 2=5/7"),
            ("a,red\nb,red\nc,name\nd,red", "a-b 1, column 2=red/red/name/red"),
            ("id,x\na,5\na,7", "!nodes, line 3: \"a\" is listed twice"),
            ("id,x\np,5\nq,7", "!nodes: none of the ids"),
        ],
    );
}

#[test]
fn pairs_files() {
    let run = |bytes: &[u8]| {
        let wanted = [Attribute::numeric("km", Vec::new())];
        let pairs = read_pairs(&source("pairs", bytes)?, &wanted, &options(|_| {}))?;
        let ids = pairs.ids.iter().map(|pair| pair.join(">"));
        Ok(ids.chain(pairs.attributes.iter().map(show_attribute)).collect::<Vec<_>>().join(", "))
    };
    check_by(
        run,
        &[
            ("b,a\nb,a", "b>a, b>a"),
            ("a b", "a>b"),
            ("Ann Lee,Bo Ray", "Ann Lee>Bo Ray"),
            ("Target,Source\nb,a", "a>b"),
            ("user\titem\n1\t1", "1>1"),
            ("town,village\n1,2\n3,4", "1>2, 3>4"),
            (",town,village\n0,a,b\n1,c,d", "a>b, c>d"),
            ("town,village,cars\na,b,\nc,d,", "a>b, c>d"),
            ("a,b\nhead,tail\nc,d", "a>b, head>tail, c>d"),
            ("node1,node2\nnode2,node3", "node1>node2, node2>node3"),
            ("#a,b\nc,d", "#a>b, c>d"),
            ("a,b\nc,d\ne,f,5", "a>b, c>d, e>f"),
            ("from,to", ""),
            ("from,to,weight,KM\na,b,junk,2.5", "a>b, km=2.5"),
            ("from,to,km\na,b,far", "!pairs, line 2: \"far\""),
            ("from;to;km\na;b;2.5\nb;c;1,5", "!pairs, line 3: \"1,5\""),
            ("from,to\na,", "!pairs, line 2: has no \"to\""),
            ("a\nb", "!pairs: one of targets"),
        ],
    );
}

#[test]
fn pairs_follow_the_edges_columns_only_where_they_have_them() {
    let check = |names: [&str; 2], cases: &[(&str, &str)]| {
        let options = options(|o| [o.source, o.target] = names.map(|name| Some(name.into())));
        check_by(
            |bytes| Ok(read_pairs(&source("pairs", bytes)?, &[], &options)?.ids[0].join(">")),
            cases,
        );
    };
    check(["town", "village"], &[("village,town\nb,a", "a>b"), ("from,to\na,b", "a>b")]);
    for names in [["2", "3"], ["column 2", "column 3"]] {
        check(names, &[("a,b", "a>b"), ("a,b,NA", "a>b"), ("0,a,b,NA", "a>b")]);
    }
}
