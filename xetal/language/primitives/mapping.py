"""Calling a function on each item, each pair of items, or each subarray."""

from typing import Any

from numpy import ndarray

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core, loops
from xetal.language.primitives.arguments import count_of
from xetal.language.primitives.boxes import mixed
from xetal.language.primitives.combinators import left, right
from xetal.language.primitives.logic import equal, match
from xetal.language.primitives.record import builtin, is_builtin, scalar_of
from xetal.language.primitives.scalar import Scalar, itemwise, wants_exact
from xetal.language.runtime.engine import engine
from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import (
    OBJECT,
    Array,
    Box,
    Shape,
    Value,
    as_array,
    as_value,
    boxes,
    checked_shape,
    describe_shape,
    empty_like,
    items_of,
    paired_shape,
    shape_of,
)
from xetal.language.values.functions import Function, apply, monadic
from xetal.language.values.traced import tracers


def gathered(name: str, results: Any, shape: Shape) -> Value:
    """The results as one array. Each must be a scalar."""
    is_list = type(results) is list
    if is_list and (tracers() or ndarray in set(map(type, results))):
        found = next(filter(None, map(shape_of, results)), ())
    else:
        found = () if is_list else results.shape[1:]
    if found:
        message = f"`{name}` needs a scalar from each call, but one gave {describe_shape(found)}"
        raise XetalError("not-a-scalar", message, hint="`m_ap` and `e_nclose` put results in boxes")
    return core.stack(results, shape) if is_list else as_value(results.reshape(shape))


@builtin("e_ach", "(a -> b) -> a -> b")
def each(f: Value, x: Value) -> Value:
    """Apply the operand to each item, or each pair of items.

    >> '{ _r * _r } e_ach 1 2 3
    1 4 9
    """
    if type(f) is Function and f.needs > 1:
        return Function(each_pair, 1, (f, x))
    shape = shape_of(x)
    if 0 in shape:
        return empty_like(x, shape)
    if function := scalar_of(f):
        return function(x)
    return each_result(loops.over_frame("e_ach", f, [as_array(x)], shape), shape)


def each_pair(f: Value, x: Value, y: Value) -> Value:
    shape = paired_shape("e_ach", x, y)
    if 0 in shape:
        return empty_like(x, shape)
    if function := scalar_of(f):
        return function(x, y)
    sides = [core.with_rank(as_array(side), len(shape)) for side in (x, y)]
    return each_result(loops.over_frame("e_ach", f, sides, shape), shape)


def each_result(results: Any, shape: Shape) -> Value:
    """The results as an array or, if they are functions, as one that takes the next argument."""
    array = gathered("e_ach", results, shape)
    is_function = type(results) is list and type(results[0]) is Function
    return Function(each_pair, 1, (Function(apply, 2), array)) if is_function else array


@builtin("m_ap", "Any b => (a -> b) -> a -> Box b")
def map_boxed(f: Value, x: Value) -> Value:
    """Apply the operand to each item, and box each result.

    >> m_ix 'r_ange m_ap 1 2
    1 0
    1 2
    """
    items = items_of(x)
    engine().note_unbatched("m_ap", len(items), "each result goes into a box")
    call, results = engine().caller(f, 1, len(items)), []
    for item in items:
        results.append(call(item))
    return as_value(boxes(results).reshape(shape_of(x)))


@builtin("t_able", "(a -> b -> c) -> a -> b -> c")
def table(f: Value, x: Value, y: Value) -> Value:
    """Apply the operand to every item on the left with every item on the right.

    >> 1 2 '* t_able 1 2 3
    1 2 3
    2 4 6
    """
    rows, columns = shape_of(x), shape_of(y)
    shape = checked_shape(rows + columns)
    if 0 in shape:
        return empty_like(x, shape)
    if is_builtin(f, right):
        return as_value(core.spread(as_array(y), shape))
    down = as_array(x).reshape(rows + (1,) * len(columns))
    if is_builtin(f, left):
        return as_value(core.spread(as_array(down), shape))
    across = core.with_rank(as_array(y), len(shape))
    matches_boxes = is_builtin(f, match) and _are_boxes(down)  # on boxes, `m_atch` is `=`
    if function := equal if matches_boxes else scalar_of(f):
        return scalar_table(down, across, function)
    if type(f) is Function and f.needs > 1:
        return gathered("t_able", loops.over_frame("t_able", f, [down, across], shape), shape)
    rights, results = items_of(y), []
    for item in items_of(x):  # f takes one argument at a time, so apply it once for each row
        call = monadic(apply(f, item))
        for other in rights:
            results.append(call(other))
    return gathered("t_able", results, shape)


def _are_boxes(x: Array) -> bool:
    return bool(x.dtype == OBJECT) and type(x.flat[0]) is Box


@shortcut(16)
def scalar_table(down: Array, across: Array, function: Scalar) -> Value:
    exact = wants_exact(max(down.size, across.size))
    return itemwise(function, (as_value(down), as_value(across)), exact)


@builtin("r_ank", "(Any a, Any b) => (a -> b) -> Int -> a -> b", hidden="dtype")
def at_rank(dtype: Any, f: Value, k: Value, x: Value) -> Value:
    """Apply the operand to each subarray of the last k axes.

    >> 1 's_ort r_ank 2 2 r_eshape 2 1 4 3
    1 2
    3 4
    """
    rank, shape = count_of("r_ank", k, "domain"), shape_of(x)
    frame = shape[:-rank] if rank else shape
    if not frame:
        return apply(f, x)
    return assembled(dtype, loops.over_frame("r_ank", f, [x], frame), frame)


def assembled(dtype: Any, results: Any, frame: Shape) -> Value:
    """The array of results that may be arrays, padded to one shape."""
    if type(results) is list:
        return mixed(dtype, results, frame)
    return results.reshape(checked_shape(frame + results.shape[1:]))
