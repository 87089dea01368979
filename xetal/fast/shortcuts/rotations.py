"""Rotations by consecutive amounts, as overlapping views of one padded copy."""

import numpy as np
from numpy import ndarray

from xetal.language.primitives.rearranging import part
from xetal.language.values.arrays import OBJECT, Array, Value


def as_windows(x: Array, amounts: Array, axes: list[int]) -> Value:
    if type(amounts) is not ndarray or x.dtype == OBJECT:
        return None
    first, last = int(amounts.item(0)), int(amounts.item(-1))
    step = 1 if first <= last else -1
    if amounts.tolist() != list(range(first, last + step, step)[: len(amounts) + 1]):
        return None
    return _windows(min(first, last), len(amounts), x, axes)[(slice(None, None, step),) * len(axes)]


def _windows(least: int, count: int, x: Array, axes: list[int]) -> Array:
    padded = x
    for axis in axes:
        length = x.shape[axis]
        laps, rest = divmod(least % length + count - 1, length)
        parts = [part(padded, axis, least % length, None), *[padded] * laps]
        padded = np.concatenate([*parts, part(padded, axis, 0, rest)], axis)
    padded = np.ascontiguousarray(padded)
    strides = (*(padded.strides[axis] for axis in axes), *padded.strides)
    return ndarray((count,) * len(axes) + x.shape, x.dtype, padded, strides=strides)
