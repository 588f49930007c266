//! A matrix with holes, as a list of its cells: a row is a source, and a column a target.

use edgecp_graph::Kind;
use edgecp_table::{Categories, Column, Texts, Values};

use super::ends::TELLING_ROWS;
use super::{names, shapes};
use crate::document::{Document, Naming, Rows};
use crate::error::{Fault, excerpt};
use crate::values::{Spelling, ids, numbers::is_number};
use crate::{Problem, ReadOptions};

/// Fewer labels than this could agree by chance with the ids of an edge list.
pub(crate) const LEAST_LABELS: usize = 3;
/// An edge list of numbers alone, without a named weight, is hardly ever this wide.
const WIDE: usize = 10;
/// A source, a target and a weight.
const EDGE_COLUMNS: usize = 3;
/// Columns whose largest numbers are within this factor seem to measure one thing.
const ALIKE: f64 = 2.0;

/// Whether a table of unknown columns may well be a matrix. `ids` would otherwise be its ends.
pub(super) fn is_like_one(rows: &Rows, ids: &[usize]) -> bool {
    let &[first, second, ..] = ids else {
        return false;
    };
    if (1..rows.width()).any(|column| shapes::has_word(rows.values(column))) {
        return false;
    }
    let ends = [first, second].map(|column| rows.values(column));
    let holds_measures = ends.into_iter().any(shapes::has_fraction);
    if holds_measures && !shapes::share_ids(ends[0], ends[1]) {
        return true;
    }
    let has_labels = shapes::has_word(rows.values(0));
    if has_labels && first > 0 {
        return true;
    }
    // Three columns of whole numbers are an edge list, as far as anyone can tell.
    if ids.len() <= EDGE_COLUMNS {
        return false;
    }
    let body = usize::from(first > 0 || has_labels)..rows.width();
    let has_its_shape = body.len() >= WIDE || body.len() == rows.len();
    let sizes = || body.clone().map(|column| shapes::greatest_size(rows.values(column)));
    let are_alike = || sizes().fold(0.0, f64::max) <= ALIKE * sizes().fold(f64::INFINITY, f64::min);
    // Every edge has two ids, and in a graph worth asking about most ids come again.
    let has_holes = || ends.into_iter().any(shapes::has_blank);
    let id_count = || ends.iter().map(|ids| ids.to_categories().names().len()).sum::<usize>();
    let hardly_repeat = || {
        rows.len() >= TELLING_ROWS
            && 2 * id_count() > 3 * rows.len()
            && !shapes::share_ids(ends[0], ends[1])
    };
    has_its_shape || are_alike() || has_holes() || hardly_repeat()
}

/// Whether the first column's cells are the names of all the others, which makes the table a matrix.
pub(crate) fn labels_agree(rows: &Rows) -> bool {
    let is_square = rows.width() == rows.len() + 1 && rows.len() >= LEAST_LABELS;
    if rows.naming != Naming::Header || !is_square {
        return false;
    }
    let names: Texts = (1..rows.width()).map(|column| rows.name(column)).collect();
    let [down, across] = ids::unify([rows.values(0).to_categories(), Categories::of(&names)]);
    down.names() == across.names() && down.names().len() == rows.len()
}

/// The column of the rows' labels, if they have any.
fn label_column(rows: &Rows) -> Option<usize> {
    let last = rows.width().checked_sub(1)?;
    let is_text = |column: usize| {
        let values = rows.values(column);
        shapes::has_word(values) && (column == 0 || !shapes::has_number(values))
    };
    let has_header = rows.naming == Naming::Header;
    let is_index = |column: usize| has_header && names::is_row_number(rows.name(column));
    let numbers_rows = || {
        let first = rows.values(0);
        let is_whole = !shapes::has_blank(first) && !shapes::has_fraction(first);
        has_header && !is_number(rows.name(0)) && is_whole && shapes::differs_in_every_row(first)
    };
    let named = || [0, last].into_iter().find(|&column| is_text(column) || is_index(column));
    labels_agree(rows).then_some(0).or_else(named).or_else(|| numbers_rows().then_some(0))
}

