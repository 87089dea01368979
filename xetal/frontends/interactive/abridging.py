"""Values cut down to the room there is: by their corners, or to one line."""

from collections.abc import Sequence
from math import isfinite, prod
from os import terminal_size

import numpy as np
from numpy import ndarray

from xetal.interactive.rounding import float_to_digits, rounded
from xetal.runtime.host import host
from xetal.runtime.printing import text_of
from xetal.runtime.report import printable
from xetal.runtime.values import CHAR, OBJECT, Array, Box, Value, as_value, describe_shape, to_text
from xetal.runtime.width import width
from xetal.syntax.strings import literal_of

_EDGE_ROWS, _EDGE_COLUMNS = 5, 10
_ITEM_ROOM = 24  # for a box among the corners


def fitted(value: Value, type_text: str, screen: terminal_size, digits: int | None = None) -> str:
    """The value as it prints if that fits on the screen, and else its corners, shape and type."""
    if _count(value, screen.columns * screen.lines) <= screen.columns * screen.lines:
        text = text_of(rounded(value, digits) if digits else value, host().box)
        if _fits(text, screen, may_wrap=is_text(value) or "\n" not in text):
            return text
    about = [type_text, describe_shape(value.shape) if type(value) is ndarray else ""]
    about += ["rounded"] * ("Float" in type_text)
    caption = f"({', '.join(filter(None, about))}; p_rint! prints it all)"
    return f"{_corners(value, screen, digits)}\n{caption}"


def one_line(value: Value, room: int, digits: int | None = None) -> str:
    """The start of a value in about `room` columns, with `/` between rows and Floats rounded."""
    if room < 4:
        return "..."
    if type(value) is Box:
        return f"<{one_line(value.content, room - 2, digits)}>"
    if type(value) is tuple:
        share = max(room // len(value), room // 3)
        parts = [one_line(part, share, digits) for part in value[:room]]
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
        rows = [one_line(row, room, digits) for row in value[:room]]
        return _joined(rows, f" {'/' * (value.ndim - 1)} ", room)
    items = [one_line(as_value(item), room, digits) for item in value.flat[:room]]
    return _joined(items, " ", room)


def _joined(parts: list[str], separator: str, room: int) -> str:
    text = parts[0] if parts else ""
    for part in parts[1:]:
        if len(text + separator + part) > room:
            return text if text.endswith("...") else f"{text} ..."
        text += separator + part
    return text


def is_text(value: Value) -> bool:
    return type(value) is ndarray and value.dtype == CHAR and value.ndim == 1


def _count(value: Value, enough: int) -> int:
    """How many items a value has at all depths. The counting stops once it is past `enough`."""
    if type(value) is Box:
        return 1 + _count(value.content, enough - 1) if enough > 0 else 1
    if type(value) is not tuple and not (type(value) is ndarray and value.dtype == OBJECT):
        return int(np.size(value))
    total = 0
    for part in value.flat if type(value) is ndarray else value:
        if (total := total + _count(part, enough - total)) > enough:
            break
    return total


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
