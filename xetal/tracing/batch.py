"""Batching: a function written for one cell runs once, on a stand-in for many.

A stand-in holds an array whose first axes are those of a frame, and whose others are the cell's.
The rule for an operation does the same thing to the cell's axes. An operator inside the function
adds axes to the frame, and a guard narrows it to the items that take one branch.
"""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from xetal.primitives import core
from xetal.primitives.arguments import as_bools
from xetal.primitives.core import Index
from xetal.primitives.record import Builtin
from xetal.primitives.scalar import Scalar, is_float, itemwise, magnitude
from xetal.runtime.traced import concrete, tracer_of, tracers
from xetal.runtime.values import (
    BOOL,
    INT,
    MAX_INT,
    OBJECT,
    Array,
    Shape,
    Value,
    as_array,
    as_value,
    shape_of,
)
from xetal.tracing.frames import AllBut, Frame, put_together
from xetal.tracing.tracer import StandIn, Tracer

_MAX_FRAME_RANK = 8
_UNKNOWN = 2**63  # as a bound on the size of Ints


class DeclinedError(Exception):
    """The batch cannot give just what the plain loop would, so that must run instead.

    If it is not `final`, it may be enough to loop over an inner operator's items.
    """

    def __init__(self, batch: Any, reason: str, final: bool = False) -> None:
        self.batch, self.reason, self.final = batch, reason, final


class Batched(StandIn):
    """A value for each item of a frame. An axis of `data` with one item serves for them all."""

    __slots__ = ("bound", "data", "frame", "is_fresh")

    def __init__(self, batch: "Batch", data: Array, bound: int = _UNKNOWN) -> None:
        if data.dtype == OBJECT:
            raise DeclinedError(batch, "it works on boxes")
        self.tracer, self.frame, self.data = batch, batch.frame, data
        self.shape, self.dtype = data.shape[len(batch.frame.shape) :], data.dtype
        self.bound = bound  # no Int in it is larger in size
        self.is_fresh = False  # nothing else has its data


