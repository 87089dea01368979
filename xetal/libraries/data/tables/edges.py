"""The first and last rows of a table, where people put units, totals and notes."""

import re
from itertools import pairwise

import numpy as np

from xetal.language.primitives.cells import END, cells_of
from xetal.language.values.arrays import Array
from xetal.libraries.data.tables.amounts import coerced, is_amount
from xetal.libraries.data.tables.layout import Layout, is_lone, is_spaced_out, margin_of
from xetal.libraries.data.tables.numbers import is_gap, is_number, is_truth, is_word, read_column
from xetal.libraries.data.tables.rows import File, Row, has_hash, quoted
from xetal.libraries.data.tables.sheet import Sheet

_IS_NOTE = re.compile(r"(?i)\s*((sources?|notes?)\b|\*)").match
_HAS_TIGHT_CELL = re.compile(r"[,;|][^\s,;|]|\t\S").search  # in a sentence, a space would follow
_IS_DATE = re.compile(r"\s*\d+[-/.:]\d+[-/.:]\d").match
_IS_RULE = re.compile(r"[-–—=:\s]*").fullmatch
_IS_TOTAL = re.compile(r"(?i)\s*((grand )?totals?|sum|all):?\s*").fullmatch
_STANDS_FOR_NUMBER = re.compile(r"(?i)\s*(unknown|missing|not? |n\.a\.|[.…]|[#<>~]\S)").match
_SIGNS_OF_DATA = is_number, is_amount, is_truth, _IS_DATE
_ROUNDING = 0.002  # how far from the sum of rounded numbers their total may be, as a fraction


def without_empty_end(file: File) -> File:
    """Without the rows of only separators that spreadsheets save below a table."""
    blank = f"{file.separator} \t\n"
    if file.text[file.text.rfind("\n", 0, -1) + 1 :].strip(blank):
        return file  # stripping would copy the whole text
    end = file.text.find("\n", len(file.text.rstrip(blank)))
    return file._replace(text=file.text[: end + 1]) if end >= 0 else file


def without_notes(layout: Layout, rows: list[Row]) -> list[Row]:
    """A note starts with Source, Note or `*`, or follows a blank row. So do the lines below it."""
    if layout.width == 1:
        return rows
    sample = layout.top.sample()
    margin, blanks_count, end = margin_of(sample), not is_spaced_out(sample), len(rows)
    for at in reversed(range(len(rows))):
        row = rows[at]
        if row.is_empty:
            end = at if end == at + 1 else end
            continue
        if not _may_be_note(row, layout.width, margin):
            break
        follows_blank = at > 0 and rows[at - 1].is_empty and blanks_count
        if follows_blank or _IS_NOTE(row.cells[row.filled()[0]]):
            end = at
    return rows[:end]


def _may_be_note(row: Row, width: int, margin: int) -> bool:
    if len(row.cells) != width and row.filled():  # its commas may not have been quoted
        is_tight = len(row.cells) > 1 and _HAS_TIGHT_CELL(row.text)
        is_prose = not (is_tight or any(map(is_number, row.cells)))
        return is_prose or bool(has_hash(row.text) or _IS_NOTE(row.text.lstrip("*")))
    # Data's writers quote the empty cells of a row that could be taken for a note.
    is_guarded = row.text.rstrip().endswith(',""')
    return is_lone(row, margin) and not is_guarded and not any(map(is_number, row.cells))


def refuse_second_header(layout: Layout, names: list[str], sheet: Sheet) -> None:
    """Refuse a first row that is a rule, or holds units or more names."""
    if layout.is_marked or len(sheet.rows) < 2:
        return
    cells = [column[: column.index(END)] for column in sheet.columns]
    if (at := _word_over_numbers(cells, sheet)) is not None:
        cause = f"{quoted(cells[at])} stands above numbers, so this row seems to hold units"
        cause += ", or to be the second row of a header of two rows"
    elif all(map(_IS_RULE, cells)) and len("".join(map(str.strip, cells))) > 1:
        at, cause = 0, "this row of dashes under the header seems to be a rule, and not data"
    elif _names_groups(names, cells):
        at, cause = 0, "the row above names only some columns, so this seems a header of two rows"
    else:
        return
    row = next(it for it in layout.body.rows() if it.number == sheet.rows[0])
    hint = (
        f"remove the row. Or keep it as data with {layout.top.call(1)}, "
        f"take it for the names with {layout.body.at(row).call(1)}, "
        f"or read below it, without names, with {layout.body.below(row).call(0)}"
    )
    raise sheet.fault(0, at, cause, hint)


def _word_over_numbers(cells: list[str], sheet: Sheet) -> int | None:
    """In a row without numbers, a column whose other cells are all numbers."""
    if any(test(it) for it in cells if not is_gap(it) for test in _SIGNS_OF_DATA):
        return None
    for at, cell in enumerate(cells):
        if is_word(cell) and not _STANDS_FOR_NUMBER(cell):
            below = read_column(sheet.columns[at][len(cell) + 1 :], ".").numbers
            if below is not None and not np.isnan(below).all():
                return at
    return None


def _names_groups(names: list[str], cells: list[str]) -> bool:
    """Whether the header names runs of columns, as merged cells do, and the next row each one."""
    has_run = any(name and not following for name, following in pairwise(names))
    are_names = all(map(str.strip, cells[1:])) and any(map(is_word, cells))
    return has_run and 2 * names.count("") >= len(names) and are_names


def refuse_totals(layout: Layout, sheet: Sheet, mark: str) -> None:
    """Refuse a last row called Total, Sum or All, if it holds sums. Others may be averages."""
    last = [column[column.rfind(END, 0, -1) + 1 : -1] for column in sheet.columns]
    at = next((at for at, cell in enumerate(last) if _IS_TOTAL(cell)), None)
    if at is None:
        return
    columns = [text for text, cell in zip(sheet.columns, last) if is_amount(cell)]
    numbers = [coerced(cells_of(column), mark) for column in columns]
    filled = [column for column in numbers if column[-1]]
    sums = list(filter(_ends_in_sum, filled))
    if sums and (len(sums) == len(filled) or not all(map(_sums_by_chance, sums))):
        cause = f"the last row, {quoted(last[at])}, holds the sums of the columns"
        hint = (
            f"remove the row. Or read every row with {layout.top.call(1)}, and leave it out with "
            f"`(r_ange {len(sheet.rows) - 1}) d:p_ick T`"
        )
        raise sheet.fault(-1, at, cause, hint)


def _ends_in_sum(numbers: Array) -> bool:
    with np.errstate(all="ignore"):
        return bool(abs(np.nansum(numbers[:-1]) / numbers[-1] - 1) <= _ROUNDING)


def _sums_by_chance(numbers: Array) -> bool:
    """Whether the sum proves little: the column is 1, 2, 3, or has just one number twice."""
    return bool(numbers.tolist() == [1, 2, 3] or np.count_nonzero(np.nan_to_num(numbers)) == 2)
