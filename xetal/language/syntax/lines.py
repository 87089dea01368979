"""Whether a statement goes on in the next line, for text that arrives a line at a time."""

import re

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.syntax.scanner import Scanner
from xetal.language.syntax.spelling import to_ascii
from xetal.language.syntax.tokens import open_brackets


class Continuation:
    """Tracks the brackets and the string that are still open, scanning each line only once."""

    def __init__(self) -> None:
        self._brackets = 0
        self._string = ""  # the opening delimiter of an unfinished string, such as `r#"`

    def goes_on_after(self, line: str) -> bool:
        """A line with a lexical error ends the statement, so that the error gets reported."""
        text, self._string = f"{self._string}{line}\n", ""
        try:
            for token in Scanner(to_ascii(Source("", text))):
                self._brackets += open_brackets([token])
        except XetalError as error:
            opening = error.span.text if error.span else ""
            if error.code == "bad-string" and re.fullmatch('[rc]#*"', opening):
                self._string = opening
                return True
            self._brackets = 0
        self._brackets = max(self._brackets, 0)
        return self._brackets > 0
