//! A table of pairs to answer.

use edgecp_graph::Attribute;

use crate::cells::Cells;
use crate::columns::find_ends;
use crate::error::{Fault, excerpt};
use crate::formats::{Document, Purpose};
use crate::number::is_number;
use crate::table::Layout;
use crate::{Error, Problem, ReadOptions, Source, names};

/// Pairs of ids, with any attributes that they have.
#[derive(Debug, Clone, Default)]
pub struct Pairs {
    /// Each pair's source and target.
    pub ids: Vec<[String; 2]>,
    /// Columns with a value for each pair, named as the graph's edge attributes are.
    pub attributes: Vec<Attribute>,
}

impl<Id: Into<String>> FromIterator<(Id, Id)> for Pairs {
    fn from_iter<I: IntoIterator<Item = (Id, Id)>>(pairs: I) -> Self {
        let ids =
            pairs.into_iter().map(|(source, target)| [source.into(), target.into()]).collect();
        Self { ids, attributes: Vec::new() }
    }
}

/// Reads every row of a file as a question, whatever weight it has. Of its other columns, those
/// with the name of one of the graph's edge attributes `wanted` are read, and as that one's type.
pub fn read_pairs(
    source: &Source,
    wanted: &[Attribute],
    options: &ReadOptions,
) -> Result<Pairs, Error> {
    read(source, wanted, options).map_err(|fault| fault.in_file(&source.name))
}

fn read(source: &Source, wanted: &[Attribute], options: &ReadOptions) -> Result<Pairs, Fault> {
    let table = Document::parse(source, Purpose::Pairs, options)?.table;
    // The names were given for the edges' file, and the pairs' may have the usual ones.
    // Positions carry over only to a table too wide to be just pairs and their weights.
    let is_position =
        |name: &str| table.layout == Layout::Positional || name.parse::<usize>().is_ok();
    let present =
        |name: &&str| (table.names.len() > 3 || !is_position(name)) && table.column(name).is_ok();
    let given = [&options.source, &options.target].map(|name| name.as_deref().filter(present));
    let ends = find_ends(&table, given, 2)?;
    let cells = |wanted: &Attribute| {
        table.names.iter().position(|name| names::matches(wanted.name(), name)).map(Cells::new)
    };
    let mut columns: Vec<_> =
        wanted.iter().filter_map(|wanted| Some((wanted, cells(wanted)?))).collect();
    let mut ids = Vec::new();
    table.for_each(|line, row| {
        ids.push([table.id(row, ends[0])?.to_owned(), table.id(row, ends[1])?.to_owned()]);
        columns.iter_mut().for_each(|(_, cells)| cells.push(line, row.cell(cells.column)));
        Ok(())
    })?;
    let attribute = |(wanted, cells): (&Attribute, Cells)| {
        if wanted.levels().is_some() {
            return Ok(cells.into_categories(wanted.name()));
        }
        let column = cells.into_attribute(wanted.name(), options.decimal)?;
        let Some(levels) = column.levels() else {
            return Ok(column);
        };
        let found = match levels.iter().find(|text| !is_number(text)) {
            Some(text) => format!("{:?}", excerpt(text)),
            None => "both decimal marks".into(),
        };
        let why = format!("the column {:?} must hold numbers, but holds {found}", wanted.name());
        Err(Problem::Malformed(why).into())
    };
    Ok(Pairs { ids, attributes: columns.into_iter().map(attribute).collect::<Result<_, Fault>>()? })
}
