"""The inner product: as defined, on blocks of pairs for scalar built-ins, and through BLAS."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from numpy import ndarray

from xetal.primitives.folds import fold, identities, reduce
from xetal.primitives.mapping import gathered
from xetal.primitives.quick_folds import ORDER_FREE
from xetal.primitives.record import builtin, scalar_name
from xetal.primitives.scalar import magnitude, wants_exact
from xetal.runtime.functions import dyadic
from xetal.runtime.values import (
    FLOAT,
    INT,
    MAX_INT,
    Array,
    Value,
    as_array,
    as_value,
    checked_shape,
    empty_like,
    items_of,
    shape_mismatch,
)

# How many products are made in one call: few enough for the cache, or for Ctrl-C to be noticed.
_PAIRS_AT_ONCE, _INTS_AT_ONCE, _FLOATS_AT_ONCE = 2**16, 2**26, 2**33
_LOGIC = frozenset("& |".split())
_ARITHMETIC = frozenset("+ - *".split())


@builtin("i_nner", "(a -> b -> c) -> (c -> c -> c) -> a -> b -> c", hidden="dtype")
def inner(dtype: Any, g: Value, f: Value, x: Value, y: Value) -> Value:
    """`x 'f 'g i_nner y` pairs rows of x with columns of y by g, and reduces by f.

    >> 1 2 3 '+ '* i_nner 4 5 6
    32
    """
    if type(x) is not ndarray or type(y) is not ndarray:
        x, y = as_array(x), as_array(y)
        length = x.shape[-1] if x.ndim else len(y) if y.ndim else 1
        x, y = (side if side.ndim else np.broadcast_to(side, length) for side in (x, y))
    length = len(y)
    if x.shape[-1] != length:
        hint = "the last axis on the left must be as long as the first on the right"
        raise shape_mismatch("i_nner", x.shape, y.shape, hint)
    shape = checked_shape(x.shape[:-1] + y.shape[1:])
    if not length:
        return identities(f, shape, dtype, x)
    if not prod(shape):
        return empty_like(x, shape) if dtype is None else np.empty(shape, dtype)
    rows, columns = x.reshape(-1, length), y.reshape(length, -1)
    pair, combine = scalar_name(g), scalar_name(f)
    if (pair, combine) == ("*", "+") and (product := _matrix_product(rows, columns)) is not None:
        return as_value(product.reshape(shape))
    if _order_free(pair, combine):
        return as_value(_by_blocks(g, f, rows, columns).reshape(shape))
    call_g, call_f, results = dyadic(g), dyadic(f), []
    downs = list(map(items_of, columns.T))
    for across in map(items_of, rows):
        for down in downs:
            results.append(fold(call_f, [call_g(a, b) for a, b in zip(across, down, strict=True)]))
    return gathered("i_nner", results, shape)


def _order_free(pair: str | None, combine: str | None) -> bool:
    """Whether the two are scalar built-ins that can fail in at most one way between them."""
    names = {pair, combine}
    return (
        names <= ORDER_FREE and sum(bool(names & kind) for kind in (_ARITHMETIC, _LOGIC, {"/"})) < 2
    )


def _matrix_product(rows: Array, columns: Array) -> Array | None:
    """`'+ '* i_nner` by NumPy, if that is exact, or for Floats need not be."""
    if rows.dtype == FLOAT:
        return None if wants_exact(max(rows.size, columns.size)) else _dot(rows, columns, FLOAT)
    largest = magnitude(rows) * magnitude(columns) * len(columns)
    if largest < 2**53 and min(len(rows), *columns.shape) > 16:
        return _dot(rows, columns, FLOAT).astype(INT)
    return _dot(rows, columns, INT) if largest <= MAX_INT else None


def _dot(rows: Array, columns: Array, dtype: Any) -> Array:
    rows, columns = rows.astype(dtype, copy=False), columns.astype(dtype, copy=False)
    at_once = _FLOATS_AT_ONCE if dtype == FLOAT else _INTS_AT_ONCE
    return _some_rows_at_a_time(lambda some: some @ columns, rows, at_once // columns.size)


def _by_blocks(g: Value, f: Value, rows: Array, columns: Array) -> Array:
    def product(some: Array) -> Any:
        pairs = g.builtin.scalar.on_arrays([some.T[:, :, None], columns[:, None, :]], exact=True)
        return reduce(None, f, pairs)

    return _some_rows_at_a_time(product, rows, _PAIRS_AT_ONCE // columns.size)


def _some_rows_at_a_time(product: Callable[[Array], Array], rows: Array, step: int) -> Array:
    if len(rows) <= step:
        return product(rows)
    step = max(step, 1)
    return np.concatenate([product(rows[at : at + step]) for at in range(0, len(rows), step)])
