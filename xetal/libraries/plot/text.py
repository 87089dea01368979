"""Charts made of characters. NaN leaves a gap."""

import math

import numpy as np

from xetal.language.diagnostics.report import printable_line
from xetal.language.values.arrays import CHAR, INT, Array, checked_shape, from_text
from xetal.libraries.xtl.format import fixed

_LONGEST_BAR = 40
_SPARKS = from_text("▁▂▃▄▅▆▇█ ")


def bars(labels: list[str], numbers: Array, texts: list[str]) -> Array:
    sizes = np.nan_to_num(np.abs(numbers))
    lengths = _rounded(_LONGEST_BAR * (sizes / (sizes.max(initial=0) or 1))).tolist()
    marks = np.where(numbers < 0, "-", "#").tolist()
    labels = list(map(printable_line, labels))
    room = max(map(len, labels), default=0)
    checked_shape((len(labels), room + _LONGEST_BAR))
    rows = [
        f"{label:{room}} |{mark * length} {text}"
        for label, mark, length, text in zip(labels, marks, lengths, texts, strict=True)
    ]
    width = max(map(len, rows), default=0)
    return from_text("".join(row.ljust(width) for row in rows)).reshape(len(rows), width)


def spark(numbers: Array) -> Array:
    is_finite = np.isfinite(numbers)
    finite, levels = numbers[is_finite], np.full(len(numbers), -1)
    if len(finite):
        spread = np.ptp(finite)
        levels[is_finite] = _rounded(7 * ((finite - finite.min()) / spread)) if spread else 3
    return _SPARKS.take(levels)


def histogram(edges: Array, counts: Array) -> Array:
    step = float(edges[-1] - edges[0]) / len(counts) or abs(edges[0])
    decimals = 1 - math.floor(math.log10(step)) if 0 < step < 0.01 else 2  # so that edges differ
    ends = [fixed(edge, decimals) for edge in edges.tolist()]
    labels = list(map("{}-{}".format, ends, ends[1:]))
    return bars(labels, counts, list(map(str, counts.tolist())))


def scatter(width: int, height: int, points: Array) -> Array:
    page = np.full(checked_shape((height, width)), ord(" "), CHAR)
    x, y = points[:, np.isfinite(points).all(axis=0)]
    if page.size and len(x):
        page[height - 1 - _places(y, height), _places(x, width)] = ord("*")
    return page


def _places(numbers: Array, room: int) -> Array:
    spread = np.ptp(numbers)
    # As in the original, a range below 1 is not stretched, unless the points would run together.
    scale = spread if spread and (spread > 1 or (room - 1) * spread < 2) else 1
    return _rounded((room - 1) * ((numbers - numbers.min()) / scale))


def _rounded(numbers: Array) -> Array:
    rounded: Array = np.floor(0.5 + numbers).astype(INT)
    return rounded
