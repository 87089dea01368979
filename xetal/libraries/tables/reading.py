"""A file as a Table: its rows evened out, its columns named, and each of numbers or of texts."""

import re
from collections import Counter
from functools import cache, cached_property, partial
from itertools import takewhile
from pathlib import Path

from xetal.libraries.tables import numbers
from xetal.libraries.tables.layout import Layout, find
from xetal.libraries.tables.rows import END, SPACES, Row, is_comment, quoted
from xetal.libraries.tables.sheet import (
    Sheet,
    cell_at,
    cells_of,
    gather,
    uneven,
    warn_of_rows,
    without_margins,
)
from xetal.libraries.tables.table import AS_TEXTS, Column, Remark, Table
from xetal.runtime.errors import XetalError
from xetal.runtime.values import Array

_GLANCE = 1000  # characters of a column that show what it looks like
_ENDS_IN_TOTAL = re.compile(rf"(?i){END}(grand )?totals?:? *{END}\Z").search


def read_table(path: Path, skip: int = 0, named: bool | None = None) -> Table:
    layout = find(path, skip, named)
    names, sheet = without_margins(layout.names, _sheet(layout))
    _warn_of_totals(sheet)
    converter = _Converter(sheet, layout.file.separator)
    columns = [
        Column(name, partial(cells_of, sheet.columns[at]), partial(converter.convert, at, name))
        for at, name in enumerate(_distinct(names))
    ]
    return Table(columns, len(sheet.rows))


def _sheet(layout: Layout) -> Sheet:
    file, width = layout.file, len(layout.names)
    short: list[Row] = []
    blank: set[int] = set()

    def refusal(row: Row) -> XetalError:
        hint = "give every row all its cells, remove any note, and quote a cell with a separator"
        if len(row.cells) > width:
            skip = f"give `r_eadTableAs` a skip of {file.lines_above(row)}"
            hint = f"quote a cell that holds a separator. If the table only starts here, {skip}"
        return uneven(file, row, width, layout.model, hint)

    def mend(row: Row) -> list[str]:
        cells = row.cells
        if is_comment(row.text):
            return []
        if any(map(str.strip, cells[width:])):
            raise refusal(row)
        if not cells:
            blank.add(row.number)
        elif len(cells) < width:
            if len(cells) == 1 or file.separator == SPACES:  # a note, or a gap that has no place
                raise refusal(row)
            short.append(row)
        return cells[:width] + [""] * (width - len(cells))

    sheet = gather(file, layout.start, width, mend)
    if len(short) == 1:  # some writers leave off every last gap, but once is more likely damage
        raise refusal(short[0])
    remark = f"a row with fewer than {width} cells is filled with missing ones on the right"
    hint = "if a separator was lost further left, its cells are now in the wrong columns"
    warn_of_rows(file.path, [row.number for row in short], remark, hint)
    return _without_blank_end(sheet, blank)


def _without_blank_end(sheet: Sheet, blank: set[int]) -> Sheet:
    """Without the rows of only separators that spreadsheets save below a table."""
    last = list(takewhile(blank.__contains__, reversed(sheet.rows)))
    remark = "a row of only separators below the table is left out"
    hint = 'for a last row of missing cells, write "" in one of them'
    warn_of_rows(sheet.path, last[::-1], remark, hint)
    return sheet.without_last(len(last))


def _warn_of_totals(sheet: Sheet) -> None:
    if sheet.rows and _ENDS_IN_TOTAL(END + sheet.columns[0][-40:]):
        remark = "the last row looks like totals, and is read as data"
        warn_of_rows(sheet.path, sheet.rows[-1:], remark, "`-1 d_rop` takes it off a column")


def _distinct(names: list[str]) -> list[str]:
    """An unnamed column is called by its position. A second `x` is `x.1`, as in pandas and R."""
    taken, seen, repeats = set(names), set(), Counter[str]()
    distinct = []
    for position, written in enumerate(names, 1):
        name = stem = written or str(position)
        if not written or written in seen:
            while name in taken:
                repeats[stem] += 1
                name = f"{stem}.{repeats[stem]}"
        seen.add(written)
        taken.add(name)
        distinct.append(name)
    return distinct


class _Converter:
    """Makes numbers of a sheet's columns, each when it is first asked for."""

    def __init__(self, sheet: Sheet, separator: str) -> None:
        self._sheet, self._separator = sheet, separator
        self._leading = cache(
            lambda at: numbers.leading_numbers(sheet.columns[at], ",", numbers.GAPS)
        )

    @cached_property
    def _mark(self) -> tuple[str, bool]:
        columns, rows = enumerate(self._sheet.columns), len(self._sheet.rows)
        whole = [text for at, text in columns if len(self._leading(at)) == rows]
        return numbers.decimal_mark(whole, self._separator)

    def convert(self, at: int, name: str) -> tuple[Array | None, Remark | None]:
        text = self._sheet.columns[at]
        if obstacle := self._obstacle(at):
            row, cause, hint = obstacle
            error = self._sheet.fault(row, at, f"{cause}, so {quoted(name)} is a column of texts")
            is_surprising = numbers.are_mostly_numbers(cells_of(text[:_GLANCE]))
            return None, Remark(error.message, hint, is_surprising)
        if inexact := numbers.first_inexact(text, self._leading(at)):
            error = self._sheet.fault(inexact[0], at, inexact[1])
            return self._leading(at), Remark(error.message, "`t_exts` keeps every digit")
        return self._leading(at), None

    def _obstacle(self, at: int) -> tuple[int, str, str] | None:
        """The row that makes this a column of texts, the cause, and a hint."""
        text, row = self._sheet.columns[at], len(self._leading(at))
        if row < len(self._sheet.rows):
            cell = cell_at(text, row)
            return row, f"{quoted(cell)} is not a number", numbers.advice_on(cell) or AS_TEXTS
        if "," not in text and self._separator != ";":  # the other columns cannot matter
            return None
        mark, is_doubtful = self._mark
        if mark == "." and "," in text:
            row, cell = numbers.first_with(",", text)
            return (
                row,
                f"{quoted(cell)} has a comma where other numbers have a point",
                numbers.ONE_MARK,
            )
        if is_doubtful and mark in text:
            row, cell = numbers.first_with(mark, text)
            return row, numbers.doubt_about(mark, cell), numbers.UNGROUPED
        return None
