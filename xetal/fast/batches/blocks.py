"""A batch, run a block of items at a time so that its arrays stay in the processor's cache."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from math import prod

import numpy as np

from xetal.fast.batches import budget
from xetal.fast.batches.budget import Budget, TooWideError
from xetal.fast.batches.tuned import TunedBatch
from xetal.fast.metering import tentatively
from xetal.fast.threads import share_out
from xetal.language.diagnostics.errors import FAILURES
from xetal.language.primitives import core
from xetal.language.values.arrays import Array, Shape, Value, checked_shape
from xetal.language.values.traced import tracers
from xetal.tracing.batch import Batch, DeclinedError, DrawsError

Cut = tuple[slice, ...]

_LARGE_CELLS = "its arrays are large enough one cell at a time"
_MANY = 12  # with more blocks than this, each is made larger
_BUFFER = 2048  # items in NumPy's buffers; at 8192, it copies broadcast arguments of long rows too
_TRACED_BLOCK = 2**22  # items; a tape keeps every block's arrays, so small ones would gain nothing


@dataclass(eq=False, repr=False)
class Work:
    """A call to make on each cell of the arguments, whose first axes broadcast to the frame."""

    call: Callable[..., Value]
    arguments: list[Array]
    frame: Shape
    exact: bool  # Floats must have the bits that the loop would give them
    is_light: bool = False  # it is only scalar built-ins and guards
    draws: int = 0  # a guess at the random draws that each item makes, which a run corrects


class Blocks:
    """Runs work in blocks. With `must_gain`, it stops if the first is no quicker than a loop."""

    def __init__(self, work: Work, must_gain: bool = False) -> None:
        self._work, self._frame, self._must_gain = work, work.frame, must_gain
        self._width = _TRACED_BLOCK if tracers() else budget.BLOCK
        self._budgets: list[Budget] = []
        self._cells: list[Shape] = []  # the cell shape of each result, from the first block
        self._wholes: list[Array] = []  # each result, with room for every item
        self._parts: dict[range, list[Array]] = {}  # the results of each finished block
        self.reason = ""  # why it stopped short

    @property
    def saved_time(self) -> bool:
        return sum(each.gained - each.lost for each in self._budgets) > 0

    def run(self) -> list[Array]:
        """The call's results, each with a cell for every item, or for those before it stopped."""
        widest = max(prod(each.shape[len(self._frame) :]) for each in self._work.arguments)
        size = min(self._width // max(widest, 1), prod(self._frame))
        while size >= min(2, prod(self._frame)):
            try:
                with np.errstate():  # which also restores the size of NumPy's buffers
                    np.setbufsize(_BUFFER)
                    self._run_all(size)
                return self._gathered()
            except TooWideError as error:
                if not self._is_ours(error.batch):
                    raise
                size, self._wholes, self._parts = int(size / error.excess), [], {}
                self._budgets.clear()
        self.reason = _LARGE_CELLS
        return []

    def _run_all(self, size: int) -> None:
        if prod(self._frame) > _MANY * size:
            size += size // 2  # two threads wait less for each other on larger blocks
        cuts = _cuts(self._frame, size)
        try:
            self._run_first(next(cuts))
            if self._must_gain and not (tracers() or self.saved_time) and size < prod(self._frame):
                self.reason = _LARGE_CELLS
                return
            share_out(self._run_block, cuts, alone=bool(tracers()), cancel=self._cancel)
        except DeclinedError as declined:
            if not self._is_ours(declined.batch):
                raise
            self.reason = declined.reason
        except FAILURES:
            self.reason = "it failed on an item"

    def _run_first(self, cut: Cut) -> None:
        """The first block shows the shapes of the results, and how many draws an item makes."""
        try:
            self._run_block(cut)
        except DrawsError as miscounted:
            if not self._is_ours(miscounted.batch):
                raise
            self._work.draws = miscounted.draws
            self._run_block(cut)

    def _is_ours(self, batch: Batch) -> bool:
        return isinstance(batch, TunedBatch) and batch.budget in self._budgets

    def _cancel(self) -> None:
        for each in self._budgets:
            each.is_cancelled = True

    def _run_block(self, cut: Cut) -> None:
        shape = tuple(part.stop - part.start for part in cut) + self._frame[len(cut) :]
        start = sum(part.start * prod(self._frame[at + 1 :]) for at, part in enumerate(cut))
        items = range(start, start + prod(shape))
        self._budgets.append(allowed := Budget(self._width, bool(tracers())))
        places = [it[items.start : items.stop].reshape(shape + it.shape[1:]) for it in self._wholes]
        work = self._work
        with tentatively(), TunedBatch(allowed, places, work.is_light) as batch:
            cells = [_part(each, cut) for each in work.arguments]
            result = batch.map(work.call, cells, shape, work.exact, work.draws, start)
        parts = list(result) if type(result) is tuple else [result]
        parts = [part.reshape((len(items), *part.shape[len(shape) :])) for part in parts]
        if not start:
            self._cells = [part.shape[1:] for part in parts]
        elif self._cells != [part.shape[1:] for part in parts]:
            raise DeclinedError(batch, "its results differ in shape")
        self._parts[items] = self._stored(parts, items)

    def _stored(self, parts: list[Array], items: range) -> list[Array]:
        """Copy a block's results into the whole arrays while they are still in the cache."""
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
