"""Gradients, in reverse mode: record what is done to some Floats, then go back over the record.

For each argument that depends on the inputs, a step keeps a *pull*: a function from g, the slope of
the final result by the step's value, to its slope by that argument. `backward.py` runs the pulls.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from math import prod
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from xetal.primitives import core
from xetal.primitives.arithmetic import (
    absolute,
    add,
    constant,
    divide,
    maximum,
    minimum,
    multiply,
    negate,
    subtract,
)
from xetal.primitives.core import Index
from xetal.primitives.logic import equal, less
from xetal.primitives.record import Builtin
from xetal.primitives.scalar import Scalar, is_float, itemwise
from xetal.runtime.errors import XetalError
from xetal.runtime.host import Slot, host
from xetal.runtime.leaves import leaves_of, map_leaves
from xetal.runtime.source import Span
from xetal.runtime.traced import tracers, underlying
from xetal.runtime.values import FLOAT, INT, Array, Shape, Value, as_array, as_value, shape_of
from xetal.tracing.slopes import SLOPES, over, when
from xetal.tracing.tracer import StandIn, Tracer

Pull = Callable[..., Value]
Link = tuple[int, Pull, Shape]  # the step that made an argument, its pull, and its shape

# A step is its links; what its pulls take after g; how to run one with care; and its place.
# With care, a slope of 0 wins over an infinite one, so that an unused item does no harm.
Step = tuple[list[Link], tuple[Value, ...], Any, Span | None]


class Taped(StandIn):
    """A Float value that depends on the inputs, and the number of the step that made it."""

    __slots__ = ("step", "value")

    def __init__(self, tape: "Tape", value: Value, step: Step) -> None:
        self.tracer, self.value, self.step = tape, value, len(tape.steps)
        self.shape, self.dtype = getattr(value, "shape", ()), FLOAT
        tape.steps.append(step)


class Cells(NamedTuple):
    """A slope that is zero except in some cells. Were it made whole, a loop would be quadratic."""

    indices: Array
    cells: Array


class Tape(Tracer):
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._host = host()
        self._changed: set[Slot] = set()

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        if exception[0]:
            self.close()
        while self._changed:  # a Float that left by a `!` variable is plain from now on
            slot = self._changed.pop()
            slot.value = map_leaves(self.unwrap, slot.value)

    def close(self) -> None:
        """Let go of the record now, whoever may still hold a stand-in."""
        self.steps.clear()

    def watch(self, value: Value) -> Taped:
        """A stand-in for an input."""
        return Taped(self, value, ([], (), None, None))

    def record(self, value: Value, *pulls: tuple[Value, Pull]) -> Value:
        """A stand-in for the value of a step, given each of its arguments with a pull."""
        if 0 in shape_of(value):
            return value
        links = [
            (x.step, pull, x.shape) for x, pull in pulls if type(x) is Taped and x.tracer is self
        ]
        return Taped(self, as_value(value), (links, (), None, self._host.place))

    def _links(self, arguments: Sequence[Value], pulls: Any) -> tuple[list[Value], list[Link]]:
        """The arguments without this tape's stand-ins, and a link for each that has a pull."""
        values, links = list(arguments), []
        for at, x in enumerate(arguments):
            if type(x) is Taped and x.tracer is self:
                values[at] = x.value
                if pulls:
                    links.append((x.step, pulls[at], x.shape))
        return values, links

    def unwrap(self, x: Value) -> Value:
        return x.value if type(x) is Taped and x.tracer is self else x

    concrete = unwrap

    def _array(self, x: Value) -> Array:
        return as_array(self.unwrap(x))

    def before_effect(self, what: str, slot: Slot | None) -> None:
        if slot:
            self._changed.add(slot)

    def untraceable(self, record: Builtin, arguments: Sequence[Value]) -> Value:
        values = map_leaves(self.unwrap, tuple(arguments))
        y = record.call(*values)
        if record.slopes:
            links = self._links(arguments, record.slopes)[1]
            return Taped(self, y, (links, (y, *values), None, self._host.place))
        if any(map(is_float, leaves_of(y))):
            message = f"`{record.name}` has no gradient, but is given a value that needs one"
            hint = "to hold that value fixed, pass it through Grad's `c_onstant`"
            raise XetalError("not-differentiable", message, hint=hint)
        return y

    def in_one_step(self, code: Any, pulls: Any, arguments: Sequence[Value]) -> Value:
        values, links = self._links(arguments, pulls)
        if len(tracers()) == 1 and 0 not in [each.size for each in values]:
            y = code(*values)
            # NaN or an infinity, whose steps need care, would fill a whole row or column.
            if is_finite(y[..., 0]) and is_finite(y[0]):
                return Taped(self, y, (links, (y, *values), None, self._host.place))
        return code(*arguments)

    # The core operations

    def itemwise(self, function: Scalar, arguments: Sequence[Value], exact: bool) -> Value:
        values, links = self._links(arguments, SLOPES.get(function))
        y = itemwise(function, values, exact)
        if not links:
            assert function is constant or not is_float(y), "every Float needs a rule"
            return y
        return Taped(self, y, (links, (y, *values), slope_with_care, self._host.place))

    def product(self, x: Array, y: Array, exact: bool) -> Value:
        (left, right), links = self._links((x, y), BY_FACTORS)
        value = core.product(left, right, exact)
        saved = value, left, right, exact
        return Taped(self, value, (links, saved, product_with_care, self._host.place))

    def reshape(self, x: Taped, shape: Shape) -> Value:
        old = x.shape
        return self.record(self._array(x).reshape(shape), (x, lambda g: as_array(g).reshape(old)))

    def transpose(self, x: Taped, order: Sequence[int]) -> Value:
        back = sorted(range(len(order)), key=order.__getitem__)
        return self.record(x.value.transpose(order), (x, lambda g: g.transpose(back)))

    def cut(self, x: Taped, index: Index) -> Value:
        shape = x.shape
        return self.record(x.value[index], (x, lambda g: core.pad(as_array(g), shape, index)))

    def pad(self, x: Taped, shape: Shape, index: Index) -> Value:
        return self.record(core.pad(self._array(x), shape, index), (x, lambda g: g[index]))

    def spread(self, x: Taped, shape: Shape) -> Value:
        return self.record(core.spread(self._array(x), shape), (x, lambda g: g))

    def join(self, parts: Sequence[Array], axis: int) -> Value:
        before = (slice(None),) * (axis % parts[0].ndim)
        ends = pairwise(accumulate((part.shape[axis] for part in parts), initial=0))
        pulls = [itemgetter((*before, slice(start, end))) for start, end in ends]
        joined = core.join([self._array(part) for part in parts], axis)
        return self.record(joined, *zip(parts, pulls, strict=True))

    def gather(self, x: Taped, indices: Value) -> Value:
        shape = (prod(shape_of(indices)), *x.shape[1:])
        return self.record(
            core.gather(x.value, indices),
            (x, lambda g: Cells(as_array(indices).ravel(), as_array(g).reshape(shape))),
        )

    def scatter(self, x: Array, indices: Array, cells: Array, adds: bool) -> Value:
        y = core.scatter(self._array(x), indices, self._array(cells), adds)
        if adds or not indices.size:
            return self.record(y, (x, lambda g: g), (cells, lambda g: core.gather(g, indices)))
        length, shape = len(x), cells.shape

        def to_cells(g: Array) -> Value:  # of those put at one index, only the last counts
            turns = np.arange(len(indices), dtype=INT)
            winners = core.gather(core.scatter(np.zeros(length, INT), indices, turns), indices)
            column = (len(turns),) + (1,) * (len(shape) - 1)
            return when(
                equal, winners.reshape(column), turns.reshape(column), core.gather(g, indices)
            )

        return self.record(
            y, (x, lambda g: core.scatter(g, indices, np.zeros(shape))), (cells, to_cells)
        )

    def fold(self, function: Scalar, x: Taped) -> Value:
        value, shape = x.value, x.shape
        y = core.fold(function, value)
        if function is add:
            return self.record(y, (x, lambda g: core.spread(as_array(g), shape)))
        if function in (maximum, minimum):
            return self.record(y, (x, partial(_to_first_equal, value, y)))
        if function in _REGROUPED:
            return self._with_value(y, core.gather(_scan_by_doubling(function, x), len(x) - 1))
        return core.fold_by_cells(function, x)

    def scan(self, function: Scalar, x: Taped, exact: bool) -> Value:
        y = core.scan(function, x.value, exact)
        if function is add:
            return self.record(y, (x, lambda g: core.scan(add, g[::-1], exact)[::-1]))
        return self._with_value(y, _scan_by_doubling(function, x))

    def _with_value(self, y: Value, nearly: Taped) -> Value:
        """y, with the slopes of another formula for it."""
        return self.record(y, (nearly, lambda g: g))

    def sort(self, x: Taped) -> Value:
        starts = np.arange(0, x.size, x.shape[-1], dtype=INT).reshape((*x.shape[:-1], 1))
        return self.gather(x.ravel(), core.grade(x.value) + starts)

    def grade(self, x: Taped) -> Array:
        return core.grade(x.value)


