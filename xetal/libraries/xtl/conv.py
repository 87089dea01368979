"""For Conv: a layer as one matrix product of patches and filters, and pools of any size."""

from math import prod
from typing import Any

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import count_of
from xetal.language.primitives.arithmetic import add
from xetal.language.primitives.record import Records
from xetal.language.primitives.scalar import itemwise
from xetal.language.values.arrays import (
    Array,
    Shape,
    Value,
    checked_shape,
    describe_shape,
    empty_like,
    shape_mismatch,
    shape_of,
)
from xetal.libraries.xtl.numeric import floats, greatest

EXPORTS = Records(is_pure=True, is_traceable=True)
export = EXPORTS.define

_ALL = slice(None)


@export("l_ayer", "Num a => (a, a, Int, Int) -> a -> a")
def layer(settings: tuple[Value, Value, Value, Value], x: Value) -> Array:
    filters, biases = settings[:2]
    stride, pad = (count_of("l_ayer", each) for each in settings[2:])
    if stride < 1 or pad < 0:
        message = f"`l_ayer` needs a stride from 1 and a padding from 0, not {stride} and {pad}"
        raise XetalError("domain", message)
    _check_shapes(shape_of(filters), shape_of(biases), shape_of(x), pad)
    (*batch, channels, height, width), (count, _, tall, wide) = x.shape, filters.shape
    down, across = (height + 2 * pad - tall) // stride + 1, (width + 2 * pad - wide) // stride + 1
    shape = checked_shape((*batch, count, down, across))
    if 0 in shape:
        return empty_like(x, shape)
    n = prod(batch)
    patch_shape = checked_shape((n * down * across, tall * wide * channels))

    # With the channels last, a patch is a few long runs of items, which are quick to copy.
    pictures = x.reshape((n, channels, height, width)).transpose((0, 2, 3, 1))
    if pad:
        padded = checked_shape((n, height + 2 * pad, width + 2 * pad, channels))
        pictures = core.pad(pictures, padded, (_ALL, slice(pad, -pad), slice(pad, -pad)))
    patches = _windows(_windows(pictures, 2, wide, stride), 1, tall, stride)
    columns = filters.transpose((2, 3, 1, 0)).reshape((patch_shape[1], count))
    maps = itemwise(add, (core.times(patches.reshape(patch_shape), columns), biases))
    return maps.reshape((n, down, across, count)).transpose((0, 3, 1, 2)).reshape(shape)


def _check_shapes(filters: Shape, biases: Shape, x: Shape, pad: int) -> None:
    if len(filters) != 4 or len(x) < 3 or filters[1] != x[-3] or 0 in filters[1:] + x[-2:]:
        hint = "x is channels by height by width, and K is filters by channels by height by width"
        raise shape_mismatch("l_ayer", filters, x, hint)
    if any(size > room + 2 * pad for size, room in zip(filters[2:], x[-2:], strict=True)):
        raise shape_mismatch("l_ayer", filters, x, "the filters must fit in the padded picture")
    if biases not in ((), filters[:1]):
        both = f"filters of {describe_shape(filters)} and biases of {describe_shape(biases)}"
        raise XetalError("shape-mismatch", f"`l_ayer` needs a bias for each filter, but has {both}")


def _windows(x: Array, axis: int, size: int, stride: int) -> Array:
    """The cells of each window along an axis, side by side along the last axis."""
    starts = x.shape[axis] - size + 1
    parts = [x[(_ALL,) * axis + (slice(at, at + starts, stride),)] for at in range(size)]
    return core.join(parts, x.ndim - 1)


@export("m_axPool", "Num a => Int -> a -> a", hidden="dtype")
def max_pool(dtype: Any, size: Value, x: Value) -> Value:
    return greatest(dtype, _blocks("m_axPool", size, x))


@export("m_eanPool", "Num a => Int -> a -> Float")
def mean_pool(size: Value, x: Value) -> Value:
    blocks = _blocks("m_eanPool", size, floats(x))
    if not blocks.size:
        return np.empty(blocks.shape[1:])
    return core.fold(add, blocks) / float(len(blocks))


def _blocks(name: str, size: Value, x: Value) -> Array:
    """A pooled-size cell for each place in a block: all the top left items, and so on by rows."""
    side, shape = count_of(name, size), shape_of(x)
    if side < 1:
        raise XetalError("domain", f"`{name}` needs a size from 1, not {side}")
    if len(shape) < 2 or side > min(shape[-2:]):
        message = f"`{name}` cannot fit a block of shape {side} {side} in {describe_shape(shape)}"
        raise XetalError("shape-mismatch", message)
    batch, down, across = shape[:-2], shape[-2] // side, shape[-1] // side
    if shape[-2:] != (down * side, across * side):
        x = x[(_ALL,) * len(batch) + (slice(down * side), slice(across * side))]
    first = len(batch)
    order = (first + 1, first + 3, *range(first), first, first + 2)
    blocks = x.reshape((*batch, down, side, across, side)).transpose(order)
    return blocks.reshape((side * side, *batch, down, across))
