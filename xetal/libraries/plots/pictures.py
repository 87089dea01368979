"""Each kind of picture, drawn on a pair of axes. NaN leaves a gap."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from xetal.libraries.plots.canvas import caption
from xetal.runtime.values import Array

_COLORS = 10  # in matplotlib's cycle; further series also change their dashes or markers
_DASHES, _MARKERS = ["-", "--", ":", "-."], "os^D"
_LEGEND = 15  # names
_TICKS = 40  # names along an axis
_MANY = 3000  # marks, past which they are embedded as one image
_NAME = 28  # columns for a name
_CELL = 0.55  # inches, for a cell of a small heat map
_DIGIT = 0.07  # inches, for a character in a cell


def lines(axes: Axes, labels: list[str], series: list[Array]) -> None:
    drawn = []
    for at, (x, y) in enumerate(series):
        is_present = np.pad(~np.isnan(x + y), 1)
        alone = is_present[1:-1] & ~is_present[:-2] & ~is_present[2:]  # no line would show these
        drawn += axes.plot(
            x,
            y,
            color=f"C{at % _COLORS}",
            linestyle=_DASHES[at // _COLORS % len(_DASHES)],
            linewidth=1.5 if len(x) < _MANY else 0.6,
            marker="." if alone.any() else "",
            markevery=alone,
            rasterized=bool(alone.sum() > _MANY),
        )
    if all((x % 1 == 0).all() for x, _ in series):
        _whole_ticks(axes.xaxis)
    _finish(axes, labels, drawn)


def points(axes: Axes, labels: list[str], xy: Array, groups: Array) -> None:
    styles = (groups - 1) % (_COLORS * len(_MARKERS))
    size = float(np.clip(200 / np.sqrt(len(groups) + 1), 1, 6))
    keys = [
        Line2D([], [], color=f"C{at % _COLORS}", marker=_MARKERS[at // _COLORS], linestyle="")
        for at in range(_COLORS * len(_MARKERS))
    ]
    for at in np.unique(styles).tolist():
        axes.plot(
            *xy[:, styles == at],
            color=keys[at].get_color(),
            marker=keys[at].get_marker(),
            linestyle="",
            markersize=size,
            markeredgewidth=0,
            alpha=0.8,
            rasterized=len(groups) > _MANY,
        )
    _finish(axes, labels, [keys[at % len(keys)] for at in range(len(labels[3:]))])


def bars(axes: Axes, names: list[str], numbers: Array) -> None:
    _resize(axes, 7, 1 + 0.26 * min(max(len(names), 3), _TICKS))
    places = np.arange(len(names))
    half = 0.4 if len(names) <= 2 * _TICKS else 0.5
    boxes = _add_boxes(axes, _boxes(places - half, places + half, numbers)[..., ::-1])
    boxes.sticky_edges.x.append(0)
    axes.autoscale_view()
    axes.set_ylim(len(names) - 0.4, -0.6)
    _name_ticks(axes.yaxis, names)
    axes.grid(axis="x")


def histogram(axes: Axes, edges: Array, counts: Array) -> None:
    boxes = _add_boxes(axes, _boxes(edges[:-1], edges[1:], counts))
    boxes.sticky_edges.y.append(0)
    if len(counts) <= 100:
        boxes.set(edgecolor="white", linewidth=0.5)
    axes.autoscale_view()
    _whole_ticks(axes.yaxis)
    axes.set_ylabel("count")
    axes.grid(axis="y")


def heat(axes: Axes, row_names: list[str], column_names: list[str], matrix: Array) -> None:
    rows, columns = matrix.shape
    wide, high = (float(np.clip(_CELL * count, 2, 7.5)) for count in (columns, rows))
    left, top = (_room_for(names) for names in (row_names, column_names))
    is_upright = top > wide / min(columns, _TICKS)
    _resize(axes, left + wide + 1.2, high + 0.2 + (top if is_upright else 0.3))

    is_signed = (matrix < 0).any() and (matrix > 0).any()
    colors = colormaps["RdBu_r" if is_signed else "Blues"].with_extremes(bad="#9ca3af")
    norm = CenteredNorm() if is_signed else Normalize()
    edges = (0.5, columns + 0.5, rows + 0.5, 0.5)  # so that positions count from 1
    image = axes.imshow(matrix, colors, norm, aspect="auto", extent=edges)
    axes.figure.colorbar(image, ax=axes)
    axes.spines[:].set_visible(True)
    axes.xaxis.tick_top()
    for axis, names in ((axes.yaxis, row_names), (axes.xaxis, column_names)):
        if names:
            _name_ticks(axis, names, first=1)
        else:
            _whole_ticks(axis)
    axes.tick_params(axis="x", labelrotation=90 if is_upright and column_names else 0)

    if high / rows > 3 * _DIGIT and wide / columns > 3 * _DIGIT:
        texts = _cell_texts(matrix)
        if _DIGIT * (1 + max(map(len, texts))) <= wide / columns:
            lightness = image.to_rgba(matrix)[..., :3] @ (0.3, 0.59, 0.11)
            for (row, column), text in zip(np.ndindex(rows, columns), texts, strict=True):
                ink = "black" if lightness[row, column] > 0.5 else "white"
                axes.text(column + 1, row + 1, text, color=ink, size=8, ha="center", va="center")


def _cell_texts(matrix: Array) -> list[str]:
    """Every number in one form, which gives the largest two or three digits."""
    present = matrix[~np.isnan(matrix)]
    largest = np.abs(present).max(initial=0)
    decimals = 0 if largest >= 100 or (present % 1 == 0).all() else 1 if largest >= 10 else 2
    form = f"z.{decimals}f" if 0.1 <= largest < 1e6 else "z.2g"
    return ["" if np.isnan(number) else format(number, form) for number in matrix.flat]


def _boxes(starts: Array, ends: Array, heights: Array) -> Array:
    """The four corners of each upright bar."""
    zeros = np.zeros(len(heights))
    corners = np.array([[starts, zeros], [starts, heights], [ends, heights], [ends, zeros]])
    return corners.transpose(2, 0, 1)[~np.isnan(heights)]


def _add_boxes(axes: Axes, corners: Array) -> PolyCollection:
    # An outline keeps a bar in sight that is thinner than a pixel.
    boxes = PolyCollection(
        list(corners), color="C0", linewidth=0.3, rasterized=len(corners) > _MANY
    )
    axes.add_collection(boxes)
    return boxes


def _finish(axes: Axes, labels: list[str], keys: Sequence[Artist]) -> None:
    """`labels` holds the title, the names of the two axes, and a name for each key."""
    title, x_name, y_name = [*labels, "", "", ""][:3]
    axes.figure.suptitle(caption(title, 64, lines=3))
    axes.set_xlabel(caption(x_name, 50, lines=2))
    axes.set_ylabel(caption(y_name, 42, lines=2))
    axes.grid()
    named = [(key, name) for key, name in zip(keys, labels[3:], strict=False) if name.strip()]
    if len(named) > _LEGEND:
        named[_LEGEND:] = [(Line2D([], [], linestyle=""), f"and {len(named) - _LEGEND} more")]
    if named:
        names = [caption(name, _NAME, lines=2 if len(named) <= 8 else 1) for _, name in named]
        axes.legend([key for key, _ in named], names, loc="upper left", bbox_to_anchor=(1, 1))


def _name_ticks(axis: Axis, names: list[str], first: int = 0) -> None:
    """Every name, or names at even steps if there are too many."""
    shown = range(0, len(names), -(-len(names) // _TICKS) or 1)
    axis.set_ticks([first + at for at in shown], [caption(names[at], _NAME) for at in shown])


def _whole_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _room_for(names: list[str]) -> float:
    """About how many inches the longest takes."""
    return 0.15 + 0.085 * min(max(map(len, names), default=3), _NAME)


def _resize(axes: Axes, width: float, height: float) -> None:
    axes.figure.set(size_inches=(width, height))
