"""Draws a picture with matplotlib, as SVG that depends on nothing but the description."""

import io
import os
import warnings
from threading import Lock

import numpy as np
from matplotlib import axis, style
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from xetal.libraries.plot.description import Axis, Boxes, Dots, Image, Line, Mark, Note, Picture

_STYLE = {
    "svg.hashsalt": "xetal",  # its ids are otherwise random
    "svg.fonttype": "none",  # labels stay text, in any script that the viewer has a font for
    "text.parse_math": False,
    "image.composite_image": False,  # each image of a grid keeps its own pixels
    "figure.constrained_layout.use": True,
    "savefig.dpi": 150,  # of the parts that have too many marks to write one by one
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e5e7eb",
    "legend.frameon": False,
}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_SETTINGS = Lock()  # matplotlib's are global, so one picture at a time borrows them
if hasattr(os, "register_at_fork"):  # a child must not be forked in the middle of a picture
    os.register_at_fork(
        before=_SETTINGS.acquire,
        after_in_parent=_SETTINGS.release,
        after_in_child=_SETTINGS.release,
    )
_MARKERS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D"}
_MANY = 3000  # dots or boxes, past which they are embedded as one image


def svg(picture: Picture) -> str:
    with _SETTINGS, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # such as of a glyph that only the viewer's fonts have
        _figure(picture).savefig(document := io.StringIO(), format="svg", metadata=_NO_METADATA)
    text = document.getvalue()
    return text[text.index("<svg") :]


def _figure(picture: Picture) -> Figure:
    figure = Figure(figsize=picture.size)
    if picture.frame == "sheet":
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
    else:
        axes = figure.add_subplot()
    if picture.frame == "table":
        axes.spines[:].set_visible(True)
        axes.xaxis.tick_top()

    has_many_dots = sum(len(mark.x) for mark in picture.marks if isinstance(mark, Dots)) > _MANY
    for mark in picture.marks:
        _draw(axes, mark, has_many_dots)
    axes.autoscale_view()
    _lay_out(axes.xaxis, picture.x)
    _lay_out(axes.yaxis, picture.y)
    axes.set(xlim=picture.x.ends, ylim=picture.y.ends)

    if picture.title:
        figure.suptitle(picture.title)
    if picture.legend:
        samples = [_sample(key.mark) for key in picture.legend]
        names = [key.name for key in picture.legend]
        axes.legend(samples, names, loc="upper left", bbox_to_anchor=(1, 1))
    if bar := picture.color_bar:
        colors = LinearSegmentedColormap.from_list("", bar.colors)
        figure.colorbar(ScalarMappable(Normalize(bar.low, bar.high), colors), ax=axes)
    return figure


def _draw(axes: Axes, mark: Mark, has_many_dots: bool) -> None:
    match mark:
        case Line(x, y, color, dashes, width):
            axes.plot(x, y, color=color, linestyle=dashes, linewidth=width)
        case Dots(x, y, color, shape, size):
            [dots] = axes.plot(x, y, _MARKERS[shape], color=color, markersize=size, alpha=0.8)
            dots.set(markeredgewidth=0, rasterized=has_many_dots)
        case Boxes(left, right, bottom, top, color, outline):
            corners = np.array([[left, bottom], [left, top], [right, top], [right, bottom]])
            boxes = PolyCollection(list(corners.transpose(2, 0, 1)), rasterized=len(left) > _MANY)
            boxes.set(facecolor=color, edgecolor=outline, linewidth=0.4)
            boxes.sticky_edges.x.append(0)  # bars stand on their axis, with no margin between
            boxes.sticky_edges.y.append(0)
            axes.add_collection(boxes)
        case Image(pixels, left, right, bottom, top):
            axes.imshow(pixels, aspect="auto", extent=(left, right, bottom, top))
        case Note(across, down, text, color):
            axes.text(across, down, text, color=color, size=8, ha="center", va="center")


def _lay_out(drawn: axis.Axis, described: Axis) -> None:
    drawn.set_label_text(described.name)
    drawn.grid(described.has_grid)
    if described.ticks:
        places, names = zip(*described.ticks)
        drawn.set_ticks(places, names, rotation=90 * described.is_upright)
    elif described.is_whole:
        whole = MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
        drawn.set_major_locator(whole)


def _sample(mark: Line | Dots | None) -> Line2D:
    """What stands beside a name in the legend."""
    if isinstance(mark, Line):
        return Line2D([], [], color=mark.color, linestyle=mark.dashes)
    if isinstance(mark, Dots):
        return Line2D([], [], color=mark.color, marker=_MARKERS[mark.shape], linestyle="")
    return Line2D([], [], linestyle="")
