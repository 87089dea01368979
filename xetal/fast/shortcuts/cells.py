"""Shortcuts for separated text. They work on its bytes, and so never make a string for a cell."""

import csv
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from xetal.fast.shortcuts.decimals import cells_at, plain_decimals
from xetal.language.primitives.cells import END, leading_floats
from xetal.language.values.arrays import Array

_DROPPED = b"\xff"  # no UTF-8 has this byte


def tidy_columns(lines: Array, separator: str, is_padded: bool, width: int) -> list[str] | None:
    """Split CSV lines into columns. It declines uneven rows, blank lines and stray quotes."""
    text = lines.tobytes()
    if is_padded and b'"' not in text:
        text = text.replace(f"{separator} ".encode(), separator.encode())
    data = np.frombuffer(bytearray(text), np.uint8)
    quotes = np.flatnonzero(data == ord('"'))
    if len(quotes) % 2 or not text.endswith(b"\n"):
        return None
    ends = np.flatnonzero((data == ord(separator)) | (data == ord("\n")))
    ends = ends[quotes.searchsorted(ends) & 1 == 0]  # those outside quotes
    if not _are_even(data[ends] == ord("\n"), width):
        return None
    starts = np.append(0, ends[:-1] + 1)
    lengths = ends + 1 - starts
    if lengths.max() > csv.field_size_limit() or (width == 1 and lengths.min() == 1):
        return None
    if is_padded and (data[starts] == ord(" ")).any():
        return None
    data[ends] = ord(END)
    if not _drop_quotes(data, quotes[::2], quotes[1::2]):
        return None
    return _columns(data, starts.reshape(-1, width).T, lengths.reshape(-1, width).T)


def column_decimals(column: Array, words: Mapping[str, str]) -> Array | None:
    """Read a column's numbers. It declines one that is not ASCII, or has few plain decimals."""
    if column.max() > 127:
        return None
    ends = np.flatnonzero(column == ord(END))
    lengths = np.diff(ends, prepend=-1) - 1
    numbers = plain_decimals(column, ends, lengths)
    left = np.flatnonzero(np.isnan(numbers))
    if 4 * len(left) > 3 * len(numbers):
        return None
    others = leading_floats(cells_at(column.tobytes().decode(), ends[left], lengths[left]), words)
    numbers[left[: len(others)]] = others
    return numbers[: left[len(others)]] if len(others) < len(left) else numbers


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
    """The text of each column. `starts` and `lengths` have a row for each."""
    stops = lengths.cumsum().reshape(lengths.shape)
    sources = np.repeat((starts + lengths - stops).ravel(), lengths.ravel())
    sources += np.arange(len(data))
    moved, cuts = data.take(sources).tobytes(), [0, *stops[:, -1].tolist()]
    return [moved[at:stop].replace(_DROPPED, b"").decode() for at, stop in pairwise(cuts)]
