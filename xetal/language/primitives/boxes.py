"""Boxes, which let an array hold arrays."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import as_ints, counts_for
from xetal.language.primitives.record import builtin
from xetal.language.values.arrays import (
    INT,
    OBJECT,
    Array,
    Box,
    Shape,
    Value,
    as_array,
    as_cells,
    as_value,
    boxes,
    checked_shape,
    describe_shape,
    from_items,
    items_of,
    shape_of,
)


@builtin("e_nclose", "Any a => a -> Box a")
def enclose(x: Value) -> Box:
    """A scalar box that holds x.

    >> t_ally e_nclose 1 2 3
    1
    """
    return Box(x)


@builtin("d_isclose", "Any a => Box a -> a")
def disclose(box: Value) -> Value:
    """What one box holds.

    >> d_isclose f_irst "ab" "c"
    ab
    """
    if shape_of(box):
        message = f"`d_isclose` opens one box, not an array of {describe_shape(box.shape)}"
        raise XetalError("rank", message, hint="pick one with `f_irst`, or open all with `m_ix`")
    return box.content


@builtin("p_artition", "Truthy a => a -> b -> Box b")
def partition(left: Value, x: Value) -> Array:
    """Cut into boxed pieces. A key of 0 drops its cell, and a rising key starts a piece.

    >> m_ix 1 1 0 1 1 p_artition "to be"
    to
    be
    """
    cells = as_cells(x)
    keys = np.broadcast_to(as_ints(counts_for("p_artition", left, cells)), len(cells))
    kept, rises = core.gather(cells, np.flatnonzero(keys)), np.diff(keys, prepend=0) > 0
    cuts = [*np.flatnonzero(rises[keys > 0]).tolist(), len(kept)]
    return boxes([kept[start:end] for start, end in pairwise(cuts)])


@builtin("m_ix", "Any a => Box a -> a", hidden="dtype")
def mix(dtype: Any, x: Value) -> Value:
    """Open an array of boxes into one array, padding short contents.

    >> m_ix 'r_ange m_ap 1 3
    1 0 0
    1 2 3
    """
    return mixed(dtype, [box.content for box in items_of(x)], shape_of(x))


def mixed(dtype: Any, contents: Sequence[Value], frame: Shape) -> Value:
    """One array of these values, laid out in `frame` and padded to a common shape."""
    if not frame:
        return contents[0]
    if not contents:
        return np.empty(frame, INT if dtype is None else dtype)
    if tuple in set(map(type, contents)):
        raise XetalError("domain", "an array cannot hold tuples", hint="keep them in their boxes")
    shapes = set(map(shape_of, contents))
    if shapes == {()}:
        return core.stack(contents, frame)
    rank = max(map(len, shapes))
    extents = zip(*((1,) * (rank - len(shape)) + shape for shape in shapes), strict=True)
    cell = (1, *map(max, extents))
    shape = checked_shape(frame + cell[1:])
    arrays = [core.with_rank(as_array(content), rank + 1) for content in contents]
    items = _sample_items(arrays)
    if items.size or dtype is None or 0 in shape:  # else there is nothing but padding
        dtype = items.dtype
    if dtype == OBJECT and set(map(type, items)) - {Box} and len({a.shape for a in arrays}) > 1:
        raise XetalError("empty", "only numbers, characters and boxes can be padded")
    return core.join([_padded(array, cell, dtype) for array in arrays]).reshape(shape)


def _sample_items(arrays: list[Array]) -> Array:
    """A vector with an item of each kind in the arrays. Under `--untyped`, the kinds may clash."""
    filled = [array for array in arrays if array.size]
    firsts = (it.flat[0] if it.dtype == OBJECT else it.dtype.type() for it in filled)
    kinds = {type(item): item for item in firsts}
    return from_items([*map(as_value, kinds.values())], (-1,)) if kinds else arrays[0].ravel()


def _padded(array: Array, shape: Shape, dtype: Any) -> Array:
    if not array.size:
        array = np.empty(array.shape, dtype)
    return array if array.shape == shape else core.pad(array, shape, tuple(map(slice, array.shape)))
