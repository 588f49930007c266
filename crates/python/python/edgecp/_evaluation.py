"""How methods do on a graph's own known weights."""

from __future__ import annotations

import html
import json
import os
from typing import TYPE_CHECKING, Any

from ._calls import Call, warn
from ._graphs import read
from ._origin import labels_at
from ._tables import PAIR_NAMES, take_table

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Evaluating

# The height of the report in a notebook, which shows its verdict and its table. The rest scrolls.
_FRAME_PIXELS = 720


class Evaluation:
    """The result of `evaluate`. It prints as a table, and a notebook shows its report."""

    def __init__(self, summary: dict[str, Any], text: str, page: str, rows: Any) -> None:
        self.summary = summary
        """All figures, as the command's `--json` has them."""
        self.scores: dict[str, dict[str, Any]] = {own["method"]: own for own in summary["methods"]}
        """Each method's figures, such as `scores["context"]["coverage"]`."""
        self.html = page
        """The report, as one page."""
        self.rows = rows
        """The hidden rows, with their weights and the first method's answers."""
        self._text = text

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        # A frame keeps the page's style out of the notebook's.
        style = f"width: 100%; height: {_FRAME_PIXELS}px; border: 0"
        return f'<iframe sandbox style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'


def evaluate(edges: Any, pairs: Any = None, *, nodes: Any = None, **keywords: Unpack[Evaluating]) -> Evaluation:
    """Hides known weights that are like the blanks or the `pairs`, and scores methods on them.

    For forecasts it runs a backtest. `report` and `output` are files for the page and the hidden rows.
    """
    name = os.path.basename(edges) if isinstance(edges, (str, os.PathLike)) else "your graph"
    with Call(keywords, [edges, pairs, nodes]) as call:
        graph, origin, labels, _ = read(edges, nodes, call)
        asked = None if pairs is None else take_table(pairs, "pairs", PAIR_NAMES).input
        found, rows = graph.evaluate(name, asked, call.keywords, call.runner)
        call.write(found["hidden"])
    summary = json.loads(found["json"])
    warn(summary["caveats"])
    return Evaluation(summary, found["text"], found["page"], origin.restore(found["hidden"], labels_at(labels, rows)))
