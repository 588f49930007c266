"""Predicts the unknown edge weights of a graph, each with an interval that holds the truth with a
stated probability.

>>> answers = edgecp.predict(edges)  # a table with some weights missing
>>> model = edgecp.fit(graph, nodes=features)
>>> model.predict(pairs, alpha=0.05)

Keywords have the names of the command's flags.
"""

from ._calls import Caveat
from ._evaluation import Evaluation, evaluate
from ._jobs import audit, fit, predict
from ._latent import EdgeCP, bounds
from ._matrix import Intervals, complete
from ._model import Model, load
from ._native import VERSION, Error

__version__ = VERSION
__all__ = [
    "Caveat",
    "EdgeCP",
    "Error",
    "Evaluation",
    "Intervals",
    "Model",
    "audit",
    "bounds",
    "complete",
    "evaluate",
    "fit",
    "load",
    "predict",
]