def is_finite(value: Value) -> bool:
    items = underlying(value)
    # A sum is not finite if any item is not. BLAS starts quickest, but wakes its threads for many.
    total = np.vdot(items, items) if getattr(items, "size", 1) < 4096 else items.sum()
    return math.isfinite(total) or bool(np.isfinite(items).all())


def slope_with_care(pull: Pull, g: Value, *saved: Value) -> Value:
    return when(equal, g, 0.0, 0.0, pull(g, *saved))


def _by_left(g: Array, _: Array, x: Array, y: Array, exact: bool) -> Array:
    return core.product(g, y.swapaxes(-1, -2), exact)


def _by_right(g: Array, _: Array, x: Array, y: Array, exact: bool) -> Array:
    return core.product(x.swapaxes(-1, -2), g, exact)


BY_FACTORS = _by_left, _by_right


def product_with_care(pull: Pull, g: Array, value: Array, x: Array, y: Array, exact: bool) -> Array:
    """The pull on the finite items of the factors, and NaN wherever it needed one of the others."""
    finite = [when(less, absolute(each), math.inf, each) for each in (x, y)]
    flawed = [when(less, absolute(each), math.inf, 0.0, 1.0) for each in (x, y)]
    needed = pull(when(equal, g, 0.0, 0.0, 1.0), value, *flawed, False)
    return when(equal, needed, 0.0, pull(g, value, *finite, exact), math.nan)


def _numbered(x: Array) -> Array:
    """The index of each cell, ready to broadcast against the cells."""
    return np.arange(len(x), dtype=INT).reshape((len(x),) + (1,) * (x.ndim - 1))


def _to_first_equal(x: Array, extreme: Value, g: Value) -> Value:
    first = core.fold(minimum, when(equal, x, extreme, _numbered(x), len(x) - 1))
    return when(equal, _numbered(x), first, g)


# `a - (b - c)` is `a + (-b) + c`, and `/` is to `*` as `-` is to `+`.
_REGROUPED: dict[Scalar, Any] = {
    multiply: (multiply, None),
    subtract: (add, negate),
    divide: (multiply, partial(over, 1.0)),
}


def _scan_by_doubling(function: Scalar, x: Array) -> Array:
    """A scan in as many steps as its length has bits, whose slopes then come by themselves."""
    function, invert = _REGROUPED.get(function, (function, None))
    if invert:
        x = when(equal, _numbered(x) % 2, 0, x, invert(x))
    for bit in range((len(x) - 1).bit_length()):
        reach = 1 << bit
        x = core.join([x[:reach], itemwise(function, (x[:-reach], x[reach:]))])
    return x
