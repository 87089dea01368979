"""How a Table prints: its size, and the kind, the gaps and the first cells of each column."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from xetal.language.diagnostics.report import printable_line
from xetal.language.text.width import pad, width

ROWS_SHOWN = 5
_COLUMNS_SHOWN, _CELL, _LINE = 60, 24, 80


class Summary(NamedTuple):
    name: str
    has_numbers: bool
    missing: int
    first_cells: list[str]


def printed(summaries: Iterable[Summary], rows: int, columns: int) -> str:
    """The size, then the columns side by side, in as many bands as they need."""
    bands: list[list[str]] = []
    for summary in islice(summaries, _COLUMNS_SHOWN):
        lines = _shown(summary, rows)
        if bands and width(bands[-1][0]) + 2 + width(lines[0]) <= _LINE:
            bands[-1] = list(map("{}  {}".format, bands[-1], lines))
        else:
            bands.append(lines)
    size = f"Table of {_counted(rows, 'row')} and {_counted(columns, 'column')}"
    parts = ["\n".join(map(str.rstrip, band)) for band in bands]
    if columns > _COLUMNS_SHOWN:
        parts.append(f"and {_counted(columns - _COLUMNS_SHOWN, 'more column')}")
    return f"{size}\n" + "\n\n".join(parts) if parts else size


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _shown(column: Summary, rows: int) -> list[str]:
    """Lines of one width: the name, kind and missing count, a rule, and the first cells."""
    kind = "number" if column.has_numbers else "text"
    heading = [_legible(column.name), kind, f"{column.missing} missing"]
    body = list(map(_legible, column.first_cells)) + ["..."] * (rows > ROWS_SHOWN)
    room = max(map(width, heading + body))
    lines = [*heading, "-" * room, *body]
    if column.has_numbers:
        return [" " * (room - width(line)) + line for line in lines]
    return [pad(line, room) for line in lines]


def _legible(cell: str) -> str:
    """A cell on one short line, with any control character made visible."""
    text = printable_line(cell.strip()[: _CELL + 1])
    return text if len(text) <= _CELL else text[: _CELL - 3] + "..."
