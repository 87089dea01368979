"""Each kind of picture, from its data to its description."""

import math
import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from xetal.language.diagnostics.report import printable_line
from xetal.language.text.width import width
from xetal.language.values.arrays import Array
from xetal.libraries.plot.description import (
    Axis,
    Boxes,
    ColorBar,
    Dashes,
    Dots,
    Image,
    Key,
    Line,
    Mark,
    Note,
    Picture,
    Shape,
)

# Tableau's ten colours. Further series also change their dashes or shapes.
_COLORS = "#1f77b4 #ff7f0e #2ca02c #d62728 #9467bd #8c564b #e377c2 #7f7f7f #bcbd22 #17becf".split()
_DASHES, _SHAPES = get_args(Dashes), get_args(Shape)
# ColorBrewer's Blues and RdBu.
_BLUES = ("#f7fbff", "#c6dbef", "#6baed6", "#2171b5", "#08306b")
_BLUE_TO_RED = ("#053061", "#4393c3", "#f7f7f7", "#d6604d", "#67001f")
_NO_CELL, _NO_PIXEL = (156, 163, 175), (248, 113, 113)  # grey would hide in a grey picture
_LEGEND = 15  # names
_TICKS = 40  # names along an axis
_DENSE = 3000  # points, past which a line is thinner
_NAME = 28  # columns for a name
_CELL = 0.55  # inches, for a cell of a small heat map
_DIGIT, _NOTE = 0.07, 0.16  # inches, for the width of a note's character and the height of its line
_SHEET, _GAP = 7, 0.1  # inches, for the width of a grid of images and between them
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def lines(labels: list[str], series: list[Array]) -> Picture:
    drawn, lone_points = [], []
    for at, (x, y) in enumerate(series):
        turn, color = divmod(at, len(_COLORS))
        dashes = _DASHES[turn % len(_DASHES)]
        drawn.append(Line(x, y, _COLORS[color], dashes, 1.5 if len(x) < _DENSE else 0.6))
        is_present = np.pad(~np.isnan(x + y), 1)
        alone = is_present[1:-1] & ~is_present[:-2] & ~is_present[2:]  # no line would show these
        if alone.any():
            lone_points.append(Dots(x[alone], y[alone], _COLORS[color], "circle", 4))
    is_whole = all((x % 1 == 0).all() for x, _ in series)
    return _chart(labels, [*drawn, *lone_points], drawn, is_whole)


def points(labels: list[str], xy: Array, groups: Array) -> Picture:
    styles = [(color, shape) for shape in _SHAPES for color in _COLORS]
    size = float(np.clip(200 / np.sqrt(len(groups) + 1), 1, 6))
    chosen = (groups - 1) % len(styles)
    x, y = xy
    dots = [Dots(x[chosen == at], y[chosen == at], *style, size) for at, style in enumerate(styles)]
    keys = [dots[at % len(dots)] for at in range(len(labels[3:]))]
    return _chart(labels, [each for each in dots if len(each.x)], keys)


def bars(names: list[str], numbers: Array) -> Picture:
    places = np.flatnonzero(~np.isnan(numbers)).astype(float)
    half = 0.4 if len(names) <= 2 * _TICKS else 0.5
    lengths, blue = numbers[~np.isnan(numbers)], _COLORS[0]
    # An outline keeps a bar in sight that is thinner than a pixel.
    boxes = Boxes(np.zeros(len(places)), lengths, places + half, places - half, blue, blue)
    y = Axis(ends=(len(names) - 0.4, -0.6), ticks=_ticks(names, first=0))
    height = 1 + 0.26 * min(max(len(names), 3), _TICKS)
    return Picture([boxes], Axis(has_grid=True), y, size=(7, height))


def histogram(edges: Array, counts: Array) -> Picture:
    outline = "white" if len(counts) <= 100 else _COLORS[0]
    boxes = Boxes(edges[:-1], edges[1:], np.zeros(len(counts)), 1.0 * counts, _COLORS[0], outline)
    return Picture([boxes], Axis(), Axis("count", is_whole=True, has_grid=True))


def heat(row_names: list[str], column_names: list[str], matrix: Array) -> Picture:
    rows, columns = matrix.shape
    wide, high = (float(np.clip(_CELL * count, 2, 7.5)) for count in (columns, rows))
    left, top = (_room_for(names) for names in (row_names, column_names))
    is_upright = bool(column_names) and top > wide / min(columns, _TICKS)

    bar = _color_bar(matrix)
    pixels = _colored(matrix, bar)
    across, down = (0.5, columns + 0.5), (rows + 0.5, 0.5)  # so that positions count from 1
    marks: list[Mark] = [Image(pixels, *across, *down)]
    if high / rows > 3 * _DIGIT and wide / columns > 3 * _DIGIT:
        texts = _cell_texts(matrix)
        if _DIGIT * (1 + max(map(len, texts))) <= wide / columns:
            is_light = pixels @ (0.3, 0.59, 0.11) > 127
            marks += [
                Note(column + 1, row + 1, text, "black" if is_light[row, column] else "white")
                for (row, column), text in zip(np.ndindex(rows, columns), texts, strict=True)
            ]
    x = Axis("", across, _ticks(column_names, first=1), is_whole=True, is_upright=is_upright)
    y = Axis("", down, _ticks(row_names, first=1), is_whole=True)
    size = (left + wide + 1.2, high + 0.2 + (top if is_upright else 0.3))
    return Picture(marks, x, y, size, "table", color_bar=bar)


