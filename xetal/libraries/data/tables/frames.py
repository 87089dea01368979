"""Python's tables as a Table: a `dict` of columns, or a frame of pandas or polars. And back."""

import json
from datetime import datetime
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from xetal.language.values.arrays import FLOAT, OBJECT, Array
from xetal.libraries.data.tables.cells import Cells, TextCells, TruthCells, number_cells
from xetal.libraries.data.tables.table import Column, Table, table_of


def from_dict(given: dict[Any, Any]) -> Table:
    """The table has its own copy of every column."""
    if odd := [name for name in given if not isinstance(name, str)]:
        raise TypeError(f"the name of a Table's column is a str, not {odd[0]!r}")
    items = {name: _checked_items(name, column) for name, column in given.items()}
    if len(lengths := {len(column): name for name, column in items.items()}) > 1:
        found = " and ".join(f"{name!r} has {length}" for length, name in lengths.items())
        raise TypeError(f"the columns of a Table have one length, but {found}")
    return Table([Column(name, _cells(it)) for name, it in items.items()], next(iter(lengths), 0))


def from_frame(frame: Any) -> Table:
    """Dates and other objects become texts. A pandas index is kept unless it only counts rows."""
    if not hasattr(frame, "index"):
        cells = [_cells(_polars_items(series)) for series in frame.get_columns()]
        return table_of(frame.columns, cells, len(frame))
    levels = map(frame.index.get_level_values, range(frame.index.nlevels))
    labels = [(it.name, it) for it in levels if it.name is not None or not _counts_rows(it)]
    columns = [*labels, *frame.items()]
    cells = [_cells(_pandas_items(series)) for _, series in columns]
    return table_of([_name(name) for name, _ in columns], cells, len(frame))


def to_dict(table: Table) -> dict[str, Array | list[str]]:
    """Numbers become read-only arrays, and texts become lists."""
    columns: dict[str, Array | list[str]] = {}
    for column in table.columns:
        if (numbers := column.numbers()) is None:
            columns[column.name] = column.texts()
        else:
            columns[column.name] = numbers = numbers.copy()
            numbers.flags.writeable = False
    return columns


def text_of(item: Any) -> str:
    """A Python object as a cell."""
    if isinstance(item, datetime):
        return str(item).removesuffix(" 00:00:00")
    if isinstance(item, dict | list):
        return json.dumps(item, ensure_ascii=False, default=str)
    return "" if _is_missing(item) else str(item)


def _checked_items(name: str, column: Any) -> Array:
    # Left to itself, NumPy would make texts of the numbers in a mixed list.
    items = np.array(column, None if hasattr(column, "dtype") else OBJECT)
    if items.ndim != 1 or items.dtype.kind not in "biufUTO":
        raise TypeError(f"column {name!r} is not a list or a vector, of numbers or of texts")
    if np.ma.is_masked(column):
        raise TypeError(f"column {name!r} has masked items: fill them with NaN first")
    kinds = _kinds(items) if items.dtype == OBJECT else set()
    if not (_are_all(kinds, str) or _are_all(kinds, Real | np.bool_)):
        found = " and ".join(sorted(kind.__name__ for kind in kinds))
        raise TypeError(f"column {name!r} must hold only numbers or only texts, not {found}")
    return items


def _pandas_items(series: Any) -> Array:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
        return np.asarray(series)
    items = np.array(series.astype(object), OBJECT)
    items[np.asarray(series.isna())] = None
    return items


def _polars_items(series: Any) -> Array:
    is_whole = series.dtype.is_integer() and not series.null_count()
    if is_whole or series.dtype.is_float():
        return np.asarray(series)
    return np.fromiter(series.to_list(), OBJECT)


def _counts_rows(labels: Any) -> bool:
    """JSON has the numbers of rows as texts."""
    return labels.dtype.kind in "iu" or all(isinstance(it, str) and it.isdigit() for it in labels)


def _name(label: Any) -> str:
    """The levels of a header of several rows are joined."""
    levels = label if isinstance(label, tuple) else [label]
    return " ".join(filter(None, map(text_of, levels)))


def _cells(items: Array) -> Cells:
    if items.dtype.kind in "iuf":
        return number_cells(items)
    kinds: set[type] = {bool} if items.dtype == bool else _kinds(items)
    if kinds and _are_all(kinds, bool | np.bool_):
        return TruthCells(items.astype(FLOAT))
    if _are_all(kinds, Real | Decimal | np.bool_) and all(map(_fits, items.tolist())):
        return number_cells(items.astype(FLOAT))
    return TextCells(list(map(text_of, items.tolist())))


def _kinds(items: Array) -> set[type]:
    return {type(item) for item in items.tolist() if not _is_missing(item)}


def _are_all(kinds: set[type], wanted: Any) -> bool:
    return all(issubclass(kind, wanted) for kind in kinds)


def _is_missing(item: Any) -> bool:
    return item is None or (isinstance(item, float) and item != item)


def _fits(item: Any) -> bool:
    """False for a whole number that a Float would round."""
    if isinstance(item, Decimal) and item.as_tuple().exponent == 0:
        item = int(item)
    if not isinstance(item, int | np.integer):
        return True
    return int(item).bit_length() < 1024 and float(item) == int(item)
