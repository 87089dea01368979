"""The lines of a file, and the rows of cells that a separator cuts them into."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from xetal.runtime.errors import XetalError
from xetal.runtime.files import read_text

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs"}
SPACES = " "
_SAMPLE = 100  # rows that decide the separator and the layout

# A row's number, where blank rows count; the index of its first line; and its cells.
Row: TypeAlias = tuple[int, int, list[str]]


class File(NamedTuple):
    """Lines to pass over are made blank, so that the other rows keep their numbers."""

    path: Path
    lines: list[str]
    separator: str = ""  # none, until it has been declared or found

    def rows(self) -> Iterator[Row]:
        """The rows that are not blank lines. One of only separators has no cells."""
        lines = iter(self.lines)
        if self.separator == SPACES:
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        number = start = 0
        try:
            for number, cells in enumerate(reader, 1):
                if any(map(str.strip, cells)) or '"' in self.lines[start]:
                    yield number, start, cells
                elif len(cells) > 1:
                    yield number, start, []
                start = reader.line_num
        except csv.Error:
            text = "".join(self.lines[start : reader.line_num])
            raise self._bad_quote(number + 1, text) from None

    def sample(self) -> list[Row]:
        """The first rows that have cells, as far as they can be read."""
        rows = []
        with suppress(XetalError):
            for row in islice((row for row in self.rows() if row[2]), _SAMPLE):
                rows.append(row)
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
    lines = re.findall(".*\n|.+", read_text(path))
    if lines and (declared := re.fullmatch("sep=([,;\t| ])\n", lines[0])):
        lines[0] = "\n"
        return File(path, lines, declared[1])
    return File(path, lines)


def fault(path: Path, row: int, column: int, cause: str, hint: str | None = None) -> XetalError:
    return XetalError("bad-data", f"{path}, row {row}, column {column}: {cause}", hint=hint)


def quoted(cell: str) -> str:
    """A cell as a message shows it."""
    return repr(cell[:40])
