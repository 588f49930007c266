//! The usual names of columns, without case, spaces or punctuation.

use crate::ReadOptions;
use crate::values::numbers::is_number;

const SOURCES: &str = "source src from fromnode sourcenode nodefrom node1 nodea protein1 proteina \
    gene1 genea vertex1 id1 origin sender exporter rater initnode startnode head u";
const TARGETS: &str = "target tgt dst dest destination to tonode targetnode nodeto node2 nodeb \
    protein2 proteinb gene2 geneb vertex2 id2 receiver recipient importer ratee termnode endnode tail v";
/// One of these beside one of [`ITEMS`] declares a bipartite graph.
const USERS: &str = "user customer reviewer buyer shopper listener viewer reader student drug";
const ITEMS: &str = "item movie film product book song track artist business anime game course";
/// Names for the weight. One of an earlier group is preferred to any of a later one.
const WEIGHTS: [&str; 2] = ["weight weights edgeweight", "combinedscore value rating score w"];
const TIMES: &str = "time date datetime timestamp year quarter month week period";
const NODES: &str = "id node vertex name";
const ROW_NUMBERS: &str = "id edgeid eid linkid objectid fid suid rowid row rownumber rownum index idx indexlevel0 \
    unnamed0 no nr";

/// A longer cell is no usual name, and not worth the time to compare with each.
const LONGEST: usize = 200;

fn normalised(name: &str) -> String {
    if name.len() > LONGEST {
        return String::new();
    }
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_among(name: &str, list: &str) -> bool {
    let name = normalised(name);
    list.split(' ').any(|usual| usual == name)
}

/// Whether a name is in a list, with or without "id" or "name" after it.
fn names_nodes(name: &str, list: &str) -> bool {
    let name = normalised(name);
    let mut stems = ["", "id", "name"].iter().filter_map(|end| name.strip_suffix(end));
    stems.any(|stem| list.split(' ').any(|usual| usual == stem))
}

/// Whether a name is usual for sources (`end` 0) or for targets (1).
pub(crate) fn is_end(name: &str, end: usize) -> bool {
    names_nodes(name, [SOURCES, TARGETS][end])
}

/// The same for the two sides of a bipartite graph.
pub(crate) fn is_side(name: &str, end: usize) -> bool {
    names_nodes(name, [USERS, ITEMS][end])
}

/// Whether one of a name's words is usual for an end, as in `origin_airport`.
pub(crate) fn hints_at_end(name: &str, end: usize) -> bool {
    words(name).any(|word| word.len() > 1 && is_end(word, end))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric())
}

/// The group of weights' names that a name is in, apart from a unit in brackets. One such as
/// `weight_kg` is in the last, so that it is not passed over for a `score` unasked.
pub(crate) fn weight_rank(name: &str) -> Option<usize> {
    let name = name.split(['(', '[']).next()?;
    let compound =
        || words(name).next()?.eq_ignore_ascii_case("weight").then_some(WEIGHTS.len() - 1);
    WEIGHTS.iter().position(|list| is_among(name, list)).or_else(compound)
}

/// Whether a line's cells hold the name that a user gave. A number stands for a position.
fn holds(cells: &[String], given: Option<&str>) -> bool {
    given.is_some_and(|given| !is_number(given) && cells.iter().any(|cell| matches(given, cell)))
}

/// Whether a line's cells name a source and a target.
pub(crate) fn names_ends(cells: &[String], options: &ReadOptions) -> bool {
    let given = [options.source.as_deref(), options.target.as_deref()];
    (0..2).all(|end| {
        holds(cells, given[end]) || cells.iter().any(|cell| is_end(cell, end) || is_side(cell, end))
    })
}

/// The same, by names that are hardly ever ids.
pub(crate) fn surely_names_ends(cells: &[String], options: &ReadOptions) -> bool {
    let given = [options.source.as_deref(), options.target.as_deref()];
    [given, ["source", "target"].map(Some), ["from", "to"].map(Some)]
        .iter()
        .any(|pair| pair.iter().all(|&name| holds(cells, name)))
}

/// Whether a line has three cells or more, and one names a weight. A leading `w` may be an id.
pub(crate) fn names_weight(cells: &[String], options: &ReadOptions) -> bool {
    let is_weight =
        |(at, cell): (usize, &String)| (at > 1 || cell.len() > 1) && weight_rank(cell).is_some();
    cells.len() > 2
        && (holds(cells, options.weight.as_deref()) || cells.iter().enumerate().any(is_weight))
}

/// Whether a name is usual for times.
pub(crate) fn is_time(name: &str) -> bool {
    is_among(name, TIMES)
}

/// How far down the list of names for a node table's id column a name is.
pub(crate) fn node_rank(name: &str) -> Option<usize> {
    NODES.split(' ').position(|usual| names_nodes(name, usual))
}

/// A column without a name is a row number too, as pandas and R write one.
pub(crate) fn is_row_number(name: &str) -> bool {
    matches!(name, "" | "#" | "№" | "~") || is_among(name, ROW_NUMBERS)
}

/// Whether a user's name for a column is the one in the file.
pub(crate) fn matches(given: &str, name: &str) -> bool {
    given.trim() == name || (normalised(given) == normalised(name) && !normalised(name).is_empty())
}

/// Whether two columns are a head and a tail. Graph theory leads an arc from its tail, and knowledge
/// graphs from its head, but each writes its source first.
pub(crate) fn are_head_and_tail(source: &str, target: &str) -> bool {
    names_nodes(source, "head") && names_nodes(target, "tail")
}
