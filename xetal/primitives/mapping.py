"""Calling a function on each item, each pair of items, or each subarray."""

from math import prod
from typing import Any

from numpy import ndarray

from xetal.primitives.arguments import count_of
from xetal.primitives.at_once import at_once
from xetal.primitives.boxes import mixed
from xetal.primitives.order import equal_boxes
from xetal.primitives.record import builtin, builtin_name
from xetal.primitives.structure import spread
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import Function, apply, dyadic, monadic
from xetal.runtime.values import (
    Box,
    Shape,
    Value,
    as_array,
    as_value,
    boxes,
    cells_of,
    checked_shape,
    describe_shape,
    empty_like,
    from_items,
    items_of,
    paired_shape,
    shape_of,
)


def gathered(name: str, results: list[Value], shape: Shape) -> Value:
    """The array of results that must each be a scalar."""
    if ndarray in set(map(type, results)):
        found = next(result.shape for result in results if type(result) is ndarray)
        message = f"`{name}` needs a scalar from each call, but one gave {describe_shape(found)}"
        raise XetalError("not-a-scalar", message, hint="`m_ap` and `e_nclose` put results in boxes")
    return from_items(results, shape)


@builtin("e_ach", "(a -> b) -> a -> b")
def each(f: Value, x: Value) -> Value:
    """Apply the operand to each item, or each pair of items.

    >> '{ _r * _r } e_ach 1 2 3
    1 4 9
    """
    if type(f) is Function and f.needs > 1:
        return Function(_each_pair, 1, (f, x))
    if 0 in shape_of(x):
        return empty_like(x, x.shape)
    if (quick := at_once(f, [x], shape_of(x))) is not None:
        return quick
    call, results = monadic(f), []
    for item in items_of(x):
        results.append(call(item))
    return _each_result(results, shape_of(x))


def _each_pair(f: Value, x: Value, y: Value) -> Value:
    shape = paired_shape("e_ach", x, y)
    if 0 in shape:
        return empty_like(x, shape)
    if (quick := at_once(f, [x, y], shape)) is not None:
        return quick
    lefts, rights = (items_of(side) * (1 if shape_of(side) else prod(shape)) for side in (x, y))
    call, results = dyadic(f), []
    for left, right in zip(lefts, rights, strict=True):
        results.append(call(left, right))
    return _each_result(results, shape)


def _each_result(results: list[Value], shape: Shape) -> Value:
    """Results that are functions wait, together, for the items of another argument."""
    array = gathered("e_ach", results, shape)
    is_function = type(results[0]) is Function
    return Function(_each_pair, 1, (Function(apply, 2), array)) if is_function else array


@builtin("m_ap", "Any b => (a -> b) -> a -> Box b")
def map_boxed(f: Value, x: Value) -> Value:
    """Apply the operand to each item, and box each result.

    >> m_ix 'r_ange m_ap 1 2
    1 0
    1 2
    """
    call, results = monadic(f), []
    for item in items_of(x):
        results.append(call(item))
    return as_value(boxes(results).reshape(shape_of(x)))


@builtin("t_able", "(a -> b -> c) -> a -> b -> c")
def table(f: Value, x: Value, y: Value) -> Value:
    """Apply the operand to every item on the left with every item on the right.

    >> 1 2 '* t_able 1 2 3
    1 2 3
    2 4 6
    """
    shape = checked_shape(shape_of(x) + shape_of(y))
    down = as_array(x).reshape(shape_of(x) + (1,) * len(shape_of(y)))
    if 0 in shape:
        return empty_like(x, shape)
    if (name := builtin_name(f)) in ("l_eft", "r_ight"):
        return as_value(spread(down if name == "l_eft" else as_array(y), shape))
    across = as_array(y).reshape((1,) * len(shape_of(x)) + shape_of(y))
    if name in ("=", "!=", "m_atch") and type(down.flat[0]) is Box is type(across.flat[0]):
        equal = equal_boxes(down.ravel(), across.ravel()).reshape(shape)
        return as_value(~equal if name == "!=" else equal)
    if (quick := at_once(f, [down, across], shape)) is not None:
        return quick
    rights, results = items_of(y), []
    for left in items_of(x):
        call = monadic(apply(f, left))
        for right in rights:
            results.append(call(right))
    return gathered("t_able", results, shape)


@builtin("r_ank", "(Any a, Any b) => (a -> b) -> Int -> a -> b", hidden="dtype")
def at_rank(dtype: Any, f: Value, k: Value, x: Value) -> Value:
    """Apply the operand to each subarray of the last k axes.

    >> 1 's_ort r_ank 2 2 r_eshape 2 1 4 3
    1 2
    3 4
    """
    rank, shape = count_of("r_ank", k, "domain"), shape_of(x)
    frame = shape[:-rank] if rank else shape
    parts = cells_of(x.reshape(prod(frame), *shape[len(frame) :])) if frame else [x]
    call, results = monadic(f), []
    for part in parts:
        results.append(call(part))
    return mixed(dtype, results, frame)
