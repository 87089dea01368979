"""What a front end tells the REPL about the place where its answers appear."""

from collections.abc import Callable
from os import terminal_size
from typing import NamedTuple


class Screen(NamedTuple):
    """With nothing given, it is a pipe: results are printed in full, and there are no notes."""

    has_user: bool = False
    size: Callable[[], terminal_size] | None = None  # the room for a result, if it is only read
    ask: Callable[[str], str] | None = None  # puts a question, and gives the answer
    draw: Callable[[str], None] | None = None  # shows an SVG picture
    tips: str = ""  # on its keys, for the end of `)help`
