"""Shortcuts for sorting and searching."""

import numpy as np
from numpy import ndarray

from xetal.language.primitives import core
from xetal.language.primitives.order import keys_of
from xetal.language.primitives.scalar import Scalar
from xetal.language.values.arrays import CHAR, FLOAT, INT, OBJECT, Array, Box, Value, matches

_FEW_BOXES = 16


def grade(x: Array) -> Value:
    """Sort the keys with each index packed into the low bits, which is quicker than `argsort`."""
    length = x.shape[-1]
    keys, bits = x if x.dtype == FLOAT else x.astype(INT, copy=False), length.bit_length()
    if keys.dtype == FLOAT or (int(keys.max()) - int(keys.min())) >> (63 - bits):
        if x.ndim > 1:
            return None
        keys = _ranks(keys)
    packed = (keys - keys.min()) << bits | np.arange(length)
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def _ranks(keys: Array) -> Array:
    """Small Ints in the same order. Every NaN comes last, and they tie."""
    order = keys.argsort()
    ascending, ranks = keys[order], np.zeros(len(keys), INT)
    ranks[order[1:]] = ((ascending[1:] != ascending[:-1]) & (ascending == ascending)[:-1]).cumsum()
    return ranks


def first_places(wanted: Array, keys: Array) -> Value:
    if keys.dtype == INT:
        low, high = min(int(keys.min()), int(wanted.min())), max(int(keys.max()), int(wanted.max()))
        if high - low < 4 * (len(keys) + len(wanted)):  # a table of every value is small enough
            table = np.full(high - low + 1, len(keys), INT)
            table[keys[::-1] - low] = np.arange(len(keys))[::-1]
            return table[wanted - low]
    if len(keys) < 1024 < len(wanted):
        return None
    order, turns = core.grade(keys), core.grade(wanted)  # a search in order stays in the cache
    ascending, asked, places = keys[order], wanted[turns], np.empty(len(wanted), INT)
    nearest = ascending.searchsorted(asked).clip(max=len(keys) - 1)
    places[turns] = np.where(ascending[nearest] == asked, order[nearest], len(keys))
    return places


def few_boxes(cells: Array, wanted: Array) -> Value:
    """A few texts are looked for one by one, with no key made for each of many boxes."""
    if cells.dtype != OBJECT or cells.ndim > 1 or not 0 < wanted.size <= _FEW_BOXES:
        return None
    texts = [getattr(box, "content", None) for box in wanted]
    if not all(type(it) is ndarray and it.dtype == CHAR and it.size for it in texts):
        return None
    return np.array([_place_of(text, cells.tolist()) for text in texts], INT)


def _place_of(text: Array, boxes: list[Box]) -> int:
    shape, characters = text.shape, text.tobytes()
    for at, box in enumerate(boxes):
        other = box.content
        if type(other) is not ndarray:
            if matches(other, text):  # it may be a stand-in
                return at
        elif other.shape == shape and other.tobytes() == characters:
            return at
    return len(boxes)


def box_table(down: Array, across: Array, function: Scalar) -> Value:
    """Compare every pair of boxes by giving each box a key, so that no pair has to be opened."""
    if not down.ndim or down.dtype != OBJECT or type(down.flat[0]) is not Box:
        return None
    keys = keys_of(np.concatenate([down.ravel(), across.ravel()]))
    return function.bulk(
        keys[: down.size].reshape(down.shape), keys[down.size :].reshape(across.shape)
    )
