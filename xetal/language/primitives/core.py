"""The core operations, in which the other built-ins are written.

Each is a line or two of NumPy, unless an argument is a stand-in: then its tracer is asked. So a
built-in that keeps to these can be batched, differentiated and shape-checked with no rule of its
own. They check nothing, and count from 0. Three more are methods that arrays and stand-ins share:
`x.reshape(shape)`, `x.transpose(order)` and `x[slices]`. The first of all is `scalar.itemwise`.
"""

from collections.abc import Sequence
from functools import cache
from math import prod

import numpy as np
from numpy import ndarray

from xetal.primitives.arguments import as_ints
from xetal.primitives.arithmetic import add, multiply
from xetal.primitives.foldings import float_sum
from xetal.primitives.scalar import Scalar, itemwise, magnitude, wants_exact
from xetal.runtime.shortcut import shortcut
from xetal.runtime.traced import Traced, tracer_of, tracers
from xetal.runtime.values import (
    CHAR,
    FLOAT,
    INT,
    MAX_INT,
    OBJECT,
    Array,
    Box,
    Shape,
    Value,
    as_cells,
    as_value,
    cells_of,
    from_items,
    shape_of,
)

# How many products are made in one call: few enough for the cache, or for Ctrl-C to be noticed.
_PAIRS_AT_ONCE, _INTS_AT_ONCE, _FLOATS_AT_ONCE = 2**16, 2**26, 2**33

Index = tuple[slice | int, ...]


def spread(x: Array, shape: Shape) -> Array:
    """x repeated along new first axes or one-item axes: a view, unless copying is quicker."""
    if x.shape == shape:
        return x
    if isinstance(x, Traced):
        return x.tracer.spread(x, shape)
    if prod(shape) > 4096:
        return np.broadcast_to(x, shape)
    copy = np.empty(shape, x.dtype)
    copy[...] = x
    return copy


def pad(x: Array, shape: Shape, index: Index) -> Array:
    """An array of spaces, empty boxes or zeros, with x at `[index]`."""
    if isinstance(x, Traced):
        return x.tracer.pad(x, shape, index)
    blank = ord(" ") if x.dtype == CHAR else Box(np.empty(0, INT)) if x.dtype == OBJECT else 0
    padded = np.full(shape, blank, x.dtype)
    padded[(*index, ...)] = x
    return padded


def join(parts: Sequence[Array], axis: int = 0) -> Array:
    if tracer := tracers() and tracer_of(parts):
        return tracer.join(parts, axis)
    return np.concatenate(parts, axis)


def gather(x: Array, indices: Value) -> Value:
    """The cells of x at one index, or at each of an array of them."""
    if isinstance(x, Traced) or isinstance(indices, Traced):
        return tracer_of((x, indices)).gather(x, indices)
    if not shape_of(indices):
        return as_value(x[int(indices)])
    indices = indices.astype(np.intp, copy=False)
    # `take` is the quicker, but it would first copy the whole of a view.
    return x.take(indices, axis=0) if x.flags.c_contiguous else x[indices]


def scatter(x: Array, indices: Array, cells: Array, adds: bool = False) -> Array:
    """x with a cell put at each of a vector of indices. The last at an index wins, or all add."""
    if tracer := tracer_of((x, indices, cells)):
        return tracer.scatter(x, indices, cells, adds)
    changed = x.astype(np.result_type(x, cells), order="C")
    if adds:  # NumPy is quick at this only on vectors
        width = prod(x.shape[1:])
        items = indices[:, None] * width + np.arange(width)
        np.add.at(changed.reshape(-1), items.ravel(), cells.ravel())
    else:
        changed[indices] = cells
    return changed


def fold(function: Scalar, x: Array) -> Value:
    """The function put between the cells of x, from the right. There must be an item."""
    if x.shape[0] == 1:
        return gather(x, 0)
    if type(x) is not ndarray:
        return x.tracer.fold(function, x)
    return as_value(fold_array(x, function))


@shortcut()
def fold_array(x: Array, function: Scalar) -> Value:
    folded = function.folding and function.folding.fold(x)
    return fold_by_cells(function, x) if folded is None else folded


def fold_by_cells(function: Scalar, x: Array) -> Value:
    *cells, folded = cells_of(x)
    for cell in reversed(cells):
        folded = itemwise(function, (cell, folded))
    return folded


def scan(function: Scalar, x: Array, exact: bool) -> Array:
    """The fold of each prefix of x, for a function with at most one kind of error."""
    if len(x) == 1:
        return x
    if isinstance(x, Traced):
        return x.tracer.scan(function, x, exact)
    return scan_array(x, function, exact)


