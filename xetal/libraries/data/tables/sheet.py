"""Rows of one width, gathered into columns."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.cells import END, column_of, even_columns, utf8
from xetal.language.values.arrays import INT, Array, checked_shape
from xetal.libraries.data.tables.rows import SPACES, STRETCH, File, Row, fault, stretch_at
from xetal.libraries.data.tables.separators import NAMES

Mend = Callable[[Row], list[str]]
Trim = Callable[[list[Row]], list[Row]]


class Sheet(NamedTuple):
    path: Path
    columns: list[str]
    rows: Array  # the number of each in the file
    first_column: int = 1

    def fault(self, row: int, column: int, cause: str, hint: str | None = None) -> XetalError:
        return fault(self.path, self.rows.item(row), self.first_column + column, cause, hint)


def gather(file: File, width: int, mend: Mend, trim: Trim = list) -> Sheet:
    """The file's rows, without the blank lines.

    `mend` takes a row of another width, and gives its cells, or none to leave it out. `trim` takes
    the last rows, and gives those that belong to the table.
    """
    pieces = deque[list[str]]([] for _ in range(width))
    numbers, count = [], 0
    for columns, found in _stretches(file, width, mend, trim):
        checked_shape((count := count + len(found), width))
        numbers.append(found)
        for piece, column in zip(pieces, columns):
            piece.append(column)
    # Each column's pieces are let go as they are joined, so that their memory serves the next.
    packed = ["".join(pieces.popleft()) for _ in range(width)]
    return Sheet(file.path, packed, np.concatenate(numbers))


def _stretches(file: File, width: int, mend: Mend, trim: Trim) -> Iterator[tuple[list[str], Array]]:
    """The columns and the row numbers of each stretch of the file."""
    last = len(file.text) - STRETCH
    while file.offset < last:
        size = min(max(STRETCH, 1000 * width), last - file.offset)
        text = stretch_at(file.text, file.offset, "\n", size)
        stop = file.offset + len(text)
        if stop == len(file.text):
            break
        columns, is_row = _even_rows(file, text, width)
        if columns:
            yield columns, file.number + np.flatnonzero(is_row).astype(INT)
            file = file._replace(offset=stop, number=file.number + len(is_row))
        else:
            rows = _rows_before(file, stop)
            yield _mended(rows, width, mend)
            file = file.below(rows[-1])
    yield _mended(trim(list(file.rows())), width, mend)


def _rows_before(file: File, stop: int) -> list[Row]:
    return list(takewhile(lambda row: row.offset < stop, file.rows()))


def _even_rows(file: File, text: str, width: int) -> tuple[list[str], Array]:
    """The columns of a stretch, unless a row needs a closer look, and which rows are not blank."""
    if text.startswith("\n") or "\n\n" in text:
        lines = text.split("\n")[:-1]
        filled = list(filter(None, lines))
        columns = _whole_columns(file, "\n".join(filled) + "\n", width)
        # With fewer rows than lines, a blank line may have been inside a quoted cell.
        if columns and columns[0].count(END) == len(filled):
            return columns, np.fromiter(map(bool, lines), bool)
    columns = _whole_columns(file, text, width)
    return columns, np.ones(columns[0].count(END) if columns else 0, bool)


def _whole_columns(file: File, text: str, width: int) -> list[str]:
    if file.separator == SPACES:
        if "#" in text or '"' in text:
            return []
        text = "".join(line.strip() + "\n" for line in text[:-1].replace("\t", " ").split("\n"))
    if width == 1 and any(map(str.isspace, text.split("\n"))):
        return []
    columns: list[str] = even_columns(utf8(text), file.separator, file.is_padded, width)
    return columns


def _mended(rows: list[Row], width: int, mend: Mend) -> tuple[list[str], Array]:
    checked_shape((len(rows), width))  # before short rows are padded
    kept = {}
    for row in rows:
        if row.cells and (cells := row.cells if len(row.cells) == width else mend(row)):
            kept[row.number] = cells
    return list(map(column_of, zip(*kept.values(), strict=True))), np.fromiter(kept, INT)


def fitted(row: Row, width: int) -> list[str]:
    return row.cells[:width] + [""] * (width - len(row.cells))


def without_margins(names: list[str], sheet: Sheet) -> tuple[list[str], Sheet]:
    """Without the empty columns that a spreadsheet saves on either side of a table."""
    used = [at for at, name in enumerate(names) if name.strip() or sheet.columns[at].strip()]
    kept = slice(used[0], used[-1] + 1) if used else slice(0, None)
    return names[kept], sheet._replace(columns=sheet.columns[kept], first_column=kept.start + 1)


def uneven(file: File, row: Row, width: int, model: int, hint: str) -> XetalError:
    """The refusal of a row that is not as wide as the row numbered `model`."""
    cause = f"the number of cells is {len(row.cells)} here but {width} in row {model}"
    if file.separator != "," and file.separator in NAMES:
        cause += f", counting {NAMES[file.separator]} as separators"
    return fault(file.path, row.number, min(len(row.cells), width) + 1, cause, hint)
