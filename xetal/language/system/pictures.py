"""Grids and paths as SVG text."""

import math
import os
from itertools import count
from pathlib import Path

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import one
from xetal.language.runtime.files import create_text, write_text
from xetal.language.runtime.host import host
from xetal.language.system import system
from xetal.language.system.named import Scale
from xetal.language.text.escaping import xml_text
from xetal.language.text.numerals import number_texts
from xetal.language.values.arrays import (
    CHAR,
    FLOAT,
    OBJECT,
    Array,
    Value,
    as_array,
    describe_shape,
    from_text,
    to_text,
)

MAX_CELLS = 2**20  # a cell takes up to 250 characters, so more would not fit in an array
_MAX_FRAMES = 8192  # each frame lists a flag for every frame, so the text grows as their square

_SHARED_STEMS = ("eval", "repl")  # every run that has no file names its pictures by these
_CELL, _EXTENT, _MARGIN = 24, 400, 12
_PAPER, _INK = "#f8fafc", "#1f2937"
_STOPS = {
    "GRAY": [_PAPER, _INK],
    "HEAT": ["#440154", "#3b528b", "#21918c", "#5ec962", "#fde725"],
    "DIVERGING": ["#2166ac", "#f7f7f7", "#b2182b"],
}
_CENTRED = 'text-anchor="middle" dominant-baseline="central"'


def shades(scale: str, numbers: Array) -> Array:
    """The red, green and blue of each number, along a new last axis."""
    halves = numbers.astype(FLOAT) / 2  # so that their range cannot overflow
    finite = halves[np.isfinite(halves)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    if scale == "DIVERGING":
        low, high = -max(-low, high), max(-low, high)
    flat = np.full(numbers.shape, 0.0 if scale == "HEAT" else 0.5)
    along = np.nan_to_num((halves - low) / (high - low)).clip(0, 1) if high > low else flat
    stops = np.array([list(bytes.fromhex(stop[1:])) for stop in _STOPS[scale]], FLOAT)
    along = along * (len(stops) - 1)
    before = along.astype(int).clip(max=len(stops) - 2)
    mixed = stops[before] + (stops[before + 1] - stops[before]) * (along - before)[..., None]
    return np.asarray(mixed + 0.5, np.uint8)


def _document(width: int, height: int, frames: list[list[str]], overlay: list[str]) -> Array:
    size, view = f'width="{width}" height="{height}"', f'viewBox="0 0 {width} {height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {view} role="img">',
        f'<rect {size} fill="{_PAPER}"/>',
    ]
    if len(frames) > _MAX_FRAMES:
        raise XetalError(
            "too-large", f"a picture has at most {_MAX_FRAMES} frames, not {len(frames)}"
        )
    for index, frame in enumerate(frames):
        if len(frames) > 1:
            flags = "0;" * index + "1" + ";0" * (len(frames) - index - 1)
            timing = f'calcMode="discrete" dur="{0.4 * len(frames):.1f}s" repeatCount="indefinite"'
            animation = f'<animate attributeName="opacity" values="{flags}" {timing}/>'
            frame = [f'<g opacity="{flags[0]}">{animation}', *frame, "</g>"]
        lines += frame
    return from_text("\n".join([*lines, *overlay, "</svg>\n"]))


def _frames(name: str, value: Value) -> Array:
    array = as_array(value)
    if array.ndim > 3:
        raise XetalError("rank", f"`{name}` draws at most three axes, not {array.ndim}")
    if not array.size:
        raise XetalError("empty", f"`{name}` has no items to draw")
    if array.dtype == OBJECT:
        raise XetalError("domain", f"`{name}` draws only numbers and characters")
    return array.reshape((1,) * (3 - array.ndim) + array.shape)


def limit_marks(marks: int) -> None:
    if marks > MAX_CELLS:
        raise XetalError("too-large", f"a picture has at most {MAX_CELLS} marks, not {marks}")


def _marked(mask: Array) -> list[list[int]]:
    """The frame of each marked cell, and the y and x of its top left corner."""
    limit_marks(int(mask.sum()))
    corners: list[list[int]] = (np.argwhere(mask) * (1, _CELL, _CELL)).tolist()
    return corners


def _square(x: int, y: int, fill: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}" fill="{fill}"/>'


def _text(x: int, y: int, style: str, text: str) -> str:
    centre = f'x="{x + _CELL // 2}" y="{y + _CELL // 2}"'
    return f'<text {centre} font-family="monospace" {style} {_CENTRED}>{text}</text>'


def _grid(cells: Array, marks: list[tuple[int, str]]) -> Array:
    frames: list[list[str]] = [[] for _ in cells]
    for frame, element in marks:
        frames[frame].append(element)
    height, width = (_CELL * extent for extent in cells.shape[1:])
    limit_marks(sum(cells.shape))
    across = "".join(f"M0 {y}H{width}" for y in range(0, height + 1, _CELL))
    down = "".join(f"M{x} 0V{height}" for x in range(0, width + 1, _CELL))
    lines = f'<path d="{across}{down}" stroke="#cbd5e1" stroke-width="1" fill="none"/>'
    return _document(width, height, frames, [lines])


