"""Where the table is in its file: below comments and titles, and with or without a header."""

from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from xetal.libraries.tables.numbers import is_gap, is_number
from xetal.libraries.tables.rows import File, Row, fault, is_comment, open_file, quoted
from xetal.libraries.tables.separators import with_separator
from xetal.syntax.strings import literal_of


class Layout(NamedTuple):
    file: File
    names: list[str]  # one for each column, empty where it has none
    model: int  # the number of the row that sets the width
    start: int  # the number of the first row that may hold data


def find(path: Path, skip: int, named: bool | None) -> Layout:
    """`named` is None if the file has to show that its first row is a header."""
    file = with_separator(_without_top(open_file(path), skip), or_spaces=True)
    sample = file.sample()
    if not sample:
        return Layout(file, [], 0, 0)
    first, *below = sample[_count_titles(sample, named is not False) :]
    if named is False:
        return Layout(file, [""] * len(first.cells), first.number, first.number)
    is_exact = _is_all_quoted(first, file.separator)
    # Quotes around every cell, unlike the row below, are how R and `w_riteNamed` mark a header.
    is_marked = is_exact and not (below and _is_all_quoted(below[0], file.separator))
    if named is None and not is_marked:
        _refuse_data_as_names(file, first)
    names = first.cells if is_exact else [cell.strip() for cell in first.cells]
    if _is_one_short(first, below):
        return Layout(file, ["", *names], below[0].number, first.number + 1)
    return Layout(file, names, first.number, first.number + 1)


def _without_top(file: File, skip: int) -> File:
    """Without the lines to skip and the comments below them, whose quotes may not pair up."""
    count = length = 0
    for line in file.lines():
        if count >= skip and line.strip() and not is_comment(line):
            break
        count, length = count + 1, length + len(line)
    return file._replace(text="\n" * count + file.text[length:])


def _count_titles(sample: list[Row], named: bool) -> int:
    """How many rows at the top have one filled cell, over a wider table."""
    rows = [["#"] if is_comment(row.text) else row.cells for row in sample]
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


def _is_all_quoted(row: Row, separator: str) -> bool:
    written = separator.join('"' + cell.replace('"', '""') + '"' for cell in row.cells)
    return any(row.cells) and row.text.strip() == written


def _refuse_data_as_names(file: File, row: Row) -> None:
    found = [at for at, cell in enumerate(row.cells) if is_number(cell) and not is_gap(cell)]
    if not found and not all(map(is_gap, row.cells)):
        return
    column, path = found[0] if found else 0, literal_of(str(file.path))
    skip = file.lines_above(row)
    names, data = (f"`({skip}, {named}) d:r_eadTableAs {path}`" for named in (1, 0))
    cause = (
        f"the first row holds {quoted(row.cells[column])}, so it may be names or data. "
        f"Read it as names with {names}, or as data with {data}"
    )
    hint = None
    if file.separator == "," and len(row.cells) == 2 and len(file.sample()[0].cells) == 1:
        hint = "if this is one column, with decimal commas, add a first line `sep=;`"
    raise fault(file.path, row.number, column + 1, cause, hint)


def _is_one_short(header: Row, rows: list[Row]) -> bool:
    """Whether most rows have one more cell, as R writes them, and not just a last separator."""
    longer = [row.cells for row in rows if len(row.cells) == len(header.cells) + 1]
    return 2 * len(longer) > len(rows) and any(cells[-1].strip() for cells in longer)
