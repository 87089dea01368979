"""What a picture shows, for any renderer to draw: matplotlib here, a chart library in a browser.

Marks are placed in the units of the axes, and NaN leaves a gap. Every text is plain, and is
already wrapped or cut to fit. The playground's web/worker/picture.ts declares the same types.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from xetal.language.values.arrays import Array

Dashes = Literal["solid", "dashed", "dotted", "dashdot"]
Shape = Literal["circle", "square", "triangle", "diamond"]


@dataclass(frozen=True)
class Line:
    x: Array
    y: Array
    color: str
    dashes: Dashes
    width: float  # in points, like the size of dots
    kind: str = "line"


@dataclass(frozen=True)
class Dots:
    x: Array
    y: Array
    color: str
    shape: Shape
    size: float
    kind: str = "dots"


@dataclass(frozen=True)
class Boxes:
    left: Array
    right: Array
    bottom: Array
    top: Array
    color: str
    outline: str
    kind: str = "boxes"


@dataclass(frozen=True)
class Image:
    pixels: Array  # height by width by red, green and blue, as bytes
    left: float
    right: float
    bottom: float
    top: float
    kind: str = "image"


@dataclass(frozen=True)
class Note:
    """A small text, centred on its place."""

    x: float
    y: float
    text: str
    color: str
    kind: str = "note"


Mark = Line | Dots | Boxes | Image | Note


@dataclass(frozen=True)
class Axis:
    name: str = ""
    ends: tuple[float, float] | None = None  # from the left or the bottom; None fits the marks
    ticks: Sequence[tuple[int, str]] = ()  # names at places; without any, it is numbered
    is_whole: bool = False  # it is numbered only at whole numbers
    is_upright: bool = False  # the ticks' names are turned by a right angle
    has_grid: bool = False


@dataclass(frozen=True)
class Key:
    """A row of the legend, which shows the style of a mark."""

    name: str
    mark: Line | Dots | None


@dataclass(frozen=True)
class ColorBar:
    colors: Sequence[str]  # evenly spaced, from low to high
    low: float
    high: float


@dataclass(frozen=True)
class Picture:
    marks: Sequence[Mark]
    x: Axis
    y: Axis
    size: tuple[float, float] = (7, 4.4)  # in inches
    # A chart has axes at the left and bottom. A table has a border, with x on top. A sheet has
    # no axes or margins.
    frame: Literal["chart", "table", "sheet"] = "chart"
    title: str = ""
    legend: Sequence[Key] = ()
    color_bar: ColorBar | None = None
