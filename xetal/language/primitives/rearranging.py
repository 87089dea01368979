"""Reversing, rotating and transposing."""

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import known_ints, limit_rank
from xetal.language.primitives.arithmetic import modulo
from xetal.language.primitives.axes import Axes, check_axes
from xetal.language.primitives.record import BUILTINS, builtin
from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import (
    INT,
    Array,
    Value,
    as_array,
    as_value,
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
    return x[::-1] if shape_of(x) else x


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
    limit_rank("o_-", "left argument", n)
    shape = checked_shape(shape_of(n) * len(axes) + shape_of(x))
    if not shape_of(x) or 0 in shape:
        return as_value(core.spread(as_array(x), shape))
    if not isinstance(n, int):
        return rotations(x, n, [axis - 1 for axis in axes])
    for axis in axes:
        cut = n % x.shape[axis - 1]
        x = core.join((part(x, axis - 1, cut, None), part(x, axis - 1, 0, cut)), axis - 1)
    return x


def part(x: Array, axis: int, start: int, stop: int | None) -> Array:
    return x[(slice(None),) * axis + (slice(start, stop),)]


@shortcut(64)
def rotations(x: Array, amounts: Array, axes: list[int]) -> Array:
    """A rotated copy of x for each way to choose an amount for each axis."""
    for turn, axis in enumerate(reversed(axes)):
        axis += turn * amounts.ndim
        length = x.shape[axis]
        starts = modulo(amounts, length).reshape((*amounts.shape, 1))
        picks = modulo(starts + np.arange(length, dtype=INT), length)
        rotated = core.gather(core.move_axis(x, axis, 0), picks)
        x = core.move_axis(rotated, amounts.ndim, amounts.ndim + axis)
    return x


@builtin("o_\\", "a -> a")
def flip(x: Value) -> Value:
    r"""Transpose: the axes in reverse order.

    >> o_\ 2 3 r_eshape r_ange 6
    1 4
    2 5
    3 6
    """
    return x.T if shape_of(x) else x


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
    places, shape = known_ints(order), shape_of(x)
    if len(places) != len(shape):
        message = f"`t_ranspose` has {len(places)} places for the axes of {describe_shape(shape)}"
        raise XetalError("length", message)
    if sorted(places) != list(range(1, len(shape) + 1)):
        raise XetalError("domain", f"`t_ranspose` needs each of 1 to {len(shape)} once")
    return x.transpose(np.argsort(places)) if shape else x
