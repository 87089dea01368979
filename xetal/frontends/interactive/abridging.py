"""Values cut down to the room there is: by their corners, or to one line."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import isfinite, prod
from os import terminal_size

import numpy as np
from numpy import ndarray

from xetal.frontends.interactive.rounding import float_to_digits, rounded
from xetal.language.diagnostics.report import printable
from xetal.language.primitives.scalar import is_float
from xetal.language.runtime.host import host
from xetal.language.syntax.strings import literal_of
from xetal.language.text.printing import text_of
from xetal.language.text.width import width
from xetal.language.values.arrays import (
    CHAR,
    OBJECT,
    Array,
    Box,
    Value,
    as_value,
    to_text,
)
from xetal.language.values.nested import walk
from xetal.libraries.layout import describe_shapes, has_parts
from xetal.libraries.weights import outline

_EDGE_ROWS, _EDGE_COLUMNS = 5, 10
_LINE_ITEMS = 36  # the most that are worth trying to show whole on one line
_CORNER_DIGITS = 3
_MOST_ARRAYS = 100_000  # in weights that are outlined
_ITEM_ROOM = 24  # for a box among the corners


def fitted(value: Value, type_text: str, screen: terminal_size, digits: int | None = None) -> str:
    """The value as it prints if that fits on the screen, and else its corners, shape and type."""
    if _count(value, screen.columns * screen.lines) <= screen.columns * screen.lines:
        text = printable(text_of(rounded(value, digits) if digits else value, host().settings.box))
        if _fits(text, screen, may_wrap=is_text(value) or "\n" not in text):
            return text
    if _are_weights(value):
        return f"{outline(value, screen.columns * _EDGE_ROWS)}\n(p_rint! prints it all)"
    is_shaped = type(value) is ndarray or has_parts(value)
    about = [type_text, describe_shapes(value, screen.columns) if is_shaped else ""]
    about += ["rounded"] * ("Float" in type_text)
    caption = f"({', '.join(filter(None, about))}; p_rint! prints it all)"
    return f"{printable(_corners(value, screen, digits))}\n{caption}"


def one_line(value: Value, room: int, digits: int | None = None) -> str:
    """The start of a value in about `room` columns, with `/` between rows and Floats rounded."""
    if room < 4:
        return "..."
    if type(value) is Box:
        return f"<{one_line(value.content, room - 2, digits)}>"
    if type(value) is tuple:
        share = max(room // len(value), room // 3)
        parts = (one_line(part, share, digits) for part in value)
        return f"({_joined(parts, ', ', room)})"
    if type(value) is float and digits:
        return float_to_digits(value, digits)
    if type(value) is float and isfinite(value):
        return repr(round(value, 4)) if 0.001 <= abs(value) < 1e9 else float_to_digits(value, 4)
    if type(value) is not ndarray:
        return printable(text_of(value).partition("\n")[0] or " ")
    if is_text(value):
        return printable(literal_of(to_text(value[:room]))) + "..." * (value.size > room)
    if value.ndim > 1 and value.size:
        rows = (one_line(row, room, digits) for row in value)
        return _joined(rows, f" {'/' * (value.ndim - 1)} ", room)
    items = (one_line(as_value(item), room, digits) for item in value.flat)
    return _joined(items, " ", room)


def previews(value: Value) -> list[str]:
    """The value on one line, and then ever shorter forms, down to its first and last items."""
    is_small = _count(value, _LINE_ITEMS) <= _LINE_ITEMS
    whole = [one_line(value, 1000)] if is_small else []
    if has_parts(value):
        return [text for text in whole if len(text) <= _LINE_ITEMS]  # else its shapes say more
    if type(value) is not ndarray or is_text(value) or not value.size:
        return [one_line(value, room) for room in (60, 36, 20, 12)]
    count = prod(value.shape[:-1])
    rows = [_row(value, at) for at in dict.fromkeys((0, count - 1))]
    between = " / ... / " if count > 2 else " / "
    corners = [between.join(_ends_of(row, kept) for row in rows) for kept in (3, 2, 1)]
    first, last = (one_line(as_value(value.flat[at]), 8, _CORNER_DIGITS) for at in (0, -1))
    return [*whole, *corners, f"{first} ... {last}"] if value.size > 2 else [*whole, *corners]


def _ends_of(row: Array, kept: int) -> str:
    if is_text(row):
        return one_line(row, 8 * kept)
    return " ".join(
        "..." if at is None else one_line(as_value(row[at]), 8 * kept, _CORNER_DIGITS)
        for at in _ends(len(row), kept)
    )


def _joined(parts: Iterator[str], separator: str, room: int) -> str:
    """As many parts as fit. The others are never made, which for nested boxes would take ages."""
    text = next(parts, "")
    for part in parts:
        if len(text + separator + part) > room:
            return text if text.endswith("...") else f"{text} ..."
        text += separator + part
    return text


def is_text(value: Value) -> bool:
    return type(value) is ndarray and value.dtype == CHAR and value.ndim == 1


def _count(value: Value, enough: int) -> int:
    """How many items a value has at all depths. The counting stops once it is past `enough`."""
    total = 0
    for part in walk(value):
        is_container = type(part) is tuple or (type(part) is ndarray and part.dtype == OBJECT)
        if (total := total + (0 if is_container else int(np.size(part)))) > enough:
            break
    return total


def _are_weights(value: Value) -> bool:
    """Whether tuples or boxes hold nothing but Floats, in few enough arrays to go through."""
    parts = list(islice(walk(value), _MOST_ARRAYS)) if has_parts(value) else []
    return 0 < len(parts) < _MOST_ARRAYS and all(has_parts(it) or is_float(it) for it in parts)


def _fits(text: str, screen: terminal_size, may_wrap: bool) -> bool:
    heights = [max(1, -(-width(line) // screen.columns)) for line in text.split("\n")]
    return sum(heights) < screen.lines and (may_wrap or max(heights) == 1)


def _corners(value: Value, screen: terminal_size, digits: int | None) -> str:
    edge = max(1, min(_EDGE_ROWS, (screen.lines - 4) // 2))
    if type(value) not in (ndarray, tuple, Box) and "\n" in (text := text_of(value)):  # a Table
        return "\n".join([*text.split("\n")[: max(1, screen.lines - 4)], "..."])
    if type(value) is not ndarray or not value.size:
        return one_line(value, screen.columns - 8, digits)
    if is_text(value):
        length = min(edge * screen.columns, value.size // 2)
        first, last = to_text(value[:length]), to_text(value[value.size - length :])
        return "\n".join([*first.split("\n")[:edge], "...", *last.split("\n")[-edge:]])
    rows = [_row(value, at) for at in _ends(prod(value.shape[:-1]), edge)]
    for kept in range(screen.columns // 2 if value.dtype == CHAR else _EDGE_COLUMNS, 0, -1):
        lines = _table(rows, _ends(value.shape[-1], kept), digits)
        if max(map(width, lines)) <= screen.columns:
            break
    return "\n".join(lines)


def _ends(count: int, kept: int) -> Sequence[int | None]:
    """The first and last few indices, with None for those left out."""
    if count <= 2 * kept + 1:
        return range(count)
    return [*range(kept), None, *range(count - kept, count)]


def _row(array: Array, at: int | None) -> Array | None:
    return None if at is None else array[np.unravel_index(at, array.shape[:-1])]


def _table(
    rows: list[Array | None], columns: Sequence[int | None], digits: int | None
) -> list[str]:
    def cell(row: Array | None, at: int | None) -> str:
        if row is None or at is None:
            return "..."
        return one_line(as_value(row[at]), _ITEM_ROOM, digits)

    if rows[0] is not None and rows[0].dtype == CHAR:
        return ["..." if row is None else "".join(cell(row, at) for at in columns) for row in rows]
    cells = [[cell(row, at) for at in columns] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [" ".join(map(str.rjust, line, widths)) for line in cells]
