"""Numbers that carry a currency sign or `%`, or that stand among other texts."""

import re
from collections import Counter
from math import nan
from unicodedata import normalize

import numpy as np

from xetal.language.primitives.cells import END, is_float
from xetal.language.values.arrays import FLOAT, Array
from xetal.libraries.data.tables.numbers import is_gap, with_point

_CURRENCY = r"(?:[¢-¥฿₠-⃀]|[A-Z]{0,2}+\$)"
_DIGITS = (
    r"(?:\d++(?:[.,'’ \xa0\u2009\u202f]\d{3}(?!\d))*+(?:[.,]\d*+)?+|[.,]\d++)(?:[eE][-+]?\d++)?+"
)
_AMOUNT = (
    rf"(?P<prefix>[-+−]?+(?:{_CURRENCY}[^\S\r]?+[-−]?+)?+)"
    rf"(?P<digits>{_DIGITS})(?:[^\S\r]?+(?:%|{_CURRENCY}))?+"
)
_PARTS = re.compile(_AMOUNT).fullmatch
# Accountants put a negative amount in brackets, or its sign last. Others add a unit, as in `3 kg`.
_AMOUNT_CELLS = re.compile(
    rf"\r[^\S\r]*+\(?+{_AMOUNT}[-)]?+(?: (?P<unit>[^\s\d]{{1,4}}+))?+[^\S\r]*+(?=\r)"
).finditer
_STRETCHES, _STRETCH = 200, 500  # how many stretches make a sample, and the characters in each


def is_amount(cell: str) -> bool:
    return bool(_PARTS(cell.strip()))


def are_mostly_amounts(column: str) -> bool:
    """Whether a reader would take at least half of the cells that are not gaps for numbers."""
    if len(column) > _STRETCHES * _STRETCH:
        sample = _sample(column)
        if not _count_amounts(sample) and _count_filled(sample) >= 1000:
            return False  # plainly text, which spares a search of every cell
    amounts = _count_amounts(column)
    return amounts > 0 and 2 * amounts >= _count_filled(column)


def _sample(column: str) -> str:
    """The whole cells of short stretches from all along the column."""
    starts = range(0, len(column), len(column) // _STRETCHES)
    stretches = (column[start : start + _STRETCH] for start in starts)
    return "".join(it[it.find(END) + 1 : it.rfind(END) + 1] for it in stretches)


def _count_amounts(column: str) -> int:
    units = Counter(cell["unit"] for cell in _AMOUNT_CELLS(END + column))
    return units.pop(None, 0) + max(units.values(), default=0)


def _count_filled(column: str) -> int:
    return sum(count for cell, count in Counter(column.split(END)).items() if not is_gap(cell))


def coerced(cells: list[str], mark: str) -> Array:
    """Each cell's number, or NaN.

    A cell such as `1,200` is read with the decimal mark that most others show, or else with `mark`.
    """
    readings = {cell: _readings(cell) for cell in set(cells)}
    shown = Counter(next(iter(it)) for it in readings.values() if len(it) == 1)
    other = "." if mark == "," else ","
    if shown[other] > shown[mark]:
        mark, other = other, mark
    numbers = {cell: it.get(mark, it.get(other, nan)) for cell, it in readings.items()}
    return np.fromiter(map(numbers.__getitem__, cells), FLOAT, len(cells))


def _readings(cell: str) -> dict[str, float]:
    """The cell's number under each decimal mark that fits it."""
    parts = _PARTS(re.sub("[！-～]", lambda wide: normalize("NFKC", wide[0]), cell).strip())
    if not parts:
        return dict.fromkeys(".,", float(cell.strip())) if is_float(cell.strip()) else {}
    sign = -1 if {"-", "−"} & set(parts["prefix"]) else 1
    spellings = {mark: with_point(parts["digits"], mark) for mark in ".,"}
    return {mark: sign * float(text) for mark, text in spellings.items() if is_float(text)}
