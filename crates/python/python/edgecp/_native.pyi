"""What `crates/python/src` gives. Positions come as the bytes of an array of int64."""

from typing import Any, TypedDict

from ._calls import Runner
from ._columns import Input, Packed, Path

VERSION: str

_Keywords = dict[str, Any]
_Layers = list[tuple[Packed, Packed]]

class Error(ValueError): ...

class _Answers(TypedDict):
    table: Table
    caveats: list[str]
    key_names: list[str]

class _Evaluation(TypedDict):
    json: str
    text: str
    page: str
    hidden: Table

class Table:
    def __len__(self) -> int: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...
    def columns(self, packed: bool) -> dict[str, list[Any] | tuple[str, bytearray]]: ...
    def write(self, path: Path, runner: Runner) -> None: ...

class Graph:
    key_names: list[str] | None
    is_undirected: bool
    caveats: list[str]
    @staticmethod
    def read(edges: Input, nodes: Input | None, keywords: _Keywords, runner: Runner) -> tuple[Graph, _Keywords]: ...
    def blank_rows(self) -> bytearray: ...
    def fit(self, keywords: _Keywords, runner: Runner) -> Model: ...
    def predict(self, pairs: Input | None, keywords: _Keywords, runner: Runner) -> _Answers: ...
    def audit(self, keywords: _Keywords, runner: Runner) -> tuple[Table, bytearray, list[str]]: ...
    def evaluate(
        self, name: str, pairs: Input | None, keywords: _Keywords, runner: Runner
    ) -> tuple[_Evaluation, bytearray]: ...

class Model:
    method: str
    alpha: float
    calibration_size: int
    description: str
    caveats: list[str]
    @staticmethod
    def load(path: Path, runner: Runner) -> Model: ...
    @staticmethod
    def from_bytes(bytes: bytes, runner: Runner) -> Model: ...
    def to_bytes(self, runner: Runner) -> bytes: ...
    def save(self, path: Path, runner: Runner) -> None: ...
    def predict(self, pairs: Input | None, nodes: Input | None, keywords: _Keywords, runner: Runner) -> _Answers: ...
    def audit(
        self, new: Input, nodes: Input | None, keywords: _Keywords, runner: Runner
    ) -> tuple[_Answers, bytearray]: ...

class Wrapped:
    radius: float
    calibration_size: int
    def __init__(
        self,
        embeddings: Packed,
        layers: _Layers,
        held_out: tuple[Packed, Packed],
        keywords: _Keywords,
        runner: Runner,
    ) -> None: ...
    def predict(self, ends: Packed, alpha: float, runner: Runner) -> bytearray: ...

def bounds(layers: _Layers, points: Packed, radius: float, keywords: _Keywords, runner: Runner) -> bytearray: ...
def check_output(path: Path, inputs: list[Path], is_table: bool) -> None: ...
def run_command(arguments: list[str]) -> int: ...
