"""Sorting and searching. Cells are first reduced to keys: one number each, in the same order."""

from collections.abc import Iterator
from math import prod

import numpy as np

from xetal.primitives.arguments import as_bools, as_ints, limit_rank
from xetal.primitives.record import builtin
from xetal.runtime.values import (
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

_MANY = 1024  # keys, from which the methods with more steps are the quicker
_WIDE = 64  # items in a cell, from which it is sorted as one string of bytes


def _keys(cells: Array) -> Array:
    """A vector that compares as the cells do. For boxes, it only keeps which are equal."""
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
    """What `np.lexsort` gives, without the kilobytes that it takes for each column."""
    ranks = _ranks(rows.ravel()).astype(">u4")  # high bytes first, so bytes sort as numbers do
    return ranks.view(f"S{ranks.itemsize * rows.shape[1]}").argsort(kind="stable")


def _first_equals(boxes: Array) -> Iterator[int]:
    """For each box, the index of the first that equals it, or else its own."""
    seen: dict[Value, int] = {}
    for index, box in enumerate(boxes.flat):
        first = seen.setdefault(box, index)
        if first == index and box != box:  # it holds a NaN, so no later box may find it
            seen.popitem()
        yield first


def _order(keys: Array) -> Array:
    """The indices that sort keys, with ties in their first order."""
    if len(keys) < _MANY:
        return keys.argsort(kind="stable")
    bits = len(keys).bit_length()
    if keys.dtype == FLOAT or (int(keys.max()) - int(keys.min())) >> (63 - bits):
        keys = _ranks(keys)
    # Sorting values is much quicker than sorting indices, so each index rides in the low bits.
    packed: Array = (keys - keys.min()) << bits | np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def _ranks(keys: Array) -> Array:
    """Small Ints in the same order. Every NaN comes last, and they tie."""
    order = keys.argsort()
    ascending, ranks = keys[order], np.zeros(len(keys), INT)
    ranks[order[1:]] = ((ascending[1:] != ascending[:-1]) & (ascending == ascending)[:-1]).cumsum()
    return ranks


def _first_places(keys: Array, wanted: Array) -> Array:
    """The index of the first key equal to each wanted one, or else the number of keys."""
    if len(wanted) == 1:
        found = keys == wanted
        return np.array([found.argmax() if found.any() else len(keys)])
    if keys.dtype == INT and len(wanted) >= _MANY:
        low, high = min(int(keys.min()), int(wanted.min())), max(int(keys.max()), int(wanted.max()))
        if high - low < 4 * (len(keys) + len(wanted)):  # a table of every value is small enough
            table = np.full(high - low + 1, len(keys))
            table[keys[::-1] - low] = np.arange(len(keys))[::-1]
            return as_ints(table[wanted - low])
    order = _order(keys)
    # A search in order stays in the cache.
    turns = _order(wanted) if len(keys) >= _MANY else np.arange(len(wanted))
    ascending, asked, places = keys[order], wanted[turns], np.empty(len(wanted), INT)
    nearest = ascending.searchsorted(asked).clip(max=len(keys) - 1)
    places[turns] = np.where(ascending[nearest] == asked, order[nearest], len(keys))
    return places


def _find(cells: Array, wanted: Array) -> Array:
    if not cells.size or not wanted.size:  # with no items to tell them apart, cells are equal
        return np.zeros(len(wanted), INT)
    if cells.ndim == 1 and cells.dtype != OBJECT:
        return _first_places(_keys(cells), _keys(wanted))
    keys = _keys(np.concatenate([cells, wanted]))
    return _first_places(keys[: len(cells)], keys[len(cells) :])


def equal_boxes(x: Array, y: Array) -> Array:
    """Whether each box of one vector equals each of another, without opening every pair."""
    keys = _keys(np.concatenate([x, y]))
    return np.equal.outer(keys[: len(x)], keys[len(x) :])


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
    places = _find(cells, wanted.reshape(prod(frame), *cells.shape[1:]))
    return as_value((as_ints(places) + 1).reshape(frame))


@builtin("m_ember?", "(Eq a, Truthy b) => a -> a -> b")
def member(x: Value, y: Value) -> Value:
    """Whether each item on the left is among the items on the right.

    >> 1 2 3 m_ember? 3 1
    1 0 1
    """
    wanted, items = as_array(x), as_array(y).ravel()
    return as_value((_find(items, wanted.ravel()) < len(items)).reshape(wanted.shape))


@builtin("u_nique", "Eq a => a -> a")
def unique(x: Value) -> Array:
    """The distinct cells, in the order they first appear.

    >> u_nique "banana"
    ban
    """
    cells = as_cells(x)
    keys = _keys(cells)
    order = _order(keys)
    ascending = keys[order]
    is_first = np.ones(len(cells), BOOL)
    is_first[order[1:]] = ascending[1:] != ascending[:-1]
    return cells.compress(is_first, axis=0)


@builtin("s_ort", "Ord a => a -> a")
def sort(x: Value) -> Array:
    """The cells in ascending order.

    >> s_ort 3 1 2
    1 2 3
    """
    cells = as_cells(x)
    if cells.ndim > 1:
        return cells[_order(_keys(cells))]
    ascending = np.sort(cells)
    if cells.dtype == FLOAT:  # 0.0 and -0.0 are the only ties whose order shows
        ascending[ascending == 0] = cells[cells == 0]
    return ascending


@builtin("g_rade", "Ord a => a -> Int")
def grade(x: Value) -> Array:
    """The positions that would sort the cells; ties keep their order.

    >> g_rade 30 10 20
    2 3 1
    """
    return as_ints(_order(_keys(as_cells(x)))) + 1


@builtin("w_here", "Truthy a => a -> Int")
def where(x: Value) -> Array:
    """The positions of the 1s.

    >> w_here 5 0 7 > 1
    1 3
    """
    limit_rank("w_here", "argument", x)
    return as_ints(np.flatnonzero(as_bools("w_here", x))) + 1
