//! Tables on their way in and out.

use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float32Array};
use edgecp::table::seconds_since_1970;
use edgecp::{Column, Source, Values};
use edgecp_cli::Output;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyCapsule, PyDict};
use pyo3_arrow::{PyChunkedArray, PyTable};
use rayon::prelude::*;

use crate::errors::exception;
use crate::work::Runner;

/// numpy's `NaT`.
const NOT_A_TIME: i64 = i64::MIN;

/// A file or a table, as the package's own `Input` holds it.
#[derive(FromPyObject)]
pub struct Input {
    /// What errors call it.
    name: String,
    content: Content,
    /// Whether its rows are the entries of a square matrix.
    is_square: bool,
}

enum Content {
    Path(PathBuf),
    Arrow(PyTable),
    Columns(Vec<(String, Cells)>),
}

/// One column's values.
enum Cells {
    Arrow(PyChunkedArray),
    Packed(Packed),
    Integers(Vec<Option<i64>>),
    Numbers(Vec<Option<f64>>),
    Texts(Vec<Option<String>>),
}

// Python says which kind each is. Trying them in turn would make an exception for each that fails.
impl<'py> FromPyObject<'_, 'py> for Content {
    type Error = PyErr;

    fn extract(tagged: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (kind, content): (String, Bound<'py, PyAny>) = tagged.extract()?;
        Ok(match kind.as_str() {
            "path" => Self::Path(content.extract()?),
            "arrow" => Self::Arrow(content.extract()?),
            _ => Self::Columns(content.extract()?),
        })
    }
}

impl<'py> FromPyObject<'_, 'py> for Cells {
    type Error = PyErr;

    fn extract(tagged: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (kind, cells): (String, Bound<'py, PyAny>) = tagged.extract()?;
        Ok(match kind.as_str() {
            "arrow" => Self::Arrow(cells.extract()?),
            "packed" => Self::Packed(cells.extract()?),
            "integers" => Self::Integers(cells.extract()?),
            "numbers" => Self::Numbers(cells.extract()?),
            _ => Self::Texts(cells.extract()?),
        })
    }
}

/// An array's bytes, with numpy's name for its type.
#[derive(FromPyObject)]
pub struct Packed {
    dtype: String,
    bytes: PyBackedBytes,
}

impl Packed {
    pub fn f32s(&self) -> Vec<f32> {
        self.bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect()
    }

    pub fn f64s(&self) -> Vec<f64> {
        self.bytes.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes)).collect()
    }

    pub fn i64s(&self) -> impl Iterator<Item = i64> {
        self.bytes.as_chunks().0.iter().map(|&bytes| i64::from_ne_bytes(bytes))
    }
}

impl Cells {
    fn into_values(self) -> Values {
        match self {
            Self::Arrow(chunks) => from_arrow(chunks.chunks()),
            Self::Packed(packed) if packed.dtype == "int64" => {
                Values::Integers(packed.i64s().map(Some).collect())
            }
            Self::Packed(packed) if packed.dtype == "float32" => {
                from_arrow(&[Arc::new(Float32Array::from(packed.f32s()))])
            }
            Self::Packed(packed) => Values::Numbers(packed.f64s()),
            Self::Integers(integers) => Values::Integers(integers),
            Self::Numbers(numbers) => Column::numbers("", numbers).values,
            Self::Texts(texts) => {
                Column::text("", texts.into_iter().map(Option::unwrap_or_default)).values
            }
        }
    }
}

/// A type that no column holds, such as lists, gives gaps.
fn from_arrow(chunks: &[ArrayRef]) -> Values {
    let values = |chunk: &ArrayRef| {
        Values::from_arrow(chunk).unwrap_or_else(|| Values::Numbers(vec![f64::NAN; chunk.len()]))
    };
    Values::concat(chunks.iter().map(values).collect())
}

