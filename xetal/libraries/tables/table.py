"""The values of the type Table: named columns, each of numbers or of texts."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xetal.libraries.tables.numbers import is_gap
from xetal.libraries.tables.rows import quoted
from xetal.runtime.errors import XetalError
from xetal.runtime.report import printable_line
from xetal.runtime.values import FLOAT, Array, checked_shape
from xetal.runtime.warning import warn
from xetal.runtime.width import pad, width

AS_TEXTS = "`t_exts` gives the cells as they were written, and `l_abels` numbers the distinct ones"

# How much of a table is printed.
_ROWS, _COLUMNS, _CELL, _LINE = 5, 60, 24, 80


class Remark(NamedTuple):
    message: str
    hint: str
    is_surprising: bool = False  # it is a column of texts, though it looks like one of numbers


@dataclass(eq=False)
class Column:
    """Its texts and its numbers are made only when they are asked for."""

    name: str
    texts: Callable[[], list[str]]  # the cells as they were written
    convert: Callable[[], tuple[Array | None, Remark | None]]

    @cached_property
    def _converted(self) -> tuple[Array | None, Remark | None]:
        return self.convert()

    @property
    def numbers(self) -> Array | None:
        return self._converted[0]

    @property
    def remark(self) -> Remark | None:
        """Why it has no numbers, or why they are not exact."""
        return self._converted[1]

    def content(self) -> tuple[str, list[str] | bytes]:
        """What it is compared by. Numbers count by their values, and every gap is the same."""
        if self.numbers is None:
            return self.name, self.texts()
        return self.name, np.where(np.isnan(self.numbers), np.nan, self.numbers + 0.0).tobytes()

    def floats(self) -> Array:
        if self.numbers is None:
            remark = self.remark or Remark(f"{quoted(self.name)} is a column of texts", AS_TEXTS)
            raise XetalError("bad-data", remark.message, hint=remark.hint)
        if self.remark:
            warn("doubtful-data", self.remark.message, self.remark.hint)
        return self.numbers


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    rows: int

    def column(self, name: str) -> Column:
        """The column of this name, or the only one that differs in letter case or outer spaces."""
        found = [it for it in self.columns if it.name == name]
        found = found or [it for it in self.columns if _plain(it.name) == _plain(name)]
        if len(found) == 1:
            return found[0]
        names = {_plain(it.name): it.name for it in self.columns}
        nearest = [names[it] for it in get_close_matches(_plain(name)[:100], names, 5, 0)]
        listed = ", ".join(map(quoted, [it.name for it in found] or nearest))
        message = f"the table has no column {quoted(name)}"
        message += f"; the nearest are {listed}" if listed else ""
        raise XetalError("bad-data", message, hint="`n_ames` gives all the names")

    def numeric(self) -> list[Column]:
        """The columns of numbers. One that a few cells keep out does not go unnoticed."""
        for column in self.columns:
            if (remark := column.remark) and remark.is_surprising:
                warn("doubtful-data", f"{remark.message}, and is left out", remark.hint)
        return [column for column in self.columns if column.numbers is not None]

    def matrix(self, columns: list[Column]) -> Array:
        shape = checked_shape((self.rows, len(columns)))
        vectors = [column.floats() for column in columns]
        return np.stack(vectors, axis=1) if vectors else np.empty(shape, FLOAT)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return False
        return list(map(Column.content, self.columns)) == list(map(Column.content, other.columns))

    def __hash__(self) -> int:
        return hash((self.rows, *(column.name for column in self.columns)))

    def __str__(self) -> str:
        """The size, then the columns side by side, in as many bands as they need."""
        bands: list[list[str]] = []
        for lines in map(_shown, self.columns[:_COLUMNS]):
            if bands and width(bands[-1][0]) + 2 + width(lines[0]) <= _LINE:
                bands[-1] = list(map("{}  {}".format, bands[-1], lines))
            else:
                bands.append(lines)
        size = f"Table of {_counted(self.rows, 'row')} and {_counted(len(self.columns), 'column')}"
        parts = ["\n".join(map(str.rstrip, band)) for band in bands]
        if len(self.columns) > _COLUMNS:
            parts.append(f"and {_counted(len(self.columns) - _COLUMNS, 'more column')}")
        return f"{size}\n" + "\n\n".join(parts) if parts else size


def _plain(name: str) -> str:
    return name.strip().casefold()


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _shown(column: Column) -> list[str]:
    """Lines of one width: the name, kind and missing count, a rule, and the first cells."""
    cells = column.texts()
    if column.numbers is None:
        gaps = set(filter(is_gap, set(cells)))
        kind, missing = "text", sum(map(gaps.__contains__, cells))
    else:
        kind, missing = "number", int(np.isnan(column.numbers).sum())
    heading = [_legible(column.name), kind, f"{missing} missing"]
    body = [_legible(cell) for cell in cells[:_ROWS]] + ["..."] * (len(cells) > _ROWS)
    room = max(map(width, heading + body))
    lines = [*heading, "-" * room, *body]
    if column.numbers is None:
        return [pad(line, room) for line in lines]
    return [" " * (room - width(line)) + line for line in lines]


def _legible(cell: str) -> str:
    """A cell on one short line, with any control character made visible."""
    text = printable_line(cell.strip()[: _CELL + 1])
    return text if len(text) <= _CELL else text[: _CELL - 3] + "..."
