"""The texts of a CSV file as column names and numbers. What could mean two things is refused."""

import re
from contextlib import suppress

import numpy as np

from xetal.libraries.csv_texts import Sheet
from xetal.primitives.text import NUMBER
from xetal.runtime.values import FLOAT, Array

_IS_NUMBER = re.compile(NUMBER).fullmatch
# A number in any spelling, or the mark of a missing one: data, and so never a name.
_IS_DATA = re.compile(
    r"(?i)[-+]?(inf|infinity|nan)|\W*+\d[\W\d]*+(e[-+]?\d+)?"
    r"|#?n/?a|null|none|true|false|#.*[!?]|[-?.]+"
).fullmatch
_MAY_GROUP = re.compile(r"\s*[-+]?[1-9]\d{0,2}[.,]\d{3}\s*").fullmatch


def split(sheet: Sheet) -> tuple[list[str], Array]:
    table = _without_margins(sheet)
    if names := _names(table):  # without them, a margin could be a column of missing numbers
        sheet = table._replace(cells=table.cells[table.width :], rows=table.rows[1:])
    return names, _numbers(sheet).reshape(len(sheet.rows), sheet.width)


def _without_margins(sheet: Sheet) -> Sheet:
    """Without the empty columns that a spreadsheet saves on either side of a table."""
    cells, width = sheet.cells, sheet.width

    def is_used(column: int) -> bool:
        return any(map(str.strip, cells[column::width]))

    left = next(filter(is_used, range(width)), 0)
    right = next(filter(is_used, reversed(range(width))), width - 1) + 1
    if right - left == width:
        return sheet
    cells = [cell for at in range(0, len(cells), width) for cell in cells[at + left : at + right]]
    return sheet._replace(cells=cells, width=right - left, first_column=left + 1)


def _names(sheet: Sheet) -> list[str]:
    names = [cell.strip() for cell in sheet.cells[: sheet.width]]
    words = [name for name in names if name and not _IS_DATA(name)]
    if words and (data := next(filter(_IS_DATA, names), None)):
        cause = f"{words[0][:40]!r} is not a number, and {data[:40]!r} beside it is not a name"
        hint = "make the first row all names or all numbers, or use `r_eadCsvTexts`"
        raise sheet.fault(names.index(words[0]), cause, hint)
    if words and "" in names[1:]:  # pandas and R leave the first column without a name
        hint = "name every column, and remove any title above the names"
        raise sheet.fault(names.index("", 1), "this column has no name", hint)
    return names if words else []


def _numbers(sheet: Sheet) -> Array:
    cells, text = sheet.cells, "".join(sheet.cells)
    mark = "." if "." in text else ","
    if mark in text and (mark == "," or sheet.separator == ";"):
        if all(_MAY_GROUP(cell) for cell in cells if mark in cell):
            index = next(index for index, cell in enumerate(cells) if mark in cell)
            cause = f"the `{mark}` in {cells[index]!r} could mark decimals or thousands"
            hint = "save the file with commas between cells, decimal points and no digit grouping"
            raise sheet.fault(index, cause, hint)
        cells = cells if mark == "." else [cell.replace(",", ".") for cell in cells]
    numbers = None
    if text.isascii() and "_" not in text:
        with suppress(ValueError):  # here Python reads just what the language does
            numbers = np.array(cells, FLOAT)
    if numbers is None:
        numbers = np.array([_number(sheet, *each) for each in enumerate(cells)], FLOAT)
    for index in np.flatnonzero(np.abs(numbers) >= 2**53).tolist():
        digits, number = cells[index].strip().lstrip("+-0"), abs(numbers.item(index))
        overflowed = number == np.inf and not digits.isalpha()
        if overflowed or (digits.isdigit() and int(digits) != number):
            cause = f"a Float cannot hold {sheet.cells[index][:40]!r}"
            raise sheet.fault(index, cause, "`r_eadCsvTexts` keeps every digit")
    return numbers


def _number(sheet: Sheet, index: int, cell: str) -> float:
    if _IS_NUMBER(cell := cell.strip()):
        return float(cell)
    if not cell:
        raise sheet.fault(index, "this cell is empty", "write NaN for a missing number")
    hint = "numbers look like -1.5 or 2e3; `r_eadCsvTexts` reads cells of any kind"
    if _IS_NUMBER(re.sub(r"[\s.,']", "", cell)):
        hint = "use one decimal mark throughout the file, and no digit grouping"
    raise sheet.fault(index, f"{sheet.cells[index][:40]!r} is not a number", hint)
