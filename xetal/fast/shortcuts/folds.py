"""Shortcuts for reducing."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from xetal.fast import budget
from xetal.primitives.arithmetic import add
from xetal.primitives.axes import Axes
from xetal.primitives.record import scalar_of
from xetal.primitives.scalar import Scalar
from xetal.runtime.values import INT, Array, Value, as_value

_SHORT = 48  # items in a row


def fold(x: Array, function: Scalar) -> Value:
    """Along short rows NumPy starts afresh for each. A column at a time is much quicker."""
    is_along_rows = x.ndim > 1 and abs(x.strides[0]) == x.itemsize and len(x) <= _SHORT
    if not (is_along_rows and function.folding and x.size > 8 * len(x) ** 2):
        return None
    if x.size <= budget.BLOCK:
        return function.folding.fold(x.copy())
    step = max(budget.BLOCK // (x.size // x.shape[1]), 1)
    blocks = (x[:, at : at + step].copy() for at in range(0, x.shape[1], step))
    parts = [function.folding.fold(block) for block in blocks]
    return None if any(part is None for part in parts) else np.concatenate(parts)


def sum_on_axes(x: Array, axes: Axes, dtype: Any, f: Value) -> Value:
    """A sum of Ints along several axes at once, with no array in between."""
    if scalar_of(f) is add and max(axes) <= x.ndim and x.size:
        if add.folding.regroups(x, prod(x.shape[axis - 1] for axis in axes)):
            return as_value(np.add.reduce(x, tuple(axis - 1 for axis in axes), INT))
    return None


def windows(x: Array, function: Scalar, width: int) -> Value:
    is_free = width > 4 and function.folding and function.folding.regroups(x, width)
    return _doubled(function, width, x) if is_free else None


def _doubled(call: Callable[..., Any], width: int, x: Array) -> Any:
    """Each window from two of half its width, so that the cost is the logarithm of the width."""
    if width == 1:
        return x
    half = width // 2
    halves = _doubled(call, half, x)
    pairs = call(halves[:-half], halves[half:])
    return call(pairs[:-1], x[width - 1 :]) if width % 2 else pairs