/// A matrix's labels and values.
struct Matrix {
    /// The label of each row, and of each column.
    labels: [Categories; 2],
    /// The values, column by column.
    values: Vec<f64>,
    /// Each row's position in the table.
    positions: Vec<usize>,
}

/// Replaces a document's rows by the cells of the matrix that they are. The result says which
/// cells were left out.
pub(crate) fn into_cells(
    document: &mut Document,
    options: &ReadOptions,
) -> Result<Vec<&'static str>, Fault> {
    let spelling = Spelling::new(options, document.declared.points_are_decimal);
    let matrix = Matrix::read(&document.rows, spelling)?;
    let has_one_set = options.kind != Some(Kind::Bipartite) && matrix.has_one_set_of_nodes();
    let mut cells: Vec<[usize; 2]> = matrix.cells().collect();
    let mut notes = Vec::new();
    let declared = &mut document.declared;
    if has_one_set {
        declared.is_square = true;
        let mirror = matrix.mirror();
        let is_diagonal = |cell: &[usize; 2]| mirror(*cell) == Some(*cell);
        if matrix.are_all_alike(cells.iter().filter(|cell| is_diagonal(cell))) {
            cells.retain(|cell| !is_diagonal(cell));
            notes.push("the diagonal is the same throughout, and is left out");
        }
        let is_hole = |cell: [usize; 2]| matrix.value(cell).is_nan();
        let triangles: [fn(&[usize; 2]) -> bool; 2] = [|[i, j]| i < j, |[i, j]| i > j];
        let is_empty = |lies_in: &fn(&[usize; 2]) -> bool| {
            cells.iter().filter(|cell| lies_in(cell)).all(|&cell| is_hole(cell))
        };
        let empty_triangle = triangles.into_iter().find(is_empty);
        if let Some(lies_in) = empty_triangle.filter(|_| options.kind != Some(Kind::Directed)) {
            cells.retain(|cell| !lies_in(cell));
            declared.kind = Some(Kind::Undirected);
            notes.push("one triangle is empty, and is taken to mirror the other");
        } else if options.kind == Some(Kind::Undirected) {
            let count = cells.len();
            cells.retain(|&cell| !is_hole(cell) || mirror(cell).is_none_or(is_hole));
            notes.extend(
                (cells.len() < count)
                    .then_some("holes whose mirror image is known are no questions"),
            );
        }
    } else {
        declared.kind = Some(Kind::Bipartite);
    }

    let ids = |end: usize| {
        let labels = &matrix.labels[end];
        let codes = cells.iter().map(|cell| labels.codes()[cell[end]]).collect();
        Values::Categories(Categories::from_codes(labels.names(), codes))
    };
    let columns = vec![
        Column::new("source", ids(0)),
        Column::new("target", ids(1)),
        Column::numbers("weight", cells.iter().map(|&cell| matrix.value(cell))),
    ];
    let places = document.rows.places.select(cells.iter().map(|&[row, _]| matrix.positions[row]));
    document.rows = Rows::new(columns, places, Naming::IdsFirst)?;
    document.format = format!("a matrix in {}", document.format);
    Ok(notes)
}