class Batch(Tracer):
    """`budget` is told of all the work before it is done, and may refuse it.

    The results may be written straight into `places`, if those are given. A function that
    `is_light` does less work on an item than it takes to pick the item out and put it back.
    """

    is_batching = True

    def __init__(self, budget: Any, places: list[Array], is_light: bool = False) -> None:
        self.places, self._is_light = dict(enumerate(places)), is_light
        self.frame, self.budget = Frame((), None, True), budget
        self._spent: Array = None  # an array that the next operation may write over

    def map(self, call: Any, arguments: list[Array], shape: Shape, faithful: bool) -> Value:
        """The results of a call on each cell of the arguments, whose first axes are `shape`."""
        outer = self.frame
        if len(outer.shape + shape) > _MAX_FRAME_RANK:
            raise DeclinedError(self, "its operators are nested too deeply", final=True)
        datas = [self._data(each) for each in arguments]
        self.frame = Frame(outer.shape + shape, outer, outer.faithful and faithful)
        try:
            result = call(*[Batched(self, data) for data in datas])
            parts = [self._full(part) for part in (result if type(result) is tuple else [result])]
        finally:
            self.frame = outer
        parts = [Batched(self, part) for part in parts] if outer.shape else parts
        return tuple(parts) if type(result) is tuple else parts[0]

    # Stand-ins

    def unwrap(self, x: Batched, frame: Frame | None = None) -> Array:
        """The data for the items that are running."""
        frame = frame or self.frame
        if x.frame is frame:
            return x.data
        if not frame.parent:  # a lazy argument, which the other branch of a guard has forced
            raise DeclinedError(self, "its branches share a lazy argument")
        if x not in frame.inherited:
            frame.inherited[x] = frame.inherit(self.unwrap(x, frame.parent))
        return frame.inherited[x]

    def _data(self, x: Value) -> Array:
        """The same for any value: one that is not ours is shared by all the items."""
        if self.owns(x):
            return self.unwrap(x)
        if type(x) is tuple or (x := as_array(x)).dtype == OBJECT:
            raise DeclinedError(self, "it works on boxes")
        return core.with_rank(x, len(self.frame.shape) + x.ndim)

    def _full(self, x: Value) -> Array:
        """The same, with a cell for every item."""
        data = self._data(x)
        return core.spread(data, self.frame.shape + data.shape[len(self.frame.shape) :])

    def _aligned(self, x: Value, rank: int) -> Value:
        """The data with cells of this rank, so that it broadcasts. A shared value does already."""
        if type(x) is not Batched or x.tracer is not self:
            return x
        data = x.data if x.frame is self.frame else self.unwrap(x)
        if len(x.shape) == rank:
            return data
        return data.reshape(self._first_axes(data) + (1,) * (rank - x.ndim) + x.shape)

    def _first_axes(self, data: Array) -> Shape:
        shape: Shape = data.shape[: len(self.frame.shape)]
        return shape

    def _charge(self, width: int) -> None:
        self.budget.charge(self, self.frame.size, width)

    def concrete(self, x: Batched) -> Value:
        data = concrete(self.unwrap(x))
        first = data[(0,) * len(self.frame.shape)]
        if not (data == first).all():
            raise DeclinedError(self, "a count or a shape differs from item to item")
        return as_value(first)

    def untraceable(self, record: Builtin, arguments: Sequence[Value]) -> Value:
        raise DeclinedError(self, f"it calls `{record.name}`")

    def before_effect(self, what: str, slot: Any) -> None:
        raise DeclinedError(self, f"it {what}", final=True)

    def before_force(self) -> None:
        raise DeclinedError(self, "it is the first to read a lazy argument", final=True)

    def enter_call(self) -> None:
        self.budget.descend(self, self.frame.size)

    def leave_call(self) -> None:
        self.budget.ascend(self.frame.size)

    # Guards

    def branch(self, condition: Batched, if_true: Any, if_false: Any) -> Value:
        """Each branch runs on just the items that take it, so the guard still protects it."""
        if tracers()[-1] is not self:
            raise DeclinedError(self, "it takes a gradient through a guard")
        self._charge(1)
        outer, test = self.frame, as_bools("?", concrete(self._full(condition))).ravel()
        taking = np.count_nonzero(test)
        if taking in (0, outer.size):
            return if_true() if taking else if_false()
        picks, results = self._picks(test, int(taking)), []
        try:
            for some, size, run in zip(picks, (taking, outer.size - taking), (if_true, if_false)):
                size = outer.size if type(some) is AllBut else int(size)
                self.frame = Frame((size,), outer, outer.faithful, some)
                results.append(self._taken_out(run()))
        finally:
            self.frame = outer
        return self._merged(results[0], results[1], picks)

    def _picks(self, test: Array, taking: int) -> list[Any]:
        """The quickest ways to pick the items that take each branch."""
        if 2 * taking < len(test):
            return self._picks(~test, len(test) - taking)[::-1]
        others = (~test).nonzero()[0]
        if self._is_light and not self.level:
            return [AllBut(others, int(test.argmax())), others]
        # NumPy picks nearly all of a vector quickest by a mask, and otherwise by indices.
        by_mask = not self.level and len(others) * 64 < taking
        return [test if by_mask else test.nonzero()[0], others]

    def _taken_out(self, result: Value) -> Any:
        """A branch's result as data and its bound, or a tuple of such."""
        self._charge(1)
        if type(result) is tuple:
            return tuple([self._taken_out(part) for part in result])
        return [self._data(result), self._bound(result, measure=False)]

    def _merged(self, one: Any, other: Any, picks: list[Array]) -> Value:
        if type(one) is tuple:
            return tuple([self._merged(*pair, picks) for pair in zip(one, other, strict=True)])
        (first, bound), (second, other_bound) = one, other
        cell, size = first.shape[1:], self.frame.size
        if cell != second.shape[1:]:
            raise DeclinedError(self, "the branches of a guard give different shapes")
        self._charge(prod(cell))
        if tracer_of((first, second)):
            pairs = zip((first, second), picks, strict=True)
            both = core.join([core.spread(data, (len(some), *cell)) for data, some in pairs])
            merged = core.gather(both, np.concatenate(picks).argsort(kind="stable"))
        else:
            merged = put_together(first, second, picks, (size, *cell))
        return Batched(self, merged.reshape(self.frame.shape + cell), max(bound, other_bound))

    # The core operations

    def itemwise(self, function: Scalar, arguments: Sequence[Value], exact: bool) -> Batched:
        spent, self._spent = self._spent, None
        shape: Shape = ()
        for each in arguments:
            if (other := shape_of(each)) and other != shape:
                shape = np.broadcast_shapes(shape, other) if shape else other
        self._charge(prod(shape))
        datas = [self._aligned(each, len(shape)) for each in arguments]
        exact = exact and self.frame.faithful
        if self.level and tracer_of(datas):
            return Batched(self, itemwise(function, datas, exact))
        bound = self._growth(function, arguments)
        is_spare = spent is not None and spent.shape == self.frame.shape + shape
        data = function.on_arrays(datas, exact, bound <= MAX_INT, spent if is_spare else None)
        result = Batched(self, data, min(bound, _UNKNOWN))
        is_new = len(arguments) > 1 or type(function.bulk) is np.ufunc
        result.is_fresh = is_new or not np.may_share_memory(data, datas[0])
        if not result.is_fresh:  # as `f_loat` of Floats, it is the argument itself
            arguments[0].is_fresh = False
        return result

    def spend(self, x: Batched) -> None:
        """The next operation is the last to need x, and so may write over it."""
        self._spent = x.data if x.is_fresh and x.frame is self.frame else None

    def deliver(self, index: int) -> None:
        """The next operation gives this one of its procedure's results."""
        if not self.budget.is_inside_call and (place := self.places.pop(index, None)) is not None:
            self._spent = place

    def _growth(self, function: Scalar, arguments: Sequence[Value]) -> int:
        """Bounds pass from step to step, so Ints are measured only if they might overflow."""
        if not function.growth or is_float(arguments[0]):
            return 1 if function.result is BOOL else _UNKNOWN
        bound: int = function.growth(*[self._bound(each, False) for each in arguments])
        if bound > MAX_INT and function.overflows:
            bound = function.growth(*[self._bound(each, True) for each in arguments])
        return bound

    def _bound(self, x: Value, measure: bool) -> int:
        if not isinstance(x, Batched):
            return magnitude(x) if measure or isinstance(x, int) else _UNKNOWN
        if not measure:
            return x.bound
        bound = magnitude(self.unwrap(x))
        x.bound = bound if x.frame is self.frame else x.bound
        return bound

    def reshape(self, x: Batched, shape: Shape) -> Batched:
        self._charge(x.size)
        data = self.unwrap(x)
        return Batched(self, data.reshape(self._first_axes(data) + shape), x.bound)

    def transpose(self, x: Batched, order: Sequence[int]) -> Batched:
        rank = len(self.frame.shape)
        order = [*range(rank), *(rank + axis for axis in order)]
        return Batched(self, self.unwrap(x).transpose(order), x.bound)

    def cut(self, x: Batched, index: Index) -> Batched:
        self._charge(2)
        return Batched(self, self.unwrap(x)[self._all() + index], x.bound)

    def pad(self, x: Batched, shape: Shape, index: Index) -> Batched:
        self._charge(prod(shape))
        data = self.unwrap(x)
        return Batched(self, core.pad(data, self._first_axes(data) + shape, self._all() + index))

    def _all(self) -> Index:
        return (slice(None),) * len(self.frame.shape)

    def spread(self, x: Batched, shape: Shape) -> Batched:
        self._charge(prod(shape))
        data = self._aligned(x, len(shape))
        return Batched(self, core.spread(data, self._first_axes(data) + shape), x.bound)

    def join(self, parts: Sequence[Array], axis: int) -> Batched:
        self._charge(sum(part.size for part in parts))
        axis = axis % parts[0].ndim + len(self.frame.shape)
        return Batched(self, core.join([self._full(part) for part in parts], axis))

    def gather(self, x: Array, indices: Value) -> Batched:
        if isinstance(indices, int):
            return self.cut(x, (int(indices),))
        self._charge(indices.size * prod(x.shape[1:]))
        if not self.owns(x):
            return Batched(self, core.gather(x, self.unwrap(indices)))
        cells, indices = self._end_to_end(self.unwrap(x), self._data(indices))
        return Batched(self, core.gather(cells, indices), x.bound)

    def scatter(self, x: Array, indices: Array, cells: Array, adds: bool) -> Batched:
        self._charge(x.size + cells.size)
        rows, indices = self._end_to_end(self._full(x), self._full(indices))
        new = self._full(cells).reshape((indices.size, *x.shape[1:]))
        changed = core.scatter(rows, indices.ravel(), new, adds)
        return Batched(self, changed.reshape(self.frame.shape + x.shape))

    def _end_to_end(self, data: Array, indices: Array) -> tuple[Array, Array]:
        """The cells of all the items along one axis, and each item's indices moved to its own."""
        first = self._first_axes(data)
        length, *cell = data.shape[len(first) :]
        starts = np.arange(prod(first), dtype=INT) * length
        starts = starts.reshape(first + (1,) * (indices.ndim - len(first)))
        return data.reshape((starts.size * length, *cell)), indices + starts

    def fold(self, function: Scalar, x: Batched) -> Batched:
        self._charge(x.size)
        data = core.move_axis(self.unwrap(x), len(self.frame.shape), 0)
        return Batched(self, core.fold(function, data))

    def scan(self, function: Scalar, x: Batched, exact: bool) -> Batched:
        self._charge(x.size)
        rank = len(self.frame.shape)
        data = core.move_axis(self.unwrap(x), rank, 0)
        scanned = core.scan(function, data, exact and self.frame.faithful)
        return Batched(self, core.move_axis(scanned, 0, rank))

    def sort(self, x: Batched) -> Batched:
        self._charge(x.size)
        return Batched(self, core.sort(self.unwrap(x)), x.bound)

    def grade(self, x: Batched) -> Batched:
        self._charge(x.size)
        return Batched(self, core.grade(self.unwrap(x)), x.shape[-1])

    def product(self, x: Array, y: Array, exact: bool) -> Array:
        rank = max(x.ndim, y.ndim)
        self._charge(max(x.size // x.shape[-1] * y.shape[-1], y.size // y.shape[-2] * x.shape[-2]))
        exact, is_loose = exact and self.frame.faithful, not self.frame.faithful
        if is_loose and not self.owns(x) and x.ndim == 2:
            return self.product(y.swapaxes(-1, -2), x.T, exact).swapaxes(-1, -2)
        left, right = self._aligned(x, rank), self._aligned(y, rank)
        if is_loose and not self.owns(y) and y.ndim == 2:  # one large product beats many small
            rows = core.product(left.reshape((left.size // len(y), len(y))), y, exact)
            return Batched(self, rows.reshape(left.shape[:-1] + y.shape[1:]))
        return Batched(self, core.product(left, right, exact))
