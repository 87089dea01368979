"""The abstract values: what is known of a value before the run.

A small value that is wholly known is just itself, and so is a function. A tuple or a box may hold
abstract values. An array or a scalar whose items are not all known is an `AbstractArray`. `UNKNOWN`
is the top of the lattice: it could be anything.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.language.values.arrays import BOOL, INT, OBJECT, Box, Value, as_array, as_value
from xetal.language.values.nested import map_leaves, walk
from xetal.tracing.shapes import HOLE, SMALL

PartialShape = tuple[int | None, ...]  # None is an extent that is not known

UNKNOWN: Value = object()

_ARRAYS = (bool, int, float, np.uint32, ndarray)
_PART = 8  # items that a scalar, box or tuple counts as, since Python has to look at each


@dataclass(frozen=True, slots=True)
class AbstractArray:
    """An array or a scalar whose items are not all known."""

    shape: PartialShape | None  # None if even its rank is not known
    dtype: Any  # OBJECT also stands for any type, inside a generic function
    ints: tuple[int, ...] | None = None  # its items in order, with holes, if any are known


def as_abstract(value: Value) -> AbstractArray | None:
    """An array or a scalar as an `AbstractArray`, which keeps its items if they are a few Ints."""
    if type(value) is AbstractArray:
        return value
    if type(value) is Box:
        return AbstractArray((), OBJECT)
    if type(value) not in _ARRAYS:
        return None
    array = as_array(value)
    is_kept = array.dtype in (INT, BOOL) and 0 < array.size <= SMALL
    return AbstractArray(
        array.shape, array.dtype, tuple(array.ravel().tolist()) if is_kept else None
    )


def of_ints(shape: Any, ints: list[int]) -> Value:
    """The array of these Ints, some of which may be holes."""
    if HOLE not in ints:
        return as_value(np.array(ints, INT).reshape(shape))
    return AbstractArray(shape, INT, tuple(ints) if set(ints) != {HOLE} else None)


def partial_shape(value: Value) -> PartialShape | None:
    if type(value) is AbstractArray or type(value) is ndarray:
        return value.shape
    return () if type(value) in _ARRAYS or type(value) is Box else None


def map_parts(change: Callable[[Value], Value], value: Value) -> Value:
    """The value, with a change made to all that its tuples and boxes hold, functions included."""
    return map_leaves(change, value, functions=False)


def may_hide_functions(value: Value) -> bool:
    """Whether some part of a value is so little known that it could be a function, or hold one."""
    return any(
        it is UNKNOWN or (type(it) is AbstractArray and it.dtype == OBJECT) for it in walk(value)
    )


def size_of(value: Value, most: int) -> int:
    """How many items it has, with those in its tuples and boxes. Counting stops past `most`.

    An empty array counts as if its empty axes were not there: it may still have many cells.
    """
    size = 0
    for part in walk(value):
        size += prod(filter(None, part.shape)) if type(part) is ndarray else _PART
        if size > most:
            break
    return size


def without_items(value: Value) -> Value:
    """The same tuples and boxes, around arrays of which only the shapes are known."""

    def shape_only(part: Value) -> Value:
        array = as_abstract(part)
        return (
            AbstractArray(array.shape, array.dtype) if array else None if part is None else UNKNOWN
        )

    return map_parts(shape_only, value)


def key_of(value: Value) -> Any:
    """A hashable key, equal for equal abstract values. A function equals only itself."""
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


def join(one: Value, other: Value) -> Value:
    """The least upper bound: what is known of a value that is one or the other."""
    if type(one) is type(other) is tuple and len(one) == len(other):
        return tuple([join(*pair) for pair in zip(one, other, strict=True)])
    if type(one) is type(other) is Box:
        return Box(join(one.content, other.content))
    if key_of(one) == key_of(other):
        return one
    if _is_boxes(one) and _is_boxes(other) and one.shape == other.shape:
        parts = join(tuple(one.flat), tuple(other.flat))
        return np.fromiter(parts, OBJECT, one.size).reshape(one.shape)
    x, y = as_abstract(one), as_abstract(other)
    if not (x and y):
        return UNKNOWN
    if x.ints and y.ints and x.shape == y.shape:
        return of_ints(
            x.shape, [a if a == b else HOLE for a, b in zip(x.ints, y.ints, strict=True)]
        )
    dtype = y.dtype if x.dtype == BOOL or 0 in (x.shape or ()) else x.dtype
    return AbstractArray(common_shape(x.shape, y.shape), dtype)


def _is_boxes(value: Value) -> bool:
    return type(value) is ndarray and all(type(item) is Box for item in value.flat)


def common_shape(one: PartialShape | None, other: PartialShape | None) -> PartialShape | None:
    if one is None or other is None or len(one) != len(other):
        return None
    return tuple([a if a == b else None for a, b in zip(one, other, strict=True)])
