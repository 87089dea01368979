"""Batching: a function written for one cell runs once, on a stand-in for many.

A stand-in holds an array whose first axes are those of a frame, and whose others are the cell's.
The rule for an operation does the same thing to the cell's axes. An operator inside the function
adds axes to the frame, and a guard narrows it to the items that take one branch. Here an *item* is
one place of the frame, which the plain loop would serve with one call.
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np

from xetal.language.primitives import core
from xetal.language.primitives.arguments import as_bools
from xetal.language.primitives.core import Index, Patch
from xetal.language.primitives.random import current_dice, state_after
from xetal.language.primitives.record import Builtin
from xetal.language.primitives.scalar import Scalar, itemwise
from xetal.language.runtime.dice import Dice
from xetal.language.values.arrays import (
    INT,
    MAX_RANK,
    OBJECT,
    Array,
    Shape,
    Value,
    as_array,
    as_value,
    shape_of,
)
from xetal.language.values.slots import Slot
from xetal.language.values.traced import Tracer, concrete, tracers
from xetal.tracing.frames import ByIndices, Frame
from xetal.tracing.stand_in import StandIn

_MAX_FRAME_RANK = 8


class DeclinedError(Exception):
    """The batch cannot give just what the plain loop would, so that must run instead.

    If it is not `final`, it may be enough to loop over an inner operator's items.
    """

    def __init__(self, batch: "Batch", reason: str, final: bool = False) -> None:
        self.batch, self.reason, self.final = batch, reason, final


class DrawsError(DeclinedError):
    """Each item made this many random draws, which is not the number that `map` was told."""

    def __init__(self, batch: "Batch", draws: int) -> None:
        super().__init__(batch, "its items do not all roll equally many dice")
        self.draws = draws


class Batched(StandIn):
    """A value for each item of a frame. A frame axis of length 1 in `data` is broadcast."""

    __slots__ = ("data", "frame")

    def __init__(self, batch: "Batch", data: Array, frame: Frame) -> None:
        if data.dtype == OBJECT:
            raise DeclinedError(batch, "it works on boxes")
        if data.ndim > MAX_RANK:
            raise DeclinedError(batch, "its arrays have too many axes")
        self.tracer, self.frame, self.data = batch, frame, data
        self.shape, self.dtype = data.shape[len(frame.shape) :], data.dtype


class Batch(Tracer):
    stand_in = Batched

    def __init__(self) -> None:
        self.frame = Frame((), None, True)

    def map(
        self,
        call: Callable[..., Value],
        arguments: list[Array],
        shape: Shape,
        exact: bool,
        draws_each: int = 0,
        first: int = 0,
    ) -> Value:
        """The results of a call on each cell of the arguments, whose first axes are `shape`.

        To roll the same dice as the loop, it needs the number of draws that each item makes, and
        the index of its `first` item. The caller then advances the generator past all the draws.
        """
        outer = self.frame
        if len(outer.shape + shape) > _MAX_FRAME_RANK:
            raise DeclinedError(self, "its operators are nested too deeply", final=True)
        datas = [self._data(each) for each in arguments]
        self.frame = frame = Frame(outer.shape + shape, outer, outer.exact and exact)
        frame.draws_each, frame.first = draws_each, first
        try:
            result = call(*[self.wrap(data) for data in datas])
            parts = [self._full(part) for part in (result if type(result) is tuple else [result])]
        finally:
            self.frame = outer
        if (draws := frame.dice.drawn if frame.dice else 0) != draws_each:
            raise DrawsError(self, draws)
        parts = [self.wrap(part) for part in parts] if outer.shape else parts
        return tuple(parts) if type(result) is tuple else parts[0]

    # Stand-ins

    def wrap(self, data: Array) -> Batched:
        return self.stand_in(self, data, self.frame)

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
        """Like `unwrap`, for any value. One that is not this batch's is shared by all the items."""
        if self.owns(x):
            return self.unwrap(x)
        if type(x) is tuple or (x := as_array(x)).dtype == OBJECT:
            raise DeclinedError(self, "it works on boxes")
        return core.with_rank(x, len(self.frame.shape) + x.ndim)

    def _full(self, x: Value) -> Array:
        """Like `_data`, but broadcast so that every item has its own cell."""
        data = self._data(x)
        return core.spread(data, self.frame.shape + data.shape[len(self.frame.shape) :])

    def _aligned(self, x: Value, rank: int) -> Value:
        """The data with its cells raised to this rank. A shared value broadcasts as it is."""
        if not self.owns(x):
            return x
        data = self.unwrap(x)
        if len(x.shape) == rank:
            return data
        return data.reshape(self._first_axes(data) + (1,) * (rank - x.ndim) + x.shape)

    def _first_axes(self, data: Array) -> Shape:
        shape: Shape = data.shape[: len(self.frame.shape)]
        return shape

    def concrete(self, x: Batched) -> Value:
        data = concrete(self.unwrap(x))
        first = data[(0,) * len(self.frame.shape)]
        if not (data == first).all():
            raise DeclinedError(self, "a count or a shape differs from item to item")
        return as_value(first)

    def call_opaque(self, record: Builtin, arguments: Sequence[Value]) -> Value:
        raise DeclinedError(self, f"it calls `{record.name}`")

    def before_effect(self, what: str) -> None:
        raise DeclinedError(self, f"it {what}", final=True)

    def before_assign(self, slot: Slot) -> None:
        self.before_effect("assigns to a `!` variable")

    # Guards

    def branch(
        self, condition: Batched, if_true: Callable[[], Value], if_false: Callable[[], Value]
    ) -> Value:
        """Each branch runs on just the items that take it, so the guard still protects it."""
        if tracers()[-1] is not self:
            raise DeclinedError(self, "it takes a gradient through a guard")
        outer, test = self.frame, as_bools("?", concrete(self._full(condition))).ravel()
        taking = int(np.count_nonzero(test))
        if taking in (0, outer.size):
            return if_true() if taking else if_false()
        selections, results = self.selections(test, taking), []
        try:
            for selection, run in zip(selections, (if_true, if_false), strict=True):
                self.frame = Frame((selection.size,), outer, outer.exact, selection)
                results.append(self._owned(run()))
        finally:
            self.frame = outer
        return self._merged(results[0], results[1], selections)

    def selections(self, test: Array, taking: int) -> list[Any]:
        """The items that take each branch. `taking` is the number that take the first."""
        return [ByIndices(test.nonzero()[0]), ByIndices((~test).nonzero()[0])]

    def _owned(self, result: Value) -> Value:
        """A branch's result as a stand-in in the branch's frame, or as a tuple of them."""
        if type(result) is tuple:
            return tuple([self._owned(part) for part in result])
        is_own = self.owns(result) and result.frame is self.frame
        return result if is_own else self.wrap(self._data(result))

    def _merged(self, one: Value, other: Value, selections: list[Any]) -> Value:
        if type(one) is tuple:
            return tuple([self._merged(*pair, selections) for pair in zip(one, other, strict=True)])
        if one.shape != other.shape:
            raise DeclinedError(self, "the branches of a guard give different shapes")
        return self.merge(one, other, selections)

    def merge(self, one: Batched, other: Batched, selections: list[Any]) -> Batched:
        """The results of both branches, each at the places of the items that took it."""
        pairs = zip((one, other), selections, strict=True)
        both = core.join([core.spread(x.data, (some.size, *x.shape)) for x, some in pairs])
        order = np.concatenate([some.indices for some in selections]).argsort(kind="stable")
        return self.wrap(core.gather(both, order).reshape(self.frame.shape + one.shape))

    # The core operations

    def dice(self) -> Dice:
        return self._dice_of(self.frame)

    def _dice_of(self, frame: Frame) -> Dice:
        """Each item has a generator that starts where the loop's would stand at that item."""
        if not frame.parent:
            return current_dice(outside=self.level)
        if frame.selection:
            raise DeclinedError(self, "only some of its items roll dice")
        if not frame.dice:
            outer, own = self._dice_of(frame.parent), frame.shape[len(frame.parent.shape) :]
            start = Dice(self.unwrap(outer.seed, frame) if self.owns(outer.seed) else outer.seed)
            items = np.arange(frame.first, frame.first + prod(own), dtype=INT).reshape(own)
            draws = outer.drawn + frame.draws_each * core.with_rank(items, len(frame.shape))
            frame.dice = Dice(self.stand_in(self, state_after(start, draws), frame))
        return frame.dice

    def holds(self, x: Batched) -> bool:
        return core.holds(self.unwrap(x))

    def itemwise(self, function: Scalar, arguments: Sequence[Value], exact: bool) -> Batched:
        rank = max([len(shape_of(each)) for each in arguments])
        datas = [self._aligned(each, rank) for each in arguments]
        return self.wrap(itemwise(function, datas, exact and self.frame.exact))

    def reshape(self, x: Batched, shape: Shape) -> Batched:
        data = self.unwrap(x)
        return self.wrap(data.reshape(self._first_axes(data) + shape))

    def transpose(self, x: Batched, order: Sequence[int]) -> Batched:
        rank = len(self.frame.shape)
        return self.wrap(self.unwrap(x).transpose([*range(rank), *(rank + it for it in order)]))

    def cut(self, x: Batched, index: Index) -> Batched:
        return self.wrap(self.unwrap(x)[self._every_item() + index])

    def overlay(self, shape: Shape, patches: Sequence[Patch]) -> Batched:
        moved = [(self._full(x), self._every_item() + index) for x, index in patches]
        return self.wrap(core.overlay(self.frame.shape + shape, moved))

    def _every_item(self) -> Index:
        return (slice(None),) * len(self.frame.shape)

    def spread(self, x: Batched, shape: Shape) -> Batched:
        data = self._aligned(x, len(shape))
        return self.wrap(core.spread(data, self._first_axes(data) + shape))

    def join(self, parts: Sequence[Array], axis: int) -> Batched:
        axis = axis % parts[0].ndim + len(self.frame.shape)
        return self.wrap(core.join([self._full(part) for part in parts], axis))

    def gather(self, x: Array, indices: Value) -> Batched:
        if isinstance(indices, int):
            return self.cut(x, (int(indices),))
        if not self.owns(x):
            return self.wrap(core.gather(x, self.unwrap(indices)))
        return self.wrap(core.gather(*self._end_to_end(self.unwrap(x), self._data(indices))))

    def scatter(self, x: Array, indices: Array, cells: Array, adds: bool) -> Batched:
        rows, indices = self._end_to_end(self._full(x), self._full(indices))
        new = self._full(cells).reshape((indices.size, *x.shape[1:]))
        changed = core.scatter(rows, indices.ravel(), new, adds)
        return self.wrap(changed.reshape(self.frame.shape + x.shape))

    def _end_to_end(self, data: Array, indices: Array) -> tuple[Array, Array]:
        """The cells of all the items along one axis, and the indices offset to match."""
        first = self._first_axes(data)
        length, *cell = data.shape[len(first) :]
        starts = np.arange(prod(first), dtype=INT) * length
        starts = starts.reshape(first + (1,) * (indices.ndim - len(first)))
        return data.reshape((starts.size * length, *cell)), indices + starts

    def fold(self, function: Scalar, x: Batched) -> Batched:
        data = core.move_axis(self.unwrap(x), len(self.frame.shape), 0)
        return self.wrap(core.fold(function, data))

    def scan(self, function: Scalar, x: Batched, exact: bool) -> Batched:
        rank = len(self.frame.shape)
        data = core.move_axis(self.unwrap(x), rank, 0)
        scanned = core.scan(function, data, exact and self.frame.exact)
        return self.wrap(core.move_axis(scanned, 0, rank))

    def sort(self, x: Batched) -> Batched:
        return self.wrap(core.sort(self.unwrap(x)))

    def grade(self, x: Batched) -> Batched:
        return self.wrap(core.grade(self.unwrap(x)))

    def product(self, x: Array, y: Array, exact: bool) -> Array:
        left, right = (self._aligned(each, max(x.ndim, y.ndim)) for each in (x, y))
        return self.wrap(core.product(left, right, exact and self.frame.exact))