@shortcut(64)
def scan_array(x: Array, function: Scalar, exact: bool) -> Array:
    scanned = function.folding and function.folding.scan(x, exact)
    return scan_by_steps(function, x) if scanned is None else scanned


def scan_by_steps(function: Scalar, x: Array) -> Array:
    """Every prefix at once: step k brings in the cell k places before each one's end."""
    finished, folds = [], x
    for step in range(1, len(x)):
        finished.append(gather(folds, np.zeros(1, INT)))
        folds = itemwise(function, (x[:-step], folds[1:]))
    return join([*finished, folds])


def sort(x: Array) -> Array:
    """Each row in ascending order."""
    if isinstance(x, Traced):
        return x.tracer.sort(x)
    ascending = np.sort(x)
    if x.dtype == FLOAT and (is_zero := x == 0).any():  # the only ties whose order shows
        ascending[ascending == 0] = x[is_zero]
    return ascending


@shortcut()
def grade(x: Array) -> Array:
    """For each row, the indices that sort it, with ties in their first order."""
    if isinstance(x, Traced):
        return x.tracer.grade(x)
    return x.argsort(kind="stable").astype(INT, copy=False)


def product(x: Array, y: Array, exact: bool) -> Array:
    """The matrix product on the last two axes. Axes before those broadcast."""
    if type(x) is not ndarray or type(y) is not ndarray:
        return tracer_of((x, y)).product(x, y, exact)
    if x.dtype != FLOAT:
        return int_product(as_ints(x), as_ints(y))
    return _product_by_pairs(x, y) if exact else numpy_product(x, y)


@shortcut(256)
def int_product(x: Array, y: Array) -> Array:
    fits = magnitude(x) * magnitude(y) * x.shape[-1] <= MAX_INT
    return numpy_product(x, y) if fits else _product_by_pairs(x, y)


def numpy_product(x: Array, y: Array) -> Array:
    if x.size * y.size < _INTS_AT_ONCE and x.ndim == 2 == y.ndim:
        return x.dot(y)  # which starts up quicker than `@`
    step = max((_FLOATS_AT_ONCE if x.dtype == FLOAT else _INTS_AT_ONCE) // y.size, 1)
    if x.shape[-2] <= step:
        return x @ y
    return join([x[..., at : at + step, :] @ y for at in range(0, x.shape[-2], step)], -2)


def _product_by_pairs(x: Array, y: Array) -> Array:
    """As the language defines it: all the products, and their sums from the right."""
    if x.dtype == FLOAT and x.ndim == 2 == y.ndim and x.size * y.shape[1] <= _PAIRS_AT_ONCE:
        return float_sum(np.multiply(x.T[:, :, None], y[:, None], order="C"))
    rank = max(x.ndim, y.ndim)
    lefts = move_axis(with_rank(x, rank), rank - 1, 0)[..., None]
    rights = move_axis(with_rank(y, rank), rank - 2, 0)[..., None, :]
    step, sums = max(_PAIRS_AT_ONCE // (lefts[0].size * rights[0].size), 1), None
    for start in reversed(range(0, len(lefts), step)):
        pairs = multiply.on_arrays(
            (lefts[start : start + step], rights[start : start + step]), True
        )
        if sums is not None:
            pairs[-1] = add.on_arrays((pairs[-1], sums), True)
        sums = fold(add, pairs)
    return sums


# These are made of the operations above, and need no rules.


def times(x: Array, y: Array) -> Array:
    """The matrix product, as exact as the language has it for these sizes."""
    return product(x, y, wants_exact(max(x.size, y.size)))


def with_rank(x: Array, rank: int) -> Array:
    """x with new first axes of one item."""
    return x if x.ndim == rank else x.reshape((1,) * (rank - x.ndim) + x.shape)


def move_axis(x: Array, source: int, destination: int) -> Array:
    if source == destination:
        return x
    return x.T if x.ndim == 2 else x.transpose(_order_moving(x.ndim, source, destination))


@cache
def _order_moving(rank: int, source: int, destination: int) -> tuple[int, ...]:
    order = list(range(rank))
    order.insert(destination, order.pop(source))
    return tuple(order)


def stack(items: Sequence[Value], shape: Shape) -> Value:
    """The array of these scalars."""
    if not (tracers() and tracer_of(items)):
        return from_items(items, shape)
    return join([as_cells(item) for item in items]).reshape(shape)
