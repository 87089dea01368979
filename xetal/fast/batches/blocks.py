"""A batch, run a block of items at a time so that its arrays stay in the processor's cache."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any

import numpy as np

from xetal.fast import budget
from xetal.fast.budget import Budget, TooWideError
from xetal.fast.threads import share_out
from xetal.primitives import core
from xetal.runtime.errors import FAILURES
from xetal.runtime.traced import tracers
from xetal.runtime.values import Array, Shape, checked_shape
from xetal.tracing.batch import Batch, DeclinedError

Cut = tuple[slice, ...]

_MANY = 12  # blocks
_BUFFER = 2048  # items; with its usual 8192, NumPy copies out a repeated operand even for long rows
_TAPED_BLOCK = 2**22  # items; a tape keeps every block's arrays, so small ones would gain nothing


class Blocks:
    """`call` on each cell of the arguments, whose first axes are the frame's or have one item."""

    def __init__(
        self, call: Any, arguments: list[Array], frame: Shape, faithful: bool, light: bool = False
    ) -> None:
        self._call, self._arguments, self._frame, self._faithful = call, arguments, frame, faithful
        self._is_light = light  # see `Batch`
        self._width = _TAPED_BLOCK if tracers() else budget.BLOCK
        self._budgets: list[Budget] = []
        self._cells: list[Shape] = []  # of each result, as the first block has them
        self._wholes: list[Array] = []  # each result, with room for every item
        self._parts: dict[range, list[Array]] = {}  # and the results of each finished block
        self.reason = ""  # why it stopped short

    @property
    def saved_time(self) -> bool:
        return sum(each.gained - each.lost for each in self._budgets) > 0

    def run(self) -> list[Array]:
        """The call's results, each with a cell for every item, or for those before it stopped."""
        widest = max(prod(each.shape[len(self._frame) :]) for each in self._arguments)
        size = min(self._width // max(widest, 1), prod(self._frame))
        while size >= min(2, prod(self._frame)):
            try:
                with np.errstate():  # which also restores the size of NumPy's buffers
                    np.setbufsize(_BUFFER)
                    self._run_all(size)
                return self._gathered()
            except TooWideError as error:
                if error.batch.budget not in self._budgets:
                    raise
                size, self._wholes, self._parts = int(size / error.excess), [], {}
        self.reason = "its arrays are large enough one cell at a time"
        return []

    def _run_all(self, size: int) -> None:
        if prod(self._frame) > _MANY * size:
            size += size // 2  # two threads wait less for each other on larger blocks
        cuts = _cuts(self._frame, size)
        try:
            self._run_block(next(cuts))  # the first shows the shapes of the results
            share_out(self._run_block, cuts, alone=bool(tracers()), cancel=self._cancel)
        except DeclinedError as declined:
            if declined.batch.budget not in self._budgets:
                raise
            self.reason = declined.reason
        except FAILURES:
            self.reason = "it failed on an item"

    def _cancel(self) -> None:
        for each in self._budgets:
            each.is_cancelled = True

    def _run_block(self, cut: Cut) -> None:
        shape = tuple(part.stop - part.start for part in cut) + self._frame[len(cut) :]
        start = sum(part.start * prod(self._frame[at + 1 :]) for at, part in enumerate(cut))
        items = range(start, start + prod(shape))
        self._budgets.append(allowed := Budget(self._width, bool(tracers())))
        places = [it[items.start : items.stop].reshape(shape + it.shape[1:]) for it in self._wholes]
        with Batch(allowed, places, self._is_light) as batch:
            cells = [_part(each, cut) for each in self._arguments]
            result = batch.map(self._call, cells, shape, self._faithful)
        parts = list(result) if type(result) is tuple else [result]
        parts = [part.reshape((len(items), *part.shape[len(shape) :])) for part in parts]
        if not start:
            self._cells = [part.shape[1:] for part in parts]
        elif self._cells != [part.shape[1:] for part in parts]:
            raise DeclinedError(batch, "its results differ in shape")
        self._parts[items] = self._stored(parts, items)

    def _stored(self, parts: list[Array], items: range) -> list[Array]:
        """The parts, moved to their places in the wholes while they are still in the cache."""
        total = prod(self._frame)
        if len(items) == total or tracers():
            return parts
        if not self._wholes:
            shapes = [checked_shape((total, *part.shape[1:])) for part in parts]
            self._wholes = list(map(np.empty, shapes, [part.dtype for part in parts]))
        places = [whole[items.start : items.stop] for whole in self._wholes]
        for place, part in zip(places, parts, strict=True):
            if not np.can_cast(part.dtype, place.dtype):  # Ints, in a result that began as Bools
                return parts
            place[...] = part  # which costs nothing if it is there already
        return places

    def _gathered(self) -> list[Array]:
        """The results of the blocks up to the first that is missing."""
        done, blocks = 0, []
        for items in sorted(self._parts, key=lambda items: items.start):
            if items.start == done:
                done = items.stop
                blocks.append(self._parts[items])
        if self._wholes and all(parts[0].base is self._wholes[0] for parts in blocks):
            return [whole[:done] for whole in self._wholes]
        return [
            core.join(parts) if len(parts) > 1 else parts[0] for parts in zip(*blocks, strict=True)
        ]


def _cuts(frame: Shape, size: int) -> Iterator[Cut]:
    """Slices of the first axes that cut a frame, in order, into parts of about `size` items."""
    axis = next(axis for axis in range(len(frame)) if prod(frame[axis + 1 :]) <= size)
    parts = max(round(frame[axis] / (size // prod(frame[axis + 1 :]))), 1)
    steps = [1] * axis + [-(-frame[axis] // parts)]
    pairs = zip(frame, steps, strict=False)
    return product(
        *([slice(at, min(at + step, n)) for at in range(0, n, step)] for n, step in pairs)
    )


def _part(argument: Array, cut: Cut) -> Array:
    index = [part if n > 1 else slice(0, 1) for part, n in zip(cut, argument.shape, strict=False)]
    is_whole = index == [slice(0, n) for n in argument.shape[: len(cut)]]
    return argument if is_whole else argument[tuple(index)]
