"""The shapes inside a value's tuples and boxes, as text: `(2 3, 4 × <(3 3, 3)>)`.

Weights, the prompt and hover all write them this way.
"""

import sys
from collections.abc import Iterable, Sequence
from itertools import groupby

from numpy import ndarray

from xetal.language.values.arrays import CHAR, Box, Value, items_of, shape_of
from xetal.language.values.functions import Function


def layout(value: Value, room: int = sys.maxsize) -> str:
    """A run of boxes that are alike is written once. Past `room` characters, the rest is `...`."""
    known: dict[int, str] = {}  # by identity, since one box may be repeated at every depth

    def of_box(box: Box) -> str:
        if id(box) not in known:
            known[id(box)] = f"<{of(box.content)}>"
        return known[id(box)]

    def of(part: Value) -> str:
        if type(part) is tuple:
            return f"({_joined(', ', map(of, part), room)})"
        if type(part) is Function:
            return "function"
        shape = shape_of(part)
        if not has_parts(part):
            return "unknown" if shape is None else extents_text(shape) or "scalar"
        runs = ((len(list(run)), text) for text, run in groupby(map(of_box, items_of(part))))
        text = _joined(" ", (f"{count} × {it}" if count > 1 else it for count, it in runs), room)
        return f"{extents_text(shape)} of {text}" if len(shape) > 1 else text

    return of(value)


def has_parts(value: Value) -> bool:
    """Whether it is a tuple, or boxes of anything but texts, whose lengths would say little."""
    first = value.flat[0] if type(value) is ndarray and value.size else value
    is_boxed = type(first) is Box and getattr(first.content, "dtype", None) != CHAR
    return is_boxed or type(value) is tuple


def extents_text(shape: Sequence[int | None]) -> str:
    """An extent that is not known before the run is `?`."""
    return " ".join("?" if extent is None else str(extent) for extent in shape)


def describe_shapes(value: Value, room: int) -> str:
    """The shape of an array, and those inside a tuple or boxes, as a phrase."""
    if type(value) is tuple:
        return f"shapes {layout(value, room)}"
    outside = f"shape {extents_text(shape_of(value))}" if shape_of(value) else "a scalar"
    return f"{outside}, holding {layout(value, room)}" if has_parts(value) else outside


def _joined(separator: str, texts: Iterable[str], room: int) -> str:
    kept = []
    for text in texts:
        if room < 0:
            kept.append("...")
            break
        kept.append(text)
        room -= len(text + separator)
    return separator.join(kept)
