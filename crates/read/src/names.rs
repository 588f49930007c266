//! The usual names of columns, without case, spaces or punctuation.

const SOURCES: &str = "source src from fromnode sourcenode nodefrom node1 nodea protein1 proteina \
    gene1 genea vertex1 id1 origin sender exporter rater head u";
const TARGETS: &str = "target tgt dst dest destination to tonode targetnode nodeto node2 nodeb \
    protein2 proteinb gene2 geneb vertex2 id2 receiver recipient importer ratee tail v";
/// One of these beside one of [`ITEMS`] declares a bipartite graph.
const USERS: &str = "user customer reviewer buyer shopper listener viewer reader student drug";
const ITEMS: &str = "item movie film product book song track artist business anime game course";
/// Names for the weight. One of an earlier group is preferred to any of a later one.
const WEIGHTS: [&str; 2] = [
    "weight weights edgeweight",
    "combinedscore value rating score w",
];
const NODES: &str = "id node vertex name";
const ROW_NUMBERS: &str =
    "id edgeid eid linkid rowid row rownumber rownum index idx unnamed0 no nr";

pub(crate) fn normalised(name: &str) -> String {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

fn is_among(name: &str, list: &str) -> bool {
    let name = normalised(name);
    list.split(' ').any(|usual| usual == name)
}

/// Whether a name is in a list, with or without "id" or "name" after it.
fn names_nodes(name: &str, list: &str) -> bool {
    let name = normalised(name);
    ["", "id", "name"]
        .iter()
        .filter_map(|end| name.strip_suffix(end))
        .any(|stem| is_among(stem, list))
}

/// Whether a name is usual for sources (`end` 0) or for targets (1).
pub(crate) fn is_end(name: &str, end: usize) -> bool {
    names_nodes(name, [SOURCES, TARGETS][end])
}

/// The same for the two sides of a bipartite graph.
pub(crate) fn is_side(name: &str, end: usize) -> bool {
    names_nodes(name, [USERS, ITEMS][end])
}

/// The group of weights' names that a name is in.
pub(crate) fn weight_rank(name: &str) -> Option<usize> {
    WEIGHTS.iter().position(|list| is_among(name, list))
}

/// How far down the list of names for a node table's id column a name is.
pub(crate) fn node_rank(name: &str) -> Option<usize> {
    NODES.split(' ').position(|usual| names_nodes(name, usual))
}

/// A column without a name is a row number too, as pandas and R write one.
pub(crate) fn is_row_number(name: &str) -> bool {
    normalised(name).is_empty() || is_among(name, ROW_NUMBERS)
}

/// Whether a user's name for a column is the one in the file.
pub(crate) fn matches(given: &str, name: &str) -> bool {
    given.trim() == name || (normalised(given) == normalised(name) && !normalised(name).is_empty())
}
