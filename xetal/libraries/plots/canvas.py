"""A matplotlib figure that needs no display, and whose SVG depends on nothing but the data."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable
from threading import Lock

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from xetal.runtime.report import printable_line
from xetal.runtime.width import width

_STYLE = {
    "svg.hashsalt": "xetal",  # its ids are otherwise random
    "svg.fonttype": "none",  # labels stay text, in any script that the viewer has a font for
    "text.parse_math": False,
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
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_SETTINGS = Lock()  # matplotlib's are global, so one picture at a time borrows them


def svg(draw: Callable[[Axes], None]) -> str:
    """The document that `draw` makes of a new pair of axes."""
    with _SETTINGS, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # such as of a glyph that only the viewer's fonts have
        figure = Figure(figsize=(7, 4.4))
        draw(figure.add_subplot())
        figure.savefig(document := io.StringIO(), format="svg", metadata=_NO_METADATA)
    text = document.getvalue()
    return text[text.index("<svg") :]


def caption(text: str, room: int, lines: int = 1) -> str:
    """A label that is safe in XML, and is wrapped or cut to `room` columns."""
    text = _NOT_XML.sub("\ufffd", printable_line(" ".join(text[: 4 * room * lines].split())))
    room = room * len(text) // max(width(text), len(text), 1) or room  # some characters are wide
    wrapped = textwrap.wrap(text, room)
    if len(wrapped) > lines:
        wrapped[lines - 1 :] = [" ".join(wrapped[lines - 1 :])[: room - 1] + "…"]
    return "\n".join(wrapped)
