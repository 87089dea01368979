"""What the page's editor asks about its text. Places are in UTF-16 units, as JavaScript counts."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

from xetal.analysis import Analysis, analyse
from xetal.runtime.errors import XetalError
from xetal.syntax.drawing import COLORS, Piece, pieces, tolerant_ascii
from xetal.syntax.reading import source_of

Answer = dict[str, object]


def draw(typed: str) -> Answer:
    """The text as the editor should hold it, in ASCII, with its colours and its glyphs."""
    text = _in_ascii(typed)
    units, start = _units(text), 0
    colors, glyphs = [], []
    for piece in pieces(text):
        end = start + len(piece.typed)
        if piece.style in COLORS:
            colors.append({"from": units[start], "to": units[end], "style": piece.style})
        for offset, length, drawn in _decorated_parts(piece):
            first = start + offset
            glyphs.append({"from": units[first], "to": units[first + length], "drawn": drawn})
        start = end
    return {"text": text, "colors": colors, "glyphs": glyphs}


def findings(text: str, name: str) -> list[Answer]:
    """The mistakes, as CodeMirror's diagnostics."""
    units = _units(text)
    return [
        {
            "from": units[finding.span.start],
            "to": units[min(finding.span.end, len(text))],
            "severity": "error" if finding.is_error else "warning",
            "source": finding.code,
            "message": finding.message + (f"\nhelp: {finding.hint}" if finding.hint else ""),
        }
        for finding in _analysis(text, name).findings
    ]


def hover(text: str, name: str, at: int) -> Answer | None:
    """The type, shape and help of what is at a place."""
    units = _units(text)
    found = _analysis(text, name).hover(bisect_left(units, at))
    if found is None:
        return None
    place = {"from": units[found.span.start], "to": units[found.span.end]}
    return {**place, "title": found.heading, "help": found.doc}


@lru_cache(1)
def _analysis(text: str, name: str) -> Analysis:
    return analyse(text, Path(name))


def _in_ascii(text: str) -> str:
    try:
        return tolerant_ascii(source_of("", text.removeprefix("\ufeff")).text)
    except XetalError:  # a faulty listing, which `findings` reports
        return text


def _decorated_parts(piece: Piece) -> Iterator[tuple[int, int, str]]:
    """The offset, length and glyphs of what is drawn differently, for each line of a token.

    The end that is the same in both spellings stays ordinary text, which is easier to click into.
    """
    offset = 0
    for typed, drawn in zip(piece.typed.split("\n"), piece.drawn.split("\n"), strict=False):
        if typed and typed != drawn:
            same = 0
            while same + 1 < min(len(typed), len(drawn)) and typed[~same] == drawn[~same]:
                same += 1
            yield offset, len(typed) - same, drawn[: len(drawn) - same]
        offset += len(typed) + 1


def _units(text: str) -> list[int]:
    """For each offset in characters, the offset in UTF-16 units."""
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0))
