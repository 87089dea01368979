"""The text of a file, and the rows of cells that a separator cuts it into."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, tee
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from xetal.language.diagnostics.errors import XetalError
from xetal.language.syntax.strings import literal_of

SPACES = " "  # as a separator, any run of spaces and tabs
STRETCH = 2**16  # characters, few enough to stay in the processor's cache

# The layout is judged on so many rows. Comments and empty rows count only to the most.
_SAMPLE, _FEWEST, _MOST = 100, 10, 2000

_LINES = re.compile(".*\n|.+").finditer
has_hash = re.compile(r"\s*#").match


class Row(NamedTuple):
    number: int  # blank rows count too
    offset: int
    text: str
    cells: list[str]
    is_empty: bool  # it has only separators and spaces. A quoted empty text is more than that

    def filled(self) -> list[int]:
        return [at for at, cell in enumerate(self.cells) if cell.strip()]


class File(NamedTuple):
    """A text from one of its rows on."""

    path: Path
    text: str
    separator: str = ""  # none, until it has been declared or found
    is_padded: bool = True  # spaces after a separator are not part of the next cell
    offset: int = 0
    number: int = 1

    def at(self, row: Row) -> "File":
        return self._replace(offset=row.offset, number=row.number)

    def below(self, row: Row) -> "File":
        return self._replace(offset=row.offset + len(row.text), number=row.number + 1)

    def below_lines(self, count: int) -> "File":
        """The file without its first lines, in which quotes need not pair up."""
        ends = [line.end() for line in islice(_LINES(self.text), min(count, len(self.text)))]
        is_lower = ends and ends[-1] > self.offset
        return self._replace(offset=ends[-1], number=len(ends) + 1) if is_lower else self

    def rows(self) -> Iterator[Row]:
        """Every row. A blank line has no cells."""
        offset, number = self.offset, self.number
        while offset < len(self.text):
            source, copy = tee(map(itemgetter(0), _LINES(self.text, offset)))
            lines = map(_evenly_spaced, source) if self.separator == SPACES else source
            reader = csv.reader(
                lines, delimiter=self.separator, skipinitialspace=self.is_padded, strict=True
            )
            done = 0
            try:
                for cells in reader:
                    text = "".join(islice(copy, reader.line_num - done))
                    is_empty = not any(map(str.strip, cells)) and '"' not in text
                    cells = [] if is_empty and len(cells) == 1 else cells
                    yield Row(number, offset, text, cells, is_empty)
                    number, offset, done = number + 1, offset + len(text), reader.line_num
            except csv.Error:
                first, *others = islice(copy, reader.line_num - done)
                if not first.startswith("# "):  # a comment may leave a quote open
                    raise self._bad_quote(number, "".join([first, *others])) from None
                yield Row(number, offset, first, [first.rstrip("\n")], False)
                number, offset = number + 1, offset + len(first)

    def sample(self) -> list[Row]:
        """The first rows that are not empty, as far as they can be read."""
        rows: list[Row] = []
        counted = 0
        with suppress(XetalError):
            for row in self.rows():
                if not row.is_empty:
                    rows.append(row)
                    counted += not has_hash(row.text)
                is_long = row.offset - self.offset > 4 * STRETCH and len(rows) >= _FEWEST
                if counted == _SAMPLE or is_long or (rows and row.number > rows[0].number + _MOST):
                    break
        return rows

    def call(self, named: int) -> str:
        """The call that reads the file from here on, and guesses nothing."""
        skip = self.text.count("\n", 0, self.offset)
        return f"`({skip}, {named}) d:r_eadTableAs {literal_of(str(self.path))}`"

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


def in_quotes(cell: str) -> str:
    """The cell as a file has it when it is quoted."""
    return '"' + cell.replace('"', '""') + '"'


def stretch_at(text: str, offset: int, end: str, size: int = STRETCH) -> str:
    """A part of the text of about this size, which stops after an `end`."""
    return text[offset : text.find(end, offset + size) + 1 or len(text)]


def _evenly_spaced(line: str) -> str:
    return "\n" if has_hash(line) else line.replace("\t", " ").strip() + "\n"


def fault(path: Path, row: int, column: int, cause: str, hint: str | None = None) -> XetalError:
    return XetalError("bad-data", f"{path}, row {row}, column {column}: {cause}", hint=hint)


def quoted(cell: str) -> str:
    """A cell as a message shows it."""
    return repr(cell[:40])
