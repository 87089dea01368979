"""Columns of cells as numbers. A cell is read whole or not at all."""

import re
from collections.abc import Mapping
from contextlib import suppress
from unicodedata import normalize

import numpy as np

from xetal.libraries.tables.rows import END, quoted, stretch_at
from xetal.libraries.tables.sheet import cell_extents, cells_of
from xetal.primitives.text import NUMBER
from xetal.runtime.decimals import cells_at, plain_decimals
from xetal.runtime.values import FLOAT, Array

# The marks of a missing number. Any letter case will do, but these spellings are found quickest.
_MARKS = ["", "?", "-", "NA", "N/A", "#N/A", "NaN", "NULL", "None"]
GAPS = {spelling: "nan" for mark in _MARKS for spelling in (mark, mark.lower())}

ONE_MARK = "use one decimal mark throughout the file, and no digit grouping"
UNGROUPED = "save the file with commas between cells, decimal points and no digit grouping"

_IS_NUMBER = re.compile(NUMBER).fullmatch
_IS_GROUPED = re.compile(r"\s*[-+]?\d{1,3}([\s.,']\d{3})+([.,]\d+)?\s*").fullmatch
_MAY_GROUP = re.compile(r"\s*[-+]?[1-9]\d{0,2}[.,]\d{3}\s*").fullmatch


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return bool(_IS_NUMBER(cell.strip().replace(",", ".")))


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in GAPS


def are_mostly_numbers(cells: list[str]) -> bool:
    """Whether a reader would take most of the filled cells for numbers."""
    filled = [cell for cell in cells if not is_gap(cell)]
    return 2 * sum(is_number(cell) or bool(_IS_GROUPED(cell)) for cell in filled) > len(filled)


def advice_on(cell: str) -> str | None:
    """For a cell that only looks like a number."""
    if _IS_NUMBER(re.sub(r"[\s.,']", "", cell)):
        return ONE_MARK
    if is_number(normalize("NFKC", cell).replace("−", "-").replace("–", "-")):
        return "write its digits and its sign in ASCII"
    return None


def leading_numbers(column: str, mark: str, gaps: Mapping[str, str]) -> Array:
    """A number for each cell, up to the first that is neither a number nor one of the gaps."""
    found = [np.empty(0, FLOAT)]
    offset = 0
    while stretch := stretch_at(column, offset, END):
        offset += len(stretch)
        stretch = stretch.replace(mark, ".")
        text, ends, lengths = cell_extents(stretch)
        numbers = plain_decimals(text, ends, lengths)
        left = np.flatnonzero(np.isnan(numbers))
        are_all_left = len(left) == len(numbers)
        cells = cells_of(stretch) if are_all_left else cells_at(stretch, ends[left], lengths[left])
        others = _one_by_one(cells, gaps)
        numbers[left[: len(others)]] = others
        if len(others) < len(left):
            return np.concatenate([*found, numbers[: left[len(others)]]])
        found.append(numbers)
    return np.concatenate(found)


def _one_by_one(cells: list[str], gaps: Mapping[str, str]) -> Array:
    if (text := "".join(cells)).isascii() and "_" not in text:
        for spelled in (cells, map(gaps.get, cells, cells)):
            with suppress(ValueError):  # here Python reads just what the language does
                return np.fromiter(map(float, spelled), FLOAT, len(cells))
    numbers = []
    for cell in map(str.strip, cells):
        if not _IS_NUMBER(cell := gaps.get(cell.lower(), cell)):
            break
        numbers.append(float(cell))
    return np.array(numbers, FLOAT)


def decimal_mark(columns: list[str], separator: str) -> tuple[str, bool]:
    """The mark of a file's number columns, and whether it could as well be grouping thousands."""
    mark = "." if any("." in column for column in columns) else ","
    if mark == "." and separator != ";":
        return mark, False
    marked = (cell for it in columns if mark in it for cell in cells_of(it) if mark in cell)
    return mark, all(map(_MAY_GROUP, marked))


def first_with(mark: str, column: str) -> tuple[int, str]:
    """The index and the text of the first cell that holds the mark."""
    return next((at, cell) for at, cell in enumerate(cells_of(column)) if mark in cell)


def doubt_about(mark: str, cell: str) -> str:
    return f"the `{mark}` in {quoted(cell)} could mark decimals or thousands"


def first_inexact(column: str, numbers: Array) -> tuple[int, str] | None:
    """The index of a whole number that was rounded or of one that overflowed, and that cause."""
    large = np.flatnonzero(np.abs(numbers) >= 2**53).tolist()
    cells = cells_of(column) if large else []
    for at in large:
        digits, number = cells[at].strip().lstrip("+-0"), abs(numbers.item(at))
        overflowed = number == np.inf and not digits.isalpha()
        if overflowed or (digits.isdigit() and int(digits) != number):
            return at, f"a Float cannot hold {quoted(cells[at])}"
    return None
