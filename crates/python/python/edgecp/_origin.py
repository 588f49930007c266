"""Giving results back as the kind of table that came in, with the ids' own types."""

from __future__ import annotations

import contextlib
import datetime
from collections import namedtuple
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from ._calls import warn
from ._columns import as_text
from ._native import Table

_IDS = ("source", "target")
_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)
_NOT_A_TIME = -(2**63)


class Origin(NamedTuple):
    """What kind of object some rows came from."""

    # "pandas", "polars", "pyarrow", "dict" or "rows". Without one, results are pandas' if that is installed.
    library: str | None = None
    # The types of the sources, the targets and any times.
    dtypes: Sequence[Any] = ()
    # The name of the column of times.
    time_name: str | None = None
    # Each id under its text, where ids are any objects.
    ids: Mapping[str, Any] | None = None
    # The columns of ids in the results.
    id_names: Sequence[str] = _IDS
    # The time zone of plain Python's dates.
    zone: datetime.tzinfo | None = None

    def restore(self, table: Table, labels: Any = None) -> Any:
        """The table as this kind. The first rows of a pandas frame get the `labels`, and any others none."""
        library = self.library or ("pandas" if find_spec("pandas") else "dict")
        if library == "rows":
            columns = self._lists(table)
            return list(map(_row_type(tuple(columns))._make, zip(*columns.values(), strict=True)))
        if library == "dict":
            return self._lists(table)
        names = [*self.id_names, *([] if self.time_name is None else [self.time_name])]
        dtypes = dict(zip(names, self.dtypes, strict=False))
        if library == "pandas":
            return self._pandas(table, dtypes, labels)
        return _polars(table, dtypes) if library == "polars" else _pyarrow(table, dtypes)

    def _own_ids(self, name: str, cells: Any) -> Any:
        if self.ids is None or name not in self.id_names:
            return cells
        return [self.ids.get(as_text(cell), cell) for cell in cells]

    def _date(self, microseconds: int) -> datetime.datetime | None:
        if microseconds == _NOT_A_TIME:
            return None
        date = _EPOCH + datetime.timedelta(microseconds=microseconds)
        return date.astimezone(self.zone) if self.zone else date.replace(tzinfo=None)

    def _lists(self, table: Table) -> dict[str, list[Any]]:
        columns = {}
        for name, cells in table.columns(False).items():
            if isinstance(cells, tuple):
                cells = [self._date(own) for own in memoryview(cells[1]).cast("q")]
            columns[name] = self._own_ids(name, cells)
        return columns

    def _pandas(self, table: Table, dtypes: Mapping[str, Any], labels: Any) -> Any:
        import numpy as np
        import pandas as pd

        columns = {}
        for name, cells in table.columns(True).items():
            values = np.frombuffer(cells[1], cells[0]) if isinstance(cells, tuple) else cells
            columns[name] = self._own_ids(name, values)
        frame = pd.DataFrame(columns, copy=False)
        for name in dtypes.keys() & columns.keys():
            # A new id may not fit its column's type, and then all stay as they are.
            with contextlib.suppress(ValueError, TypeError, OverflowError):
                frame[name] = _as_dtype(frame[name], dtypes[name])
        if labels is not None:
            frame.index = _index(labels, len(frame))
        return frame

    def with_own_columns(self, result: Any, columns: Mapping[str, Any], rows: Sequence[int]) -> Any:
        """A result of `all_columns`, with the `rows` of the user's own columns, exactly as they were."""
        names = result.column_names if self.library == "pyarrow" else list(result.columns)
        for own_name, column in columns.items():
            name = f"input_{own_name}" if f"input_{own_name}" in names else own_name
            if name not in names or len(rows) != len(result):
                continue
            if self.library == "pandas":
                result[name] = column.array.take(rows)
            elif self.library == "polars":
                result = result.with_columns(column.gather(rows).alias(name))
            else:
                result = result.set_column(names.index(name), name, column.take(rows))
        return result


def _index(labels: Any, length: int) -> Any:
    """An index of the labels, and then of no label for any further rows."""
    import pandas as pd

    index = labels if isinstance(labels, pd.Index) else pd.Index(labels)
    if length == len(index):
        return index
    if index.nlevels > 1:
        return index.append(
            pd.MultiIndex.from_tuples([(None,) * index.nlevels] * (length - len(index)), names=index.names)
        )
    return pd.Index([*index, *[None] * (length - len(index))], dtype=object, name=index.name)


def labels_at(labels: Any, rows: bytearray) -> Any:
    """The labels at some positions, if there are labels."""
    if labels is None:
        return None
    import numpy as np

    if not getattr(labels, "is_unique", True):
        warn(["the index repeats labels, so a join on it would put answers on other rows; call reset_index first"])
    return labels[np.frombuffer(rows, np.int64)]


@cache
def _row_type(names: tuple[str, ...]) -> Any:
    # A type that is made here has no place in the module by which pickle could find it.
    methods = {"__slots__": (), "__reduce__": lambda row: (_row, (names, tuple(row)))}
    return type("Row", (namedtuple("Row", [name.replace(".", "_") for name in names], rename=True),), methods)


def _row(names: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    return _row_type(names)._make(values)


def _as_dtype(column: Any, dtype: Any) -> Any:
    import pandas as pd

    dtype = pd.api.types.pandas_dtype(dtype)
    if isinstance(dtype, pd.CategoricalDtype):
        column = _as_dtype(column, dtype.categories.dtype)
        return column.astype(dtype) if column.isin(dtype.categories).all() else column
    if column.dtype.kind == "M":
        if isinstance(dtype, pd.PeriodDtype):
            return column.dt.to_period(dtype.freq)
        if isinstance(dtype, pd.DatetimeTZDtype):
            column = column.dt.tz_localize("UTC")
        return column.astype(dtype) if dtype.kind == "M" else column
    converted = column.astype(dtype)
    # A whole number that is too large for its type would wrap round, and the id "007" is not 7.
    is_same = dtype.kind not in "iu" or (converted.astype(column.dtype) == column).all()
    return converted if is_same else column


def _polars(table: Table, dtypes: Mapping[str, Any]) -> Any:
    import polars as pl

    frame = pl.DataFrame(table)
    for name in dtypes.keys() & set(frame.columns):
        column, dtype = frame[name], dtypes[name]
        if column.dtype == pl.Datetime and not dtype.is_temporal():
            continue
        with contextlib.suppress(pl.exceptions.PolarsError):
            frame = frame.with_columns(column.cast(dtype))
    return frame


def _pyarrow(table: Table, dtypes: Mapping[str, Any]) -> Any:
    import pyarrow as pa

    result = pa.table(table)
    for name in dtypes.keys() & set(result.column_names):
        column, dtype = result[name], dtypes[name]
        if pa.types.is_temporal(column.type) and not pa.types.is_temporal(dtype):
            continue
        with contextlib.suppress(pa.ArrowException):
            if pa.types.is_dictionary(dtype):
                column = column.cast(dtype.value_type).dictionary_encode()
            result = result.set_column(result.column_names.index(name), name, column.cast(dtype))
    return result
