"""How values print: flat arrays, frames around boxes, and tuples."""

from math import prod

import numpy as np
from numpy import ndarray

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import printable
from xetal.language.runtime.host import host
from xetal.language.text.numerals import float_text, number_texts
from xetal.language.text.width import pad, width
from xetal.language.values.arrays import (
    CHAR,
    OBJECT,
    Array,
    Box,
    Shape,
    Value,
    checked_shape,
    to_text,
)

_CHUNK = 8192  # items
_ASCII_FRAMES = str.maketrans("┌┐└┘─│→↓⊖⌽∊", "..''-|>vOOe")


def show(value: Value) -> None:
    """Print a value as a top-level result."""
    host().console.print(text_of(value, host().settings.box))


def text_of(value: Value, framed: bool = False) -> str:
    """`framed` draws a frame around flat arrays too.

    Characters on their own are left as they are, so that a program can drive the terminal. Inside
    a frame or a tuple they are data, and control characters are shown.
    """
    if type(value) is tuple:
        return _tuple_text([printable(text_of(part, framed)) for part in value])
    if type(value) is not ndarray:
        return "\n".join(picture(value)) if type(value) is Box else _scalar_text(value)
    if framed or _holds_boxes(value):
        return "\n".join(picture(value))
    return _flat_text(value)


def picture(value: Value) -> list[str]:
    """The lines of the frame around an array or a box."""
    lines = _array_frame(value) if type(value) is ndarray else _box_frame(value)
    return [line.translate(_ASCII_FRAMES) for line in lines] if host().settings.ascii else lines


def _holds_boxes(array: Array) -> bool:
    return array.dtype == OBJECT and array.size > 0 and type(array.flat[0]) is Box


def _scalar_text(value: Value) -> str:
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, float):
        return float_text(value)
    if isinstance(value, np.uint32):
        return chr(value)
    if isinstance(value, XetalError):
        return printable(f"error[{value.code}]: {value.message}")
    return "@" if value is None else printable(str(value))


def _flat_text(array: Array) -> str:
    if not array.size:
        return ""
    columns = array.shape[-1]
    starts = range(0, array.size, columns)
    if array.dtype == CHAR:
        text = to_text(array)
        return _planes([text[start : start + columns] for start in starts], array.shape)
    if array.ndim == 1 and columns > _CHUNK:  # never hold a string for every item at once
        return " ".join(_flat_text(array[at : at + _CHUNK]) for at in range(0, columns, _CHUNK))
    texts = list(map(_scalar_text, array.flat)) if array.dtype == OBJECT else number_texts(array)
    if array.size > columns:
        widths = np.fromiter(map(len, texts), int).reshape(-1, columns).max(axis=0)
        texts = list(map(str.rjust, texts, widths.tolist() * len(starts)))
    return _planes([" ".join(texts[start : start + columns]) for start in starts], array.shape)


def _planes(rows: list[str], shape: Shape) -> str:
    """The rows, with one empty line between matrices, two between rank-3 blocks, and so on."""
    for axis in range(1, len(shape) - 1):
        block = prod(shape[axis:-1])
        for last in range(block - 1, len(rows) - 1, block):
            rows[last] += "\n"
    return "\n".join(rows)


def _tuple_text(parts: list[str]) -> str:
    if not any("\n" in part for part in parts):
        return f"({', '.join(parts)})"
    lines = []
    for position, part in enumerate(parts, 1):
        label = "(1:" if position == 1 else f", {position}:"
        lines.append(label + (f"\n{part}".replace("\n", "\n ") if "\n" in part else f" {part}"))
    return "\n".join(lines) + ("\n)" if "\n" in parts[-1] else ")")


def _array_frame(array: Array) -> list[str]:
    if _holds_boxes(array):
        return _frame(array.shape, "∊", *_grid(list(array.flat), array.shape[-1]))
    mark = "─" if array.dtype == CHAR else "∊" if array.dtype == OBJECT and not array.size else "~"
    return _frame(array.shape, mark, *_block(_flat_text(array)))


def _box_frame(box: Box) -> list[str]:
    content = box.content
    if type(content) is ndarray:
        return _frame((), "∊", *_grid([box], 1))
    if type(content) is Box:
        return _frame((), "∊", *_grid([content], 1))
    mark = "∊" if type(content) is tuple else "─" if type(content) is np.uint32 else "~"
    return _frame((), mark, *_block(text_of(content)))


def _block(text: str) -> tuple[list[str], int]:
    """The lines of a text, padded to one width, and that width."""
    lines = printable(text).removesuffix("\n").split("\n")
    columns = max(1, *map(width, lines))
    checked_shape((len(lines), columns))
    return [pad(line, columns) for line in lines], columns


def _grid(items: list[Box], columns: int) -> tuple[list[str], int]:
    """The pictures of boxes, side by side in rows of `columns`, and the width of every line."""
    pictures = [
        _array_frame(box.content) if type(box.content) is ndarray else _box_frame(box)
        for box in items
    ]
    widths = [max(len(lines[0]) for lines in pictures[at::columns]) for at in range(columns)]
    body: list[str] = []
    for start in range(0, len(pictures), columns):
        row = pictures[start : start + columns]
        height = max(map(len, row))
        checked_shape((len(body) + height, sum(widths)))
        placed = [_place(lines, height, wide) for lines, wide in zip(row, widths, strict=True)]
        body += [f" {' '.join(parts)} " for parts in zip(*placed, strict=True)]
    return body, sum(widths) + columns + 1


def _place(lines: list[str], height: int, columns: int) -> list[str]:
    """A picture at the left of its column and the middle of its row."""
    above, spare = (height - len(lines)) // 2, " " * (columns - len(lines[0]))
    placed = [" " * columns] * height
    placed[above : above + len(lines)] = [line + spare for line in lines]
    return placed


def _frame(shape: Shape, mark: str, body: list[str], columns: int) -> list[str]:
    edges = ["↓" if extent else "⌽" for extent in shape[:-1]]
    body += [" " * columns] * (len(edges) - len(body))
    edges += ["│"] * (len(body) - len(edges))
    checked_shape((len(body), columns))
    arrow = "─" if not shape else "→" if shape[-1] else "⊖"
    rule = "─" * (columns - 1)
    sides = [f"{edge}{line}│" for edge, line in zip(edges, body, strict=True)]
    return [f"┌{arrow}{rule}┐", *sides, f"└{mark}{rule}┘"]
