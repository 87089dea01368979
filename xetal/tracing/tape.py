"""Gradients, in reverse mode: record what is done to some Floats, then go back over the record.

For each argument that depends on the inputs, a step keeps a VJP: a function from g, the slope of
the final result by the step's value, to its slope by that argument. `backward.py` runs them.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from math import prod
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Span
from xetal.language.primitives import core
from xetal.language.primitives.arithmetic import (
    add,
    constant,
    divide,
    maximum,
    minimum,
    multiply,
    negate,
    subtract,
)
from xetal.language.primitives.core import Index, Patch
from xetal.language.primitives.logic import equal
from xetal.language.primitives.record import Builtin
from xetal.language.primitives.scalar import Scalar, is_float, itemwise
from xetal.language.runtime.host import host
from xetal.language.values.arrays import (
    FLOAT,
    INT,
    Array,
    Shape,
    Value,
    as_array,
    as_value,
    shape_of,
)
from xetal.language.values.functions import Delayed
from xetal.language.values.nested import leaves_of, map_leaves
from xetal.language.values.slots import Slot
from xetal.language.values.traced import Tracer, underlying
from xetal.tracing.derivatives import VJP, VJPS, over, when
from xetal.tracing.indexes import composed, whole_cells
from xetal.tracing.stand_in import StandIn

_FEW_CELLS = 4  # up to this many, `m_ax` and `m_in` are folded pair by pair, which is cheaper


class Parent(NamedTuple):
    """An argument of a step that depends on the inputs."""

    step: int
    shape: Shape
    vjp: VJP
    position: int = 0  # among the step's arguments


class Step(NamedTuple):
    parents: list[Parent]
    value: Value
    span: Span | None
    operation: Any = None  # a Scalar, a record or `core.product`; None if it only moves or adds
    saved: tuple[Value, ...] = ()  # what its VJPs take after g: its value, then its arguments


class Cells(NamedTuple):
    """A sparse slope, zero except in some cells. Dense ones would make a loop quadratic."""

    indices: Array
    cells: Array


class Slice(NamedTuple):
    """A sparse slope, zero except at one index of slices."""

    items: Array
    at: Index


class Taped(StandIn):
    """A Float value that depends on the inputs, and the number of the step that made it."""

    __slots__ = ("cut_from", "step", "value")

    def __init__(self, tape: "Tape", step: Step) -> None:
        self.tracer, self.value, self.step = tape, step.value, len(tape.steps)
        self.shape, self.dtype = shape_of(step.value), FLOAT
        self.cut_from: tuple[Taped, Index] | None = None
        tape.steps.append(step)


class Tape(Tracer):
    differentiates = True

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._calls = host().calls
        self._views: dict[Hashable, Value] = {}  # repeated views of a value share one step
        self._changed: set[Slot] = set()  # slots that may now hold stand-ins
        self._written: list[Value] = []  # stand-ins that were written to text or to a file

    def __exit__(self, *exception: object) -> None:
        """Unwrap the stand-ins that have escaped into `!` variables and lazy arguments."""
        super().__exit__()
        waiting, seen = list(self._changed), self._changed

        def released(leaf: Value) -> Value:
            if type(leaf) is Delayed and self in leaf.tracers and leaf not in seen:
                seen.add(leaf)
                waiting.append(leaf)
            return self.unwrap(leaf)

        while waiting:
            slot = waiting.pop()
            slot.value = map_leaves(released, slot.value)
        for each in (seen, self._views, self._written):
            each.clear()
        if exception[0]:
            self.close()

    def close(self) -> None:
        """Free the steps now, even if something still holds a stand-in."""
        self.steps.clear()

    def watch(self, value: Value) -> Taped:
        """A stand-in for an input."""
        return Taped(self, Step([], value, None))

    def record(self, value: Value, *links: tuple[Value, VJP]) -> Value:
        """A stand-in for a step that only moves or adds items, given each argument with its VJP."""
        if 0 in shape_of(value):
            return value
        parents = [Parent(x.step, x.shape, vjp) for x, vjp in links if self.owns(x)]
        return Taped(self, Step(parents, as_value(value), self._calls.place))

    def _computed(
        self, operation: Any, vjps: Sequence[VJP], arguments: Sequence[Value], *saved: Value
    ) -> Taped:
        """A stand-in for any other step. The first thing saved is its value."""
        parents = [
            Parent(x.step, x.shape, vjps[at], at) for at, x in enumerate(arguments) if self.owns(x)
        ]
        return Taped(self, Step(parents, saved[0], self._calls.place, operation, saved))

    def unwrap(self, x: Value) -> Value:
        return x.value if type(x) is Taped and x.tracer is self else x

    concrete = unwrap

    def _array(self, x: Value) -> Array:
        return as_array(self.unwrap(x))

    def before_assign(self, slot: Slot) -> None:
        self._changed.add(slot)

    def before_force(self, argument: Slot) -> None:
        if self not in argument.tracers:
            self._changed.add(argument)

    def call_opaque(self, record: Builtin, arguments: Sequence[Value]) -> Value:
        values = map_leaves(self.unwrap, tuple(arguments))
        y = record.call(*values)
        if record.vjps:
            return self._computed(record, record.vjps, arguments, y, *values)
        if any(map(is_float, leaves_of(y))):
            raise _no_gradient(
                f"`{record.name}` has no gradient, but is given a value that needs one"
            )
        self._written += filter(self.owns, leaves_of(tuple(arguments)))
        return y

    def after_opaque(self, record: Builtin, result: Value) -> None:
        """Writing a number out is harmless, unless its digits are read back without their slope."""
        if self._written and (read := list(filter(is_float, leaves_of(result)))):
            if np.isin(_digits(read), _digits(self._written)).any():
                raise _no_gradient(f"`{record.name}` reads back a number that needs a gradient")

    # The core operations

    def holds(self, x: Taped) -> bool:
        return core.holds(x.value)

    def itemwise(self, function: Scalar, arguments: Sequence[Value], exact: bool) -> Value:
        values = [self.unwrap(each) for each in arguments]
        y = itemwise(function, values, exact)
        if function not in VJPS:
            assert function is constant or not is_float(y), "every Float needs a rule"
            return y
        return self._computed(function, VJPS[function], arguments, y, *values)

    def product(self, x: Array, y: Array, exact: bool) -> Value:
        left, right = self.unwrap(x), self.unwrap(y)
        value = core.product(left, right, exact)
        return self._computed(core.product, _BY_FACTORS, (x, y), value, left, right, exact)

    def _view(self, x: Taped, key: Hashable, make: Callable[[], Value], vjp: VJP) -> Value:
        if (x.step, key) not in self._views:
            self._views[x.step, key] = self.record(make(), (x, vjp))
        return self._views[x.step, key]

    def reshape(self, x: Taped, shape: Shape) -> Value:
        old = x.shape
        return self._view(
            x, shape, lambda: self._array(x).reshape(shape), lambda g: as_array(g).reshape(old)
        )

    def transpose(self, x: Taped, order: Sequence[int]) -> Value:
        back = sorted(range(len(order)), key=order.__getitem__)
        return self._view(
            x, ("axes", *order), lambda: x.value.transpose(order), lambda g: g.transpose(back)
        )

    def cut(self, x: Taped, index: Index) -> Value:
        """A slice of a slice is taken from the original, so the one between needs no slope."""
        if origin := x.cut_from:
            x, index = origin[0], composed(origin[0].shape, origin[1], index)
        part = self.record(x.value[index], (x, lambda g: Slice(as_array(g), index)))
        if self.owns(part):
            part.cut_from = x, index
        return part

    def overlay(self, shape: Shape, patches: Sequence[Patch]) -> Value:
        whole = core.overlay(shape, [(self._array(x), index) for x, index in patches])
        return self.record(whole, *[(x, itemgetter(index)) for x, index in patches])

    def spread(self, x: Taped, shape: Shape) -> Value:
        return self.record(core.spread(self._array(x), shape), (x, lambda g: g))

    def join(self, parts: Sequence[Array], axis: int) -> Value:
        before = (slice(None),) * (axis % parts[0].ndim)
        ends = pairwise(accumulate((part.shape[axis] for part in parts), initial=0))
        vjps = [itemgetter((*before, slice(start, end))) for start, end in ends]
        joined = core.join([self._array(part) for part in parts], axis)
        return self.record(joined, *zip(parts, vjps, strict=True))

    def gather(self, x: Taped, indices: Value) -> Value:
        if isinstance(indices, int):
            return self.cut(x, (int(indices),))
        if (origin := x.cut_from) and (kept := whole_cells(origin[0].shape, origin[1])):
            x, indices = origin[0], kept.start + indices * kept.step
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
        if function is add:
            return self.record(
                core.fold(add, value), (x, lambda g: core.spread(as_array(g), shape))
            )
        if function in (maximum, minimum) and len(x) > _FEW_CELLS:
            y = core.fold(function, value)
            return self.record(y, (x, partial(_to_first_equal, value, y)))
        if function in _REGROUPED:
            y = core.fold(function, value)
            return self._with_value(y, core.gather(_scan_by_doubling(function, x), len(x) - 1))
        return core.fold_by_cells(function, x)

    def scan(self, function: Scalar, x: Taped, exact: bool) -> Value:
        y = core.scan(function, x.value, exact)
        if function is add:
            return self.record(y, (x, lambda g: core.scan(add, g[::-1], exact)[::-1]))
        return self._with_value(y, _scan_by_doubling(function, x))

    def _with_value(self, y: Value, nearly: Taped) -> Value:
        """The value y, with the gradient of `nearly`, which is another formula for it."""
        return self.record(y, (nearly, lambda g: g))

    def sort(self, x: Taped) -> Value:
        starts = np.arange(0, x.size, x.shape[-1], dtype=INT).reshape((*x.shape[:-1], 1))
        return self.gather(x.ravel(), core.grade(x.value) + starts)

    def grade(self, x: Taped) -> Array:
        return core.grade(x.value)


def _no_gradient(message: str) -> XetalError:
    hint = "to hold that value fixed, pass it through Grad's `c_onstant`"
    return XetalError("not-differentiable", message, hint=hint)


def _digits(values: list[Value]) -> Array:
    """For each finite item, a number that depends on its digits, but not on its sign or scale."""
    items = np.concatenate([np.ravel(underlying(each)) for each in values])
    return np.nan_to_num(np.log10(np.abs(items[np.isfinite(items)])) % 1).round(12) % 1


def _by_left(g: Array, _: Array, x: Array, y: Array, exact: bool) -> Array:
    return core.product(g, y.swapaxes(-1, -2), exact)


def _by_right(g: Array, _: Array, x: Array, y: Array, exact: bool) -> Array:
    return core.product(x.swapaxes(-1, -2), g, exact)


_BY_FACTORS = _by_left, _by_right


def _numbered(x: Array) -> Array:
    """The index of each cell, ready to broadcast against the cells."""
    return np.arange(len(x), dtype=INT).reshape((len(x),) + (1,) * (x.ndim - 1))


def _to_first_equal(x: Array, extreme: Value, g: Value) -> Value:
    """The VJP of a maximum or minimum: all the slope goes to the first cell that equals it."""
    first = core.fold(minimum, when(equal, x, extreme, _numbered(x), len(x) - 1))
    return when(equal, _numbered(x), first, g)


# `a - (b - c)` is `a + (-b) + c`, and `/` is to `*` as `-` is to `+`.
_REGROUPED: dict[Scalar, Any] = {
    multiply: (multiply, None),
    subtract: (add, negate),
    divide: (multiply, partial(over, 1.0)),
}


def _scan_by_doubling(function: Scalar, x: Array) -> Array:
    """A scan in log2(n) steps of traced operations, so that it needs no VJP of its own."""
    function, invert = _REGROUPED.get(function, (function, None))
    if invert:
        x = when(equal, _numbered(x) % 2, 0, x, invert(x))
    for bit in range((len(x) - 1).bit_length()):
        reach = 1 << bit
        x = core.join([x[:reach], itemwise(function, (x[:-reach], x[reach:]))])
    return x
