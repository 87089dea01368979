"""Draws the line being typed in the decorated spelling, while the text being edited stays ASCII."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache

from prompt_toolkit.application import get_app
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from prompt_toolkit.layout.utils import explode_text_fragments

from xetal.frontends.interactive.commands import code_start
from xetal.language.syntax.drawing import COLORS, Piece, pieces, tolerant_ascii
from xetal.language.syntax.spelling import UNDERLINE

_COLOR_NAMES = {
    31: "ansired", 32: "ansigreen", 33: "ansiyellow", 34: "ansiblue", 35: "ansimagenta",
    36: "ansicyan", 90: "ansibrightblack",
}  # fmt: skip
_STYLES = {kind: _COLOR_NAMES[code] for kind, code in COLORS.items()}


class Decorator(Processor):
    def __init__(self, is_on: Callable[[], bool]) -> None:
        self._is_on = is_on

    def apply_transformation(self, transformation_input: TransformationInput) -> Transformation:
        document, row = transformation_input.document, transformation_input.lineno
        marked = explode_text_fragments(transformation_input.fragments)  # by a search or selection
        is_done = get_app().is_done
        has_cursor = row == document.cursor_position_row and not is_done
        cursor = document.cursor_position_col if has_cursor else -1
        cells: StyleAndTextTuples = []
        places: list[int] = []  # where each typed character is among the cells

        for typed, drawn, kind in _lines(document.text)[row]:
            start = len(places)
            # Inside a token the cursor needs every typed character to stand on.
            as_typed = typed == drawn or start < cursor < start + len(typed) or not self._is_on()
            places += [len(cells) + offset * as_typed for offset in range(len(typed))]
            for offset, character in enumerate(typed if as_typed else drawn):
                # A combining underline is lost in a terminal's last column, so it is kept for the
                # finished line, which can then be copied from the screen and run.
                if character == UNDERLINE and cells and not (as_typed or is_done):
                    cells[-1] = (f"{cells[-1][0]} underline", cells[-1][1])
                else:
                    mark = marked[start + offset * as_typed][0]
                    cells.append((f"{_STYLES.get(kind, '')} {mark}", character))
        places.append(len(cells))
        return Transformation(
            cells,
            source_to_display=lambda at: places[min(at, len(places) - 1)],
            display_to_source=lambda at: min(bisect_left(places, at), len(places) - 1),
        )


@lru_cache(1)
def _lines(text: str) -> list[list[Piece]]:
    """The pieces of each line. A command's own words, and text typed decorated, stay plain."""
    start = code_start(text) if tolerant_ascii(text) == text else len(text)
    lines: list[list[Piece]] = [[]]
    for typed, drawn, kind in [Piece(text[:start], text[:start], "space"), *pieces(text[start:])]:
        if "\n" not in typed + drawn:
            lines[-1].append(Piece(typed, drawn, kind))
            continue
        first, *rest = [Piece(part, part, kind) for part in typed.split("\n")]
        lines[-1].append(first)
        lines += [[part] for part in rest]
    return lines
