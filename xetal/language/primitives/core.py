"""The core operations, in which the other built-ins are written.

Each is a line or two of NumPy, unless an argument is a stand-in: then its tracer is asked. So a
built-in that keeps to these can be batched, differentiated, staged and shape-checked with no rule
of its own. They trust their arguments, and count from 0.

The item-by-item operation is in `scalar.py`, and dice are in `random.py`. Three more are methods
that arrays and stand-ins share: `x.reshape(shape)`, `x.transpose(order)` and `x[slices]`.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy import ndarray

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arithmetic import add, multiply
from xetal.language.primitives.scalar import Scalar, itemwise, magnitude, wants_exact
from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import (
    CHAR,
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
from xetal.language.values.traced import Traced, tracer_of, tracers

# Ctrl-C cannot interrupt NumPy, so one call of it does at most this many multiplications.
INTS_AT_ONCE, FLOATS_AT_ONCE = 2**26, 2**33
_TERMS_AT_ONCE = 2**16  # of an exact product, which would not all fit in memory

Index = tuple[slice | int, ...]
Patch = tuple[Array, Index]


def holds(x: Value) -> bool:
    """Whether every item is true. Code that may be traced must look at items only through this."""
    if isinstance(x, Traced):
        return x.tracer.holds(x)
    return bool(x.all() if type(x) is ndarray else x)


def spread(x: Array, shape: Shape) -> Array:
    """x broadcast to a shape: repeated along new first axes, and along axes of length 1."""
    if x.shape == shape:
        return x
    return x.tracer.spread(x, shape) if isinstance(x, Traced) else np.broadcast_to(x, shape)


def overlay(shape: Shape, patches: Sequence[Patch]) -> Array:
    """An array of blanks, with each patch at its index. Where patches overlap, they add up."""
    if tracer := tracer_of(x for x, _ in patches):
        return tracer.overlay(shape, patches)
    (x, index), *others = patches
    blank = ord(" ") if x.dtype == CHAR else Box(np.empty(0, INT)) if x.dtype == OBJECT else 0
    whole = np.full(shape, blank, x.dtype)
    whole[(*index, ...)] = x
    for x, index in others:
        whole[(*index, ...)] += x
    return whole


def join(parts: Sequence[Array], axis: int = 0) -> Array:
    if tracers() and (tracer := tracer_of(parts)):
        return tracer.join(parts, axis)
    return np.concatenate(parts, axis)


def gather(x: Array, indices: Value) -> Value:
    """The cells of x at one index, or at each of an array of them."""
    if tracer := tracer_of((x, indices)):
        return tracer.gather(x, indices)
    return cells_at(indices, x) if shape_of(indices) else as_value(x[int(indices)])


@shortcut(256)
def cells_at(indices: Array, x: Array) -> Array:
    return x[indices.astype(np.intp, copy=False)]


def scatter(x: Array, indices: Array, cells: Array, adds: bool = False) -> Array:
    """x with a cell put at each index. If an index repeats, the last wins, unless it `adds`."""
    if tracer := tracer_of((x, indices, cells)):
        return tracer.scatter(x, indices, cells, adds)
    changed = x.astype(np.result_type(x, cells), order="C")
    if adds:
        return add_cells(cells, indices, changed)
    changed[indices] = cells
    return changed


@shortcut()
def add_cells(cells: Array, indices: Array, target: Array) -> Array:
    np.add.at(target, indices, cells)
    return target


def fold(function: Scalar, x: Array) -> Value:
    """The function put between the cells of x, from the right. x must not be empty."""
    if x.shape[0] == 1:
        return gather(x, 0)
    if isinstance(x, Traced):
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
    """Fold all the prefixes together: step k takes in the cell k places before each one's end."""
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
    if x.dtype.kind == "f" and (is_zero := x == 0).any():  # keep 0.0 and -0.0 in their order
        ascending[ascending == 0] = x[is_zero]
    return ascending


@shortcut()
def grade(x: Array) -> Array:
    """For each row, the indices that sort it. Ties keep their order."""
    if isinstance(x, Traced):
        return x.tracer.grade(x)
    return x.argsort(kind="stable").astype(INT, copy=False)


def product(x: Array, y: Array, exact: bool) -> Array:
    """The matrix product on the last two axes. Axes before those broadcast."""
    if tracer := tracer_of((x, y)):
        return tracer.product(x, y, exact)
    if x.dtype.kind != "f":
        return int_product(x.astype(INT, copy=False), y.astype(INT, copy=False))
    return product_by_terms(x, y) if exact else numpy_product(x, y)


@shortcut(256)
def int_product(x: Array, y: Array) -> Array:
    """NumPy's product if no sum can overflow, and otherwise the checked one."""
    fits = magnitude(x) * magnitude(y) * x.shape[-1] <= MAX_INT
    return numpy_product(x, y) if fits else product_by_terms(x, y)


def numpy_product(x: Array, y: Array) -> Array:
    step = max((INTS_AT_ONCE if x.dtype == INT else FLOATS_AT_ONCE) // y.size, 1)
    if x.shape[-2] <= step:
        return matmul(x, y)
    return join([matmul(x[..., at : at + step, :], y) for at in range(0, x.shape[-2], step)], -2)


@shortcut(64)
def matmul(x: Array, y: Array) -> Array:
    return x @ y


def product_by_terms(x: Array, y: Array) -> Array:
    """As the language defines it: the terms of each sum are added up from the right."""
    rank = max(x.ndim, y.ndim)
    lefts = move_axis(with_rank(x, rank), rank - 1, 0)[..., None]
    rights = move_axis(with_rank(y, rank), rank - 2, 0)[..., None, :]
    step, sums = max(_TERMS_AT_ONCE // (lefts[0].size * rights[0].size), 1), None
    for start in reversed(range(0, len(lefts), step)):
        terms = itemwise(multiply, (lefts[start : start + step], rights[start : start + step]))
        if sums is not None:
            terms[-1] = itemwise(add, (terms[-1], sums))
        sums = fold(add, terms)
    return sums


# These are made of the operations above, and need no rules.


def check(condition: Value, error: Callable[[], XetalError]) -> None:
    """Raise the error unless every item is true. `error` may look at items, by `underlying`."""
    if not holds(condition):
        raise error()


def pad(x: Array, shape: Shape, index: Index) -> Array:
    """An array of spaces, empty boxes or zeros, with x at `[index]`."""
    return overlay(shape, [(x, index)])


def times(x: Array, y: Array) -> Array:
    """The matrix product, which is exact if the matrices are small or under `--exact`."""
    return product(x, y, wants_exact(max(x.size, y.size)))


def with_rank(x: Array, rank: int) -> Array:
    """x with first axes of length 1 added, up to this rank."""
    return x if x.ndim == rank else x.reshape((1,) * (rank - x.ndim) + x.shape)


def move_axis(x: Array, source: int, destination: int) -> Array:
    if source == destination:
        return x
    order = list(range(x.ndim))
    order.insert(destination, order.pop(source))
    return x.transpose(order)


def stack(items: Sequence[Value], shape: Shape) -> Value:
    """The array of these scalars."""
    if not (tracers() and tracer_of(items)):
        return from_items(items, shape)
    return join([as_cells(item) for item in items]).reshape(shape)
