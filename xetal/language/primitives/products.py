"""The inner product."""

from math import prod
from typing import Any

import numpy as np

from xetal.language.primitives import core, loops
from xetal.language.primitives.arithmetic import add, multiply
from xetal.language.primitives.folds import fold_right, identities, reduce
from xetal.language.primitives.mapping import gathered
from xetal.language.primitives.record import builtin, scalar_of
from xetal.language.primitives.scalar import wants_exact
from xetal.language.runtime.engine import engine
from xetal.language.values.arrays import (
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
    left, right = shape_of(x), shape_of(y)
    if not (left and right):
        length = left[-1] if left else right[0] if right else 1
        x, y = (
            side if shape_of(side) else core.spread(as_array(side), (length,)) for side in (x, y)
        )
        left, right = x.shape, y.shape
    length = right[0]
    if left[-1] != length:
        hint = "the last axis on the left must be as long as the first on the right"
        raise shape_mismatch("i_nner", left, right, hint)
    shape = checked_shape(left[:-1] + right[1:])
    if not length:
        return identities(f, shape, dtype, x)
    if 0 in shape:
        return empty_like(x, shape) if dtype is None else np.empty(shape, dtype)
    rows = x if len(left) == 2 else x.reshape((prod(left[:-1]), length))
    columns = y if len(right) == 2 else y.reshape((length, prod(right[1:])))
    if scalar_of(g) is not multiply or scalar_of(f) is not add:
        return gathered("i_nner", _paired(g, f, rows, columns), shape)
    product = core.product(rows, columns, wants_exact(max(prod(left), prod(right))))
    return product if product.shape == shape else as_value(product.reshape(shape))


def _paired(g: Value, f: Value, rows: Array, columns: Array) -> Any:
    """The result for each row with each column."""
    (height, length), width = rows.shape, columns.shape[1]

    def one(row: Array, column: Array) -> Value:
        pairs = engine().batched("i_nner", g, [row, column], (length,), None)
        if len(pairs) == length:
            return reduce(None, f, pairs)
        pair, combine = engine().caller(g, 2, length), engine().caller(f, 2, length)
        items = zip(items_of(row), items_of(column), strict=True)
        return fold_right(combine, [pair(left, right) for left, right in items])

    sides = [rows.reshape((height, 1, length)), columns.T.reshape((1, width, length))]
    return loops.over_frame("i_nner", g, sides, (height, width), one)
