"""The text of a file, and the rows of cells that a separator cuts it into."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, tee
from pathlib import Path
from typing import NamedTuple

from xetal.runtime.errors import XetalError
from xetal.runtime.files import read_text

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs"}
SPACES = " "
_SAMPLE = 100  # rows that decide the separator and the layout

# A large file is handled a little at a time, so that the work stays in the processor's cache.
_BLOCK = 256  # rows
_STRETCH = 2**16  # characters

_LINES = re.compile(".*\n|.+").findall
# But `#,Name` is a header, whose first column is named `#`.
is_comment = re.compile(r"\s*#(?![,;]\w)").match


class Row(NamedTuple):
    number: int  # blank rows count too
    lines_above: int
    text: str
    cells: list[str]  # none, if it has only separators


class Block(NamedTuple):
    """Rows that follow one another, and the place of the first."""

    number: int
    lines_above: int
    lines: list[str]
    cells: list[list[str]]

    def rows(self) -> Iterator[Row]:
        """Those that are not blank lines. A quoted empty text is not blank."""
        start = 0
        for number, cells in enumerate(self.cells, self.number):
            text = "".join(self.lines[start : start + _count_lines(cells)])
            is_filled = any(map(str.strip, cells)) or '"' in text
            if is_filled or len(cells) > 1:
                yield Row(number, self.lines_above + start, text, cells if is_filled else [])
            start += _count_lines(cells)


class File(NamedTuple):
    """Lines to pass over are made blank, so that the other rows keep their numbers."""

    path: Path
    text: str
    separator: str = ""  # none, until it has been declared or found

    def lines(self) -> Iterator[str]:
        lines = chain.from_iterable(map(_LINES, stretches(self.text, "\n")))
        if self.separator == SPACES:
            return (
                "\n" if is_comment(it) else it.replace("\t", " ").strip() + "\n" for it in lines
            )
        return lines

    def blocks(self) -> Iterator[Block]:
        source, copy = tee(self.lines())
        reader = csv.reader(source, delimiter=self.separator, skipinitialspace=True, strict=True)
        number, is_broken = 1, False
        while not is_broken:
            block = Block(number, reader.line_num, [], [])
            try:
                block.cells.extend(islice(reader, _BLOCK))
            except csv.Error:
                is_broken = True
            block.lines.extend(islice(copy, reader.line_num - block.lines_above))
            if not block.lines:
                return
            yield block
            number += len(block.cells)
        raise self._bad_quote(number, "".join(block.lines[sum(map(_count_lines, block.cells)) :]))

    def filled_rows(self) -> Iterator[Row]:
        return (row for block in self.blocks() for row in block.rows() if row.cells)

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


def stretches(text: str, end: str) -> Iterator[str]:
    """The text in parts, each cut after an `end`."""
    start = 0
    while start < len(text):
        stop = text.find(end, start + _STRETCH) + 1 or len(text)
        yield text[start:stop]
        start = stop


def _count_lines(cells: list[str]) -> int:
    return 1 + "".join(cells).count("\n")


def fault(path: Path, row: int, column: int, cause: str, hint: str | None = None) -> XetalError:
    return XetalError("bad-data", f"{path}, row {row}, column {column}: {cause}", hint=hint)


def quoted(cell: str) -> str:
    """A cell as a message shows it."""
    return repr(cell[:40])
