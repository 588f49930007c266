"""Taking in a graph of any library, and reading it."""

from __future__ import annotations

from typing import Any, NamedTuple

from . import _native
from ._calls import Call
from ._columns import as_array, library_of, of_array, of_list, of_matrix, of_records
from ._origin import Origin
from ._tables import EDGE_NAMES, Given, by_text, table, take_nodes, take_table

_ENDS = {"source": "source", "target": "target"}


class Read(NamedTuple):
    """A graph that has been read, and how to give results about its rows back."""

    graph: _native.Graph
    origin: Origin
    # Each row's label, if results are to have one.
    labels: Any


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
    if graph.key_names is None:
        return Read(graph, given.origin._replace(ids=given.origin.ids or _matrix_ids(edges)), None)
    return Read(graph, given.origin.with_dtypes(given.dtypes, graph.key_names), given.labels)


def _matrix_ids(matrix: Any) -> dict[str, Any] | None:
    return by_text([*matrix.index, *matrix.columns]) if library_of(matrix, "pandas") else None


def _take_graph(edges: Any, keywords: dict[str, Any]) -> Given:
    match library_of(edges, "networkx", "scipy", "numpy", "torch"):
        case "networkx":
            return _of_networkx(edges, keywords)
        case "scipy":
            return _of_sparse(edges)
        case "numpy" | "torch":
            return of_dense(edges, first_label=0)
    return take_table(edges, "edges", EDGE_NAMES, has_labels=bool(keywords.get("matrix")))


def _of_networkx(graph: Any, keywords: dict[str, Any]) -> Given:
    ids = by_text(graph)
    sources, targets, attributes = (
        zip(*graph.edges(data=True), strict=True) if graph.number_of_edges() else ((), (), ())
    )
    columns = [("source", of_list(sources)), ("target", of_list(targets))]
    columns += [(f"edge_{key}" if key in _ENDS else key, cells) for key, cells in of_records(attributes)]
    implied: dict[str, Any] = {**_ENDS, "weight": "weight"}
    if graph.is_directed() and not keywords.get("undirected"):
        implied["directed"] = True
    elif not graph.is_directed() and (keywords.get("directed") or keywords.get("bipartite")):
        raise _native.Error("the ends of an undirected graph's edges have no order; pass a DiGraph or a table")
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
    if getattr(data, "edge_index", None) is None or getattr(data, name, None) is None:
        raise _native.Error(f"the graph needs edge_index and {name}; pass weight=... to name another attribute")
    sources, targets = as_array(data.edge_index)
    arrays = {"source": sources, "target": targets, name: as_array(data[name]).reshape(-1)}
    for key in ["edge_attr", "time", *map(keywords.get, ["time", "prediction", "split"])]:
        if key is not None and key in data and len(data[key]) == len(sources):
            arrays.setdefault(key, as_array(data[key]))

    def read_rows(rows: Any, undirected: bool) -> Read:
        implied = {**_ENDS, "weight": name, "undirected": undirected}
        columns = [column for key, array in arrays.items() for column in of_matrix(key, array[rows])]
        labels = np.arange(len(sources))[rows]
        given = Given(table("the graph", columns, is_square=True), labels=labels, implied=implied)
        call.keywords = keywords
        return read(given, data.x if nodes is None else nodes, call)

    whole = read_rows(slice(None), undirected=False)
    is_left_open = all(keywords.get(key) is None for key in ["directed", "undirected", "combine"])
    return read_rows(sources <= targets, undirected=True) if is_left_open and whole.graph.is_undirected else whole


def of_dense(matrix: Any, first_label: int) -> Given:
    """A matrix whose holes are NaN, with its rows and its columns numbered from `first_label`."""
    array = as_array(matrix)
    if array.ndim != 2:
        raise TypeError(f"a matrix has two dimensions, but this has the shape {array.shape}")
    labels = range(first_label, first_label + max(array.shape))
    columns = [("", of_list(labels[: len(array)]))]
    columns += [(str(label), of_array(cells)) for label, cells in zip(labels, array.T, strict=False)]
    return Given(table("the matrix", columns), Origin(ids=by_text(labels)), implied={"matrix": True})
