"""What is known of a value before the run.

A small value that is wholly known is just itself, and so is a function. A tuple or a box may hold
values that are not. Any other is `Unseen` if it is surely an array or a scalar, or else `UNKNOWN`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.runtime.values import BOOL, INT, OBJECT, Box, Value, as_array, as_value
from xetal.tracing.shapes import HOLE, SMALL

PartialShape = tuple[int | None, ...]  # None is an extent that is not known

UNKNOWN: Value = object()

_ARRAYS = (bool, int, float, np.uint32, ndarray)
_PART = 8  # items that a scalar, box or tuple counts as, since Python has to look at each


@dataclass(frozen=True, slots=True)
class Unseen:
    """An array or a scalar whose items are not all known."""

    shape: PartialShape | None  # None if even its rank is not known
    dtype: Any
    ints: tuple[int, ...] | None = None  # its items in order, with holes, if any are known


def unseen(value: Value) -> Unseen | None:
    """Any array or scalar in that form. It keeps the items of a few Ints."""
    if type(value) is Unseen:
        return value
    if type(value) is Box:
        return Unseen((), OBJECT)
    if type(value) not in _ARRAYS:
        return None
    array = as_array(value)
    is_kept = array.dtype in (INT, BOOL) and 0 < array.size <= SMALL
    return Unseen(array.shape, array.dtype, tuple(array.ravel().tolist()) if is_kept else None)


def of_ints(shape: Any, ints: list[int]) -> Value:
    """The array of these Ints, some of which may be holes."""
    if HOLE not in ints:
        return as_value(np.array(ints, INT).reshape(shape))
    return Unseen(shape, INT, tuple(ints) if set(ints) != {HOLE} else None)


def partial_shape(value: Value) -> PartialShape | None:
    if type(value) is Unseen or type(value) is ndarray:
        return value.shape
    return () if type(value) in _ARRAYS or type(value) is Box else None


def map_parts(change: Callable[[Value], Value], value: Value) -> Value:
    """The value, with a change made to all that its tuples and boxes hold."""
    if type(value) is tuple:
        return tuple([map_parts(change, part) for part in value])
    if type(value) is Box:
        return Box(map_parts(change, value.content))
    if type(value) is ndarray and value.dtype == OBJECT and value.size:
        parts = [map_parts(change, part) for part in value.flat]
        return np.fromiter(parts, OBJECT, value.size).reshape(value.shape)
    return change(value)


def parts_of(value: Value) -> list[Value]:
    found: list[Value] = []
    map_parts(found.append, value)
    return found


def has_unknown(value: Value) -> bool:
    return any(part is UNKNOWN for part in parts_of(value))


def size_of(value: Value, most: int) -> int:
    """How many items it has, with those in its tuples and boxes. Counting stops past `most`.

    An empty array counts as if its empty axes were not there: it may still have many cells.
    """
    size, waiting = 0, [value]
    while waiting and size <= most:
        value = waiting.pop()
        size += prod(filter(None, value.shape)) if type(value) is ndarray else _PART
        if type(value) is Box:
            waiting.append(value.content)
        elif type(value) is tuple:
            waiting += value
        elif type(value) is ndarray and value.dtype == OBJECT and size <= most:
            waiting += value.flat
    return size


def without_items(value: Value) -> Value:
    if type(value) is tuple:
        return tuple([without_items(part) for part in value])
    if type(value) is Box:
        return Box(without_items(value.content))
    array = unseen(value)
    return Unseen(array.shape, array.dtype) if array else UNKNOWN if value is not None else None


def key_of(value: Value) -> Any:
    """Equal for values of which the same is known. A function equals only itself."""
    if type(value) is tuple:
        return tuple([key_of(part) for part in value])
    if type(value) is Box:
        return Box, key_of(value.content)
    if type(value) is ndarray:
        items = key_of(tuple(value.flat)) if value.dtype == OBJECT else value.tobytes()
        return value.dtype, value.shape, items
    if type(value) is np.uint32:
        return chr(value)
    if type(value) is float:
        return value.hex()  # which tells -0.0 from 0.0, and finds NaN equal to itself
    return value


def either(one: Value, other: Value) -> Value:
    """What is known of a value that is one or the other."""
    if type(one) is type(other) is tuple:
        return tuple([either(*pair) for pair in zip(one, other, strict=True)])
    if type(one) is type(other) is Box:
        return Box(either(one.content, other.content))
    if key_of(one) == key_of(other):
        return one
    x, y = unseen(one), unseen(other)
    if not (x and y):
        return UNKNOWN
    if x.ints and y.ints and x.shape == y.shape:
        return of_ints(
            x.shape, [a if a == b else HOLE for a, b in zip(x.ints, y.ints, strict=True)]
        )
    dtype = y.dtype if x.dtype == BOOL or 0 in (x.shape or ()) else x.dtype
    return Unseen(common_shape(x.shape, y.shape), dtype)


def common_shape(one: PartialShape | None, other: PartialShape | None) -> PartialShape | None:
    if one is None or other is None or len(one) != len(other):
        return None
    return tuple([a if a == b else None for a, b in zip(one, other, strict=True)])
