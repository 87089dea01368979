"""Separated text as columns of cells, and cells as Floats. Data's tables are read with these.

A column is one text with END after each cell. That takes a tenth of the memory of a list, and one
search covers all the cells. A function with a shortcut takes its text as an array of UTF-8 bytes.
"""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

import numpy as np

from xetal.language.primitives.text import NUMBER
from xetal.language.runtime.shortcut import shortcut
from xetal.language.values.arrays import FLOAT, Array

END = "\r"  # no cell holds one, since reading a file turns each into a line feed

is_float = re.compile(NUMBER).fullmatch


def utf8(text: str) -> Array:
    return np.frombuffer(text.encode(), np.uint8)


def column_of(cells: Iterable[str]) -> str:
    return END.join([*cells, ""])


def cells_of(column: str) -> list[str]:
    cells = column.split(END)
    cells.pop()
    return cells


@shortcut(4096)
def even_columns(lines: Array, separator: str, is_padded: bool, width: int) -> list[str]:
    """The columns of CSV lines. There are none unless every row has `width` cells."""
    text = io.StringIO(lines.tobytes().decode())
    try:
        rows = list(csv.reader(text, delimiter=separator, skipinitialspace=is_padded, strict=True))
    except csv.Error:
        return []
    return list(map(column_of, zip(*rows))) if set(map(len, rows)) == {width} else []


@shortcut(4096)
def column_floats(column: Array, words: Mapping[str, str]) -> Array:
    return leading_floats(cells_of(column.tobytes().decode()), words)


def leading_floats(cells: list[str], words: Mapping[str, str]) -> Array:
    """The cells as numbers, up to the first that is not one. `words` maps words to numerals."""
    if (text := "".join(cells)).isascii() and "_" not in text:
        for spelled in (cells, map(words.get, cells, cells)):
            with suppress(ValueError):  # on such text, `float` accepts just what the language does
                return np.fromiter(map(float, spelled), FLOAT, len(cells))
    numbers = []
    for cell in map(str.strip, cells):
        if not is_float(cell := words.get(cell.lower(), cell)):
            break
        numbers.append(float(cell))
    return np.array(numbers, FLOAT)
