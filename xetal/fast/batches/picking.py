"""The quickest ways to pick out the items that take a branch, and to put their results back."""

from typing import Any

import numpy as np

from xetal.language.values.arrays import Array, Shape
from xetal.tracing.frames import ByIndices


class ByMask:
    """Selects by a mask, which is NumPy's quickest way to take nearly all of a vector."""

    def __init__(self, mask: Array, size: int) -> None:
        self.indices, self.size = mask, size

    def take(self, rows: Array) -> Array:
        return rows[self.indices]


class AllBut:
    """Keeps every item, but overwrites those of the other branch with one of this branch."""

    def __init__(self, mask: Array, others: Array) -> None:
        self._others, self._model, self.size = others, int(mask.argmax()), len(mask)

    def take(self, rows: Array) -> Array:
        rows = rows.copy()
        rows[self._others] = rows[self._model]
        return rows


def selections(test: Array, taking: int, is_light: bool) -> list[Any]:
    """A selection for each branch. If the function `is_light`, spare work beats picking."""
    if 2 * taking < len(test):
        return selections(~test, len(test) - taking, is_light)[::-1]
    others = (~test).nonzero()[0]
    if is_light:
        return [AllBut(test, others), ByIndices(others)]
    is_nearly_all = len(others) * 64 < taking
    most = ByMask(test, taking) if is_nearly_all else ByIndices(test.nonzero()[0])
    return [most, ByIndices(others)]


def put_together(first: Array, second: Array, picked: list[Any], shape: Shape) -> Array:
    if type(picked[1]) is AllBut:
        return put_together(second, first, picked[::-1], shape)
    dtype, has_all = np.result_type(first, second), type(picked[0]) is AllBut
    if has_all and (first.shape, first.dtype) == (shape, dtype):
        merged = first  # such a branch works on copies, so nothing else has this
    else:
        merged = np.empty(shape, dtype)
        merged[... if has_all else picked[0].indices] = first
    merged[picked[1].indices] = second
    return merged
