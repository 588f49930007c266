//! Matrix Market's coordinate and array formats. Row and column numbers are the ids.

use edgecp_graph::Kind;
use edgecp_table::{Column, Places, Texts, Values};

use crate::document::{Document, Naming, Rows};
use crate::error::{Fault, excerpt};
use crate::{Problem, limits};

/// What the banner and the line of sizes say.
struct Shape {
    /// Whether every entry is listed, column by column, and so none has its position beside it.
    is_array: bool,
    is_symmetric: bool,
    height: u64,
    width: u64,
    entries: u64,
}

pub(crate) fn parse(text: &str) -> Result<Document, Fault> {
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let (line, banner) = lines.next().ok_or(Problem::Empty)?;
    let (is_array, is_symmetric) = read_banner(banner).map_err(|problem| problem.on_line(line))?;
    let mut lines = lines.filter(|(_, line)| !line.starts_with('%'));
    let (size_line, sizes) = lines.next().ok_or(Problem::Empty)?;
    let shape =
        Shape::new(is_array, is_symmetric, sizes).map_err(|problem| problem.on_line(size_line))?;

    let mut array_positions = shape.array_positions();
    let mut ids = [Vec::new(), Vec::new()];
    let mut values = Texts::default();
    let mut places = Vec::new();
    for (line, entry) in lines {
        let mut cells = entry.split_whitespace();
        let position =
            if is_array { array_positions.next() } else { shape.listed_position(&mut cells) };
        let Some([row, column]) = position else {
            let Shape { height, width, .. } = shape;
            let why = format!("this entry is not within a matrix of {height} by {width}");
            return Err(Problem::Malformed(why).on_line(line));
        };
        match cells.next().unwrap_or_default() {
            // Fortran writes the exponent of a double with a D.
            value if value.contains(['D', 'd']) => values.push(&value.replace(['D', 'd'], "e")),
            value => values.push(value),
        }
        if cells.next().is_some() {
            return Err(Problem::malformed("this entry has more than one value").on_line(line));
        }
        ids[0].push(Some(row as i64));
        ids[1].push(Some(column as i64));
        places.push(line);
    }
    if places.len() as u64 != shape.entries {
        let why = format!("{} entries are declared, but there are {}", shape.entries, places.len());
        return Err(Problem::Malformed(why).on_line(size_line));
    }

    let [rows, columns] = ids.map(Values::Integers);
    let columns = vec![
        Column::new("row", rows),
        Column::new("column", columns),
        Column::new("value", Values::Text(values)),
    ];
    let rows = Rows::new(columns, Places::Lines(places), Naming::IdsFirst)?;
    let mut document = Document::new("Matrix Market", rows);
    let declared = &mut document.declared;
    match (is_symmetric, shape.height == shape.width) {
        (true, _) => declared.kind = Some(Kind::Undirected),
        (false, true) => declared.is_square = true,
        (false, false) => declared.kind = Some(Kind::Bipartite),
    }
    // The format leaves repeats undefined, and scipy adds them.
    declared.copies_count = true;
    declared.points_are_decimal = true;
    Ok(document)
}

/// Whether the matrix is an array, and whether it is symmetric.
fn read_banner(banner: &str) -> Result<(bool, bool), Problem> {
    let banner = banner.to_lowercase();
    match banner.split_whitespace().skip(1).collect::<Vec<_>>()[..] {
        [
            "matrix",
            storage @ ("coordinate" | "array"),
            "real" | "integer" | "unsigned-integer" | "double",
            symmetry @ ("general" | "symmetric"),
        ] => Ok((storage == "array", symmetry == "symmetric")),
        ref other => Err(Problem::Malformed(format!(
            "only real or integer matrices that are general or symmetric hold edge weights, and \
             this is {:?}",
            excerpt(&other.join(" "))
        ))),
    }
}

impl Shape {
    fn new(is_array: bool, is_symmetric: bool, sizes: &str) -> Result<Self, Problem> {
        let sizes: Result<Vec<u64>, _> = sizes.split_whitespace().map(str::parse).collect();
        let (height, width, entries) = match sizes.as_deref() {
            Ok(&[height, width, entries]) if !is_array => (height, width, entries),
            Ok(&[height, width]) if is_array && is_symmetric => {
                (height, width, height.saturating_mul(width.saturating_add(1)) / 2)
            }
            Ok(&[height, width]) if is_array => (height, width, height.saturating_mul(width)),
            _ => return Err(Problem::malformed("the matrix's sizes are expected here")),
        };
        let most = height.max(width).max(entries);
        limits::check("declared rows, columns or entries", most, limits::DECLARED)?;
        if is_symmetric && height != width {
            return Err(Problem::malformed("a symmetric matrix must be square"));
        }
        Ok(Self { is_array, is_symmetric, height, width, entries })
    }

    /// The positions of an array's entries. A symmetric one lists its lower triangle.
    fn array_positions(&self) -> impl Iterator<Item = [u64; 2]> {
        let columns = if self.is_array && self.height > 0 { self.width } else { 0 };
        (1..=columns).flat_map(|column| {
            let first = if self.is_symmetric { column } else { 1 };
            (first..=self.height).map(move |row| [row, column])
        })
    }

    fn listed_position<'a>(&self, cells: &mut impl Iterator<Item = &'a str>) -> Option<[u64; 2]> {
        let mut index = |size| cells.next()?.parse().ok().filter(|at| (1..=size).contains(at));
        Some([index(self.height)?, index(self.width)?])
    }
}
