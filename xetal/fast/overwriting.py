"""The built-ins that `ownership.py` writes into a procedure."""

import numpy as np
from numpy import ndarray

from xetal.evaluator.support import internal
from xetal.primitives.axes import Axes, along, one_axis
from xetal.primitives.structure import amend, amendment
from xetal.runtime.host import Slot, host
from xetal.runtime.leaves import map_leaves
from xetal.runtime.values import BOOL, CHAR, FLOAT, INT, OBJECT, Array, Value


def _overwrite(x: Value, change: tuple[Value, Value], axes: Axes | None) -> Array:
    """`a_mend`, with a subscript or none, of an array that nothing else can see."""
    position, new = change
    if axes:
        return along(one_axis(axes, x), lambda moved: _overwrite(moved, change, None), x)
    if type(x) is not ndarray:
        return amend(x, change)
    if type(position) is int and 0 < position <= len(x):  # one cell, as a loop changes them
        is_item = x.ndim == 1 and x.dtype is _DTYPES.get(type(new))
        if is_item or (type(new) is ndarray and (new.shape, new.dtype) == (x.shape[1:], x.dtype)):
            x[position - 1] = new
            return x
    indices, cells = amendment(x, change)
    if not np.can_cast(cells.dtype, x.dtype):  # Ints, into an array that is held as Bools
        return amend(x, change)
    x[indices] = cells
    return x


def _amend_slot(slot: Slot, change: tuple[Value, Value], axes: Axes | None) -> None:
    x = slot.value
    is_free = slot.is_private and slot.journal is host().journal  # a failed input needs the old one
    slot.assign(_overwrite(x if is_free or type(x) is not ndarray else x.copy(), change, axes))
    slot.is_private = True


def _share(slot: Slot) -> None:
    slot.is_private = False


def _detach(result: Value, *owners: Value) -> Value:
    """The result of a statement that read owned arrays, with a copy of any view of them."""

    def detached(leaf: Value) -> Value:
        return leaf.copy() if type(leaf) is ndarray and _overlaps(leaf, owners) else leaf

    if type(result) is ndarray and result.dtype != OBJECT:
        return detached(result)
    return map_leaves(detached, result, lazy=False)  # no lazy argument sees an owned array


def _overlaps(array: Array, owner: Value) -> bool:
    if type(owner) is tuple:
        return any([_overlaps(array, part) for part in owner])
    return type(owner) is ndarray and np.may_share_memory(array, owner)


_DTYPES = {int: INT, float: FLOAT, bool: BOOL, np.uint32: CHAR}

OVERWRITE = internal("overwrite", _overwrite)
AMEND_SLOT = internal("amend_slot", _amend_slot, is_pure=False)
PEEK = internal("peek", lambda slot: slot.value)
SHARE = internal("share", _share)
DETACH = internal("detach", _detach)
