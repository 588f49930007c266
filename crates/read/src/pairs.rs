//! A table of pairs to answer.

use edgecp_graph::Attribute;

use crate::document::{AskedRows, Naming, Rows};
use crate::error::Fault;
use crate::roles::{self, Purpose};
use crate::values::{Spelling, ids};
use crate::{Error, NodeTable, ReadOptions, Source, layout};

/// Pairs of ids, with any attributes that they have.
#[derive(Debug, Clone, Default)]
pub struct Pairs {
    /// Each pair's source and target.
    pub ids: Vec<[String; 2]>,
    /// Columns with a value for each pair, named as the graph's edge attributes are. For a graph over time,
    /// the one that is named as its column of times says when; a pair without a time asks about the next period.
    pub attributes: Vec<Attribute>,
    /// The attributes of nodes that are not in the graph.
    pub nodes: Option<NodeTable>,
}

impl<Id: Into<String>> FromIterator<(Id, Id)> for Pairs {
    fn from_iter<I: IntoIterator<Item = (Id, Id)>>(pairs: I) -> Self {
        let ids =
            pairs.into_iter().map(|(source, target)| [source.into(), target.into()]).collect();
        Self { ids, ..Self::default() }
    }
}

/// Like [`read_pairs_and_rows`], for fresh measurements: it also gives each row's weight, or NaN.
pub fn read_measurements(
    source: &Source,
    wanted: &[Attribute],
    time: Option<&Attribute>,
    options: &ReadOptions,
) -> Result<(Pairs, AskedRows, Vec<f64>), Error> {
    let read = || {
        let Read { pairs, rows, ends, spelling } =
            read(source, Purpose::Edges, wanted, time, options)?;
        let is_other = |&column: &usize| {
            pairs.attributes.iter().any(|own| roles::names::matches(own.name(), rows.name(column)))
        };
        let taken: Vec<_> = ends.into_iter().chain((0..rows.width()).filter(is_other)).collect();
        let weight = roles::find_weight(&rows, &taken, options.weight.as_deref())?;
        let weights =
            spelling.weights(rows.values(weight)).map_err(|(row, why)| rows.fault(row, why))?;
        Ok::<_, Fault>((pairs, asked(rows, ends), weights))
    };
    read().map_err(|fault| fault.in_file(&source.name))
}

/// Reads every row of a file as a question, whatever weight it has. Of its other columns, those
/// with the name of one of the graph's edge attributes `wanted` are read, and as that one's type.
pub fn read_pairs(
    source: &Source,
    wanted: &[Attribute],
    options: &ReadOptions,
) -> Result<Pairs, Error> {
    Ok(read_pairs_and_rows(source, wanted, None, options)?.0)
}

/// Like [`read_pairs`], but also gives the rows with all of their own columns. `time` is the graph's column of
/// times, if it has one.
pub fn read_pairs_and_rows(
    source: &Source,
    wanted: &[Attribute],
    time: Option<&Attribute>,
    options: &ReadOptions,
) -> Result<(Pairs, AskedRows), Error> {
    let Read { pairs, rows, ends, .. } = read(source, Purpose::Pairs, wanted, time, options)
        .map_err(|fault| fault.in_file(&source.name))?;
    Ok((pairs, asked(rows, ends)))
}

fn asked(rows: Rows, ends: [usize; 2]) -> AskedRows {
    AskedRows { table: std::sync::Arc::unwrap_or_clone(rows.table), ends }
}

/// Pairs, and the table that they were read from.
struct Read<'a> {
    pairs: Pairs,
    rows: Rows,
    ends: [usize; 2],
    spelling: Spelling<'a>,
}

fn read<'a>(
    source: &Source,
    purpose: Purpose,
    wanted: &[Attribute],
    time: Option<&Attribute>,
    options: &'a ReadOptions,
) -> Result<Read<'a>, Fault> {
    let document = layout::parse(source, purpose, options)?;
    let rows = document.rows;
    // The names were given for the edges' file, and the pairs' may have the usual ones.
    // Positions carry over only to a table too wide to be just pairs and their weights.
    let applies = |name: &&str| {
        let is_position = rows.naming == Naming::Positions || name.parse::<usize>().is_ok();
        (rows.width() > 3 || !is_position) && roles::find_column(&rows, name).is_ok()
    };
    let [source, target] = [&options.source, &options.target].map(|n| n.as_deref().filter(applies));
    let ends = roles::find_ends(&rows, [source, target, None], purpose)?;
    let [sources, targets] = [ids::read(&rows, ends[0])?, ids::read(&rows, ends[1])?];
    let pair = |row| [sources.get(row).to_owned(), targets.get(row).to_owned()];
    let spelling = Spelling::new(options, document.declared.points_are_decimal);
    let mut attributes = roles::attributes_like(&rows, wanted, spelling)?;
    if let Some(time) = time {
        attributes.extend(roles::times_like(&rows, ends, time, wanted, spelling, options)?);
    }
    let pairs = Pairs { ids: (0..rows.len()).map(pair).collect(), attributes, nodes: None };
    Ok(Read { pairs, rows, ends, spelling })
}
