"""Lists as arrays, without what NumPy does to them silently: rounding, and dropping masks."""

from array import ArrayType
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.language.checker.types import MAX_DEPTH
from xetal.language.values.arrays import FLOAT, INT, MAX_INT, MIN_INT, Array

_FLAT = str, bytes, bytearray, memoryview, range, ArrayType


def is_nested(kind: type) -> bool:
    """Whether things of this class hold Python objects that NumPy would look at one by one."""
    return issubclass(kind, Sequence) and not issubclass(kind, _FLAT)


def array_of(things: Sequence[Any]) -> Array | None:
    """The array of a list of numbers or of equal arrays of them. None means that it needs boxes."""
    leaves = _leaves(things)
    kinds = set(map(type, leaves))
    if any(issubclass(kind, str) for kind in kinds):
        return None
    if any(issubclass(kind, ndarray) for kind in kinds):
        for leaf in leaves:
            require_no_mask(leaf)
    try:
        array = np.asarray(things, INT if kinds == {int} else None)
    except ValueError:
        return None
    except OverflowError:
        raise TypeError("an int in this list does not fit in 64 bits") from None
    if array.dtype.kind in "UO":
        return None
    if array.dtype.kind != "f" or kinds <= {float}:
        return array
    ints = [int(leaf) for leaf in leaves if isinstance(leaf, int | np.integer)]
    arrays = [np.asarray(leaf) for leaf in leaves if not isinstance(leaf, int | float | np.integer)]
    whole = [as_ints(it) for it in [np.array(ints, object), *arrays] if it.dtype.kind != "f"]
    if sum(part.size for part in whole) == array.size > 0:
        return np.asarray(things, INT)  # NumPy makes Floats of signed and unsigned ints together
    for part in whole:
        as_floats(part)  # only to refuse those that were rounded
    return array


def require_no_mask(thing: Any) -> None:
    if isinstance(thing, ndarray) and thing.dtype.kind != "V":
        if np.any(getattr(thing, "mask", False)):
            raise TypeError("X_eTaL has no masked items: fill them first")


def as_ints(whole: Array) -> Array:
    if not np.can_cast(whole.dtype, INT):
        for extreme in map(int, (whole.min(initial=0), whole.max(initial=0))):
            if not MIN_INT <= extreme <= MAX_INT:
                raise TypeError(f"{extreme} does not fit in a 64-bit Int")
    return whole.astype(INT, copy=False)


def as_floats(ints: Array) -> Array:
    floats = ints.astype(FLOAT)
    changed = (floats >= 2.0**63) | (floats.astype(INT) != ints)
    if changed.any():
        raise TypeError(f"a Float is needed, and none is exactly {ints[changed][0]}")
    return floats


def _leaves(things: Sequence[Any]) -> list[Any]:
    """All that is in a list and in the lists inside it, apart from those lists."""
    leaves: list[Any] = []
    level = [things]
    for _ in range(MAX_DEPTH):
        items = list(chain.from_iterable(level))
        nested = set(filter(is_nested, set(map(type, items))))
        if not nested:
            return leaves + items
        leaves += [item for item in items if type(item) not in nested]
        level = list({id(item): item for item in items if type(item) in nested}.values())
    raise TypeError(f"this list holds itself, or is nested more than {MAX_DEPTH} deep")
