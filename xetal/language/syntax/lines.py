"""Whether a statement goes on in the next line, for text that arrives a line at a time."""

import re

from xetal.runtime.errors import XetalError
from xetal.runtime.source import Source
from xetal.syntax.scanner import Scanner
from xetal.syntax.spelling import to_ascii
from xetal.syntax.tokens import open_brackets


class Continuation:
    """What the lines so far have left open. Each is scanned once, however many there are."""

    def __init__(self) -> None:
        self._brackets = 0
        self._string = ""  # the opening of one that may span lines, such as `r#"`

    def goes_on_after(self, line: str) -> bool:
        """A line with a fault ends the statement, so that the fault is reported."""
        text, self._string = f"{self._string}{line}\n", ""
        try:
            for token in Scanner(to_ascii(Source("", text))):
                self._brackets += open_brackets([token])
        except XetalError as error:
            opening = error._span.text if error._span else ""
            if error.code == "bad-string" and re.fullmatch('[rc]#*"', opening):
                self._string = opening
                return True
            self._brackets = 0
        self._brackets = max(self._brackets, 0)
        return self._brackets > 0
