//! Files that people met, which were misread or refused for a wrong cause.

use crate::Folder;

fn cases() -> Folder {
    Folder::new().with_fixtures("cases")
}

/// What the command says of a graph that it reads.
fn summary(folder: &Folder, arguments: &str) -> String {
    folder.succeed(&format!("fit {arguments} --method no-model --save model")).err
}

#[test]
fn each_file_gives_the_graph_that_it_holds() {
    let folder = cases();
    let tntp = "roads-net.tntp --source init_node --target term_node --weight capacity --directed";
    for (arguments, kind, [nodes, edges, blanks]) in [
        ("named-matrix.csv", "directed", [40, 1600, 140]),
        ("bare-matrix.csv --matrix", "directed", [40, 1600, 140]),
        ("mirrored-general.mtx", "undirected", [120, 800, 162]),
        ("numbered-header.csv --header yes", "undirected", [30, 80, 8]),
        ("link-id-first.csv --weight AADT", "undirected", [30, 80, 8]),
        ("cytoscape-edge-table.csv", "undirected", [30, 80, 8]),
        ("float-ids.csv", "undirected", [25, 150, 10]),
        ("size-line-no-banner.mtx --header yes", "undirected", [30, 80, 8]),
        ("ratings-no-header.tsv --bipartite", "bipartite", [22, 66, 4]),
        ("two-colons.dat --bipartite", "bipartite", [49, 80, 8]),
        (tntp, "directed", [30, 80, 8]),
        ("konect-mixed-whitespace.txt", "directed", [30, 80, 8]),
        ("konect-count-left-out.txt", "directed", [30, 80, 0]),
        ("declared-latin1.graphml", "undirected", [30, 80, 8]),
        ("quoted-line-break.csv", "undirected", [30, 80, 8]),
        ("fortran-exponent.mtx", "directed", [30, 80, 0]),
    ] {
        let known = edges - blanks;
        let expected =
            format!(": {kind} graph, {nodes} nodes, {edges} edges ({known} known, {blanks} blank)");
        let found = summary(&folder, arguments);
        assert!(found.contains(&expected), "{arguments}: {found}");
    }
}

#[test]
fn what_a_file_leaves_open_is_refused_with_the_flag_that_settles_it() {
    let folder = cases();
    for (file, cause) in [
        ("bare-matrix.csv", "--matrix"),
        ("numbered-header.csv", "--header"),
        ("size-line-no-banner.mtx", "--header"),
        ("dotted-thousands.csv", "--decimal"),
        ("stray-text.csv", "--na unknown"),
        ("stray-text.csv", ", line "),
        ("repeat-other-attribute.csv", ") and line "),
        ("repeat-other-attribute.csv", "--combine"),
        ("ratings-no-header.tsv", "--bipartite"),
        ("duplicates.mtx", "--combine"),
        ("mixed-directions.gml", "mixes directed and undirected"),
    ] {
        folder.refuse(&format!("predict {file}"), cause);
    }
    for settled in [
        "dotted-thousands.csv --decimal comma",
        "repeat-other-attribute.csv --combine mean",
        "duplicates.mtx --combine sum",
    ] {
        summary(&folder, settled);
    }
    assert!(!summary(&folder, "stray-text.csv --na unknown").contains("(categories)"));
}

#[test]
fn an_edge_leads_from_its_tail_to_its_head() {
    let out = cases().succeed("predict tail-head.csv --directed --method no-model").out;
    assert!(out.lines().nth(1).unwrap().starts_with("2,19,"), "{out}");
}

#[test]
fn other_formats_are_refused_by_name() {
    let folder = cases();
    folder.refuse("predict pajek-arcs.net", "Pajek");
    summary(&folder, "edges.csv");
    folder.refuse("predict model", "--model");
    for (signature, name) in [
        (&b"PK\x03\x04"[..], "zip"),
        (b"BZh91AY&SY", "bzip2"),
        (b"\xFD7zXZ\0", "xz"),
        (b"\x28\xB5\x2F\xFD", "zstd"),
    ] {
        folder.write("packed", &[signature, &[7; 40]].concat());
        folder.refuse("predict packed", name);
    }
}

#[test]
fn a_node_table_must_say_which_side_a_shared_id_is_on() {
    let folder = cases();
    folder.write("nodes.csv", "id,age\n1,30\n2,45\n3,45\n");
    let arguments = "ratings-no-header.tsv --bipartite --nodes nodes.csv";
    folder.refuse(&format!("predict {arguments}"), "--node-side");
    let found = summary(&folder, &format!("{arguments} --node-side source"));
    assert!(found.contains("lists 3 of the 22 nodes"), "{found}");
}
