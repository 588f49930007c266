"""Taking in a table of any library: of edges, of pairs or of nodes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple

from ._columns import (
    Columns,
    Input,
    as_array,
    as_text,
    holds_objects,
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
    # The nodes' attributes, and the keywords that follow from the kind of object.
    nodes: Input | None = None
    implied: Mapping[str, Any] | None = None
    # Each column of a frame, by its name.
    columns: Mapping[str, Any] | None = None

    def origin_with(self, key_names: Sequence[str]) -> Origin:
        """The origin, once the names of the columns of sources, targets and any times are known."""
        if self.columns is None or not all(name in self.columns for name in key_names):
            return self.origin
        keys = [self.columns[name] for name in key_names]
        dtypes = [key.type if self.origin.library == "pyarrow" else key.dtype for key in keys]
        are_objects = self.origin.library == "pandas" and any(map(holds_objects, keys[:2]))
        ids = by_text([*keys[0], *keys[1]]) if are_objects else None
        return self.origin._replace(dtypes=dtypes, time_name=key_names[2] if len(keys) > 2 else None, ids=ids)


def table(name: str, columns: Columns, is_square: bool = False) -> Input:
    """Columns as an input that errors call `name`."""
    return Input(name, ("columns", columns), is_square)


def take_table(value: Any, name: str, tuple_names: Sequence[str], has_labels: bool = False) -> Given:
    """A file, a frame, a dictionary of columns, or rows. A frame that `has_labels` has ids in its index."""
    if isinstance(value, (list, tuple)):
        return _of_rows(value, name, tuple_names)
    if isinstance(value, (str, os.PathLike)):
        # Text has no types, so its ids come back as whole numbers where they all are, as pandas would read them.
        dtypes = () if os.fspath(value).endswith(".parquet") else [int, int]
        return Given(Input(os.fspath(value), ("path", value)), Origin(dtypes=dtypes))
    if library_of(value, "networkx") and not hasattr(value, "edges"):
        return _of_rows(list(value), name, tuple_names)
    if isinstance(value, Mapping):
        columns = [(str(key), _of_column(column)) for key, column in value.items()]
        return Given(
            table(name, columns), Origin("dict", zone=_zone(next(iter(column), None) for column in value.values()))
        )
    library = library_of(value, "pandas", "polars", "pyarrow", "numpy", "torch")
    if library == "pandas":
        return _of_pandas(value, name, has_labels)
    if library in ("numpy", "torch"):
        return _of_array(value, name, tuple_names)
    if library == "polars" and hasattr(value, "collect"):
        value = value.collect()
    if hasattr(value, "__arrow_c_stream__"):
        names = value.columns if library == "polars" else getattr(value, "column_names", [])
        return Given(Input(name, ("arrow", value)), Origin(library), columns={own: value[own] for own in names})
    if isinstance(value, (Iterator, Set)) and not hasattr(value, "read"):
        return _of_rows(list(value), name, tuple_names)
    raise TypeError(f"{name} must be a table in memory, a list of rows or a path, and not {type(value).__name__}")


def take_nodes(nodes: Any) -> Input | None:
    """A table with an id for each node, a dictionary of each node's attributes, or a row for each node from 0."""
    if nodes is None:
        return None
    if library_of(nodes, "numpy", "torch", "scipy"):
        return table("nodes", [("id", of_list(range(nodes.shape[0]))), *of_matrix("x", nodes)])
    if isinstance(nodes, Mapping) and all(isinstance(row, Mapping) for row in nodes.values()):
        attributes = [{key: row[key] for key in row if key != "id"} for row in nodes.values()]
        return table("nodes", [("id", of_list(list(nodes))), *of_records(attributes)])
    return take_table(nodes, "nodes", ("id",), has_labels=True).input


def by_text(ids: Iterable[Any]) -> dict[str, Any]:
    """Each of some ids under the text that the native half knows it by."""
    distinct = set(ids)
    found = {as_text(own): own for own in distinct}
    if len(found) < len(distinct):
        twin = next(own for own in distinct if found[as_text(own)] is not own)
        raise Error(f"the nodes {twin!r} and {found[as_text(twin)]!r} have one id as text; rename one")
    return found


def _of_column(column: Any) -> tuple[str, Any]:
    if library_of(column, "pandas"):
        return of_series(column)
    return of_array(as_array(column)) if library_of(column, "numpy", "torch") else of_list(list(column))


def _of_rows(rows: Sequence[Any], name: str, names: Sequence[str]) -> Given:
    if rows and hasattr(rows[0], "_asdict"):
        rows = [row._asdict() for row in rows]
    if rows and isinstance(rows[0], Mapping):
        return Given(table(name, of_records(rows)), Origin("rows", zone=_zone(rows[0].values())))
    widths = {len(row) if isinstance(row, (tuple, list)) else 0 for row in rows} or {2}
    if len(widths) > 1 or not 2 <= min(widths) <= len(names):
        raise TypeError(f"{name} must be a list of equally long tuples ({', '.join(names)}), the last parts optional")
    columns = list(zip(*rows, strict=True)) or [(), ()]
    origin = Origin("rows", ids=by_text(columns[0] + columns[1]), zone=_zone(rows[0] if rows else ()))
    return Given(
        table(name, [(own, of_list(cells)) for own, cells in zip(names, columns, strict=False)]),
        origin,
    )


def _zone(row: Iterable[Any]) -> Any:
    """The time zone of the first value that has one."""
    return next(filter(None, (getattr(value, "tzinfo", None) for value in row)), None)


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
    """Whether an array has a column for each pair."""
    shape: Sequence[int] = tuple(getattr(value, "shape", ()))
    if shape == (2, 2) and library_of(value, "torch"):
        raise Error("a 2 by 2 tensor may have a row or a column for each pair; pass a list of the two pairs")
    return len(shape) == 2 and shape[0] == 2 and shape[1] != 2


def _of_pandas(frame: Any, name: str, has_labels: bool) -> Given:
    if frame.ndim == 1:
        frame = frame.to_frame("weight" if frame.name is None else frame.name)
    columns = [(str(key), frame.iloc[:, at]) for at, key in enumerate(frame.columns)]
    is_matrix = frame.shape[0] == frame.shape[1] and set(frame.index) == set(frame.columns)
    index_has_ids = is_matrix or (has_labels and not _is_only_numbered(frame))
    # As in pandas' own files, the index comes first.
    for level, key in reversed(list(enumerate(frame.index.names))):
        if key not in frame.columns and (key is not None or index_has_ids):
            columns.insert(0, ("" if key is None else str(key), frame.index.get_level_values(level).to_series()))
    cells = [(key, of_series(column)) for key, column in columns]
    return Given(table(name, cells), Origin("pandas"), frame.index, columns=dict(columns))


def _is_only_numbered(frame: Any) -> bool:
    """Whether the index just counts the rows, beside a first column that can be their ids."""
    if frame.shape[1] == 0 or frame.index.dtype.kind != "i":
        return False
    first = frame.iloc[:, 0]
    return bool(first.dtype.kind != "f" and first.is_unique)
