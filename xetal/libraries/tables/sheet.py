"""Rows of one width, gathered into columns.

A column is held as one text with a carriage return after each cell, since reading a file leaves
none in it. That takes a tenth of the memory of a list, and one search covers all the cells.
"""

from array import array
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from xetal.libraries.tables.rows import SEPARATORS, SPACES, File, Row, fault
from xetal.runtime.errors import XetalError
from xetal.runtime.warning import warn

_END = "\r"
_BLOCK = 512  # rows that are packed at a time, while their cells are still in the cache


class Sheet(NamedTuple):
    path: Path
    columns: list[str]
    rows: Sequence[int]  # the number of each in the file
    first_column: int = 1

    def fault(self, row: int, column: int, cause: str, hint: str | None = None) -> XetalError:
        return fault(self.path, self.rows[row], self.first_column + column, cause, hint)


def cells_of(column: str) -> list[str]:
    cells = column.split(_END)
    cells.pop()
    return cells


def gather(file: File, rows: Iterable[Row], width: int, mend: Callable[[Row], list[str]]) -> Sheet:
    """`mend` takes a row of another width, and gives its cells or none to leave it out."""
    pieces: list[list[str]] = [[] for _ in range(width)]
    numbers = array("q")
    block: list[str] = []

    def pack() -> None:
        for column, piece in enumerate(pieces if block else ()):
            piece.append(_END.join(block[column::width]) + _END)
        block.clear()

    for row in rows:
        number, _, cells = row
        if (len(cells) == width and cells) or (cells := mend(row)):
            block += cells
            numbers.append(number)
            if not len(numbers) % _BLOCK:
                pack()
    pack()
    return Sheet(file.path, list(map("".join, pieces)), numbers)


def without_margins(names: list[str], sheet: Sheet) -> tuple[list[str], Sheet]:
    """Without the empty columns that a spreadsheet saves on either side of a table."""
    used = [at for at, name in enumerate(names) if name.strip() or sheet.columns[at].strip()]
    kept = slice(used[0], used[-1] + 1) if used else slice(0, None)
    return names[kept], sheet._replace(columns=sheet.columns[kept], first_column=kept.start + 1)


def uneven(file: File, row: Row, width: int, model: int, hint: str) -> XetalError:
    """The refusal of a row that is not as wide as the row numbered `model`."""
    number, _, cells = row
    cause = f"the number of cells is {len(cells)} here but {width} in row {model}"
    if file.separator == SPACES:
        cause += ", counting spaces as separators"
    if min(len(cells), width) == 1:
        other = ";" if file.separator == "," else ","
        marks = SEPARATORS.get(file.separator, "separators")
        hint += f". If this is one column, whose cells hold {marks}, add a first line `sep={other}`"
    return fault(file.path, number, min(len(cells), width) + 1, cause, hint)


def warn_of_rows(path: Path, rows: Sequence[int], remark: str, hint: str) -> None:
    if rows:
        others = f" and {len(rows) - 1} more" if len(rows) > 1 else ""
        warn("doubtful-data", f"{path}, row {rows[0]}{others}: {remark}", hint)
