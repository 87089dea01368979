"""Reversing, rotating and transposing."""

import numpy as np
from numpy import ndarray

from xetal.primitives.arguments import as_ints, limit_rank
from xetal.primitives.axes import Axes, check_axes
from xetal.primitives.record import BUILTINS, builtin
from xetal.primitives.structure import spread
from xetal.runtime.errors import XetalError
from xetal.runtime.values import (
    OBJECT,
    Array,
    Value,
    as_array,
    checked_shape,
    describe_shape,
    shape_of,
)


@builtin("r_ev", "a -> a")
def reverse(x: Value) -> Value:
    """The cells in reverse order.

    >> r_ev 1 2 3
    3 2 1
    """
    return x[::-1] if type(x) is ndarray else x


@builtin("o_-", "Int -> a -> a")
def rotate(n: Value, x: Value) -> Value:
    """Rotate n cells to the left. A vector n gives a copy for each amount.

    >> 1 o_- 1 2 3 4
    2 3 4 1
    """
    return _rotate_on((1,), n, x)


@BUILTINS.on_axes("o_-")
def _rotate_on(axes: Axes, n: Value, x: Value) -> Value:
    check_axes(axes, x)
    if type(n) is ndarray:
        limit_rank("o_-", "left argument", n)
        return _rotations(as_ints(n), as_array(x), [axis - 1 for axis in axes])
    if type(x) is ndarray and x.size:
        for axis in axes:
            cut = n % x.shape[axis - 1]
            x = np.concatenate(
                (_part(x, axis - 1, cut, None), _part(x, axis - 1, 0, cut)), axis - 1
            )
    return x


def _part(x: Array, axis: int, start: int, stop: int | None) -> Array:
    return x[(slice(None),) * axis + (slice(start, stop),)]


def _rotations(amounts: Array, x: Array, axes: list[int]) -> Array:
    """A rotated copy of x for each way to choose an amount for each axis."""
    shape = checked_shape((len(amounts),) * len(axes) + x.shape)
    if not x.ndim or 0 in shape:
        return spread(x, shape)
    first, last = amounts.item(0), amounts.item(-1)
    step = 1 if first <= last else -1
    run = range(first, last + step, step)[: len(amounts) + 1]
    if x.dtype != OBJECT and amounts.tolist() == list(run):
        windows = _windows(min(first, last), len(amounts), x, axes)
        return windows[(slice(None, None, step),) * len(axes)]
    for added, axis in enumerate(reversed(axes)):
        length = x.shape[added + axis]
        picks = (amounts[:, None] % length + np.arange(length)) % length
        x = np.moveaxis(x.take(picks.astype(np.intp), added + axis), added + axis, 0)
    return x


def _windows(least: int, count: int, x: Array, axes: list[int]) -> Array:
    """Rotations by consecutive amounts, as overlapping views of one padded copy."""
    padded = x
    for axis in axes:
        length = x.shape[axis]
        laps, rest = divmod(least % length + count - 1, length)
        parts = [_part(padded, axis, least % length, None), *[padded] * laps]
        padded = np.concatenate([*parts, _part(padded, axis, 0, rest)], axis)
    padded = np.ascontiguousarray(padded)
    strides = (*(padded.strides[axis] for axis in axes), *padded.strides)
    return ndarray((count,) * len(axes) + x.shape, x.dtype, padded, strides=strides)


@builtin("o_\\", "a -> a")
def flip(x: Value) -> Value:
    r"""Transpose: the axes in reverse order.

    >> o_\ 2 3 r_eshape r_ange 6
    1 4
    2 5
    3 6
    """
    return x.T if type(x) is ndarray else x


@BUILTINS.on_axes("o_\\")
def _exchange(axes: Axes, x: Value) -> Value:
    check_axes(axes, x)
    if len(axes) != 2:
        raise XetalError("axis", "`o_\\` takes two axes to exchange, as in `o_\\_12`")
    return x.swapaxes(axes[0] - 1, axes[1] - 1)


@builtin("t_ranspose", "Int -> a -> a")
def transpose(order: Value, x: Value) -> Value:
    """Reorder the axes: axis i goes to the i-th place on the left.

    >> s_hape 3 1 2 t_ranspose 4 5 6 r_eshape 0
    5 6 4
    """
    places, shape = as_ints(order).ravel(), shape_of(x)
    if len(places) != len(shape):
        message = f"`t_ranspose` has {len(places)} places for the axes of {describe_shape(shape)}"
        raise XetalError("length", message)
    if sorted(places.tolist()) != list(range(1, len(shape) + 1)):
        raise XetalError("domain", f"`t_ranspose` needs each of 1 to {len(shape)} once")
    return x.transpose(places.argsort()) if shape else x
