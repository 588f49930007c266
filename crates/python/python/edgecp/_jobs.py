"""Predicting, fitting and auditing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._calls import Call, warn
from ._columns import Path
from ._graphs import read
from ._model import Model, load
from ._origin import labels_at
from ._tables import PAIR_NAMES, take_table

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Auditing, Fitting, Predicting


def predict(edges: Any, pairs: Any = None, *, nodes: Any = None, **keywords: Unpack[Predicting]) -> Any:
    """Learns from the edges that have a weight, and answers those without one, and then any `pairs`.

    `edges` is a table, a networkx or PyTorch Geometric graph, a matrix or a path, and `nodes` has the
    nodes' attributes. The result is a table of the same kind, with the columns `source`, `target`,
    `prediction`, `lower`, `upper`, any time, `mean` and `guarantee`. A pandas row keeps its index.
    """
    with Call(keywords, [edges, pairs, nodes]) as call:
        graph, origin, labels, columns = read(edges, nodes, call)
        asked = None if pairs is None else take_table(pairs, "pairs", PAIR_NAMES)
        answers = graph.predict(None if asked is None else asked.input, call.keywords, call.runner)
        call.write(answers["table"])
    warn(answers["caveats"])

    blank_rows = graph.blank_rows()
    pair_labels = None if asked is None else asked.labels
    labels = labels_at(labels, blank_rows) if blank_rows else pair_labels
    if asked is not None and asked.origin.ids and not origin.dtypes:
        origin = origin._replace(ids={**asked.origin.ids, **(origin.ids or {})})
    if not (keywords.get("all_columns") and graph.key_names):
        return origin.restore(answers["table"], labels)
    result = origin._replace(id_names=graph.key_names[:2]).restore(answers["table"], labels)
    return origin.with_own_columns(result, columns, memoryview(blank_rows).cast("q").tolist()) if columns else result


def fit(edges: Any, *, nodes: Any = None, **keywords: Unpack[Fitting]) -> Model:
    """Trains and calibrates a model of a graph, which is given as for `predict`."""
    with Call(keywords) as call:
        graph, origin, labels, _ = read(edges, nodes, call)
        native = graph.fit(call.keywords, call.runner)
    warn(native.caveats)
    return Model(native, origin, labels_at(labels, graph.blank_rows()))


def audit(
    edges: Any,
    *,
    model: Model | Path | None = None,
    nodes: Any = None,
    **keywords: Unpack[Auditing],
) -> Any:
    """Lists the known weights from the most surprising, each judged by a model that never trained on it.

    With a trusted `model`, the edges are fresh measurements, as for `Model.audit`.
    """
    if model is not None:
        rest: dict[str, Any] = dict(keywords)
        return (model if isinstance(model, Model) else load(model)).audit(edges, nodes=nodes, **rest)
    if keywords.get("fdr") is not None:
        raise TypeError("fdr needs model=..., since weights that judge each other give no p-values")
    with Call(keywords, [edges, nodes]) as call:
        graph, origin, labels, _ = read(edges, nodes, call)
        table, rows, caveats = graph.audit(call.keywords, call.runner)
        call.write(table)
    warn(caveats)
    return origin.restore(table, labels_at(labels, rows))
