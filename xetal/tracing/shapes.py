"""Shape checking: a built-in runs on stand-ins that have a shape and a dtype, but no items.

So its own code works out the shape of its result, or raises its own error. The items of small Int
arrays are tracked as they are rearranged, since they may become a shape, as in `(t_ally x) c_at 2`.
"""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import Any, NoReturn

import numpy as np

from xetal.language.primitives import core
from xetal.language.primitives.core import Index, Patch
from xetal.language.primitives.record import Builtin
from xetal.language.primitives.scalar import Scalar, is_float
from xetal.language.values.arrays import (
    BOOL,
    FLOAT,
    INT,
    MIN_INT,
    OBJECT,
    Array,
    Shape,
    Value,
    as_array,
    shape_of,
)
from xetal.language.values.slots import Slot
from xetal.language.values.traced import Tracer
from xetal.tracing.stand_in import StandIn

SMALL = 1024  # items; those of a larger array are never kept
LONGEST = 2**21  # the longest axis to follow, since built-ins make real vectors of its indices
HOLE = MIN_INT  # marks an item that is not known, in an array of Ints


class UnknowableError(Exception):
    """The result cannot be told before the run."""


def refuse(*arguments: object) -> NoReturn:
    raise UnknowableError


class Blank(StandIn):
    """A stand-in that has only a shape and a dtype, and perhaps some known Ints."""

    __slots__ = ("ints",)

    tracer: "Shaper"

    def __init__(self, tracer: "Shaper", shape: Shape, dtype: Any, ints: Array = None) -> None:
        self.tracer, self.shape, self.dtype = tracer, shape, dtype
        self.ints = ints  # its items, with holes, if any are known

    def __len__(self) -> int:
        return self.shape[0] if self.shape[0] <= LONGEST else refuse()

    def __iter__(self) -> Iterator[Value]:
        self.tracer.charge(len(self))
        return iter([self[0]] * len(self)) if self.ints is None else super().__iter__()

    content = flat = property(refuse)  # the contents of its boxes are not known


class Shaper(Tracer):
    """The shape rules. A subclass limits the work, and answers when a built-in asks for items."""

    def charge(self, steps: int) -> None:
        raise NotImplementedError

    def blank(self, shape: Shape, dtype: Any, ints: Array = None) -> Array:
        self.charge(1)
        return np.empty(shape, dtype) if 0 in shape else Blank(self, shape, dtype, ints)

    def _moved(self, shape: Shape, parts: Sequence[Array], move: Callable[..., Value]) -> Array:
        """A stand-in whose items are those of the parts, as `move` arranges them."""
        dtype = parts[0].dtype
        is_followed = dtype in (INT, BOOL) and max(prod(shape), parts[0].size) <= SMALL
        if is_followed and any(type(it) is not Blank or it.ints is not None for it in parts):
            return self.blank(shape, dtype, np.asarray(move(*map(ints_of, parts)), INT))
        return self.blank(shape, dtype)

    def unwrap(self, x: Blank) -> Array:
        return refuse() if x.dtype == OBJECT else np.zeros(1, x.dtype)

    def call_opaque(self, record: Builtin, arguments: Sequence[Value]) -> Value:
        raise UnknowableError

    def before_effect(self, what: str) -> None:
        raise UnknowableError

    def before_assign(self, slot: Slot) -> None:
        raise UnknowableError

    # The core operations

    def holds(self, x: Blank) -> bool:
        """The items are unknown, so assume that they pass the check."""
        return True

    def dice(self) -> NoReturn:
        raise UnknowableError

    def itemwise(self, function: Scalar, arguments: Sequence[Value], exact: bool) -> Array:
        shapes = {shape_of(each) for each in arguments} - {()}
        shape = np.broadcast_shapes(*shapes) if len(shapes) > 1 else next(iter(shapes), ())
        return self.blank(shape, _dtype(function, arguments))

    def reshape(self, x: Blank, shape: Shape) -> Array:
        return self._moved(shape, [x], lambda ints: ints.reshape(shape))

    def transpose(self, x: Blank, order: Sequence[int]) -> Array:
        return self.blank(tuple(x.shape[axis] for axis in order), x.dtype)

    def cut(self, x: Blank, index: Index) -> Array:
        weightless = np.empty(x.shape, "V0")  # its items take no memory
        return self._moved(weightless[(*index, ...)].shape, [x], lambda ints: ints[index])

    def overlay(self, shape: Shape, patches: Sequence[Patch]) -> Array:
        return self.blank(shape, patches[0][0].dtype)

    def spread(self, x: Blank, shape: Shape) -> Array:
        return self._moved(shape, [x], lambda ints: core.spread(ints, shape))

    def join(self, parts: Sequence[Array], axis: int) -> Array:
        shape = list(parts[0].shape)
        shape[axis] = sum(part.shape[axis] for part in parts)
        return self._moved(tuple(shape), parts, lambda *ints: core.join(ints, axis))

    def gather(self, x: Array, indices: Value) -> Array:
        shape = shape_of(indices) + x.shape[1:]
        if self.owns(indices):
            return self.blank(shape, x.dtype)
        return self._moved(shape, [x], lambda ints: core.gather(ints, indices))

    def scatter(self, x: Array, indices: Array, cells: Array, adds: bool) -> Array:
        return self.blank(x.shape, np.result_type(x.dtype, cells.dtype))

    def fold(self, function: Scalar, x: Blank) -> Array:
        return self.blank(x.shape[1:], _dtype(function, [x]))

    def scan(self, function: Scalar, x: Blank, exact: bool) -> Array:
        return self.blank(x.shape, _dtype(function, [x]))

    def sort(self, x: Blank) -> Array:
        return self.blank(x.shape, x.dtype)

    def grade(self, x: Blank) -> Array:
        return self.blank(x.shape, INT)

    def product(self, x: Array, y: Array, exact: bool) -> Array:
        first = np.broadcast_shapes(x.shape[:-2], y.shape[:-2])
        return self.blank((*first, x.shape[-2], y.shape[-1]), FLOAT if is_float(x) else INT)


def ints_of(x: Array) -> Array:
    """The items of a small array of Ints, with a hole for each that is not known."""
    if type(x) is Blank:
        return np.full(x.shape, HOLE, INT) if x.ints is None else x.ints
    return x.astype(INT, copy=False)


def _dtype(function: Scalar, arguments: Sequence[Value]) -> Any:
    if function.result is not None:
        return function.result
    first = as_array(arguments[0]).dtype
    return FLOAT if any(map(is_float, arguments)) else INT if first == BOOL else first
