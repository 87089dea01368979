"""Which items of a batch are running, and how their data is picked out and put back."""

from math import prod
from typing import Any, NamedTuple

import numpy as np

from xetal.primitives import core
from xetal.runtime.values import BOOL, Array, Shape
from xetal.tracing.tracer import StandIn


class AllBut(NamedTuple):
    """Every item, except that those which take the other branch are copies of the `model`."""

    others: Array
    model: int


def _picked(rows: Array, picks: Any) -> Array:
    if type(picks) is AllBut:
        rows = rows.copy()
        rows[picks.others] = rows[picks.model]
        return rows
    return rows[picks] if picks.dtype == BOOL else core.gather(rows, picks)


def put_together(first: Array, second: Array, picks: list[Any], shape: Shape) -> Array:
    """The results of a guard's two branches, each at the places that it picked."""
    if type(picks[1]) is AllBut:
        return put_together(second, first, picks[::-1], shape)
    dtype, has_all = np.result_type(first, second), type(picks[0]) is AllBut
    if has_all and (first.shape, first.dtype) == (shape, dtype):
        merged = first  # such a branch works on copies, so nothing else has this
    else:
        merged = np.empty(shape, dtype)
        merged[... if has_all else picks[0]] = first
    merged[picks[1]] = second
    return merged


class Frame:
    """The items that are running: all of an operator's, or those that took a branch."""

    def __init__(self, shape: Shape, parent: Any, faithful: bool, picks: Array = None) -> None:
        self.shape, self.size, self.parent = shape, prod(shape), parent
        self.faithful = faithful  # Floats must have the bits that the loop would give them
        self.picks = picks  # in a branch, which of the parent's items it has
        self.inherited: dict[StandIn, Array] = {}

    def inherit(self, data: Array) -> Array:
        """The data of a value from the parent frame, for this one."""
        rank = len(self.parent.shape)
        own, cell = data.shape[:rank], data.shape[rank:]
        if self.picks is None:
            return data.reshape(own + (1,) * (len(self.shape) - rank) + cell)
        rows, picks = data.reshape((prod(own), *cell)), self.picks
        if own != self.parent.shape:
            everywhere = np.broadcast_to(np.arange(len(rows)).reshape(own), self.parent.shape)
            picks = _picked(everywhere.ravel(), picks)
        return _picked(rows, picks)
