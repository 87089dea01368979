"""Values in a table, each with its type, its shape and its corners, within the screen's width."""

import re
from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

from xetal.frontends.interactive.abridging import previews
from xetal.language.text.width import pad, width
from xetal.language.values.arrays import Value
from xetal.language.values.functions import Function
from xetal.libraries.layout import describe_shapes

_TYPE_ROOM, _SHAPES_ROOM = 24, 400
_GAP, _HANGING = "  ", " " * 10


class Row(NamedTuple):
    cells: tuple[str, str, str, str]  # a step's number, a name or code, the type and the shape
    previews: Sequence[str] = ()  # of the value, the fullest first


def row_of(label: str, type_text: str, value: Value, number: str = "") -> Row:
    """The row keeps only texts, and so holds on to no array."""
    shape = "" if type(value) is Function else describe_shapes(value, _SHAPES_ROOM)
    if len(type_text) > _TYPE_ROOM:
        kinds = {tuple: "tuple", Function: "function"}
        type_text = kinds.get(type(value)) or type_text.rpartition("=> ")[2].split()[0] + " ..."
    return Row((number, label, type_text, shape.removeprefix("a ")), previews(value))


def table_lines(rows: Sequence[Row], columns: int) -> Iterator[str]:
    """An unusually wide cell pushes only its own row along, and what does not fit goes below."""
    widths = _widths(rows, columns)
    for cells, texts in rows:
        line = _padded(cells, widths)
        if width(line + _GAP + (texts[-1] if texts else "")) > columns:
            line = _padded(cells, [widths[0], 0, 0, 0])
        *above, last = wrapped(line, columns)
        yield from above
        beside, below = (_fullest(texts, columns - width(it)) for it in (last + _GAP, _HANGING))
        yield (last + _GAP + beside).rstrip()
        if below and not beside:
            yield _HANGING + below


def wrapped(line: str, columns: int) -> list[str]:
    if width(line) <= columns:
        return [line]
    glued = re.sub(r"(?<=[\d×]) (?=[\d×<])", "\0", line)  # a shape stays on one line
    lines = wrap(glued, max(columns, 20), subsequent_indent=_HANGING, break_on_hyphens=False)
    return [each.replace("\0", " ") for each in lines]


def _widths(rows: Sequence[Row], columns: int) -> list[int]:
    """Each column is as wide as its widest cell, of those that take no more than their share."""
    shares = (4, columns // 3, columns // 8, columns // 5)
    return [
        max([width(row.cells[at]) for row in rows if width(row.cells[at]) <= most], default=0)
        for at, most in enumerate(shares)
    ]


def _padded(cells: Sequence[str], widths: Sequence[int]) -> str:
    return "".join(_GAP + cell for cell in map(pad, cells, widths) if cell)


def _fullest(texts: Sequence[str], room: int) -> str:
    return next((text for text in texts if width(text) <= room), "")
