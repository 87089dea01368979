"""A file as a Table, as a matrix of numbers, or as a matrix of texts."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.cells import cells_of, is_float
from xetal.language.values.arrays import FLOAT, Array
from xetal.libraries.data.tables import edges, formats
from xetal.libraries.data.tables.cells import WrittenCells
from xetal.libraries.data.tables.layout import Layout, given, guessed
from xetal.libraries.data.tables.numbers import has_decimal_point, read_column
from xetal.libraries.data.tables.rows import File, Row, has_hash, quoted
from xetal.libraries.data.tables.separators import with_separator
from xetal.libraries.data.tables.sheet import Sheet, fitted, gather, uneven, without_margins
from xetal.libraries.data.tables.sources import decoded, format_of, read_content
from xetal.libraries.data.tables.table import Table, table_of


def read_table(path: Path) -> Table:
    if format_of(path) in formats.OF_RECORDS:
        return formats.read_records(path)
    layout = guessed(_open(path, guesses=True), needs_names=True)
    return _table(layout, *_guessed_sheet(layout))


def read_table_as(path: Path, skip: int, named: bool) -> Table:
    if format_of(path) in formats.OF_RECORDS:
        if skip or not named:
            message = f"{path} names its own columns, and has no lines to skip"
            raise XetalError("domain", message, hint="read it with `r_eadTable`")
        return formats.read_records(path)
    layout = given(_open(path).below_lines(skip), named)
    sheet = _padded_sheet(layout)
    return _table(layout, *without_margins(layout.names or [""] * len(sheet.columns), sheet))


def read_numbers(path: Path) -> tuple[list[str], Array]:
    """The names, if the file has a header, and the matrix."""
    file = _open(path, guesses=True)
    if not file.text.strip():  # as `w_riteCsv` writes an empty matrix
        return [], np.empty((0, 0), FLOAT)
    layout = guessed(file, needs_names=False)
    names, sheet = _guessed_sheet(layout)
    mark = _decimal_mark(layout)
    columns = [_complete_numbers(sheet, at, mark) for at in range(len(names))]
    return names if layout.names else [], np.stack(columns, axis=1)


def read_texts(path: Path) -> list[list[str]]:
    """The cells of each column, from the first row to the last."""
    # Bars and spaces are left alone, since `w_riteCsvTexts` has written them without quotes.
    file = edges.without_empty_end(with_separator(_open(path), ",;\t", refuses_ties=True))
    first = next((row for row in file.rows() if not row.is_empty), None)
    if not first:
        return []
    width = len(first.cells)

    def mend(row: Row) -> list[str]:
        if row.is_empty:
            return fitted(row, width)
        hint = "quote a cell that holds a separator. `r_eadTable` skips titles and notes"
        raise uneven(file, row, width, first.number, hint)

    return list(map(cells_of, gather(file.at(first), width, mend).columns))


def _open(path: Path, guesses: bool = False) -> File:
    """The file, with the separator that its first line declares, as Excel's `sep=;` does."""
    if format_of(path) == ".xlsx":
        return File(path, formats.first_sheet(path, guesses), ",", is_padded=False)
    text = decoded(path, read_content(path))
    if declared := re.match("sep=([,;\t| ])\n", text):
        return File(path, text, declared[1], offset=declared.end(), number=2)
    return File(path, text)


def _guessed_sheet(layout: Layout) -> tuple[list[str], Sheet]:
    """The names and the rows, without comments and notes. A row that may not be data is refused."""
    top, width, named = layout.top, layout.width, int(bool(layout.names))
    fewest = max((at for at, name in enumerate(layout.names, 1) if name), default=width)

    def mend(row: Row) -> list[str]:
        if has_hash(row.text):
            return []
        if any(map(str.strip, row.cells[width:])):
            raise _too_wide(layout, row)
        if len(row.cells) < fewest and not row.is_empty:
            hint = f"to fill each short row with missing cells on the right, use {top.call(named)}"
            if layout.title:
                hint += f". If the title is the name of the only column, use {layout.title.call(1)}"
            raise uneven(top, row, width, top.number, hint)
        return fitted(row, width)

    body = edges.without_empty_end(layout.body)
    sheet = gather(body, width, mend, partial(edges.without_notes, layout))
    names, sheet = without_margins(layout.names or [""] * width, sheet)
    if named:
        edges.refuse_second_header(layout, names, sheet)
    edges.refuse_totals(layout, sheet, _decimal_mark(layout))
    return names, sheet


def _padded_sheet(layout: Layout) -> Sheet:
    """Every row. Without a header, the table is as wide as its widest row."""
    width = layout.width

    def mend(row: Row) -> list[str]:
        if any(map(str.strip, row.cells[width:])):
            raise _too_wide(layout, row)
        return fitted(row, width)

    try:
        return gather(layout.body, width, mend)
    except XetalError:  # a row below the sample may be wider
        if layout.names:
            raise
    width = max(len(row.cells) for row in layout.body.rows())
    return gather(layout.body, width, mend)


def _too_wide(layout: Layout, row: Row) -> XetalError:
    top = layout.top
    hint = (
        f"quote a cell that holds a separator. If the table starts here, use {top.at(row).call(1)}"
    )
    if layout.width == 1:
        hint += f"; if it has one column, {top.call(1)}"
    else:
        hint += f"; to keep every row, {top.call(0)}"
    return uneven(top, row, layout.width, top.number, hint)


def _decimal_mark(layout: Layout) -> str:
    """Semicolons go with decimal commas, unless the file shows that it has points."""
    cells = (cell for row in layout.sample for cell in row.cells)
    return "," if layout.top.separator == ";" and not any(map(has_decimal_point, cells)) else "."


def _table(layout: Layout, names: list[str], sheet: Sheet) -> Table:
    mark = _decimal_mark(layout)
    cells = [WrittenCells(sheet, at, mark) for at in range(len(names))]
    return table_of(names, cells, len(sheet.rows))


def _complete_numbers(sheet: Sheet, at: int, mark: str) -> Array:
    """A column's numbers. It may hold `NaN`, but no other mark of a missing number."""
    found = read_column(sheet.columns[at], mark)
    if found.numbers is None:
        hint = "`r_eadTable` reads a file with texts, and `c_oerce` makes numbers of them"
        raise sheet.fault(found.row, at, found.cause, hint)
    gaps = np.flatnonzero(np.isnan(found.numbers)).tolist()
    cells = cells_of(sheet.columns[at]) if gaps else []
    for row in gaps:
        if not is_float(cell := cells[row].strip()):
            cause = f"{quoted(cell)} is not a number" if cell else "this cell is empty"
            raise sheet.fault(row, at, cause, "`r_eadTable` reads it as a missing number, NaN")
    return found.numbers
