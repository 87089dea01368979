"""The numbers and characters inside a value, however tuples, boxes and functions hold them."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy import ndarray

from xetal.runtime.functions import Delayed, Function, closure
from xetal.runtime.values import OBJECT, Box, Value


def map_leaves(change: Callable[[Value], Value], value: Value, lazy: bool = True) -> Value:
    """The same value, with a change made to each scalar, flat array or cell inside it.

    Without `lazy`, a lazy argument is left as it is. A copy of one would be evaluated again.
    """

    def each(parts: Iterable[Value]) -> tuple[Value, ...]:
        return tuple([map_leaves(change, part, lazy) for part in parts])

    if type(value) is tuple:
        return each(value)
    if type(value) is Box:
        return Box(map_leaves(change, value.content, lazy))
    if type(value) is ndarray and value.dtype == OBJECT:
        return np.fromiter(each(value.flat), OBJECT, value.size).reshape(value.shape)
    if type(value) is Delayed and lazy:
        return Delayed(*each((value.compute, value.value)))
    if type(value) is Function and (value.closure or value.given):
        f = closure(value.closure[0], each(value.closure[1])) if value.closure else value
        return Function(f.call, value.needs, each(value.given), value.lazy, f.builtin, f.closure)
    return change(value)


def leaves_of(value: Value) -> list[Value]:
    """What `map_leaves` would change, in its order."""
    found: list[Value] = []
    map_leaves(found.append, value)
    return found
