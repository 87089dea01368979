"""The files that pandas reads and writes: Excel workbooks, Parquet and JSON."""

import csv
import io
import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime.extras import require_extra
from xetal.language.runtime.files import reporting
from xetal.language.runtime.recursion import foreign_code
from xetal.language.values.arrays import INT, Array, checked_shape
from xetal.libraries.data.tables.frames import from_frame, text_of
from xetal.libraries.data.tables.rows import File, quoted
from xetal.libraries.data.tables.sources import decoded, format_of, read_content
from xetal.libraries.data.tables.table import Column, Table
from xetal.libraries.data.unpacking import limit_size

OF_RECORDS = (".parquet", ".json", ".jsonl")  # such a file names its columns and knows their kinds


def first_sheet(path: Path, guesses: bool) -> str:
    """A workbook's first sheet as CSV, so that the same rules find its table."""
    pandas = _pandas(path, "openpyxl")
    content = io.BytesIO(_content(path))
    with _refusing(path, "an Excel workbook"):
        limit_size(path, sum(part.file_size for part in ZipFile(content).infolist()))
        book = pandas.ExcelFile(content, engine="openpyxl")
        first, *others = book.book.worksheets
        checked_shape((first.max_row or 0, first.max_column or 0))
        frame = book.parse(0, header=None, dtype=object, na_filter=False)
        if guesses and frame.shape[1] <= 1:
            wider = [it.title for it in others if book.parse(it.title, nrows=10).shape[1] > 1]
            if wider:
                message = f"{path}: the table seems to be in the sheet {quoted(wider[0])}"
                hint = (
                    f"move that sheet to the front, or read the first with {File(path, '').call(1)}"
                )
                raise XetalError("bad-data", f"{message}, but only the first is read", hint=hint)
    text = io.StringIO(newline=None)
    rows = (list(map(text_of, row)) for row in frame.to_numpy().tolist())
    # An empty row is a blank line, except that in a lone column it is a missing cell.
    lines = (row if any(row) or len(row) == 1 else [] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(lines)
    return text.getvalue()


def read_records(path: Path) -> Table:
    table = from_frame(_parquet(path) if format_of(path) == ".parquet" else _json(path))
    if not table.columns:
        raise XetalError("bad-data", f"{path} is empty: it has no columns")
    return table


def parquet_bytes(table: Table, path: Path) -> bytes:
    pandas = _pandas(path, "pyarrow")
    with reporting("write", path):
        frame = pandas.DataFrame({column.name: _stored(column) for column in table.columns})
        content: bytes = frame.to_parquet(engine="pyarrow", index=False)
    return content


def _stored(column: Column) -> Array:
    """Whole numbers are stored as integers, which is what other programs expect of ids."""
    if (numbers := column.numbers()) is None:
        return np.array(column.texts(), object)
    are_whole = (np.abs(numbers) < 2**53).all() and (numbers == np.trunc(numbers)).all()
    return numbers.astype(INT) if are_whole else numbers


def _parquet(path: Path) -> Any:
    pandas = _pandas(path, "pyarrow")
    content = io.BytesIO(_content(path))
    with _refusing(path, "a Parquet file"):
        size = import_module("pyarrow.parquet").read_metadata(content)
        checked_shape((size.num_rows, size.num_columns))
        # Without Arrow's types, a gap would make rounded floats of a column of long ids.
        return pandas.read_parquet(content, engine="pyarrow", dtype_backend="pyarrow")


def _json(path: Path) -> Any:
    """pandas' own parser would round numbers, and take some for dates."""
    pandas = _pandas(path)
    text = decoded(path, _content(path))
    with _refusing(path, "a table in JSON: a list of records, or an object of equal columns"):
        if format_of(path) == ".jsonl":
            lines = enumerate(text.split("\n"), 1)
            found = [_parsed(path, number, line) for number, line in lines if line.strip()]
        else:
            found = _parsed(path, 1, text)
        if isinstance(found, dict):
            if found.keys() - {"index"} == {"columns", "data"}:  # pandas' layout "split"
                return pandas.DataFrame(**found, dtype=object)
            # Web services wrap their list of records in an object, beside facts about it.
            lists = [part for part in found.values() if isinstance(part, list)]
            if len(lists) == 1 and lists[0] and isinstance(lists[0][0], dict):
                found = lists[0]
        return pandas.DataFrame(found, dtype=object)


def _parsed(path: Path, line: int, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as failure:
        place = f"{path}, line {line + failure.lineno - 1}, column {failure.colno}"
        hint = "a file with a record on each line is named .jsonl" if line == 1 else None
        raise XetalError("bad-data", f"{place}: this is not valid JSON", hint=hint) from None


def _pandas(path: Path, *engines: str) -> Any:
    require_extra("tables", f"a {format_of(path)} file", "pandas", *engines)
    return import_module("pandas")


def _content(path: Path) -> bytes:
    if not (content := read_content(path)).strip():
        raise XetalError("bad-data", f"{path} is empty: it has no rows")
    return content


@contextmanager
def _refusing(path: Path, kind: str) -> Iterator[None]:
    """The libraries fail on a damaged file in many ways, and warn of styles that they ignore."""
    try:
        with foreign_code(), warnings.catch_warnings(action="ignore"):
            yield
    except (XetalError, MemoryError):
        raise
    except Exception:
        raise XetalError("bad-data", f"{path} is damaged, or is not {kind}") from None
