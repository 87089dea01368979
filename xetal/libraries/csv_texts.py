"""A CSV file as a rectangle of texts: its separator, its quoting and its blank rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from xetal.runtime.errors import XetalError
from xetal.runtime.files import read_text, replacing

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs"}
_SAMPLE = 100  # rows that decide the separator
_NEEDS_QUOTES = re.compile('[,;\t"\n\ufeff]|^sep=|^\\s|^$').search
_IS_NUMERIC = re.compile(r"[-+\d.,eE\s]+").fullmatch


class Sheet(NamedTuple):
    path: Path
    separator: str
    cells: list[str]  # in row-major order
    rows: list[int]  # the number of each row in the file, where blank ones count
    width: int
    first_column: int = 1

    def fault(self, index: int, cause: str, hint: str | None = None) -> XetalError:
        row, column = divmod(index, self.width)
        return _fault(self.path, self.rows[row], self.first_column + column, cause, hint)


def read(path: Path) -> Sheet:
    lines = io.StringIO(read_text(path)).readlines()
    declared = re.fullmatch("sep=(.)\n", lines[0]) if lines else None  # Excel's convention
    if declared and declared[1] in _SEPARATORS:
        separator, lines[0] = declared[1], "\n"
    else:
        separator = _separator(path, lines)
    cells: list[str] = []
    rows: list[int] = []
    width = 0
    for number, row in _rows(path, lines, separator):
        if len(row) != (width := width or len(row)):
            cause = f"the number of cells is {len(row)} here but {width} in row {rows[0]}"
            hint = "remove any title or note, and quote a cell that holds a separator"
            raise _fault(path, number, min(len(row), width) + 1, cause, hint)
        cells += row
        rows.append(number)
    return Sheet(path, separator, cells, rows, width)


def write(path: Path, cells: list[str], width: int) -> None:
    """Write the cells so that `read` gives them back."""
    text, longest = io.StringIO(), csv.field_size_limit()
    plain = csv.writer(text, lineterminator="\n")
    quoted = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for index, cell in enumerate(cells):
        if "\r" in cell or len(cell) > longest:
            held = "a carriage return" if "\r" in cell else f"over {longest} characters"
            cause = f"a text with {held} would not read back the same"
            raise _fault(path, index // width + 1, index % width + 1, cause)
    for start in range(0, len(cells), width):
        row = cells[start : start + width]
        (quoted if any(map(_NEEDS_QUOTES, row)) else plain).writerow(row)
    with replacing(path) as file:
        file.write(text.getvalue().encode())


def _rows(path: Path, lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows with their numbers, except blank ones. A quoted empty text is not blank."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = end = 0
    try:
        for number, row in enumerate(reader, 1):
            end = reader.line_num
            if "".join(row).strip() or '"' in lines[end - 1]:
                yield number, row
    except csv.Error:
        # The module gives no column, so count the sound cells at the start of the row.
        cell = re.compile(f'(?: *"(?:[^"]|"")*+"|(?! *")[^{separator}\n]*+){separator}')
        rest, longest = "".join(lines[end : reader.line_num]), csv.field_size_limit()
        column, at = 1, 0
        while (sound := cell.match(rest, at)) and sound.end() - at <= longest:
            column, at = column + 1, sound.end()
        cause = "the quote that opens this cell does not close it"
        if len(rest) - at > longest:
            cause = f"this cell is past the limit of {longest} characters, or lacks a closing quote"
        raise _fault(path, number + 1, column, cause, 'within quotes, write " as ""') from None


def _separator(path: Path, lines: list[str]) -> str:
    fits = {separator: _fit(path, lines, separator) for separator in _SEPARATORS}
    best, second, _ = sorted(fits, key=fits.__getitem__, reverse=True)
    if fits[best] and fits[best] == fits[second]:
        cause = f"either {_SEPARATORS[best]} or {_SEPARATORS[second]} could separate the cells"
        hint = "say which in a first line of its own, such as `sep=;`"
        raise _fault(path, next(_rows(path, lines, best))[0], 1, cause, hint)
    return best


def _fit(path: Path, lines: list[str], separator: str) -> tuple[int, ...]:
    """How well a separator cuts the first rows: evenly, around quotes, and into numbers."""
    rows = []
    with suppress(XetalError):
        for _, row in islice(_rows(path, lines, separator), _SAMPLE):
            rows.append(row)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return ()
    stray_quotes = sum(cell.count('"') for row in rows for cell in row)
    return max(widths.values()), -stray_quotes, all(map(_IS_NUMERIC, filter(None, rows[-1])))


def _fault(path: Path, row: int, column: int, cause: str, hint: str | None = None) -> XetalError:
    return XetalError("bad-data", f"{path}, row {row}, column {column}: {cause}", hint=hint)
