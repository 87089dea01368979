"""Reduce, scan and windows, as they are defined: right folds, one call at a time.

`quick_folds.py` has the shortcuts for when the operand is a built-in.
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.primitives import quick_folds
from xetal.primitives.arguments import count_of
from xetal.primitives.axes import Axes, along, check_axes
from xetal.primitives.boxes import mixed
from xetal.primitives.record import BUILTINS, builtin, builtin_name, scalar_name
from xetal.primitives.structure import spread
from xetal.runtime.errors import XetalError
from xetal.runtime.functions import dyadic
from xetal.runtime.values import (
    FLOAT,
    INT,
    Shape,
    Value,
    as_cells,
    as_value,
    cells_of,
    checked_shape,
    describe_shape,
    shape_of,
)

_IDENTITIES = {"+": 0, "-": 0, "|": 0, "!=": 0, "*": 1, "/": 1, "&": 1, "=": 1}


def fold(call: Callable[[Value, Value], Value], cells: Sequence[Value]) -> Value:
    result = cells[-1]
    for cell in cells[-2::-1]:
        result = call(cell, result)
    return result


def identities(f: Value, shape: Shape, dtype: Any, like: Value) -> Value:
    """What folding no cells gives: of the type `dtype`, or else of `f`'s, or else of `like`'s."""
    name = builtin_name(f)
    if name not in _IDENTITIES:
        what = f"`{name}`" if name else "this function"
        hint = "join a starting value on with `c_at`"
        raise XetalError(
            "no-identity", f"there is nothing to fold, and {what} has no identity", hint=hint
        )
    dtype = f.builtin.dtype if dtype is None else dtype
    is_float = (like.dtype if dtype is None else dtype) == FLOAT
    return as_value(np.full(checked_shape(shape), _IDENTITIES[name], FLOAT if is_float else INT))


@builtin("r_/", "(a -> a -> a) -> a -> a", hidden="dtype")
def reduce(dtype: Any, f: Value, x: Value) -> Value:
    """Reduce: put the operand between the cells, from the right.

    >> '+ r_/ 1 2 3 4
    10
    """
    if type(x) is not ndarray:
        return x
    if not len(x):
        return identities(f, x.shape[1:], dtype, x)
    if len(x) > 1 and builtin_name(f) == "c_at":  # one at a time, the copying would be quadratic
        return x.reshape(prod(x.shape[:2]), *x.shape[2:])
    quick = quick_folds.reduce(scalar_name(f), x)
    return fold(dyadic(f), cells_of(x)) if quick is None else as_value(quick)


@BUILTINS.on_axes("r_/")
def _reduce_on(axes: Axes, dtype: Any, f: Value, x: Value) -> Value:
    if (quick := quick_folds.reduce_axes(scalar_name(f), x, axes)) is not None:
        return as_value(quick)
    waiting = list(axes)
    while waiting:
        check_axes(tuple(waiting), x)
        axis, rank = waiting.pop(0), len(shape_of(x))
        x = along(axis - 1, lambda moved: reduce(dtype, f, moved), x)
        if len(shape_of(x)) < rank:
            waiting = [later - (later > axis) for later in waiting]
    return x


@builtin("s_\\", "(a -> a -> a) -> a -> a")
def scan(f: Value, x: Value) -> Value:
    r"""Scan: reduce the first cell, the first two, and so on.

    >> '+ s_\ 1 2 3 4
    1 3 6 10
    """
    if type(x) is not ndarray or not x.size:
        return x
    if (name := builtin_name(f)) in ("l_eft", "r_ight"):
        return spread(x[:1], x.shape) if name == "l_eft" else x
    quick = quick_folds.scan(scalar_name(f), x)
    if quick is not None:
        return quick
    call, cells, results = dyadic(f), cells_of(x), []
    for length in range(1, len(cells) + 1):
        results.append(fold(call, cells[:length]))
        _require_alike("s_\\", results)
    return mixed(None, results, (len(results),))


@BUILTINS.on_axes("s_\\")
def _scan_on(axes: Axes, f: Value, x: Value) -> Value:
    check_axes(axes, x)
    for axis in axes:
        x = along(axis - 1, lambda moved: scan(f, moved), x)
    return x


@builtin("n_wise", "Any a => (a -> a -> a) -> Int -> a -> a", hidden="dtype")
def windows(dtype: Any, f: Value, n: Value, x: Value) -> Value:
    """Reduce each window of n neighbouring cells, reversed if n is negative.

    >> 2 '+ n_wise 1 2 3 4
    3 5 7
    """
    size = count_of("n_wise", n, "domain")
    if type(x) is tuple:
        raise XetalError("domain", "`n_wise` needs an array, not a tuple")
    array, width = as_cells(x), abs(size)
    count = len(array) + 1 - width
    if count < 0:
        raise XetalError("length", f"`n_wise` has no windows of {width} in {len(array)} cells")
    if not width:
        return identities(f, (count, *array.shape[1:]), dtype, array)
    if not count:
        return array[:0]
    quick = quick_folds.windows(scalar_name(f), size, array)
    if quick is not None:
        return quick
    call, cells, results = dyadic(f), cells_of(array), []
    for start in range(count):
        results.append(fold(call, cells[start : start + width][:: size // width]))
        _require_alike("n_wise", results)
    return mixed(None, results, (count,))


def _require_alike(name: str, results: list[Value]) -> None:
    first, last = shape_of(results[0]), shape_of(results[-1])
    if first != last:
        shapes = f"{describe_shape(first)} and {describe_shape(last)}"
        raise XetalError("shape-mismatch", f"`{name}` needs results of one shape, not {shapes}")
