"""Taking in a graph of any library, and reading it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import _native
from ._calls import Call, warn
from ._columns import as_array, as_text, library_of, of_array, of_list, of_matrix, of_records
from ._origin import Origin
from ._tables import EDGE_NAMES, Given, by_text, table, take_nodes, take_table

_ENDS = {"source": "source", "target": "target"}


class Read(NamedTuple):
    """A graph that has been read, and how to give results about its rows back."""

    graph: _native.Graph
    origin: Origin
    # Each row's label, if results are to have one.
    labels: Any
    # Each column of a frame, by its name.
    columns: Mapping[str, Any] | None = None


def read(edges: Any, nodes: Any, call: Call) -> Read:
    """Reads a graph, and takes the keywords for that out of the call's."""
    if library_of(edges, "torch_geometric"):
        return _read_geometric(edges, nodes, call)
    given = edges if isinstance(edges, Given) else _take_graph(edges, call.keywords)
    keywords = {
        **(given.implied or {}),
        **{key: value for key, value in call.keywords.items() if value is not None},
    }
    node_table = given.nodes if nodes is None else take_nodes(nodes)
    graph, call.keywords = _native.Graph.read(given.input, node_table, keywords, call.runner)
    warn(graph.caveats)
    if graph.key_names is None:
        return Read(graph, given.origin._replace(ids=given.origin.ids or _matrix_ids(edges), dtypes=()), None)
    return Read(graph, given.origin_with(graph.key_names), given.labels, given.columns)


def _matrix_ids(matrix: Any) -> dict[str, Any] | None:
    return by_text([*matrix.index, *matrix.columns]) if library_of(matrix, "pandas") else None


def _take_graph(edges: Any, keywords: dict[str, Any]) -> Given:
    match library_of(edges, "networkx", "scipy", "numpy", "torch"):
        case "networkx":
            return _of_networkx(edges, keywords)
        case "scipy":
            return _of_sparse(edges)
        case "numpy" | "torch":
            return _of_array(as_array(edges), keywords)
    if keywords.get("matrix") and library_of(edges, "pandas"):
        return of_dense(edges.to_numpy(float, na_value=float("nan")), edges.index, edges.columns)
    return take_table(edges, "edges", EDGE_NAMES)


def _of_array(array: Any, keywords: dict[str, Any]) -> Given:
    """A matrix with its rows and its columns numbered from 0."""
    if array.ndim != 2:
        raise TypeError(f"a matrix has two dimensions, but this has the shape {array.shape}")
    rows, columns = array.shape
    may_be_edges = array.dtype.kind not in "iufb" or (columns == 3 and rows > 3 and (array[:, :2] % 1 == 0).all())
    if may_be_edges and not keywords.get("matrix"):
        raise _native.Error("the array may be a matrix or an edge list; pass matrix=True, or array.tolist() for edges")
    return of_dense(array, range(rows), range(columns))


def _of_networkx(graph: Any, keywords: dict[str, Any]) -> Given:
    ids = by_text(graph)
    edges = list(graph.edges(data=True))
    sides = dict(graph.nodes(data="bipartite"))
    if keywords.get("bipartite") and None not in sides.values():
        edges = [(v, u, own) if sides[u] > sides[v] else (u, v, own) for u, v, own in edges]
    elif not graph.is_directed() and (keywords.get("directed") or keywords.get("bipartite")):
        raise _native.Error(
            'an undirected graph has no sides; pass a DiGraph, or give each node a "bipartite" of 0 or 1'
        )
    sources, targets, attributes = zip(*edges, strict=True) if edges else ((), (), ())
    columns = [("source", of_list(sources)), ("target", of_list(targets))]
    columns += [(f"edge_{key}" if key in _ENDS else key, cells) for key, cells in of_records(attributes)]
    implied: dict[str, Any] = {**_ENDS, "weight": "weight"}
    if graph.is_directed() and not keywords.get("undirected"):
        implied["directed"] = True
    nodes = take_nodes(dict(graph.nodes(data=True))) if any(graph.nodes.values()) else None
    return Given(table("the graph", columns), Origin(ids=ids), nodes=nodes, implied=implied)


def _of_sparse(matrix: Any) -> Given:
    """Each stored entry is an edge, and a stored NaN is a blank."""
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    columns = zip(EDGE_NAMES, [entries.row, entries.col, entries.data], strict=False)
    is_square = matrix.shape[0] == matrix.shape[1]
    given = table("the matrix", [(name, of_array(cells)) for name, cells in columns], is_square)
    return Given(given, implied={"bipartite": not is_square})


def _read_geometric(data: Any, nodes: Any, call: Call) -> Read:
    """If every edge turns out to be listed both ways with one weight, only one way is kept."""
    import numpy as np

    keywords = call.keywords
    name = keywords.get("weight") or "edge_weight"
    if type(data).__name__ == "HeteroData":
        raise _native.Error("a HeteroData has several graphs; pass one of them, or data.to_homogeneous()")
    if getattr(data, "edge_index", None) is None or getattr(data, name, None) is None:
        raise _native.Error(f"the graph needs edge_index and {name}; pass weight=... to name another attribute")
    sources, targets = as_array(data.edge_index)
    weights = as_array(data[name])
    if weights.size != len(sources):
        raise _native.Error(f"{name} has the shape {weights.shape}; put one number for each edge in edge_weight")
    arrays = {"source": sources, "target": targets, name: weights.reshape(-1)}
    for key in ["edge_attr", "time", *map(keywords.get, ["time", "prediction", "split"])]:
        if key is not None and key in data and len(data[key]) == len(sources):
            arrays.setdefault(key, as_array(data[key]))

    def read_rows(rows: Any, undirected: bool) -> Read:
        implied = {**_ENDS, "weight": name, "undirected": undirected}
        columns = [column for key, array in arrays.items() for column in of_matrix(key, array[rows])]
        labels = np.arange(len(sources))[rows]
        given = Given(table("the graph", columns, is_square=True), labels=labels, implied=implied)
        call.keywords = keywords
        return read(given, getattr(data, "x", None) if nodes is None else nodes, call)

    whole = read_rows(slice(None), undirected=False)
    is_left_open = all(keywords.get(key) is None for key in ["directed", "undirected", "combine"])
    return read_rows(sources <= targets, undirected=True) if is_left_open and whole.graph.is_undirected else whole


def of_dense(values: Any, rows: Sequence[Any], columns: Sequence[Any]) -> Given:
    """An array whose holes are NaN, with the labels of its rows and of its columns."""
    cells = [("", of_list([as_text(label) for label in rows]))]
    cells += [(as_text(label), of_array(column)) for label, column in zip(columns, values.T, strict=True)]
    return Given(table("the matrix", cells), Origin(ids=by_text([*rows, *columns])), implied={"matrix": True})
