"""The batch tracer as the engine uses it.

To the rules of `tracing/batch.py` it adds a budget, bounds that spare Ints their overflow checks,
and results that are written over arrays which are no longer needed.
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np

from xetal.fast.batches import picking
from xetal.fast.batches.budget import Budget
from xetal.fast.batches.history import history_of
from xetal.fast.metering import Metered
from xetal.fast.plans import Plan
from xetal.language.evaluator.ir import Procedure
from xetal.language.primitives import core
from xetal.language.primitives.core import Index, Patch
from xetal.language.primitives.scalar import Scalar, is_float, magnitude
from xetal.language.values.arrays import BOOL, FLOAT, INT, MAX_INT, Array, Shape, Value, shape_of
from xetal.language.values.traced import tracer_of
from xetal.tracing.batch import Batch, Batched
from xetal.tracing.frames import Frame

_UNKNOWN = 2**63  # as a bound on the size of Ints


class Bounded(Batched):
    __slots__ = ("bound", "is_fresh")

    def __init__(self, batch: Batch, data: Array, frame: Frame) -> None:
        super().__init__(batch, data, frame)
        self.bound = _UNKNOWN  # an upper bound on the absolute values of its Ints
        self.is_fresh = False  # whether nothing else shares its data


class TunedBatch(Batch, Metered):
    """A batch for one block. It may write its results straight into the arrays in `places`."""

    stand_in = Bounded

    def __init__(self, budget: Budget, places: list[Array], is_light: bool) -> None:
        super().__init__()
        self.budget, self._places, self._is_light = budget, dict(enumerate(places)), is_light
        self._spare: Array = None  # an array that the next operation may write over

    def _charge(self, width: int) -> None:
        self.budget.charge(self, self.frame.size, width)

    def enter_call(self, plan: Plan) -> Procedure:
        self.budget.descend(self, self.frame.size)
        return history_of(plan).procedure

    def leave_call(self) -> None:
        self.budget.ascend(self.frame.size)

    def checkpoint(self) -> Callable[[], None]:
        return self.budget.checkpoint()

    # Writing over dead arrays, as `reusing.py` directs

    def reuse(self, x: Bounded) -> None:
        """The next operation is the last to need x."""
        self._spare = x.data if x.is_fresh and x.frame is self.frame else None

    def deliver(self, index: int) -> None:
        """The next operation computes the procedure's result number `index`."""
        if not self.budget.is_inside_call and (place := self._places.pop(index, None)) is not None:
            self._spare = place

    def itemwise(self, function: Scalar, arguments: Sequence[Value], exact: bool) -> Batched:
        spare, self._spare = self._spare, None
        shape: Shape = ()
        for each in arguments:
            if (other := shape_of(each)) and other != shape:
                shape = np.broadcast_shapes(shape, other) if shape else other
        self._charge(prod(shape))
        if self.level:  # its data may be stand-ins, and a tape may have kept any array
            return super().itemwise(function, arguments, exact)
        datas = [self._aligned(each, len(shape)) for each in arguments]
        bound = self._growth(function, arguments)
        function.check(datas, function.overflows and bound > MAX_INT and not is_float(datas[0]))
        code = function.exact if exact and self.frame.exact and function.exact else function.bulk
        dtype = function.result or (FLOAT if is_float(datas[0]) else INT)
        fits = spare is not None and (spare.shape, spare.dtype) == (self.frame.shape + shape, dtype)
        out = [spare] if fits and type(code) is np.ufunc else []
        data = code(*function.for_numpy(datas), *out)
        result = Bounded(self, data, self.frame)
        result.bound = min(bound, _UNKNOWN)
        is_new = len(arguments) > 1 or type(code) is np.ufunc
        result.is_fresh = is_new or not np.may_share_memory(data, datas[0])
        if not result.is_fresh:  # it shares the argument's data, as `f_loat` of Floats does
            arguments[0].is_fresh = False
        return result

    # Bounds on Ints

    def _growth(self, function: Scalar, arguments: Sequence[Value]) -> int:
        """A bound on an Int result. The arguments are measured only if it might overflow."""
        if not function.growth or is_float(arguments[0]):
            return 1 if function.result is BOOL else _UNKNOWN
        bound: int = function.growth(*[self._bound(each, False) for each in arguments])
        if bound > MAX_INT and function.overflows:
            bound = function.growth(*[self._bound(each, True) for each in arguments])
        return bound

    def _bound(self, x: Value, measure: bool) -> int:
        if not isinstance(x, Bounded):
            return magnitude(x) if measure or isinstance(x, int) else _UNKNOWN
        if not measure:
            return x.bound
        bound = magnitude(self.unwrap(x))
        x.bound = bound if x.frame is self.frame else x.bound
        return bound

    def _moved(self, result: Any, *sources: Value) -> Batched:
        """Give a result that only rearranges its sources' items the largest of their bounds."""
        result.bound = max([self._bound(each, False) for each in sources])
        moved: Batched = result
        return moved

    # Guards

    def branch(
        self, condition: Batched, if_true: Callable[[], Value], if_false: Callable[[], Value]
    ) -> Value:
        self._charge(1)
        return super().branch(condition, if_true, if_false)

    def selections(self, test: Array, taking: int) -> list[Any]:
        if self.level:
            return super().selections(test, taking)
        return picking.selections(test, taking, self._is_light)

    def _owned(self, result: Value) -> Value:
        self._charge(1)
        owned = super()._owned(result)
        return owned if type(owned) is tuple else self._moved(owned, result)

    def merge(self, one: Batched, other: Batched, selections: list[Any]) -> Batched:
        self._charge(one.size)
        if tracer_of((one.data, other.data)):
            return super().merge(one, other, selections)
        data = picking.put_together(one.data, other.data, selections, (self.frame.size, *one.shape))
        return self._moved(self.wrap(data.reshape(self.frame.shape + one.shape)), one, other)

    # The other core operations are charged for their work before it is done.

    def reshape(self, x: Batched, shape: Shape) -> Batched:
        self._charge(x.size)
        return self._moved(super().reshape(x, shape), x)

    def transpose(self, x: Batched, order: Sequence[int]) -> Batched:
        return self._moved(super().transpose(x, order), x)

    def cut(self, x: Batched, index: Index) -> Batched:
        self._charge(2)
        return self._moved(super().cut(x, index), x)

    def overlay(self, shape: Shape, patches: Sequence[Patch]) -> Batched:
        self._charge(prod(shape))
        return super().overlay(shape, patches)

    def spread(self, x: Batched, shape: Shape) -> Batched:
        self._charge(prod(shape))
        return self._moved(super().spread(x, shape), x)

    def join(self, parts: Sequence[Array], axis: int) -> Batched:
        self._charge(sum(part.size for part in parts))
        return super().join(parts, axis)

    def gather(self, x: Array, indices: Value) -> Batched:
        if not isinstance(indices, int):
            self._charge(indices.size * prod(x.shape[1:]))
        return self._moved(super().gather(x, indices), x)

    def scatter(self, x: Array, indices: Array, cells: Array, adds: bool) -> Batched:
        self._charge(x.size + cells.size)
        return super().scatter(x, indices, cells, adds)

    def fold(self, function: Scalar, x: Batched) -> Batched:
        self._charge(x.size)
        return super().fold(function, x)

    def scan(self, function: Scalar, x: Batched, exact: bool) -> Batched:
        self._charge(x.size)
        return super().scan(function, x, exact)

    def sort(self, x: Batched) -> Batched:
        self._charge(x.size)
        return self._moved(super().sort(x), x)

    def grade(self, x: Batched) -> Batched:
        self._charge(x.size)
        return self._moved(super().grade(x), x.shape[-1])

    def product(self, x: Array, y: Array, exact: bool) -> Array:
        """With one matrix for all the items, a large product takes the place of many small ones."""
        self._charge(max(x.size // x.shape[-1] * y.shape[-1], y.size // y.shape[-2] * x.shape[-2]))
        if self.frame.exact:
            return super().product(x, y, exact)
        if not self.owns(x) and x.ndim == 2:
            return self.product(y.swapaxes(-1, -2), x.T, exact).swapaxes(-1, -2)
        if not self.owns(y) and y.ndim == 2:
            left = self.unwrap(x)
            rows = core.product(left.reshape((left.size // len(y), len(y))), y, False)
            return self.wrap(rows.reshape(left.shape[:-1] + y.shape[1:]))
        return super().product(x, y, exact)
