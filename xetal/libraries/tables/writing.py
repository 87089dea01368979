"""CSV files that the readers give back unchanged."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

from xetal.libraries.tables.numbers import is_number
from xetal.libraries.tables.rows import fault, quoted
from xetal.runtime.files import write_text
from xetal.runtime.numerals import number_texts
from xetal.runtime.values import Array
from xetal.runtime.warning import warn

_NEEDS_QUOTES = re.compile('[,;\t"\n\ufeff]|^sep=|^\\s|^$').search
_IS_FORMULA = re.compile(r"\s*[-=+@]\s*\S").match


def cell_texts(numbers: Array) -> list[str]:
    """Every digit of each number, and nothing for NaN."""
    return ["" if text == "NaN" else text for text in number_texts(numbers)]


def write_numbers(path: Path, numbers: Array, width: int) -> None:
    write_text(path, "".join(line + "\n" for line in _lines(number_texts(numbers), width)))


def write_named(path: Path, names: list[str], numbers: Array) -> None:
    counts = Counter(names)
    for at, name in enumerate(names):
        if not name.strip() or counts[name] > 1:
            cause = (
                f"two columns are named {quoted(name)}" if name.strip() else "this name is empty"
            )
            raise fault(path, 1, at + 1, f"{cause}, which would not read back the same")
    _check(path, names, len(names))
    # The quotes show that the names are names, even `2021` or `# cats`, and that a row is no gap.
    lines = [",".join('"' + name.replace('"', '""') + '"' for name in names)]
    lines += [it if it.strip(",") else f'""{it}' for it in _lines(cell_texts(numbers), len(names))]
    write_text(path, "\n".join(lines) + "\n")


def write_texts(path: Path, cells: list[str], width: int) -> None:
    _check(path, cells, width)
    text = io.StringIO()
    plain = csv.writer(text, lineterminator="\n")
    in_quotes = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for start in range(0, len(cells), width):
        row = cells[start : start + width]
        (in_quotes if any(map(_NEEDS_QUOTES, row)) else plain).writerow(row)
    write_text(path, text.getvalue())


def _lines(cells: list[str], width: int) -> list[str]:
    return [",".join(cells[start : start + width]) for start in range(0, len(cells), width or 1)]


def _check(path: Path, cells: list[str], width: int) -> None:
    """Refuse a text that would not read back, and warn of the first that a spreadsheet runs."""
    longest = csv.field_size_limit()
    for index, cell in enumerate(cells):
        if "\r" in cell or len(cell) > longest:
            held = "a carriage return" if "\r" in cell else f"over {longest} characters"
            cause = f"a text with {held} would not read back the same"
            raise fault(path, index // width + 1, index % width + 1, cause)
    for index, cell in enumerate(cells):
        if _IS_FORMULA(cell) and not is_number(cell):
            cause = f"a spreadsheet would run {quoted(cell)} as a formula"
            message = fault(path, index // width + 1, index % width + 1, cause).message
            warn("csv-formula", message, "it is written unchanged: import its column there as text")
            return
