//! Reads any bytes as edges, nodes and pairs. The last byte chooses the options.

#![no_main]

use edgecp::{Kind, ReadOptions, Repeats, Source, read_edges, read_edges_and_rows, read_pairs};

fn options(bits: u8) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.matrix = bits & 1 != 0;
    options.header = [None, None, Some(true), Some(false)][usize::from(bits >> 1 & 3)];
    options.kind = [None, Some(Kind::Directed), Some(Kind::Undirected), Some(Kind::Bipartite)]
        [usize::from(bits >> 3 & 3)];
    options.combine = if bits & 32 != 0 { Repeats::Sum } else { Repeats::Refuse };
    options
}

// The readers turn a panic of the Parquet or workbook library into an error, so only those that
// escape count. libFuzzer's own hook would stop at every one.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |bytes: &[u8]| {
    let options = options(bytes.last().copied().unwrap_or_default());
    let Ok(source) = Source::from_reader("input", bytes) else {
        return;
    };
    let read = read_edges_and_rows(source.clone(), None, &options);
    let attributes = read.as_ref().map_or(&[][..], |(data, ..)| data.graph().edge_attributes());
    read_pairs(&source, attributes, &options).ok();
    let edges = Source::from_reader("edges", &b"a,1,1\n1,2,3"[..]).unwrap();
    read_edges(edges, Some(source), &options).ok();
});