impl Input {
    /// Opens the file, or takes the table in.
    pub fn open(self) -> anyhow::Result<Source> {
        let columns: Vec<_> = match self.content {
            Content::Path(path) => return Ok(Source::from_path(path)?),
            Content::Columns(columns) => columns
                .into_par_iter()
                .map(|(name, cells)| Column::new(name, cells.into_values()))
                .collect(),
            Content::Arrow(table) => {
                let (batches, schema) = table.into_inner();
                let chunks = |at: usize| {
                    batches.iter().map(|batch| batch.column(at).clone()).collect::<Vec<_>>()
                };
                schema
                    .fields()
                    .par_iter()
                    .enumerate()
                    .map(|(at, field)| Column::new(field.name(), from_arrow(&chunks(at))))
                    .collect()
            }
        };
        let take = if self.is_square { Source::from_square_entries } else { Source::from_table };
        Ok(take(self.name, edgecp::Table::new(columns)?))
    }
}

/// Columns of results.
#[pyclass(frozen, module = "edgecp._native")]
pub struct Table {
    table: Arc<edgecp::Table>,
    /// The Unix permissions of the files that they came from.
    permissions: Option<u32>,
}

impl Table {
    pub fn new(table: edgecp::Table, permissions: Option<u32>) -> Self {
        Self { table: table.into(), permissions }
    }
}

#[pymethods]
impl Table {
    fn __len__(&self) -> usize {
        self.table.row_count()
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyCapsule>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let batch = self.table.to_arrow().map_err(exception)?;
        let schema = batch.schema();
        Bound::new(py, PyTable::try_new(vec![batch], schema)?)?
            .call_method1("__arrow_c_stream__", (requested_schema,))
    }

    /// Each column by name: numpy's name for its type and its bytes if it has dates, or numbers that are to be
    /// `packed`, and else a list.
    fn columns<'py>(&self, py: Python<'py>, packed: bool) -> PyResult<Bound<'py, PyDict>> {
        let all = PyDict::new(py);
        for Column { name, values } in self.table.columns() {
            match values {
                Values::Numbers(numbers) if packed => all.set_item(
                    name,
                    ("float64", pack(py, numbers.iter().map(|own| own.to_ne_bytes()))),
                ),
                Values::Integers(integers) if packed && !integers.contains(&None) => all.set_item(
                    name,
                    ("int64", pack(py, integers.iter().flatten().map(|own| own.to_ne_bytes()))),
                ),
                Values::Dates(dates) => {
                    let microseconds = |date| (seconds_since_1970(date) * 1e6).round() as i64;
                    let all_dates = dates
                        .iter()
                        .map(|date| date.map_or(NOT_A_TIME, microseconds).to_ne_bytes());
                    all.set_item(name, ("datetime64[us]", pack(py, all_dates)))
                }
                Values::Numbers(numbers) => all.set_item(name, numbers),
                Values::Integers(integers) => all.set_item(name, integers),
                Values::Flags(flags) => all.set_item(name, flags),
                _ => all.set_item(
                    name,
                    (0..values.len())
                        .map(|row| (!values.is_gap(row)).then(|| values.cell(row)))
                        .collect::<Vec<_>>(),
                ),
            }?;
        }
        Ok(all)
    }

    /// Writes it whole or not at all, in the format that the file's name asks for.
    fn write(&self, py: Python<'_>, path: PathBuf, runner: Runner) -> PyResult<()> {
        let (table, permissions) = (self.table.clone(), self.permissions);
        runner.run(py, move |_| {
            Output::new(Some(&path), &[])?.for_table()?.write_table(permissions, &table)
        })
    }
}

/// Numbers as the bytes of an array.
pub fn pack(py: Python<'_>, numbers: impl Iterator<Item = [u8; 8]>) -> Bound<'_, PyByteArray> {
    PyByteArray::new(py, numbers.collect::<Vec<_>>().as_flattened())
}

/// Positions as the bytes of an array of `int64`.
pub fn pack_rows(py: Python<'_>, rows: impl IntoIterator<Item = usize>) -> Bound<'_, PyByteArray> {
    pack(py, rows.into_iter().map(|row| (row as i64).to_ne_bytes()))
}
