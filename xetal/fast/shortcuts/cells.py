"""A quicker way to the columns of tidy rows. It gives what the csv module gives.

It moves the bytes of the cells into columns, and so never makes a string for each.
"""

import csv
from itertools import pairwise

import numpy as np

from xetal.libraries.tables.rows import END, SPACES
from xetal.runtime.values import Array

_DROPPED = b"\xff"  # no UTF-8 has this byte

# Whether a character that starts with this byte is surely not white space.
_IS_INK = np.arange(256) > ord(" ")
_IS_INK[[0xC2, 0xE1, 0xE2, 0xE3]] = False


def tidy_columns(text: str, separator: str, width: int) -> list[str] | None:
    """Each column, with END after each cell, or None if any row needs a closer look."""
    if separator == SPACES or len(text) > csv.field_size_limit() or not text.endswith("\n"):
        return None
    data = np.frombuffer(bytearray(text, "utf-8"), np.uint8)
    quotes = np.flatnonzero(data == ord('"'))
    ends = np.flatnonzero((data == ord(separator)) | (data == ord("\n")))
    ends = ends[quotes.searchsorted(ends) & 1 == 0]  # those outside quotes
    if len(quotes) % 2 or not _are_even(data[ends] == ord("\n"), width):
        return None
    data[ends] = ord(END)
    starts = np.append(0, ends[:-1] + 1)
    firsts = data[starts].reshape(-1, width)
    if (firsts == ord(" ")).any() or not _IS_INK.take(firsts).any(axis=1).all():
        return None
    if not _drop_quotes(data, quotes[::2], quotes[1::2]):
        return None
    return _columns(data, starts.reshape(-1, width).T, (ends + 1 - starts).reshape(-1, width).T)


def _are_even(ends_row: Array, width: int) -> bool:
    """Whether every row has so many cells, given whether each cell is the last of its row."""
    return bool(ends_row.sum() * width == len(ends_row) and ends_row[width - 1 :: width].all())


def _drop_quotes(data: Array, opening: Array, closing: Array) -> bool:
    """Mark the quotes that are not text. False if any is neither around a cell nor doubled."""
    before, after = data[opening - 1], data[closing + 1]  # the last byte is an END too
    neighbours = np.append(before, after)
    data[closing] = data[opening[before == ord(END)]] = ord(_DROPPED)
    return bool(((neighbours == ord(END)) | (neighbours == ord('"'))).all())


def _columns(data: Array, starts: Array, lengths: Array) -> list[str]:
    """`starts` and `lengths` have a row for each column."""
    stops = lengths.cumsum().reshape(lengths.shape)
    sources = np.repeat((starts + lengths - stops).ravel(), lengths.ravel())
    sources += np.arange(len(data))
    moved, cuts = data.take(sources).tobytes(), [0, *stops[:, -1].tolist()]
    return [moved[at:stop].replace(_DROPPED, b"").decode() for at, stop in pairwise(cuts)]
