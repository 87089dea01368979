"""Edits to a text, and how they are applied."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    """Offsets count characters from 0, and the end is exclusive."""

    start: int
    end: int
    replacement: str


def applied(edits: Iterable[Edit], text: str) -> str:
    """The text after edits that do not overlap. They may come in any order, and may repeat."""
    pieces, done = [], 0
    for start, end, replacement in sorted(set(edits)):
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])
