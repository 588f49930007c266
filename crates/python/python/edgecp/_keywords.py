"""The keywords that the functions share, for type checkers. Each is a flag of the command."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from ._columns import Path

Column = str | int


class Running(TypedDict, total=False):
    """How a call is run."""

    threads: int
    progress: bool


class Spelling(Running, total=False):
    """The columns of any table, and how it writes its values."""

    source: Column
    target: Column
    weight: Column
    time: Column
    node_side: Literal["source", "target"]
    header: bool
    na: str | Sequence[str]
    decimal: Literal["point", "comma"]
    date_order: Literal["dmy", "mdy"]


class Training(Spelling, total=False):
    """How a graph is read and learned from."""

    directed: bool
    undirected: bool
    bipartite: bool
    matrix: bool
    prediction: Column
    split: Column
    ignore: Column | Sequence[Column]
    categorical: Column | Sequence[Column]
    combine: Literal["sum", "mean", "min", "max"]
    alpha: float
    seed: int


class Fitting(Training, total=False):
    """The keywords of `fit`."""

    method: str


class Asking(TypedDict, total=False):
    """What is asked for, beyond the blanks' intervals."""

    ahead: int
    quantiles: float | Sequence[float]
    above: float
    below: float
    fdr: float
    all_columns: bool
    output: Path


class Predicting(Fitting, Asking, total=False):
    """The keywords of `predict`."""


class Answering(Spelling, Asking, total=False):
    """The keywords of `Model.predict`."""

    alpha: float


class Auditing(Training, total=False):
    """The keywords of `audit`."""

    fdr: float
    output: Path


class Evaluating(Training, total=False):
    """The keywords of `evaluate`."""

    methods: str | Sequence[str]
    blank: Literal["random", "nodes", "hubs", "leaves", "region"]
    ahead: int
    by: Column
    report: Path
    output: Path
