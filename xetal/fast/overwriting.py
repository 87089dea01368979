"""The built-ins that `ownership.py` writes into a procedure."""

import numpy as np
from numpy import ndarray

from xetal.evaluator.support import internal
from xetal.primitives.structure import amend, amendment
from xetal.runtime.host import Cell, host
from xetal.runtime.leaves import map_leaves
from xetal.runtime.values import BOOL, CHAR, FLOAT, INT, Array, Value


def _overwrite(x: Value, change: tuple[Value, Value]) -> Array:
    """`a_mend` of an array that nothing else can see."""
    position, new = change
    if type(x) is not ndarray:
        return amend(x, change)
    if type(position) is int and x.ndim == 1 and 0 < position <= len(x):
        if x.dtype is _DTYPES.get(type(new)):
            x[position - 1] = new
            return x
    indices, cells = amendment(x, change)
    if not np.can_cast(cells.dtype, x.dtype):  # Ints, into an array that is held as Bools
        return amend(x, change)
    x[indices] = cells
    return x


def _amend_cell(cell: Cell, change: tuple[Value, Value]) -> None:
    is_free = cell.is_private and cell.journal is host().journal  # a failed input needs the old one
    cell.assign((_overwrite if is_free else amend)(cell.value, change))
    cell.is_private = True


def _share(cell: Cell) -> None:
    cell.is_private = False


def _detach(result: Value, *owners: Value) -> Value:
    """The result of a statement that read owned arrays, with a copy of any view of them."""

    def shares(leaf: Array, owner: Value) -> bool:
        if type(owner) is tuple:
            return any(shares(leaf, part) for part in owner)
        return type(owner) is ndarray and np.may_share_memory(leaf, owner)

    def detached(leaf: Value) -> Value:
        return leaf.copy() if type(leaf) is ndarray and shares(leaf, owners) else leaf

    return map_leaves(detached, result, lazy=False)  # no lazy argument sees an owned array


_DTYPES = {int: INT, float: FLOAT, bool: BOOL, np.uint32: CHAR}

OVERWRITE = internal("overwrite", _overwrite)
AMEND_CELL = internal("amend_cell", _amend_cell, is_pure=False)
PEEK = internal("peek", lambda cell: cell.value)
SHARE = internal("share", _share)
DETACH = internal("detach", _detach)