def images(captions: list[str], stack: Array) -> Picture:
    """`stack` is pictures by channels by height by width. The sheet's axes count in inches."""
    count, _, rows, columns = stack.shape
    in_a_row = min(count, max(5, math.ceil(math.sqrt(2 * count))), 10)
    side = min(_SHEET / in_a_row - _GAP, 3)
    wide, high = (side * extent / max(rows, columns) for extent in (columns, rows))
    texts = [_caption(text, int(side / _DIGIT), lines=2) for text in captions]
    above = _GAP + _NOTE * max(len(text.splitlines()) for text in texts)

    marks: list[Mark] = []
    for at, (text, pixels) in enumerate(zip(texts, _pixels(stack), strict=True)):
        row, column = divmod(at, in_a_row)
        middle, top = (column + 0.5) * (side + _GAP), row * (above + high) + above
        marks.append(Image(pixels, middle - wide / 2, middle + wide / 2, top + high, top))
        marks.append(Note(middle, top - (above - _GAP) / 2, text, "black"))
    size = (in_a_row * (side + _GAP), math.ceil(count / in_a_row) * (above + high) + _GAP)
    return Picture(marks, Axis(ends=(0, size[0])), Axis(ends=(size[1], 0)), size, "sheet")


def _chart(
    labels: list[str], marks: Sequence[Mark], keys: Sequence[Line | Dots], is_whole: bool = False
) -> Picture:
    """`labels` holds the title, the names of the two axes, and a name for each key."""
    title, x_name, y_name = [*labels, "", "", ""][:3]
    named = [Key(name, mark) for mark, name in zip(keys, labels[3:], strict=False) if name.strip()]
    if len(named) > _LEGEND:
        named[_LEGEND:] = [Key(f"and {len(named) - _LEGEND} more", None)]
    most_lines = 2 if len(named) <= 8 else 1
    return Picture(
        marks,
        Axis(_caption(x_name, 50, lines=2), is_whole=is_whole, has_grid=True),
        Axis(_caption(y_name, 42, lines=2), has_grid=True),
        title=_caption(title, 64, lines=3),
        legend=[replace(key, name=_caption(key.name, _NAME, most_lines)) for key in named],
    )


def _color_bar(matrix: Array) -> ColorBar:
    """Numbers of both signs are blue and red, with white at 0."""
    present = matrix[~np.isnan(matrix)]
    low, high = (float(present.min()), float(present.max())) if present.size else (0.0, 1.0)
    if low < 0 < high:
        return ColorBar(_BLUE_TO_RED, -max(-low, high), max(-low, high))
    margin = 0 if low < high else abs(low) / 10 or 0.1
    return ColorBar(_BLUES, low - margin, high + margin)


def _colored(matrix: Array, bar: ColorBar) -> Array:
    stops = np.array([list(bytes.fromhex(color[1:])) for color in bar.colors])
    along, places = (matrix - bar.low) / (bar.high - bar.low), np.linspace(0, 1, len(stops))
    return _bytes(np.stack([np.interp(along, places, part) for part in stops.T], -1), _NO_CELL)


def _pixels(stack: Array) -> Array:
    """0 is black and 1 is white, unless there are numbers outside that range, which then widens."""
    low, high = np.nanmin(stack, initial=0), np.nanmax(stack, initial=1)
    return _bytes(np.moveaxis(255 * ((stack - low) / (high - low)), 1, -1), _NO_PIXEL)


def _bytes(colors: Array, missing: tuple[int, int, int]) -> Array:
    is_missing = np.isnan(colors).any(axis=-1, keepdims=True)
    return np.where(is_missing, missing, colors.round()).astype(np.uint8)


def _cell_texts(matrix: Array) -> list[str]:
    """Every number in one form, which gives the largest two or three digits."""
    present = matrix[~np.isnan(matrix)]
    largest = np.abs(present).max(initial=0)
    decimals = 0 if largest >= 100 or (present % 1 == 0).all() else 1 if largest >= 10 else 2
    form = f"z.{decimals}f" if 0.1 <= largest < 1e6 else "z.2g"
    return ["" if np.isnan(number) else format(number, form) for number in matrix.flat]


def _ticks(names: list[str], first: int) -> list[tuple[int, str]]:
    """Every name, or names at even steps if there are too many."""
    shown = range(0, len(names), math.ceil(len(names) / _TICKS) or 1)
    return [(first + at, _caption(names[at], _NAME)) for at in shown]


def _room_for(names: list[str]) -> float:
    """About how many inches the longest takes."""
    return 0.15 + 0.085 * min(max(map(len, names), default=3), _NAME)


def _caption(text: str, room: int, lines: int = 1) -> str:
    """A label that is safe in XML, and is wrapped or cut to `room` columns."""
    text = _NOT_XML.sub("\ufffd", printable_line(" ".join(text[: 4 * room * lines].split())))
    room = room * len(text) // max(width(text), len(text), 1) or room  # some characters are wide
    wrapped = textwrap.wrap(text, room)
    if len(wrapped) > lines:
        wrapped[lines - 1 :] = [" ".join(wrapped[lines - 1 :])[: room - 1] + "…"]
    return "\n".join(wrapped)
