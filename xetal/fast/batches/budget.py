"""Whether a batch is still worth running, and whether it still fits the cache."""

import sys
from collections.abc import Callable

from xetal.tracing.batch import Batch, DeclinedError

BLOCK = 2**17  # items in the widest array of a block

# Rough costs in microseconds: an operation on a batch, and one in the loop on a scalar or an array.
_BATCHED, _ON_SCALAR, _ON_ARRAY = 10.0, 0.035, 1.5
_SETTING_UP, _ALLOWANCE = 50.0, 1000.0  # the cost of starting a batch, and the loss it may run up
# Deeper calls decline: an endless recursion is cheaper to find on one item. WebAssembly's stack is
# small, too.
_MAX_DEPTH = 200 if sys.platform == "emscripten" else 2000
_MAX_HELD = 2**21  # items, over all the calls that are waiting


class TooWideError(Exception):
    """The block would take too much memory, and should be `excess` times smaller."""

    def __init__(self, batch: Batch, excess: float) -> None:
        self.batch, self.excess = batch, excess


class Budget:
    """Counts the time that a batch gains on the loop, and the time that it loses.

    A recursion with two calls splits until its batches are tiny, and each costs more than it saves.
    All the work is wasted if the batch then gives up, so it does that early: once such operations
    have lost a tenth of what the others gained.
    """

    def __init__(self, width: int, is_traced: bool) -> None:
        self.gained, self.lost = 0.0, _SETTING_UP
        self.is_cancelled = False
        self._width, self._depth, self._held = width, 0, 0
        self._on_scalar = _BATCHED if is_traced else _ON_SCALAR  # a traced loop is never compiled
        self._on_array = _BATCHED if is_traced else _ON_ARRAY

    def charge(self, batch: Batch, items: int, width: int) -> None:
        """An operation is about to make `width` numbers for each of so many items."""
        if items * width > 3 * self._width:
            raise TooWideError(batch, items * width / self._width)
        saved = items * (self._on_array if width > 1 else self._on_scalar) - _BATCHED
        if saved > 0:
            self.gained += saved
        else:
            self.lost -= saved
        if self.lost > self.gained / 10 + _ALLOWANCE or self.is_cancelled:
            raise DeclinedError(batch, "too few items take each path through it", final=True)

    def checkpoint(self) -> Callable[[], None]:
        """A function that discounts the work from now on, if an inner operator has to loop."""
        before = self.gained, self._depth, self._held

        def write_off() -> None:
            self.gained, self._depth, self._held = before
            self.lost += _SETTING_UP

        return write_off

    @property
    def is_inside_call(self) -> bool:
        """Whether the operand has called something."""
        return self._depth > 1

    def descend(self, batch: Batch, items: int) -> None:
        """A call on so many items begins. `ascend` marks its end."""
        self._depth, self._held = self._depth + 1, self._held + items
        if self._depth > _MAX_DEPTH:
            raise DeclinedError(batch, f"it recurses more than {_MAX_DEPTH} deep", final=True)
        if self._held > max(_MAX_HELD, 8 * self._width):
            raise TooWideError(batch, 4.0)

    def ascend(self, items: int) -> None:
        self._depth, self._held = self._depth - 1, self._held - items
