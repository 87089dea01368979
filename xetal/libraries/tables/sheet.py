"""Rows of one width, gathered into columns.

A column is held as one text with a carriage return after each cell, since reading a file leaves
none in it. That takes a tenth of the memory of a list, and one search covers all the cells.
"""

from array import array
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from xetal.libraries.tables.rows import END, SEPARATORS, SPACES, File, Row, fault, stretch_at
from xetal.libraries.tables.splitting import tidy_columns
from xetal.runtime.errors import XetalError
from xetal.runtime.values import INT, Array
from xetal.runtime.warning import warn


class Sheet(NamedTuple):
    path: Path
    columns: list[str]
    rows: Sequence[int]  # the number of each in the file
    first_column: int = 1

    def without_last(self, count: int) -> "Sheet":
        """Without its last rows, whose cells must all be empty."""
        columns = [column.removesuffix(END * count) for column in self.columns]
        return self._replace(columns=columns, rows=self.rows[: len(self.rows) - count])

    def fault(self, row: int, column: int, cause: str, hint: str | None = None) -> XetalError:
        return fault(self.path, self.rows[row], self.first_column + column, cause, hint)


def cells_of(column: str) -> list[str]:
    cells = column.split(END)
    cells.pop()
    return cells


def cell_extents(column: str) -> tuple[Array, Array, Array]:
    """A byte for each character, `?` if it is not ASCII; and each cell's end and length."""
    text = np.frombuffer(column.encode("ascii", "replace"), np.uint8)
    ends = np.flatnonzero(text == ord(END))
    return text, ends, np.diff(ends, prepend=-1) - 1


def cell_at(column: str, index: int) -> str:
    return column.split(END, index + 1)[index]


def gather(file: File, start: int, width: int, mend: Callable[[Row], list[str]]) -> Sheet:
    """The rows from the one numbered `start`, without the blank lines.

    `mend` takes a row of another width, and gives its cells, or none to leave it out.
    """
    pieces = deque[list[str]]([] for _ in range(width))
    numbers = [np.empty(0, INT)]
    offset, number = 0, 1
    while text := stretch_at(file.text, offset, "\n"):
        if number >= start and (tidy := tidy_columns(text, file.separator, width)):
            columns, count = tidy, tidy[0].count(END)
            numbers.append(np.arange(number, number + count, dtype=INT))
            offset, number = offset + len(text), number + count
        else:
            kept, stop = {}, offset + len(text)
            for row in file.rows(offset, number):
                if number >= start and (row.cells or row.has_separators):
                    if cells := row.cells if len(row.cells) == width else mend(row):
                        kept[number] = cells
                offset, number = offset + len(row.text), number + 1
                if offset >= stop:
                    break
            columns = [END.join(cells) + END for cells in zip(*kept.values(), strict=True)]
            numbers.append(np.fromiter(kept, INT))
        for piece, column in zip(pieces, columns, strict=False):
            piece.append(column)
    # Each column's pieces are let go as they are joined, so that their memory serves the next.
    packed = ["".join(pieces.popleft()) for _ in range(width)]
    return Sheet(file.path, packed, array("q", np.concatenate(numbers).tobytes()))


def without_margins(names: list[str], sheet: Sheet) -> tuple[list[str], Sheet]:
    """Without the empty columns that a spreadsheet saves on either side of a table."""
    used = [at for at, name in enumerate(names) if name.strip() or sheet.columns[at].strip()]
    kept = slice(used[0], used[-1] + 1) if used else slice(0, None)
    return names[kept], sheet._replace(columns=sheet.columns[kept], first_column=kept.start + 1)


def uneven(file: File, row: Row, width: int, model: int, hint: str) -> XetalError:
    """The refusal of a row that is not as wide as the row numbered `model`."""
    cause = f"the number of cells is {len(row.cells)} here but {width} in row {model}"
    if file.separator == SPACES:
        cause += ", counting spaces as separators"
    if min(len(row.cells), width) == 1:
        other = ";" if file.separator == "," else ","
        marks = SEPARATORS.get(file.separator, "separators")
        hint += f". If this is one column, whose cells hold {marks}, add a first line `sep={other}`"
    return fault(file.path, row.number, min(len(row.cells), width) + 1, cause, hint)


def warn_of_rows(path: Path, rows: Sequence[int], remark: str, hint: str) -> None:
    if rows:
        others = f" and {len(rows) - 1} more" if len(rows) > 1 else ""
        warn("doubtful-data", f"{path}, row {rows[0]}{others}: {remark}", hint)
