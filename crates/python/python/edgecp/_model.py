"""A fitted model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _native
from ._calls import Call, Runner, warn
from ._columns import Path
from ._origin import Origin, labels_at
from ._tables import EDGE_NAMES, PAIR_NAMES, Given, take_nodes, take_table

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Answering, Running


class Model:
    """A trained and calibrated model of one graph, from `fit` or `load`.

    It pickles, and any number of threads may ask it at once. It holds the graph and its known weights,
    so it is as confidential as they are.
    """

    def __init__(self, native: _native.Model, origin: Origin, blank_labels: Any) -> None:
        self._native = native
        self._origin = origin
        self._blank_labels = blank_labels

    @property
    def method(self) -> str:
        """The method's name."""
        return self._native.method

    @property
    def alpha(self) -> float:
        """The share of intervals that may miss, unless a call says otherwise."""
        return self._native.alpha

    @property
    def caveats(self) -> list[str]:
        """What was left out of the model, and whether its blanks are a random sample."""
        return self._native.caveats

    def predict(self, pairs: Any = None, *, nodes: Any = None, **keywords: Unpack[Answering]) -> Any:
        """Answers the `pairs`, or the periods `ahead`, or else its own graph's blanks.

        The result is of the pairs' kind, and a list of tuples gives a list of named tuples. `nodes` has
        the attributes of nodes that the model lacks. Another `alpha` needs no training.
        """
        with Call(keywords, [pairs, nodes]) as call:
            asked = None if pairs is None else take_table(pairs, "pairs", PAIR_NAMES)
            given = None if asked is None else asked.input
            answers = self._native.predict(given, take_nodes(nodes), call.keywords, call.runner)
            call.write(answers["table"])
        warn(answers["caveats"])
        if asked is None:
            return self._origin.restore(answers["table"], None if keywords.get("ahead") else self._blank_labels)
        origin = self._origin_of(asked, answers["key_names"])
        if not keywords.get("all_columns"):
            return origin.restore(answers["table"], asked.labels)
        result = origin._replace(id_names=answers["key_names"][:2]).restore(answers["table"], asked.labels)
        return origin.with_own_columns(result, asked.columns, list(range(len(result)))) if asked.columns else result

    def audit(self, edges: Any, *, nodes: Any = None, **keywords: Unpack[Answering]) -> Any:
        """Judges fresh measurements, from the most surprising, with the columns `p_value` and `flagged`.

        On average at most a share `fdr` of the flagged rows are sound, by default a tenth.
        """
        with Call(keywords, [edges, nodes]) as call:
            given = take_table(edges, "edges", EDGE_NAMES)
            verdicts, rows = self._native.audit(given.input, take_nodes(nodes), call.keywords, call.runner)
            call.write(verdicts["table"])
        warn(verdicts["caveats"])
        return self._origin_of(given, verdicts["key_names"]).restore(verdicts["table"], labels_at(given.labels, rows))

    def save(self, path: Path, **keywords: Unpack[Running]) -> None:
        """Writes the model to one file, whole or not at all, which the command can use too."""
        with Call(keywords) as call:
            self._native.save(path, call.runner)

    def _origin_of(self, given: Given, key_names: list[str]) -> Origin:
        origin = given.origin_with(key_names)
        return origin if origin.ids else origin._replace(ids=self._origin.ids)

    def __repr__(self) -> str:
        native = self._native
        return (
            f"<edgecp.Model: {native.method}, {100 * (1 - native.alpha):g}% intervals calibrated on "
            f"{native.calibration_size} weights, of {native.description}>"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._native.to_bytes(Runner()), self._origin, self._blank_labels)


def load(path: Path, **keywords: Unpack[Running]) -> Model:
    """Reads a model that `Model.save` or the command wrote, in this release or any before it."""
    with Call(keywords) as call:
        native = _native.Model.load(path, call.runner)
    warn(native.caveats)
    return Model(native, Origin(), None)


def _unpickle(content: bytes, origin: Origin, blank_labels: Any) -> Model:
    return Model(_native.Model.from_bytes(content, Runner()), origin, blank_labels)
