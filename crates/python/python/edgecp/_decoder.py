"""From a PyTorch decoder, or its arrays, to dense layers with a ReLU between each two."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ._columns import as_array, library_of
from ._native import Error

# A weight matrix with a row for each output, and a bias for each output.
Layer = tuple[Any, Any]

# These do nothing once training is over.
_IDLE = {"Dropout", "Flatten", "Identity"}


def dense_layers(decoder: Any) -> list[Layer]:
    """The layers of a `torch.nn.Sequential`, or of a list of `(weight, bias)` with ReLUs between them."""
    import numpy as np

    is_of_modules = library_of(decoder, "torch") or any(library_of(layer, "torch") for layer in decoder)
    steps = list(_steps(decoder, "decoder") if is_of_modules else _with_relus(decoder))
    linear = [step for step in steps if step is not None]
    if not linear:
        raise Error("the decoder has no linear layer")

    # Linear steps in a row are one layer, and a ReLU at either end needs a layer beside it.
    layers: list[Layer] = []
    width = linear[0][0].shape[1]
    weight, bias = np.eye(width), np.zeros(width)
    for step in steps:
        if step is None:
            layers.append((weight, bias))
            weight, bias = np.eye(len(bias)), np.zeros(len(bias))
        elif step[0].shape[1] != len(bias):
            raise Error(f"a layer of the decoder takes {step[0].shape[1]} inputs, but gets {len(bias)}")
        else:
            weight, bias = step[0] @ weight, step[0] @ bias + step[1]
    return [*layers, (weight, bias)]


def _steps(module: Any, name: str) -> Iterator[Layer | None]:
    """Each linear step, and None for each ReLU. A subclass may compute anything, and is refused."""
    kind = type(module).__name__
    is_stock = type(module).__module__.startswith(("torch.nn.", "torch_geometric.nn."))
    if getattr(module, "_forward_hooks", None) or getattr(module, "_forward_pre_hooks", None):
        raise Error(f"{name} has a forward hook, such as a weight norm, which may compute anything; remove it first")
    if isinstance(module, (list, tuple)) or (is_stock and kind == "Sequential" and hasattr(module, "append")):
        for at, child in enumerate(module):
            yield from _steps(child, f"{name}[{at}]")
    elif is_stock and kind == "Linear":
        yield _layer(module.weight, module.bias)
    elif is_stock and kind == "BatchNorm1d" and module.track_running_stats:
        yield _batch_norm(module)
    elif is_stock and kind == "ReLU":
        yield None
    elif not (is_stock and kind in _IDLE):
        raise Error(
            f"{name} is a {kind}, which is not supported; the decoder must be a torch.nn.Sequential "
            "of Linear, ReLU, BatchNorm1d, Dropout and Identity layers, or a list of each layer's (weight, bias)"
        )


def _batch_norm(module: Any) -> Layer:
    """Once training is over, it scales and shifts each value."""
    import numpy as np

    gain, shift = (as_array(module.weight), as_array(module.bias)) if module.affine else (1.0, 0.0)
    gain = gain / np.sqrt(as_array(module.running_var) + module.eps)
    return _layer(np.diag(gain), shift - gain * as_array(module.running_mean))


def _with_relus(layers: Any) -> Iterator[Layer | None]:
    for at, (weight, bias) in enumerate(layers):
        if at > 0:
            yield None
        yield _layer(weight, bias)


def _layer(weight: Any, bias: Any) -> Layer:
    import numpy as np

    weight = as_array(weight).astype(float)
    bias = np.zeros(len(weight)) if bias is None else as_array(bias).astype(float)
    if weight.ndim != 2 or bias.shape != weight.shape[:1]:
        raise Error(f"a layer needs a row of weights for each bias, but the shapes are {weight.shape} and {bias.shape}")
    if not (np.isfinite(weight).all() and np.isfinite(bias).all()):
        raise Error("the decoder has a weight that is not finite")
    return weight, bias
