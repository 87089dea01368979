"""Shortcuts for arithmetic."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from xetal.fast.batches import budget
from xetal.language.primitives.core import numpy_product
from xetal.language.primitives.random import MIXING
from xetal.language.primitives.scalar import magnitude
from xetal.language.values.arrays import FLOAT, INT, Array, Value

_STEPS = 2048  # points to a unit, in the tables of the error functions


def remainders(x: Array, y: Value) -> Value:
    """Remainders by way of quotients, since NumPy divides by one number far more quickly."""
    if type(y) is not int or y < 1 or not x.ndim:
        return None
    if not y & (y - 1):
        return x & (y - 1)
    multiples = x // y
    multiples *= y
    return np.subtract(x, multiples, out=multiples)


def preferred(x: Array, y: Value, prefers: np.ufunc, extreme: np.ufunc) -> Value:
    """NumPy's maximum or minimum, corrected for ties and NaN. That is quicker than `np.where`."""
    chosen = extreme(x, y)
    if x.dtype.kind == "f":
        np.copyto(chosen, x, where=x == y)
        np.copyto(chosen, y, where=x != x)
    return chosen


def faces(states: Array, sides: Value) -> Value:
    """Roll dice that all have the same number of sides, in place and with one divisor."""
    if (
        any(getattr(sides, "strides", ()))
        or np.broadcast_shapes(states.shape, np.shape(sides)) != states.shape
    ):
        return None
    count, draws = int(np.asarray(sides).flat[0]), states.astype(np.uint64)
    for shift, factor in MIXING:
        draws ^= draws >> shift
        draws *= factor
    draws ^= draws >> 31
    if draws.max() >= 2**64 - 1 - (2**64 - 1) % count:
        return None
    rolls = remainders(draws, count).view(INT)
    rolls += 1
    return rolls


def int_product(x: Array, y: Array) -> Value:
    """Multiply Ints as Floats, through BLAS, if Floats can hold every sum exactly."""
    if min(*x.shape[-2:], y.shape[-1]) > 16 and magnitude(x) * magnitude(y) * x.shape[-1] < 2**53:
        return numpy_product(x.astype(FLOAT), y.astype(FLOAT)).astype(INT)
    return None


def erf(x: Array) -> Array:
    results = _from_table(x, math.erf, -6, 6, 1.0)
    return np.copysign(results, x, out=results)


def erfc(x: Array) -> Array:
    return _from_table(x, math.erfc, -6, 28, -1.0)


@cache
def _table(function: Callable[[float], float], low: int, high: int) -> Array:
    points = np.arange(low * _STEPS, high * _STEPS + 1) / _STEPS
    return np.fromiter(map(function, points.tolist()), FLOAT)


def _from_table(
    x: Array, function: Callable[[float], float], low: int, high: int, sign: float
) -> Array:
    """The value at the nearest point of a table, plus the area under the bell from there to x.

    Outside `low` to `high` the function is constant. Over a step h with midpoint m, the area is
    h * exp(-m^2) * (1 + h^2 * (m^2 / 6 - 1 / 12)), to within the last digit or so.
    """
    table, items, results = _table(function, low, high), x.reshape(-1), np.empty(x.shape)
    size, height = max(budget.BLOCK // 4, 1), sign * 2 / math.sqrt(math.pi)
    for start in range(0, x.size, size):
        some = np.clip(items[start : start + size], low, high, dtype=FLOAT)
        nearest = np.rint(some * _STEPS)
        h = some - nearest * (1 / _STEPS)
        square = np.square(some - 0.5 * h)
        area = (square * (height / 6) - height / 12) * np.square(h) + height
        area *= h * np.exp(-square)
        indices = (nearest - low * _STEPS).astype(np.intp)
        np.add(
            table.take(indices, mode="clip"), area, out=results.reshape(-1)[start : start + size]
        )
    return results
