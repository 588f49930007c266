"""From Python's values to the columns that the native half takes."""

from __future__ import annotations

import numbers
import os
import re
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeAlias

Path: TypeAlias = "str | os.PathLike[str]"
# The kind of a column's cells, and the cells.
Cells = tuple[str, Any]
Columns = list[tuple[str, Cells]]

_INT64 = range(-(2**63), 2**63)
_WHOLE_WITH_POINT = re.compile(r"(-?\d+)\.0+")


class Input(NamedTuple):
    """A file or a table: what errors call it, and its kind with its content."""

    name: str
    content: tuple[str, Any]
    # Whether its rows are the entries of a square matrix, which is undirected if they are mirrored.
    is_square: bool = False


class Packed(NamedTuple):
    """An array's type and bytes."""

    dtype: str
    bytes: bytes


def library_of(value: object, *libraries: str) -> str | None:
    """The first of some libraries that a value's type comes from. None of them is imported."""
    found = (base.__module__.partition(".")[0] for base in type(value).__mro__)
    return next((name for name in found if name in libraries), None)


def as_text(node: object) -> str:
    """The text by which the native half knows an id."""
    text = str(node).strip()
    whole = _WHOLE_WITH_POINT.fullmatch(text)
    return whole[1] if whole else text


def as_array(values: Any) -> Any:
    """A dense numpy array of a tensor, or of anything that numpy takes. A masked value becomes NaN."""
    import numpy as np

    if library_of(values, "scipy"):
        return values.toarray()
    if library_of(values, "torch"):
        values = values.detach().cpu().to_dense()
        is_narrow = values.is_floating_point() and values.element_size() < 4
        return (values.float() if is_narrow else values).numpy()
    if isinstance(values, np.ma.MaskedArray):
        return values.astype(float).filled(np.nan)
    return np.asarray(values)


def pack(array: Any, dtype: str) -> Packed:
    """An array's values in a type, row by row."""
    return Packed(dtype, array.astype(dtype, copy=False).tobytes())


def of_array(array: Any) -> Cells:
    """The cells of a numpy array with one dimension."""
    if array.dtype.kind == "f":
        return "packed", pack(array, "float32" if array.itemsize == 4 else "float64")
    if array.dtype.kind == "i" or (array.dtype.kind == "u" and array.itemsize < 8):
        return "packed", pack(array, "int64")
    return of_list(array.astype(str).tolist() if array.dtype.kind == "M" else array.tolist())


def of_list(values: Sequence[Any]) -> Cells:
    """The cells of a list, in which None and NaN are gaps. What is no number becomes its text."""
    types = set(map(type, values)) - {type(None)}
    if types <= {str}:
        return "texts", values
    if not types <= {int, float, str}:
        values = [_plain(value) for value in values]
        types = set(map(type, values)) - {type(None)}
    if bool not in types and all(issubclass(own, numbers.Real) for own in types):
        if not all(issubclass(own, numbers.Integral) for own in types):
            return "numbers", values
        if all(value is None or int(value) in _INT64 for value in values):
            return "integers", values
    return "texts", [None if value is None or value != value else str(value) for value in values]


def _plain(value: Any) -> Any:
    """A value of numpy, PyTorch or pandas as Python's own."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    is_array = library_of(value, "numpy", "torch") and type(value).__name__ != "datetime64"
    return value.tolist() if is_array else value


def of_series(series: Any) -> Cells:
    """The cells of a pandas column, through Arrow where that is installed and can hold them."""
    if series.dtype.name.startswith("period"):
        series = series.dt.to_timestamp()
    if library_of(series.dtype, "numpy") and series.dtype.kind in "iuf":
        return of_array(series.to_numpy())
    if find_spec("pyarrow") and not holds_objects(series):
        import pyarrow as pa

        array = pa.array(series, from_pandas=True)
        return "arrow", array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])
    return of_list(series.astype(object).where(series.notna(), None).tolist())


def holds_objects(series: Any) -> bool:
    """Whether a pandas column has values that only Python can tell the text of, such as tuples or UUIDs."""
    import pandas as pd

    values = series.cat.categories if series.dtype.name == "category" else series
    return values.dtype.kind in "OSVc" and pd.api.types.infer_dtype(values) not in ("string", "empty")


def of_matrix(name: str, matrix: Any) -> Columns:
    """A column for each of a matrix's, named `name_0` and so on, or for a vector just one."""
    array = as_array(matrix)
    if array.ndim == 1:
        return [(name, of_array(array))]
    return [(f"{name}_{at}", of_array(column)) for at, column in enumerate(array.T)]


def of_records(records: Sequence[dict[Any, Any]]) -> Columns:
    """A column for each key of some dictionaries, or several where its values are vectors."""
    columns: Columns = []
    for key in dict.fromkeys(key for record in records for key in record):
        values = [record.get(key) for record in records]
        widths = {_width(value) for value in values if value is not None}
        if len(widths) == 1 and (width := widths.pop()):
            for at in range(width):
                cells = [None if vector is None else vector[at] for vector in values]
                columns.append((f"{key}_{at}", of_list(cells)))
        else:
            columns.append((str(key), of_list(values)))
    return columns


def _width(value: Any) -> int:
    """The length of a vector, or zero for any other value."""
    is_vector = isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) == 1
    return len(value) if is_vector else 0
