"""The text of a file, and the rows of cells that a separator cuts it into."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, tee
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from xetal.runtime.errors import XetalError
from xetal.runtime.files import read_text

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs"}
SPACES = " "
END = "\r"  # of each cell in a column; see `sheet.py`
_SAMPLE = 100  # rows that decide the separator and the layout
_STRETCH = 2**16  # characters

_LINES = re.compile(".*\n|.+").finditer
# But `#,Name` is a header, whose first column is named `#`.
is_comment = re.compile(r"\s*#(?![,;]\w)").match


class Row(NamedTuple):
    number: int  # blank rows count too
    offset: int
    text: str
    cells: list[str]  # none, if it is blank. A quoted empty text is not blank
    has_separators: bool


class File(NamedTuple):
    """Lines to pass over are made blank, so that the other rows keep their numbers."""

    path: Path
    text: str
    separator: str = ""  # none, until it has been declared or found

    def lines(self, offset: int = 0) -> Iterator[str]:
        return map(itemgetter(0), _LINES(self.text, offset))

    def rows(self, offset: int = 0, number: int = 1) -> Iterator[Row]:
        """The rows from the one that starts at this offset and has this number."""
        source, copy = tee(self.lines(offset))
        lines = map(_evenly_spaced, source) if self.separator == SPACES else source
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        done = 0
        try:
            for cells in reader:
                text = "".join(islice(copy, reader.line_num - done))
                is_filled = any(map(str.strip, cells)) or '"' in text
                yield Row(number, offset, text, cells if is_filled else [], len(cells) > 1)
                number, offset, done = number + 1, offset + len(text), reader.line_num
        except csv.Error:
            raise self._bad_quote(number, "".join(islice(copy, reader.line_num - done))) from None

    def filled_rows(self) -> Iterator[Row]:
        return (row for row in self.rows() if row.cells)

    def lines_above(self, row: Row) -> int:
        return self.text.count("\n", 0, row.offset)

    def sample(self) -> list[Row]:
        """The first rows that have cells, as far as they can be read."""
        rows: list[Row] = []
        with suppress(XetalError):
            rows.extend(islice(self.filled_rows(), _SAMPLE))
        return rows

    def _bad_quote(self, number: int, text: str) -> XetalError:
        # The csv module gives no column, so count the sound cells at the start of the row.
        cell = re.compile(f'(?: *"(?:[^"]|"")*+"|(?! *")[^{self.separator}\n]*+)[{self.separator}]')
        column, at, longest = 1, 0, csv.field_size_limit()
        while (sound := cell.match(text, at)) and sound.end() - at <= longest:
            column, at = column + 1, sound.end()
        cause = "the quote that opens this cell does not close it"
        if len(text) - at > longest:
            cause = f"this cell is past the limit of {longest} characters, or lacks a closing quote"
        return fault(self.path, number, column, cause, 'within quotes, write " as ""')


def open_file(path: Path) -> File:
    """The file, with the separator that its first line declares, as Excel's `sep=;` does."""
    text = read_text(path)
    if declared := re.match("sep=([,;\t| ])(?=\n)", text):
        return File(path, text[declared.end() :], declared[1])
    return File(path, text)


def stretch_at(text: str, offset: int, end: str) -> str:
    """A part of the text that stops after an `end`, and is small enough to stay in the cache."""
    return text[offset : text.find(end, offset + _STRETCH) + 1 or len(text)]


def _evenly_spaced(line: str) -> str:
    return "\n" if is_comment(line) else line.replace("\t", " ").strip() + "\n"


def fault(path: Path, row: int, column: int, cause: str, hint: str | None = None) -> XetalError:
    return XetalError("bad-data", f"{path}, row {row}, column {column}: {cause}", hint=hint)


def quoted(cell: str) -> str:
    """A cell as a message shows it."""
    return repr(cell[:40])
