"""Filling the holes of a matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from ._calls import Call, warn
from ._columns import as_array, as_text, library_of
from ._graphs import of_dense, read
from ._native import Error
from ._origin import Origin

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Fitting


class Intervals(NamedTuple):
    """Predictions and their bounds, all in one shape."""

    prediction: Any
    lower: Any
    upper: Any


def complete(matrix: Any, /, *, nodes: Any = None, **keywords: Unpack[Fitting]) -> Intervals:
    """Fills the NaNs of an array or a pandas frame, and returns three arrays or frames of its shape.

    A known cell has its own value in all three. A square matrix with the same labels on both sides is
    a graph on one set of nodes, unless `bipartite=True`. A diagonal of only NaN then stays so.
    """
    import numpy as np

    is_frame = bool(library_of(matrix, "pandas"))
    values = matrix.to_numpy(float, na_value=np.nan) if is_frame else as_array(matrix).astype(float)
    if values.ndim != 2 or library_of(matrix, "scipy"):
        raise TypeError("complete takes a dense array with two dimensions or a frame; predict takes sparse matrices")
    # The command numbers bare rows from 1, but the rows of `nodes` are numbered from 0.
    first = 1 if nodes is None else 0
    rows, columns = (
        (matrix.index, matrix.columns) if is_frame else (range(first, first + size) for size in values.shape)
    )
    filled = [values.copy() for _ in Intervals._fields]

    with Call(keywords) as call:
        graph = read(of_dense(values, rows, columns), nodes, call).graph
        answers = graph.predict(None, call.keywords, call.runner) if graph.blank_rows() else None
    if answers is not None:
        warn(answers["caveats"])
        found = Origin("dict").restore(answers["table"])
        cells = _places(rows, found["source"]), _places(columns, found["target"])
        if min(cells[0].min(), cells[1].min()) < 0:
            raise Error("a label of the matrix is not read as it is written; rename it")
        for array, name in zip(filled, Intervals._fields, strict=True):
            array[cells] = found[name]

    if graph.is_undirected:
        # A hole that was no question has the value of its mirror image.
        mirror_rows, mirror_columns = _places(rows, columns), _places(columns, rows)
        for array in filled:
            holes = np.nonzero(np.isnan(array))
            mirrors = mirror_rows[holes[1]], mirror_columns[holes[0]]
            array[holes] = np.where(np.minimum(*mirrors) >= 0, array[mirrors], np.nan)
    if is_frame:
        return Intervals(*(type(matrix)(array, rows, columns) for array in filled))
    return Intervals(*filled)


def _places(labels: Any, ids: Any) -> Any:
    """Each id's position among some labels, or -1."""
    import numpy as np

    positions = {as_text(label): at for at, label in enumerate(labels)}
    of_distinct = {own: positions.get(as_text(own), -1) for own in set(ids)}
    return np.array([of_distinct[own] for own in ids], np.int64)
