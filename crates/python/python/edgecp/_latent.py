"""Edge-CP around your own graph neural network, and the bounds that it rests on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._calls import Call
from ._columns import Packed, as_array, pack
from ._decoder import Layer, dense_layers
from ._matrix import Intervals
from ._native import Error
from ._tables import is_edge_index

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Running

Propagation = Literal["crown", "crown-ibp", "ibp"]
Norm = Literal["max", "l2"]


class EdgeCP:
    """Guaranteed intervals for a model that predicts `decoder(cat(embeddings[u], embeddings[v]))`.

    `embeddings` has a row for each node. `decoder` is a `torch.nn.Sequential` of linear layers and ReLUs
    with one output, or a list of each layer's `(weight, bias)`. `pairs` and `weights` are held-out edges
    whose weights the training never saw. Pairs are rows of two nodes, or an `edge_index`.
    """

    def __init__(
        self,
        embeddings: Any,
        decoder: Any,
        pairs: Any,
        weights: Any,
        *,
        alpha: float = 0.1,
        score: Literal["cat", "max", "sum", "min"] = "cat",
        propagation: Propagation = "crown",
        norm: Norm = "max",
        seed: int = 0,
        **keywords: Unpack[Running],
    ) -> None:
        layers = dense_layers(decoder)
        vectors = _rows("embeddings", embeddings, layers[0][0].shape[1] / 2)
        if len(layers[-1][1]) != 1:
            raise Error(f"the decoder must have one output, but it has {len(layers[-1][1])}")
        self.alpha = alpha
        """The share of intervals that may miss, unless a call says otherwise."""
        self._node_count = len(vectors)
        ends, truth = self._ends(pairs), as_array(weights).reshape(-1)
        if len(ends) != len(truth):
            raise Error(f"there are {len(ends)} pairs, but {len(truth)} weights")
        kept = _one_way(ends, truth, seed)
        held_out = pack(ends[kept], "int64"), pack(truth[kept], "float64")
        settings = {"alpha": alpha, "score": score, "propagation": propagation, "norm": norm, "seed": seed}
        self._parts = pack(vectors, "float32"), _packed(layers), held_out, settings
        self._calibrate(keywords)

    def _calibrate(self, keywords: Running) -> None:
        vectors, layers, held_out, settings = self._parts
        with Call({**settings, **keywords}) as call:
            self._native = _native.Wrapped(vectors, layers, held_out, call.keywords, call.runner)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_native"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The seed makes calibrating again give the same band.
        vars(self).update(state)
        self._calibrate({})

    @property
    def radius(self) -> float:
        """The radius of the ball around each embedding."""
        return self._native.radius

    def predict(self, pairs: Any, *, alpha: float | None = None, **keywords: Unpack[Running]) -> Intervals:
        """Each pair's prediction and bounds, as numpy arrays."""
        import numpy as np

        with Call(keywords) as call:
            ends = pack(self._ends(pairs), "int64")
            found = self._native.predict(ends, self.alpha if alpha is None else alpha, call.runner)
        return Intervals(*np.frombuffer(found).reshape(-1, 3).T)

    def _ends(self, pairs: Any) -> Any:
        ends = as_array(pairs).T if is_edge_index(pairs) else as_array(pairs)
        if ends.size == 0:
            return ends.reshape(0, 2)
        if ends.ndim != 2 or ends.shape[1] != 2 or ends.dtype.kind not in "iu":
            raise Error(f"pairs must be rows of two whole numbers, but they are {ends.dtype} of the shape {ends.shape}")
        if ends.min() < 0 or ends.max() >= self._node_count:
            raise Error(f"pairs must be of the nodes 0 to {self._node_count - 1}, which have embeddings")
        return ends

    def __repr__(self) -> str:
        return (
            f"<edgecp.EdgeCP: {100 * (1 - self.alpha):g}% intervals calibrated on "
            f"{self._native.calibration_size} weights, radius {self.radius:.3g}>"
        )


def bounds(
    decoder: Any,
    points: Any,
    radius: float,
    *,
    propagation: Propagation = "crown",
    norm: Norm = "max",
    **keywords: Unpack[Running],
) -> tuple[Any, Any]:
    """The least and the greatest that each output can be, while each half of a point moves by `radius`.

    A row of `points` is two embeddings joined. Both results have a row for each, and a column for each output.
    """
    import numpy as np

    layers = dense_layers(decoder)
    rows = pack(_rows("points", points, layers[0][0].shape[1]), "float32")
    with Call({"propagation": propagation, "norm": norm, **keywords}) as call:
        found = _native.bounds(_packed(layers), rows, radius, call.keywords, call.runner)
    both = np.frombuffer(found).reshape(-1, len(layers[-1][1]), 2)
    return both[..., 0], both[..., 1]


def _one_way(ends: Any, weights: Any, seed: int) -> Any:
    """The rows to keep: all, or if each edge is listed both ways with one weight, one way of each at random."""
    import numpy as np

    shuffled = np.random.default_rng(seed).permutation(len(ends))
    edges = np.column_stack([np.sort(ends, axis=1), weights])[shuffled]
    distinct, firsts, counts = np.unique(edges, axis=0, return_index=True, return_counts=True)
    is_loop = distinct[:, 0] == distinct[:, 1]
    return np.sort(shuffled[firsts]) if (is_loop | (counts == 2)).all() else slice(None)


def _rows(name: str, values: Any, width: float) -> Any:
    import numpy as np

    array = as_array(values)
    if array.ndim != 2 or array.shape[1] != width:
        raise Error(f"this decoder needs {name} with {width:g} columns, but their shape is {array.shape}")
    if not np.isfinite(array).all():
        raise Error(f"{name} must be finite")
    return array


def _packed(layers: list[Layer]) -> list[tuple[Packed, Packed]]:
    return [(pack(weight.T, "float32"), pack(bias, "float32")) for weight, bias in layers]
