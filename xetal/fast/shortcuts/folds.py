"""Shortcuts for reducing."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from xetal.fast.batches import budget
from xetal.fast.threads import share_out
from xetal.language.primitives.arithmetic import add
from xetal.language.primitives.axes import Axes
from xetal.language.primitives.foldings import Folding
from xetal.language.primitives.record import scalar_of
from xetal.language.primitives.scalar import Scalar
from xetal.language.values.arrays import INT, Array, Value, as_value

SHORT = 48  # a row of up to this many items is short


def fold(x: Array, function: Scalar) -> Value:
    if not function.folding:
        return None
    if x.ndim == 1:
        return _fold_long_vector(x, function.folding)
    # NumPy has an overhead for each row, so short rows are copied and folded a column at a time.
    is_along_rows = abs(x.strides[0]) == x.itemsize
    is_short = is_along_rows and len(x) <= SHORT and x.size > 8 * len(x) ** 2
    if x.size <= 2 * budget.BLOCK or not is_along_rows:
        return function.folding.fold(x.copy()) if is_short else None
    parts = each_block(lambda it: function.folding.fold(it.copy() if is_short else it), x, 1)
    return parts and np.concatenate(parts)


def _fold_long_vector(x: Array, folding: Folding) -> Value:
    """Each block of Ints is measured and folded while it is in the cache."""
    if x.dtype != INT or x.size <= 2 * budget.BLOCK:
        return None

    def folded(block: Array) -> Value:
        return (
            folding.ufunc.reduce(block, dtype=folding.dtype)
            if folding.regroups(block, len(x))
            else None
        )

    parts = each_block(folded, x, 0)
    return parts and folding.ufunc.reduce(np.array(parts), dtype=folding.dtype)


def each_block(work: Callable[[Array], Value], x: Array, axis: int) -> list[Value] | None:
    """Run `work` on x's blocks along an axis, in several threads. None if any result is None."""
    length, before = x.shape[axis], (slice(None),) * axis
    step = max(2 * budget.BLOCK // (x.size // length), 1)
    blocks = [x[(*before, slice(at, at + step))] for at in range(0, length, step)]
    results: list[Value] = [None] * len(blocks)

    def do(index: int) -> None:
        results[index] = work(blocks[index])

    share_out(do, range(len(blocks)))
    return None if any(each is None for each in results) else results


def sum_on_axes(x: Array, axes: Axes, dtype: Any, f: Value) -> Value:
    """A sum of Ints along several axes at once, with no array in between."""
    if scalar_of(f) is add and max(axes) <= x.ndim and x.size:
        if add.folding.regroups(x, prod(x.shape[axis - 1] for axis in axes)):
            return as_value(np.add.reduce(x, tuple(axis - 1 for axis in axes), INT))
    return None


def windows(x: Array, function: Scalar, width: int) -> Value:
    may_regroup = width > 4 and function.folding and function.folding.regroups(x, width)
    return _doubled(function, width, x) if may_regroup else None


def _doubled(call: Callable[..., Any], width: int, x: Array) -> Any:
    """Each window from two of half its width, so that the cost is the logarithm of the width."""
    if width == 1:
        return x
    half = width // 2
    halves = _doubled(call, half, x)
    pairs = call(halves[:-half], halves[half:])
    return call(pairs[:-1], x[width - 1 :]) if width % 2 else pairs