impl Matrix {
    fn read(rows: &Rows, spelling: Spelling) -> Result<Self, Fault> {
        let label_column = label_column(rows);
        let body: Vec<_> = (0..rows.width()).filter(|&c| Some(c) != label_column).collect();
        // Without labels, a row of holes still has its number.
        let is_filled = |row: usize| (0..rows.width()).any(|c| !rows.values(c).is_gap(row));
        let positions: Vec<_> =
            (0..rows.len()).filter(|&row| label_column.is_none() || is_filled(row)).collect();
        let places = rows.places.select(positions.iter().copied());
        let rows =
            &Rows { table: rows.table.select(&positions).into(), places, naming: rows.naming };
        if rows.len() == 0 || body.is_empty() {
            return Err(Problem::Empty.into());
        }

        let numbered = |count: usize| Values::Integers((1..=count as i64).map(Some).collect());
        let header = Values::Text(body.iter().map(|&column| rows.name(column)).collect());
        let has_header = rows.naming == Naming::Header;
        let is_square = body.len() == rows.len();
        let down = match label_column {
            Some(column) => ids::read(rows, column)?,
            None if has_header && is_square => header.to_categories(),
            None => numbered(rows.len()).to_categories(),
        };
        let across = match has_header {
            true => header.to_categories(),
            false if is_square => down.clone(),
            false => numbered(body.len()).to_categories(),
        };
        let labels = ids::unify([down, across]);
        check_labels(&labels)?;

        let as_numbers = |values: &Values| match values {
            Values::Integers(_) => spelling.numbers(values).map_or(values.clone(), Values::Numbers),
            _ => values.clone(),
        };
        let cells = Values::concat(body.iter().map(|&c| as_numbers(rows.values(c))).collect());
        let values =
            spelling.weights(&cells).map_err(|(cell, why)| rows.fault(cell % rows.len(), why))?;
        Ok(Self { labels, values, positions })
    }

    fn value(&self, [row, column]: [usize; 2]) -> f64 {
        self.values[column * self.positions.len() + row]
    }

    /// Each cell's row and column, row by row.
    fn cells(&self) -> impl Iterator<Item = [usize; 2]> {
        let [height, width] = self.labels.each_ref().map(|labels| labels.codes().len());
        (0..height).flat_map(move |row| (0..width).map(move |column| [row, column]))
    }

    /// Whether rows and columns stand for the same nodes. Numbers agree in part by chance, so those
    /// must agree in full, while for names half of the shorter list is enough.
    fn has_one_set_of_nodes(&self) -> bool {
        let [down, across] = &self.labels;
        let shared = down.names().iter().filter(|id| !is_number(id) && across.contains(id)).count();
        down.names() == across.names() || 2 * shared >= down.names().len().min(across.names().len())
    }

    /// Finds the cell that has a cell's labels the other way round.
    fn mirror(&self) -> impl Fn([usize; 2]) -> Option<[usize; 2]> {
        let [row_of_column, column_of_row] = [[1, 0], [0, 1]].map(|[from, to]| {
            let labels = |side: usize| {
                let labels = &self.labels[side];
                (0..labels.codes().len()).map(|position| labels.get(position))
            };
            let positions: foldhash::HashMap<_, _> = labels(to).zip(0..).collect();
            labels(from).map(|label| positions.get(label).copied()).collect::<Vec<Option<usize>>>()
        });
        move |[row, column]| Some([row_of_column[column]?, column_of_row[row]?])
    }

    fn are_all_alike<'a>(&self, cells: impl Iterator<Item = &'a [usize; 2]>) -> bool {
        let values: Vec<_> = cells.map(|&cell| self.value(cell)).collect();
        let is_alike = |value: &f64| *value == values[0] || (value.is_nan() && values[0].is_nan());
        values.len() > 1 && values.iter().all(is_alike)
    }
}

/// Every row and every column needs a label of its own.
fn check_labels(labels: &[Categories; 2]) -> Result<(), Problem> {
    for (labels, what) in labels.iter().zip(["row", "column"]) {
        let mut seen = vec![false; labels.names().len()];
        for (position, &code) in labels.codes().iter().enumerate() {
            let why = match seen.get_mut(code as usize).map(|seen| std::mem::replace(seen, true)) {
                Some(false) => continue,
                Some(true) => {
                    format!("two {what}s have the label {:?}", excerpt(labels.get(position)))
                }
                None => format!("{what} {} of the matrix has no label", position + 1),
            };
            return Err(Problem::Malformed(why));
        }
    }
    Ok(())
}
