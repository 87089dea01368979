"""Cells as numbers, in the ways that people write them. A cell is read whole or not at all."""

import re
from collections.abc import Callable
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from xetal.language.primitives.cells import END, cells_of, column_floats, column_of, is_float, utf8
from xetal.language.values.arrays import FLOAT, Array
from xetal.libraries.data.tables.rows import quoted, stretch_at

# The marks of a missing number. Any letter case will do, but these spellings are found quickest.
_MARKS = ["", "?", "-", "NA", "N/A", "#N/A", "NaN", "NULL", "None"]
_GAPS = {spelling: "nan" for mark in _MARKS for spelling in (mark, mark.lower())}
_TRUTHS = {"true": "1", "false": "0"}

_SPACES = " '’\xa0\u2009\u202f"  # these group digits, and never mark decimals
_GROUPING = {".": "," + _SPACES, ",": "." + _SPACES}  # for each decimal mark
_GROUPED = {
    mark: re.compile(
        rf"(?<![^\r])[ ]*+[-+]?[1-9][0-9]{{0,2}}+([{others}])[0-9]{{3}}(\1[0-9]{{3}})*+"
        rf"([{mark}][0-9]++)?[ ]*+(?![^\r])"
    )
    for mark, others in _GROUPING.items()
}
_MARKED_CELLS = re.compile(rf"(?<![^\r])[^\r]*?[0-9][.,{_SPACES}][0-9][^\r]*").finditer
_MAY_GROUP = re.compile(rf"\s*[-+]?[1-9][0-9]{{0,2}}[.,{_SPACES}][0-9]{{3}}\s*").fullmatch


class Reading(NamedTuple):
    """A column's numbers, or else the cell that makes it one of texts."""

    numbers: Array | None
    row: int = 0
    cause: str = ""
    is_plain: bool = True  # it has no decimal commas and no grouping
    holds_ids: bool = False  # its numbers are whole, and too long for a Float


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in _GAPS


def is_truth(cell: str) -> bool:
    return cell.strip().lower() in _TRUTHS


def is_grouped(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _GROUPED.values())


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return bool(is_float(cell.strip().replace(",", "."))) or is_grouped(cell)


def is_word(cell: str) -> bool:
    return not (is_gap(cell) or is_number(cell))


def with_point(column: str, mark: str) -> str:
    """The cells that are numbers with this decimal mark, as the language spells them."""
    if any(other in column for other in _GROUPING[mark]):
        column = _GROUPED[mark].sub(lambda cell: cell[0].replace(cell[1], ""), column)
    return column.replace(".", "!").replace(",", ".") if mark == "," else column


def has_decimal_point(cell: str) -> bool:
    """Whether it is a number whose point cannot be grouping thousands."""
    return "." in cell and bool(is_float(cell.strip())) and not _MAY_GROUP(cell)


def read_column(column: str, mark: str) -> Reading:
    """`mark` is the decimal mark that the file would be expected to have."""
    rows = column.count(END)
    numbers = _leading(column, str)
    if is_plain := len(numbers) == rows:
        is_doubtful = mark == "," and "." in column
    else:
        stop = cell_at(column, len(numbers))
        for spelling in _RESPELLINGS if is_number(stop) or is_truth(stop) else ():
            if len(numbers) < rows:
                numbers = max(numbers, _leading(column, spelling), key=len)
        if len(numbers) < rows:
            return Reading(None, len(numbers), _why_no_number(cell_at(column, len(numbers))))
        is_plain = is_truth(stop)
        is_doubtful = not is_plain
    doubt = _doubt(column, mark) if is_doubtful else None
    return doubt or _inexact(column, numbers) or Reading(numbers, is_plain=is_plain)


def cell_at(column: str, index: int) -> str:
    return column.split(END, index + 1)[index]


def _as_truths(column: str) -> str:
    cells = cells_of(column.lower())
    spelled = {it: _TRUTHS.get(it.strip(), it if is_gap(it) else "!") for it in set(cells)}
    return column_of(map(spelled.__getitem__, cells))


_RESPELLINGS: list[Callable[[str], str]] = [
    lambda column: with_point(column, ","),
    lambda column: with_point(column, "."),
    _as_truths,
]


def _leading(column: str, spelling: Callable[[str], str]) -> Array:
    """A number for each cell, up to the first that is neither a number nor a gap."""
    found = [np.empty(0, FLOAT)]
    offset = 0
    while stretch := stretch_at(column, offset, END):
        offset += len(stretch)
        found.append(column_floats(utf8(spelling(stretch)), _GAPS))
        if len(found[-1]) < stretch.count(END):
            break
    return np.concatenate(found)


def _why_no_number(cell: str) -> str:
    if is_number(cell):
        return f"{quoted(cell)} is not written like the cells above it"
    if is_number(normalize("NFKC", cell).replace("−", "-")):
        return f"{quoted(cell)} has digits or a sign that are not ASCII"
    return f"{quoted(cell)} is not a number"


def _doubt(column: str, decimal: str) -> Reading | None:
    """A column is in doubt if each cell with a mark has just one, before its last three digits."""
    first = next(_MARKED_CELLS(column), None)
    if not first or not all(_MAY_GROUP(cell[0]) for cell in _MARKED_CELLS(column)):
        return None
    mark = first[0].strip()[-4]
    meanings = "mark decimals or thousands" if mark in ".," else "part two numbers or thousands"
    cause = f"the `{mark}` in {quoted(first[0])} could {meanings}"
    cause += f" (`c_oerce` takes {'decimals' if mark == decimal else 'thousands'})"
    return Reading(None, column.count(END, 0, first.start()), cause)


def _inexact(column: str, numbers: Array) -> Reading | None:
    """The first whole number that was rounded, or number that overflowed."""
    large = np.flatnonzero(np.abs(numbers) >= 2**53).tolist()
    cells = cells_of(column) if large else []
    for at in large:
        digits, number = cells[at].strip().lstrip("+-0"), abs(numbers.item(at))
        overflowed = number == np.inf and not digits.isalpha()
        if overflowed or (digits.isdigit() and int(digits) != number):
            cause = f"a Float cannot hold {quoted(cells[at])}"
            return Reading(None, at, cause, holds_ids=digits.isdigit())
    return None
