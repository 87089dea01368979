"""Axis subscripts: `f_2` moves axis 2 of the last argument to the front, and back afterwards."""

from collections.abc import Callable

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.values.arrays import Value, describe_shape, shape_of
from xetal.language.values.functions import Function, with_all_but_last

Axes = tuple[int, ...]


class Subscript(tuple[int, ...]):
    """The axes among a function's given arguments. The class tells them from a program's tuple."""


def subscripted(f: Value, axes: Axes, count: int) -> Function:
    """`f` with a subscript. It takes `count` arguments, or if that is 0, as many as it needs."""
    if type(f) is not Function:
        raise XetalError("not-a-function", "only a single function takes an axis subscript")
    axes = Subscript(axes)
    record = f.builtin if f.builtin and f.call is f.builtin.call else None
    if record and record.on_axes:
        return Function(record.on_axes, f.needs, (axes, *f.given), builtin=record)
    return Function(_call_on_axis, count or f.needs, (axes, f), builtin=record)


def _call_on_axis(axes: Axes, f: Function, *arguments: Value) -> Value:
    *earlier, last = arguments
    axis = one_axis(axes, last)
    return along(axis, with_all_but_last(f, earlier), last)


def check_axes(axes: Axes, x: Value) -> None:
    shape = shape_of(x)
    if max(axes) > max(len(shape), 1):
        raise XetalError("axis", f"there is no axis {max(axes)} in {describe_shape(shape)}")


def one_axis(axes: Axes, x: Value) -> int:
    """The one axis of `x` that a subscript names, counting from 0."""
    if axes[0] > len(shape_of(x)):
        check_axes(axes, x)
    if len(axes) > 1:
        raise XetalError("axis", "this function takes one axis in its subscript")
    return axes[0] - 1


def along(axis: int, call: Callable[[Value], Value], x: Value) -> Value:
    """Apply a function that works on the first axis along another axis of x."""
    if not axis:
        return call(x)
    result = call(core.move_axis(x, axis, 0))
    rank = len(shape_of(result))
    if rank == x.ndim:
        return core.move_axis(result, 0, axis)
    if rank != x.ndim - 1:
        message = f"with a subscript, a function must keep the rank, {x.ndim}, or lower it by one"
        raise XetalError("axis", f"{message}; this one gave {describe_shape(shape_of(result))}")
    return result
