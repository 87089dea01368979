"""`)show` where pictures can be seen: the heat map and the bars, as SVG."""

import numpy as np

from xetal.frontends.interactive.charts import Summary, colors_of, legend_of, levels, summary_of
from xetal.language.values.arrays import Array, Value

_WIDTH, _HEIGHT = 480, 320  # the most that the cells or the bars take, in pixels
_BARS_HEIGHT = 160
_LEFT, _MARGIN, _LINE = 100, 12, 20
_MAX_CELL, _LEGEND_CELL = 32, 12
_LETTER = 7.3  # the width of one
_BAR_COLOR, _GAP_COLOR = "#3b528b", "#9ca3af"


def picture(value: Value) -> str:
    summary = summary_of(value, rows=64, columns=96, bars=240)
    marks, width, height = (_heat_map if summary.numbers.ndim == 2 else _bars)(summary)
    caption = summary.caption + "; grey is not finite" * (not np.isfinite(summary.numbers).all())
    marks.append(_text(0, height + _LINE, caption))
    width = _LEFT + max(width, round(_LETTER * len(caption))) + _MARGIN
    height += _LINE + 2 * _MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="0 0 {width} {height}" role="img" font-family="monospace" font-size="12">',
            _rectangle(0, 0, width, height, "white"),  # a notebook's own background may be dark
            f'<g transform="translate({_LEFT} {_MARGIN})" shape-rendering="crispEdges">',
            *marks,
            "</g></svg>\n",
        ]
    )


def _heat_map(summary: Summary) -> tuple[list[str], int, int]:
    """The marks, and the width and height that they take."""
    numbers, low, high, _ = summary
    rows, columns = numbers.shape
    wide, tall = min(_MAX_CELL, _WIDTH // columns), min(_MAX_CELL, _HEIGHT // rows)

    def cells(numbers: Array, left: int, wide: int, tall: int) -> list[str]:
        fills = [["#" + bytes(rgb).hex() for rgb in row] for row in colors_of(numbers, low, high)]
        return [
            _rectangle(left + column * wide, row * tall, wide, tall, fill)
            for (row, column), fill in np.ndenumerate(
                np.where(np.isfinite(numbers), fills, _GAP_COLOR)
            )
        ]

    ramp = legend_of(low, high).T[::-1]
    ramp_height = len(ramp) * _LEGEND_CELL
    marks = cells(numbers, 0, wide, tall) + cells(ramp, -_LINE, _LEGEND_CELL, _LEGEND_CELL)
    marks += [
        _label(-_LINE, _LEGEND_CELL // 2, high),
        _label(-_LINE, ramp_height - _LEGEND_CELL // 2, low),
    ]
    return marks, columns * wide, max(rows * tall, ramp_height)


def _bars(summary: Summary) -> tuple[list[str], int, int]:
    """Bars that rise or hang from zero."""
    numbers, low, high = summary.numbers, min(summary.low, 0.0), max(summary.high, 0.0)
    step = min(_MAX_CELL, _WIDTH // len(numbers))
    zero, *ends = _BARS_HEIGHT - levels(np.append(0.0, numbers), low, high, _BARS_HEIGHT)
    marks = []
    for at, (number, end) in enumerate(zip(numbers, ends, strict=True)):
        bar = min(zero, end), abs(zero - end), _BAR_COLOR
        top, height, fill = bar if np.isfinite(number) else (0, _BARS_HEIGHT, _GAP_COLOR)
        marks.append(_rectangle(at * step, top, step - step // 5, height, fill))
    marks.append(_rectangle(0, zero, len(numbers) * step, 1, "black"))
    marks += [_label(0, 0, high)] * bool(high > low) + [_label(0, _BARS_HEIGHT, low)]
    return marks, len(numbers) * step, _BARS_HEIGHT


def _rectangle(x: int, y: int, width: int, height: int, fill: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>'


def _label(right: int, middle: int, number: float) -> str:
    return _text(right - 4, middle + 4, f"{number:.3g}", "end")


def _text(x: int, y: int, text: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'