def _coloured(scale: str, cells: Array, labels: bool) -> Array:
    corners, marks = _marked(np.ones(cells.shape, bool)), []
    colors = shades(scale, cells).reshape(-1, 3).tolist()
    for (frame, y, x), (r, g, b), number in zip(corners, colors, number_texts(cells), strict=True):
        marks.append((frame, _square(x, y, f"#{r:02x}{g:02x}{b:02x}")))
        if labels:
            ink = _INK if 0.299 * r + 0.587 * g + 0.114 * b > 140 else _PAPER
            style = f'font-size="{8 if len(number) > 3 else 11}" fill="{ink}"'
            marks.append((frame, _text(x, y, style, number)))
    return _grid(cells, marks)


@system("[]G_RID", "Eq a => a -> Char")
def grid(value: Value) -> Array:
    """An SVG grid of characters, of 0s and 1s, or of numbers as heat. Rank 3 is an animation.

    >> 4 t_ake []G_RID 2 2 r_eshape 1 0 0 1
    <svg
    """
    cells = _frames("[]G_RID", value)
    if cells.dtype == CHAR:
        shown = cells != ord(" ")
        glyphs = zip(_marked(shown), map(xml_text, to_text(cells[shown])), strict=True)
        return _grid(cells, [(at, _text(x, y, 'font-size="16"', it)) for (at, y, x), it in glyphs])
    if ((cells == 0) | (cells == 1)).all():
        return _grid(cells, [(at, _square(x, y, _INK)) for at, y, x in _marked(cells == 1)])
    return _coloured("HEAT", cells, labels=False)


@system("[]S_CALE", "Int -> Scale")
def scale(position: Value) -> Scale:
    """From 1: GRAY, HEAT, DIVERGING.

    >> []S_CALE 2
    HEAT
    """
    return Scale.at("[]S_CALE", position)


@system("[]N_GRID", "Num a => Scale -> a -> Char")
def numbered_grid(colors: Scale, value: Value) -> Array:
    """An SVG grid of numbers, each written on its colour from the scale on the left.

    >> 4 t_ake ([]S_CALE 3) []N_GRID -1 0 1
    <svg
    """
    return _coloured(one("[]N_GRID", colors).name, _frames("[]N_GRID", value), labels=True)


@system("[]P_ATH", "Num a => a -> Char")
def path(value: Value) -> Array:
    """An SVG line through points, given as a row of x above a row of y. Rank 3 is an animation.

    >> 4 t_ake []P_ATH 2 3 r_eshape 0 1 2 0 1 0
    <svg
    """
    points = as_array(value)
    if points.ndim > 3 or points.shape[-2:-1] != (2,) or points.shape[-1] < 2 or not points.size:
        message = f"`[]P_ATH` needs shape 2 n or k 2 n (n > 1), not {describe_shape(points.shape)}"
        raise XetalError("shape-mismatch", message)
    limit_marks(points.size // 8)
    xs, ys = points.astype(FLOAT).reshape(-1, *points.shape[-2:]).swapaxes(0, 1)
    width, height = np.ptp(xs), np.ptp(ys)
    zoom = _EXTENT / max(width, height) if width or height else 0.0
    if not np.isfinite([width, height, zoom]).all():
        raise XetalError("domain", "`[]P_ATH` needs finite points, a finite distance apart")
    style = f'fill="none" stroke="{_INK}" stroke-width="1.5" stroke-linejoin="round"'
    frames = []
    for x, y in zip(
        _MARGIN + (xs - xs.min()) * zoom, _MARGIN + (ys.max() - ys) * zoom, strict=True
    ):
        pairs = map("{},{}".format, map(_coordinate, x.tolist()), map(_coordinate, y.tolist()))
        frames.append([f'<polyline points="{" ".join(pairs)}" {style}/>'])
    size = (math.floor(extent * zoom + 2 * _MARGIN + 0.5) for extent in (width, height))
    return _document(next(size), next(size), frames, [])


def _coordinate(number: float) -> str:
    return f"{number:.2f}".rstrip("0").rstrip(".")


@system("[]S_HOW", "Char -> Char")
def draw(svg: Value) -> Value:
    """Write a picture to the next numbered file, and give it back.

    >> _ := []S_HOW []G_RID 1 0 1
    """
    world = host()
    folder = world.gallery.folder or Path(os.environ.get("XETAL_DRAW") or ".")
    for number in count(world.gallery.count + 1):
        file = folder / f"{world.gallery.stem}-{number}.svg"
        if world.gallery.stem not in _SHARED_STEMS:  # a program replaces its own pictures
            write_text(file, to_text(svg))
            break
        if create_text(file, to_text(svg)):
            break
    world.gallery.count = number
    world.gallery.announce(file)
    return svg
