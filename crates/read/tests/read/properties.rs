//! Seeded properties.

use std::collections::BTreeMap;

use edgecp_graph::{Kind, WeightedGraph};
use edgecp_read::{Summary, read_edges, read_pairs};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{options, read, show, source};

type Edges = BTreeMap<(String, String), Option<f64>>;

fn edges(id: &'static str) -> impl Strategy<Value = Edges> {
    let weight = prop_oneof![(-9..9).prop_map(f64::from), prop::num::f64::NORMAL];
    btree_map((id, id), prop::option::weighted(0.8, weight), 1..12)
}

/// Writes the edges with `row` between the two parts of `frame`, and reads them back.
fn round_trip(edges: &Edges, frame: [&str; 2], row: impl Fn(&str, &str, String) -> String) {
    let rows = || edges.iter().map(|((a, b), &weight)| (a.as_str(), b.as_str(), weight));
    let cell = |weight: Option<f64>| weight.map_or("NA".into(), |weight| format!("{weight:e}"));
    let body: String = rows().map(|(a, b, weight)| row(a, b, cell(weight)) + "\n").collect();
    let text = frame.join(&body);
    let found = read(&text, &options(|o| o.kind = Some(Kind::Directed)));
    let expected = WeightedGraph::from_edges(Kind::Directed, rows()).unwrap();
    let found = found.map(show).map_err(|error| error.to_string());
    assert_eq!(found, Ok(show((expected, Summary::default()))), "{text}");
}

const SAMPLES: [&str; 6] = [
    "Title\n,from,to,weight,km\n0,a,\"b, c\",1.5,2\n1,#b,é,NA,3\n",
    "% asym\n# from to weight\n1 2 1,5\n2\t3\n",
    "id;x\na;1,5\nb;2\n",
    "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 .5\n2 1 3\n",
    "graph [ directed 1 node [ id 1 x \"a\" ] edge [ source 1 target 2 value 3 ] ]",
    "<graphml><key id='w'><default>1</default></key><graph><node id='a'/>\
     <edge source='a' target='b'><data key='w'>&#50;</data></edge></graph></graphml>",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn quoted_ids_come_back(
        edges in edges("[!-~é]([ -~]{0,4}[!-~])?"),
        separator in select(&[",", ";", "\t", " "][..]),
    ) {
        let quote = |id: &str| format!("\"{}\"", id.replace('"', "\"\""));
        let header = ["source", "target", "weight\n"].join(separator);
        round_trip(&edges, [&header, ""], |a, b, w| [quote(a), quote(b), w].join(separator));
    }

    #[test]
    fn rows_without_a_header_come_back(
        edges in edges("#?[uvw0-3]{1,2}"),
        separator in select(&[",", ";", "\t", " "][..]),
    ) {
        round_trip(&edges, ["", ""], |a, b, w| [a, b, &w].join(separator));
    }

    #[test]
    fn graphml_and_gml_come_back(edges in edges("[!-~é]{1,4}")) {
        let escape = |id: &str| id.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
        round_trip(&edges, ["<graphml><key id='w'/><graph>", "</graph></graphml>"], |a, b, w| {
            let (a, b) = (escape(a), escape(b));
            format!(r#"<edge source="{a}" target="{b}"><data key="w">{w}</data></edge>"#)
        });
        round_trip(&edges, ["graph [", "]"], |a, b, w| {
            format!(r#"edge [ source "{}" target "{}" weight {w} ]"#, escape(a), escape(b))
        });
    }

    #[test]
    fn matrix_market_comes_back(edges in edges("[1-9]")) {
        let head = format!("%%MatrixMarket matrix coordinate real general\n9 9 {}\n", edges.len());
        round_trip(&edges, [&head, ""], |a, b, w| format!("{a} {b} {w}"));
    }

    #[test]
    fn mutated_samples_never_panic(
        edits in vec((any::<Index>(), 0..6usize, "[\n\r\t ,;\"#%<>\\[\\]&0-9aé]{0,3}"), 1..5),
    ) {
        for sample in SAMPLES {
            let mut bytes = sample.as_bytes().to_vec();
            for (at, removed, added) in &edits {
                let at = at.index(bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + removed), added.bytes());
            }
            let (Ok(file), options) = (source("in", bytes), options(|_| {})) else {
                continue;
            };
            read_pairs(&file, &[], &options).ok();
            read_edges(file.clone(), None, &options).ok();
            read_edges(source("in", "a,1,1").unwrap(), Some(file), &options).ok();
        }
    }
}
