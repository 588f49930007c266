"""Giving results back as the kind of table that came in, with the ids' own types."""

from __future__ import annotations

import contextlib
import datetime
from collections import namedtuple
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from ._native import Table

_IDS = ("source", "target")
_EPOCH = datetime.datetime(1970, 1, 1)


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

    def with_dtypes(self, dtypes: Mapping[str, Any] | None, names: Sequence[str]) -> Origin:
        """The same, with the types of the columns of these `names`: the ends', and any times'."""
        if dtypes is None or not all(name in dtypes for name in names):
            return self
        time_name = names[2] if len(names) > 2 else None
        return self._replace(dtypes=[dtypes[name] for name in names], time_name=time_name)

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
        return [self.ids.get(str(cell), cell) for cell in cells]

    def _lists(self, table: Table) -> dict[str, list[Any]]:
        columns = {}
        for name, cells in table.columns(False).items():
            if isinstance(cells, tuple):
                cells = [_EPOCH + datetime.timedelta(microseconds=own) for own in memoryview(cells[1]).cast("q")]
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
            labels = pd.Index(labels, tupleize_cols=False) if isinstance(labels, np.ndarray) else labels
            unlabelled = len(frame) - len(labels)
            frame.index = pd.Index([*labels, *[None] * unlabelled], dtype=object) if unlabelled else labels
        return frame


def labels_at(labels: Any, rows: bytearray) -> Any:
    """The labels at some positions, if there are labels."""
    if labels is None:
        return None
    import numpy as np

    return labels[np.frombuffer(rows, np.int64)]


@cache
def _row_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", [name.replace(".", "_") for name in names], rename=True)


def _as_dtype(column: Any, dtype: Any) -> Any:
    import pandas as pd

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
    # A whole number that is too large for its type would wrap round.
    return converted if column.dtype.kind != "i" or dtype.kind not in "iu" or (converted == column).all() else column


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
