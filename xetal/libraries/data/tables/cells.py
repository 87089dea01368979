"""The cells of a column: numbers, texts, or those of a file, which may turn out to be either.

They never change, so the tables that are made from one another share them, and what is cached.
"""

from abc import ABC, abstractmethod

import numpy as np

from xetal.language.primitives.cells import END, cells_of, column_of
from xetal.language.runtime.caching import cached_property
from xetal.language.text.numerals import number_texts
from xetal.language.values.arrays import FLOAT, Array
from xetal.libraries.data.tables.amounts import are_mostly_amounts, coerced
from xetal.libraries.data.tables.numbers import Reading, read_column
from xetal.libraries.data.tables.sheet import Sheet

Rows = Array | slice


class Cells(ABC):
    mark = "."  # the decimal mark to expect

    @property
    @abstractmethod
    def numbers(self) -> Array | None:
        """None, if these are texts."""

    @abstractmethod
    def texts(self, rows: Rows) -> list[str]:
        """The cells as they were written."""

    def plain_texts(self, rows: Rows) -> list[str]:
        """The cells for a file that any program can read."""
        return self.texts(rows)

    def obstacle(self) -> str:
        """The place of a cell that makes these texts, and the cause."""
        return ""

    @cached_property
    def seem_numbers(self) -> bool:
        """Whether these are texts, though a reader would take them for numbers."""
        return False

    @cached_property
    def coerced(self) -> Array:
        return coerced(self.texts(slice(None)), self.mark) if self.numbers is None else self.numbers


class NumberCells(Cells):
    def __init__(self, numbers: Array) -> None:
        self._numbers = numbers

    @property
    def numbers(self) -> Array:
        return self._numbers

    def texts(self, rows: Rows) -> list[str]:
        return _shortest(self._numbers[rows])


class TruthCells(NumberCells):
    def texts(self, rows: Rows) -> list[str]:
        return [{1: "True", 0: "False"}.get(it, "") for it in self._numbers[rows].tolist()]


class TextCells(Cells):
    """Texts that were given as texts, and stay so even if they are digits."""

    def __init__(self, texts: list[str]) -> None:
        self._texts = np.array(texts, object)

    @property
    def numbers(self) -> None:
        return None

    def texts(self, rows: Rows) -> list[str]:
        cells: list[str] = self._texts[rows].tolist()
        return cells

    def obstacle(self) -> str:
        found = read_column(self._column(), self.mark)
        return f"row {found.row + 1}: {found.cause}" if found.numbers is None else ""

    @cached_property
    def seem_numbers(self) -> bool:
        found = read_column(column := self._column(), self.mark)
        return found.numbers is None and not found.holds_ids and are_mostly_amounts(column)

    def _column(self) -> str:
        column = column_of(text.replace(END, "\n") for text in self._texts)
        return column.encode(errors="replace").decode()  # Python allows halves of surrogate pairs


class WrittenCells(Cells):
    """A column of a file. It is split and converted only when it is asked for."""

    def __init__(self, sheet: Sheet, at: int, mark: str) -> None:
        self._sheet, self._at, self._column, self.mark = sheet, at, sheet.columns[at], mark

    @cached_property
    def _reading(self) -> Reading:
        return read_column(self._column, self.mark)

    @cached_property
    def _texts(self) -> Array:
        return np.array(cells_of(self._column), object)

    @property
    def numbers(self) -> Array | None:
        return self._reading.numbers

    def texts(self, rows: Rows) -> list[str]:
        if isinstance(rows, slice):
            return cells_of(self._column)[rows]
        cells: list[str] = self._texts[rows].tolist()  # kept, since picking comes in many batches
        return cells

    def plain_texts(self, rows: Rows) -> list[str]:
        if self.numbers is None:
            return self.texts(rows)
        if not self._reading.is_plain:
            return _shortest(self.numbers[rows])
        are_missing = np.isnan(self.numbers[rows]).tolist()
        return ["" if gap else cell.strip() for cell, gap in zip(self.texts(rows), are_missing)]

    def obstacle(self) -> str:
        return self._sheet.fault(self._reading.row, self._at, self._reading.cause).message

    @cached_property
    def seem_numbers(self) -> bool:
        is_text = self.numbers is None and not self._reading.holds_ids
        return is_text and are_mostly_amounts(self._column)


def number_cells(numbers: Array) -> Cells:
    """Cells with their own copy of the numbers. Ints that a Float would round become texts."""
    floats = numbers.astype(FLOAT)
    if numbers.dtype.kind in "iu":
        large = numbers[np.abs(floats) >= 2**53].tolist()
        if any(float(whole) != whole for whole in large):
            return TextCells(list(map(str, numbers.tolist())))
    return NumberCells(floats)


def cell_texts(numbers: Array) -> list[str]:
    """Every digit of each number, and nothing for NaN."""
    return ["" if text == "NaN" else text for text in number_texts(numbers)]


def _shortest(numbers: Array) -> list[str]:
    # A long number keeps its point, or it would read back as an id.
    return [text.removesuffix(".0") if len(text) < 19 else text for text in cell_texts(numbers)]
