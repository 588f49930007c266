//! Matrix Market, GraphML and GML.

use crate::check;

#[test]
fn matrix_market() {
    let file = |rest| format!("%%MatrixMarket matrix {rest}");
    check(
        &[
            ("coordinate real symmetric\n%\n2 2 1\n2 1 .5", "1-2 0.5"),
            ("coordinate unsigned-integer general\n2 2 2\n2 1 5\n1 2 0", "1>2 0, 2>1 5"),
            ("coordinate real general\n1 2 1\n1 1 nan", "1:1 ?"),
            ("coordinate pattern general\n2 2 1\n1 2", "!in, line 1: pattern"),
            ("array real general\n1 2\n5\nnan", "1:1 5, 1:2 ?"),
            ("coordinate real general\n2 2 2\n1 2 1", "!in, line 2: 2 entries are declared"),
            ("coordinate real general\n2 2 1\n0 1 1", "!in, line 3: not within"),
            ("coordinate real symmetric\n2 3 0", "!in, line 2: square"),
        ]
        .map(|(rest, expected)| (file(rest), expected)),
    );
    check(&[("%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 5", "1-2 5")]);
}

fn graphml(keys: &str, body: &str) -> String {
    format!(
        "<?xml version='1.0'?>\n<graphml><key id='w' for='edge' attr.name='weight'/>{keys}\n\
         <graph edgedefault='undirected'>\n{body}\n</graph></graphml>"
    )
}

#[test]
fn graphml_as_its_writers_have_it() {
    let edge = |target, data| format!("<edge source='a' target='{target}'>{data}</edge>");
    let one = edge("b", "<data key='w'> 1 </data>");
    let group = "<node id='a'><graph><node id='b'><data key='x'>7</data></node></graph>\
                 <data key='x'>5</data></node>";
    check(&[
        (graphml("", &(edge("&lt;", "") + &one)), "<-a ?, a-b 1"),
        (
            graphml(
                "<key id='v' for='edge' attr.name='weight'/>",
                &(edge("c", "<data key='v'>2.5</data>") + &one),
            ),
            "a-b 1, a-c 2.5",
        ),
        (
            graphml(
                "<key id='k' attr.name='weight'><default>4</default></key>",
                &(edge("c", "") + &one),
            ),
            "a-b 1, a-c 4",
        ),
        (
            graphml(
                "<key id='g' for='edge' yfiles.type='edgegraphics'/>",
                &(edge("c", "<data key='g'><y:Label>9</y:Label></data>") + &one + &edge("d", "")),
            ),
            "a-b 1, a-c ?, a-d ?",
        ),
        (graphml("", &edge("b", "<data key='weight'><![CDATA[3]]></data>")), "a-b 3"),
        (graphml("<key id='x' for='node'/>", &format!("{group}{one}")), "a-b 1, x=5/7"),
        (graphml("", &one).replace("undirected", "directed"), "a>b 1"),
    ]);
}

#[test]
fn faulty_graphml() {
    let edge = "<edge source='a' target='b'/>";
    check(&[
        (
            graphml("", "<edge source='a' target='b'><data key='w'>x</data></edge>"),
            "!in, line 4: \"x\"",
        ),
        (graphml("", "<edge source='a'/>"), "!in, line 4: has no \"target\""),
        (
            graphml("", &format!("{edge}\n<edge source='b' target='c' directed='true'/>")),
            "!in, line 5: mixes",
        ),
        (graphml("", "<hyperedge/>"), "!in, line 4: hyperedge"),
        (graphml(edge, ""), "!in, line 2: directly in a graph"),
        (graphml("<graph/>", ""), "!in, line 3: several graphs"),
        (graphml("", "<edge source='&own;' target='b'/>"), "!in, line 4: own"),
        (graphml("", edge).replace("</graph></graphml>", ""), "!in: cut short"),
        ("<?xml version='1.0'?><gexf/>".into(), "!in, line 1: not GraphML"),
    ]);
}

#[test]
fn gml() {
    check(&[
        ("graph [ edge [ source 1 target 2 value 3 ] edge [ source 2 target 3 ] ]", "1-2 3, 2-3 ?"),
        (
            "Creator \"x [y]\"\n# note\ngraph[directed 1 edge[source 2 target 1 weight NAN]]",
            "2>1 ?",
        ),
        (
            "graph [ edge [ source \"&#233;\" target \"a\" graphics [ weight 9 ] weight 1 ] ]",
            "a-é 1",
        ),
        ("graph [ edge [ source 1 target 2 Source \"web\" weight 3 ] ]", "1-2 3"),
        (
            "graph [ node [ id 1 x 5 ] node [ id 2 x 7 ] edge [ source 1 target 2 w 3 ] ]",
            "1-2 3, x=5/7",
        ),
        ("graph [\nedge [ source 1 target 2 weight INF ] ]", "!in, line 2: \"INF\""),
        ("graph [ ]\nedge [ source 1 target 2 weight 1 ]", "!in, line 2: directly in a graph"),
        ("graph [ edge [ source 1", "!in: cut short"),
        ("graph [ ] graph [ ]", "!in: several graphs"),
    ]);
}
