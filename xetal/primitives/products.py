"""The inner product."""

from typing import Any

import numpy as np

from xetal.primitives import core, loops
from xetal.primitives.arithmetic import add, multiply
from xetal.primitives.folds import fold, identities, reduce
from xetal.primitives.mapping import gathered
from xetal.primitives.record import builtin, scalar_of
from xetal.primitives.scalar import wants_exact
from xetal.runtime.traced import tracers
from xetal.runtime.values import (
    Array,
    Value,
    as_array,
    as_value,
    checked_shape,
    empty_like,
    items_of,
    shape_mismatch,
    shape_of,
)


@builtin("i_nner", "(a -> b -> c) -> (c -> c -> c) -> a -> b -> c", hidden="dtype")
def inner(dtype: Any, g: Value, f: Value, x: Value, y: Value) -> Value:
    """`x 'f 'g i_nner y` pairs rows of x with columns of y by g, and reduces by f.

    >> 1 2 3 '+ '* i_nner 4 5 6
    32
    """
    if not (shape_of(x) and shape_of(y)):
        x, y = as_array(x), as_array(y)
        length = x.shape[-1] if x.ndim else len(y) if y.ndim else 1
        x, y = (side if side.ndim else core.spread(side, (length,)) for side in (x, y))
    length = y.shape[0]
    if x.shape[-1] != length:
        hint = "the last axis on the left must be as long as the first on the right"
        raise shape_mismatch("i_nner", x.shape, y.shape, hint)
    shape = checked_shape(x.shape[:-1] + y.shape[1:])
    if not length:
        return identities(f, shape, dtype, x)
    if 0 in shape:
        return empty_like(x, shape) if dtype is None else np.empty(shape, dtype)
    rows = x if x.ndim == 2 else x.reshape((x.size // length, length))
    columns = y if y.ndim == 2 else y.reshape((length, y.size // length))
    if scalar_of(g) is multiply and scalar_of(f) is add:
        product = core.product(rows, columns, wants_exact(max(x.size, y.size)))
        return as_value(product.reshape(shape))
    return gathered("i_nner", _paired(g, f, rows, columns), shape)


def _paired(g: Value, f: Value, rows: Array, columns: Array) -> Any:
    """The result for each row with each column."""
    (height, length), width = rows.shape, columns.shape[1]

    def one(row: Array, column: Array) -> Value:
        pairs = loops.at_once("i_nner", g, [row, column], (length,)) if tracers() else ()
        if len(pairs) == length:
            return reduce(None, f, pairs)
        pair, combine = loops.caller(g, 2, length), loops.caller(f, 2, length)
        items = zip(items_of(row), items_of(column), strict=True)
        return fold(combine, [pair(left, right) for left, right in items])

    sides = [rows.reshape((height, 1, length)), columns.T.reshape((1, width, length))]
    return loops.over_frame("i_nner", g, sides, (height, width), one)
