"""`)show`: a matrix as a heat map and a vector as bars, drawn with characters."""

import os
from os import terminal_size
from typing import NamedTuple

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.runtime.host import host
from xetal.language.system.pictures import shades
from xetal.language.values.arrays import CHAR, FLOAT, OBJECT, Array, Value, as_array, describe_shape

_BAR_ROWS = 6
_LEGEND_CELLS = 8


class Summary(NamedTuple):
    """As many numbers as there is room to draw, and the range of those that are finite."""

    numbers: Array
    low: float
    high: float
    caption: str


def summary_of(value: Value, rows: int, columns: int, bars: int) -> Summary:
    array = np.empty((), OBJECT) if type(value) is tuple else as_array(value)
    if array.dtype in (CHAR, OBJECT):
        raise XetalError("domain", "`)show` draws only numbers")
    if array.ndim not in (1, 2):
        message = f"`)show` draws a vector or a matrix, not {describe_shape(array.shape)}"
        hint = "`1 s_elect x` is the first plane of x" if array.ndim else None
        raise XetalError("rank", message, hint=hint)
    if not np.isfinite(array).any():
        raise XetalError("domain", "there is no finite number here to draw")
    room = (rows, columns) if array.ndim == 2 else (bars,)
    numbers = _averaged(array.astype(FLOAT, copy=False), room)
    finite = numbers[np.isfinite(numbers)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    caption = describe_shape(array.shape)
    if numbers.shape != array.shape:
        caption += f", averaged down to {' '.join(map(str, numbers.shape))}"
    return Summary(numbers, low, high, caption)


def chart(value: Value, screen: terminal_size, color: bool) -> str:
    bars = screen.columns - 12
    numbers, low, high, caption = summary_of(value, screen.lines - 3, screen.columns // 2, bars)
    if numbers.ndim == 1:
        return "\n".join([*_bars(numbers, low, high, bars), caption])
    legend = f"{low:.4g} {_heat_map(legend_of(low, high), low, high, color)[0]} {high:.4g}"
    return "\n".join([*_heat_map(numbers, low, high, color), f"{caption}: {legend}"])


def legend_of(low: float, high: float) -> Array:
    """One row of numbers in even steps."""
    return np.linspace(low / 2, high / 2, _LEGEND_CELLS)[None] * 2


def colors_of(numbers: Array, low: float, high: float) -> list[list[list[int]]]:
    """The red, green and blue of each cell. Numbers of both signs are blue and red."""
    scale = "DIVERGING" if low < 0 < high else "HEAT"
    colors: list[list[list[int]]] = shades(scale, numbers).tolist()
    return colors


def _averaged(numbers: Array, room: tuple[int, ...]) -> Array:
    """The means of blocks of items, so that no axis is longer than its room."""
    for axis, (length, most) in enumerate(zip(numbers.shape, room, strict=True)):
        if length > (most := max(most, 1)):
            starts = np.arange(most) * length // most
            sums = np.add.reduceat(numbers, starts, axis).swapaxes(axis, -1)
            numbers = (sums / np.diff(starts, append=length)).swapaxes(axis, -1)
    return numbers


def levels(numbers: Array, low: float, high: float, top: int) -> Array:
    """Each number's place between `low` and `high`, from 0 to `top`."""
    along = (numbers / 2 - low / 2) / (high / 2 - low / 2)  # halves cannot overflow
    levels: Array = (np.nan_to_num(along).clip(0, 1) * top + 0.5).astype(int)
    return levels


def _heat_map(numbers: Array, low: float, high: float, color: bool) -> list[str]:
    if color:
        cells = [[_swatch(*rgb) for rgb in row] for row in colors_of(numbers, low, high)]
    else:
        ramp = ".:-=+*#@" if host().settings.ascii else "·░▒▓█"
        cells = [[ramp[at] * 2 for at in row] for row in levels(numbers, low, high, len(ramp) - 1)]
    return ["".join(row) for row in np.where(np.isfinite(numbers), cells, "??")]


def _swatch(red: int, green: int, blue: int) -> str:
    if os.environ.get("COLORTERM") in ("truecolor", "24bit"):
        return f"\x1b[48;2;{red};{green};{blue}m  \x1b[0m"
    # The 256 colours that every terminal has hold a cube with steps 0, 95, 135, 175, 215, 255.
    red, green, blue = (max(part > 47, (part - 35) // 40) for part in (red, green, blue))
    return f"\x1b[48;5;{16 + 36 * red + 6 * green + blue}m  \x1b[0m"


def _bars(numbers: Array, low: float, high: float, room: int) -> list[str]:
    """Bars that rise from zero, or from the least number if that is negative."""
    blocks, axis = (" ...::::#", "|") if host().settings.ascii else (" ▁▂▃▄▅▆▇█", "│")
    low, thickness = min(low, 0.0), 2 if 3 * len(numbers) <= room else 1
    heights = levels(numbers, low, high, 8 * _BAR_ROWS).clip(min=1)
    labels = [f"{high:.4g}", *[""] * (_BAR_ROWS - 2), f"{low:.4g}"]
    lines = []
    for row, label in zip(reversed(range(_BAR_ROWS)), labels, strict=True):
        marks = [blocks[eighths] for eighths in (heights - 8 * row).clip(0, 8)]
        marks = list(np.where(np.isfinite(numbers), marks, " " if row else "?"))
        bars = (" " * (thickness - 1)).join(mark * thickness for mark in marks)
        lines.append(f"{label:>{max(map(len, labels))}} {axis}{bars}".rstrip())
    return lines
