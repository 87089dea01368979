"""Sorting and searching. Cells are first reduced to keys: one number each, in the same order."""

from collections.abc import Iterator
from math import prod

import numpy as np

from xetal.language.primitives import core
from xetal.language.primitives.arguments import as_bools, as_ints, limit_rank
from xetal.language.primitives.arithmetic import choose, minimum
from xetal.language.primitives.logic import equal, less
from xetal.language.primitives.record import builtin
from xetal.language.primitives.scalar import Scalar, itemwise
from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import (
    BOOL,
    FLOAT,
    INT,
    OBJECT,
    Array,
    Value,
    as_array,
    as_cells,
    as_value,
    shape_mismatch,
)
from xetal.language.values.traced import concrete, tracer_of

_WIDE = 64  # a cell with this many items or more is sorted as one string of bytes


def keys_of(cells: Array) -> Array:
    """A number for each cell, ordered as the cells are. For boxes, only equality is kept."""
    if not cells.size:
        return np.zeros(len(cells), INT)
    if cells.dtype == OBJECT:
        cells = np.fromiter(_first_equals(cells), INT, cells.size).reshape(cells.shape)
    if cells.ndim == 1:
        return cells if cells.dtype == FLOAT else cells.astype(INT, copy=False)
    rows = cells.reshape(len(cells), -1)
    order = np.lexsort(rows.T[::-1]) if rows.shape[1] < _WIDE else _wide_order(rows)
    keys = np.zeros(len(rows), INT)
    keys[order[1:]] = (rows[order[1:]] != rows[order[:-1]]).any(axis=1).cumsum()
    return keys


def _wide_order(rows: Array) -> Array:
    """What `np.lexsort` gives, without the kilobytes of memory that it takes for each column."""
    ranks = np.unique(rows.ravel(), return_inverse=True)[1].astype(">u4")  # high bytes first
    return ranks.view(f"S{ranks.itemsize * rows.shape[1]}").argsort(kind="stable")


def _first_equals(boxes: Array) -> Iterator[int]:
    """For each box, the index of the first that equals it, or else its own."""
    seen: dict[Value, int] = {}
    for index, box in enumerate(boxes.flat):
        first = seen.setdefault(box, index)
        if first == index and box != box:  # it holds a NaN, so no later box may find it
            seen.popitem()
        yield first


def _order(cells: Array) -> Array:
    """The indices that sort the cells. Ties keep their order."""
    if not (cells.ndim > 1 and cells.size and tracer_of([cells])):
        return core.grade(keys_of(cells))
    # A stand-in has no keys, so it is sorted stably by each column, from the last to the first.
    order = np.arange(len(cells), dtype=INT)
    for column in cells.reshape((len(cells), cells.size // len(cells))).T[::-1]:
        order = core.gather(order, core.grade(core.gather(column, order)))
    return order


@shortcut()
def first_places(wanted: Array, keys: Array) -> Array:
    """The index of the first key equal to each wanted one, or else the number of keys."""
    if len(wanted) == 1:
        found = keys == wanted
        return np.array([found.argmax() if found.any() else len(keys)], INT)
    order = core.grade(keys)
    ascending = keys[order]
    nearest = ascending.searchsorted(wanted).clip(max=len(keys) - 1)
    return np.where(ascending[nearest] == wanted, order[nearest], len(keys))


@shortcut()
def places_of(cells: Array, wanted: Array) -> Array:
    """The index of each wanted cell's first occurrence, or else the number of cells."""
    if not cells.size or not wanted.size:  # with no items to tell them apart, cells are equal
        return np.zeros(len(wanted), INT)
    if cells.ndim > 1 or cells.dtype == OBJECT:
        keys = keys_of(concrete(core.join([cells, wanted])))
        return first_places(keys[len(cells) :], keys[: len(cells)])
    if tracer_of([cells]):  # the least index among those that are equal
        is_equal = itemwise(equal, (cells.reshape((len(cells), 1)), wanted))
        indices = np.arange(len(cells), dtype=INT)[:, None]
        return core.fold(minimum, itemwise(choose, (indices, len(cells), is_equal)))

    def search(items: Array) -> Array:
        return first_places(keys_of(items.ravel()), keys_of(cells)).reshape(items.shape)

    return itemwise(
        Scalar("search", INT, lambda item: search(as_cells(item)).item(), search), [wanted]
    )


@builtin("i_ndexOf", "Eq a => a -> a -> Int")
def index_of(x: Value, y: Value) -> Value:
    """Where each cell on the right first occurs on the left; if nowhere, one past the end.

    >> "abc" i_ndexOf "cz"
    3 4
    """
    cells, wanted = as_cells(x), as_array(y)
    cut = wanted.ndim - (cells.ndim - 1)
    if cut < 0 or wanted.shape[cut:] != cells.shape[1:]:
        raise shape_mismatch("i_ndexOf", cells.shape, wanted.shape)
    frame = wanted.shape[:cut]
    places = places_of(cells, wanted.reshape((prod(frame), *cells.shape[1:])))
    return as_value((places + 1).reshape(frame))


@builtin("m_ember?", "(Eq a, Truthy b) => a -> a -> b")
def member(x: Value, y: Value) -> Value:
    """Whether each item on the left is among the items on the right.

    >> 1 2 3 m_ember? 3 1
    1 0 1
    """
    wanted, items = as_array(x), as_array(y).ravel()
    return less(as_value(places_of(items, wanted.ravel()).reshape(wanted.shape)), len(items))


@builtin("u_nique", "Eq a => a -> a")
def unique(x: Value) -> Array:
    """The distinct cells, in the order they first appear.

    >> u_nique "banana"
    ban
    """
    cells = as_cells(x)
    keys = keys_of(concrete(cells))
    order = core.grade(keys)
    ascending = keys[order]
    is_first = np.ones(len(cells), BOOL)
    is_first[order[1:]] = ascending[1:] != ascending[:-1]
    return core.gather(cells, is_first.nonzero()[0])


@builtin("s_ort", "Ord a => a -> a")
def sort(x: Value) -> Array:
    """The cells in ascending order.

    >> s_ort 3 1 2
    1 2 3
    """
    cells = as_cells(x)
    return core.sort(cells) if cells.ndim == 1 else core.gather(cells, _order(cells))


@builtin("g_rade", "Ord a => a -> Int")
def grade(x: Value) -> Array:
    """The positions that would sort the cells; ties keep their order.

    >> g_rade 30 10 20
    2 3 1
    """
    return _order(as_cells(x)) + 1


@builtin("w_here", "Truthy a => a -> Int")
def where(x: Value) -> Array:
    """The positions of the 1s.

    >> w_here 5 0 7 > 1
    1 3
    """
    limit_rank("w_here", "argument", x)
    return as_ints(np.flatnonzero(as_bools("w_here", concrete(x)))) + 1
