"""Files that the readers give back unchanged, and in which a spreadsheet finds no formula."""

import csv
import gzip
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime.files import replacing, reporting
from xetal.language.text.numerals import number_texts
from xetal.language.values.arrays import Array
from xetal.libraries.data.tables import formats
from xetal.libraries.data.tables.amounts import is_amount
from xetal.libraries.data.tables.cells import cell_texts
from xetal.libraries.data.tables.numbers import is_number
from xetal.libraries.data.tables.rows import fault, in_quotes, quoted
from xetal.libraries.data.tables.sources import format_of
from xetal.libraries.data.tables.table import Table

_NEEDS_QUOTES = re.compile('[,;|\t"\n\ufeff]|^sep=|^\\s').search
_IS_FORMULA = re.compile("(?s)[-=+@\t].").match


def write_numbers(path: Path, numbers: Array, width: int) -> None:
    _write_rows(path, _rows(number_texts(numbers), width))


def write_texts(path: Path, cells: list[str], width: int) -> None:
    columns = [_fields(path, cells[at::width], at, 1) for at in range(width)]
    _write_rows(path, map(_guarded, zip(*columns)))


def write_named(path: Path, names: list[str], numbers: Array) -> None:
    _write_below(path, _header(path, names), _rows(cell_texts(numbers), len(names)))


def write_table(path: Path, table: Table) -> None:
    if format_of(path) == ".parquet":
        _write(path, formats.parquet_bytes(table, path))
    elif format_of(path) in (".xlsx", *formats.OF_RECORDS):
        message = f"`w_riteTable` writes CSV or Parquet, and not a {format_of(path)} file"
        raise XetalError("domain", message, hint="end the name in .csv, .csv.gz or .parquet")
    else:
        _write_csv(path, table)


def _write_csv(path: Path, table: Table) -> None:
    header = _header(path, [column.name for column in table.columns])
    for at, column in enumerate(table.columns[:-1]):
        if not column.is_index or column.name != str(at + 1):
            break
        header[at] = '""'  # an index stays one
    columns = [it.cells.plain_texts(it.rows) for it in table.columns]
    for at, column in enumerate(table.columns):
        if column.cells.numbers is None:
            columns[at] = _fields(path, columns[at], at, 2)
    _write_below(path, header, zip(*columns))


def _rows(cells: list[str], width: int) -> list[list[str]]:
    return [cells[start : start + width] for start in range(0, len(cells), width or 1)]


def _header(path: Path, names: list[str]) -> list[str]:
    """The quotes show that the names are names, even `2021` or `# cats`."""
    names = [_text(path, name, 1, at) for at, name in enumerate(names)]
    counts = Counter(names)
    for at, name in enumerate(names):
        if not name.strip() or counts[name] > 1:
            cause = (
                f"two columns are named {quoted(name)}" if name.strip() else "this name is empty"
            )
            raise fault(path, 1, at + 1, f"{cause}, which would not read back the same")
    return list(map(in_quotes, names))


def _fields(path: Path, cells: list[str], column: int, first_row: int) -> list[str]:
    """A column's texts as they stand in the file."""
    fields: dict[str, str] = {}
    for row, cell in enumerate(cells, first_row):
        if cell not in fields:
            text = _text(path, cell, row, column)
            fields[cell] = in_quotes(text) if _NEEDS_QUOTES(text) else text
    return list(map(fields.__getitem__, cells))


def _text(path: Path, cell: str, row: int, column: int) -> str:
    """The text, behind an apostrophe if a spreadsheet would run it as a formula."""
    if _IS_FORMULA(cell) and (cell[0] == "\t" or not (is_number(cell) or is_amount(cell))):
        cell = f"'{cell}"
    if "\r" in cell or len(cell) > csv.field_size_limit():
        held = "a carriage return" if "\r" in cell else f"over {csv.field_size_limit()} characters"
        raise fault(path, row, column + 1, f"a text with {held} would not read back the same")
    return cell


def _guarded(fields: Sequence[str]) -> Sequence[str]:
    """The row, with an empty cell in quotes if it could be taken for a blank row or a note."""
    if not any(fields):
        return ['""', *fields[1:]]
    is_lone = len(fields) > 1 and not any(fields[1:])
    return [*fields[:-1], '""'] if is_lone and not is_number(fields[0]) else fields


def _write_below(path: Path, header: list[str], rows: Iterable[Sequence[str]]) -> None:
    _write_rows(path, [header, *map(_guarded, rows)])


def _write_rows(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with reporting("write", path):
        content = "".join([",".join(row) + "\n" for row in rows]).encode()
    _write(path, content)


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(gzip.compress(content, 6, mtime=0) if path.suffix.lower() == ".gz" else content)
