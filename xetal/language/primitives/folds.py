"""Reduce, scan and windows, which all fold from the right."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import count_of
from xetal.language.primitives.axes import Axes, along, check_axes, one_axis
from xetal.language.primitives.boxes import mixed
from xetal.language.primitives.combinators import left, right
from xetal.language.primitives.loops import MANY_CELLS, Loop
from xetal.language.primitives.record import BUILTINS, builtin, is_builtin, name_of, scalar_of
from xetal.language.primitives.scalar import Scalar, wants_exact
from xetal.language.primitives.structure import catenate
from xetal.language.runtime.engine import engine
from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import (
    FLOAT,
    INT,
    Array,
    Shape,
    Value,
    as_cells,
    as_value,
    cells_of,
    checked_shape,
    describe_shape,
    shape_of,
)
from xetal.language.values.functions import Function, dyadic


def fold_right(call: Callable[[Value, Value], Value], cells: Sequence[Value]) -> Value:
    result = cells[-1]
    for cell in cells[-2::-1]:
        result = call(cell, result)
    return result


def identities(f: Value, shape: Shape, dtype: Any, like: Value) -> Value:
    """The result of folding no cells. Its type is `dtype`, or else `f`'s, or else `like`'s."""
    name = name_of(f) if type(f) is Function and f.builtin and not f.given else ""
    function = BUILTINS[name].scalar if name in BUILTINS else None  # `--untyped` strips it from f
    if not function or function.identity is None:
        what = f"`{name}`" if name else "this function"
        hint = "join a starting value on with `c_at`"
        raise XetalError(
            "no-identity", f"there is nothing to fold, and {what} has no identity", hint=hint
        )
    known = next(each for each in (dtype, f.dtype, like.dtype) if each is not None)
    kind = FLOAT if known == FLOAT else INT
    return as_value(np.full(checked_shape(shape), function.identity, kind))


def _in_any_order(f: Value) -> Any:
    """The Scalar of `f`, if it has only one kind of error, so that the order cannot show."""
    function = scalar_of(f)
    return function if function and not function.has_several_errors else None


def _one_by_one(name: str, f: Value, times: int) -> Callable[[Value, Value], Value]:
    engine().note_unbatched(name, times, "each call needs the result of the one before")
    return engine().caller(f, 2, times)


@builtin("r_/", "(a -> a -> a) -> a -> a", hidden="dtype")
def reduce(dtype: Any, f: Value, x: Value) -> Value:
    """Reduce: put the operand between the cells, from the right.

    >> '+ r_/ 1 2 3 4
    10
    """
    if not shape_of(x):
        return x
    if not len(x):
        return identities(f, x.shape[1:], dtype, x)
    if x.size and (function := scalar_of(f)):
        return core.fold(function, x)
    if len(x) > 1 and is_builtin(f, catenate):  # joining one by one would take quadratic time
        return x.reshape((prod(x.shape[:2]), *x.shape[2:]))
    call, (*cells, result) = _one_by_one("r_/", f, len(x) - 1), cells_of(x)
    with Loop("r_/", f, None, len(cells), is_quiet=len(cells) < MANY_CELLS) as loop:
        steps = loop.steps
        for loop.done in steps:
            result = call(cells.pop(), result)
    return result


@BUILTINS.on_axes("r_/")
def reduce_on(axes: Axes, dtype: Any, f: Value, x: Value) -> Value:
    if len(axes) > 1:
        return reduce_on_several(x, axes, dtype, f)
    return along(one_axis(axes, x), lambda moved: reduce(dtype, f, moved), x)


@shortcut()
def reduce_on_several(x: Value, axes: Axes, dtype: Any, f: Value) -> Value:
    waiting = list(axes)
    while waiting:
        check_axes(tuple(waiting), x)
        axis, rank = waiting.pop(0), len(shape_of(x))
        x = reduce_on((axis,), dtype, f, x)
        if len(shape_of(x)) < rank:
            waiting = [later - (later > axis) for later in waiting]
    return x


@builtin("s_\\", "(a -> a -> a) -> a -> a")
def scan(f: Value, x: Value) -> Value:
    r"""Scan: reduce the first cell, the first two, and so on.

    >> '+ s_\ 1 2 3 4
    1 3 6 10
    """
    if not shape_of(x) or not x.size or is_builtin(f, right):
        return x
    if is_builtin(f, left):
        return core.spread(x[:1], x.shape)
    if function := _in_any_order(f):
        return core.scan(function, x, wants_exact(x.size))
    call, cells, results = _one_by_one("s_\\", f, len(x) * (len(x) - 1) // 2), cells_of(x), []
    # The steps grow longer, so a progress line would misjudge the time that is left.
    with Loop("s_\\", f, None, len(cells), is_quiet=True) as loop:
        for loop.done in range(len(cells)):
            results.append(fold_right(call, cells[: loop.done + 1]))
            require_alike("s_\\", results, len(cells))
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
    direction = size // width
    if array.size and (function := _in_any_order(f)):
        return scalar_windows(array[::direction], function, width)[::direction]
    steps = np.arange(width, dtype=INT)[::direction]

    def window(start: Value) -> Value:
        return fold_right(dyadic(f), cells_of(core.gather(array, start + steps)))

    done = engine().batched("n_wise", f, [np.arange(count, dtype=INT)], (count,), window)
    if len(done) == count:
        return done
    call, cells, results = engine().caller(f, 2, count * width), cells_of(array), []
    for start in range(count):
        results.append(fold_right(call, cells[start : start + width][::direction]))
        require_alike("n_wise", results, count)
    return mixed(None, results, (count,))


@shortcut()
def scalar_windows(x: Array, function: Scalar, width: int) -> Array:
    """Fold all the windows together, taking in one cell of each at every step."""
    count, folds = len(x) + 1 - width, x[width - 1 :]
    for start in reversed(range(width - 1)):
        folds = function(x[start : start + count], folds)
    return folds


def require_alike(name: str, results: list[Value], count: int) -> None:
    """Check that the latest result has the shape of the first, and that `count` such will fit."""
    first, last = shape_of(results[0]), shape_of(results[-1])
    if len(results) == 1:
        checked_shape((count, *first))
    if first != last:
        shapes = f"{describe_shape(first)} and {describe_shape(last)}"
        raise XetalError("shape-mismatch", f"`{name}` needs results of one shape, not {shapes}")
