"""Taking in a table of any library: of edges, of pairs or of nodes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ._columns import (
    Columns,
    Input,
    as_array,
    library_of,
    of_array,
    of_list,
    of_matrix,
    of_records,
    of_series,
)
from ._native import Error
from ._origin import Origin

EDGE_NAMES = ("source", "target", "weight", "time")
PAIR_NAMES = ("source", "target", "time")


class Given(NamedTuple):
    """What a user gave, in the form that the native half takes."""

    input: Input
    origin: Origin = Origin()
    # Each row's label, if results are to have one.
    labels: Any = None
    # The type of each column, by its name.
    dtypes: Mapping[str, Any] | None = None
    # The nodes' attributes, and the keywords that follow from the kind of object.
    nodes: Input | None = None
    implied: Mapping[str, Any] | None = None


def table(name: str, columns: Columns, is_square: bool = False) -> Input:
    """Columns as an input that errors call `name`."""
    return Input(name, ("columns", columns), is_square)


def take_table(value: Any, name: str, tuple_names: Sequence[str], has_labels: bool = False) -> Given:
    """A file, a frame, a dictionary of columns, or rows. A frame that `has_labels` has ids in its index."""
    if isinstance(value, (list, tuple)):
        return _of_rows(value, name, tuple_names)
    if isinstance(value, (str, os.PathLike)):
        return Given(Input(os.fspath(value), ("path", value)))
    if isinstance(value, Mapping):
        columns = [(str(key), _of_column(column)) for key, column in value.items()]
        return Given(table(name, columns), Origin("dict"))
    library = library_of(value, "pandas", "polars", "pyarrow", "numpy", "torch")
    if library == "pandas":
        return _of_pandas(value, name, has_labels)
    if library in ("numpy", "torch"):
        return _of_array(value, name, tuple_names)
    if hasattr(value, "__arrow_c_stream__"):
        dtypes = None
        if library is not None:
            types = value.dtypes if library == "polars" else value.schema.types
            dtypes = dict(zip(value.columns if library == "polars" else value.schema.names, types, strict=True))
        return Given(Input(name, ("arrow", value)), Origin(library), dtypes=dtypes)
    if isinstance(value, Iterable):
        return _of_rows(list(value), name, tuple_names)
    raise TypeError(f"{name} must be a table, a list of rows or a path, and not {type(value).__name__}")


def take_nodes(nodes: Any) -> Input | None:
    """A table with an id for each node, a dictionary of each node's attributes, or a row for each node from 0."""
    if nodes is None:
        return None
    if library_of(nodes, "numpy", "torch"):
        return table("nodes", [("id", of_list(range(len(nodes)))), *of_matrix("x", nodes)])
    if isinstance(nodes, Mapping) and all(isinstance(row, Mapping) for row in nodes.values()):
        attributes = [{key: row[key] for key in row if key != "id"} for row in nodes.values()]
        return table("nodes", [("id", of_list(list(nodes))), *of_records(attributes)])
    return take_table(nodes, "nodes", ("id",), has_labels=True).input


def by_text(ids: Iterable[Any]) -> dict[str, Any]:
    """Each of some ids under the text that the native half knows it by."""
    distinct = set(ids)
    found = {str(own).strip(): own for own in distinct}
    if len(found) < len(distinct):
        twin = next(own for own in distinct if found[str(own).strip()] is not own)
        raise Error(f"the nodes {twin!r} and {found[str(twin).strip()]!r} have one id as text; rename one")
    return found


def _of_column(column: Any) -> tuple[str, Any]:
    if library_of(column, "pandas"):
        return of_series(column)
    return of_array(as_array(column)) if library_of(column, "numpy", "torch") else of_list(list(column))


def _of_rows(rows: Sequence[Any], name: str, names: Sequence[str]) -> Given:
    if rows and isinstance(rows[0], Mapping):
        return Given(table(name, of_records(rows)), Origin("rows"))
    widths = {len(row) if isinstance(row, (tuple, list)) else 0 for row in rows} or {2}
    if len(widths) > 1 or not 2 <= min(widths) <= len(names):
        raise TypeError(f"each row of {name} must be a tuple of one length, from the start of ({', '.join(names)})")
    columns = list(zip(*rows, strict=True)) or [(), ()]
    origin = Origin("rows", ids=by_text(columns[0] + columns[1]))
    return Given(
        table(name, [(own, of_list(cells)) for own, cells in zip(names, columns, strict=False)]),
        origin,
    )


def _of_array(value: Any, name: str, names: Sequence[str]) -> Given:
    """A row for each pair, or as in PyTorch Geometric's `edge_index` a column for each."""
    array = as_array(value)
    if is_edge_index(value):
        array = array.T
    if array.ndim != 2 or not 2 <= array.shape[1] <= len(names):
        raise TypeError(f"{name} has the shape {array.shape}, and not a row for each ({', '.join(names[:2])})")
    columns = [(own, of_array(cells)) for own, cells in zip(names, array.T, strict=False)]
    return Given(table(name, columns), Origin(dtypes=[array.dtype] * 2))


def is_edge_index(value: Any) -> bool:
    """Whether an array has a column for each pair. Of two pairs, only a tensor is taken to."""
    shape: Sequence[int] = getattr(value, "shape", ())
    return len(shape) == 2 and shape[0] == 2 and (shape[1] != 2 or bool(library_of(value, "torch")))


def _of_pandas(frame: Any, name: str, has_labels: bool) -> Given:
    if frame.ndim == 1:
        frame = frame.to_frame("weight" if frame.name is None else frame.name)
    columns = [(str(key), frame.iloc[:, at]) for at, key in enumerate(frame.columns)]
    # As in pandas' own files, the index comes first if it has a name, or may hold ids.
    is_matrix = frame.shape[0] == frame.shape[1] and set(frame.index) == set(frame.columns)
    for level, key in reversed(list(enumerate(frame.index.names))):
        if key not in frame.columns and (key is not None or has_labels or is_matrix):
            columns.insert(
                0,
                ("" if key is None else str(key), frame.index.get_level_values(level).to_series()),
            )
    cells = [(key, of_series(column)) for key, column in columns]
    dtypes = {key: column.dtype for key, column in columns}
    return Given(table(name, cells), Origin("pandas"), frame.index, dtypes)
