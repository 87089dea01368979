"""A finding: an error or a lint, at a place in the file that was analysed."""

from collections.abc import Sequence
from typing import NamedTuple

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source, Span
from xetal.language.text.edits import Edit

CALLED_FROM = "called from here"


class Finding(NamedTuple):
    code: str  # of the error, or the name of the lint
    is_lint: bool
    is_error: bool  # which a lint is if it is denied
    message: str
    span: Span  # in the text as written: it has a `start`, an `end`, a `line` and a `column`
    hint: str | None
    related: list[tuple[Span, str]]  # other places, perhaps in other files, and what they are
    fix: Sequence[Edit]

    @property
    def text(self) -> str:
        """The message and the hint, as one sentence."""
        return f"{self.message}; {self.hint}" if self.hint else self.message


def finding_of(error: XetalError, source: Source, fix: Sequence[Edit] = ()) -> Finding:
    """An error as a finding. One that arises in a library is placed at what leads there."""
    assert error.span
    fault, *callers = (span.written() for span in (error.span, *error.callers))
    here = [span for span in (fault, *callers) if span.source is source] or [Span(source, 0, 0)]
    related = [(span.written(), label) for span, label in error.labels]
    message = error.message
    if fault.source is not source:
        message += f" (in {fault.source.name}:{fault.line}:{fault.column})"
        related.append((fault, "it arises here"))
    if here[-1].line != here[0].line:
        message += f" (called from line {here[-1].line})"
        related.append((here[-1], CALLED_FROM))
    return Finding(error.code, False, True, message, here[0], error.hint, related, fix)
