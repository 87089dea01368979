"""A Python `dict` of columns as a Table, and back."""

from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from xetal.libraries.tables.table import Column, Table
from xetal.libraries.tables.writing import cell_texts
from xetal.runtime.values import FLOAT, OBJECT, Array


def from_dict(given: dict[Any, Any]) -> Table:
    """The table has its own copy of every column."""
    if odd := [name for name in given if not isinstance(name, str)]:
        raise TypeError(f"the name of a Table's column is a str, not {odd[0]!r}")
    items = {name: _items(name, column) for name, column in given.items()}
    if len(lengths := {len(column): name for name, column in items.items()}) > 1:
        found = " and ".join(f"{name!r} has {length}" for length, name in lengths.items())
        raise TypeError(f"the columns of a Table have one length, but {found}")
    return Table([_column(*each) for each in items.items()], next(iter(lengths), 0))


def to_dict(table: Table) -> dict[str, Array | list[str]]:
    """Numbers become read-only arrays, and texts become lists."""
    columns: dict[str, Array | list[str]] = {}
    for column in table.columns:
        if column.numbers is None:
            columns[column.name] = column.texts()
        else:
            columns[column.name] = numbers = column.numbers.copy()
            numbers.flags.writeable = False
    return columns


def _items(name: str, column: Any) -> Array:
    # Left to itself, NumPy would make texts of the numbers in a mixed list.
    items = np.array(column, None if hasattr(column, "dtype") else OBJECT)
    if items.ndim != 1 or items.dtype.kind not in "biufUTO":
        raise TypeError(f"column {name!r} is not a list or a vector, of numbers or of texts")
    if np.ma.is_masked(column):
        raise TypeError(f"column {name!r} has masked items: fill them with NaN first")
    return items


def _column(name: str, items: Array) -> Column:
    if items.dtype.kind in "UTO":
        cells = items.tolist()
        kinds = {type(cell) for cell in cells if not _is_missing(cell)}
        if kinds and all(issubclass(kind, str) for kind in kinds):
            texts = ["" if _is_missing(cell) else str(cell) for cell in cells]
            return Column(name, texts.copy, lambda: (None, None))
        if not all(issubclass(kind, Real | np.bool_) for kind in kinds):
            found = " and ".join(sorted(kind.__name__ for kind in kinds))
            raise TypeError(f"column {name!r} must hold only numbers or only texts, not {found}")
    if items.dtype.kind in "iuO":
        for item in items.tolist():
            if isinstance(item, int | np.integer) and not _fits(int(item)):
                raise TypeError(f"column {name!r} holds an int that no Float holds: use texts")
    numbers = items.astype(FLOAT, copy=False)
    return Column(name, partial(_texts, numbers), lambda: (numbers, None))


def _is_missing(item: Any) -> bool:
    return item is None or (isinstance(item, float) and item != item)


def _fits(whole: int) -> bool:
    return whole.bit_length() < 1024 and float(whole) == whole


def _texts(numbers: Array) -> list[str]:
    return [text.removesuffix(".0") for text in cell_texts(numbers)]
