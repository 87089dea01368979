"""Traversals of the values that are nested in tuples, boxes and functions."""

from collections.abc import Callable, Iterable, Iterator
from typing import Self

import numpy as np
from numpy import ndarray

from xetal.language.values.arrays import OBJECT, Box, Value
from xetal.language.values.functions import Function, closure


class Holder:
    """A base for other kinds of value that hold one inside, so that `map_leaves` can reach it."""

    value: Value

    def holding(self, value: Value) -> Self:
        raise NotImplementedError


def map_leaves(change: Callable[[Value], Value], value: Value, functions: bool = True) -> Value:
    """The same value, with a change made to each scalar, flat array or slot inside it.

    Without `functions`, a function is a leaf itself.
    """

    def each(parts: Iterable[Value]) -> tuple[Value, ...]:
        return tuple([map_leaves(change, part, functions) for part in parts])

    if type(value) is tuple:
        return each(value)
    if type(value) is Box:
        return Box(map_leaves(change, value.content, functions))
    if type(value) is ndarray and value.dtype == OBJECT:
        return np.fromiter(each(value.flat), OBJECT, value.size).reshape(value.shape)
    if type(value) is Function and functions and (value.closure or value.given):
        f = closure(value.closure[0], each(value.closure[1])) if value.closure else value
        return Function(f.call, value.needs, each(value.given), value.lazy, f.builtin, f.closure)
    if isinstance(value, Holder) and functions:
        return value.holding(map_leaves(change, value.value))
    return change(value)


def leaves_of(value: Value) -> list[Value]:
    """What `map_leaves` would change, in its order."""
    found: list[Value] = []
    map_leaves(found.append, value)
    return found


def walk(value: Value) -> Iterator[Value]:
    """Yield the value, and then everything inside its tuples and boxes, depth first."""
    yield value
    if type(value) is Box:
        yield from walk(value.content)
    elif type(value) is tuple or (type(value) is ndarray and value.dtype == OBJECT):
        for part in getattr(value, "flat", value):
            yield from walk(part)
