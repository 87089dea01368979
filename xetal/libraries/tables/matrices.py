"""A file that is one matrix, of texts or of numbers. What could mean two things is refused."""

import re
from pathlib import Path

import numpy as np

from xetal.libraries.tables import numbers
from xetal.libraries.tables.rows import File, Row, fault, open_file, quoted
from xetal.libraries.tables.separators import seems_spaced, with_separator
from xetal.libraries.tables.sheet import (
    Sheet,
    cell_at,
    cells_of,
    gather,
    uneven,
    warn_of_rows,
    without_margins,
)
from xetal.runtime.errors import XetalError
from xetal.runtime.values import FLOAT, Array

# A number in any spelling, or the mark of a missing one: data, and so never a name.
_IS_DATA = re.compile(
    r"(?i)[-+]?(inf|infinity|nan)|\W*+\d[\W\d]*+(e[-+]?\d+)?"
    r"|#?n/?a|null|none|true|false|#.*[!?]|[-?.]+"
).fullmatch


def read_texts(path: Path) -> list[list[str]]:
    """The cells of each column."""
    file = with_separator(open_file(path))
    return list(map(cells_of, _sheet(file, _first_row(file), named=False).columns))


def read_numbers(path: Path) -> tuple[list[str], Array]:
    """The names, if the first row has any, and the matrix."""
    file = with_separator(open_file(path))
    try:
        first = _first_row(file)
        names = [cell.strip() for cell in first.cells] if any(map(_is_word, first.cells)) else []
        sheet = _sheet(file, first, named=bool(names))
        if names:  # without them, a margin could be a column of missing numbers
            names, sheet = without_margins(names, sheet)
            _check_names(names, sheet._replace(rows=[first.number]))
        return names, _matrix(sheet, file.separator)
    except XetalError:
        if not seems_spaced(file):
            raise
        cause = "spaces seem to separate the cells, and `r_eadCsv` takes commas, semicolons or tabs"
        hint = "`r_eadTable` reads cells that are separated by spaces"
        raise fault(path, _first_row(file).number, 1, cause, hint) from None


def _first_row(file: File) -> Row:
    return next(file.filled_rows(), Row(0, 0, "", [], False))


def _sheet(file: File, first: Row, named: bool) -> Sheet:
    start, model = first.number, first.cells
    dropped = []

    def mend(row: Row) -> list[str]:
        if row.cells:
            hint = "remove any title or note, and quote a cell that holds a separator"
            raise uneven(file, row, len(model), start, hint)
        dropped.append(row.number)
        return []

    sheet = gather(file, start + 1 if named else 1, len(model), mend)
    remark = "a row of only separators is left out"
    warn_of_rows(file.path, dropped, remark, "`r_eadTable` reads it as a row of missing cells")
    return sheet


def _is_word(cell: str) -> bool:
    return bool(cell.strip()) and not _IS_DATA(cell.strip())


def _check_names(names: list[str], header: Sheet) -> None:
    word = next(filter(_is_word, names))
    if data := next(filter(_IS_DATA, names), None):
        cause = f"{quoted(word)} is not a number, and {quoted(data)} beside it is not a name"
        hint = "make the first row all names or all numbers, or use `r_eadTableAs`"
        raise header.fault(0, names.index(word), cause, hint)
    if "" in names[1:]:  # pandas and R leave the first column without a name
        hint = "name every column and remove any title above the names, or use `r_eadTable`"
        raise header.fault(0, names.index("", 1), "this column has no name", hint)


def _matrix(sheet: Sheet, separator: str) -> Array:
    mark, is_doubtful = numbers.decimal_mark(sheet.columns, separator)
    columns = list(enumerate(sheet.columns))
    if is_doubtful and (marked := [at for at, column in columns if mark in column]):
        row, cell = numbers.first_with(mark, sheet.columns[marked[0]])
        raise sheet.fault(row, marked[0], numbers.doubt_about(mark, cell), numbers.UNGROUPED)
    found = [numbers.leading_numbers(column, mark, gaps={}) for column in sheet.columns]
    if stops := [(len(it), at) for at, it in enumerate(found) if len(it) < len(sheet.rows)]:
        raise _not_a_number(sheet, *min(stops))
    for at, column in columns:
        if inexact := numbers.first_inexact(column, found[at]):
            raise sheet.fault(inexact[0], at, inexact[1], "`r_eadCsvTexts` keeps every digit")
    return np.stack(found, axis=1) if found else np.empty((0, 0), FLOAT)


def _not_a_number(sheet: Sheet, row: int, column: int) -> XetalError:
    cell = cell_at(sheet.columns[column], row)
    if not cell.strip():
        hint = "`r_eadTable` reads an empty cell as a missing number, NaN"
        return sheet.fault(row, column, "this cell is empty", hint)
    hint = "numbers look like -1.5 or 2e3; `r_eadTable` reads a file with texts and gaps"
    hint = numbers.advice_on(cell) or hint
    return sheet.fault(row, column, f"{quoted(cell)} is not a number", hint)
