"""Where the table is in its file: below comments and titles, and with or without a header."""

import re
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from xetal.libraries.tables.numbers import is_gap, is_number
from xetal.libraries.tables.rows import SPACES, File, Row, fault, open_file, quoted
from xetal.libraries.tables.separators import with_separator
from xetal.runtime.errors import XetalError
from xetal.syntax.strings import literal_of

# But `#,Name` is a header, whose first column is named `#`.
is_comment = re.compile(r"\s*#(?![,;]\w)").match


class Layout(NamedTuple):
    file: File
    names: list[str]  # one for each column, empty where it has none
    model: int  # the number of the row that sets the width
    start: int  # the number of the first row that may hold data


def find(path: Path, skip: int, named: bool | None) -> Layout:
    """`named` is None if the file has to show that its first row is a header."""
    file = _without_comments(path, skip)
    sample = file.sample()
    if not sample:
        return Layout(file, [], 0, 0)
    first, *below = sample[_count_titles(file, sample, named is not False) :]
    number, _, cells = first
    if named is False:
        return Layout(file, [""] * len(cells), number, number)
    is_exact = _is_all_quoted(file, first)
    # Quotes around every cell, unlike the row below, are how R and `w_riteNamed` mark a header.
    is_marked = is_exact and not (below and _is_all_quoted(file, below[0]))
    if named is None and not is_marked:
        _refuse_data_as_names(file, first)
    names = cells if is_exact else [cell.strip() for cell in cells]
    if _is_one_short(cells, [row[2] for row in below]):
        return Layout(file, ["", *names], below[0][0], number + 1)
    return Layout(file, names, number, number + 1)


def _without_comments(path: Path, skip: int) -> File:
    """The file with its separator, less the lines to skip and the comments."""
    file = open_file(path)
    for at, line in enumerate(file.lines):
        if at >= skip and line.strip() and not is_comment(line):
            break
        file.lines[at] = "\n"
    bare = ["\n" if "#" in line and is_comment(line) else line for line in file.lines]
    separator = with_separator(file._replace(lines=bare), or_spaces=True).separator
    # Further down, `#1,red` may be a row. Between spaces, it is a comment wherever it stands.
    return File(path, bare if separator == SPACES else file.lines, separator)


def _count_titles(file: File, sample: list[Row], named: bool) -> int:
    """How many rows at the top have one filled cell, over a wider table."""
    rows = [["#"] if is_comment(file.lines[line]) else cells for _, line, cells in sample]
    titles = list(takewhile(lambda cells: _may_be_title(cells, named), rows))
    table = rows[len(titles) :]
    if not table or (len(table) == 1 and len(titles) > 1):
        return 0
    if not named or any(map(is_number, table[0])):  # a lone number may then be a row with gaps
        titles = list(takewhile(lambda cells: not any(map(is_number, cells)), titles))
    return len(titles)


def _may_be_title(cells: list[str], named: bool) -> bool:
    if not named:  # with no header below it, a padded title could be a row with gaps
        return len(cells) == 1
    if len(cells) == 2 and not cells[0].strip():  # pandas' header for an index and one column
        return False
    return sum(bool(cell.strip()) for cell in cells) <= 1


def _is_all_quoted(file: File, row: Row) -> bool:
    _, line, cells = row
    written = file.separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)
    lines = file.lines[line : line + 1 + written.count("\n")]
    return "".join(lines).strip() == written and any(cells)


def _refuse_data_as_names(file: File, row: Row) -> None:
    number, line, cells = row
    found = [at for at, cell in enumerate(cells) if is_number(cell) and not is_gap(cell)]
    if found or all(map(is_gap, cells)):
        column = found[0] if found else 0
        raise _unsettled(file, number, column, cells[column], line)


def _unsettled(file: File, row: int, column: int, cell: str, skip: int) -> XetalError:
    path = literal_of(str(file.path))
    names, data = (f"`({skip}, {named}) d:r_eadTableAs {path}`" for named in (1, 0))
    cause = (
        f"the first row holds {quoted(cell)}, so it may be names or data. "
        f"Read it as names with {names}, or as data with {data}"
    )
    hint = None
    if skip and file.separator == "," and len(file.sample()[0][2]) == 1:
        hint = "if this is one column, whose cells hold commas, add a first line `sep=;`"
    return fault(file.path, row, column + 1, cause, hint)


def _is_one_short(header: list[str], rows: list[list[str]]) -> bool:
    """Whether most rows have one more cell, as R writes them, and not just a last separator."""
    longer = [cells for cells in rows if len(cells) == len(header) + 1]
    return 2 * len(longer) > len(rows) and any(cells[-1].strip() for cells in longer)
