"""What a graph's NumPy code calls, where one call of NumPy will not do."""

import math
from typing import Any

import numpy as np

from xetal.language.primitives import core
from xetal.language.primitives.arithmetic import maximum
from xetal.language.primitives.scalar import Scalar
from xetal.language.values.arrays import FLOAT, Array, Shape

_SHORT_ROW = 64  # items


def store(result: Array, out: Array) -> None:
    out[...] = result


def all_hold(mask: Array) -> bool:
    return bool(np.count_nonzero(mask) == mask.size)


def reshapes_freely(x: Array, shape: Shape) -> bool:
    try:
        x.reshape(shape, copy=False)
    except ValueError:
        return False
    return True


def sum_of_squares(x: Array) -> Any:
    """One quick pass. It is NaN if an item is, and infinite if one is infinite or huge."""
    items = x.ravel("K")
    return items.dot(items)


def is_finite(x: Array) -> bool:
    return math.isfinite(sum_of_squares(x)) or bool(np.isfinite(x).all())


def _needs_correcting(extremes: Array, exact: bool) -> bool:
    """NumPy's maximum and minimum differ from the language's only on NaN, and in the sign of 0."""
    return math.isnan(sum_of_squares(extremes)) or (
        exact and np.count_nonzero(extremes) < extremes.size
    )


def fold_extremes(function: Scalar, exact: bool, x: Array, out: Array) -> None:
    is_along_short_rows = x.strides[0] == x.itemsize and len(x) <= _SHORT_ROW <= out.size
    columns = x.copy() if is_along_short_rows else x  # NumPy would start afresh for each row
    (np.maximum if function is maximum else np.minimum).reduce(columns, 0, None, out)
    if _needs_correcting(out, exact):
        out[...] = core.fold(function, _double(x))


def pair_extremes(function: Scalar, exact: bool, x: Array, y: Array, out: Array) -> None:
    (np.maximum if function is maximum else np.minimum)(x, y, out=out)
    if _needs_correcting(out, exact):
        out[...] = function.bulk(x, y)


def fold(function: Scalar, x: Array) -> Any:
    return core.fold(function, _double(x))


def gather(x: Array, indices: Array, out: Array) -> None:
    if x.flags.c_contiguous:  # `take` would first copy the whole of a view
        x.take(indices, 0, out, "clip")
    else:
        out[...] = x[indices]


def grade(x: Array) -> Array:
    return core.grade(_double(x))


def scan(function: Scalar, exact: bool, x: Array) -> Array:
    return core.scan(function, _double(x), exact)


def _double(x: Array) -> Array:
    """The language's own code takes only double precision."""
    return x.astype(FLOAT, copy=False) if x.dtype.kind == "f" else x
