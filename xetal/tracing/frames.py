"""Which items of a batch are running."""

from math import prod
from typing import Protocol

import numpy as np

from xetal.language.primitives import core
from xetal.language.runtime.dice import Dice
from xetal.language.values.arrays import Array, Shape
from xetal.tracing.stand_in import StandIn


class Selection(Protocol):
    """The items that take one branch of a guard."""

    @property
    def size(self) -> int: ...

    def take(self, rows: Array) -> Array:
        """Their rows, given a row for each item that reached the guard."""


class ByIndices:
    def __init__(self, indices: Array) -> None:
        self.indices, self.size = indices, len(indices)

    def take(self, rows: Array) -> Array:
        return core.gather(rows, self.indices)


class Frame:
    """All the items of an operator and of those around it, or the items that took a branch."""

    def __init__(
        self, shape: Shape, parent: "Frame | None", exact: bool, selection: Selection | None = None
    ) -> None:
        self.shape, self.size, self.parent = shape, prod(shape), parent
        self.exact = exact  # Floats must have the bits that the loop would give them
        self.selection = selection
        self.inherited: dict[StandIn, Array] = {}  # the parent's values, as this frame sees them
        self.first = 0  # how many of the operator's items come before these
        self.draws_each = 0  # how many random draws each item makes
        self.dice: Dice | None = None

    def inherit(self, data: Array) -> Array:
        """The data of a value from the parent frame, reshaped or narrowed to this frame's items."""
        assert self.parent
        rank = len(self.parent.shape)
        own, cell = data.shape[:rank], data.shape[rank:]
        if self.selection is None:
            return data.reshape(own + (1,) * (len(self.shape) - rank) + cell)
        rows = data.reshape((prod(own), *cell))
        if own == self.parent.shape:
            return self.selection.take(rows)
        everywhere = np.broadcast_to(np.arange(len(rows)).reshape(own), self.parent.shape)
        return core.gather(rows, self.selection.take(everywhere.ravel()))
